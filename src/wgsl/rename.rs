//! Makes an effect's WGSL fit to share a module with others, by changing single words.
//!
//! The text is not printed again from naga's syntax tree: that output is not always valid WGSL,
//! and its lines are no longer the author's.

use super::link::Declaration;
use super::tokens::tokens;

/// Starts each of an effect's top-level names. When effects share a module, each gets a prefix of its
/// own instead. A name that the crate adds has a digit after the prefix, which no author's name can.
pub(super) const PREFIX: &str = "wgpubloom_";

/// Puts [`PREFIX`] before each declared name and before `input`. It also numbers the bindings from the
/// constant `{PREFIX}1st_binding`, drops the directives, and pads the uniform's struct to a multiple of
/// 16 bytes, as WebGL2 needs. `code` has no comments, and every line of it keeps its number.
pub(super) fn rename(code: &str, declarations: &[Declaration]) -> String {
    let tokens = tokens(code);
    let words: Vec<_> = tokens.iter().map(|token| token.word).collect();
    let is_own = |word: &str| word == "input" || declarations.iter().any(|declared| declared.name == word);
    // As in `var<uniform> name: Type`.
    let uniform_type = words.windows(5).find(|five| five[..2] == ["uniform", ">"]).map(|five| five[4]);

    let mut renamed = String::new();
    let (mut braces, mut bindings, mut in_struct) = (0, 0, false);
    // The last word of the directive or attribute that is being dropped.
    let mut dropping_until = None;
    for (index, token) in tokens.iter().enumerate() {
        let (before, word, after) = (&words[..index], token.word, &words[index + 1..]);
        renamed += token.space;
        dropping_until = dropping_until.or(match (word, after) {
            ("@", ["group" | "binding" | "diagnostic", ..]) => Some(")"),
            ("diagnostic" | "enable" | "requires", _) if braces == 0 => Some(";"),
            _ => None,
        });
        if dropping_until.is_some() {
            dropping_until.take_if(|last| *last == word);
            renamed.push(' ');
            continue;
        }
        match word {
            "{" => braces += 1,
            "}" => (braces, in_struct) = (braces - 1, false),
            "struct" => in_struct = true,
            "var" if braces == 0 && !matches!(after, ["<", "private" | "workgroup", ..]) => {
                renamed += &format!("@group(0) @binding({PREFIX}1st_binding + {bindings}) ");
                bindings += 1;
            }
            _ => {}
        }
        let declares_member = in_struct && after.first() == Some(&":");
        if !declares_member && can_be_top_level_name(before) && is_own(word) {
            renamed += PREFIX;
        }
        renamed += word;
        let opens_uniform = word == "{" && in_struct && before.last().copied() == uniform_type;
        if opens_uniform && !after.starts_with(&["@", "align"]) {
            renamed += "@align(16) ";
        }
    }
    renamed
}

/// Whether the word after these can refer to a declaration. A member, an attribute, and the `position`
/// in `@builtin(position)` cannot, whatever else has the same name.
pub(super) fn can_be_top_level_name(before: &[&str]) -> bool {
    !matches!(
        before,
        [.., "." | "@"] | [.., "@", "builtin" | "interpolate", "("] | [.., "@", "interpolate", "(", _, ","]
    )
}
