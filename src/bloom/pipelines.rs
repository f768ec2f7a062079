//! Bloom's shaders, put together. All are built up front, so that no parameter causes a compile.

use std::sync::{Arc, OnceLock};

use glam::Vec3;

use crate::gpu::{Context, Format, HALF_FLOAT, wgsl};
use crate::wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState, RenderPipeline};

/// Defines `head`, the composite, with its glow from a texture.
pub(crate) const STORED_HEAD: &str =
    wgsl!("bloom/bright", "bloom/params", "bloom/stored_glow", "bloom/composite");
/// Defines `head`, the composite, with the one-pass ring inside it.
pub(super) const ONE_PASS_HEAD: &str =
    wgsl!("bloom/bright", "bloom/params", "bloom/ring_taps", "bloom/one_pass", "bloom/composite");

/// `target = fragment + constant · target`
const KEEP: BlendState = {
    let component = BlendComponent {
        src_factor: BlendFactor::One,
        dst_factor: BlendFactor::Constant,
        operation: BlendOperation::Add,
    };
    BlendState { color: component, alpha: component }
};

#[derive(Clone, Debug)]
pub(crate) struct Pipelines {
    /// For a source that needs no decoding, and for one that does.
    pub(super) threshold: [RenderPipeline; 2],
    pub(super) shrink: RenderPipeline,
    pub(super) blur: FilterPipelines,
    pub(super) grow: FilterPipelines,
    /// With 1, 2 and 4 taps a side.
    pub(super) aligned: [FilterPipelines; 3],
    pub(super) ring: FilterPipelines,
    pub(super) one_pass: RenderPipeline,
    /// Only for a host that renders in place.
    onto_scene: Arc<OnceLock<RenderPipeline>>,
}

#[derive(Clone, Debug)]
pub(super) struct FilterPipelines {
    replace: RenderPipeline,
    /// Only for a filter that the way up uses.
    blend: Option<RenderPipeline>,
}

impl FilterPipelines {
    pub fn get(&self, keep: Option<Vec3>) -> &RenderPipeline {
        keep.and(self.blend.as_ref()).unwrap_or(&self.replace)
    }
}

impl Pipelines {
    pub fn new(context: &Context) -> Self {
        let build = |label, source: &str, blend| {
            context.pipeline(
                label,
                &[wgsl!("gpu/vertex", "bloom/store"), source].concat(),
                HALF_FLOAT.into(),
                blend,
            )
        };
        let filter = |label, source: &str, goes_up: bool| {
            let source = [wgsl!("bloom/level"), source].concat();
            FilterPipelines {
                replace: build(label, &source, None),
                blend: goes_up.then(|| build(label, &source, Some(KEEP))),
            }
        };
        let threshold = wgsl!("gpu/source", "bloom/bright", "bloom/base", "bloom/threshold");
        let one_pass = wgsl!(
            "gpu/source",
            "bloom/bright",
            "bloom/params",
            "bloom/ring_taps",
            "bloom/one_pass",
            "bloom/one_pass_glow"
        );
        Self {
            threshold: [false, true].map(|decodes| {
                build("bloom threshold", &format!("const DECODES = {decodes};\n{threshold}"), None)
            }),
            shrink: build(
                "bloom shrink",
                wgsl!("gpu/source", "bloom/bright", "bloom/base", "bloom/shrink"),
                None,
            ),
            blur: filter("bloom blur", wgsl!("bloom/blur"), true),
            grow: filter("bloom grow", wgsl!("bloom/grow"), true),
            aligned: [1, 2, 4].map(|side| {
                filter(
                    "bloom aligned",
                    &format!("const SIDE = {side};\n{}", wgsl!("bloom/aligned")),
                    side == 1,
                )
            }),
            ring: filter("bloom ring", wgsl!("bloom/ring_taps", "bloom/ring"), false),
            one_pass: build("bloom one-pass ring", one_pass, None),
            onto_scene: Arc::default(),
        }
    }

    /// The composite by blending. `scene` must be blendable, and the same on every call.
    pub(super) fn onto_scene(&self, context: &Context, scene: Format) -> &RenderPipeline {
        let source = wgsl!("gpu/source", "bloom/bright", "bloom/params", "bloom/blend");
        self.onto_scene.get_or_init(|| context.pipeline("bloom blend", source, scene.into(), Some(KEEP)))
    }
}
