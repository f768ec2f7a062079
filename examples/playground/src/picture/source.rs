//! What the look is shown on.

use common::edges::SAMPLES_A_SIDE;
use common::scenes::{DEPTH_FORMAT, FORMAT, Painter, Scene};
use common::{Gpu, Picture, Range};
use wgpu_bloom::wgpu::TextureView;

use super::{Depth, RenderScale};
use crate::files::File;

/// A radius counts the scene's pixels, so a scene that followed the window would change the look.
const SIZE: [u32; 2] = [1920, 1080];
const PIXEL_ART_SIZE: [u32; 2] = [320, 180];
const LARGEST_HALF_FLOAT: f32 = 65504.0;

pub struct Source {
    pub view: TextureView,
    pub depth: Option<Depth>,
    /// How far past white its light is meant to go. It is 1 for a picture that was made for a screen.
    pub peak: f32,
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
        file: File,
    },
}

impl Source {
    pub fn is_pixel_art(scene: Scene) -> bool {
        scene == Scene::Castle
    }

    pub fn from_scene(gpu: &Gpu, scene: Scene) -> Self {
        let view = gpu.target(if Self::is_pixel_art(scene) { PIXEL_ART_SIZE } else { SIZE }, FORMAT);
        let kind = Kind::Scene { painter: Painter::new(&gpu.device, scene), time: 0.0, sharpness: 1 };
        let peak = if scene.range() == Range::Hdr { LARGEST_HALF_FLOAT } else { 1.0 };
        let mut source = Self { view, depth: None, peak, kind };
        source.advance(gpu, 0.0);
        source
    }

    /// The image is shown over black.
    pub fn from_image(gpu: &Gpu, file: File, mut picture: Picture, range: Range) -> Self {
        let mut peak = 0.0_f32;
        for pixel in &mut picture.pixels {
            *pixel = pixel.map(|light| light.clamp(-LARGEST_HALF_FLOAT, LARGEST_HALF_FLOAT)).with_w(1.0);
            peak = peak.max(pixel.truncate().max_element());
        }
        let peak = if range == Range::Hdr { peak } else { 1.0 };
        Self { view: gpu.upload(&picture, FORMAT), depth: None, peak, kind: Kind::Image { file } }
    }

    pub fn advance(&mut self, gpu: &Gpu, seconds: f32) {
        let size = self.size();
        if let Kind::Scene { painter, time, sharpness } = &mut self.kind {
            *time += seconds;
            if painter.scene == Scene::Villa {
                let view =
                    self.depth.take().map_or_else(|| gpu.target(size, DEPTH_FORMAT), |depth| depth.view);
                let viewpoint = gpu.submit(|encoder| painter.draw_depth(encoder, [&self.view, &view], *time));
                self.depth = viewpoint.map(|viewpoint| Depth { view, viewpoint });
            }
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
            (self.view, self.depth, *sharpness) = (gpu.target(wanted.0, FORMAT), None, wanted.1);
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

    pub fn image(&self) -> Option<&File> {
        match &self.kind {
            Kind::Scene { .. } => None,
            Kind::Image { file } => Some(file),
        }
    }

    pub fn size(&self) -> [u32; 2] {
        [self.view.texture().width(), self.view.texture().height()]
    }
}
