//! The choice between an effect's accurate form and its cheap one.

use super::built_in_choice;

built_in_choice! {
    /// Accuracy against cost, for a bloom, a starburst, a lens flare, depth of field or motion blur.
    pub enum Quality {
        /// Within a few percent of the formula, and steady in motion.
        #[default]
        High = "high",
        /// For phones and integrated GPUs. A glow starts at quarter size, and reads each pixel once. It has
        /// the same energy and size, but wobbles by up to 1.5 pixels as a small light moves. The two blurs
        /// work on a copy of half the size.
        Fast = "fast",
    }
}
