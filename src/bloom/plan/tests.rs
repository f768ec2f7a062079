use std::collections::HashMap;

use super::*;
use crate::Quality;

fn random_request(rng: &mut fastrand::Rng) -> Request {
    let mut log = |low: f32, high: f32| low * (high / low).powf(rng.f32());
    let source = UVec2::new(log(1.0, 16385.0) as u32, log(1.0, 16385.0) as u32);
    let (radius, stretch) = (log(0.001, 1e6), log(0.01, 100.0));
    let falloff = Vec3::new(log(0.01, 100.0), log(1.0, 3.0), 1.5);
    Request {
        ladder: Ladder { source, quality: rng.choice([Quality::High, Quality::Fast]).unwrap() },
        kernel: rng.choice([Kernel::Ring, Kernel::Gaussian, Kernel::Glare]).unwrap(),
        radius: radius * Vec2::new(rng.choice([0.0, 1.0, 1.0, stretch, stretch]).unwrap(), 1.0),
        falloff,
    }
}

/// Every filter keeps a flat field, so a plan can be run on one number for each texture.
#[test]
fn any_plan_keeps_a_flat_field_and_stays_small() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let request = random_request(&mut rng);
        let plan = Plan::new(&request);
        let base = Slot { level: UVec2::splat(request.ladder.base()), copy: 0 };
        let mut held = HashMap::from([(base, Vec3::ONE)]);
        for step in &plan.steps {
            assert_ne!(step.from, step.to, "{request:?}");
            if let Filter::Blur { sigma, taps } = step.filter {
                assert!(sigma.min_element() >= 0.1 && sigma.is_finite(), "{request:?} {step:?}");
                assert!(taps.min_element() >= 1 && taps.element_product() <= 1024, "{request:?} {step:?}");
            }
            // These have no pipeline that blends.
            assert!(
                step.keep.is_none()
                    || !matches!(step.filter, Filter::Ring { .. } | Filter::Aligned { side: 2.., .. })
            );
            let kept = step.keep.map_or(Vec3::ZERO, |keep| keep * held[&step.to]);
            held.insert(step.to, step.gain * held[&step.from] + kept);
        }
        assert!(plan.steps.len() < 60, "{request:?}");
        assert_eq!(plan.result.level, base.level, "{request:?}");
        let total = (1.0 - plan.unspread) * held[&plan.result] + plan.unspread;
        assert!(total.abs_diff_eq(Vec3::ONE, 2e-3), "{total} for {request:?}");
    }
}
