//! WGSL that the library accepts and a browser does not, such as `a && b || c`.
//!
//! A browser's error comes frames later, and is of the whole module that the chain has built. It quotes the line at
//! fault, though, and that line can be found in a card's own text.

use super::{Card, Document, Fault};

/// The chain puts this, a number and an underscore before each of an effect's names.
const PREFIX: &str = "wgpubloom";
const REFUSES: &str = "this browser refuses it";

/// What a GPU's error turns out to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Blame {
    /// It is of a card's WGSL, which is now out of the picture.
    Card,
    /// It repeats such an error, or follows from one.
    Known,
    Other,
}

impl Document {
    pub fn blame(&mut self, error: &str) -> Blame {
        let mut known =
            self.work.cards.iter().filter_map(Card::fault).filter(|it| it.message.contains(REFUSES));
        let Some((message, quoted)) = parse(error) else {
            let follows = known.next().is_some() && error.contains("is invalid");
            return if follows { Blame::Known } else { Blame::Other };
        };
        if known.any(|fault| fault.message.ends_with(&message)) {
            return Blame::Known;
        }
        let running: Vec<_> =
            self.work.shown_cards().filter_map(|card| Some((card.id, card.wgsl()?))).collect();
        let line_in = |text: &str| {
            (1..).zip(text.lines()).find(|(_, line)| squeezed(line) == quoted).map(|(number, _)| number)
        };
        let with_line = running.iter().find(|(_, text)| line_in(text).is_some());
        // The chain rewrites some lines. Then the text that is being edited is the likeliest.
        let being_edited = running.iter().find(|(id, _)| Some(*id) == self.open);
        let Some(&(id, text)) = with_line.or(being_edited).or(running.last()) else { return Blame::Other };

        let (text, line) = (text.to_owned(), line_in(text));
        let place = line.map(|line| format!("line {line}: ")).unwrap_or_default();
        let fault = Fault { line, message: format!("{place}{REFUSES}: {message}") };
        // This is no step of the history, or an undo would only bring the refused text back.
        for work in [&mut self.work, self.history.present_work_mut()] {
            let card = work.cards.iter_mut().find(|card| card.id == id && card.wgsl() == Some(&text));
            card.into_iter().for_each(|card| card.refuse(fault.clone()));
        }
        Blame::Card
    }
}

/// The message, and the line that it quotes.
fn parse(error: &str) -> Option<(String, String)> {
    let mut lines = error.lines();
    let (_, message) = lines.find_map(|line| line.split_once(" error: "))?;
    Some((without_prefixes(message), squeezed(&without_prefixes(lines.next()?))))
}

fn without_prefixes(text: &str) -> String {
    let mut parts = text.split(PREFIX);
    let first = parts.next();
    let name = |part| str::trim_start_matches(part, char::is_numeric).strip_prefix('_').unwrap_or(part);
    first.into_iter().chain(parts.map(name)).collect()
}

/// A line's code, with no comment and no spaces.
fn squeezed(line: &str) -> String {
    line.split("//").take(1).flat_map(str::split_whitespace).collect()
}

#[cfg(test)]
mod tests {
    use wgpu_bloom::{Custom, Look};

    use super::*;
    use crate::document::Consent;

    #[test]
    fn an_earlier_text_runs_again_though_it_has_the_quoted_line_too() {
        let wgsl = |high| {
            format!(
                "const HIGH = {high};\nfn effect(uv: vec2f) -> vec4f {{\nreturn vec4f(smoothstep(0.5, HIGH, uv.x));\n}}"
            )
        };
        let error =
            "While parsing WGSL: :319:12 error: equal\nreturn vec4f(smoothstep(0.5, wgpubloom0_HIGH, uv.x));";
        let mut document =
            Document::new(Look::default().with(Custom::new("step", &wgsl(0.6)).unwrap()).into());
        document.work.cards[0].consent = Consent::Given;
        document.end_step();
        document.work.cards[0].set_text(wgsl(0.5));
        document.end_step();

        assert_eq!(
            [error, error, "[Invalid ShaderModule] is invalid", "out of memory"].map(|it| document.blame(it)),
            [Blame::Card, Blame::Known, Blame::Known, Blame::Other]
        );
        let card = &document.work.cards[0];
        assert_eq!((card.wgsl(), card.text()), (Some(&*wgsl(0.6)), Some(&*wgsl(0.5))));
        assert_eq!((card.wait(), card.fault().unwrap().line), (None, Some(3)));
        document.undo();
        assert!(document.work.cards[0].fault().is_none() && document.can_redo());
    }
}
