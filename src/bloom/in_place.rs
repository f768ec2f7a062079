//! The composite onto the scene itself: by blending where that is right, or else from a copy.

use glam::Vec3;

use super::{Bloom, Composite, Pipelines, Quality};
use crate::gpu::{Draw, Format, Frame, Load, Sink, Stage, Variant};
use crate::wgpu::TextureFormat;

pub(super) fn composite(
    frame: &mut Frame<'_>,
    pipelines: &Pipelines,
    params: &Bloom,
    stage: Stage,
    sink: Sink,
) {
    let format = stage.source.format;
    let Some(keep) = share_kept(&params.mended(), format).filter(|_| stage.variant == Variant::Lean) else {
        return frame.stage(stage, sink);
    };
    frame.draws.push(Draw {
        label: "bloom blend",
        pipeline: pipelines.onto_scene(frame.context, format).clone(),
        uniforms: [0, stage.uniforms[0], 0],
        bindings: stage.bindings,
        target: sink.region,
        load: Load::Keep(keep),
        reads_per_pixel: 1,
    });
}

/// The `keep` for which `keep · scene + gain · G` is the composite, if there is one.
fn share_kept(params: &Bloom, format: Format) -> Option<Vec3> {
    use TextureFormat::*;
    let gain = params.gain();
    if format.shader_converts() || gain.min_element() < 0.0 {
        return None;
    }
    let is_unorm = match format.view.remove_srgb_suffix() {
        Rgba8Unorm | Bgra8Unorm | Rgb10a2Unorm => true,
        Rgba16Float => false,
        _ => return None,
    };
    match params.composite {
        // A sum in floats could overflow.
        Composite::Add => is_unorm.then_some(Vec3::ONE),
        // A negative channel would be scaled too, though it gives no light. Only `Fast` allows that.
        Composite::Conserve => {
            let is_right = is_unorm || params.quality == Quality::Fast;
            (is_right && gain.max_element() <= 1.0).then_some(1.0 - gain)
        }
    }
}
