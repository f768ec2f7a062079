//! How the game feels at this moment, and the effects that show it.
//!
//! The artist's look is in `look.json`, and each phase of the game fades to its own version of that. What must
//! answer at once, such as the flash of a hit, is pinned, so no look can disturb it.

use wgpu_bloom::{
    Aberration, AnyEffect, Bloom, Error, Exposure, Fade, Handle, Look, PostChain, Starburst, Trails,
};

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

    fn look(self, artists: &Look) -> Look {
        let mut look = artists.clone();
        match self {
            Self::Playing => look,
            Self::Powered => {
                if let Some(bloom) = look.get_mut::<Bloom>() {
                    (bloom.strength, bloom.radius) = (3.0 * bloom.strength, 2.0 * bloom.radius);
                }
                let spikes =
                    Starburst { spikes: 4, threshold: 1.0, knee: 0.0, strength: 1.5, ..Starburst::default() };
                let mut spikes = AnyEffect::from(spikes);
                spikes.label = Some("power".into());
                look.placing(spikes)
            }
            Self::Paused => look
                .with_labeled("pause", Bloom::BLUR)
                .with_labeled("pause", Fade { amount: 0.45, ..Fade::default() }),
        }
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
        // Trails and the flash are placed where a camera has them: before the look's bloom, which then sees their light.
        let trails = post.place(Trails::default());
        let flash = post.place(Exposure::default());
        let fringes = post.add(Aberration { strength: 0.0 });
        let blood = post.add(Fade { color: BLOOD, amount: 0.0 });
        post.pin(trails);
        post.pin(flash);
        post.pin(fringes);
        post.pin(blood);

        let looks = Phase::ALL.map(|phase| phase.look(artists));
        post.set_look(&looks[0]);
        Self { looks, flash, fringes, blood }
    }

    /// Readies every phase, and every fade between them, for the chain's present output.
    pub fn compile(&self, post: &mut PostChain) -> Result<(), Error> {
        post.compile_looks(&self.looks)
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
