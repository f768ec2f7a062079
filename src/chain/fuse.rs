//! Splits a chain into runs that can each be one draw, and writes their WGSL.

use std::ops::Range;
use std::sync::Arc;

use super::Entry;
use crate::bloom::STORED_HEAD;
use crate::effects::{Code, Reach, Shader};
use crate::gpu::{UNIFORM_WINDOW, wgsl};

/// The length of `slots` in `fused.wgsl`.
const SLOTS: usize = UNIFORM_WINDOW as usize / size_of::<glam::Vec4>();

/// Effects that share a draw.
#[derive(Clone, Debug)]
pub(super) struct Run {
    pub entries: Range<usize>,
    pub body: Arc<str>,
}

/// The runs for one order of effects.
#[derive(Clone, Debug, Default)]
pub(super) struct Fused {
    shaders: Vec<Option<Arc<Shader>>>,
    runs: Vec<Run>,
}

impl Fused {
    /// The runs for these effects, written anew only if their shaders changed. There is at least one.
    pub fn update(&mut self, entries: &[Entry]) -> &[Run] {
        let shaders: Vec<_> = entries.iter().map(|entry| shader(entry.effect.code())).collect();
        let address = |shader: &Option<Arc<Shader>>| shader.as_ref().map(Arc::as_ptr);
        if self.runs.is_empty() || !shaders.iter().map(address).eq(self.shaders.iter().map(address)) {
            *self = Self { runs: runs(&shaders), shaders };
        }
        &self.runs
    }
}

/// `None` is bloom.
fn shader(code: Code<'_>) -> Option<Arc<Shader>> {
    match code {
        Code::Bloom(_) => None,
        Code::Shader(shader, _) => Some(shader.clone()),
    }
}

fn runs(shaders: &[Option<Arc<Shader>>]) -> Vec<Run> {
    let mut starts = vec![0];
    let mut used = 0;
    for (index, shader) in shaders.iter().enumerate() {
        let slots = shader.as_ref().map_or(0, |shader| 1 + shader.fields.len());
        let needs_a_texture = shader.as_ref().is_none_or(|shader| shader.reach == Reach::Neighbours);
        if index > 0 && (needs_a_texture || used + slots > SLOTS) {
            starts.push(index);
            used = 0;
        }
        used += slots;
    }
    starts.push(shaders.len());
    let run = |entries: Range<usize>| Run { body: body(&shaders[entries.clone()]).into(), entries };
    starts.windows(2).map(|pair| run(pair[0]..pair[1])).collect()
}

/// See `fused.wgsl` for the scheme.
fn body(shaders: &[Option<Arc<Shader>>]) -> String {
    let mut text = String::from(wgsl!("chain/fused"));
    let mut head = String::from("read_source");
    let (mut ask, mut answer) = (String::new(), String::new());
    let mut slot = 0;
    for (index, shader) in shaders.iter().enumerate() {
        let Some(shader) = shader else {
            text += STORED_HEAD;
            head = "head".into();
            continue;
        };
        let name = format!("link{index}");
        text += &link(&name, shader, slot);
        slot += 1 + shader.fields.len();
        if shader.reach == Reach::Neighbours {
            head = name;
            continue;
        }
        let moves = if shader.reach == Reach::Elsewhere {
            format!("    _ = {name}(asked);\n")
        } else {
            String::new()
        };
        ask = format!("    let {name}_uv = asked;\n{moves}{ask}");
        answer += &format!("    answer = {name}({name}_uv);\n");
    }
    text + &format!(
        "fn picture(uv: vec2f) -> vec4f {{\n    asked = uv;\n{ask}    answer = {head}(asked);\n{answer}    return finite(answer);\n}}\n"
    )
}

/// One effect as `fn {name}(uv)`, with its switch at `slot` and its parameters after that.
fn link(name: &str, shader: &Shader, slot: usize) -> String {
    let input = if shader.reach == Reach::Neighbours { "read_source" } else { "ask" };
    let fields: Vec<_> = (shader.fields.iter().zip(slot + 1..))
        .map(|(field, slot)| match field.width {
            1 => format!("{}(slots[{slot}].x)", field.scalar),
            width => format!("vec{width}<{}>(slots[{slot}].{})", field.scalar, &"xyzw"[..width]),
        })
        .collect();
    let params =
        if fields.is_empty() { String::new() } else { format!(", {name}_Params({})", fields.join(", ")) };
    shader.text(name)
        + &format!(
            "fn {name}_input(uv: vec2f) -> vec4f {{ return {input}(uv); }}
fn {name}_source_size() -> vec2f {{ return stage.scene_size; }}
fn {name}_output_size() -> vec2f {{ return stage.output_size; }}
fn {name}(uv: vec2f) -> vec4f {{
    if slots[{slot}].x == 0.0 {{ return {input}(uv); }}
    return {name}_effect(uv{params});
}}
"
        )
}
