//! What a camera does to light: its exposure, its aperture, its lens and its film.

mod aberration;
mod distortion;
mod exposure;
mod grain;
mod lens_flare;
mod local_exposure;
mod starburst;
mod vignette;

pub use aberration::Aberration;
pub use distortion::Distortion;
pub use exposure::Exposure;
pub use grain::Grain;
pub use lens_flare::LensFlare;
pub use local_exposure::LocalExposure;
pub use starburst::Starburst;
pub use vignette::Vignette;
