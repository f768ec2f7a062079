//! One frame of bloom, step by step. Every picture has the same tone curve.

use anyhow::Result;
use common::Picture;
use common::scenes::{FORMAT, Scene};
use glam::{UVec2, Vec2, Vec3};
use wgpu_bloom::wgpu::TextureView;
use wgpu_bloom::*;

use crate::studio::Studio;

/// It halves exactly, as many times as there are levels.
const SIZE: [u32; 2] = [1024, 576];
const LEVELS: u32 = 6;
const BLOOM: Bloom =
    Bloom { kernel: Kernel::Glare, threshold: 1.0, strength: 0.25, radius: 6.0, ..Bloom::ARCADE };
const CURVE: ToneMap = ToneMap::AGX;

pub fn run(studio: &Studio) -> Result<()> {
    let gpu = &studio.gpu;
    let save = |name, look: Look, image: Region| {
        let picture = studio.shoot(studio.with_look(&look), image, SIZE, "")?;
        // A glow covers nothing, so its alpha is 0.
        studio.save(name, &picture.map(|pixel| pixel.with_w(1.0)))
    };
    let scene = studio.scene(Scene::Harbour, SIZE);
    save("stages-scene", Look::default().with(CURVE), Region::from(&scene))?;

    // The shader applies this same formula to each pixel as it draws the first level.
    let bright =
        gpu.download(&scene)?.map(|pixel| Vec3::from(BLOOM.bright_part(pixel.truncate())).extend(1.0));
    let bright = gpu.upload(&bright, FORMAT);
    save("stages-prefilter", Look::default().with(CURVE), Region::from(&bright))?;

    studio.sheet("stages-levels", 3, (1..=LEVELS).map(|number| level(studio, &bright, number)))?;

    let mut bloom = BloomPass::new(&gpu.device, FORMAT, FORMAT)?;
    *bloom.params_mut() = BLOOM;
    gpu.submit(|encoder| bloom.prepare(encoder, &scene))?;
    let Glow { view, uv_scale, .. } = bloom.glow()?;
    let with_margin = UVec2::new(view.texture().width(), view.texture().height());
    let size = (with_margin.as_vec2() * Vec2::from(uv_scale)).round().as_uvec2();
    let as_added = ToneMap { exposure: BLOOM.strength, ..CURVE };
    save("stages-glow", Look::default().with(as_added), Region::new(&view, [0, 0], size.into()))?;

    save("stages-result", Look::default().with(BLOOM).with(CURVE), Region::from(&scene))
}

/// A stand-in for a level of the pyramid, which the crate keeps to itself. It has that level's size
/// and blur, and is enlarged so that its texels show.
fn level(studio: &Studio, bright: &TextureView, number: u32) -> Result<Picture> {
    let (gpu, pitch) = (&studio.gpu, 1 << number);
    let size @ [width, height] = SIZE.map(|side| side / pitch);
    // The pyramid's filter has a variance of a third of a texel squared. Shrinking gives a twelfth,
    // and this Gaussian the other quarter.
    let mut shrink = PostChain::new(&gpu.device, FORMAT, FORMAT)?;
    shrink.add(Bloom { radius: pitch as f32 / 2.0, reference_height: None, ..Bloom::BLUR });
    let level = gpu.target(size, FORMAT);
    gpu.submit(|encoder| shrink.render(encoder, bright, &level))?;

    let mut enlarge = studio.with_look(&Look::default().with(CURVE));
    enlarge.set_scaling(Scaling::Nearest);
    studio.shoot(enlarge, &level, SIZE.map(|side| side / 2), &format!("level {number}, {width}x{height}"))
}
