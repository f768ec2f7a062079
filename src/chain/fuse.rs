//! Splits a chain into runs of effects that can each be one draw.
//!
//! The runs depend on which effects are on, but switching one must not compile. So each effect that
//! could start a run has a program with every later effect that could join it, each behind a switch.

use std::sync::Arc;

use super::link::Link;
use super::program::Program;
use crate::effect::{Change, Entry, Footprint, Properties, Reads, Shader};
use crate::error::{Error, Result};
use crate::gpu::Binding;

/// What WebGL2 lets one draw bind, beside the stage's two textures and the prelude's two samplers: 16 kB of uniforms,
/// 16 textures and 16 samplers.
const MAX_SLOTS: usize = 1024;
const MAX_BINDINGS: usize = 14;

/// All that fusing needs to know of an effect.
#[derive(Clone, Debug)]
pub(super) struct Member {
    /// Its place in the chain.
    pub index: usize,
    /// The shader with its `fn effect`.
    pub shader: Shader,
    pub properties: Properties,
    pub entry: Entry,
    pub reads: Reads,
    pub change: Change,
    /// From this place on, no effect can share its draw without passing those limits.
    end: usize,
}

impl Member {
    /// Whether it runs on the source's own pixels, before they are scaled or warped.
    /// What its passes made of those pixels must line up with them exactly.
    pub fn runs_on_source(&self) -> bool {
        let Properties { footprint, counts_output_pixels, takes_derivatives, .. } = self.properties;
        self.reads != Reads::Nothing
            && footprint == Footprint::Pointwise
            && !counts_output_pixels
            && !takes_derivatives
    }

    /// Whether it can share a draw with an effect before it.
    fn can_follow(&self, earlier: &Self) -> bool {
        let can_read = match self.properties.footprint {
            Footprint::Pointwise => true,
            Footprint::Warp => !earlier.properties.takes_derivatives,
            Footprint::Neighbours => false,
        };
        let has_its_picture = self.reads == Reads::Nothing
            || (earlier.runs_on_source() && self.reads.looks_past(earlier.change));
        can_read && has_its_picture && self.index < earlier.end
    }
}

/// The effects that are on and share one draw, and a program that has them all.
pub(super) struct Run<'a> {
    pub members: Vec<&'a Member>,
    pub program: &'a Program,
}

/// The programs for one order of effects.
#[derive(Clone, Debug, Default)]
pub(super) struct Fused {
    /// Each effect's shaders, to notice a change.
    shader_ids: Vec<Vec<u64>>,
    members: Vec<Member>,
    pub programs: Vec<Arc<Program>>,
}

impl Fused {
    /// Writes the programs anew if the effects' shaders have changed, and tells whether they had.
    pub fn update(&mut self, links: &[Link]) -> Result<bool> {
        let ids = |link: &Link| link.effect.inner.shaders().iter().map(Shader::id).collect();
        let shader_ids: Vec<_> = links.iter().map(ids).collect();
        if shader_ids == self.shader_ids && !self.programs.is_empty() {
            return Ok(false);
        }
        let members = members(links)?;
        let mut programs: Vec<Arc<Program>> = Vec::new();
        for (index, first) in members.iter().enumerate() {
            let followers = members[index + 1..].iter().filter(|later| later.can_follow(first));
            let wanted: Vec<_> = [first].into_iter().chain(followers).collect();
            if !programs.iter().any(|program| program.has(&wanted)) {
                programs.push(Program::new(&wanted).into());
            }
        }
        if programs.is_empty() {
            programs.push(Program::new(&[]).into());
        }
        *self = Self { shader_ids, members, programs };
        Ok(true)
    }

    /// The runs of the effects that are on. There is at least one.
    pub fn runs(&self, links: &[Link]) -> Vec<Run<'_>> {
        let mut runs: Vec<Vec<&Member>> = vec![Vec::new()];
        for member in self.members.iter().filter(|member| links[member.index].effect.share() > 0.0) {
            match runs.last_mut() {
                Some(run) if run.iter().all(|earlier| member.can_follow(earlier)) => run.push(member),
                _ => runs.push(vec![member]),
            }
        }
        let with_program = |members: Vec<_>| {
            let program = self.programs.iter().find(|program| program.has(&members))?;
            Some(Run { members, program })
        };
        runs.into_iter().filter_map(with_program).collect()
    }

    /// Whether some switches could put another run before this program's, and after it.
    pub fn neighbours(&self, program: &Program) -> (bool, bool) {
        let splits =
            |earlier: &Member, later: &Member| earlier.index < later.index && !later.can_follow(earlier);
        let pairs =
            || program.members.iter().flat_map(|own| self.members.iter().map(move |other| (own, other)));
        (pairs().any(|(own, other)| splits(other, own)), pairs().any(|(own, other)| splits(own, other)))
    }
}

fn members(links: &[Link]) -> Result<Vec<Member>> {
    let member = |(index, link): (usize, &Link)| {
        let shader = link.effect.inner.shaders().into_iter().next();
        let Some(((properties, entry), shader)) =
            shader.and_then(|it| Some((it.interface().function.clone()?, it)))
        else {
            return Err(Error::shader(link.effect.name(), None, "its first shader must define `fn effect`"));
        };
        let (reads, change) = link.effect.inner.contract();
        Ok(Member { index, shader, properties, entry, reads, change, end: links.len() })
    };
    let mut members = links.iter().enumerate().map(member).collect::<Result<Vec<_>>>()?;
    for index in 0..members.len() {
        let (first, mut slots, mut bindings) = (&members[index], 0, 0);
        let followers = members[index + 1..].iter().filter(|later| later.can_follow(first));
        let too_many = [first].into_iter().chain(followers).find(|member| {
            slots += 1 + member.shader.interface().layout.slots;
            bindings += member.entry.bindings.iter().filter(|it| **it != Binding::Unused).count();
            slots > MAX_SLOTS || bindings > MAX_BINDINGS
        });
        members[index].end = too_many.map_or(links.len(), |member| member.index);
    }
    Ok(members)
}
