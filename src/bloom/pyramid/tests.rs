//! Tests of the pyramid's arithmetic, which need no GPU.

use super::*;

/// A view of any size, and a mixture like the ring's, the Gaussian's or glare's, of any width and stretch.
fn random_case(rng: &mut fastrand::Rng) -> ([Axis; 2], Mixture) {
    let mut log_uniform = |low: f32, high: f32| low * (high / low).powf(rng.f32());
    let size = [0; 2].map(|_| log_uniform(1.0, 16385.0) as u32);
    let first = log_uniform(1e-3, 1e9) * Vec2::new(log_uniform(1e-3, 1e3), 1.0);
    let (min_variance, count) = rng.choice([(0.0, 1), (2.25, 1), (8.0 / 9.0, 30)]).unwrap();
    let term = |k| Term { variance: first * 4f32.powi(k - count / 2), share: Vec3::ONE / count as f32 };
    let mixture =
        Mixture { terms: (0..count).map(term).collect(), min_variance, fades_from: 0.8, custom_blur: None };
    (Pyramid::new(size, rng.u32(1..3), 0.75, rng.u32(2..4)).axes, mixture)
}

#[test]
fn any_plan_keeps_the_light_and_stays_small() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let (axes, mixture) = random_case(&mut rng);
        let Plan { steps, tail } = Plan::new(axes, &mixture);
        let parts = || steps.iter().flat_map(|step| &step.parts);
        let in_tail =
            tail.iter().flat_map(|tail| tail.terms.iter().map(|term| term.share).chain([tail.flat_share]));
        let total: Vec3 = parts().map(|part| part.share).chain(in_tail).sum();
        assert!(total.abs_diff_eq(Vec3::ONE, 1e-3), "{total} for {axes:?} {mixture:?}");
        assert!(steps.len() < 32 && parts().all(|part| part.variance.max_element() < 8.0), "{steps:?}");
        assert!(tail.is_none_or(|tail| { Pyramid { axes }.size(tail.level).iter().all(|side| *side < 48) }));
    }
}

#[test]
fn a_blurs_taps_have_its_variance() {
    for variance in (0..100).map(|step| 0.561 + 0.075 * step as f32) {
        let taps = taps::gaussian(variance);
        // A tap at fraction f is itself a blur, of variance f(1 - f).
        let spread = |offset: f32| offset * offset + offset.rem_euclid(1.0) * (-offset).rem_euclid(1.0);
        // The total weight, the mean and the variance.
        let moments: Vec3 =
            taps.iter().map(|tap| Vec3::new(1.0, tap.offset, spread(tap.offset)) * tap.weight).sum();
        assert!(moments.abs_diff_eq(Vec3::new(1.0, 0.0, variance), 2e-3), "{moments} for {variance}");
        assert!(taps.len() <= taps::MAX_TAPS);
    }
}
