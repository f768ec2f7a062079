//! The command line.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use wgpu_bloom::{Composite, Curve, Fit, Kernel, Metric, Quality, Scaling, Value};

/// Adds bloom, or a whole look, to an image. With no arguments, writes a gallery to out/.
///
/// WGPU_BACKEND picks the backend: vulkan, metal, dx12 or gl.
#[derive(clap::Parser)]
#[command(name = "headless", allow_negative_numbers = true)]
pub struct Args {
    /// A PNG, JPEG, Radiance .hdr or OpenEXR image. An EXR's Z channel gives depth-of-field its distances
    #[arg(requires = "output")]
    pub input: Option<PathBuf>,
    /// A .png (sRGB) or .exr (linear float) to write
    #[arg(short, long, requires = "input")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub bloom: BloomFlags,
    #[command(flatten)]
    pub chain: ChainFlags,
    #[command(flatten)]
    pub display: OutputFlags,
}

#[derive(clap::Args)]
#[group(id = "bloom", requires = "input")]
#[command(next_help_heading = "Bloom")]
pub struct BloomFlags {
    /// The other flags override it [default: arcade]
    #[arg(long, value_parser = ["arcade", "neon", "natural", "emissive", "anamorphic", "blur"])]
    preset: Option<String>,
    /// The glow's shape: ring, ring-one-pass, gaussian or glare
    #[arg(long)]
    kernel: Option<Kernel>,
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
    pub falloff: Option<[f32; 3]>,
    /// The image height at which the radius is meant; 0 counts real pixels
    #[arg(long, allow_hyphen_values = true)]
    reference_height: Option<f32>,
    /// What the threshold is compared with: brightest or luminance
    #[arg(long)]
    metric: Option<Metric>,
    /// How the glow joins the picture: add, conserve or screen
    #[arg(long)]
    composite: Option<Composite>,
    /// Accuracy against cost: high or fast
    #[arg(long)]
    pub quality: Option<Quality>,
}

#[derive(clap::Args)]
#[group(id = "effects", requires = "input")]
#[command(next_help_heading = "The chain")]
pub struct ChainFlags {
    /// The whole chain: a look file, or arcade, vector, vivid, natural, cinema or retro. Nothing is added to it
    #[arg(long, value_name = "FILE|NAME", conflicts_with_all = ["bloom", "chain", "tonemap", "exposure"])]
    pub look: Option<PathBuf>,
    /// Effects at their defaults, in order, such as bloom,starburst,tonemap,anti-alias,sharpen [default: bloom]
    #[arg(long, value_delimiter = ',')]
    pub chain: Vec<String>,
    /// agx, blender-agx, neutral, aces, aces-film, reinhard or none [default: agx where HDR must be fitted, else none]
    #[arg(long)]
    pub tonemap: Option<Curve>,
    /// Multiplies the light before the tone curve
    #[arg(long, allow_hyphen_values = true)]
    pub exposure: Option<f32>,
}

#[derive(clap::Args)]
#[group(id = "display", requires = "input")]
#[command(next_help_heading = "The output")]
pub struct OutputFlags {
    /// [default: the input's]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<[u32; 2]>,
    /// How the picture is enlarged: linear, nearest, sharp or lanczos [default: linear]
    #[arg(long, requires = "size")]
    pub scaling: Option<Scaling>,
    /// Where it lies in another shape: stretch, contain or integer [default: stretch]
    #[arg(long, requires = "size")]
    pub fit: Option<Fit>,
    /// For an HDR display of this peak: a .png becomes 16-bit PQ, and in an .exr 1 is paper white
    #[arg(long, value_name = "NITS", value_parser = nits)]
    pub peak: Option<f32>,
    /// How bright white is on that display [default: 203]
    #[arg(long, value_name = "NITS", value_parser = nits, requires = "peak")]
    pub paper_white: Option<f32>,
    /// Raise alpha to cover the glow, so that it shows over any background
    #[arg(long)]
    pub transparent: bool,
    /// Round a PNG's values instead of dithering them
    #[arg(long)]
    pub no_dither: bool,
}

impl BloomFlags {
    /// The flags that were given, as `set` takes them. The preset comes first.
    pub fn given(&self) -> Vec<(&'static str, Value<'_>)> {
        use wgpu_bloom::effect::Field;
        macro_rules! fields {
            ($($name:ident)+) => { [$((stringify!($name), self.$name.map(|value| value.to_value()))),+] };
        }
        let fields = fields!(
            kernel threshold knee limit strength tint radius stretch falloff reference_height metric composite quality
        );
        let preset = ("preset", self.preset.as_deref().map(Value::Word));
        [preset].into_iter().chain(fields).filter_map(|(name, value)| Some((name, value?))).collect()
    }
}

fn channels(text: &str) -> Result<[f32; 3]> {
    match text.split(',').map(|number| number.trim().parse()).collect::<Result<Vec<f32>, _>>()?[..] {
        [all] => Ok([all; 3]),
        [red, green, blue] => Ok([red, green, blue]),
        _ => bail!("give one number, or three with commas between"),
    }
}

fn size(text: &str) -> Result<[u32; 2]> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| *side > 0);
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.context("give a width and a height above 0, as in 1920x1080")
}

fn nits(text: &str) -> Result<f32> {
    text.parse().ok().filter(|nits| (1.0..=10_000.0).contains(nits)).context("give a number from 1 to 10000")
}
