//! An instruction's operands, and the changes that a vector instruction can make to one as it reads it.

use anyhow::{Result, bail};
use half::f16;

use super::registers::{EXEC, Lanes, M0, Registers, VCC};

const SIGN_BIT: u32 = 1 << 31;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Scalar {
        first: usize,
        count: usize,
    },
    Vector {
        first: usize,
        count: usize,
    },
    Constant(u64),
    Scc,
    /// The x or the y of the shader's first input.
    Uv(usize),
}

impl Operand {
    pub fn parse(text: &str) -> Result<Self> {
        Ok(match text {
            "vcc" => VCC,
            "vcc_lo" => VCC.word(0),
            "vcc_hi" => VCC.word(1),
            "exec" => EXEC,
            "exec_lo" => EXEC.word(0),
            "exec_hi" => EXEC.word(1),
            "m0" => M0,
            "src_scc" => Self::Scc,
            "null" | "off" => Self::Constant(0),
            _ => match text.split_at_checked(1) {
                Some(("s", numbers)) => range(numbers).map(|[first, count]| Self::Scalar { first, count })?,
                Some(("v", numbers)) => range(numbers).map(|[first, count]| Self::Vector { first, count })?,
                _ => Self::Constant(number(text)?),
            },
        })
    }

    /// One register of a range.
    pub fn word(self, index: usize) -> Self {
        match self {
            Self::Scalar { first, .. } => Self::Scalar { first: first + index, count: 1 },
            Self::Vector { first, .. } => Self::Vector { first: first + index, count: 1 },
            _ => self,
        }
    }

    /// The numbers of its registers.
    pub fn registers(self) -> Result<std::ops::Range<usize>> {
        match self {
            Self::Scalar { first, count } | Self::Vector { first, count } => Ok(first..first + count),
            _ => bail!("{self:?} is not a register"),
        }
    }
}

/// The first register and the count, of `4` or `[4:7]`.
fn range(text: &str) -> Result<[usize; 2]> {
    let inner = text.trim_matches(['[', ']']);
    let (first, last) = inner.split_once(':').unwrap_or((inner, inner));
    let (first, last): (usize, usize) = (first.parse()?, last.parse()?);
    Ok([first, last + 1 - first])
}

/// The bits of `0x3f800000`, `1.0` or `-1`.
pub fn number(text: &str) -> Result<u64> {
    Ok(match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16)?,
        None if text.contains('.') => text.parse::<f32>()?.to_bits().into(),
        None => text.parse::<i64>()? as u64,
    })
}

/// Some whole bytes of a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    pub shift: u32,
    pub bits: u32,
}

impl Part {
    pub const WHOLE: Self = Self { shift: 0, bits: 32 };
    pub const LOW_HALF: Self = Self { shift: 0, bits: 16 };
    pub const HIGH_HALF: Self = Self { shift: 16, bits: 16 };

    pub fn parse(text: &str) -> Result<Self> {
        Ok(match text.split_once('_') {
            Some(("BYTE", index)) => Self { shift: 8 * index.parse::<u32>()?, bits: 8 },
            Some(("WORD", index)) => Self { shift: 16 * index.parse::<u32>()?, bits: 16 },
            _ => Self::WHOLE,
        })
    }

    pub fn mask(self) -> u32 {
        u32::MAX >> (32 - self.bits) << self.shift
    }
}

/// How a part is made into a whole word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Widening {
    Unsigned,
    Signed,
    HalfToFloat,
}

/// An operand of a vector instruction.
#[derive(Clone, Copy, Debug)]
pub struct Source {
    pub operand: Operand,
    /// For each lane of a quad, the lane that it reads.
    pub quad: Option<[usize; 4]>,
    pub part: Part,
    pub widening: Widening,
    is_absolute: bool,
    is_negated: bool,
}

impl Source {
    pub fn parse(text: &str) -> Result<Self> {
        let call = |name: &str| text.strip_prefix(name)?.strip_prefix('(')?.strip_suffix(')');
        // A minus before a digit is part of the number.
        let minus = text.strip_prefix('-').filter(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()));
        Ok(if let Some(inner) = minus.or(call("neg")) {
            Self { is_negated: true, ..Self::parse(inner)? }
        } else if let Some(inner) = call("sext") {
            Self { widening: Widening::Signed, ..Self::parse(inner)? }
        } else {
            Self { is_absolute: text.starts_with('|'), ..Operand::parse(text.trim_matches('|'))?.into() }
        })
    }

    pub fn read(&self, registers: &Registers) -> Lanes {
        let mut lanes = registers.lanes(self.operand, 0);
        if let Some(quad) = self.quad {
            lanes = std::array::from_fn(|lane| lanes[lane / 4 * 4 + quad[lane % 4]]);
        }
        if self.part != Part::WHOLE || self.widening == Widening::HalfToFloat {
            lanes = lanes.map(|word| self.widen(word));
        }
        let cleared = if self.is_absolute { SIGN_BIT } else { 0 };
        let flipped = if self.is_negated { SIGN_BIT } else { 0 };
        lanes.map(|word| (word & !cleared) ^ flipped)
    }

    fn widen(&self, word: u32) -> u32 {
        let part = (word & self.part.mask()) >> self.part.shift;
        let spare_bits = 32 - self.part.bits;
        match self.widening {
            Widening::Unsigned => part,
            Widening::Signed => ((part << spare_bits) as i32 >> spare_bits) as u32,
            Widening::HalfToFloat => f16::from_bits(part as u16).to_f32().to_bits(),
        }
    }
}

impl From<Operand> for Source {
    fn from(operand: Operand) -> Self {
        let (part, widening) = (Part::WHOLE, Widening::Unsigned);
        Self { operand, quad: None, part, widening, is_absolute: false, is_negated: false }
    }
}
