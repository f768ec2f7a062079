//! A wave's registers.

use super::operand::Operand;

pub const LANES: usize = 64;

/// One word for each lane.
pub type Lanes = [u32; LANES];

// The special scalar registers, by the hardware's numbers.
pub const VCC: Operand = Operand::Scalar { first: 106, count: 2 };
pub const M0: Operand = Operand::Scalar { first: 124, count: 1 };
pub const EXEC: Operand = Operand::Scalar { first: 126, count: 2 };

pub struct Registers {
    pub scalars: [u32; 128],
    pub vectors: Vec<Lanes>,
    /// The scalar unit's condition code.
    pub scc: bool,
    /// What interpolating the first input's x and y gives.
    pub uv: [Lanes; 2],
    /// The colour that was exported, as two pairs of half floats.
    pub color: [Lanes; 2],
}

impl Default for Registers {
    fn default() -> Self {
        let zeros = [0; LANES];
        Self { scalars: [0; 128], vectors: vec![zeros; 256], scc: false, uv: [zeros; 2], color: [zeros; 2] }
    }
}

impl Registers {
    /// A bit for each lane that is running.
    pub fn exec(&self) -> u64 {
        self.scalar(EXEC)
    }

    /// One or two words that all lanes share. Of a vector register, it is the first lane.
    pub fn scalar(&self, operand: Operand) -> u64 {
        match operand {
            Operand::Scalar { first, count: 1 } => self.scalars[first].into(),
            Operand::Scalar { first, .. } => {
                u64::from(self.scalars[first]) | u64::from(self.scalars[first + 1]) << 32
            }
            Operand::Vector { first, .. } => self.vectors[first][0].into(),
            Operand::Uv(axis) => self.uv[axis][0].into(),
            Operand::Constant(value) => value,
            Operand::Scc => self.scc.into(),
        }
    }

    /// Writes as many words as the operand has. `null` has none.
    pub fn write_scalar(&mut self, operand: Operand, value: u64) {
        if let Operand::Scalar { first, count } = operand {
            let words = [value as u32, (value >> 32) as u32];
            self.scalars[first..first + count].copy_from_slice(&words[..count]);
        }
    }

    /// One of an operand's words, in each lane.
    pub fn lanes(&self, operand: Operand, word: usize) -> Lanes {
        match operand {
            Operand::Vector { first, .. } => self.vectors[first + word],
            Operand::Uv(axis) => self.uv[axis],
            _ => [(self.scalar(operand) >> (32 * word)) as u32; LANES],
        }
    }

    /// Writes a vector register, in the lanes that are running.
    pub fn write_lanes(&mut self, register: usize, value: impl Fn(usize) -> u32) {
        // Nearly always, all of them are. This way is several times faster.
        if self.exec() == u64::MAX {
            self.vectors[register] = std::array::from_fn(value);
            return;
        }
        for lane in running(self.exec()) {
            self.vectors[register][lane] = value(lane);
        }
    }

    /// Writes a bit for each lane. Those that are not running get 0.
    pub fn write_mask(&mut self, operand: Operand, is_set: impl Fn(usize) -> bool) {
        let mask = running(self.exec()).map(|lane| u64::from(is_set(lane)) << lane).sum();
        self.write_scalar(operand, mask);
    }
}

pub fn has_lane(mask: u64, lane: usize) -> bool {
    mask >> lane & 1 == 1
}

fn running(exec: u64) -> impl Iterator<Item = usize> {
    (0..LANES).filter(move |lane| has_lane(exec, *lane))
}
