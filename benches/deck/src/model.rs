//! A model of a frame's time on a Steam Deck. It has not been checked against the hardware.
//!
//! A pass takes as long as the slowest of its arithmetic, its reads and its bytes, each at the Deck's
//! peak rate, and a little more to start.

use glam::UVec2;

use crate::count::Count;

const CYCLES_PER_SECOND: f64 = 819e9;
const READS_PER_SECOND: f64 = 51e9;
const BYTES_PER_SECOND: f64 = 88e9;
/// An assumption.
const SECONDS_TO_START: f64 = 5e-6;

#[derive(Clone, Debug)]
pub struct Pass {
    pub label: String,
    /// The texels drawn.
    pub size: UVec2,
    /// For each texel, on the chosen scene.
    pub count: Count,
    /// For each texel, where every threshold is passed.
    pub worst_cycles: f64,
    /// For the whole pass.
    pub reads: u64,
    pub bytes: u64,
}

/// What a pass waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Cycles,
    Reads,
    Bytes,
}

impl Pass {
    pub fn texels(&self) -> f64 {
        self.size.as_dvec2().element_product()
    }

    pub fn cycles(&self) -> f64 {
        self.count.cycles * self.texels()
    }

    pub fn bound(&self) -> Bound {
        let slower = |a, b| if self.seconds(a) >= self.seconds(b) { a } else { b };
        slower(Bound::Cycles, slower(Bound::Reads, Bound::Bytes))
    }

    pub fn milliseconds(&self) -> f64 {
        1e3 * (self.seconds(self.bound()) + SECONDS_TO_START)
    }

    fn seconds(&self, of: Bound) -> f64 {
        match of {
            Bound::Cycles => self.cycles() / CYCLES_PER_SECOND,
            Bound::Reads => self.reads as f64 / READS_PER_SECOND,
            Bound::Bytes => self.bytes as f64 / BYTES_PER_SECOND,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Frame {
    /// The output's.
    pub size: UVec2,
    pub passes: Vec<Pass>,
}

impl Frame {
    pub fn pixels(&self) -> f64 {
        self.size.as_dvec2().element_product()
    }

    pub fn cycles_per_pixel(&self) -> f64 {
        self.sum(Pass::cycles) / self.pixels()
    }

    pub fn worst_cycles_per_pixel(&self) -> f64 {
        self.sum(|pass| pass.worst_cycles * pass.texels()) / self.pixels()
    }

    pub fn milliseconds(&self) -> f64 {
        self.sum(Pass::milliseconds)
    }

    pub fn megabytes(&self) -> f64 {
        self.sum(|pass| pass.bytes as f64) / 1e6
    }

    fn sum(&self, figure: impl Fn(&Pass) -> f64) -> f64 {
        self.passes.iter().map(figure).sum()
    }
}
