//! Vector instructions: one result for each lane.

use std::cmp::Ordering;

use anyhow::{Context, Result, bail, ensure};

use super::line::Line;
use super::operand::{Operand, Part, Source, Widening};
use super::registers::{EXEC, LANES, M0, Registers, has_lane};
use super::vector_table::{Formula, class_bit, condition, join, order};

const MODIFIERS: [&str; 14] = [
    "clamp",
    "mul",
    "div",
    "dst_sel",
    "dst_unused",
    "src0_sel",
    "src1_sel",
    "op_sel",
    "op_sel_hi",
    "quad_perm",
    // A read within a quad never leaves the wave, so these four change nothing.
    "row_mask",
    "bank_mask",
    "bound_ctrl",
    "fi",
];

pub struct Vector {
    kind: Kind,
    /// The register that it writes.
    result: Operand,
    /// Those that it lacks are 0.
    sources: [Source; 3],
    output: Output,
}

#[derive(Clone, Copy)]
enum Kind {
    Formula(Formula),
    /// Picks one of two sources by a mask.
    Select,
    Compare {
        order: fn(u32, u32) -> Option<Ordering>,
        holds: fn(Option<Ordering>) -> bool,
    },
    CompareClass,
    /// A sum or a difference that takes one mask of carries, and gives another.
    Carry {
        rule: fn(u32, u32, bool) -> (u32, bool),
        carries: Operand,
    },
    /// The compiler uses a shift by 0 to move two registers at once.
    ShiftPair(fn(u64, u32) -> u64),
    Swap,
    /// Moves from a register whose number is offset by `m0`.
    MoveFromIndexed,
    MoveToIndexed,
    ReadFirstLane,
    ReadLane,
    WriteLane,
}

/// What is done to a result before it is stored.
#[derive(Clone, Copy, PartialEq)]
struct Output {
    scale: f32,
    saturates: bool,
    part: Part,
    /// The bits of the register that stay as they were.
    kept: u32,
}

impl Vector {
    pub fn decode(line: &Line<'_>) -> Result<Self> {
        line.allow_only(&MODIFIERS)?;
        let kind = kind(line)?;
        // `v_cmpx` writes `exec`, which its text leaves out.
        let (result, first_source) = match kind {
            _ if line.opcode.starts_with("v_cmpx") => (EXEC, 0),
            Kind::Carry { .. } => (line.operand(0)?, 2),
            _ => (line.operand(0)?, 1),
        };
        let output = Output::decode(line)?;
        let gives_float = matches!(kind, Kind::Formula(Formula::Float(_) | Formula::ToFloat(_)));
        ensure!(gives_float || !output.saturates, "only a float can be clamped");
        Ok(Self { kind, result, sources: sources(line, first_source)?, output })
    }

    pub fn run(&self, registers: &mut Registers) {
        let [a, b, c] = self.sources.each_ref().map(|source| source.read(registers));
        let [first, second, third] = self.sources.map(|source| source.operand);
        let mask = registers.scalar(third);
        let index = registers.scalar(M0) as usize;
        match self.kind {
            Kind::Formula(formula) => {
                let results = formula.apply(&a, &b, &c);
                self.store(registers, self.result, |lane| results[lane]);
            }
            Kind::Select => {
                self.store(
                    registers,
                    self.result,
                    |lane| if has_lane(mask, lane) { b[lane] } else { a[lane] },
                );
            }
            Kind::Compare { order, holds } => {
                registers.write_mask(self.result, |lane| holds(order(a[lane], b[lane])));
            }
            Kind::CompareClass => {
                registers
                    .write_mask(self.result, |lane| b[lane] >> class_bit(f32::from_bits(a[lane])) & 1 == 1);
            }
            Kind::Carry { rule, carries } => {
                let sum = |lane| rule(a[lane], b[lane], has_lane(mask, lane));
                self.store(registers, self.result, |lane| sum(lane).0);
                registers.write_mask(carries, |lane| sum(lane).1);
            }
            Kind::ShiftPair(shift) => {
                let high = registers.lanes(second, 1);
                let shifted = |lane| shift(join(high[lane], b[lane]), a[lane]);
                self.store(registers, self.result.word(0), |lane| shifted(lane) as u32);
                self.store(registers, self.result.word(1), |lane| (shifted(lane) >> 32) as u32);
            }
            Kind::Swap => {
                let before = registers.lanes(self.result, 0);
                self.store(registers, self.result, |lane| a[lane]);
                self.store(registers, first, |lane| before[lane]);
            }
            Kind::MoveFromIndexed => {
                let moved = registers.lanes(first, index);
                self.store(registers, self.result, |lane| moved[lane]);
            }
            Kind::MoveToIndexed => self.store(registers, self.result.word(index), |lane| a[lane]),
            Kind::ReadFirstLane => {
                let lane = registers.exec().trailing_zeros() as usize % LANES;
                registers.write_scalar(self.result, a[lane].into());
            }
            Kind::ReadLane => registers.write_scalar(self.result, a[b[0] as usize % LANES].into()),
            Kind::WriteLane => {
                if let Operand::Vector { first, .. } = self.result {
                    registers.vectors[first][b[0] as usize % LANES] = a[0];
                }
            }
        }
    }

    fn store(&self, registers: &mut Registers, to: Operand, value: impl Fn(usize) -> u32) {
        let Operand::Vector { first, .. } = to else { return };
        if self.output == Output::UNCHANGED {
            return registers.write_lanes(first, value);
        }
        let before = registers.vectors[first];
        registers.write_lanes(first, |lane| self.output.finish(value(lane), before[lane]));
    }
}

fn kind(line: &Line<'_>) -> Result<Kind> {
    let unknown = || format!("unknown opcode `{}`", line.opcode);
    let carry = |rule| anyhow::Ok(Kind::Carry { rule, carries: line.operand(1)? });
    let words: Vec<_> = line.opcode.split('_').skip(1).collect();
    Ok(match words[..] {
        ["cndmask", "b32"] => Kind::Select,
        ["cmp" | "cmpx", "class", "f32" | "f16"] => Kind::CompareClass,
        ["cmp" | "cmpx", name, kind] => Kind::Compare {
            order: order(kind).with_context(unknown)?,
            holds: condition(name).with_context(unknown)?,
        },
        ["add", "co", ..] => carry(u32::carrying_add)?,
        ["sub", "co", ..] => carry(u32::borrowing_sub)?,
        ["subrev", "co", ..] => carry(|a, b, borrow| b.borrowing_sub(a, borrow))?,
        ["lshrrev", "b64"] => Kind::ShiftPair(u64::wrapping_shr),
        ["lshlrev", "b64"] => Kind::ShiftPair(u64::wrapping_shl),
        ["ashrrev", "i64"] => Kind::ShiftPair(|pair, bits| (pair as i64).wrapping_shr(bits) as u64),
        ["swap", "b32"] => Kind::Swap,
        ["movrels", "b32"] => Kind::MoveFromIndexed,
        ["movreld", "b32"] => Kind::MoveToIndexed,
        ["readfirstlane", "b32"] => Kind::ReadFirstLane,
        ["readlane", "b32"] => Kind::ReadLane,
        ["writelane", "b32"] => Kind::WriteLane,
        // The hardware interpolates in two steps. Here each step moves in the finished value.
        ["interp", "p1" | "p2", "f32"] => Kind::Formula(Formula::Unsigned(|a, _, _| a)),
        _ => Kind::Formula(Formula::of(line.opcode).with_context(unknown)?),
    })
}

fn sources(line: &Line<'_>, first: usize) -> Result<[Source; 3]> {
    let mut sources = [Source::from(Operand::Constant(0)); 3];
    if line.opcode.starts_with("v_interp") {
        sources[0].operand = match line.text(2)? {
            "attr0.x" => Operand::Uv(0),
            "attr0.y" => Operand::Uv(1),
            other => bail!("the only input that is modelled is a UV at location 0, not `{other}`"),
        };
        return Ok(sources);
    }
    for (source, text) in sources.iter_mut().zip(&line.operands[first..]) {
        *source = Source::parse(text)?;
    }
    if line.opcode == "v_fmac_f32" {
        sources[2] = line.operand(0)?.into();
    }
    if matches!(line.opcode, "v_cvt_f32_f16" | "v_cmp_class_f16") {
        sources[0].widening = Widening::HalfToFloat;
    }

    sources[0].quad = line.list("quad_perm")?.try_into().ok();
    for (source, name) in sources.iter_mut().zip(["src0_sel", "src1_sel"]) {
        source.part = line.modifier(name).map_or(Ok(Part::WHOLE), Part::parse)?;
    }
    for (source, half) in sources.iter_mut().zip(line.list("op_sel")?) {
        if half == 1 {
            source.part = Part::HIGH_HALF;
        }
    }
    for (source, is_half) in sources.iter_mut().zip(line.list("op_sel_hi")?) {
        if is_half == 1 {
            source.widening = Widening::HalfToFloat;
        }
    }
    Ok(sources)
}

impl Output {
    const UNCHANGED: Self = Self { scale: 1.0, saturates: false, part: Part::WHOLE, kept: 0 };

    fn decode(line: &Line<'_>) -> Result<Self> {
        let scale = line.number("mul")?.unwrap_or(1) as f32 / line.number("div")?.unwrap_or(1) as f32;
        // A half float goes to the low half of its register, and leaves the other.
        let gives_half = matches!(line.opcode, "v_cvt_f16_f32" | "v_fma_mixlo_f16");
        let usual_part = if gives_half { Part::LOW_HALF } else { Part::WHOLE };
        let part = line.modifier("dst_sel").map_or(Ok(usual_part), Part::parse)?;
        let kept = if line.modifier("dst_unused") == Some("UNUSED_PAD") { 0 } else { !part.mask() };
        Ok(Self { scale, saturates: line.modifier("clamp").is_some(), part, kept })
    }

    fn finish(self, mut word: u32, before: u32) -> u32 {
        if self.scale != 1.0 {
            word = (f32::from_bits(word) * self.scale).to_bits();
        }
        if self.saturates {
            let value = f32::from_bits(word);
            word = if value.is_nan() { 0 } else { value.clamp(0.0, 1.0).to_bits() };
        }
        word << self.part.shift & self.part.mask() | before & self.kept
    }
}
