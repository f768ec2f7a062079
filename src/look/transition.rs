//! A fade from one look to another, over time.

use super::Look;
use super::blend::NEGLIGIBLE;

/// The forms of a cross-fade must share a draw, which has room for the textures of this many lookup tables.
pub(crate) const MAX_FORMS: usize = 7;
/// The share of a fade's time that may go to making room for its look.
const MAKING_ROOM: f64 = 0.2;

#[derive(Clone, Debug)]
pub(crate) struct Transition {
    from: Look,
    /// After many interruptions, an effect may have no room for another form. The fade then goes by way of this
    /// look, which is `from` without its faintest forms.
    by_way_of: Option<Look>,
    pub to: Look,
    seconds: f64,
    elapsed: f64,
}

impl Transition {
    /// `from` may be the middle of another fade.
    pub fn new(mut from: Look, to: Look, seconds: f64) -> Self {
        // Forms that are too faint to see go at once, however few there are.
        keep_strongest_forms(&mut from, usize::MAX);
        let is_crowded = from.blend(&to, 0.0).effects.iter().any(|effect| effect.forms.len() > MAX_FORMS);
        let mut by_way_of = is_crowded.then(|| from.clone());
        by_way_of.iter_mut().for_each(|look| keep_strongest_forms(look, MAX_FORMS - 1));
        Self { from, by_way_of, to, seconds, elapsed: 0.0 }
    }

    pub fn seconds_left(&self) -> f64 {
        self.seconds - self.elapsed
    }

    /// The look after so many more seconds, or `None` if the fade is then over.
    pub fn advance(&mut self, seconds: f64) -> Option<Look> {
        /// A host's steps are rounded, so their sum may fall just short of the time that it means.
        const ROUNDING: f64 = 1e-5;
        self.elapsed += seconds;
        let t = self.elapsed / self.seconds;
        Some(match &self.by_way_of {
            _ if t >= 1.0 - ROUNDING => return None,
            None => self.from.blend(&self.to, t as f32),
            Some(roomy) if t < MAKING_ROOM => self.from.blend(roomy, (t / MAKING_ROOM) as f32),
            Some(roomy) => roomy.blend(&self.to, ((t - MAKING_ROOM) / (1.0 - MAKING_ROOM)) as f32),
        })
    }
}

/// Leaves each effect with at most so many forms, and with none that is too faint to see.
fn keep_strongest_forms(look: &mut Look, most: usize) {
    for forms in look.effects.iter_mut().map(|effect| &mut effect.forms) {
        let whole: f32 = forms.iter().map(|form| form.share).sum();
        while forms.len() > 1 {
            let faintest =
                (0..forms.len()).min_by(|a, b| forms[*a].share.total_cmp(&forms[*b].share)).unwrap_or(0);
            if forms.len() <= most && forms[faintest].share >= NEGLIGIBLE {
                break;
            }
            forms.remove(faintest);
        }
        // What is left takes over the others' share.
        let left: f32 = forms.iter().map(|form| form.share).sum();
        if left > 0.0 {
            forms.iter_mut().for_each(|form| form.share *= whole / left);
        }
    }
}
