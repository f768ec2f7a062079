//! Bloom as a link of a chain.

use crate::effects::{Code, Link, choice, set_field};
use crate::error::Result;
use crate::{Alpha, Bloom, Composite, Kernel, Metric, Quality, Value};

choice!(Kernel: "ring" => Ring, "ring-one-pass" => RingOnePass, "gaussian" => Gaussian, "glare" => Glare);
choice!(Composite: "add" => Add, "conserve" => Conserve);
choice!(Alpha: "keep" => Keep, "cover-glow" => CoverGlow);
choice!(Quality: "high" => High, "fast" => Fast);
choice!(
    Metric: "brightest" => Brightest, "luminance" => REC_709, "display-p3" => DISPLAY_P3, "rec-2020" => REC_2020;
    Value::Vec3(weights) => Self::Luminance(weights)
);

impl Link for Bloom {
    fn code(&self) -> Code<'_> {
        Code::Bloom(self)
    }

    #[rustfmt::skip]
    fn set_by_name(&mut self, name: &str, value: Value<'_>) -> Result<()> {
        set_field!(
            self, "Bloom", name, value,
            kernel, threshold, knee, limit, strength, tint, radius, stretch, reference_height, falloff,
            metric, composite, dirt_amount, alpha, quality
        )
    }

    fn boxed(&self) -> Box<dyn Link> {
        Box::new(*self)
    }
}
