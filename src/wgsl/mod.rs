//! An effect's WGSL: checked by naga, reflected, and renamed so that any number of effects can share a draw.

/// A shader's text, by its path under `shaders/`.
macro_rules! wgsl {
    ($path:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $path, ".wgsl"))
    };
}
pub(crate) use wgsl;

/// A built-in effect's [`Shader`], from one or more files under `shaders/`. It is checked on first use.
macro_rules! shader {
    ($path:literal $(, $more:literal)*) => {{
        use $crate::wgsl::{Shader, wgsl};
        static SHADER: std::sync::LazyLock<Shader> = std::sync::LazyLock::new(|| {
            Shader::built_in($path, concat!(wgsl!($path) $(, wgsl!($more))*))
        });
        SHADER.clone()
    }};
}
pub(crate) use shader;

pub(crate) mod constants;
mod depth;
mod footprint;
mod handles;
mod layout;
mod limits;
mod link;
mod locals;
mod reflect;
mod rename;
mod tokens;
mod validate;

use std::sync::Arc;

pub(crate) use constants::same_in_wgsl;
pub(crate) use footprint::Footprint;
pub(crate) use layout::{HUGE, Layout, MemberKind};
pub(crate) use link::{Declaration, declarations, link};
pub(crate) use reflect::{Function, Interface, SIGNATURE};

use self::reflect::Pass;
use self::rename::{PREFIX, rename};
use self::tokens::{tokens, without_comments};
use self::validate::{Fault, validate};
use crate::error::{Error, Result};
use crate::gpu::{
    Context, EntryPoint, Format, Pipeline, SHARED_BINDINGS, Source, Stack, Target, Write, hash_of,
};
use crate::version::naga::Span;
use crate::version::naga::valid::ValidationFlags;

/// Checked WGSL, with `fn effect`, passes as `@fragment` entry points, or both. A clone is cheap.
#[derive(Clone, Debug)]
pub struct Shader(Arc<Checked>);

#[derive(Debug)]
struct Checked {
    name: String,
    /// The author's code, with [`PREFIX`] before each of its names.
    code: String,
    hash: u64,
    interface: Interface,
    author: Author,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Author {
    Crate,
    User,
}

impl Shader {
    /// Checks the WGSL. `name` is for error messages.
    pub fn new(name: &str, wgsl: &str) -> Result<Self> {
        let refuse = |message| Error::shader(name, None, message);
        limits::check_length(wgsl).map_err(refuse)?;
        // Windows editors add a byte order mark.
        let wgsl = wgsl.trim_start_matches('\u{feff}');
        limits::check_nesting(&without_comments(wgsl), &declarations(wgsl)).map_err(refuse)?;
        Stack::Large.run(|| Self::check(name, wgsl, Author::User)).map_err(refuse)?
    }

    pub(crate) fn built_in(name: &str, wgsl: &str) -> Self {
        Self::check(name, wgsl, Author::Crate).expect("built-in WGSL is valid")
    }

    fn check(name: &str, wgsl: &str, author: Author) -> Result<Self> {
        // The tests validate the crate's own WGSL, so here it is only reflected.
        let flags = if author == Author::User { ValidationFlags::all() } else { ValidationFlags::empty() };
        let mut code = rename(&without_comments(wgsl), &declarations(wgsl));
        let mut words: Vec<_> = tokens(&code).iter().map(|token| token.word).collect();
        // The rewrite of depth textures, below, may add uses of this.
        words.push(reflect::NEAREST_SAMPLER);
        // The author's code goes last, so that an unclosed brace is reported at its end.
        let header = link::prelude_for(&words) + &stand_ins();
        let explain = |Fault { spans, message }, code: &str| {
            let message = message.replace(PREFIX, "");
            let line_of = |span: &Span| {
                let start = span.to_range()?.start.checked_sub(header.len())?;
                Some(code.get(..start)?.matches('\n').count() + 1)
            };
            let Some(line) = spans.iter().rev().find_map(line_of) else {
                return Error::shader(name, None, message);
            };
            let text = wgsl.lines().nth(line - 1).unwrap_or_default().trim();
            Error::shader(name, Some(line as u32), format!("line {line}: {message}\n    {text}"))
        };

        let (module, info) =
            validate(&[&*header, &code].concat(), flags).map_err(|fault| explain(fault, &code))?;
        let interface = reflect::interface(&module, &info, author).map_err(|fault| explain(fault, &code))?;
        if code.contains("texture_depth_2d") {
            let reads = depth::reads(&module, &info);
            code = depth::as_color(&code, |start| reads.contains(&(header.len() + start)));
            validate(&[&*header, &code].concat(), flags).map_err(|fault| explain(fault, &code))?;
        }
        Ok(Self(Arc::new(Checked { name: name.into(), hash: hash_of(&code), code, interface, author })))
    }

    pub(crate) fn name(&self) -> &str {
        &self.0.name
    }

    pub(crate) fn interface(&self) -> &Interface {
        &self.0.interface
    }

    /// The code and `more`, with `prefix` before their names, and the bindings numbered from `first_binding`.
    pub(crate) fn code(&self, prefix: &str, first_binding: usize, more: &str) -> String {
        format!("{}\nconst {PREFIX}1st_binding = {first_binding};\n{more}\n", self.0.code)
            .replace(PREFIX, prefix)
    }

    /// Builds a pipeline for each of its passes. One that the backend refuses is reported when it is used.
    pub(crate) fn build_passes(&self, context: &Context, format: Format) {
        for pass in &self.0.interface.passes {
            _ = self.pipeline(context, pass, format);
        }
    }

    /// Gives the error of the first of its passes that the backend refuses.
    pub(crate) fn check_passes(&self, context: &Context, format: Format) -> Result<()> {
        self.0.interface.passes.iter().try_for_each(|pass| self.pipeline(context, pass, format).map(drop))
    }

    pub(crate) fn pipeline(&self, context: &Context, pass: &Pass, format: Format) -> Result<Pipeline> {
        self.pipeline_for(context, pass, format.into(), Write::Replace)
    }

    pub(crate) fn pipeline_for(
        &self,
        context: &Context,
        pass: &Pass,
        target: Target,
        write: Write,
    ) -> Result<Pipeline> {
        let entry_point = EntryPoint {
            name: &pass.entry_point,
            bindings: pass.bindings.clone(),
            reads_depth: pass.reads_depth,
            target,
            target_count: pass.targets,
            write,
        };
        context.pipeline(self, &entry_point)
    }
}

/// Compiled by itself, a shader has only its passes. Its `fn effect` is compiled into the chain's draws.
impl Source for Shader {
    fn id(&self) -> u64 {
        self.0.hash
    }

    fn family(&self) -> u64 {
        hash_of((&self.0.name, self.0.interface.passes.iter().map(|pass| &pass.name).collect::<Vec<_>>()))
    }

    fn label(&self) -> String {
        self.0.name.clone()
    }

    fn wgsl(&self) -> String {
        let passes = self.0.interface.passes.iter().map(|pass| &*pass.entry_point);
        let roots: Vec<_> = passes.chain(["vertex"]).collect();
        link(&roots, &[&declarations(&(stand_ins() + &self.0.code))])
    }

    fn vertex_wgsl(&self) -> String {
        link(&["vertex"], &[])
    }

    fn has_users_wgsl(&self) -> bool {
        self.0.author == Author::User
    }
}

/// For a shader by itself, what the chain defines when it puts that shader in a draw.
fn stand_ins() -> String {
    let first_binding = SHARED_BINDINGS;
    format!(
        "const {PREFIX}1st_binding = {first_binding}; fn {PREFIX}input(uv: vec2f) -> vec4f {{ return vec4f(); }}"
    )
}
