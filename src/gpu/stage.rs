//! A full-size draw: read the source, run some WGSL on it, encode for the target.

use std::sync::{Arc, LazyLock, PoisonError};

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};

use super::{
    Bindings, Context, Draw, Encoding, Format, Frame, Layer, Load, Region, Target, ViewUniform, wgsl,
};
use crate::wgpu;

static COPY: LazyLock<Arc<str>> = LazyLock::new(|| wgsl!("gpu/copy").into());

/// How many programs are kept. It bounds the memory of a host that hot-reloads custom effects.
const PROGRAMS_KEPT: usize = 128;

/// How a scene is fitted to an output of another size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "kebab-case"))]
pub enum Scaling {
    /// Blend the four nearest pixels: smooth, for a render scale.
    #[default]
    Linear,
    /// Take the nearest pixel: hard blocks, for pixel art.
    Nearest,
}

/// Where a stage draws.
#[derive(Clone)]
pub(crate) struct Sink {
    pub target: Target,
    /// `None` is the host's own pass.
    pub region: Option<Region>,
    pub size: Option<UVec2>,
}

impl From<Layer> for Sink {
    fn from(layer: Layer) -> Self {
        Self { target: layer.format.into(), size: Some(layer.region.size), region: Some(layer.region) }
    }
}

impl Sink {
    pub fn overwrites(&self, layer: &Layer) -> bool {
        self.region.as_ref().is_some_and(|region| region.shares_texture_with(&layer.region))
    }
}

/// Where a stage reads its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reading {
    /// Each pixel reads its own place.
    Centres,
    Anywhere,
}

/// Which of a stage's two pipelines will do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Variant {
    /// The usual frame: each pixel reads its own position, and nothing optional.
    Lean,
    /// `FULL` in the WGSL.
    Full,
}

#[derive(Clone)]
pub(crate) struct Stage {
    pub label: &'static str,
    /// WGSL that defines `picture` and `CAN_DITHER`; see `stage.wgsl`.
    pub body: Arc<str>,
    pub source: Layer,
    pub reading: Reading,
    pub variant: Variant,
    /// The scene's size, which the source no longer has once a chain has scaled it.
    pub scene_size: UVec2,
    /// What `body` reads beside the source, and its uniforms at bindings 1 and 2.
    pub bindings: Bindings,
    pub uniforms: [u32; 2],
    pub extra_reads: u32,
    pub dither: bool,
    cover_glow: bool,
}

/// `Stage` in `stage.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct StageUniform {
    pub source: ViewUniform,
    pub scene_size: Vec2,
    pub output_size: Vec2,
    pub nearest: u32,
    pub dither: u32,
    pub cover_glow: u32,
    pub _padding: u32,
}

impl Stage {
    pub fn new(label: &'static str, body: Arc<str>, source: Layer) -> Self {
        Self {
            label,
            body,
            scene_size: source.region.size,
            source,
            reading: Reading::Centres,
            variant: Variant::Lean,
            bindings: Bindings::default(),
            uniforms: [0; 2],
            extra_reads: 0,
            dither: false,
            cover_glow: false,
        }
    }

    /// Raises alpha to the largest channel, as the target will hold it.
    pub fn cover_glow(&mut self) {
        (self.cover_glow, self.variant) = (true, Variant::Full);
    }
}

impl Frame<'_> {
    /// A stage whose sink is its source reads a copy.
    pub fn stage(&mut self, stage: Stage, sink: Sink) {
        let Stage { source, bindings, uniforms: [first, second], .. } = stage;
        let source = if sink.overwrites(&source) { self.copy(source) } else { source };
        let one_to_one = stage.reading == Reading::Centres && sink.size == Some(source.region.size);
        let blends = !one_to_one && self.scaling == Scaling::Linear;
        let layers = usize::from(bindings.selective.is_some()) + usize::from(bindings.dirt.is_some());
        let program = self.context.program(&stage.body, source.format, sink.target);
        let own = self.uniform(&[StageUniform {
            source: source.uniform(),
            scene_size: stage.scene_size.as_vec2(),
            output_size: sink.size.unwrap_or(source.region.size).as_vec2(),
            nearest: (!blends).into(),
            dither: stage.dither.into(),
            cover_glow: stage.cover_glow.into(),
            _padding: 0,
        }]);
        let same_place = sink.region.as_ref().is_some_and(|region| region.origin == source.region.origin);
        let lean = stage.variant == Variant::Lean && one_to_one && same_place;
        self.draws.push(Draw {
            label: stage.label,
            pipeline: if lean { program.lean } else { program.full },
            uniforms: [own, first, second],
            bindings: Bindings { source: Some(source.region.view), ..bindings },
            target: sink.region,
            load: Load::Replace,
            reads_per_pixel: if blends { 4 } else { 1 } + 4 * layers as u32 + stage.extra_reads,
        });
    }

    /// Builds and holds all that drawing `stage` onto its own source would need.
    pub fn reserve_in_place(&mut self, stage: &Stage) {
        let raw = raw(stage.source.format);
        self.scratch(stage.source.region.size, raw, &stage.source);
        self.context.program(&COPY, raw, raw.into());
        self.context.program(&stage.body, stage.source.format, stage.source.format.into());
    }

    fn copy(&mut self, source: Layer) -> Layer {
        let raw = raw(source.format);
        let copy = self.scratch(source.region.size, raw, &source);
        self.stage(
            Stage::new("scene copy", COPY.clone(), Layer::new(source.region, raw)),
            copy.clone().into(),
        );
        Layer { format: source.format, ..copy }
    }
}

/// A copy need not decode and encode again.
fn raw(format: Format) -> Format {
    Format { encoding: Encoding::Linear, ..format }
}

/// A stage's two pipelines. Both are built at once, so that no parameter ever causes a compile.
#[derive(Clone, Debug)]
pub(crate) struct Program {
    lean: wgpu::RenderPipeline,
    full: wgpu::RenderPipeline,
}

#[derive(Debug, PartialEq)]
struct Key {
    source: Format,
    target: Target,
    body: Arc<str>,
}

/// The most recently used is last.
#[derive(Debug, Default)]
pub(super) struct Programs(Vec<(Key, Program)>);

impl Context {
    pub fn program(&self, body: &Arc<str>, source: Format, target: Target) -> Program {
        let key = Key { source, target, body: body.clone() };
        let Programs(programs) = &mut *self.programs.lock().unwrap_or_else(PoisonError::into_inner);
        let program = match programs.iter().rposition(|(known, _)| *known == key) {
            Some(index) => programs.remove(index).1,
            None => self.compile(&key),
        };
        if programs.len() == PROGRAMS_KEPT {
            programs.remove(0);
        }
        programs.push((key, program.clone()));
        program
    }

    fn compile(&self, Key { source, target, body }: &Key) -> Program {
        let format = target.format;
        let [lean, full] = [false, true].map(|full| {
            let switches = [
                ("FULL", full),
                ("DECODES", source.shader_converts()),
                ("HARDWARE_DECODES", source.hardware_converts() && source.is_8_bit()),
                ("ENCODES", format.shader_converts()),
                ("HARDWARE_ENCODES", format.hardware_converts()),
                ("EIGHT_BIT", format.is_8_bit()),
            ];
            let switches = switches.map(|(name, on)| format!("const {name} = {on};\n")).concat();
            let largest = format!("const LARGEST = {:e}f;\n", format.largest());
            let source = [&switches, &largest, wgsl!("gpu/vertex", "gpu/source", "gpu/stage"), body].concat();
            self.pipeline("wgpu-bloom stage", &source, *target, None)
        });
        Program { lean, full }
    }
}
