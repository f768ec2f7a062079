//! Rewrites a module so that no function takes a *handle*, which is WGSL's word for a texture or a sampler.
//!
//! Some of Arm's Mali drivers crash on such a function, as they build its pipeline. A handle is always one of the
//! module's globals. So each call goes to a copy of the function, which names that global itself:
//!
//! ```wgsl
//! fn tap(image: texture_2d<f32>, uv: vec2f) -> vec3f { return read(image, uv); }    tap(glow, uv)
//! fn wgpubloom_0_tap(uv: vec2f) -> vec3f { return read(glow, uv); }                 wgpubloom_0_tap(uv)
//! ```

use std::collections::HashMap;
use std::ops::Range;

use super::link::Declaration;
use super::locals::find_locals;
use super::rename::{PREFIX, can_be_top_level_name};
use super::tokens::tokens;

/// The text of the `declarations`, with copies in place of each function that takes a handle.
pub(super) fn without_handle_parameters(declarations: &[&Declaration]) -> String {
    let handles = Handles::find(declarations);
    let mut copies = Copies::default();
    let mut text = String::new();
    for declaration in declarations.iter().filter(|it| !handles.takers.contains_key(&*it.name)) {
        if declaration.mentions.iter().any(|word| handles.takers.contains_key(&**word)) {
            text += &rewrite(declaration, &declaration.name, &[], &handles, &mut copies);
        } else {
            text += &declaration.text;
        }
        text.push('\n');
    }
    // Writing one copy may ask for more.
    let mut number = 0;
    while let Some(call) = copies.calls.get(number).cloned() {
        let name = copies.name_for(&call);
        text += &rewrite(handles.takers[call.function], &name, &call.globals, &handles, &mut copies);
        text.push('\n');
        number += 1;
    }
    text
}

/// What in a module has to do with handles.
#[derive(Default)]
struct Handles<'a> {
    /// The aliases of handle types, and the globals of such types.
    aliases: Vec<&'a str>,
    globals: Vec<&'a str>,
    /// The functions that take a handle.
    takers: HashMap<&'a str, &'a Declaration>,
}

impl<'a> Handles<'a> {
    fn find(declarations: &[&'a Declaration]) -> Self {
        let mut found = Self::default();
        // An alias may name a later one, so go round until no more are found.
        while let Some(alias) = declarations
            .iter()
            .find(|it| it.mentions[0] == "alias" && found.has_handle_type(it) && !found.is_type(&it.name))
        {
            found.aliases.push(&alias.name);
        }
        for declaration in declarations {
            if !found.has_handle_type(declaration) {
                continue;
            }
            if declaration.mentions("fn") {
                let signature = tokens(declaration.text.split('{').next().unwrap_or_default());
                if signature.windows(2).any(|pair| pair[0].word == ":" && found.is_type(pair[1].word)) {
                    found.takers.insert(&declaration.name, declaration);
                }
            } else if declaration.mentions("var") {
                found.globals.push(&declaration.name);
            }
        }
        found
    }

    fn has_handle_type(&self, declaration: &Declaration) -> bool {
        declaration.mentions.iter().any(|word| self.is_type(word))
    }

    fn is_type(&self, word: &str) -> bool {
        matches!(word, "texture_2d" | "texture_3d" | "texture_multisampled_2d" | "sampler")
            || self.aliases.contains(&word)
    }
}

/// A function, and the globals that it is given for its handle parameters.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Call<'a> {
    function: &'a str,
    globals: Vec<&'a str>,
}

/// The copies that have been asked for, and each one's place in that list.
#[derive(Default)]
struct Copies<'a> {
    calls: Vec<Call<'a>>,
    numbers: HashMap<Call<'a>, usize>,
}

impl<'a> Copies<'a> {
    fn name_for(&mut self, call: &Call<'a>) -> String {
        let number = *self.numbers.entry(call.clone()).or_insert_with(|| {
            self.calls.push(call.clone());
            self.calls.len() - 1
        });
        format!("{PREFIX}{number}_{}", call.function)
    }
}

/// The `function` under a new `name`, with the `given` globals in place of its handle parameters.
fn rewrite<'a>(
    function: &'a Declaration,
    name: &str,
    given: &[&'a str],
    handles: &Handles<'a>,
    copies: &mut Copies<'a>,
) -> String {
    let tokens = tokens(&function.text);
    let words: Vec<_> = tokens.iter().map(|token| token.word).collect();
    let declared_at = find_locals(&words);
    let mut edited: Vec<String> = words.iter().map(|word| word.to_string()).collect();

    let mut given = given.iter().copied();
    // The global that each parameter or `let` stands for, by the place of its name.
    let mut stands_for = HashMap::new();
    // For each open bracket: its place, and the globals that have been taken out of it.
    let mut brackets: Vec<(usize, Vec<&str>)> = Vec::new();
    for (place, &word) in words.iter().enumerate() {
        let before = &words[..place];
        let global = match declared_at[place] {
            Some(declaration) => stands_for.get(&declaration).copied(),
            None => (handles.globals.contains(&word) && can_be_top_level_name(before)).then_some(word),
        };
        let is_parameter = declared_at[place] == Some(place) && matches!(before, [.., "(" | ","]);

        if let Some(global) = global {
            // A use of a handle. A built-in function, such as `textureLoad`, simply takes the global.
            edited[place] = global.into();
            let expression = with_its_brackets(&words, place);
            let brackets_round_it = place - expression.start;
            if words[expression.start - 1] == "=" {
                // `let other_name = glow;` is removed, and later uses of that name become the global.
                // The only other assignment that can take a handle is `_ = glow;`, which is removed too.
                let start = before.iter().rposition(|word| matches!(*word, "let" | "_")).unwrap_or(place);
                stands_for.insert(start + 1, global);
                edited[start..expression.end].fill(String::new());
            } else if let Some((bracket, globals)) = brackets.iter_mut().nth_back(brackets_round_it)
                && handles.takers.contains_key(words[*bracket - 1])
            {
                // It is an argument of a function that will be copied.
                globals.push(global);
                edited[with_its_comma(&words, expression)].fill(String::new());
            }
        } else if is_parameter && handles.is_type(words[place + 2]) {
            stands_for.extend(given.next().map(|global| (place, global)));
            // The parameter is `name: type`, or `name: type<f32>`.
            let template = words[place + 3..].split_inclusive(|word| *word == ">").next();
            let template = template.filter(|template| template[0] == "<").unwrap_or_default();
            edited[with_its_comma(&words, place..place + 3 + template.len())].fill(String::new());
        } else if declared_at[place].is_some() && handles.globals.contains(&word) {
            // Under its own name, this variable could hide a global that the copy now names.
            // No author's name has a digit after the prefix.
            edited[place] = format!("{PREFIX}0local_{word}");
        } else if before.ends_with(&["fn"]) {
            edited[place] = name.into();
        } else if word == "(" {
            brackets.push((place, Vec::new()));
        } else if word == ")"
            && let Some((bracket, globals)) = brackets.pop().filter(|(_, globals)| !globals.is_empty())
        {
            // A call has ended, so all of its handles are known.
            edited[bracket - 1] = copies.name_for(&Call { function: words[bracket - 1], globals });
        }
    }
    tokens.iter().zip(&edited).flat_map(|(token, word)| [token.space, word]).collect()
}

/// The word at `place`, and any brackets that hold only that word and are no call's, as in `tap((glow), uv)`.
fn with_its_brackets(words: &[&str], place: usize) -> Range<usize> {
    let mut expression = place..place + 1;
    while matches!(words[..expression.start], [.., "(" | "," | "=", "("]) && words[expression.end] == ")" {
        expression = expression.start - 1..expression.end + 1;
    }
    expression
}

/// An argument or a parameter, and any comma after it. WGSL allows a comma after the last one too, so the list
/// stays valid without these words.
fn with_its_comma(words: &[&str], item: Range<usize>) -> Range<usize> {
    item.start..item.end + usize::from(words[item.end] == ",")
}
