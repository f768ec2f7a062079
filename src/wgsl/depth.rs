//! Rewrites an effect's depth textures as colour textures, since OpenGL reads depth only by comparison.
//!
//! WebGL2 also reads zeros from depth unless a sampler that does not filter is bound with it. So each
//! sample is given the prelude's, and each load is paired with a sample whose result is not used.

use super::reflect::NEAREST_SAMPLER;
use super::tokens::tokens;
use crate::version::naga::valid::ModuleInfo;
use crate::version::naga::{Expression, ImageClass, Module, TypeInner};

pub(super) fn is_depth(ty: &TypeInner) -> bool {
    matches!(ty, TypeInner::Image { class: ImageClass::Depth { .. }, .. })
}

/// The byte of the module's source at which each call that reads a depth texture starts.
pub(super) fn reads(module: &Module, info: &ModuleInfo) -> Vec<usize> {
    let functions = module.functions.iter().map(|(handle, function)| (function, &info[handle]));
    let passes =
        (0..).zip(&module.entry_points).map(|(index, pass)| (&pass.function, info.get_entry_point(index)));
    let mut starts = Vec::new();
    for (function, info) in functions.chain(passes) {
        for (handle, expression) in function.expressions.iter() {
            if let Expression::ImageLoad { image, .. } | Expression::ImageSample { image, .. } = *expression
                && is_depth(info[image].ty.inner_with(&module.types))
            {
                starts.extend(function.expressions.get_span(handle).to_range().map(|span| span.start));
            }
        }
    }
    starts
}

/// An open bracket.
struct Bracket<'a> {
    /// If it is that of a call that reads depth: the function, and its first argument.
    read: Option<(&'a str, &'a str)>,
    /// How many commas it has had.
    commas: usize,
}

/// `reads_depth` tells whether a call that reads depth starts at some byte of `code`.
pub(super) fn as_color(code: &str, reads_depth: impl Fn(usize) -> bool) -> String {
    /// In `textureSampleLevel(texture, sampler, uv, level)`, so many commas come before each of these.
    const SAMPLER: usize = 1;
    const LEVEL: usize = 3;
    let tokens = tokens(code);
    let (mut rewritten, mut brackets) = (String::new(), Vec::<Bracket<'_>>::new());
    for (index, token) in tokens.iter().enumerate() {
        let (previous, next) = (index.checked_sub(1).map(|it| tokens[it]), tokens.get(index + 1));
        let (function, commas) = match brackets.last() {
            Some(Bracket { read: Some((function, _)), commas }) => (*function, *commas),
            _ => ("", 0),
        };
        let follows_comma = previous.is_some_and(|previous| previous.word == ",");
        rewritten += token.space;
        // A depth texture's level is an integer, and a colour texture's is a float.
        if function == "textureSampleLevel" && commas == LEVEL {
            match token.word {
                "," | ")" => rewritten += ")",
                _ if follows_comma => rewritten += "f32(",
                _ => {}
            }
        }
        rewritten += match token.word {
            // The space keeps the bracket apart from an `=` that may follow.
            "texture_depth_2d" => "texture_2d<f32> ",
            "textureLoad" if reads_depth(token.start) => "select(textureLoad",
            _ if commas == SAMPLER && follows_comma && function != "textureLoad" => NEAREST_SAMPLER,
            word => word,
        };
        match token.word {
            "(" => {
                let call = previous.filter(|name| reads_depth(name.start));
                let read = call.zip(next).map(|(name, texture)| (name.word, texture.word));
                if call.is_some_and(|name| name.word == "textureGather") {
                    // From a colour texture, a gather must say which channel it takes.
                    rewritten += "0, ";
                }
                brackets.push(Bracket { read, commas: 0 });
            }
            "," => brackets.last_mut().into_iter().for_each(|bracket| bracket.commas += 1),
            ")" => match brackets.pop().and_then(|bracket| bracket.read) {
                Some(("textureLoad", texture)) => {
                    rewritten += &format!(
                        ", textureSampleLevel({texture}, {NEAREST_SAMPLER}, vec2f(), 0.0), false).x"
                    );
                }
                Some(("textureGather", _)) | None => {}
                Some(_) => rewritten += ".x",
            },
            _ => {}
        }
    }
    rewritten
}
