//! One draw of a frame, with all that decides which path its fragment shader takes.

use std::collections::BTreeMap;

use glam::{UVec2, UVec3};
use wgpu::{AddressMode, FilterMode};

/// A triangle that covers its viewport.
#[derive(Clone, Debug)]
pub struct Draw {
    pub pipeline: Pipeline,
    /// The shader's first input runs from 0 to 1 across this.
    pub viewport: Rectangle,
    /// The pixels that are drawn.
    pub scissor: Rectangle,
    /// The number of the texture that it draws to.
    pub target: usize,
    /// Bind group 0, by binding.
    pub resources: BTreeMap<u32, Resource>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pipeline {
    pub vertex: Stage,
    pub fragment: Stage,
    pub color_targets: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stage {
    pub wgsl: String,
    pub entry_point: String,
    /// The values of its `override`s, as the bits of `f64`s so that they can be hashed.
    pub constants: BTreeMap<String, u64>,
}

impl Stage {
    pub fn new(wgsl: &str, entry_point: &str) -> Self {
        Self { wgsl: wgsl.into(), entry_point: entry_point.into(), constants: BTreeMap::new() }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Rectangle {
    pub origin: UVec2,
    pub size: UVec2,
}

impl Rectangle {
    pub fn whole(size: UVec2) -> Self {
        Self { origin: UVec2::ZERO, size }
    }

    /// The pixels that are in both.
    pub fn overlap(self, other: Self) -> u32 {
        let end = (self.origin + self.size).min(other.origin + other.size);
        end.saturating_sub(self.origin.max(other.origin)).element_product()
    }

    pub fn contains(self, pixel: UVec2) -> bool {
        pixel.cmpge(self.origin).all() && pixel.cmplt(self.origin + self.size).all()
    }
}

#[derive(Clone, Debug)]
pub enum Resource {
    Uniform(Vec<u8>),
    Sampler(Sampler),
    Texture(Texture),
}

#[derive(Clone, Copy, Debug)]
pub struct Sampler {
    pub filter: FilterMode,
    /// Across, and down.
    pub address_modes: [AddressMode; 2],
}

#[derive(Clone, Copy, Debug)]
pub struct Texture {
    /// Counts the textures in the order that they were made.
    pub number: usize,
    pub size: UVec3,
    pub contents: Contents,
}

/// What a read of a texture gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    /// The scene's own pixels.
    Scene,
    /// The scene's depth buffer.
    Depth,
    /// Zeros: an exposure whose gain is 1, or the blank texel that stands for no image.
    Zeros,
    /// One value everywhere, in place of what an earlier pass drew, unless that pass has been run in full.
    StandIn,
}
