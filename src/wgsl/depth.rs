//! Rewrites an effect's depth textures as colour textures, since OpenGL reads depth only by comparison.
//!
//! WebGL2 also reads zeros from depth unless a sampler that does not filter is bound with it. So each
//! sample is given the prelude's, and each load is paired with a sample whose result is not used.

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

/// `reads_depth` tells whether a call that reads depth starts at some byte of `code`.
pub(super) fn as_color(code: &str, reads_depth: impl Fn(usize) -> bool) -> String {
    let tokens = tokens(code);
    // The name of the call that starts so many words before `index`, if that call reads depth.
    let call = |index: usize, words_back: usize| {
        let first = tokens[index.checked_sub(words_back)?];
        reads_depth(first.start).then_some(first.word)
    };
    let mut rewritten = String::new();
    // For each open bracket, the text that will follow the bracket that closes it.
    let mut endings = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        rewritten += token.space;
        rewritten += match token.word {
            // The space keeps the bracket apart from an `=` that may follow.
            "texture_depth_2d" => "texture_2d<f32> ",
            "textureLoad" if call(index, 0).is_some() => "select(textureLoad",
            // The sampler is the fifth word of `textureSample(texture, sampler`.
            _ if call(index, 4).is_some_and(|name| name != "textureLoad") => "depth_texture_sampler",
            word => word,
        };
        match (token.word, call(index, 1), tokens.get(index + 1)) {
            ("(", Some("textureLoad"), Some(texture)) => endings.push(format!(
                ", textureSampleLevel({}, depth_texture_sampler, vec2f(), 0.0), false).x",
                texture.word
            )),
            ("(", Some(_), _) => endings.push(".x".into()),
            ("(", None, _) => endings.push(String::new()),
            (")", ..) => rewritten += &endings.pop().unwrap_or_default(),
            _ => {}
        }
    }
    rewritten
}
