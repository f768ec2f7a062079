//! The rule for which steps can share a draw.

use crate::effect::{Change, Reads};
use crate::wgsl::Footprint;

/// What an effect's type and its WGSL say of it. None of this depends on its parameters.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub(crate) struct Traits {
    /// Where its function reads the picture.
    pub footprint: Footprint,
    /// What its passes read.
    pub reads: Reads,
    pub change: Change,
    /// It must run at the output's size.
    pub counts_output_pixels: bool,
}

/// The colour that a step works on, if the output is transparent. A draw runs its premultiplied steps first.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stage {
    Premultiplied,
    Straight,
}

impl Traits {
    /// Whether it can run after `earlier` in one draw. There, the earlier step's result is in no texture: it is only
    /// the colour of the pixel that is being drawn.
    pub fn can_follow(self, earlier: Self) -> bool {
        let passes_can_do_without_earlier = match self.reads {
            Reads::Nothing => true,
            Reads::Picture | Reads::Display => false,
            Reads::Unexposed => earlier.change == Change::Exposure,
            Reads::Lights => earlier.change != Change::Any,
        };
        // Passes read the draw's source, so no pixel may have moved since. A step that has passes is also
        // premultiplied, and a draw runs all such steps before any straight one.
        let suits_passes = earlier.is_pointwise() && earlier.stage() == Stage::Premultiplied;
        self.is_pointwise() && passes_can_do_without_earlier && (self.reads == Reads::Nothing || suits_passes)
    }

    pub fn is_pointwise(self) -> bool {
        self.footprint == Footprint::Pointwise
    }

    pub fn is_pointwise_without_passes(self) -> bool {
        self.is_pointwise() && self.reads == Reads::Nothing
    }

    /// A step whose result depends on several pixels, as a glow's or a blur's does, needs premultiplied colour.
    pub fn stage(self) -> Stage {
        match self.footprint {
            Footprint::Neighbours => Stage::Premultiplied,
            Footprint::Pointwise if self.reads != Reads::Nothing => Stage::Premultiplied,
            _ => Stage::Straight,
        }
    }
}
