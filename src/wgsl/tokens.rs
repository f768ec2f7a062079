//! Splits WGSL into words, which is all that renaming and linking need to know of it.

/// A name, a number or one sign.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub word: &'a str,
    /// The byte of the text at which the word starts.
    pub start: usize,
    /// The white space between this word and the one before it.
    pub space: &'a str,
}

/// Besides `\n`, WGSL ends a line at each of these. They are its only unusual white space, with the
/// two marks of a text's direction.
const OTHER_LINE_BREAKS: [char; 6] = ['\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];
const DIRECTION_MARKS: [char; 2] = ['\u{200e}', '\u{200f}'];

/// The same code with no comments, and only ASCII white space. Every line keeps its number.
pub(super) fn without_comments(wgsl: &str) -> String {
    let mut code = String::with_capacity(wgsl.len());
    let mut characters = wgsl.chars().peekable();
    let mut in_line_comment = false;
    // Block comments nest.
    let mut open_comments = 0;
    while let Some(character) = characters.next() {
        match character {
            '\n' => {
                in_line_comment = false;
                code.push('\n');
            }
            ' '..='~' if in_line_comment => {}
            '/' if characters.next_if_eq(&'*').is_some() => {
                open_comments += 1;
                code.push(' ');
            }
            '*' if open_comments > 0 && characters.next_if_eq(&'/').is_some() => open_comments -= 1,
            _ if open_comments > 0 => {}
            '/' if characters.next_if_eq(&'/').is_some() => in_line_comment = true,
            ' '..='~' => code.push(character),
            _ if OTHER_LINE_BREAKS.contains(&character) => {
                in_line_comment = false;
                code.push(' ');
            }
            _ if in_line_comment || DIRECTION_MARKS.contains(&character) => code.push(' '),
            _ => code.push(character),
        }
    }
    code
}

/// The words of code that has been through [`without_comments`].
pub(super) fn tokens(code: &str) -> Vec<Token<'_>> {
    let bytes = code.as_bytes();
    let is_letter = |byte: u8| matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | 0x80..);
    let mut tokens = Vec::new();
    let (mut start, mut last_end) = (0, 0);
    while start < bytes.len() {
        let mut end = start + 1;
        if !bytes[start].is_ascii_whitespace() {
            while is_letter(bytes[start]) && end < bytes.len() && is_letter(bytes[end]) {
                end += 1;
            }
            tokens.push(Token { word: &code[start..end], start, space: &code[last_end..start] });
            last_end = end;
        }
        start = end;
    }
    tokens
}
