//! A click on the picture focuses the look's lens there. Only the GPU knows the distance, so the answer takes a moment.

use anyhow::Result;
use common::Gpu;
use common::scenes::FORMAT;
use eframe::egui;
use wgpu_bloom::{AnyEffect, Custom, DepthOfField, Look, Metric, MotionBlur};

use crate::document::{Document, Work};
use crate::picture::{Depth, Meter, Probe, Reading, warps_after_lens};

/// Paints each pixel with its own place, so that after a warp it shows where it came from.
const SHOW_PLACE: &str = "fn effect(uv: vec2f) -> vec4f { return vec4f(uv, 0.0, 1.0); }";
/// Shows the distance of what is now at one place as its light, for the meter to read.
const SHOW_DISTANCE: &str = "
    struct Params { at: vec2f }
    fn effect(uv: vec2f, params: Params) -> vec4f { return vec4f(distance_at(input(params.at).xy)); }";
/// A warp needs the picture's shape, and no detail.
const PROBE_SIZE: [u32; 2] = [160, 90];
/// A click on the sky focuses here, in metres, which is as far as the lens's slider goes.
const FARTHEST: f32 = 100.0;
/// The chain skips WGSL that calls one of these while it has no depth.
const DEPTH_FUNCTIONS: [&str; 5] = ["distance_at(", "position_at(", "motion_at(", "is_sky(", "depth_at("];

pub fn needs_depth(effect: &AnyEffect) -> bool {
    let reads_depth = |custom: &Custom| DEPTH_FUNCTIONS.iter().any(|name| custom.wgsl().contains(name));
    effect.get::<DepthOfField>().is_some()
        || effect.get::<MotionBlur>().is_some()
        || effect.get::<Custom>().is_some_and(reads_depth)
}

pub fn has_lens(work: &Work) -> bool {
    work.cards.iter().any(|card| card.effect.enabled && card.effect.get::<DepthOfField>().is_some())
}

pub struct Focuser {
    gpu: Gpu,
    meter: Meter,
    pending: Option<Reading>,
}

impl Focuser {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self { gpu: gpu.clone(), meter: Meter::new(gpu)?, pending: None })
    }

    pub fn aim(&mut self, look: &Look, depth: &Depth, uv: [f32; 2]) -> Result<()> {
        let mut distance = Custom::new("distance", SHOW_DISTANCE)?;
        distance.set("at", uv)?;
        let places = Look::default().with(Custom::new("place", SHOW_PLACE)?);
        let look = warps_after_lens(look).fold(places, Look::with).with(distance);
        let scene = self.gpu.target(PROBE_SIZE, FORMAT);
        let probe = Probe { scene, depth: Some(depth.clone()), look, metric: Metric::Brightest };
        self.pending = Some(self.meter.measure(&probe));
        Ok(())
    }

    /// Once the distance has arrived, gives it to each lens that is on.
    pub fn follow(&mut self, context: &egui::Context, document: &mut Document) {
        let Some(reading) = &self.pending else { return };
        self.meter.poll();
        context.request_repaint_after_secs(0.02);
        let Some(&distance) = reading.get() else { return };
        self.pending = None;
        document.end_step();
        let effects =
            document.work.cards.iter_mut().map(|card| &mut card.effect).filter(|effect| effect.enabled);
        for lens in effects.filter_map(AnyEffect::get_mut::<DepthOfField>) {
            if let Some(distance) = distance {
                lens.refocus((100.0 * distance.min(FARTHEST)).round() / 100.0);
                lens.auto_focus = 0.0;
            }
        }
    }
}
