//! The playground's chain: one of each effect, in an order that the user can change.

use wgpu_bloom::{Bloom, Crt, EffectId, Handle, Pixelate, PostChain, ToneMap, Vignette};

#[derive(Clone, Copy)]
pub struct Links {
    pub bloom: Handle<Bloom>,
    pub tone_map: Handle<ToneMap>,
    vignette: Handle<Vignette>,
    pixelate: Handle<Pixelate>,
    crt: Handle<Crt>,
}

pub enum Settings<'a> {
    Bloom(&'a mut Bloom),
    ToneMap(&'a mut ToneMap),
    Vignette(&'a mut Vignette),
    Pixelate(&'a mut Pixelate),
    Crt(&'a mut Crt),
}

impl Links {
    /// Adds them all, with only bloom switched on.
    pub fn new(chain: &mut PostChain, bloom: Bloom) -> Self {
        let links = Self {
            bloom: chain.add(bloom),
            tone_map: chain.add(ToneMap::default()),
            vignette: chain.add(Vignette::default()),
            pixelate: chain.add(Pixelate::default()),
            crt: chain.add(Crt::default()),
        };
        for id in chain.ids().skip(1).collect::<Vec<_>>() {
            chain.set_enabled(id, false);
        }
        links
    }

    pub fn settings(self, chain: &mut PostChain, id: EffectId) -> Option<Settings<'_>> {
        if id == self.bloom.into() {
            chain.get_mut(self.bloom).map(Settings::Bloom)
        } else if id == self.tone_map.into() {
            chain.get_mut(self.tone_map).map(Settings::ToneMap)
        } else if id == self.vignette.into() {
            chain.get_mut(self.vignette).map(Settings::Vignette)
        } else if id == self.pixelate.into() {
            chain.get_mut(self.pixelate).map(Settings::Pixelate)
        } else {
            chain.get_mut(self.crt).map(Settings::Crt)
        }
    }
}

impl Settings<'_> {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Bloom(_) => "Bloom",
            Self::ToneMap(_) => "Tone map",
            Self::Vignette(_) => "Vignette",
            Self::Pixelate(_) => "Pixelate",
            Self::Crt(_) => "CRT",
        }
    }
}
