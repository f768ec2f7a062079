//! An effect's WGSL: checked by naga, and renamed so that any number of effects can share a draw.

use std::sync::Arc;

use super::reflect::{self, Field};
use crate::error::{Error, Result};
use crate::gpu::wgsl;
use crate::version::naga::{self, Module, Span, TypeInner};

/// Starts every top-level name in [`Shader::text`], until the chain puts a link's own name there.
const MARK: &str = "wgpubloomlink";
/// What `contract.wgsl` declares, and the chain defines.
const CONTRACT: [&str; 3] = ["input", "source_size", "output_size"];

/// Where an effect reads its input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// At most once, at its own position.
    Here,
    /// At most once, anywhere.
    Elsewhere,
    /// More than once, so its input must be a texture.
    Neighbours,
}

#[derive(Debug)]
pub struct Shader {
    pub name: String,
    /// The members of its `Params`.
    pub fields: Vec<Field>,
    pub reach: Reach,
    /// It must be drawn at the output's size.
    pub counts_output_pixels: bool,
    text: String,
}

impl Shader {
    pub fn new(name: &str, wgsl: &str) -> Result<Arc<Self>> {
        // Windows editors add a byte order mark.
        let wgsl = wgsl.trim_start_matches('\u{feff}');
        // The contract goes last, so that line numbers are the user's own.
        let source = [wgsl, "\n", wgsl!("effects/contract")].concat();
        let error = |span: Option<Span>, message: String| {
            let line = span.filter(|span| span.to_range().is_some_and(|range| range.start <= wgsl.len()));
            let line = line.map(|span| span.location(&source).line_number);
            Error::Shader { effect: name.into(), line, message }
        };
        let validate = |module: &Module| {
            let mut validator =
                naga::valid::Validator::new(Default::default(), naga::valid::Capabilities::empty());
            validator.validate(module).map_err(|fault| {
                // The last span is the narrowest.
                error(
                    fault.spans().last().map(|(span, _)| *span),
                    fault.emit_to_string_with_path(&source, name),
                )
            })
        };
        let parse = |text: &str| {
            naga::front::wgsl::parse_str(text).map_err(|fault| {
                error(fault.labels().map(|(span, _)| span).next(), fault.emit_to_string_with_path(text, name))
            })
        };

        let mut module = parse(&source).map_err(|fault| match fault {
            // An unclosed brace shows up in the contract. Without that, it shows at the user's end.
            Error::Shader { line: None, .. } => parse(wgsl).err().unwrap_or(fault),
            fault => fault,
        })?;
        let found = reflect::reflect(&module, &validate(&module)?).map_err(|(span, message)| {
            let line =
                span.map_or(String::new(), |span| format!("line {}: ", span.location(&source).line_number));
            error(span, line + &message)
        })?;

        rename(&mut module, found.params);
        let mut text = naga::back::wgsl::write_string(
            &module,
            &validate(&module)?,
            naga::back::wgsl::WriterFlags::empty(),
        )
        .map_err(|fault| error(None, fault.to_string()))?;
        for function in CONTRACT {
            text =
                text.replace(&format!("fn {MARK}_{function}("), &format!("fn {MARK}_declared_{function}("));
        }
        let reflect::Reflection { fields, reach, counts_output_pixels, .. } = found;
        Ok(Arc::new(Self { name: name.into(), fields, reach, counts_output_pixels, text }))
    }

    /// WGSL that defines `{link}_effect` and `{link}_Params`, and calls `{link}_input`,
    /// `{link}_source_size` and `{link}_output_size`.
    pub fn text(&self, link: &str) -> String {
        self.text.replace(MARK, link)
    }
}

fn rename(module: &mut Module, params: Option<naga::Handle<naga::Type>>) {
    let own = |name: &Option<String>| name.as_ref().map(|name| format!("{MARK}_own_{name}"));
    for (_, function) in module.functions.iter_mut() {
        function.name = match function.name.as_deref() {
            Some(name) if name == "effect" || CONTRACT.contains(&name) => Some(format!("{MARK}_{name}")),
            _ => own(&function.name),
        };
    }
    for (_, constant) in module.constants.iter_mut() {
        constant.name = own(&constant.name);
    }
    let structs: Vec<_> = (module.types.iter())
        .filter(|(_, ty)| matches!(ty.inner, TypeInner::Struct { .. }))
        // WGSL's own structs, such as `modf`'s result, are never declared.
        .filter(|(handle, _)| {
            !module.special_types.predeclared_types.values().any(|special| special == handle)
        })
        .map(|(handle, ty)| (handle, ty.clone()))
        .collect();
    for (handle, ty) in structs {
        let name = if Some(handle) == params { Some(format!("{MARK}_Params")) } else { own(&ty.name) };
        module.types.replace(handle, naga::Type { name, ..ty });
    }
}
