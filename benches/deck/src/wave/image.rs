//! Instructions that read a texture.

use anyhow::{Context, Result, bail};
use common::Picture;
use glam::{IVec2, Vec2, Vec4};
use wgpu::{AddressMode, FilterMode};

use super::line::Line;
use super::memory::Memory;
use super::operand::Operand;
use super::registers::{LANES, Registers};
use super::vector_table::signed_bit_field;
use crate::draw::{Contents, Resource, Sampler};

pub struct ImageRead {
    kind: Kind,
    first_result: usize,
    /// The channels that it asks for. They fill the results in turn.
    channels: Vec<usize>,
    /// Whole texels to add, packed in one word.
    offset: Operand,
    coordinates: [Operand; 2],
    texture: Operand,
}

#[derive(Clone, Copy)]
enum Kind {
    Load,
    Sample {
        sampler: Operand,
    },
    /// One channel of the four texels that a bilinear read would mix.
    Gather {
        sampler: Operand,
        channel: usize,
    },
}

impl ImageRead {
    pub fn decode(line: &Line<'_>) -> Result<Self> {
        line.allow_only(&["dmask", "dim", "unorm"])?;
        let mask = line.number("dmask")?.context("it names no channels")?;
        let mut channels: Vec<_> = (0..4).filter(|channel| mask >> channel & 1 == 1).collect();
        let kind = match line.opcode.trim_end_matches("_o") {
            "image_load" | "image_load_mip" => Kind::Load,
            "image_sample" | "image_sample_l" | "image_sample_lz" => {
                Kind::Sample { sampler: line.operand(3)? }
            }
            "image_gather4" | "image_gather4_l" | "image_gather4_lz" => {
                channels = vec![0, 1, 2, 3];
                Kind::Gather { sampler: line.operand(3)?, channel: mask.trailing_zeros() as usize }
            }
            _ => bail!("unknown opcode `{}`", line.opcode),
        };

        // The address is a range of registers, or a list.
        let address = line.text(1)?;
        let word = |index| match address.strip_prefix('[') {
            Some(list) => Operand::parse(list.split([',', ']']).nth(index).unwrap_or_default().trim()),
            None => Ok(Operand::parse(address)?.word(index)),
        };
        let has_offset = line.opcode.ends_with("_o");
        let (offset, x) = if has_offset { (word(0)?, 1) } else { (Operand::Constant(0), 0) };
        Ok(Self {
            kind,
            first_result: line.operand(0)?.registers()?.start,
            channels,
            offset,
            coordinates: [word(x)?, word(x + 1)?],
            texture: line.operand(2)?,
        })
    }

    pub fn run(&self, registers: &mut Registers, memory: &Memory<'_>) -> Result<()> {
        let Resource::Texture(texture) = memory.resource(registers, self.texture)? else {
            bail!("the shader read something else as a texture")
        };
        let pixels = memory.pixels;
        let (picture, everywhere) = match texture.contents {
            Contents::Scene => (Some(&pixels.scene), 0.0),
            Contents::Depth => (pixels.depth.as_ref(), 0.0),
            Contents::Zeros => (None, 0.0),
            Contents::StandIn => (pixels.drawn.get(&texture.number), pixels.stand_in),
        };
        let colors = match picture {
            Some(picture) => self.read(picture, registers, memory)?,
            None => [Vec4::splat(everywhere); LANES],
        };
        for (register, channel) in (self.first_result..).zip(&self.channels) {
            registers.write_lanes(register, |lane| colors[lane][*channel].to_bits());
        }
        Ok(())
    }

    fn read(&self, picture: &Picture, registers: &Registers, memory: &Memory<'_>) -> Result<[Vec4; LANES]> {
        let [x, y] = self.coordinates.map(|operand| registers.lanes(operand, 0));
        let offsets = registers.lanes(self.offset, 0);
        // In texels.
        let position = |lane: usize| {
            let uv = Vec2::new(f32::from_bits(x[lane]), f32::from_bits(y[lane]));
            let offset = [0, 8].map(|bit| signed_bit_field(offsets[lane], bit, 6) as i32);
            uv * size(picture).as_vec2() + IVec2::from(offset).as_vec2()
        };
        let sampler_at = |descriptor| match memory.resource(registers, descriptor)? {
            Resource::Sampler(sampler) => Ok(*sampler),
            _ => bail!("the shader used something else as a sampler"),
        };

        Ok(match self.kind {
            Kind::Load => std::array::from_fn(|lane| {
                let is_inside = x[lane] < picture.width && y[lane] < picture.height;
                if is_inside { picture[[x[lane], y[lane]]] } else { Vec4::ZERO }
            }),
            Kind::Sample { sampler } => {
                let sampler = sampler_at(sampler)?;
                std::array::from_fn(|lane| sample(picture, sampler, position(lane)))
            }
            Kind::Gather { sampler, channel } => {
                let sampler = sampler_at(sampler)?;
                std::array::from_fn(|lane| {
                    footprint(picture, sampler, position(lane)).map(|texel| texel[channel]).into()
                })
            }
        })
    }
}

fn size(picture: &Picture) -> IVec2 {
    IVec2::new(picture.width as i32, picture.height as i32)
}

fn sample(picture: &Picture, sampler: Sampler, position: Vec2) -> Vec4 {
    if sampler.filter == FilterMode::Nearest {
        return texel(picture, sampler, position.floor().as_ivec2());
    }
    let [bottom_left, bottom_right, top_right, top_left] = footprint(picture, sampler, position);
    // The hardware's weights have 8 bits, so a read that is meant for a texel's centre takes only that texel.
    let share = ((position - 0.5).fract_gl() * 256.0).round() / 256.0;
    top_left.lerp(top_right, share.x).lerp(bottom_left.lerp(bottom_right, share.x), share.y)
}

/// The four texels round a position, in the order of `textureGather`.
fn footprint(picture: &Picture, sampler: Sampler, position: Vec2) -> [Vec4; 4] {
    let top_left = (position - 0.5).floor().as_ivec2();
    let steps = [IVec2::Y, IVec2::ONE, IVec2::X, IVec2::ZERO];
    steps.map(|step| texel(picture, sampler, top_left.saturating_add(step)))
}

fn texel(picture: &Picture, sampler: Sampler, at: IVec2) -> Vec4 {
    let inside = [0, 1].map(|axis| {
        let (index, count) = (at[axis], size(picture)[axis]);
        let inside = match sampler.address_modes[axis] {
            AddressMode::ClampToEdge | AddressMode::ClampToBorder => index.clamp(0, count - 1),
            AddressMode::Repeat => index.rem_euclid(count),
            AddressMode::MirrorRepeat => {
                let in_pair = index.rem_euclid(2 * count);
                in_pair.min(2 * count - 1 - in_pair)
            }
        };
        inside as u32
    });
    picture[inside]
}
