//! The composite onto the scene itself: by blending where that is right, or else from a copy.

use glam::Vec3;

use super::{Bloom, Composite, Pipelines, Quality};
use crate::gpu::{Draw, Frame, Load, Sink, Stage, Variant};
use crate::wgpu::TextureFormat::*;

pub(super) fn composite(
    frame: &mut Frame<'_>,
    pipelines: &Pipelines,
    params: &Bloom,
    stage: Stage,
    sink: Sink,
) {
    let format = stage.source.format;
    let range = match format.view.remove_srgb_suffix() {
        Rgba8Unorm | Bgra8Unorm | Rgb10a2Unorm if !format.shader_converts() => Range::Unit,
        Rgba16Float if !format.shader_converts() => Range::Signed,
        _ => return frame.stage(stage, sink),
    };
    // The parameters pick the way, and must not cause a compile or an allocation: ready both.
    frame.reserve_in_place(&stage);
    let pipeline = pipelines.onto_scene(frame.context, format).clone();
    match share_kept(&params.mended(), range).filter(|_| stage.variant == Variant::Lean) {
        None => frame.stage(stage, sink),
        Some(keep) => frame.draws.push(Draw {
            label: "bloom blend",
            pipeline,
            uniforms: [0, stage.uniforms[0], 0],
            bindings: stage.bindings,
            target: sink.region,
            load: Load::Keep(keep),
            reads_per_pixel: 1,
        }),
    }
}

/// What a format that blends in linear light can hold.
#[derive(Clone, Copy, PartialEq)]
enum Range {
    Unit,
    Signed,
}

/// The `keep` for which `keep · scene + gain · G` is the composite, if there is one.
fn share_kept(params: &Bloom, range: Range) -> Option<Vec3> {
    let gain = params.gain();
    match params.composite {
        _ if gain.min_element() < 0.0 => None,
        // A sum in floats could overflow.
        Composite::Add => (range == Range::Unit).then_some(Vec3::ONE),
        // A negative channel would be scaled too, though it gives no light. Only `Fast` allows that.
        Composite::Conserve => {
            let is_right = range == Range::Unit || params.quality == Quality::Fast;
            (is_right && gain.max_element() < 1.0).then_some(1.0 - gain)
        }
    }
}
