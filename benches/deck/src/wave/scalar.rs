//! Scalar instructions: one result for the whole wave. They count loops and keep the masks of branches.

use std::cmp::Ordering;

use anyhow::{Result, bail};

use super::line::Line;
use super::memory::CONSTANTS_ADDRESS;
use super::operand::Operand;
use super::registers::{EXEC, Registers};
use super::vector_table::{bit_field, condition, low_bits, signed_bit_field};

pub struct Scalar {
    rule: Rule,
    result: Operand,
    sources: [Operand; 2],
}

/// What an instruction works out, and what it does to the condition code.
#[derive(Clone, Copy)]
enum Rule {
    /// Leaves the code alone.
    Plain(fn(u64, u64) -> u64),
    /// Sets the code if the result is not 0.
    Logic(fn(u64, u64) -> u64),
    /// Takes the code, and gives a new one.
    Flagged(fn(u32, u32, bool) -> (u32, bool)),
    Select,
    /// Keeps `exec` in the result, and replaces it with a function of the source and itself.
    SaveExec(fn(u64, u64) -> u64),
    /// Only sets the code.
    Test(fn(u64, u64) -> bool),
    Compare {
        order: fn(u64, u64) -> Ordering,
        holds: fn(Option<Ordering>) -> bool,
    },
}

impl Scalar {
    pub fn decode(line: &Line<'_>) -> Result<Self> {
        let Some(rule) = rule(line.opcode) else { bail!("unknown opcode `{}`", line.opcode) };
        let mut operands =
            line.operands.iter().map(|text| Operand::parse(text)).collect::<Result<Vec<_>>>()?;

        // An opcode such as `s_addk_i32` has a signed constant of 16 bits.
        let has_short_constant = line.opcode.contains("k_") && line.opcode.ends_with("_i32");
        if let (true, Some(Operand::Constant(value))) = (has_short_constant, operands.last_mut()) {
            *value = *value as i16 as u64;
        }
        let has_no_result = matches!(rule, Rule::Test(_) | Rule::Compare { .. });
        if !has_no_result && !matches!(line.opcode, "s_addk_i32" | "s_mulk_i32") {
            operands.remove(0);
        }
        operands.resize(2, Operand::Constant(0));
        Ok(Self { rule, result: line.operand(0)?, sources: [operands[0], operands[1]] })
    }

    pub fn run(&self, registers: &mut Registers) {
        let [a, b] = self.sources.map(|source| registers.scalar(source));
        match self.rule {
            Rule::Plain(rule) => registers.write_scalar(self.result, rule(a, b)),
            Rule::Logic(rule) => {
                let is_wide = matches!(self.result, Operand::Scalar { count: 2, .. });
                let value = if is_wide { rule(a, b) } else { rule(a, b) & u64::from(u32::MAX) };
                registers.write_scalar(self.result, value);
                registers.scc = value != 0;
            }
            Rule::Flagged(rule) => {
                let (value, scc) = rule(a as u32, b as u32, registers.scc);
                registers.write_scalar(self.result, value.into());
                registers.scc = scc;
            }
            Rule::Select => registers.write_scalar(self.result, if registers.scc { a } else { b }),
            Rule::SaveExec(rule) => {
                let before = registers.exec();
                registers.write_scalar(self.result, before);
                registers.write_scalar(EXEC, rule(a, before));
                registers.scc = registers.exec() != 0;
            }
            Rule::Test(rule) => registers.scc = rule(a, b),
            Rule::Compare { order, holds } => registers.scc = holds(Some(order(a, b))),
        }
    }
}

fn rule(opcode: &str) -> Option<Rule> {
    use Rule::{Flagged, Logic, Plain, Test};
    let (name, kind) = opcode.strip_prefix("s_")?.rsplit_once('_')?;
    if let Some(name) = name.strip_prefix("cmp_").or(name.strip_prefix("cmpk_")) {
        return Some(Rule::Compare { order: order(kind)?, holds: condition(name)? });
    }
    if let Some(name) = name.strip_suffix("_saveexec") {
        return bitwise(name).map(Rule::SaveExec);
    }
    Some(match (name, kind) {
        ("mov" | "movk", _) => Plain(|a, _| a),
        ("cselect", _) => Rule::Select,
        // A shader asks where it is only to find its constant arrays.
        ("getpc", _) => Plain(|_, _| CONSTANTS_ADDRESS),

        ("add", "u32") => Flagged(|a, b, _| a.overflowing_add(b)),
        ("sub", "u32") => Flagged(|a, b, _| a.overflowing_sub(b)),
        ("addc", "u32") => Flagged(u32::carrying_add),
        ("subb", "u32") => Flagged(u32::borrowing_sub),
        ("add" | "addk", "i32") => Flagged(|a, b, _| signed(i32::overflowing_add, a, b)),
        ("sub", "i32") => Flagged(|a, b, _| signed(i32::overflowing_sub, a, b)),
        ("lshl1_add", _) => Flagged(|a, b, _| (a << 1).overflowing_add(b)),
        ("lshl2_add", _) => Flagged(|a, b, _| (a << 2).overflowing_add(b)),
        ("lshl3_add", _) => Flagged(|a, b, _| (a << 3).overflowing_add(b)),
        ("lshl4_add", _) => Flagged(|a, b, _| (a << 4).overflowing_add(b)),
        ("mul" | "mulk", _) => Plain(u64::wrapping_mul),
        ("mul_hi", "u32") => Plain(|a, b| (u64::from(a as u32) * u64::from(b as u32)) >> 32),
        ("mul_hi", "i32") => Plain(|a, b| (i64::from(a as i32) * i64::from(b as i32)) as u64 >> 32),
        ("min", "u32") => Flagged(|a, b, _| (a.min(b), a < b)),
        ("max", "u32") => Flagged(|a, b, _| (a.max(b), a > b)),
        ("min", "i32") => Flagged(|a, b, _| signed(|a, b| (a.min(b), a < b), a, b)),
        ("max", "i32") => Flagged(|a, b, _| signed(|a, b| (a.max(b), a > b), a, b)),
        ("abs", _) => Logic(|a, _| (a as i32).unsigned_abs().into()),
        ("sext_i32", "i8") => Plain(|a, _| a as i8 as u64),
        ("sext_i32", "i16") => Plain(|a, _| a as i16 as u64),

        ("lshl", "b32") => Logic(|a, b| a << (b & 31)),
        ("lshl", "b64") => Logic(|a, b| a << (b & 63)),
        ("lshr", "b32") => Logic(|a, b| u64::from(a as u32) >> (b & 31)),
        ("lshr", "b64") => Logic(|a, b| a >> (b & 63)),
        ("ashr", "i32") => Logic(|a, b| (a as i32 >> (b & 31)) as u64),
        ("bfe", "u32") => Logic(|a, b| bit_field(a as u32, b as u32, b as u32 >> 16).into()),
        ("bfe", "i32") => Logic(|a, b| signed_bit_field(a as u32, b as u32, b as u32 >> 16).into()),
        ("bfm", "b32") => Plain(|a, b| u64::from(low_bits(a as u32)) << (b & 31)),
        ("bfm", "b64") => Plain(|a, b| ((1 << (a & 63)) - 1) << (b & 63)),
        ("brev", "b32") => Plain(|a, _| (a as u32).reverse_bits().into()),
        ("brev", "b64") => Plain(|a, _| a.reverse_bits()),
        ("bcnt1_i32", _) => Logic(|a, _| a.count_ones().into()),
        ("ff1_i32", _) => Plain(|a, _| if a == 0 { u64::MAX } else { a.trailing_zeros().into() }),
        ("flbit_i32", "b32") => {
            Plain(|a, _| if a == 0 { u64::MAX } else { (a as u32).leading_zeros().into() })
        }
        ("pack_ll_b32", _) => Plain(|a, b| a & 0xffff | b << 16),
        ("bitcmp0", "b32") => Test(|a, b| a >> (b & 31) & 1 == 0),
        ("bitcmp1", "b32") => Test(|a, b| a >> (b & 31) & 1 == 1),
        ("wqm", _) => Logic(|a, _| whole_quads(a)),
        _ => Logic(bitwise(name)?),
    })
}

fn bitwise(name: &str) -> Option<fn(u64, u64) -> u64> {
    Some(match name {
        "not" => |a, _| !a,
        "and" => |a, b| a & b,
        "or" => |a, b| a | b,
        "xor" => |a, b| a ^ b,
        "nand" => |a, b| !(a & b),
        "nor" => |a, b| !(a | b),
        "xnor" => |a, b| !(a ^ b),
        "andn1" => |a, b| !a & b,
        "andn2" => |a, b| a & !b,
        "orn2" => |a, b| a | !b,
        _ => return None,
    })
}

fn order(kind: &str) -> Option<fn(u64, u64) -> Ordering> {
    Some(match kind {
        "i32" => |a, b| (a as i32).cmp(&(b as i32)),
        "u32" => |a, b| (a as u32).cmp(&(b as u32)),
        "u64" => |a, b| a.cmp(&b),
        _ => return None,
    })
}

fn signed(rule: fn(i32, i32) -> (i32, bool), a: u32, b: u32) -> (u32, bool) {
    let (value, scc) = rule(a as i32, b as i32);
    (value as u32, scc)
}

/// Turns on every lane of each quad that has one on, so that derivatives have their neighbours.
fn whole_quads(mask: u64) -> u64 {
    let quads = (0..16).map(|quad| 0xf << (4 * quad));
    quads.filter(|quad| mask & quad != 0).sum()
}
