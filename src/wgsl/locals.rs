//! Tells which words of a function name one of its own parameters or variables.

use super::rename::can_be_top_level_name;

/// A stretch of code, at whose end the names that were declared in it are forgotten.
struct Scope {
    /// How many names were known when it began.
    names_before: usize,
    /// A `for` has a scope of its own round its body, for the variable that it declares.
    is_for_loop: bool,
}

/// For each of a function's words: the place of the word that declares it, if the function itself does.
pub(super) fn find_locals(words: &[&str]) -> Vec<Option<usize>> {
    let body_start = words.iter().position(|word| *word == "{").unwrap_or(words.len());
    let mut declared_at = vec![None; words.len()];
    let mut known: Vec<usize> = Vec::new();
    // A name is not known inside the statement that declares it, nor is a parameter before the body.
    let mut waiting = Vec::new();
    let mut scopes = Vec::new();
    for (place, &word) in words.iter().enumerate() {
        let before = &words[..place];
        let is_parameter = place < body_start && words.get(place + 1) == Some(&":");
        let is_variable = matches!(before, [.., "let" | "const" | "var"] | [.., "var", "<", "function", ">"]);
        match word {
            ";" => known.append(&mut waiting),
            "for" => scopes.push(Scope { names_before: known.len(), is_for_loop: true }),
            "{" => {
                known.append(&mut waiting);
                scopes.push(Scope { names_before: known.len(), is_for_loop: false });
            }
            "}" => {
                let block = scopes.pop();
                let ended = scopes.pop_if(|scope| scope.is_for_loop).or(block);
                known.truncate(ended.map_or(0, |scope| scope.names_before));
            }
            "<" => {}
            _ if is_parameter || is_variable => {
                declared_at[place] = Some(place);
                waiting.push(place);
            }
            _ if can_be_top_level_name(before) => {
                declared_at[place] = known.iter().rev().copied().find(|known| words[*known] == word);
            }
            _ => {}
        }
    }
    declared_at
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each `a` is written with the number of the declaration that it refers to, or with `_` if it is a global.
    #[test]
    fn a_name_refers_to_the_nearest_declaration_that_is_in_scope() {
        let marked = "fn f ( a1 : T , b : array < T , a_ > ) { g ( a1 , b . a_ ) ;
            { let a2 = a1 ; for ( var a3 = a2 ; a3 < 2 ; a3 ++ ) { var < function > a4 = a3 ; g ( a4 ) ; } g ( a2 ) ; }
            loop { const a5 = 1 ; continuing { break if a5 > 0 ; } } return a1 ; }";
        let marked: Vec<_> = marked.split_whitespace().collect();
        let is_a = |word: &str| word.len() == 2 && word.starts_with('a');
        let words: Vec<_> = marked.iter().map(|word| if is_a(word) { "a" } else { word }).collect();
        for (word, declared_at) in marked.iter().zip(find_locals(&words)).filter(|(word, _)| is_a(word)) {
            let first = marked.iter().position(|other| other == word).filter(|_| *word != "a_");
            assert_eq!(declared_at, first, "{word}");
        }
    }
}
