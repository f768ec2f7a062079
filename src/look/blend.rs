//! Blending one look into another. The two lists are merged as in a diff: an effect that both have is
//! interpolated, and the rest fade in or out.

use super::Look;
use super::identity::{Identity, identities};
use crate::effect::{AnyEffect, Form, Parameter};

/// An effect with less weight than this changes no pixel by a code.
pub(super) const NEGLIGIBLE: f32 = 1e-4;

impl Look {
    /// The look `t` of the way from this one to `other`. At 0 and 1 it gives exactly their pictures.
    ///
    /// Numbers move in a straight line, and multipliers such as a curve's exposure move evenly in stops. An
    /// effect that only one look has fades in or out. One whose choices differ, such as its kernel, curve, table
    /// or WGSL, cross-fades, and meanwhile is drawn in both ways.
    ///
    /// The result has the same effects in the same order for every `t`, so only the first frame compiles.
    /// To blend over time, use [`PostChain::fade_to`](crate::PostChain::fade_to).
    #[must_use]
    pub fn blend(&self, other: &Self, t: f32) -> Self {
        let t = if t.is_nan() { 0.0 } else { t.clamp(0.0, 1.0) };
        let (from, to) = (&self.effects[..], &other.effects[..]);
        let (from_identities, to_identities) = (identities(from), identities(to));
        let best = best_pairings(from, &from_identities, &to_identities);

        let (mut effects, mut i, mut j) = (Vec::new(), 0, 0);
        while i < from.len() || j < to.len() {
            let is_same = i < from.len() && to_identities.get(j) == Some(&from_identities[i]);
            if is_same && best[i][j] == best[i + 1][j + 1] + from[i].worth_of_order() {
                effects.push(interpolate(&from[i], &to[j], t));
                (i, j) = (i + 1, j + 1);
                continue;
            }
            // An effect may go unpaired only if that loses no pair among the effects after it. Where either
            // could come next, they go in a camera's order: a bloom before a curve.
            let can_fade_out = i < from.len() && best[i + 1][j] == best[i][j];
            let can_fade_in = j < to.len() && best[i][j + 1] == best[i][j];
            if can_fade_out && !(can_fade_in && to[j].place_in_camera() < from[i].place_in_camera()) {
                // A look that is blended again and again must in the end be rid of what is leaving it.
                if !(from[i].is_leaving() && from[i].weight < NEGLIGIBLE) {
                    let leaving_place = Some(from_identities[i].place);
                    effects.push(AnyEffect { leaving_place, ..faded(&from[i], 1.0 - t) });
                }
                i += 1;
            } else {
                effects.push(faded(&to[j], t));
                j += 1;
            }
        }
        Self { effects }
    }

    /// A look that has each effect of these looks, with each of its forms. It is for compiling, and not to be shown.
    pub(crate) fn union_of(looks: &[&Self]) -> Self {
        let mut union = Self::default();
        for look in looks {
            union = union.blend(look, 0.5);
            // Later blends would drop whatever had grown faint.
            for effect in &mut union.effects {
                (effect.weight, effect.leaving_place) = (1.0, None);
                effect.forms.iter_mut().for_each(|form| form.share = 1.0);
            }
        }
        union
    }
}

fn faded(effect: &AnyEffect, by: f32) -> AnyEffect {
    AnyEffect { weight: effect.clamped_weight() * by, ..effect.clone() }
}

/// The table of a heaviest common subsequence: `[i][j]` is the most that pairs between `from[i..]` and `to[j..]`
/// can be worth while both keep their order.
fn best_pairings(from: &[AnyEffect], from_identities: &[Identity<'_>], to: &[Identity<'_>]) -> Vec<Vec<u32>> {
    let mut best = vec![vec![0; to.len() + 1]; from.len() + 1];
    for i in (0..from.len()).rev() {
        for j in (0..to.len()).rev() {
            let is_same = from_identities[i] == to[j];
            let if_paired = if is_same { best[i + 1][j + 1] + from[i].worth_of_order() } else { 0 };
            best[i][j] = if_paired.max(best[i + 1][j]).max(best[i][j + 1]);
        }
    }
    best
}

fn interpolate(from: &AnyEffect, to: &AnyEffect, t: f32) -> AnyEffect {
    let (enabled, weight) = match t {
        0.0 => (from.enabled, from.clamped_weight()),
        1.0 => (to.enabled, to.clamped_weight()),
        _ if from.enabled == to.enabled => (to.enabled, mix(from.clamped_weight(), to.clamped_weight(), t)),
        _ => (true, mix(from.shown(), to.shown(), t)),
    };
    AnyEffect { enabled, weight, forms: blend_forms(&from.forms, &to.forms, t), ..to.clone() }
}

/// Forms that differ only in numbers become one. Each of the others keeps its settings, and loses or gains share.
fn blend_forms(from: &[Form], to: &[Form], t: f32) -> Vec<Form> {
    let mut arriving: Vec<_> = to.iter().collect();
    let mut forms = Vec::new();
    for (index, form) in from.iter().enumerate() {
        match arriving.iter().position(|other| form.can_interpolate_to(other)) {
            Some(place) => forms.push(interpolate_form(form, arriving.remove(place), t)),
            // The last form may be one that an earlier blend has only begun to bring in.
            None if form.share < NEGLIGIBLE && index + 1 < from.len() => {}
            None => forms.push(Form { share: form.share * (1.0 - t), ..form.clone() }),
        }
    }
    forms.extend(arriving.into_iter().map(|form| Form { share: form.share * t, ..form.clone() }));
    if let [only] = &mut forms[..] {
        only.share = 1.0;
    }
    forms
}

fn interpolate_form(from: &Form, to: &Form, t: f32) -> Form {
    let mut form = Form { share: mix(from.share, to.share, t), ..from.clone() };
    let values = from.sanitized_values().into_iter().zip(to.sanitized_values());
    for ((start, end), parameter) in
        values.zip(from.inner.parameters()).filter(|((start, end), _)| start != end)
    {
        let ends = start.numbers().iter().zip(end.numbers());
        let progress = from.inner.blend_progress(&*to.inner, &parameter.name, t);
        let between = |(start, end): (&f32, &f32)| match progress {
            Some(progress) => mix(*start, *end, progress),
            None => mix_parameter(parameter, *start, *end, t),
        };
        let numbers: Vec<_> = ends.map(between).collect();
        // This cannot fail: the parameter is the effect's own, and the count of numbers is right.
        _ = form.inner.set(&parameter.name, &numbers[..].into());
    }
    form
}

fn mix_parameter(parameter: &Parameter, from: f32, to: f32, t: f32) -> f32 {
    /// A number whose useful range is positive, and this many times as large at its end, is a multiplier.
    const MULTIPLIER_SPAN: f32 = 100.0;
    let (least, most) = (*parameter.range.start(), *parameter.range.end());
    let is_multiplier = least > 0.0 && most >= MULTIPLIER_SPAN * least;
    if is_multiplier && from.min(to) > 0.0 && 0.0 < t && t < 1.0 && !has_arrived(from, to) {
        return mix(from.log2(), to.log2(), t).exp2();
    }
    mix(from, to, t)
}

fn mix(from: f32, to: f32, t: f32) -> f32 {
    // Unlike `from + (to - from) * t`, this form is exact at both ends.
    if t > 0.0 && has_arrived(from, to) { to } else { from * (1.0 - t) + to * t }
}

/// A number that is blended again and again stops just short of its goal, once its steps are lost in rounding.
/// At a hundredth of the way for each step, that is within a few millionths. A goal near 0 counts as 0.1.
fn has_arrived(from: f32, to: f32) -> bool {
    (from - to).abs() <= 1e-5 * to.abs().max(0.1)
}
