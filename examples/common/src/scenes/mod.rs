//! The gallery's scenes: a backdrop shader, and line art over it. All are in linear light.

pub mod art;
mod viewpoint;

use std::sync::OnceLock;

use glam::{UVec2, Vec2, Vec3, Vec4};
use wgpu_bloom::wgpu::{self, TextureFormat};

pub use viewpoint::{Viewpoint, WALK_SECONDS};

use crate::canvas::{Canvas, Plotter};
use crate::{FULL_SCREEN, Gpu, Picture, Pipeline, Range};

pub const FORMAT: TextureFormat = TextureFormat::Rgba16Float;

pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;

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
    /// A hall that is lit by hand, with wide emitters of 2 to 10.
    Forge,
}

impl Scene {
    pub const ALL: [Self; 9] = [
        Self::Racer,
        Self::Vectors,
        Self::Sparks,
        Self::Title,
        Self::Harbour,
        Self::Villa,
        Self::Castle,
        Self::Meadow,
        Self::Forge,
    ];

    /// Whether its light goes so far past white that it needs a tone curve.
    pub fn range(self) -> Range {
        match self {
            Self::Harbour | Self::Villa | Self::Forge => Range::Hdr,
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
            Self::Forge => include_str!("forge.wgsl"),
        }
    }

    fn art(self, time: f32) -> Canvas {
        match self {
            Self::Racer => art::racer(time),
            Self::Vectors => art::vectors(time),
            Self::Sparks => art::sparks(time),
            Self::Title => art::title(),
            Self::Harbour | Self::Villa | Self::Castle | Self::Meadow | Self::Forge => Canvas::default(),
        }
    }
}

/// Draws one scene, into 16:9 views of [`FORMAT`].
pub struct Painter {
    pub scene: Scene,
    /// For the villa, in place of the walk.
    pub viewpoint: Option<Viewpoint>,
    device: wgpu::Device,
    backdrop: wgpu::RenderPipeline,
    depth: OnceLock<wgpu::RenderPipeline>,
    plotter: Plotter,
}

impl Painter {
    pub fn new(device: &wgpu::Device, scene: Scene) -> Self {
        let wgsl = [FULL_SCREEN, include_str!("backdrop.wgsl"), scene.backdrop(), include_str!("color.wgsl")]
            .concat();
        let backdrop = Pipeline::new(&wgsl, FORMAT).build(device);
        let plotter = Plotter::new(device, FORMAT);
        Self { scene, viewpoint: None, device: device.clone(), backdrop, depth: OnceLock::new(), plotter }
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
        let mut pass = crate::begin_pass(encoder, view, None, None);
        self.cover(&mut pass, &self.backdrop, sharpness * size, time);
        self.plotter.draw(&mut pass, &self.scene.art(time), size.into());
    }

    /// Draws the villa, and its depth as [`draw_depth`](Self::draw_depth) does.
    pub fn draw_with_depth(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        views: [&wgpu::TextureView; 2],
        time: f32,
    ) {
        self.draw_depth(encoder, views, time);
        self.draw(encoder, views[0], time);
    }

    /// Draws the villa's depth to a view of [`DEPTH_FORMAT`], and clears the colour view that goes with it. The other
    /// scenes are flat, so they leave both alone and give no viewpoint.
    pub fn draw_depth(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        [view, depth]: [&wgpu::TextureView; 2],
        time: f32,
    ) -> Option<Viewpoint> {
        let viewpoint = (self.scene == Scene::Villa).then(|| self.viewpoint_at(time));
        if viewpoint.is_some() {
            let pipeline = self.depth.get_or_init(|| {
                let parts = [
                    FULL_SCREEN,
                    include_str!("backdrop.wgsl"),
                    self.scene.backdrop(),
                    include_str!("villa/depth.wgsl"),
                ];
                Pipeline { depth: Some(DEPTH_FORMAT), ..Pipeline::new(&parts.concat(), FORMAT) }
                    .build(&self.device)
            });
            let size = UVec2::new(view.texture().width(), view.texture().height());
            self.cover(&mut crate::begin_pass(encoder, view, None, Some(depth)), pipeline, size, time);
        }
        viewpoint
    }

    fn viewpoint_at(&self, time: f32) -> Viewpoint {
        self.viewpoint.unwrap_or(Viewpoint::walking(time))
    }

    fn cover(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        pipeline: &wgpu::RenderPipeline,
        size: UVec2,
        time: f32,
    ) {
        let Viewpoint { eye, focal_length, shift } = self.viewpoint_at(time);
        let frame = [Vec4::from((size.as_vec2(), shift)), eye.extend(focal_length), time * Vec4::X];
        let frame = crate::buffer(&self.device, wgpu::BufferUsages::UNIFORM, &frame);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &crate::bind(&self.device, pipeline, [frame.as_entire_binding()]), &[]);
        pass.draw(0..3, 0..1);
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
