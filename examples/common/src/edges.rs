//! Pictures with jagged edges, each with its truth: the same at 64 samples a pixel, averaged after the curve.

use anyhow::Result;
use glam::{Vec2, Vec3};
use wgpu_bloom::{Look, PostChain, ToneMap};

use crate::cards::error_in_codes;
use crate::scenes::{FORMAT, Painter, Scene};
use crate::{Gpu, Picture, srgb_decode};

/// The truth has this many samples along each side of a pixel.
pub const SAMPLES_A_SIDE: u32 = 8;

/// Both are in linear light, from 0 to 1.
pub struct Edges {
    pub jagged: Picture,
    pub truth: Picture,
}

impl Edges {
    /// Forty flat triangles, of any colours.
    pub fn triangles(size: [u32; 2], seed: u64) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        let frame = Vec2::from(size.map(|side| side as f32));
        let mut triangles = Vec::new();
        for _ in 0..40 {
            let centre = frame * Vec2::new(rng.f32(), rng.f32());
            let corners = [0; 3].map(|_| centre + 0.9 * frame.y * (Vec2::new(rng.f32(), rng.f32()) - 0.5));
            triangles.push((corners, Vec3::new(rng.f32(), rng.f32(), rng.f32()).map(srgb_decode)));
        }
        let color_at = |point: Vec2| {
            let holds_point = |[a, b, c]: &[Vec2; 3]| {
                let sides =
                    [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).perp_dot(point - from) > 0.0);
                sides == [sides[0]; 3]
            };
            let top = triangles.iter().find(|(corners, _)| holds_point(corners));
            top.map_or(Vec3::splat(0.1), |(_, color)| *color).extend(1.0)
        };
        let sampled = |per_side: u32| {
            let centre = |x, y| (Vec2::new(x as f32, y as f32) + 0.5) / per_side as f32;
            Picture::from_fn(size.map(|side| side * per_side), |x, y| color_at(centre(x, y))).shrunk(per_side)
        };
        Self { jagged: sampled(1), truth: sampled(SAMPLES_A_SIDE) }
    }

    /// The villa, this many seconds into its walk, through AgX.
    pub fn villa(gpu: &Gpu, size: [u32; 2], time: f32) -> Result<Self> {
        let painter = Painter::new(&gpu.device, Scene::Villa);
        let mut post = PostChain::new(&gpu.device, FORMAT, FORMAT)?;
        post.set_look(&Look::default().with(ToneMap::AGX));
        let mut sampled = |per_side: u32| {
            let [scene, shown] = [0; 2].map(|_| gpu.target(size.map(|side| side * per_side), FORMAT));
            gpu.submit(|encoder| {
                painter.draw_sharper(encoder, &scene, time, SAMPLES_A_SIDE / per_side);
                post.render(encoder, &scene, &shown)
            })?;
            anyhow::Ok(gpu.download(&shown)?.shrunk(per_side))
        };
        Ok(Self { jagged: sampled(1)?, truth: sampled(SAMPLES_A_SIDE)? })
    }

    /// The root mean square of a picture's difference from the truth, in 8-bit codes. It is in linear light too.
    pub fn error(&self, picture: &Picture) -> f32 {
        error_in_codes(picture, &self.truth, 0)
    }
}
