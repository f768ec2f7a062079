//! What a shader finds in memory: descriptors, where RADV would put them, and the buffers that they name.
//!
//! A real descriptor holds an address. These hold the binding's number instead, in their second word.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use anyhow::{Context, Result, bail};
use glam::UVec3;

use super::line::Line;
use super::operand::Operand;
use super::program::Program;
use super::registers::Registers;
use crate::draw::Resource;
use crate::scene::Pixels;
use crate::spirv::{Binding, BindingKind};

/// Where the descriptors of textures and samplers start.
pub const SET_ADDRESS: u32 = 0x1_0000;
/// Where those of uniforms start.
pub const UNIFORMS_ADDRESS: u32 = 0x2_0000;
/// The shader makes a descriptor of this address to read its constant arrays.
pub const CONSTANTS_ADDRESS: u64 = (CONSTANTS_TAG as u64) << 32;

const CONSTANTS_TAG: u32 = 0xffff;
/// Set beside a binding's number, since a shader takes a second word of 0 to mean that nothing is bound.
const BOUND: u32 = 0x1_0000;

pub struct Memory<'a> {
    /// By address.
    descriptor_words: HashMap<u32, u32>,
    resources: &'a BTreeMap<u32, Resource>,
    constants: &'a [u8],
    pub(super) pixels: &'a Pixels,
}

impl<'a> Memory<'a> {
    pub fn new(
        program: &'a Program,
        bindings: &[Binding],
        resources: &'a BTreeMap<u32, Resource>,
        pixels: &'a Pixels,
    ) -> Self {
        let mut descriptor_words = HashMap::new();
        let (mut set_end, mut uniforms_end) = (SET_ADDRESS, UNIFORMS_ADDRESS);
        for binding in bindings {
            let (end, alignment, bytes) = match binding.kind {
                BindingKind::Uniform => (&mut uniforms_end, 16, 16),
                BindingKind::Sampler => (&mut set_end, 16, 16),
                BindingKind::Texture => (&mut set_end, 32, 64),
            };
            let start = end.next_multiple_of(alignment);
            *end = start + bytes;

            let mut words = match resources.get(&binding.number) {
                Some(Resource::Texture(texture)) => size_fields(texture.size),
                _ => [0; 8],
            };
            words[1] |= BOUND | binding.number;
            descriptor_words.extend((start..*end).step_by(4).zip(words));
        }
        Self { descriptor_words, resources, constants: &program.constants, pixels }
    }

    /// What the descriptor in some scalar registers names.
    pub(super) fn resource(&self, registers: &Registers, descriptor: Operand) -> Result<&'a Resource> {
        let tag = registers.scalar(descriptor.word(1)) as u32;
        let resource = self.resources.get(&(tag % BOUND)).filter(|_| tag & BOUND != 0);
        resource.context("the shader used a descriptor that names nothing")
    }

    fn buffer(&self, registers: &Registers, descriptor: Operand) -> Result<&'a [u8]> {
        if registers.scalar(descriptor.word(1)) == u64::from(CONSTANTS_TAG) {
            return Ok(self.constants);
        }
        match self.resource(registers, descriptor)? {
            Resource::Uniform(bytes) => Ok(bytes),
            other => bail!("the shader read {other:?} as a buffer"),
        }
    }
}

/// An image's descriptor, as far as `textureDimensions` reads it. The width straddles two words.
fn size_fields(size: UVec3) -> [u32; 8] {
    let last = size - 1;
    [0, last.x << 30, last.x >> 2 | last.y << 14, 0, last.z, 0, 0, 0]
}

/// An instruction that reads some words in a row.
pub struct Load {
    kind: LoadKind,
    results: Range<usize>,
    /// An address, or a buffer's descriptor.
    base: Operand,
    /// These two are added together, in bytes.
    offset: Operand,
    fixed_offset: u32,
}

enum LoadKind {
    Descriptor,
    Uniform,
    /// Each lane adds an offset of its own.
    UniformByLane(Operand),
}

impl Load {
    pub fn decode(line: &Line<'_>) -> Result<Self> {
        line.allow_only(&["offset", "offen"])?;
        let (kind, base) = match line.opcode.split("_dword").next() {
            Some("s_load") => (LoadKind::Descriptor, 1),
            Some("s_buffer_load") => (LoadKind::Uniform, 1),
            Some("buffer_load") => (LoadKind::UniformByLane(line.operand(1)?), 2),
            _ => bail!("unknown opcode `{}`", line.opcode),
        };
        Ok(Self {
            kind,
            results: line.operand(0)?.registers()?,
            base: line.operand(base)?,
            offset: line.operand(base + 1)?,
            fixed_offset: line.number("offset")?.unwrap_or(0) as u32,
        })
    }

    pub fn run(&self, registers: &mut Registers, memory: &Memory<'_>) -> Result<()> {
        let start = (registers.scalar(self.offset) as u32).wrapping_add(self.fixed_offset);
        let places = self.results.clone().zip((0..).map(|word: u32| start.wrapping_add(4 * word)));
        match self.kind {
            LoadKind::Descriptor => {
                let address = registers.scalar(self.base) as u32;
                for (register, offset) in places {
                    let word = memory.descriptor_words.get(&address.wrapping_add(offset));
                    registers.scalars[register] =
                        *word.context("no descriptor is there: this is not the RADV of Debian 12")?;
                }
            }
            LoadKind::Uniform => {
                let bytes = memory.buffer(registers, self.base)?;
                for (register, offset) in places {
                    registers.scalars[register] = word_at(bytes, offset);
                }
            }
            LoadKind::UniformByLane(offsets) => {
                let (bytes, own) = (memory.buffer(registers, self.base)?, registers.lanes(offsets, 0));
                for (register, offset) in places {
                    registers.write_lanes(register, |lane| word_at(bytes, offset.wrapping_add(own[lane])));
                }
            }
        }
        Ok(())
    }
}

/// Past its end, a buffer reads as 0.
fn word_at(bytes: &[u8], offset: u32) -> u32 {
    let word = bytes.get(offset as usize..).and_then(|rest| rest.first_chunk());
    word.map_or(0, |word| u32::from_le_bytes(*word))
}
