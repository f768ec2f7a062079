//! A shader's assembly, decoded once for all the waves that will run it.

use std::collections::HashMap;

use anyhow::{Context, Result, bail};

use super::Tally;
use super::image::ImageRead;
use super::line::Line;
use super::memory::Load;
use super::operand::Operand;
use super::registers::{Registers, VCC};
use super::scalar::Scalar;
use super::vector::Vector;

/// These take four cycles where other vector instructions take one.
const TRANSCENDENTAL: [&str; 7] = ["v_rcp", "v_rsq", "v_sqrt", "v_exp_", "v_log", "v_sin", "v_cos"];

/// Waits, hints, rounding modes, and the export of any target but the first. None changes a register.
const WITHOUT_EFFECT: [&str; 9] = [
    "s_waitcnt",
    "s_nop",
    "s_clause",
    "s_inst_prefetch",
    "s_code_end",
    "s_round_mode",
    "s_denorm_mode",
    "v_nop",
    "exp",
];

pub struct Program {
    pub(super) instructions: Vec<Instruction>,
    /// The shader's constant arrays.
    pub(super) constants: Vec<u8>,
    /// Whether it reads its position's x.
    pub(super) reads_x: bool,
}

pub(super) struct Instruction {
    pub operation: Operation,
    pub cycles: u32,
}

pub(super) enum Operation {
    Nothing,
    End,
    /// The first target's colour. Each of the two registers holds two half floats.
    Export([Operand; 2]),
    Branch {
        is_taken: fn(&Registers) -> bool,
        target: usize,
    },
    Scalar(Scalar),
    Vector(Vector),
    Load(Load),
    Image(ImageRead),
}

impl Program {
    /// Takes the two listings that the driver gives.
    pub fn parse(assembly: &str, nir: &str) -> Result<Self> {
        let (code, data) = assembly.split_once("/* constant data */").unwrap_or((assembly, ""));
        let mut lines: Vec<&str> = Vec::new();
        let mut labels = HashMap::new();
        for line in code.lines() {
            let line = line.split(';').next().unwrap_or_default().trim();
            if let Some(label) = line.strip_suffix(':') {
                labels.insert(label, lines.len());
            } else if let Some(repeats) = line.strip_prefix("(then repeated ") {
                let last = *lines.last().context("there is nothing to repeat")?;
                lines.extend(std::iter::repeat_n(last, repeats.trim_end_matches(" times)").parse()?));
            } else if !line.is_empty() {
                lines.push(line);
            }
        }

        let mut instructions = Vec::new();
        for text in lines {
            let line = Line::new(text);
            let operation = decode(&line, &labels).with_context(|| format!("cannot run `{text}`"))?;
            instructions.push(Instruction { operation, cycles: cycles(line.opcode) });
        }
        Ok(Self { instructions, constants: constants(data)?, reads_x: !reads_only_y(nir) })
    }

    /// What every wave executes, if there is no branch.
    pub fn straight_tally(&self) -> Option<Tally> {
        let mut tally = Tally::default();
        for instruction in &self.instructions {
            if let Operation::Branch { .. } = instruction.operation {
                return None;
            }
            tally.add(instruction);
        }
        Some(tally)
    }
}

fn cycles(opcode: &str) -> u32 {
    if TRANSCENDENTAL.iter().any(|slow| opcode.starts_with(slow)) {
        4
    } else {
        opcode.starts_with("v_").into()
    }
}

fn decode(line: &Line<'_>, labels: &HashMap<&str, usize>) -> Result<Operation> {
    let opcode = line.opcode;
    if let Some(is_taken) = branch_condition(opcode) {
        let target = *labels.get(line.text(0)?).context("no block has that label")?;
        return Ok(Operation::Branch { is_taken, target });
    }
    Ok(match opcode {
        "s_endpgm" => Operation::End,
        "exp" if line.text(0)? == "mrt0" => Operation::Export(line.exported()?),
        _ if WITHOUT_EFFECT.iter().any(|name| opcode.starts_with(name)) => Operation::Nothing,
        _ if opcode.contains("_load_dword") => Operation::Load(Load::decode(line)?),
        _ if opcode.starts_with("image_") => Operation::Image(ImageRead::decode(line)?),
        _ if opcode.starts_with("s_") => Operation::Scalar(Scalar::decode(line)?),
        _ if opcode.starts_with("v_") => Operation::Vector(Vector::decode(line)?),
        _ => bail!("unknown opcode `{opcode}`"),
    })
}

fn branch_condition(opcode: &str) -> Option<fn(&Registers) -> bool> {
    Some(match opcode {
        "s_branch" => |_| true,
        "s_cbranch_scc0" => |registers| !registers.scc,
        "s_cbranch_scc1" => |registers| registers.scc,
        "s_cbranch_vccz" => |registers| registers.scalar(VCC) == 0,
        "s_cbranch_vccnz" => |registers| registers.scalar(VCC) != 0,
        "s_cbranch_execz" => |registers| registers.exec() == 0,
        "s_cbranch_execnz" => |registers| registers.exec() != 0,
        _ => return None,
    })
}

/// Each line is an offset in brackets, and then words in hexadecimal.
fn constants(data: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for word in data.split_whitespace().filter(|word| !word.starts_with('[')) {
        bytes.extend(u32::from_str_radix(word, 16)?.to_le_bytes());
    }
    Ok(bytes)
}

/// The assembly cannot tell which part of the position its first register holds, but the NIR can:
/// it has a line `vec4 32 ssa_7 = intrinsic load_frag_coord`, and later ones that use `ssa_7.y`.
fn reads_only_y(nir: &str) -> bool {
    let loads = nir.lines().filter_map(|line| line.split_once(" = intrinsic load_frag_coord"));
    let names: Vec<_> = loads.filter_map(|(declaration, _)| declaration.split(' ').next_back()).collect();
    let reads = |part: &str| names.iter().any(|name| nir.contains(&format!("{name}.{part}")));
    reads("y") && !reads("x")
}
