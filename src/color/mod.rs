//! Grading, tone curves and lookup tables.

mod grade;
mod lut;
mod tone_map;

pub use grade::Grade;
pub use lut::{Lut, LutGamut, LutLayout, LutSpace, LutState};
pub use tone_map::{Curve, ToneMap};
