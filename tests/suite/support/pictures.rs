//! Frames to feed the crate, and how far two results differ.

pub use common::measure::largest_difference;
use common::{Picture, measure};
use glam::{Vec3, Vec4};

pub fn grey(value: f32) -> Vec4 {
    Vec3::splat(value).extend(1.0)
}

pub fn dot(frame: [u32; 2], at: [u32; 2], value: f32) -> Picture {
    measure::light(frame, at, [1, 1], Vec3::splat(value))
}

/// Seeded noise from 0 to `peak`, exact in half floats.
pub fn noise(size: [u32; 2], peak: f32, seed: u64) -> Picture {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut channel = || half::f16::from_f32(rng.f32() * peak).to_f32();
    Picture::from_fn(size, |_, _| Vec4::new(channel(), channel(), channel(), 1.0))
}

/// The statistics of a photograph: patches of every size over six stops, and a few highlights.
pub fn photograph(size: [u32; 2]) -> Picture {
    let mut rng = fastrand::Rng::with_seed(7);
    let mut picture = Picture::flat(size, grey(0.1));
    for index in 0..400 {
        let is_highlight = index >= 390;
        let side = if is_highlight { 3.0 } else { 2.0 * 32f32.powf(rng.f32()) };
        let patch = size.map(|limit| ((side * (0.5 + rng.f32())) as u32).min(limit));
        let level = if is_highlight { 200.0 } else { 0.03 * 64f32.powf(rng.f32()) };
        let color = level * Vec3::new(rng.f32(), rng.f32(), rng.f32());
        let origin = [0, 1].map(|axis| rng.u32(0..=size[axis] - patch[axis]));
        picture
            .paste(origin, &Picture::flat(patch, color.map(|c| half::f16::from_f32(c).to_f32()).extend(1.0)));
    }
    picture
}

/// In 8-bit codes.
pub fn code_difference(a: &Picture, b: &Picture) -> f32 {
    (largest_difference(a, b) * 255.0).round()
}

pub const MOST_CODES: f32 = 2.0;

/// Sweeps from `low` to `high`, and halves each step until it is either small or a jump. It follows
/// the half that changes more, so steps must be fine enough for a jump to stand out.
pub fn assert_continuous(
    name: &str,
    [low, high]: [f32; 2],
    steps: u16,
    mut draw: impl FnMut(f32) -> Picture,
) {
    let at = |t: f32| if low > 0.0 { low * (high / low).powf(t) } else { low + (high - low) * t };
    let mut last = (low, draw(low));
    for value in (1..=steps).map(|step| at(f32::from(step) / f32::from(steps))) {
        let next = (value, draw(value));
        let (mut before, mut after) = (std::mem::replace(&mut last, next.clone()), next);
        let mut step = code_difference(&before.1, &after.1);
        while step > MOST_CODES {
            let middle = (before.0 + after.0) / 2.0;
            assert!(
                after.0 - before.0 > 1e-12 && before.0 < middle && middle < after.0,
                "{name} jumps by {step} codes at {middle}"
            );
            let middle = (middle, draw(middle));
            let halves = [code_difference(&before.1, &middle.1), code_difference(&middle.1, &after.1)];
            (step, *if halves[0] > halves[1] { &mut after } else { &mut before }) =
                (halves[0].max(halves[1]), middle);
        }
    }
}
