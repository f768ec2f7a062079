//! Runs a fragment shader's RDNA 2 assembly, to learn which instructions a tile of pixels executes.
//!
//! A wave is 64 lanes, here one 8×8 tile, that step through the code together. The `exec` mask says
//! which lanes an instruction writes to. So a branch is skipped only if no pixel of the tile takes it,
//! and a loop runs until the last pixel leaves.
//!
//! Each vector instruction counts as 1 cycle, and a transcendental one as 4. Scalar instructions run on
//! another unit, and count nothing. Neither do waits for memory, nor the occupancy that registers cost.
//! Floats are the processor's, so a last bit may differ from the GPU's. Textures have one mip level.

mod image;
mod line;
mod memory;
mod operand;
mod program;
mod registers;
mod scalar;
#[cfg(test)]
mod tests;
mod vector;
mod vector_table;

use anyhow::{Result, bail};
use glam::{UVec2, Vec4};
use half::f16;

pub use memory::Memory;
pub use program::Program;
use program::{Instruction, Operation};
use registers::{EXEC, LANES, Registers};

use crate::draw::Draw;

/// The side of a wave's square of pixels.
pub const TILE: u32 = 8;
/// A wave that has not ended after so many instructions is taken to be stuck.
const MOST_STEPS: usize = 10_000_000;

/// What one wave executed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub cycles: u32,
    /// Instructions that read a texture.
    pub reads: u32,
}

impl Tally {
    fn add(&mut self, instruction: &Instruction) {
        self.cycles += instruction.cycles;
        self.reads += u32::from(matches!(instruction.operation, Operation::Image(_)));
    }
}

/// Runs the tile whose top left pixel is `corner`.
pub fn run(program: &Program, draw: &Draw, memory: &Memory<'_>, corner: UVec2) -> Result<Tally> {
    execute(program, memory, &mut start(program, draw, corner))
}

/// Runs the same tile, and gives each of its pixels with the colour that it draws.
pub fn colors(
    program: &Program,
    draw: &Draw,
    memory: &Memory<'_>,
    corner: UVec2,
) -> Result<[(UVec2, Vec4); LANES]> {
    let mut registers = start(program, draw, corner);
    execute(program, memory, &mut registers)?;
    Ok(std::array::from_fn(|lane| {
        let [red_green, blue_alpha] = registers.color.map(|pair| pair[lane]);
        let halves = [red_green, red_green >> 16, blue_alpha, blue_alpha >> 16]
            .map(|bits| f16::from_bits(bits as u16));
        (corner + place_in_tile(lane), Vec4::from(halves.map(f16::to_f32)))
    }))
}

/// Each four lanes are a square of 2×2 pixels, from which derivatives are taken.
fn place_in_tile(lane: usize) -> UVec2 {
    let (quad, in_quad) = (lane as u32 / 4, lane as u32 % 4);
    2 * UVec2::new(quad % 4, quad / 4) + UVec2::new(in_quad % 2, in_quad / 2)
}

/// The registers as the hardware and the driver hand them to a fragment shader.
fn start(program: &Program, draw: &Draw, corner: UVec2) -> Registers {
    let mut registers = Registers::default();
    registers.scalars[2..4].copy_from_slice(&[memory::SET_ADDRESS, memory::UNIFORMS_ADDRESS]);
    let mut covered = 0;
    for lane in 0..LANES {
        let pixel = corner + place_in_tile(lane);
        covered |= u64::from(draw.scissor.contains(pixel)) << lane;

        let position = pixel.as_vec2() + 0.5;
        let uv = (position - draw.viewport.origin.as_vec2()) / draw.viewport.size.as_vec2();
        registers.uv[0][lane] = uv.x.to_bits();
        registers.uv[1][lane] = uv.y.to_bits();
        // v0 and v1 are for interpolation. The position follows, less any part that is not read.
        let first = if program.reads_x { position.x } else { position.y };
        registers.vectors[2][lane] = first.to_bits();
        registers.vectors[3][lane] = position.y.to_bits();
    }
    registers.write_scalar(EXEC, covered);
    registers
}

fn execute(program: &Program, memory: &Memory<'_>, registers: &mut Registers) -> Result<Tally> {
    let mut tally = Tally::default();
    let mut next = 0;
    for _ in 0..MOST_STEPS {
        let Some(instruction) = program.instructions.get(next) else { bail!("the wave ran past its end") };
        tally.add(instruction);
        next += 1;
        match &instruction.operation {
            Operation::Nothing => {}
            Operation::Export(pairs) => registers.color = pairs.map(|pair| registers.lanes(pair, 0)),
            Operation::End => return Ok(tally),
            Operation::Branch { is_taken, target } => {
                if is_taken(registers) {
                    next = *target;
                }
            }
            Operation::Scalar(operation) => operation.run(registers),
            Operation::Vector(operation) => operation.run(registers),
            Operation::Load(load) => load.run(registers, memory)?,
            Operation::Image(read) => read.run(registers, memory)?,
        }
    }
    bail!("the wave was still running after {MOST_STEPS} instructions")
}
