//! An effect's WGSL: checked by naga, and renamed so that any number of effects can share a draw.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::reflect::{self, Interface};
use super::rewrite::{self, MARK};
use crate::error::{Error, Result};
use crate::gpu::{wgsl, with_compiler_stack};
use crate::version::naga::valid::{Capabilities, ModuleInfo, Validator};
use crate::version::naga::{self, Module};
use crate::version::notes;

pub(crate) const PRELUDE: &str = wgsl!("prelude");

/// Checked WGSL, with `fn effect`, passes as `@fragment` entry points, or both. A clone is cheap.
#[derive(Clone, Debug)]
pub struct Shader(Arc<Checked>);

#[derive(Debug)]
struct Checked {
    name: String,
    text: String,
    hash: u64,
    interface: Interface,
}

struct SourceError {
    line: Option<u32>,
    message: String,
}

impl Shader {
    /// Checks the WGSL. `name` is for error messages.
    pub fn new(name: &str, wgsl: &str) -> Result<Self> {
        with_compiler_stack(|| Self::parse(name, wgsl))
    }

    fn parse(name: &str, wgsl: &str) -> Result<Self> {
        // Windows editors add a byte order mark.
        let wgsl = wgsl.trim_start_matches('\u{feff}');
        let explain = |SourceError { line, message }| {
            let message = message.replace(MARK, "");
            let Some(number) = line else { return Error::shader(name, None, message) };
            let text = wgsl.lines().nth(number as usize - 1).unwrap_or_default().trim();
            Error::shader(name, line, format!("line {number}: {message}\n    {text}"))
        };
        let text = rewrite::isolate(wgsl).map_err(|message| Error::shader(name, None, message))?;
        let (module, info, source) = check(&text).map_err(explain)?;
        let interface = reflect::interface(&module, &info).map_err(|(span, message)| {
            explain(SourceError { line: line_of(span, &source, &text), message })
        })?;

        // The text that will be compiled is the text that was checked last.
        let reads = reflect::depth_reads(&module, &info)
            .filter_map(|start| start.checked_sub(source.len() - text.len()));
        let as_color = rewrite::depth_as_color(&text, &reads.collect::<Vec<_>>());
        if as_color != text {
            check(&as_color).map_err(explain)?;
        }
        let mut hasher = DefaultHasher::new();
        text.hash(&mut hasher);
        Ok(Self(Arc::new(Checked { name: name.into(), text: as_color, hash: hasher.finish(), interface })))
    }

    pub(crate) fn name(&self) -> &str {
        &self.0.name
    }

    /// Equal for equal WGSL.
    pub(crate) fn id(&self) -> u64 {
        self.0.hash
    }

    pub(crate) fn interface(&self) -> &Interface {
        &self.0.interface
    }

    /// `more` and this WGSL, with `prefix` before their names, and the bindings numbered from `first_binding`.
    pub(crate) fn text(&self, prefix: &str, first_binding: usize, more: &str) -> String {
        format!("{}\nconst {MARK}1st_binding = {first_binding};\n{more}\n", self.0.text).replace(MARK, prefix)
    }
}

/// For what only a full-size draw defines.
pub(super) fn stand_ins() -> String {
    format!("const FULL = true; fn {MARK}input(uv: vec2f) -> vec4f {{ return vec4f(); }}")
}

/// Parses and validates `text` over the prelude, and returns the whole source too.
fn check(text: &str) -> std::result::Result<(Module, ModuleInfo, String), SourceError> {
    // The effect's text goes last, so that an unclosed brace is reported at its end.
    let source = format!("{PRELUDE}{} const {MARK}1st_binding = 3; {text}", stand_ins());
    let module = naga::front::wgsl::parse_str(&source).map_err(|error| {
        let labels = error.labels().map(|(_, label)| label).filter(|label| !error.message().contains(label));
        let parts: Vec<_> = [error.message()].into_iter().chain(labels).chain(notes(&error)).collect();
        let line = error.labels().find_map(|(span, _)| line_of(span, &source, text));
        SourceError { line, message: parts.join("; ") }
    })?;
    let info =
        Validator::new(Default::default(), Capabilities::empty()).validate(&module).map_err(|error| {
            let causes =
                std::iter::successors(Some(error.as_inner() as &dyn std::error::Error), |e| e.source());
            // The last span is the narrowest.
            let line = error.spans().filter_map(|(span, _)| line_of(*span, &source, text)).last();
            SourceError { line, message: causes.map(ToString::to_string).collect::<Vec<_>>().join(": ") }
        })?;
    Ok((module, info, source))
}

/// The line of `text`, which ends `source`, on which a span starts.
fn line_of(span: naga::Span, source: &str, text: &str) -> Option<u32> {
    let start = span.to_range()?.start.checked_sub(source.len() - text.len())?;
    Some(text.get(..start)?.matches('\n').count() as u32 + 1)
}

/// A built-in effect's shader, by its path under `shaders/`. It is checked on first use.
macro_rules! shader {
    ($path:literal) => {{
        static SHADER: std::sync::OnceLock<$crate::effect::Shader> = std::sync::OnceLock::new();
        SHADER
            .get_or_init(|| {
                $crate::effect::Shader::new($path, $crate::gpu::wgsl!($path)).expect("built-in WGSL is valid")
            })
            .clone()
    }};
}
pub(crate) use shader;
