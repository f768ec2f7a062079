//! How one draw reads, mixes and writes: all the whole numbers that choose among the shader's code.
//!
//! The general pipeline reads these from uniforms. A specialised one has them as constants, so it serves any draw
//! whose recipe is the same.

use super::formats::Decoder;
use super::plan::{Draw, Size, Stored};
use super::program::{Entry, Kept};
use super::setup::Setup;
use super::step::{LiveStep, Step};
use crate::effect::{Args, Reads};
use crate::gpu::Format;
use crate::wgsl::same_in_wgsl;

pub(super) struct Recipe<'a> {
    pub entry: Entry,
    /// The members of `Choices` in `draw.wgsl`.
    pub choices: Args,
    pub effects: Vec<Ingredient<'a>>,
}

/// One step of the draw.
pub(super) struct Ingredient<'a> {
    pub step: &'a Step,
    /// The whole numbers of `Mixing` in `draw.wgsl`.
    pub mixing: Args,
    /// The members of the effect's `Params` that it expects to stay as they are.
    pub choices: Args,
}

/// How a step's result joins the colour so far. A step that is off has 0.
#[derive(Clone, Copy)]
enum Mode {
    Replace = 1,
    Mix,
}

/// How a colour becomes what the target holds.
#[derive(Clone, Copy, PartialEq)]
enum Rounding {
    /// The shader works out the code. A colour that is an exact code stays one.
    InCodes,
    /// The hardware encodes, and dither is added to the light before that. It is far cheaper, but can move an exact code.
    InLight,
    /// The hardware adds the colour to the scene first.
    ByBlending,
}

/// Whether a texture holds 8-bit codes, and what converts between those and light.
#[derive(Clone, Copy, PartialEq)]
enum Codes {
    None,
    ByShader,
    ByHardware,
}

impl Codes {
    fn of_source(setup: &Setup, draw: &Draw) -> Self {
        match draw.source {
            Stored::EightBits => Self::ByHardware,
            Stored::Host if setup.formats.scene.is_eight_bit() => Self::of(setup.formats.scene),
            _ => Self::None,
        }
    }

    fn of_target(setup: &Setup, entry: Entry) -> Self {
        match entry {
            Entry::ToEightBits => Self::ByHardware,
            Entry::ToOutput if setup.formats.ends_in_eight_bits() => Self::of(setup.formats.output.format),
            _ => Self::None,
        }
    }

    fn of(format: Format) -> Self {
        if format.hardware_converts() { Self::ByHardware } else { Self::ByShader }
    }
}

/// Glows leave much of a picture as it is, and so does anti-aliasing. From 8 bits to 8 bits, the shader then dithers
/// only what has changed. That is what lets it trust the hardware's inexact decoding and encoding.
fn can_keep_unchanged(from: Codes, to: Codes, steps: &[&LiveStep]) -> bool {
    let changes_few_pixels = steps.first().is_some_and(|first| first.step.traits.reads == Reads::Display)
        || steps.iter().all(|live| live.is_glow());
    changes_few_pixels && ![from, to].contains(&Codes::None) && [from, to].contains(&Codes::ByHardware)
}

impl<'a> Recipe<'a> {
    /// `steps` are those of the `draw` that have something to do. `has_continuous_tones` is said of the draw's result.
    pub fn new(
        setup: &Setup,
        draw: &Draw,
        steps: &[&'a LiveStep],
        entry: Entry,
        has_continuous_tones: bool,
    ) -> Self {
        let (scene, first) = (setup.formats.scene, steps.first());
        let scales = draw.size == Size::Scaling || (draw.target == Stored::Host && setup.has_bars());
        let reads_elsewhere = first.is_some_and(|first| !first.step.traits.is_pointwise());
        // A step that reads elsewhere needs its own pixel only to fade in from.
        let needs_own_pixel = !reads_elsewhere || first.is_some_and(|first| first.weight < 1.0);
        let holds_plain_floats = match draw.source {
            Stored::Host => {
                setup.info.scene_place.is_whole() && scene.codes().is_none() && !scene.shader_converts()
            }
            stored => stored == Stored::Light,
        };

        let [from, to] = [Codes::of_source(setup, draw), Codes::of_target(setup, entry)];
        let keeps_unchanged = !(scales || reads_elsewhere) && can_keep_unchanged(from, to, steps);
        // Continuous tones have no flat colour that must stay an exact code, unless the scene itself had codes.
        let may_move_codes = has_continuous_tones && !scene.is_eight_bit();
        let rounding = match entry {
            Entry::Blend(_) => Rounding::ByBlending,
            Entry::ToEightBits => Rounding::InLight,
            _ if to == Codes::ByHardware && (keeps_unchanged || may_move_codes) => Rounding::InLight,
            _ => Rounding::InCodes,
        };
        let decoder = match (draw.source, setup.formats.scene_decoder()) {
            (Stored::Host, Decoder::Hardware) if keeps_unchanged => Decoder::None,
            (Stored::Host, decoder) => decoder,
            (Stored::Compressed, _) => Decoder::Compressed,
            (Stored::Roots, _) => Decoder::Roots,
            (Stored::Light | Stored::EightBits, _) => Decoder::None,
        };

        let choices = Args::new()
            .value("decoder", decoder as u32)
            .flag("scales", scales)
            .flag("reads_elsewhere", reads_elsewhere)
            .flag("reads_own_pixel", needs_own_pixel && !entry.blends())
            .flag("can_tap", holds_plain_floats && (scales || reads_elsewhere))
            .flag("source_has_glow", draw.source != Stored::Host && !setup.formats.is_opaque())
            .value("stored", draw.target as u32)
            .value("rounding", rounding as u32)
            .flag("keeps_unchanged", keeps_unchanged);
        Self { entry, choices, effects: cross_fades(steps).flat_map(ingredients).collect() }
    }
}

/// The entry point for a draw. `args` are what each of its `steps` has planned, or expects to.
pub(super) fn entry_for(setup: &Setup, draw: &Draw, steps: &[&LiveStep], args: &[Args]) -> Entry {
    let is_dithered = setup.options.dither && setup.formats.scene.codes().is_some();
    let can_blend = draw.source == Stored::Host && setup.formats.can_blend() && !is_dithered;
    let input_factor = match (steps, args) {
        ([only], [args]) if only.is_glow() && only.step.traits.is_pointwise() && only.weight >= 1.0 => {
            args.input_factor
        }
        _ => None,
    };
    match draw.target {
        Stored::Host => match input_factor.filter(|_| can_blend) {
            Some([1.0, 1.0, 1.0]) => Entry::Blend(Kept::AllThatFits),
            Some(_) => Entry::Blend(Kept::Share),
            None => Entry::ToOutput,
        },
        Stored::EightBits => Entry::ToEightBits,
        _ => Entry::ToTexture,
    }
}

/// Whether the last step that has run by the end of this draw leaves only continuous tones.
pub(super) fn has_continuous_tones(draws_so_far: &[Draw], steps: &[LiveStep]) -> bool {
    let last = draws_so_far.iter().flat_map(|draw| &draw.steps).next_back();
    last.is_some_and(|place| steps[*place].step.gives_continuous_tones)
}

/// The steps of a draw, in runs that take the same input. Those are the forms of one effect, if it is pointwise.
pub(super) fn cross_fades<'a, 'b>(steps: &'a [&'b LiveStep]) -> impl Iterator<Item = &'a [&'b LiveStep]> {
    steps.chunk_by(|earlier, later| {
        earlier.step.id.effect == later.step.id.effect && earlier.step.traits.is_pointwise()
    })
}

fn ingredients<'a>(forms: &[&'a LiveStep]) -> Vec<Ingredient<'a>> {
    let ingredient = |(place, live): (usize, &&'a LiveStep)| {
        let mode = if live.weight < 1.0 || forms.len() > 1 { Mode::Mix } else { Mode::Replace };
        let mixing = (Args::new().value("mode", mode as u32))
            .flag("with_previous", place > 0)
            .flag("with_next", place + 1 < forms.len());
        Ingredient { step: &live.step, mixing, choices: live.choices.clone().unwrap_or_default() }
    };
    forms.iter().enumerate().map(ingredient).collect()
}

same_in_wgsl! {
    "chain/draw": "MIX" => Mode::Mix as u32;
    "chain/encode": "IN_LIGHT" => Rounding::InLight as u32, "BY_BLENDING" => Rounding::ByBlending as u32;
}
