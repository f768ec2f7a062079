//! An effect that counts the output's pixels decides where the picture is scaled, and by which filter. It does so at any
//! weight, so the picture would jump as such an effect joined the chain or left it. Instead, while that effect is faint,
//! the frame is drawn both with it and without it, and the two pictures are mixed.

use super::{Candidate, Draw, Route, plan};

/// From this weight on, only the plan that has the effect is drawn.
const FAINT: f32 = 0.25;

/// One way to draw the frame, and its share of the picture.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Plan {
    /// If there are several plans, each one's last draw is to a texture.
    pub draws: Vec<Draw>,
    pub share: f32,
}

/// As [`plan`], which nearly always gives the only plan. The shares add up to 1.
pub(crate) fn plans(steps: &[Candidate], route: Route, has_pipeline: impl Fn(&[usize]) -> bool) -> Vec<Plan> {
    let (mut steps, mut plans, mut share_left) = (steps.to_vec(), Vec::<Plan>::new(), 1.0);
    while share_left > 0.0 {
        let draws = plan(&steps, route, &has_pipeline);
        let scales_at = route.scaling_step(&steps);
        let share = share_left * scales_at.map_or(1.0, |place| ease(steps[place].weight / FAINT));
        // An earlier plan that differs only by its faint steps is scaled alike, so it can stand for this one.
        match plans.last_mut().filter(|earlier| without_idle(&earlier.draws, &steps) == draws) {
            Some(earlier) => earlier.share += share,
            None => plans.push(Plan { draws, share }),
        }
        share_left -= share;
        if let Some(faint) = scales_at.map(|place| &mut steps[place]) {
            (faint.is_idle, faint.traits.counts_output_pixels) = (true, false);
        }
    }
    plans.retain(|plan| plan.share > 0.0);
    if plans.len() > 1 {
        plans
            .iter_mut()
            .filter_map(|plan| plan.draws.last_mut())
            .for_each(|last| last.target = route.light());
    }
    plans
}

/// It starts flat, since even a small share of a lamp would show beside it.
fn ease(t: f32) -> f32 {
    let t = t.min(1.0);
    t * t * (3.0 - 2.0 * t)
}

fn without_idle(draws: &[Draw], steps: &[Candidate]) -> Vec<Draw> {
    let mut draws = draws.to_vec();
    draws.iter_mut().for_each(|draw| draw.steps.retain(|place| !steps[*place].is_idle));
    draws
}
