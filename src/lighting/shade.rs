//! A scene's lights, and the shading formula on the CPU. `shade.wgsl` is the same formula.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::light::Lamp;
use super::{Ambient, Light, Material};

/// The most lights in one [`Lights`].
pub const MAX_LIGHTS: usize = 16;

/// A light counts as at least a millimetre away, so that nothing divides by 0.
const NEAREST_SQUARED: f32 = 1e-6;

/// More than [`MAX_LIGHTS`] were given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} lights were given, and the limit is {MAX_LIGHTS}: pass only those nearest to the object")]
pub struct TooManyLights(pub usize);

/// A scene's lights, laid out as the WGSL's `Lights`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Lights {
    ambient: Vec3,
    count: u32,
    lamps: [Lamp; MAX_LIGHTS],
}

/// One point to shade, as in the WGSL's `Surface`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Surface {
    /// Where it is.
    pub position: [f32; 3],
    /// The way that it faces, of any length.
    pub normal: [f32; 3],
    /// Where the camera is.
    pub eye: [f32; 3],
    /// `It`, the light from behind it, if the caller traces that.
    pub transmitted: [f32; 3],
    /// `Ir`, the light from its mirror direction, if the caller traces that.
    pub reflected: [f32; 3],
}

impl Lights {
    /// The ambient light, and up to [`MAX_LIGHTS`] others.
    pub fn new(ambient: Ambient, lights: &[Light]) -> Result<Self, TooManyLights> {
        let mut lamps = [Lamp::zeroed(); MAX_LIGHTS];
        let used = lamps.get_mut(..lights.len()).ok_or(TooManyLights(lights.len()))?;
        for (lamp, light) in used.iter_mut().zip(lights) {
            *lamp = light.lamp();
        }
        Ok(Self { ambient: ambient.strength * Vec3::from(ambient.color), count: lights.len() as u32, lamps })
    }

    /// `Ia·Ka + Σ Ii·(Kd·cos θ + Ks·cosⁿ α) + It·Kt + Ir·Ks + emission`, with alpha 1.
    ///
    /// `Ii` is a light's candela over its distance squared, so 1 candela at 1 metre shows white
    /// as 1. There is no division by π.
    pub fn shade(&self, material: &Material, surface: &Surface) -> [f32; 4] {
        let [color, specular] = [material.color, material.specular].map(Vec3::from);
        let position = Vec3::from(surface.position);
        let normal = Vec3::from(surface.normal).normalize_or_zero();
        let to_eye = (Vec3::from(surface.eye) - position).normalize_or_zero();

        let mut direct = Vec3::ZERO;
        for lamp in self.lamps.iter().take(self.count as usize) {
            let offset = lamp.position - position;
            let to_light = offset.normalize_or_zero();
            let cos_theta = normal.dot(to_light);
            if cos_theta <= 0.0 {
                continue;
            }
            // A one-sided light dims by the cosine of the angle from the way that it faces.
            let facing_factor = lamp.all_round + (-lamp.facing.dot(to_light)).max(0.0);
            let arriving = lamp.candela * facing_factor
                / (offset.length_squared() + lamp.softening).max(NEAREST_SQUARED);
            let cos_alpha = (-to_light).reflect(normal).dot(to_eye).min(1.0);
            let highlight =
                material.exponent.map(|n| if cos_alpha > 0.0 { cos_alpha.powf(n.max(0.0)) } else { 0.0 });
            direct += arriving * (color * cos_theta + specular * Vec3::from(highlight));
        }
        let light = self.ambient * color * Vec3::from(material.reflectivity)
            + direct
            + Vec3::from(surface.transmitted) * Vec3::from(material.transmission)
            + Vec3::from(surface.reflected) * specular
            + Vec3::from(material.emission);
        light.extend(1.0).into()
    }
}
