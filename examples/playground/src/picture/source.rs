//! What the look is shown on.

use std::sync::{Arc, OnceLock};

use anyhow::Result;
use common::edges::SAMPLES_A_SIDE;
use common::scenes::{FORMAT, Painter, Scene};
use common::{Gpu, Picture, Range};
use wgpu_bloom::wgpu::TextureView;

use super::RenderScale;

/// A radius counts the scene's pixels, so a scene that followed the window would change the look.
const SIZE: [u32; 2] = [1920, 1080];
const PIXEL_ART_SIZE: [u32; 2] = [320, 180];
const LARGEST_HALF_FLOAT: f32 = 65504.0;

pub struct Source {
    pub view: TextureView,
    peak: Arc<OnceLock<f32>>,
    kind: Kind,
}

enum Kind {
    /// `sharpness` is as `Painter::draw_sharper` takes it.
    Scene {
        painter: Painter,
        time: f32,
        sharpness: u32,
    },
    Image {
        name: String,
    },
}

impl Source {
    pub fn is_pixel_art(scene: Scene) -> bool {
        scene == Scene::Castle
    }

    pub fn from_scene(gpu: &Gpu, scene: Scene) -> Result<Self> {
        let view = gpu.target(if Self::is_pixel_art(scene) { PIXEL_ART_SIZE } else { SIZE }, FORMAT);
        let kind = Kind::Scene { painter: Painter::new(&gpu.device, scene), time: 0.0, sharpness: 1 };
        let mut source = Self { view, peak: Arc::default(), kind };
        source.advance(gpu, 0.0);
        match scene.range() {
            Range::Display => super::meter::measure(gpu, &source.view, source.peak.clone())?,
            // Its first frame may be a dark room, with the sun still to come.
            Range::Hdr => source.peak = Arc::new(LARGEST_HALF_FLOAT.into()),
        }
        Ok(source)
    }

    /// The image is shown over black.
    pub fn from_image(gpu: &Gpu, name: &str, mut picture: Picture) -> Self {
        let mut peak = 0.0_f32;
        for pixel in &mut picture.pixels {
            *pixel = pixel.map(|light| light.clamp(-LARGEST_HALF_FLOAT, LARGEST_HALF_FLOAT)).with_w(1.0);
            peak = peak.max(pixel.truncate().max_element());
        }
        let kind = Kind::Image { name: name.into() };
        Self { view: gpu.upload(&picture, FORMAT), peak: Arc::new(peak.into()), kind }
    }

    pub fn advance(&mut self, gpu: &Gpu, seconds: f32) {
        if let Kind::Scene { painter, time, sharpness } = &mut self.kind {
            *time += seconds;
            gpu.submit(|encoder| painter.draw_sharper(encoder, &self.view, *time, *sharpness));
        }
    }

    /// Pixel art and images have only their own size.
    pub fn is_scalable(&self) -> bool {
        self.scene().is_some_and(|scene| !Self::is_pixel_art(scene))
    }

    /// At a render scale the scene stops smoothing its own edges, and is as jagged as a game's.
    pub fn scale(&mut self, gpu: &Gpu, scale: RenderScale, picture: [u32; 2]) {
        let wanted = scale.of(picture).map_or((SIZE, 1), |size| (size, SAMPLES_A_SIDE));
        let (is_scalable, size) = (self.is_scalable(), self.size());
        if let Kind::Scene { sharpness, .. } = &mut self.kind
            && is_scalable
            && wanted != (size, *sharpness)
        {
            (self.view, *sharpness) = (gpu.target(wanted.0, FORMAT), wanted.1);
            self.advance(gpu, 0.0);
        }
    }

    /// Its size at no render scale, which gives the picture's shape.
    pub fn own_size(&self) -> [u32; 2] {
        if self.is_scalable() { SIZE } else { self.size() }
    }

    pub fn scene(&self) -> Option<Scene> {
        match &self.kind {
            Kind::Scene { painter, .. } => Some(painter.scene),
            Kind::Image { .. } => None,
        }
    }

    pub fn image_name(&self) -> Option<&str> {
        match &self.kind {
            Kind::Scene { .. } => None,
            Kind::Image { name } => Some(name),
        }
    }

    pub fn size(&self) -> [u32; 2] {
        [self.view.texture().width(), self.view.texture().height()]
    }

    /// Its brightest channel, where white is 1. `None` while the GPU is still measuring it.
    pub fn peak(&self) -> Option<f32> {
        self.peak.get().copied()
    }
}
