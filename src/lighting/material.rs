//! Surfaces: what they give off, and what they do with light.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

/// The linear light of an sRGB colour, written `0xRRGGBB`, at an intensity in nits.
///
/// At 1 nit this is simply the colour in linear light, which suits lights and materials too.
pub fn emission(hex: u32, nits: f32) -> [f32; 3] {
    let [_, red, green, blue] = hex.to_be_bytes();
    [red, green, blue].map(|byte| {
        let code = f32::from(byte) / 255.0;
        nits * if code <= 0.04045 { code / 12.92 } else { ((code + 0.055) / 1.055).powf(2.4) }
    })
}

/// Light from everywhere. A surface shows `strength · color · its colour · its reflectivity`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ambient {
    /// Its colour.
    pub color: [f32; 3],
    /// In nits off a white surface. At 0 unlit sides are black; near the lights' own level, shapes
    /// look flat.
    pub strength: f32,
}

impl Default for Ambient {
    fn default() -> Self {
        Self { color: [1.0; 3], strength: 0.03 }
    }
}

/// A Phong material in which every factor is a colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    /// `Kd`, the diffuse colour.
    pub color: [f32; 3],
    /// The share of ambient light that `color` reflects: `Ka = color · reflectivity`.
    pub reflectivity: [f32; 3],
    /// `Ks`, for highlights and for the reflected light. Black is matt; white is a mirror.
    pub specular: [f32; 3],
    /// `n`. 4 is a broad sheen and 200 a pinpoint; unequal channels give a highlight coloured rims.
    /// Negative acts as 0.
    pub exponent: [f32; 3],
    /// `Kt`, for the transmitted light. Black is opaque.
    pub transmission: [f32; 3],
    /// In nits; see [`emission`]. It brightens this surface only.
    pub emission: [f32; 3],
}

impl Default for Material {
    /// Matt white.
    fn default() -> Self {
        Self {
            color: [1.0; 3],
            reflectivity: [1.0; 3],
            specular: [0.0; 3],
            exponent: [32.0; 3],
            transmission: [0.0; 3],
            emission: [0.0; 3],
        }
    }
}

/// A [`Material`] laid out as the WGSL's `Material`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct MaterialUniform([[f32; 4]; 6]);

impl Material {
    /// This material, ready to upload.
    pub fn uniform(&self) -> MaterialUniform {
        let factors =
            [self.color, self.reflectivity, self.specular, self.exponent, self.transmission, self.emission];
        MaterialUniform(factors.map(|factor| Vec3::from(factor).extend(0.0).into()))
    }
}
