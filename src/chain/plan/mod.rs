//! Decides a frame's draws. It is a pure function: it sees no GPU, no shader and no parameter.
//!
//! A *draw* is a full-size pass. It reads one picture, runs some steps on each pixel, and writes the result.
//!
//! 1. Steps run in order, and each joins the draw before it if it [can follow](Traits::can_follow) all that is there,
//!    and if some shader has room for them all.
//! 2. A scene of another size than the output is scaled by the read that starts a draw. That draw is the first, if the
//!    host asks. Otherwise it starts at the first step that counts the output's pixels, even an idle one, or else after the
//!    last step. No texture holds the picture that it has scaled, so a later step that needs one starts another draw.
//! 3. A texture between two draws holds what the second of them needs. If the scene itself is not what a first step
//!    needs, a draw with no steps converts it.
//!
//! `tests.rs` has examples. `handover.rs` keeps rule 2 from making the picture jump in a fade.

mod handover;
#[cfg(test)]
mod tests;
mod traits;

pub(super) use handover::{Plan, plans};
pub(super) use traits::{Stage, Traits};

use crate::effect::Reads;

/// A step of an effect that is switched on. The planner never hears of one that is off.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Candidate {
    pub traits: Traits,
    /// It has nothing to do in this frame. It still marks where the picture is scaled, or the picture would jump
    /// as the effect's strength left 0.
    pub is_idle: bool,
    /// How far its effect has faded in.
    pub weight: f32,
    /// It is a tone curve that has wholly faded in, so it leaves nothing above white.
    pub is_whole_curve: bool,
    /// It gives the same result before a linear scaling as after it.
    pub is_linear: bool,
}

/// What lies between the scene and the output, whatever the effects.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Route {
    pub scene: Scene,
    pub scale: Scale,
    /// The host wants every step to run at the output's size.
    pub scales_first: bool,
    /// The output is opaque, and holds 8-bit sRGB.
    pub ends_in_eight_bits: bool,
}

impl Route {
    /// The place of the step that decides where the picture is scaled, if one does.
    fn scaling_step(self, steps: &[Candidate]) -> Option<usize> {
        let is_left_to_steps = self.scale != Scale::None && !self.scales_first;
        steps.iter().position(|step| is_left_to_steps && step.traits.counts_output_pixels)
    }

    /// What can hold all of the scene's light.
    fn light(self) -> Stored {
        if self.scene == Scene::Brighter { Stored::Compressed } else { Stored::Light }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Scene {
    /// It fills a texture of 8 bits, and a plain tap gives its light, as [`Reads::Display`] promises.
    TappableEightBits,
    /// Any other scene of 8 bits.
    EightBits,
    #[default]
    HalfFloats,
    /// It may be brighter than a half float.
    Brighter,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Scale {
    /// The scene is as large as the picture on the output.
    #[default]
    None,
    /// By a box filter, which can read any texture.
    Box,
    /// By Lanczos's filter, which reads a texture of [`Stored::Roots`].
    Lanczos,
    /// The host has not told its viewport's size, which is most likely the scene's. Any scaling is linear.
    Unknown,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Draw {
    /// Places in the list of candidates.
    pub steps: Vec<usize>,
    pub size: Size,
    pub source: Stored,
    pub target: Stored,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Size {
    Scene,
    /// The output's, from a source of the scene's size.
    Scaling,
    Output,
}

/// What a draw reads or writes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stored {
    /// The host's scene, or its output.
    Host,
    /// Linear light, in half floats.
    Light,
    /// Light through the sRGB curve, which lets half floats hold a far brighter scene.
    Compressed,
    /// The light to the power of 2/3.
    Roots,
    /// Dithered 8-bit sRGB, which takes half the bytes.
    EightBits,
}

/// The draws, in order. There is at least one. `has_pipeline` tells whether some shader has all of these steps in it.
pub(super) fn plan(steps: &[Candidate], route: Route, has_pipeline: impl Fn(&[usize]) -> bool) -> Vec<Draw> {
    let scales_at = route.scaling_step(steps);
    // A step that reads other pixels does the scaling by those very reads, which are boxes.
    let by_lanczos = route.scale == Scale::Lanczos
        && scales_at.is_none_or(|place| steps[place].traits.is_pointwise_without_passes());

    let mut draws = Draws { done: Vec::new(), open: Draw::new(Size::Scene) };
    if route.scales_first && route.scale != Scale::None {
        draws.start_scaling(by_lanczos);
    }
    for (place, step) in steps.iter().enumerate() {
        if scales_at == Some(place) {
            draws.start_scaling(by_lanczos);
        }
        if step.is_idle {
            continue;
        }
        let Draws { done, open } = &draws;
        let follows_all = open.steps.iter().all(|earlier| step.traits.can_follow(steps[*earlier].traits));
        let suits_size = open.size != Size::Scaling
            || scales_at == Some(place)
            || step.traits.is_pointwise_without_passes();
        let suits_source = step.traits.reads != Reads::Display
            || !done.is_empty()
            || route.scene == Scene::TappableEightBits;
        if !(follows_all && suits_size && suits_source && has_pipeline(&[&open.steps[..], &[place]].concat()))
        {
            draws.start(if open.size == Size::Scene { Size::Scene } else { Size::Output });
        }
        draws.open.steps.push(place);
    }
    match route.scale {
        Scale::None => {}
        _ if route.scales_first || scales_at.is_some() => {}
        // Linear steps may run after the scaling, which spares a draw that would most likely have nothing to do.
        Scale::Unknown if draws.open.steps.iter().all(|place| steps[*place].is_linear) => {
            draws.open.size = Size::Scaling;
        }
        _ => draws.start_scaling(by_lanczos),
    }

    let Draws { done: mut draws, open } = draws;
    draws.push(open);
    for next in 1..draws.len() {
        let stored = between(&draws[next - 1], &draws[next], steps, route, by_lanczos);
        (draws[next - 1].target, draws[next].source) = (stored, stored);
    }
    draws
}

/// What the texture between two draws holds.
fn between(draw: &Draw, next: &Draw, steps: &[Candidate], route: Route, by_lanczos: bool) -> Stored {
    if next.size == Size::Scaling && by_lanczos {
        return Stored::Roots;
    }
    let Some(&reader) = next.steps.first().filter(|first| steps[**first].traits.reads == Reads::Display)
    else {
        return route.light();
    };
    let fits_eight_bits = match draw.steps.last() {
        Some(last) => steps[*last].is_whole_curve,
        None => draw.size == Size::Scene && route.scene == Scene::EightBits,
    };
    let needs_light =
        |step: &Candidate| !step.is_idle && !matches!(step.traits.reads, Reads::Nothing | Reads::Display);
    let is_enough = fits_eight_bits && route.ends_in_eight_bits && !steps[reader..].iter().any(needs_light);
    if is_enough { Stored::EightBits } else { Stored::Light }
}

impl Draw {
    fn new(size: Size) -> Self {
        Self { steps: Vec::new(), size, source: Stored::Host, target: Stored::Host }
    }
}

/// The draws so far. Steps can join only the last.
struct Draws {
    done: Vec<Draw>,
    open: Draw,
}

impl Draws {
    fn start(&mut self, size: Size) {
        self.done.push(std::mem::replace(&mut self.open, Draw::new(size)));
    }

    /// With no step before it, a box can scale the scene itself. Lanczos's filter needs a draw to write its roots.
    fn start_scaling(&mut self, by_lanczos: bool) {
        if self.open.steps.is_empty() && !by_lanczos {
            self.open.size = Size::Scaling;
        } else {
            self.start(Size::Scaling);
        }
    }
}
