//! Emitters and lights in physical units, and a WGSL function to shade with. It is not a renderer.
//!
//! Lengths are in metres, colours in linear Rec. 709, and light leaving a surface in nits. A value
//! is limited only where it would break the arithmetic, so a negative light darkens.
//!
//! ```
//! use wgpu_bloom::lighting::{Ambient, Light, Lights, Material, WGSL, emission};
//!
//! let neon = Material { emission: emission(0xFF00FF, 1000.0), ..Material::default() };
//! assert_eq!(neon.emission, [1000.0, 0.0, 1000.0]);
//!
//! let lamp = Light { intensity: 40.0, ..Light::point([0.0, 2.0, 0.0]) };
//! let lights = Lights::new(Ambient::default(), &[lamp])?;
//!
//! // Upload these as uniforms, and call `shade` from your fragment shader.
//! let (lights, material) = (bytemuck::bytes_of(&lights), bytemuck::bytes_of(&neon.uniform()));
//! let shader = [WGSL, "/* your shader */"].concat();
//! # Ok::<(), wgpu_bloom::lighting::TooManyLights>(())
//! ```

mod light;
mod material;
mod shade;

pub use light::{Light, Shape};
pub use material::{Ambient, Material, MaterialUniform, emission};
pub use shade::{Lights, MAX_LIGHTS, Surface, TooManyLights};

/// Paste this in front of your shader. It defines the structs `Lights`, `Material` and
/// `Surface`, and `fn shade(material, surface) -> vec4f`. Your shader declares
/// `var<uniform> lights: Lights`, at any binding.
pub const WGSL: &str = include_str!("../../shaders/lighting/shade.wgsl");
