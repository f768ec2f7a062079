//! How the game feels at this moment, and the look that shows it.

use common::canvas::SIZE;
use wgpu_bloom::{Aberration, Bloom, Exposure, Fade, Grade, Kernel, Look, Starburst, ToneMap};

/// With a reference height, the glow keeps its size through any resize or scale factor.
const NEON: Bloom = Bloom {
    kernel: Kernel::Glare,
    threshold: 0.3,
    radius: 8.0,
    reference_height: Some(SIZE.y),
    ..Bloom::ARCADE
};
/// It leaves a faint glow its colour. On an HDR display, it lets the lines go brighter than white.
const CURVE: ToneMap = ToneMap { exposure: 3.0, ..ToneMap::REINHARD };
const BLOOD: [f32; 3] = [0.8, 0.01, 0.02];

/// Each runs from 0 to 1.
#[derive(Clone, Copy, Default)]
pub struct Mood {
    pub power: f32,
    pub pause: f32,
    /// From a hit on the ship.
    pub hurt: f32,
    /// From any explosion.
    pub flash: f32,
}

impl Mood {
    /// Each moves at a steady rate, so it reaches exactly 0, where its effects cost nothing.
    pub fn ease_towards(&mut self, goal: Self, dt: f32) {
        let ease = |now: &mut f32, goal: f32, seconds: f32| {
            *now = goal.clamp(*now - dt / seconds, *now + dt / seconds);
        };
        ease(&mut self.power, goal.power, 0.4);
        ease(&mut self.pause, goal.pause, 0.25);
        ease(&mut self.hurt, goal.hurt, 0.6);
        ease(&mut self.flash, goal.flash, 0.25);
    }

    /// It always has the same effects in the same order, so only the first frame compiles shaders.
    pub fn look(self) -> Look {
        let flash = 1.5 * self.flash;
        let playing = Look::default().with(Bloom { strength: 0.9 + flash, ..NEON });
        let powered = Look::default()
            .with(Bloom { strength: 2.6 + flash, radius: 16.0, ..NEON })
            .with(Starburst { spikes: 4, threshold: 1.0, knee: 0.0, strength: 1.5, ..Starburst::default() });
        let paused = Look::default().with(Exposure { stops: -2.5, ..Exposure::default() }).with(Bloom::BLUR);

        let hurt = self.hurt * (1.0 - self.pause);
        playing
            .blend(&powered, self.power)
            .blend(&paused, self.pause)
            // The curve pales bright colours, which this makes up for.
            .with(Grade { saturation: 1.25, ..Grade::default() })
            .with(CURVE)
            .with(Aberration { strength: 0.04 * hurt })
            .with(Fade { color: BLOOD, amount: 0.35 * hurt })
    }
}
