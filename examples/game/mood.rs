//! How the game feels at this moment, and the effects that show it.
//!
//! The artist's look is in `look.json`, and each phase of the game fades to its own version of that. What must
//! answer at once, such as the flash of a hit, is pinned, so no look can disturb it.

use wgpu_bloom::{Aberration, AnyEffect, Bloom, Exposure, Fade, Handle, Look, PostChain, Starburst};

const BLOOD: [f32; 3] = [0.8, 0.01, 0.02];
const FADE_SECONDS: f32 = 0.3;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Phase {
    #[default]
    Playing,
    Powered,
    Paused,
}

#[derive(Clone, Copy, Default)]
pub struct Mood {
    pub phase: Phase,
    /// From a hit on the ship, from 0 to 1.
    pub hurt: f32,
    /// From any explosion, from 0 to 1.
    pub flash: f32,
}

impl Mood {
    /// Each feeling wears off at a steady rate, so it reaches exactly 0, where its effects cost nothing.
    pub fn wear_off(&mut self, least_hurt: f32, dt: f32) {
        self.hurt = (self.hurt - dt / 0.6).max(least_hurt);
        self.flash = (self.flash - dt / 0.25).max(0.0);
    }
}

impl Phase {
    const ALL: [Self; 3] = [Self::Playing, Self::Powered, Self::Paused];

    /// Every phase has the same effects, so no fade between them compiles anything.
    fn look(self, artists: &Look) -> Look {
        let mut look = artists.clone();
        let mut spikes =
            Starburst { spikes: 4, threshold: 1.0, knee: 0.0, strength: 0.0, ..Starburst::default() };
        let mut blur = Bloom { strength: 0.0, ..Bloom::BLUR };
        let mut dimming = Fade::default();
        match self {
            Self::Playing => {}
            Self::Powered => {
                spikes.strength = 1.5;
                if let Some(bloom) = look.get_mut::<Bloom>() {
                    (bloom.strength, bloom.radius) = (3.0 * bloom.strength, 2.0 * bloom.radius);
                }
            }
            Self::Paused => (blur.strength, dimming.amount) = (1.0, 0.45),
        }
        let after_bloom =
            look.effects.iter().position(|effect| effect.get::<Bloom>().is_some()).map_or(0, |at| at + 1);
        let mut spikes = AnyEffect::from(spikes);
        spikes.label = Some("power".into());
        look.effects.insert(after_bloom, spikes);
        look.with_labeled("pause", blur).with_labeled("pause", dimming)
    }
}

/// Shows a mood through a chain.
pub struct Director {
    /// One for each of `Phase::ALL`.
    looks: [Look; 3],
    flash: Handle<Exposure>,
    fringes: Handle<Aberration>,
    blood: Handle<Fade>,
}

impl Director {
    pub fn new(post: &mut PostChain, artists: &Look) -> Self {
        // The flash goes before the look, so that the look's bloom sees its light.
        let flash = post.insert(0, Exposure::default());
        let fringes = post.add(Aberration { strength: 0.0 });
        let blood = post.add(Fade { color: BLOOD, amount: 0.0 });
        post.pin(flash);
        post.pin(fringes);
        post.pin(blood);

        let looks = Phase::ALL.map(|phase| phase.look(artists));
        post.set_look(&looks[0]);
        Self { looks, flash, fringes, blood }
    }

    pub fn change_look(&mut self, artists: &Look) {
        self.looks = Phase::ALL.map(|phase| phase.look(artists));
    }

    /// Call it on every frame. A fade to the look that the chain has, or is fading to, changes nothing.
    pub fn show(&self, post: &mut PostChain, mood: Mood) {
        post.fade_to(&self.looks[mood.phase as usize], FADE_SECONDS);

        let hurt = if mood.phase == Phase::Paused { 0.0 } else { mood.hurt };
        if let Some(exposure) = post.get_mut(self.flash) {
            exposure.stops = mood.flash;
        }
        if let Some(aberration) = post.get_mut(self.fringes) {
            aberration.strength = 0.04 * hurt;
        }
        if let Some(fade) = post.get_mut(self.blood) {
            fade.amount = 0.35 * hurt;
        }
    }
}
