//! Refuses WGSL that could overflow a compiler's stack or hang it, before any compiler sees it.

use std::collections::HashMap;

use super::link::Declaration;
use super::tokens::tokens;

const MAX_BYTES: usize = 64 * 1024;
/// naga and the drivers recurse once for each operator, bracket or `else` in a row...
const MAX_DEPTH: u32 = 256;
/// ...and once for each name that refers to another.
const MAX_NAMES: usize = 256;
/// naga copies a constant into each one that names it, so a short chain of them can grow exponentially.
const MAX_WORDS_IN_CONSTANT: usize = 100_000;

pub(super) fn check_length(wgsl: &str) -> Result<(), String> {
    if wgsl.len() > MAX_BYTES { Err(format!("the WGSL is longer than {MAX_BYTES} bytes")) } else { Ok(()) }
}

/// `code` has no comments.
pub(super) fn check_nesting(code: &str, declarations: &[Declaration]) -> Result<(), String> {
    let words: Vec<_> = tokens(code).iter().map(|token| token.word).collect();
    if declarations.len() > MAX_NAMES || is_too_deep(&words) {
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
    Ok(())
}

/// The words in the largest constant, with the constants that it names written out.
fn largest_constant(words: &[&str]) -> usize {
    let mut sizes: HashMap<&str, usize> = HashMap::new();
    // A constant may name a later one, so go round until nothing changes.
    for _ in 0..MAX_NAMES {
        let before = sizes.clone();
        for statement in words.split(|word| *word == ";") {
            let Some(keyword) = statement.iter().position(|word| *word == "const") else { continue };
            let [name, value @ ..] = &statement[keyword + 1..] else { continue };
            let size = value.iter().map(|word| *sizes.get(word).unwrap_or(&1)).fold(0, usize::saturating_add);
            sizes.insert(name, size.max(*sizes.get(name).unwrap_or(&0)));
        }
        if sizes == before {
            break;
        }
    }
    sizes.into_values().max().unwrap_or(0)
}

/// Estimates the depth of the syntax tree from the operators inside each open bracket.
fn is_too_deep(words: &[&str]) -> bool {
    #[derive(Clone, Copy)]
    struct Sum {
        terms: u32,
        factors_in_last_term: u32,
    }
    const EMPTY: Sum = Sum { terms: 1, factors_in_last_term: 0 };
    // Browsers refuse a chain of about 120 `else if`s, and too late for an error. Counting each as three stops one at 84.
    const TERMS_FOR_ELSE: u32 = if cfg!(target_family = "wasm") { 3 } else { 1 };

    let mut open = vec![EMPTY];
    for (index, word) in words.iter().enumerate() {
        let innermost = open.len() - 1;
        let sum = &mut open[innermost];
        match *word {
            "(" | "{" => open.push(EMPTY),
            "[" => {
                sum.factors_in_last_term += 1;
                open.push(EMPTY);
            }
            ")" | "]" | "}" if innermost > 0 => open.truncate(innermost),
            "," | ";" => *sum = EMPTY,
            "if" | "fn" if index > 0 && words[index - 1] != "else" => *sum = EMPTY,
            "else" => *sum = Sum { terms: sum.terms + TERMS_FOR_ELSE, ..EMPTY },
            "+" | "-" | "|" | "&" | "^" => *sum = Sum { terms: sum.terms + 1, ..EMPTY },
            "*" | "/" | "%" | "." | "!" | "~" => sum.factors_in_last_term += 1,
            _ => continue,
        }
        if open.iter().map(|sum| sum.terms + sum.factors_in_last_term).sum::<u32>() > MAX_DEPTH {
            return true;
        }
    }
    false
}
