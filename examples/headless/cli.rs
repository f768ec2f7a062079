//! The command line, and the chain that it asks for.

use std::path::PathBuf;

use clap::ValueEnum;
use wgpu_bloom::{Alpha, Bloom, Composite, Curve, Kernel, Metric, Quality};

/// Adds bloom to an image. With no arguments, writes a gallery to out/.
///
/// WGPU_BACKEND picks the backend: vulkan, metal, dx12 or gl.
#[derive(clap::Parser)]
#[command(name = "headless", allow_negative_numbers = true)]
pub struct Args {
    /// A PNG, JPEG, Radiance .hdr or OpenEXR image
    #[arg(requires = "output")]
    pub input: Option<PathBuf>,
    /// A .png (8-bit sRGB) or .exr (linear float) to write
    #[arg(short, long, requires = "input")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub flags: Flags,
}

#[derive(clap::Args)]
#[group(requires = "input")]
pub struct Flags {
    /// The other flags override it [default: arcade]
    #[arg(long)]
    preset: Option<Preset>,
    /// The glow's shape
    #[arg(long)]
    kernel: Option<KernelName>,
    /// In linear light; nothing at or below it glows
    #[arg(long, allow_hyphen_values = true)]
    threshold: Option<f32>,
    /// How far above the threshold the glow eases in
    #[arg(long, allow_hyphen_values = true)]
    knee: Option<f32>,
    /// The most that one pixel may contribute
    #[arg(long, allow_hyphen_values = true)]
    limit: Option<f32>,
    /// 0 is off; negative is a dark glow
    #[arg(long, allow_hyphen_values = true)]
    strength: Option<f32>,
    /// Multiplies the glow
    #[arg(long, allow_hyphen_values = true, value_name = "R,G,B", value_parser = channels)]
    tint: Option<[f32; 3]>,
    /// In pixels
    #[arg(long, allow_hyphen_values = true)]
    radius: Option<f32>,
    /// Scales the radius horizontally
    #[arg(long, allow_hyphen_values = true)]
    stretch: Option<f32>,
    /// How fast glare fades: one number, or R,G,B
    #[arg(long, allow_hyphen_values = true, value_parser = channels)]
    falloff: Option<[f32; 3]>,
    /// The image height at which the radius is meant; 0 counts real pixels
    #[arg(long, allow_hyphen_values = true)]
    reference_height: Option<f32>,
    /// What the threshold is compared with
    #[arg(long)]
    metric: Option<MetricName>,
    /// Whether light is added, or moved
    #[arg(long)]
    composite: Option<CompositeName>,
    /// Accuracy against cost
    #[arg(long)]
    quality: Option<QualityName>,
    /// Raise alpha to cover the glow, so that it shows over any background
    #[arg(long)]
    pub transparent: bool,
    /// [default: agx for an HDR input written to a PNG, else none]
    #[arg(long)]
    tonemap: Option<CurveName>,
    /// Multiplies the light before the tone curve
    #[arg(long, allow_hyphen_values = true)]
    pub exposure: Option<f32>,
    /// Round a PNG's values instead of dithering them
    #[arg(long)]
    pub no_dither: bool,
    /// Effects, in order [default: bloom]
    #[arg(long, value_delimiter = ',')]
    pub chain: Vec<Link>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Link {
    Pixelate,
    Bloom,
    Tonemap,
    Vignette,
    Crt,
}

/// A flag's words, and what each stands for.
macro_rules! words {
    ($name:ident for $type:ty: $($word:ident => $value:ident),+) => {
        #[derive(Clone, Copy, ValueEnum)]
        enum $name { $($word),+ }

        impl From<$name> for $type {
            fn from(word: $name) -> Self {
                match word { $($name::$word => Self::$value),+ }
            }
        }
    };
}
words!(Preset for Bloom: Arcade => ARCADE, Natural => NATURAL, Emissive => EMISSIVE, Anamorphic => ANAMORPHIC);
words!(KernelName for Kernel: Ring => Ring, RingOnePass => RingOnePass, Gaussian => Gaussian, Glare => Glare);
words!(MetricName for Metric: Brightest => Brightest, Luminance => REC_709);
words!(CompositeName for Composite: Add => Add, Conserve => Conserve);
words!(QualityName for Quality: High => High, Fast => Fast);
words!(CurveName for Curve: Agx => AgX, Neutral => Neutral, Aces => Aces, Reinhard => Reinhard, None => None);

fn channels(text: &str) -> anyhow::Result<[f32; 3]> {
    match text.split(',').map(|number| number.trim().parse()).collect::<Result<Vec<f32>, _>>()?[..] {
        [all] => Ok([all; 3]),
        [red, green, blue] => Ok([red, green, blue]),
        _ => anyhow::bail!("give one number, or three with commas between"),
    }
}

impl Flags {
    pub fn bloom(&self) -> Bloom {
        let preset = self.preset.map_or(Bloom::ARCADE, Into::into);
        Bloom {
            kernel: self.kernel.map_or(preset.kernel, Into::into),
            threshold: self.threshold.unwrap_or(preset.threshold),
            knee: self.knee.unwrap_or(preset.knee),
            limit: self.limit.or(preset.limit),
            strength: self.strength.unwrap_or(preset.strength),
            tint: self.tint.unwrap_or(preset.tint),
            radius: self.radius.unwrap_or(preset.radius),
            stretch: self.stretch.unwrap_or(preset.stretch),
            falloff: self.falloff.unwrap_or(preset.falloff),
            reference_height: self.reference_height.or(preset.reference_height),
            metric: self.metric.map_or(preset.metric, Into::into),
            composite: self.composite.map_or(preset.composite, Into::into),
            quality: self.quality.map_or(preset.quality, Into::into),
            alpha: if self.transparent { Alpha::CoverGlow } else { Alpha::Keep },
            ..preset
        }
    }

    pub fn curve(&self) -> Option<Curve> {
        self.tonemap.map(Into::into)
    }
}
