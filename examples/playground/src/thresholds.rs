//! Finds the glows whose threshold nothing passes, by measuring the light that reaches each.

use std::collections::HashMap;

use anyhow::Result;
use common::Gpu;
use eframe::egui;
use wgpu_bloom::{AnyEffect, Bloom, Look};

use crate::document::{Card, CardId, Work};
use crate::picture::{Clock, Meter, Probe, Reading, Source};

/// Under this share of the brightest light, what passes is lost in the picture.
const LEAST_SHARE: f32 = 0.01;
/// A moving scene may grow brighter, so an unreached threshold is measured again this often.
const SECONDS_BETWEEN: f64 = 1.0;

pub struct Thresholds {
    meter: Meter,
    measured: HashMap<CardId, Measured>,
    pending: Option<(CardId, Probe, Reading)>,
    unreached: HashMap<CardId, f32>,
}

struct Measured {
    probe: Probe,
    /// The most that any reading of this probe has given.
    peak: Option<f32>,
    at: f64,
}

impl Thresholds {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            meter: Meter::new(gpu)?,
            measured: HashMap::new(),
            pending: None,
            unreached: HashMap::new(),
        })
    }

    /// The brightest light that reaches this card, if next to nothing of it passes.
    pub fn unreached_peak(&self, id: CardId) -> Option<f32> {
        self.unreached.get(&id).copied()
    }

    /// Measures one card at a time, and only when what comes before it has changed.
    pub fn follow(&mut self, context: &egui::Context, work: &Work, source: &Source, clock: Clock) {
        let now = context.input(|input| input.time);
        self.collect(now);
        self.measured.retain(|id, _| work.cards.iter().any(|card| card.id == *id));
        let is_moving = clock == Clock::Running && source.scene().is_some();

        let (mut earlier, mut unreached) = (Look::default(), HashMap::new());
        for Card { id, effect, .. } in work.shown_cards().filter(|card| card.effect.enabled) {
            if let Some(gate) = gate(effect) {
                let probe = Probe {
                    scene: source.view.clone(),
                    depth: None,
                    look: earlier.clone(),
                    metric: gate.metric,
                };
                let measured = self.measured.get(id);
                let peak = measured.and_then(|it| it.peak).filter(|peak| !passes(gate, *peak));
                unreached.extend(peak.map(|peak| (*id, peak)));
                let may_have_risen = |at| is_moving && peak.is_some() && now > at + SECONDS_BETWEEN;
                if self.pending.is_none()
                    && measured.is_none_or(|it| it.probe != probe || may_have_risen(it.at))
                {
                    let reading = self.meter.measure(&probe);
                    self.pending = Some((*id, probe, reading));
                }
            }
            earlier.effects.push(effect.clone());
        }
        if unreached != self.unreached {
            self.unreached = unreached;
            context.request_repaint();
        } else if self.pending.is_some() {
            context.request_repaint_after_secs(0.05);
        }
    }

    fn collect(&mut self, now: f64) {
        self.meter.poll();
        if let Some((id, probe, reading)) = self.pending.take_if(|(.., reading)| reading.get().is_some()) {
            let before = self.measured.get(&id).filter(|it| it.probe == probe).and_then(|it| it.peak);
            let peak = reading.get().copied().flatten().into_iter().chain(before).reduce(f32::max);
            self.measured.insert(id, Measured { probe, peak, at: now });
        }
    }
}

/// A bloom that lets the same light pass as this effect, if it is a glow that holds any light back.
fn gate(effect: &AnyEffect) -> Option<Bloom> {
    let number = |name| effect.value(name).ok()?.numbers().first().copied();
    let metric = effect.get::<Bloom>().map(|bloom| bloom.metric).unwrap_or_default();
    // Anti-aliasing has a threshold too, but of contrast, and with no knee.
    let gate = Bloom { threshold: number("threshold")?, knee: number("knee")?, metric, ..Bloom::default() };
    (gate.threshold > 0.0 || gate.knee > 0.0).then_some(gate)
}

/// `peak` is by the gate's own metric already.
fn passes(gate: Bloom, peak: f32) -> bool {
    let [passed, ..] = Bloom { metric: Default::default(), ..gate }.bright_part([peak; 3]);
    passed >= LEAST_SHARE * peak
}
