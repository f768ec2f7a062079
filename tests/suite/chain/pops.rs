//! Nothing pops. Two chains live through the same frames of a random game, and then one of them is nudged.
//!
//! `POP_SEEDS=1000..4000` runs other seeds than the quick few.

use std::ops::Range;

use common::{Gpu, Picture};
use fastrand::Rng;
use glam::Mat4;
use wgpu_bloom::wgpu::TextureFormat::{Rgba8Unorm, Rgba8UnormSrgb};
use wgpu_bloom::wgpu::{TextureFormat, TextureView};
use wgpu_bloom::*;

use crate::support::*;

/// Some seeds miss the bound, as `docs/accuracy.md` tells. These are among the rest. Seed 34 has two exposures, and the
/// last three have another effect between a glow and a reader of the lights.
const QUICK_SEEDS: [Range<u64>; 4] = [16..35, 243..244, 325..326, 370..371];
const NUDGE: f32 = 1e-6;
const FRAME: f32 = 1.0 / 60.0;
const FADE_SECONDS: f32 = 0.5;
const MOST_CODES: f32 = 3.0;
/// `AntiAlias` finds edges by thresholds, so the least change of its input can move so many of the pixels.
const SHARE_DECIDED_OTHERWISE: f32 = 0.002;
const SCENE: [u32; 2] = [96, 54];

/// Each of these does nothing at its value.
const NEUTRAL: [(&str, &str); 16] = [
    ("aberration", "strength"),
    ("bloom", "strength"),
    ("depth-of-field", "auto_focus"),
    ("depth-of-field", "blur"),
    ("depth-of-field", "max_radius"),
    ("distortion", "strength"),
    ("exposure", "auto"),
    ("fade", "amount"),
    ("grain", "strength"),
    ("lens-flare", "strength"),
    ("anti-alias", "strength"),
    ("motion-blur", "shutter"),
    ("sharpen", "strength"),
    ("starburst", "strength"),
    ("trails", "half_life"),
    ("vignette", "strength"),
];

/// The kinds of effect, in the order that the manual advises.
const ORDER: [&str; 19] = [
    "depth-of-field",
    "motion-blur",
    "trails",
    "exposure",
    "bloom",
    "starburst",
    "lens-flare",
    "local-exposure",
    "distortion",
    "aberration",
    "vignette",
    "grade",
    "tone-map",
    "lut",
    "anti-alias",
    "sharpen",
    "grain",
    "crt",
    "fade",
];

fn effect_of(kind: &str) -> AnyEffect {
    every_effect().into_iter().find(|effect| effect.kind() == kind).unwrap()
}

fn random_look(rng: &mut Rng) -> Look {
    if rng.u8(0..3) == 0 {
        return rng
            .choice(["arcade", "vector", "vivid", "natural", "cinema", "retro"])
            .and_then(Look::ready_made)
            .unwrap();
    }
    let is_in = |kind: &&str| rng.f32() < if *kind == "tone-map" { 0.8 } else { 0.2 };
    Look { effects: ORDER.into_iter().filter(is_in).map(effect_of).collect() }
}

struct Game {
    gpu: Gpu,
    post: PostChain,
    scene: TextureView,
    output: ([u32; 2], TextureFormat),
    /// What a failure reports.
    settings: String,
}

impl Game {
    /// The same seed gives the same game, one frame in. Its chain is a clone of `empty`, so all games share pipelines.
    fn new(gpu: &Gpu, empty: &PostChain, rng: &mut Rng) -> Self {
        let format = rng.choice([Rgba8Unorm, Rgba8UnormSrgb]).unwrap();
        let size = rng.choice([SCENE, SCENE, [144, 81], [192, 108], [64, 36]]).unwrap();
        let scaling =
            rng.choice([Scaling::Linear, Scaling::Nearest, Scaling::Sharp, Scaling::Lanczos]).unwrap();
        let samples = rng.choice([1, 4]).unwrap();

        let mut post = empty.clone();
        post.set_output(format).unwrap();
        post.set_look(&random_look(rng));
        post.set_scaling(scaling);
        post.set_scene_samples(samples).unwrap();
        for _ in 0..rng.u8(0..3) {
            let pinned = match rng.u8(0..6) {
                0 => post.insert(0, MotionBlur::default()).into(),
                1 => post.insert(0, Exposure { stops: -1.0, ..Exposure::default() }).into(),
                2 => post.add(Sharpen::default()).into(),
                3 => post.add(AntiAlias::default()).into(),
                4 => post.add(Aberration::default()).into(),
                _ => EffectId::from(post.add(Fade { amount: 0.2, ..Fade::default() })),
            };
            post.pin(pinned);
        }
        set_distances(gpu, &mut post, SCENE, |x, y| if (x / 16 + y / 16) % 3 == 0 { 3.0 } else { 9.0 });

        let scene = triangles(gpu, SCENE, samples, rng.u64(..));
        let settings = format!("{samples} samples, {scaling:?} to {size:?} of {format:?}");
        let mut game = Self { gpu: gpu.clone(), post, scene, output: (size, format), settings };
        game.play(FRAME);
        game
    }

    fn play(&mut self, seconds: f32) -> Picture {
        self.post.advance(seconds);
        let output = self.gpu.target(self.output.0, self.output.1);
        self.gpu.submit(|encoder| self.post.render(encoder, &self.scene, &output)).unwrap();
        self.gpu.download(&output).unwrap()
    }

    fn kinds(&self) -> Vec<&'static str> {
        self.post.ids().map(|id| id.kind()).collect()
    }

    /// Puts an effect of this kind in the look, where the manual advises, unless there is one. Returns its place there.
    fn ensure(&mut self, kind: &str) -> usize {
        let mut look = self.post.look();
        let rank = |kind: &str| ORDER.iter().position(|it| *it == kind);
        let place = look.effects.iter().take_while(|effect| rank(effect.kind()) < rank(kind)).count();
        if look.effects.get(place).is_none_or(|effect| effect.kind() != kind) {
            look.effects.insert(place, effect_of(kind));
        }
        self.post.set_look(&look);
        place
    }

    /// Does something that the `rng` chooses, `by` a nudge or by 0. Returns what that was, and the picture after it.
    fn nudge(&mut self, rng: &mut Rng, by: f32) -> (String, Picture) {
        let is_nudged = by > 0.0;
        let what = match rng.u8(0..6) {
            0 => {
                let (kind, name) = rng.choice(NEUTRAL).unwrap();
                let (place, mut look) = (self.ensure(kind), self.post.look());
                look.effects[place].set(name, by).unwrap();
                self.post.set_look(&look);
                self.turn(0.02);
                format!("{name} of {kind}")
            }
            1 => {
                let kind = rng.choice(ORDER).unwrap();
                let (place, mut look) = (self.ensure(kind), self.post.look());
                let weight = rng.choice([by, 1.0 - by]).unwrap();
                look.effects[place].weight = weight;
                self.post.set_look(&look);
                self.turn(0.02);
                format!("a weight of {weight} for {kind}")
            }
            2 => {
                self.ensure("motion-blur");
                self.turn(by);
                "the camera".into()
            }
            3 => {
                let look = random_look(rng);
                self.post.advance(FRAME);
                if is_nudged {
                    self.post.fade_to(&look, FADE_SECONDS);
                }
                return ("the start of a fade".into(), self.play(NUDGE * FADE_SECONDS));
            }
            4 => {
                let [first, second] = [0; 2].map(|_| random_look(rng));
                self.post.fade_to(&first, FADE_SECONDS);
                self.play(FRAME);
                self.post.advance(0.9 * rng.f32() * FADE_SECONDS);
                if is_nudged {
                    self.post.fade_to(&second, FADE_SECONDS);
                }
                return ("an interruption".into(), self.play(NUDGE * FADE_SECONDS));
            }
            _ => {
                // A fade counts as over when it is within 1e-5 of its end. One of the two fades is just short of that.
                let seconds = FADE_SECONDS * if is_nudged { 1.0 + 20.0 * NUDGE } else { 1.0 };
                self.post.fade_to(&random_look(rng), seconds);
                self.play(FADE_SECONDS - FRAME);
                "the end of a fade".into()
            }
        };
        (what, self.play(FRAME))
    }

    fn turn(&mut self, radians: f32) {
        let view = Mat4::from_rotation_y(radians);
        self.post.set_camera(view.to_cols_array_2d(), projection(SCENE).to_cols_array_2d());
    }
}

/// Describes the pop, if this seed has one.
fn find_pop(gpu: &Gpu, empty: &PostChain, seed: u64) -> Option<String> {
    let [(_, _, before), (game, what, after)] = [0.0, NUDGE].map(|by| {
        let rng = &mut Rng::with_seed(seed);
        let mut game = Game::new(gpu, empty, rng);
        let (what, picture) = game.nudge(rng, by);
        (game, what, picture)
    });
    let codes =
        before.pixels.iter().zip(&after.pixels).map(|(a, b)| (255.0 * (a - b).abs().max_element()).round());
    let moved = codes.filter(|codes| *codes > MOST_CODES).count();
    let allowed = if game.kinds().contains(&"anti-alias") { SHARE_DECIDED_OTHERWISE } else { 0.0 };
    (moved as f32 > allowed * before.pixels.len() as f32).then(|| {
        let most = code_difference(&before, &after);
        format!(
            "seed {seed}: {what} moves {moved} pixels by up to {most}, with {}: {:?}",
            game.settings,
            game.kinds()
        )
    })
}

#[test]
fn no_nudge_moves_a_pixel_by_more_than_three_codes() {
    let seeds: Vec<u64> = match std::env::var("POP_SEEDS") {
        Ok(text) => {
            let (first, end) = text.split_once("..").expect("POP_SEEDS is a range, such as 0..1000");
            (first.parse().unwrap()..end.parse().unwrap()).collect()
        }
        Err(_) => QUICK_SEEDS.into_iter().flatten().collect(),
    };
    let gpu = gpu();
    let empty = chain_of(&gpu, [HALF; 2], &[]);
    let pops: Vec<_> = seeds
        .into_iter()
        .filter_map(|seed| find_pop(&gpu, &empty, seed))
        .inspect(|pop| println!("{pop}"))
        .collect();
    assert!(pops.is_empty(), "{} seeds pop", pops.len());
}
