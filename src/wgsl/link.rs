//! Puts a module together from only the declarations that it uses, so that compilers have little to read.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use super::handles::without_handle_parameters;
use super::tokens::{tokens, without_comments};

/// A browser refuses a derivative in any branch that it cannot prove all pixels take, and reports that too
/// late for an error. Native backends allow it, so browsers are told to as well.
const DIRECTIVES: &str = "diagnostic(off, derivative_uniformity);\n";

/// A top-level function, struct, constant, alias or variable.
#[derive(Clone, Debug)]
pub(crate) struct Declaration {
    pub(super) name: String,
    pub(super) text: String,
    /// Every word in it that could name another declaration.
    pub(super) mentions: Vec<String>,
}

impl Declaration {
    pub(super) fn mentions(&self, word: &str) -> bool {
        self.mentions.iter().any(|mention| mention == word)
    }
}

/// What any shader may use without declaring it.
static PRELUDE: LazyLock<Vec<Declaration>> =
    LazyLock::new(|| declarations(concat!(wgsl!("prelude"), wgsl!("threshold"))));

/// A module with the `roots`, and all that they use from the `sources` and the prelude.
pub(crate) fn link(roots: &[&str], sources: &[&[Declaration]]) -> String {
    DIRECTIVES.to_owned() + &without_handle_parameters(&reachable(roots, &[sources, &[&PRELUDE]].concat()))
}

/// The part of the prelude that these words use, as it is written, for an author's code to be checked against.
pub(super) fn prelude_for(words: &[&str]) -> String {
    let declarations = reachable(words, &[&PRELUDE]);
    let lines = declarations.iter().flat_map(|declaration| [&*declaration.text, "\n"]);
    [DIRECTIVES].into_iter().chain(lines).collect()
}

/// The declarations that the `roots` name, those that these mention, and so on, in the sources' order.
fn reachable<'a>(roots: &[&str], sources: &[&'a [Declaration]]) -> Vec<&'a Declaration> {
    let all = sources.iter().copied().flatten();
    let by_name: HashMap<&str, _> =
        all.clone().map(|declaration| (&*declaration.name, declaration)).collect();
    let mut reached = HashSet::new();
    let mut to_visit = roots.to_vec();
    while let Some(name) = to_visit.pop() {
        if let Some(declaration) = by_name.get(name)
            && reached.insert(name)
        {
            to_visit.extend(declaration.mentions.iter().map(String::as_str));
        }
    }
    all.filter(|declaration| reached.contains(&*declaration.name)).collect()
}

/// Splits WGSL at its top level. The text need not be valid. What has no name, such as a directive, is left out.
pub(crate) fn declarations(wgsl: &str) -> Vec<Declaration> {
    let code = without_comments(wgsl);
    let tokens = tokens(&code);
    let mut braces = 0;
    let statements = tokens.split_inclusive(|token| {
        braces += i32::from(token.word == "{") - i32::from(token.word == "}");
        braces == 0 && matches!(token.word, ";" | "}")
    });

    let mut declarations = Vec::new();
    for statement in statements {
        let words: Vec<_> = statement.iter().map(|token| token.word).collect();
        let (Some(name), Some(last)) = (declared_name(&words), statement.last()) else { continue };
        let could_be_name =
            |word: &&str| matches!(word.as_bytes()[0], b'A'..=b'Z' | b'_' | b'a'..=b'z' | 0x80..);
        declarations.push(Declaration {
            name: name.into(),
            text: code[statement[0].start..last.start + last.word.len()].into(),
            mentions: words.into_iter().filter(could_be_name).map(Into::into).collect(),
        });
    }
    declarations
}

fn declared_name<'a>(words: &[&'a str]) -> Option<&'a str> {
    let is_keyword = |word: &&str| matches!(*word, "fn" | "struct" | "const" | "alias" | "override" | "var");
    match words[words.iter().position(is_keyword)? + 1..] {
        // As in `var<uniform> name`.
        ["<", ref rest @ ..] => rest.iter().skip_while(|word| **word != ">").nth(1).copied(),
        [name, ..] => Some(name),
        [] => None,
    }
}
