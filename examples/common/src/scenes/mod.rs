//! The gallery's scenes: a backdrop shader, and line art over it. All are in linear light.

pub mod art;

use glam::{UVec2, Vec2, Vec3, Vec4};
use wgpu_bloom::wgpu::{self, TextureFormat};

use crate::canvas::{Canvas, Plotter};
use crate::{FULL_SCREEN, Gpu, Picture, Pipeline, Range};

pub const FORMAT: TextureFormat = TextureFormat::Rgba16Float;

/// How long [`Scene::Villa`] takes to walk out. It then walks back. `villa/walk.wgsl` has the same number.
pub const WALK_SECONDS: f32 = 12.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scene {
    Racer,
    Vectors,
    Sparks,
    Title,
    /// A city at night, whose lamps reach 900.
    Harbour,
    /// A walk from a dark room, whose walls are about 0.01, out to a sun of 60,000.
    Villa,
    /// Pixel art, for 320×180.
    Castle,
    /// Bright, pastel colours with dark outlines.
    Meadow,
}

impl Scene {
    pub const ALL: [Self; 8] = [
        Self::Racer,
        Self::Vectors,
        Self::Sparks,
        Self::Title,
        Self::Harbour,
        Self::Villa,
        Self::Castle,
        Self::Meadow,
    ];

    /// Whether its light goes so far past white that it needs a tone curve.
    pub fn range(self) -> Range {
        match self {
            Self::Harbour | Self::Villa => Range::Hdr,
            Self::Racer | Self::Vectors | Self::Sparks | Self::Title | Self::Castle | Self::Meadow => {
                Range::Display
            }
        }
    }

    /// Its first frame, in a new texture of [`FORMAT`].
    pub fn still(self, gpu: &Gpu, size: [u32; 2]) -> wgpu::TextureView {
        let view = gpu.target(size, FORMAT);
        gpu.submit(|encoder| Painter::new(&gpu.device, self).draw(encoder, &view, 0.0));
        view
    }

    fn backdrop(self) -> &'static str {
        match self {
            Self::Racer => include_str!("sunset.wgsl"),
            Self::Vectors | Self::Sparks | Self::Title => include_str!("space.wgsl"),
            Self::Harbour => include_str!("harbour.wgsl"),
            Self::Villa => concat!(
                include_str!("villa/coast.wgsl"),
                include_str!("villa/plan.wgsl"),
                include_str!("villa/surfaces.wgsl"),
                include_str!("villa/walk.wgsl"),
            ),
            Self::Castle => include_str!("castle.wgsl"),
            Self::Meadow => include_str!("meadow.wgsl"),
        }
    }

    fn art(self, time: f32) -> Canvas {
        match self {
            Self::Racer => art::racer(time),
            Self::Vectors => art::vectors(time),
            Self::Sparks => art::sparks(time),
            Self::Title => art::title(),
            Self::Harbour | Self::Villa | Self::Castle | Self::Meadow => Canvas::default(),
        }
    }
}

/// Draws one scene, into 16:9 views of [`FORMAT`].
pub struct Painter {
    pub scene: Scene,
    device: wgpu::Device,
    backdrop: wgpu::RenderPipeline,
    plotter: Plotter,
}

impl Painter {
    pub fn new(device: &wgpu::Device, scene: Scene) -> Self {
        let wgsl = [FULL_SCREEN, include_str!("backdrop.wgsl"), scene.backdrop()].concat();
        let backdrop = Pipeline::new(&wgsl, FORMAT).build(device);
        Self { scene, device: device.clone(), backdrop, plotter: Plotter::new(device, FORMAT) }
    }

    pub fn draw(&self, encoder: &mut wgpu::CommandEncoder, view: &wgpu::TextureView, time: f32) {
        self.draw_sharper(encoder, view, time, 1);
    }

    /// A backdrop smooths its own edges over a pixel. This one smooths them over `1 / sharpness` of a pixel, so at
    /// 8 it is as jagged as a game that takes one sample for each.
    pub fn draw_sharper(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        view: &wgpu::TextureView,
        time: f32,
        sharpness: u32,
    ) {
        let size = UVec2::new(view.texture().width(), view.texture().height());
        let frame = Vec4::from(((sharpness * size).as_vec2(), time, 0.0));
        let frame = crate::buffer(&self.device, wgpu::BufferUsages::UNIFORM, &[frame]);
        let mut pass = crate::begin_pass(encoder, view, None, None);
        pass.set_pipeline(&self.backdrop);
        pass.set_bind_group(0, &crate::bind(&self.device, &self.backdrop, [frame.as_entire_binding()]), &[]);
        pass.draw(0..3, 0..1);
        self.plotter.draw(&mut pass, &self.scene.art(time), size.into());
    }
}

/// Dust on a lens is far out of focus: faint discs, a little brighter at the rim.
pub fn lens_dirt() -> Picture {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut speck = || {
        (Vec2::new(rng.f32() * 640.0, rng.f32() * 360.0), 3.0 + 20.0 * rng.f32().powi(3), rng.f32().powi(2))
    };
    let specks: Vec<_> = (0..300).map(|_| speck()).collect();
    Picture::from_fn([640, 360], |x, y| {
        let light = specks.iter().map(|(at, radius, level)| {
            let r = at.distance(Vec2::new(x as f32, y as f32)) / radius;
            level * (0.6 + 0.4 * r * r) * ((1.0 - r) * 5.0).clamp(0.0, 1.0)
        });
        Vec3::splat(light.sum()).extend(1.0)
    })
}
