//! Makes an effect's WGSL fit to share a module with others, by changing single words.
//!
//! The text is not printed again from naga's syntax tree: that output is not always valid WGSL,
//! and its lines are no longer the author's.

use std::collections::HashMap;

/// Starts each top-level name, until the chain puts a prefix of its own there. The names that the
/// chain generates have a digit after it. A WGSL name cannot start with one, so they never clash.
pub(super) const MARK: &str = "wgpubloom_";

/// naga and the drivers recurse once for each operator, bracket or `else` in a row, and for each
/// name that refers to another. Past these limits the stack could overflow.
const MAX_BYTES: usize = 64 * 1024;
const MAX_DEPTH: u32 = 256;
const MAX_NAMES: usize = 256;
/// naga copies a constant into each one that names it, so a short chain of them can grow exponentially.
const MAX_WORDS_IN_CONSTANT: usize = 100_000;

/// A word, a number or one sign, and the byte at which it starts.
type Token<'a> = (usize, &'a str);

/// Puts [`MARK`] before each top-level name and before `input`, numbers the bindings from
/// `{MARK}1st_binding`, and drops the directives, which only the prelude may have. It also pads the
/// uniform's struct to a multiple of 16 bytes, as WebGL2 needs. Every line keeps its number.
pub(super) fn isolate(text: &str) -> Result<String, String> {
    if text.len() > MAX_BYTES {
        return Err(format!("the WGSL is longer than {MAX_BYTES} bytes"));
    }
    let tokens = tokens(text);
    let words: Vec<_> = tokens.iter().map(|(_, word)| *word).collect();
    let names = top_level_names(&words);
    if names.len() > MAX_NAMES || depth(&words) > MAX_DEPTH {
        return Err(format!(
            "the WGSL has more than {MAX_NAMES} top-level names, or more than {MAX_DEPTH} operators, \
             brackets or `else`s in a row: split it up"
        ));
    }
    if largest_constant(&words) > MAX_WORDS_IN_CONSTANT {
        return Err(format!(
            "a constant has over {MAX_WORDS_IN_CONSTANT} terms, once those that it names are written out"
        ));
    }

    let uniform_type = words.windows(5).find(|it| it[..2] == ["uniform", ">"]).map(|it| it[4]);
    let (mut result, mut copied) = (String::new(), 0);
    let (mut braces, mut bindings, mut in_struct, mut drop_until) = (0, 0, false, None);
    for (index, &(start, word)) in tokens.iter().enumerate() {
        result += &text[copied..start];
        copied = start + word.len();
        let (before, after) = (words[..index].last().copied(), &words[index + 1..]);
        drop_until = drop_until.or(match (word, after) {
            ("@", ["group" | "binding" | "diagnostic", ..]) => Some(")"),
            ("diagnostic" | "enable" | "requires", _) if braces == 0 => Some(";"),
            _ => None,
        });
        if drop_until.is_some() {
            drop_until.take_if(|last| *last == word);
            result.push(' ');
            continue;
        }
        match word {
            "{" => braces += 1,
            "}" => (braces, in_struct) = (braces - 1, false),
            "struct" => in_struct = true,
            "var" if braces == 0 && !matches!(after, ["<", "private" | "workgroup", ..]) => {
                result += &format!("@group(0) @binding({MARK}1st_binding + {bindings}) ");
                bindings += 1;
            }
            _ => {}
        }
        let is_member = matches!(before, Some("." | "@")) || (in_struct && after.first() == Some(&":"));
        if !is_member && (names.contains(&word) || word == "input") {
            result += MARK;
        }
        result += word;
        if word == "{" && in_struct && before == uniform_type && !after.starts_with(&["@", "align"]) {
            result += "@align(16) ";
        }
    }
    Ok(result + &text[copied..])
}

/// Declares each depth texture as a colour texture, and takes the first channel of the calls that
/// start at these bytes. OpenGL reads a depth texture only by comparison.
///
/// WebGL2 reads zeros from depth unless it is bound with a sampler that does not filter. So each call
/// gets the prelude's. For a load, that is a sample whose result is not used.
pub(super) fn depth_as_color(text: &str, reads: &[usize]) -> String {
    let (mut result, mut copied, tokens) = (String::new(), 0, tokens(text));
    // The function of the call that starts so many tokens back, if that call reads depth.
    let read_at = |index: usize, back| {
        index.checked_sub(back).map(|at| tokens[at]).filter(|(start, _)| reads.contains(start)).map(|it| it.1)
    };
    // For each open bracket, what follows the one that closes it.
    let mut endings = Vec::new();
    for (index, &(start, word)) in tokens.iter().enumerate() {
        result += &text[copied..start];
        copied = start + word.len();
        result += match word {
            // The space keeps the bracket apart from an `=` that may follow.
            "texture_depth_2d" => "texture_2d<f32> ",
            "textureLoad" if read_at(index, 0).is_some() => "select(textureLoad",
            _ if read_at(index, 4).is_some_and(|call| call != "textureLoad") => "depth_texture_sampler",
            _ => word,
        };
        match (word, read_at(index, 1), tokens.get(index + 1)) {
            ("(", Some("textureLoad"), Some((_, depth))) => {
                endings.push(format!(
                    ", textureSampleLevel({depth}, depth_texture_sampler, vec2f(), 0.0), false).x"
                ));
            }
            ("(", read, _) => endings.push(read.map_or("", |_| ".x").into()),
            (")", ..) => result += &endings.pop().unwrap_or_default(),
            _ => {}
        }
    }
    result + &text[copied..]
}

fn tokens(text: &str) -> Vec<Token<'_>> {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_' || !(c.is_ascii() || c.is_whitespace());
    let (mut tokens, mut start, mut open_comments) = (Vec::new(), 0, 0);
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        start += if rest.starts_with("/*") {
            open_comments += 1;
            2
        } else if open_comments > 0 && rest.starts_with("*/") {
            open_comments -= 1;
            2
        } else if open_comments > 0 || first.is_whitespace() {
            first.len_utf8()
        } else if rest.starts_with("//") {
            rest.find(['\n', '\r']).unwrap_or(rest.len())
        } else {
            let length = rest.find(|c| !is_letter(c)).unwrap_or(rest.len()).max(1);
            tokens.push((start, &rest[..length]));
            length
        };
    }
    tokens
}

fn top_level_names<'a>(words: &[&'a str]) -> Vec<&'a str> {
    let mut braces = 0;
    let name = |index: usize| {
        braces += i32::from(words[index] == "{") - i32::from(words[index] == "}");
        match words[index..] {
            _ if braces != 0 => None,
            ["var", "<", ..] => words[index..].iter().skip_while(|word| **word != ">").nth(1).copied(),
            ["fn" | "struct" | "const" | "alias" | "override" | "var", name, ..] => Some(name),
            _ => None,
        }
    };
    (0..words.len()).filter_map(name).collect()
}

/// The words in the largest constant, with the constants that it names written out.
fn largest_constant(words: &[&str]) -> usize {
    let mut sizes: HashMap<&str, usize> = HashMap::new();
    // A constant may name a later one, so go round until nothing changes.
    for _ in 0..MAX_NAMES {
        let before = sizes.clone();
        for statement in words.split(|word| *word == ";") {
            if let Some([_, name, value @ ..]) =
                statement.iter().position(|word| *word == "const").map(|at| &statement[at..])
            {
                let size = value
                    .iter()
                    .fold(0, |sum: usize, word| sum.saturating_add(*sizes.get(word).unwrap_or(&1)));
                sizes.insert(name, size.max(*sizes.get(name).unwrap_or(&0)));
            }
        }
        if sizes == before {
            break;
        }
    }
    sizes.into_values().max().unwrap_or(0)
}

/// About how deep the syntax tree goes.
fn depth(words: &[&str]) -> u32 {
    // For each open bracket: the terms of the sum so far, and the factors of the last term.
    let mut open = vec![(0, 0)];
    let mut deepest = 0;
    for (index, word) in words.iter().enumerate() {
        let last = open.len() - 1;
        match *word {
            "(" | "{" => open.push((1, 0)),
            "[" => {
                open[last].1 += 1;
                open.push((1, 0));
            }
            ")" | "]" | "}" if last > 0 => open.truncate(last),
            "," | ";" => open[last] = (1, 0),
            "if" | "fn" if index > 0 && words[index - 1] != "else" => open[last] = (1, 0),
            // Browsers refuse a chain of about 120 `else if`s, and too late for an error.
            "else" if cfg!(target_family = "wasm") => open[last] = (open[last].0 + 3, 0),
            "+" | "-" | "|" | "&" | "^" | "else" => open[last] = (open[last].0 + 1, 0),
            "*" | "/" | "%" | "." | "!" | "~" => open[last].1 += 1,
            _ => {}
        }
        deepest = deepest.max(open.iter().map(|(terms, factors)| terms + factors).sum());
        if deepest > MAX_DEPTH {
            break;
        }
    }
    deepest
}
