//! One frame of bloom, step by step.

use anyhow::Result;
use common::Picture;
use common::scenes::{FORMAT, Scene};
use glam::{UVec2, Vec2, Vec3};
use wgpu_bloom::wgpu::TextureView;
use wgpu_bloom::*;

use crate::studio::{HALF_HD, Studio};

/// It halves exactly, as many times as there are levels.
const SIZE: [u32; 2] = [1024, 576];
const LEVELS: u32 = 6;
const BLOOM: Bloom =
    Bloom { kernel: Kernel::Glare, threshold: 1.0, strength: 0.25, radius: 6.0, ..Bloom::ARCADE };
const CURVE: ToneMap = ToneMap::AGX;

pub fn run(studio: &Studio) -> Result<()> {
    default_bloom(studio)?;
    glare(studio)
}

/// A corner of the vector game, enlarged so that the glow's texels show.
fn default_bloom(studio: &Studio) -> Result<()> {
    const CORNER: [u32; 2] = [52, 220];
    const CROP: [u32; 2] = [120, 90];
    let gpu = &studio.gpu;
    let crop = gpu.download(&studio.scene(Scene::Vectors, HALF_HD))?.crop(CORNER, CROP);
    let (scene, mut bloom) = (gpu.upload(&crop, FORMAT), BloomPass::new(&gpu.device, FORMAT, FORMAT)?);
    let bright = crop.map(|pixel| Vec3::from(Bloom::default().bright_part(pixel.truncate())).extend(1.0));
    let bright = gpu.upload(&bright.shrunk(2), FORMAT);
    let sum = gpu.target(CROP, FORMAT);
    gpu.submit(|encoder| bloom.render(encoder, &scene, &sum).and_then(|()| bloom.prepare(encoder, &scene)))?;

    let stages = [
        (Region::from(&scene), "scene"),
        ((&bright).into(), "bright part"),
        (without_margin(bloom.glow()?), "glow"),
        ((&sum).into(), "sum"),
    ];
    let cells = stages.map(|(image, caption)| {
        let mut enlarge = studio.chain();
        enlarge.set_scaling(Scaling::Nearest);
        Ok(studio.shoot(enlarge, image, CROP.map(|side| 3 * side), caption)?.map(|pixel| pixel.with_w(1.0)))
    });
    studio.sheet("stages-default", 4, cells)
}

fn without_margin(Glow { view, uv_scale, .. }: Glow) -> Region {
    let with_margin = UVec2::new(view.texture().width(), view.texture().height());
    let size = (with_margin.as_vec2() * Vec2::from(uv_scale)).round().as_uvec2();
    Region::new(&view, [0, 0], size.into())
}

fn glare(studio: &Studio) -> Result<()> {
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
    let as_added = ToneMap { exposure: BLOOM.strength, ..CURVE };
    save("stages-glow", Look::default().with(as_added), without_margin(bloom.glow()?))?;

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
