//! Lights, and how their size and intensity become light.

use std::f32::consts::PI;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

/// A light's shape.
///
/// **An area light is shaded as a point at its centre**, with the intensity that the whole shape
/// has from far away, and a falloff of `1 / (d² + r²)`, where `r` is the radius of a disc of its
/// area. That is exact on a disc's axis and outside a sphere (whose `r` is 0), and close beyond
/// twice a shape's size. Highlights do not take the shape, and nothing casts shadows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// No area: its intensity is in candela.
    Point,
    /// Shines from one side.
    Rectangle {
        /// Its width and height.
        size: [f32; 2],
        /// The way that it shines.
        facing: [f32; 3],
    },
    /// Shines from one side.
    Disc {
        /// Its radius.
        radius: f32,
        /// The way that it shines.
        facing: [f32; 3],
    },
    /// Shines every way.
    Sphere {
        /// Its radius.
        radius: f32,
    },
    /// Emissive geometry, taken to be convex and to shine every way alike.
    Mesh {
        /// Its whole surface area.
        area: f32,
    },
}

/// A light, whose radiance is `color · intensity · 2^exposure`, over its area if `normalized`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// Its shape.
    pub shape: Shape,
    /// Its centre.
    pub position: [f32; 3],
    /// Its colour.
    pub color: [f32; 3],
    /// In candela for a point; in nits for a shape, or nits times its area if `normalized`.
    pub intensity: f32,
    /// In stops: +1 doubles the light.
    pub exposure: f32,
    /// Whether its size leaves its output unchanged. Otherwise a larger light gives more.
    pub normalized: bool,
}

/// `Lamp` in `shade.wgsl`: a light reduced to a softened point.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub(super) struct Lamp {
    pub position: Vec3,
    /// Added to the distance squared, so that a large light does not grow without limit as it nears a surface.
    pub softening: f32,
    /// The intensity in the direction of `facing`.
    pub candela: Vec3,
    _padding: f32,
    /// Zero for a light that shines every way.
    pub facing: Vec3,
    /// 1 for a light that shines every way, and otherwise 0.
    pub all_round: f32,
}

impl Light {
    /// A white light of intensity 1. All but a mesh are normalised: a mesh acts as emissive
    /// geometry does.
    pub fn new(shape: Shape, position: impl Into<[f32; 3]>) -> Self {
        let normalized = !matches!(shape, Shape::Mesh { .. });
        Self { shape, position: position.into(), color: [1.0; 3], intensity: 1.0, exposure: 0.0, normalized }
    }

    /// A white point light of 1 candela.
    pub fn point(position: impl Into<[f32; 3]>) -> Self {
        Self::new(Shape::Point, position)
    }

    /// Its surface area; 0 for a point.
    pub fn area(&self) -> f32 {
        match self.shape {
            Shape::Point => 0.0,
            Shape::Rectangle { size: [width, height], .. } => (width * height).abs(),
            Shape::Disc { radius, .. } => PI * radius * radius,
            Shape::Sphere { radius } => 4.0 * PI * radius * radius,
            Shape::Mesh { area } => area.abs(),
        }
    }

    /// How bright its own surface is, in nits: the emission to draw it with. With no area to
    /// divide by, this is `color · intensity · 2^exposure`.
    pub fn radiance(&self) -> [f32; 3] {
        let area = if self.normalized && self.area() > 0.0 { self.area() } else { 1.0 };
        (self.output() / area).into()
    }

    fn output(&self) -> Vec3 {
        Vec3::from(self.color) * self.intensity * self.exposure.exp2()
    }

    pub(super) fn lamp(&self) -> Lamp {
        let area = self.area();
        // Seen from any one direction, a convex body shows a quarter of its surface area, on average.
        let (visible_share, softening, facing) = match self.shape {
            Shape::Point => (1.0, 0.0, None),
            Shape::Rectangle { facing, .. } | Shape::Disc { facing, .. } => (1.0, area / PI, Some(facing)),
            Shape::Sphere { .. } => (0.25, 0.0, None),
            Shape::Mesh { .. } => (0.25, area / (4.0 * PI), None),
        };
        let scale = if self.normalized || self.shape == Shape::Point { 1.0 } else { area };
        Lamp {
            position: self.position.into(),
            softening,
            candela: self.output() * scale * visible_share,
            _padding: 0.0,
            facing: facing.map_or(Vec3::ZERO, |facing| Vec3::from(facing).normalize_or_zero()),
            all_round: f32::from(facing.is_none()),
        }
    }
}
