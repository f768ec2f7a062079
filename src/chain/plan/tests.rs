//! Chains, and the draws that they make.
//!
//! A draw is written as its steps in brackets. One that scales starts with `scale`, and a texture between two draws
//! is named unless it holds plain light. A `~` marks a step that is idle.

use super::*;
use crate::effect::Change;
use crate::wgsl::Footprint::{self, Neighbours, Pointwise, Warp};

/// The traits of built-in effects. `tests/suite/chain/draws.rs` holds the real ones to these.
const EFFECTS: [(&str, Footprint, Reads, Change); 11] = [
    ("lens", Pointwise, Reads::Picture, Change::Any),
    ("aberration", Neighbours, Reads::Nothing, Change::Any),
    ("distortion", Warp, Reads::Nothing, Change::Any),
    ("exposure", Pointwise, Reads::Picture, Change::Exposure),
    ("bloom", Pointwise, Reads::Unexposed, Change::Glow),
    ("flare", Pointwise, Reads::Lights, Change::Glow),
    ("vignette", Pointwise, Reads::Nothing, Change::Any),
    ("curve", Pointwise, Reads::Nothing, Change::Any),
    ("sharpen", Pointwise, Reads::Display, Change::Any),
    ("crt", Warp, Reads::Nothing, Change::Any),
    ("grain", Pointwise, Reads::Nothing, Change::Any),
];

fn candidate(word: &str) -> Candidate {
    let (name, footprint, reads, change) =
        EFFECTS.into_iter().find(|effect| effect.0 == word.trim_start_matches('~')).unwrap();
    Candidate {
        traits: Traits { footprint, reads, change, counts_output_pixels: matches!(name, "crt" | "grain") },
        is_idle: word.starts_with('~'),
        weight: 1.0,
        is_whole_curve: name == "curve",
        is_linear: name == "bloom",
    }
}

fn written(chain: &str, route: Route, has_pipeline: impl Fn(&[usize]) -> bool) -> String {
    let words: Vec<_> = chain.split_whitespace().collect();
    let steps: Vec<_> = words.iter().map(|word| candidate(word)).collect();
    let write = |draw: Draw| {
        let scale = (draw.size == Size::Scaling).then_some("scale");
        let names: Vec<_> = scale.into_iter().chain(draw.steps.iter().map(|place| words[*place])).collect();
        match draw.target {
            Stored::Host | Stored::Light => format!("[{}]", names.join(" ")),
            other => format!("[{}] {other:?}", names.join(" ")),
        }
    };
    plan(&steps, route, has_pipeline).into_iter().map(write).collect::<Vec<_>>().join(" ")
}

fn check(route: Route, cases: &[(&str, &str)]) {
    for (chain, right) in cases {
        assert_eq!(written(chain, route, |_| true), *right, "`{chain}` on {route:?}");
    }
}

#[test]
fn a_step_starts_a_draw_only_if_it_needs_the_picture_so_far_in_a_texture() {
    check(
        Route::default(),
        &[
            ("", "[]"),
            ("exposure bloom flare vignette curve grain", "[exposure bloom flare vignette curve grain]"),
            ("distortion vignette curve", "[distortion vignette curve]"),
            ("curve distortion aberration", "[curve] [distortion] [aberration]"),
            ("distortion bloom", "[distortion] [bloom]"),
            ("lens exposure curve", "[lens] [exposure curve]"),
            ("vignette bloom", "[vignette] [bloom]"),
            ("bloom bloom flare", "[bloom] [bloom flare]"),
            ("bloom ~vignette ~distortion flare", "[bloom flare]"),
        ],
    );
}

#[test]
fn the_picture_is_scaled_as_late_as_it_can_be() {
    let route = |scale| Route { scale, ..Route::default() };
    check(
        route(Scale::Box),
        &[
            ("", "[scale]"),
            ("bloom curve", "[bloom curve] [scale]"),
            ("curve grain vignette", "[curve] [scale grain vignette]"),
            ("~grain bloom", "[scale] [bloom]"),
            ("bloom crt grain", "[bloom] [scale crt grain]"),
            ("~crt distortion", "[scale] [distortion]"),
        ],
    );
    check(
        route(Scale::Lanczos),
        &[
            ("", "[] Roots [scale]"),
            ("curve grain", "[curve] Roots [scale grain]"),
            ("curve crt", "[curve] [scale crt]"),
        ],
    );
    check(route(Scale::Unknown), &[("bloom", "[scale bloom]"), ("flare", "[flare] [scale]")]);
}

#[test]
fn the_host_can_have_the_picture_scaled_first() {
    let route = |scale| Route { scale, scales_first: true, ..Route::default() };
    check(
        route(Scale::Box),
        &[("bloom curve grain", "[scale] [bloom curve grain]"), ("curve", "[scale curve]")],
    );
    check(route(Scale::Lanczos), &[("bloom curve", "[] Roots [scale] [bloom curve]")]);
    check(route(Scale::None), &[("bloom curve grain", "[bloom curve grain]")]);
}

#[test]
fn a_texture_between_draws_holds_what_the_next_one_needs() {
    let route = |scene| Route { scene, ends_in_eight_bits: true, ..Route::default() };
    check(
        route(Scene::HalfFloats),
        &[
            ("curve sharpen grain", "[curve] EightBits [sharpen grain]"),
            ("curve vignette sharpen", "[curve vignette] [sharpen]"),
            ("curve sharpen bloom", "[curve] [sharpen] [bloom]"),
            ("curve ~sharpen grain", "[curve grain]"),
            ("sharpen", "[] [sharpen]"),
        ],
    );
    check(route(Scene::TappableEightBits), &[("sharpen", "[sharpen]")]);
    check(route(Scene::EightBits), &[("sharpen", "[] EightBits [sharpen]")]);
    check(
        route(Scene::Brighter),
        &[("aberration bloom sharpen", "[aberration] Compressed [bloom] [sharpen]")],
    );
    check(Route::default(), &[("curve sharpen", "[curve] [sharpen]")]);
}

#[test]
fn steps_that_no_one_shader_has_are_drawn_apart() {
    assert_eq!(
        written("bloom vignette curve", Route::default(), |steps| steps.len() < 3),
        "[bloom vignette] [curve]"
    );
}

#[test]
fn any_plan_runs_each_step_once_in_order_and_an_idle_one_changes_nothing() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let route = Route {
            scene: rng
                .choice([Scene::TappableEightBits, Scene::EightBits, Scene::HalfFloats, Scene::Brighter])
                .unwrap(),
            scale: rng.choice([Scale::None, Scale::Box, Scale::Lanczos]).unwrap(),
            scales_first: rng.bool(),
            ends_in_eight_bits: rng.bool(),
        };
        let mut words: Vec<String> =
            (0..rng.usize(..7)).map(|_| rng.choice(EFFECTS).unwrap().0.into()).collect();
        let steps: Vec<_> = words.iter().map(|word| candidate(word)).collect();
        let draws = plan(&steps, route, |_| true);
        assert!(draws.iter().flat_map(|draw| draw.steps.clone()).eq(0..steps.len()), "{words:?}");
        let scalings = draws.iter().filter(|draw| draw.size == Size::Scaling).count();
        assert_eq!(scalings, usize::from(route.scale != Scale::None), "{words:?}");
        assert!(
            draws.windows(2).all(|pair| pair[0].target == pair[1].source && pair[0].target != Stored::Host)
        );

        let without = written(&words.join(" "), route, |_| true);
        // The last two effects mark where the picture is scaled, even while they are idle.
        let idle = format!("~{}", rng.choice(&EFFECTS[..EFFECTS.len() - 2]).unwrap().0);
        words.insert(rng.usize(..=words.len()), idle);
        assert_eq!(written(&words.join(" "), route, |_| true), without, "{words:?}");
    }
}

#[test]
fn a_faint_step_that_decides_the_scaling_shares_the_picture_with_a_plan_that_lacks_it() {
    let shares = |chain: &str, weight, scale| -> Vec<f32> {
        let faded = |step: Candidate| Candidate { weight, ..step };
        let steps: Vec<_> = chain.split_whitespace().map(candidate).map(faded).collect();
        plans(&steps, Route { scale, ..Route::default() }, |_| true).iter().map(|plan| plan.share).collect()
    };
    assert_eq!(shares("bloom crt", 0.125, Scale::Lanczos), [0.5, 0.5]);
    assert_eq!(shares("grain curve", 0.125, Scale::Box), [0.5, 0.5]);
    assert_eq!(shares("grain curve crt", 0.125, Scale::Lanczos), [0.5, 0.25, 0.25]);
    // It is strong enough, it is not there, nothing is scaled, or it is scaled alike with it and without.
    assert_eq!(shares("bloom crt", 0.25, Scale::Lanczos), [1.0]);
    assert_eq!(shares("bloom ~crt", 0.0, Scale::Lanczos), [1.0]);
    assert_eq!(shares("grain curve", 0.125, Scale::None), [1.0]);
    assert_eq!(shares("bloom curve grain", 0.125, Scale::Lanczos), [1.0]);
    assert_eq!(shares("bloom crt", 0.125, Scale::Box), [1.0]);
}
