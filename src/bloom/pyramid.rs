//! The pyramid's textures, and the draws that carry out a plan on them.

use std::collections::HashMap;

use glam::UVec2;

use super::filter::Filter;
use super::ladder::Ladder;
use super::plan::{Plan, Request, Slot, Step};
use super::ring::RING_TAPS;
use super::uniforms::{BaseUniform, BrightUniform, StepUniform};
use super::{Bloom, Pipelines, Quality};
use crate::gpu::{Bindings, Context, Draw, Frame, HALF_FLOAT, Layer, Load, Region};
use crate::wgpu::TextureView;

#[derive(Debug)]
pub(super) struct Pyramid {
    request: Request,
    pub plan: Plan,
    /// A texture for each, not mips: GL cannot reliably sample one mip while drawing to another.
    pub textures: HashMap<Slot, TextureView>,
}

impl Pyramid {
    /// Makes every round level now, so that a radius can animate without allocating.
    pub fn new(context: &Context, request: Request) -> Self {
        let mut pyramid = Self { request, plan: Plan::new(&request), textures: HashMap::new() };
        for k in request.ladder.base()..=request.ladder.top() {
            for copy in 0..2 {
                pyramid.texture(context, Slot { level: UVec2::splat(k), copy });
            }
        }
        pyramid
    }

    pub fn ladder(&self) -> Ladder {
        self.request.ladder
    }

    /// The request must be for this pyramid's ladder.
    pub fn replan(&mut self, request: Request) {
        if request != self.request {
            (self.request, self.plan) = (request, Plan::new(&request));
        }
    }

    /// Lists the draws that turn `light` into its glow, and returns the glow's texture.
    pub fn draw(
        &mut self,
        frame: &mut Frame<'_>,
        pipelines: &Pipelines,
        light: &Layer,
        params: &Bloom,
    ) -> TextureView {
        self.base(frame, pipelines, light, params);
        for index in 0..self.plan.steps.len() {
            self.step(frame, pipelines, self.plan.steps[index]);
        }
        self.texture(frame.context, self.plan.result)
    }

    fn base(&mut self, frame: &mut Frame<'_>, pipelines: &Pipelines, light: &Layer, params: &Bloom) {
        let level = self.ladder().base();
        let uniform = frame.uniform(&[BaseUniform {
            bright: BrightUniform::new(params),
            view: light.uniform(),
            outer_weight: match params.quality {
                Quality::High => 0.125,
                Quality::Fast => 0.25,
            },
            pitch: 1 << level,
            _padding: [0; 2],
        }]);
        let view = Some(light.region.view.clone());
        let decodes = light.format.shader_converts();
        let hardware_filters = params.everything_glows()
            && !decodes
            && light.format.largest() <= HALF_FLOAT.largest()
            && light.region.is_whole()
            && light.format.is_filterable(&frame.context.device);
        let (pipeline, bindings, reads_per_pixel) = if hardware_filters {
            (&pipelines.shrink, Bindings { filtered: view, ..Default::default() }, 4)
        } else {
            (&pipelines.threshold[usize::from(decodes)], Bindings { source: view, ..Default::default() }, 16)
        };
        let base = Slot { level: UVec2::splat(level), copy: 0 };
        frame.draws.push(Draw {
            label: "bloom threshold",
            pipeline: pipeline.clone(),
            uniforms: [uniform, 0, 0],
            bindings,
            target: Some(Region::from(&self.texture(frame.context, base))),
            load: Load::Replace,
            reads_per_pixel,
        });
    }

    fn step(&mut self, frame: &mut Frame<'_>, pipelines: &Pipelines, step: Step) {
        let Step { filter, from, to, gain, keep } = step;
        let ladder = self.ladder();
        let mut uniform = StepUniform {
            edges: [2.0 * ladder.extent(from.level), ladder.size(from.level).as_vec2().recip()],
            ratio: ladder.extent(from.level) / ladder.extent(to.level),
            gain,
            ..Default::default()
        };
        let (pipelines, reads_per_pixel) = match filter {
            Filter::Blur { sigma, taps } => {
                (uniform.width, uniform.taps) = (sigma, taps.as_vec2());
                (&pipelines.blur, taps.element_product())
            }
            Filter::Aligned { side, offsets, weights } => {
                (uniform.offsets, uniform.weights) = (offsets.into(), weights.into());
                (&pipelines.aligned[side.ilog2() as usize], side * side)
            }
            Filter::Ring { radius } => {
                uniform.width = radius;
                (&pipelines.ring, RING_TAPS)
            }
            Filter::Grow => {
                uniform.width = from.level.cmpne(to.level).into();
                (&pipelines.grow, 4)
            }
        };
        let label = match filter {
            Filter::Ring { .. } => "bloom ring",
            _ if to.level.cmplt(from.level).any() || keep.is_some() => "bloom up",
            _ if to.level == from.level => "bloom blur",
            _ => "bloom down",
        };
        let uniform = frame.uniform(&[uniform]);
        frame.draws.push(Draw {
            label,
            pipeline: pipelines.get(keep).clone(),
            uniforms: [uniform, 0, 0],
            bindings: Bindings { filtered: Some(self.texture(frame.context, from)), ..Default::default() },
            target: Some(Region::from(&self.texture(frame.context, to))),
            load: keep.map_or(Load::Replace, Load::Keep),
            reads_per_pixel,
        });
    }

    fn texture(&mut self, context: &Context, slot: Slot) -> TextureView {
        let size = self.ladder().size(slot.level);
        let create = || context.texture("wgpu-bloom level", size, HALF_FLOAT);
        self.textures.entry(slot).or_insert_with(create).clone()
    }
}
