//! Nothing pops while a number animates. This is judged after a tone curve, as the eye sees it:
//! a change that is nothing beside a light of 1000 can be all of its faint outer halo.

use common::measure::light;
use common::{Gpu, Picture};
use glam::{Vec3, Vec4};
use wgpu_bloom::wgpu::TextureFormat::Rgba8Unorm;
use wgpu_bloom::wgpu::TextureView;
use wgpu_bloom::*;

use crate::support::*;

/// A 24×24 light, through one effect and AgX.
struct Lamp {
    gpu: Gpu,
    post: PostChain,
    scene: TextureView,
}

impl Lamp {
    fn new(size: [u32; 2], light: f32, background: Vec4) -> Self {
        let gpu = gpu();
        let mut post = PostChain::new(&gpu.device, HALF, Rgba8Unorm).unwrap();
        post.set_dither(false);
        post.add(ToneMap::AGX);
        let mut picture = Picture::flat(size, background);
        picture.paste([size[0] * 2 / 5, size[1] * 3 / 7], &Picture::flat([24, 24], grey(light)));
        Self { scene: gpu.upload(&picture, HALF), gpu, post }
    }

    /// For sweeps that move bilinear taps. Hardware moves 1/256 of a texel's light at a time, which shows where
    /// that is all the light there is. So there the lamp is only 20 times as bright as its ground.
    fn for_moving_taps(size: [u32; 2], background: Vec4) -> Self {
        match filter_step(&gpu()) {
            0.0 => Self::new(size, 1000.0, background),
            _ => Self::new(size, 4.0, grey(0.2)),
        }
    }

    fn draw(&mut self) -> Picture {
        let output =
            self.gpu.target([self.scene.texture().width(), self.scene.texture().height()], Rgba8Unorm);
        self.gpu.submit(|encoder| self.post.render(encoder, &self.scene, &output)).unwrap();
        self.gpu.download(&output).unwrap()
    }

    fn sweep(&mut self, effect: EffectId, name: &str, range: [f32; 2], steps: u16, context: &str) {
        let before = self.post.value(effect, name).unwrap();
        assert_continuous(&format!("{name} of {context}"), range, steps, |value| {
            self.post.set(effect, name, value).unwrap();
            self.draw()
        });
        self.post.set(effect, name, before).unwrap();
    }

    fn sweep_bloom(&mut self, bloom: Bloom, sweeps: &[(&str, [f32; 2], u16)]) {
        let id = self.post.insert(0, bloom).into();
        // These sweeps draw thousands of frames, and a specialised pipeline draws them faster.
        self.post.compile().unwrap();
        for &(name, range, steps) in sweeps {
            self.sweep(id, name, range, steps, &format!("{:?} at {:?}", bloom.kernel, bloom.quality));
        }
        self.post.remove(id);
    }
}

const QUALITIES: [Quality; 2] = [Quality::High, Quality::Fast];

#[test]
fn natural_never_pops_at_720p() {
    let mut lamp = Lamp::new([1280, 720], 1000.0, Vec4::W);
    for quality in QUALITIES {
        let sweeps =
            [("radius", [1.0, 30.0], 10), ("falloff", [1.2, 3.0], 6), ("strength", [-0.001, 0.001], 1)];
        lamp.sweep_bloom(Bloom { quality, ..Bloom::NATURAL }, &sweeps);
    }
}

#[test]
fn no_kernel_pops_as_it_changes_level() {
    let mut lamp = Lamp::for_moving_taps([300, 170], Vec4::W);
    for (kernel, quality) in SMOOTH.into_iter().flat_map(|k| QUALITIES.map(|q| (k, q))) {
        let bloom = Bloom { kernel, quality, reference_height: None, ..Bloom::NATURAL };
        lamp.sweep_bloom(bloom, &[("radius", [0.3, 120.0], 40), ("stretch", [0.3, 24.0], 20)]);
    }
}

#[test]
fn no_parameter_of_any_effect_pops() {
    let (mut bright, mut gentle) =
        (Lamp::for_moving_taps([96, 64], grey(0.05)), Lamp::new([96, 64], 1.0, grey(0.3)));
    let glare = Bloom { kernel: Kernel::Glare, ..Bloom::default() };
    for effect in every_effect().into_iter().chain([glare.into()]) {
        // A warp reads in steps of 1/128 of a pixel, and a blur keeps its width in a half float. Such steps would
        // show beside a light of 1000.
        let has_fine_steps =
            ["crt", "distortion", "aberration", "depth-of-field", "motion-blur"].contains(&effect.kind());
        let lamp = if has_fine_steps { &mut gentle } else { &mut bright };
        lamp.post.set_look(&Look::default().with(effect).with(ToneMap::AGX));
        give_depth_and_motion(&lamp.gpu, &mut lamp.post);
        let id = lamp.post.ids().next().unwrap();
        // A tap of a streak either meets another surface or misses it, so a streak is smooth only where all moves alike.
        if id.kind() == "motion-blur" {
            let even = lamp.gpu.upload(&Picture::flat([1, 1], Vec4::splat(0.1)), HALF);
            lamp.post.set_texture(id, "velocity", Some(Layer::new(&even, HALF))).unwrap();
        }
        // A block's size is a whole number of pixels.
        let is_smooth =
            |parameter: &Parameter| parameter.count > 0 && !parameter.is_whole && id.kind() != "pixelate";
        for Parameter { name, range, .. } in lamp.post.parameters(id).to_vec().into_iter().filter(is_smooth) {
            lamp.sweep(id, &name, [*range.start(), *range.end()], 8, id.kind());
        }
    }
}

#[test]
fn alpha_does_not_pop_as_a_covering_glow_fades_in() {
    let mut lamp = Lamp::new([96, 64], 1000.0, Vec4::new(0.2, 0.1, 0.0, 0.1));
    let bloom = Bloom { alpha: Alpha::CoverGlow, reference_height: None, ..Bloom::NATURAL };
    lamp.sweep_bloom(bloom, &[("strength", [-0.1, 0.1], 4), ("radius", [0.5, 30.0], 10)]);
}

#[test]
fn nothing_pops_as_the_window_widens() {
    let Lamp { gpu, mut post, .. } = Lamp::new([64, 64], 1000.0, Vec4::W);
    let bloom = post.insert(0, Bloom::NATURAL);
    // Glare's tail moves to the next level between these widths.
    let scene = light([280, 144], [110, 60], [24, 24], Vec3::splat(1000.0));
    for (kernel, quality) in SMOOTH.into_iter().flat_map(|k| QUALITIES.map(|q| (k, q))) {
        *post.get_mut(bloom).unwrap() = Bloom { kernel, quality, reference_height: None, ..Bloom::NATURAL };
        let pictures: Vec<_> = (250..280)
            .map(|width| {
                let size = [width, 144];
                through(&gpu, &mut post, &scene.crop([0, 0], size), [HALF, Rgba8Unorm], size)
                    .crop([0, 0], [250, 144])
            })
            .collect();
        for (width, pair) in (250..).zip(pictures.windows(2)) {
            near!(
                code_difference(&pair[0], &pair[1]),
                0,
                f64::from(MOST_CODES),
                "{kernel:?} {quality:?} at {width}"
            );
        }
    }
}
