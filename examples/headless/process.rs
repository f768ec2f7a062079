//! One file through a chain.

use std::path::Path;

use anyhow::{Result, ensure};
use common::{Gpu, Picture, Range};
use glam::{Mat4, Vec4};
use wgpu_bloom::wgpu::TextureFormat;
use wgpu_bloom::{DepthOfField, Encoding, Format, HdrDisplay, Layer, PostChain, Target, Transparency};

use crate::cli::Args;
use crate::files::{self, Kind};

const SCENE: TextureFormat = TextureFormat::Rgba32Float;

pub fn run(input: &Path, output: &Path, args: &Args) -> Result<()> {
    let flags = &args.display;
    let kind = match Kind::of(output)? {
        Kind::Png if flags.peak.is_some() => Kind::PqPng,
        kind => kind,
    };
    let gpu = Gpu::new()?;
    println!("adapter: {}", gpu.name());
    let (picture, range) = files::load(input, &gpu.device.limits())?;
    let look =
        crate::look::from_flags(args, range == Range::Hdr && (kind != Kind::Exr || flags.peak.is_some()))?;
    let (size, limit) = (flags.size.unwrap_or(picture.size()), gpu.device.limits().max_texture_dimension_2d);
    ensure!(
        size.iter().all(|side| *side <= limit),
        "--size is past this device's limit of {limit} pixels a side"
    );

    let has_alpha = picture.pixels.iter().any(|pixel| pixel.w < 1.0);
    let transparency = match (kind, range) {
        (Kind::Exr, _) if has_alpha && flags.transparent => Transparency::Premultiplied,
        _ if !has_alpha || kind == Kind::Exr => Transparency::Opaque,
        (_, Range::Display) if !flags.transparent => Transparency::Masked,
        // An HDR file may have flames, whose alpha is 0. A PNG shows them only if alpha rises.
        _ => Transparency::Straight,
    };
    let float = if gpu.can_draw_to(SCENE) { SCENE } else { TextureFormat::Rgba16Float };
    let format = match kind {
        Kind::Png => TextureFormat::Rgba8Unorm.into(),
        Kind::PqPng => Format { view: float, encoding: Encoding::Pq },
        Kind::Exr => float.into(),
    };
    let mut post = PostChain::new(&gpu.device, SCENE, Target { transparency, ..format.into() })?;
    post.set_look(&look);
    post.set_dither(!flags.no_dither);
    post.set_scaling(flags.scaling.unwrap_or_default());
    post.set_fit(flags.fit.unwrap_or_default());
    if let Some(peak) = flags.peak {
        let paper_white = flags.paper_white.unwrap_or(HdrDisplay::default().paper_white);
        post.set_display(HdrDisplay { paper_white, peak });
    }

    // At 8K each copy of the picture is half a gigabyte, so each goes as soon as the next is made.
    let scene = gpu.upload(&picture, SCENE);
    drop(picture);
    match files::load_distances(input, &gpu.device.limits())? {
        Some(distances) => set_distances(&gpu, &mut post, distances),
        None if look.get::<DepthOfField>().is_some() => {
            eprintln!("warning: depth-of-field does nothing without an OpenEXR file that has a Z channel")
        }
        None => {}
    }
    let target = gpu.target(size, format.view);
    gpu.submit(|encoder| post.render(encoder, &scene, &target))?;
    drop((scene, post));
    gpu.wait()?;
    let result = gpu.download(&target)?;
    drop(target);
    files::save(output, kind, &result)
}

/// Turns distances into the depth buffer of a camera that is reversed and has no far plane.
fn set_distances(gpu: &Gpu, post: &mut PostChain, mut distances: Picture) {
    const NEAR_PLANE: f32 = 1e-3;
    /// Where they drew nothing, renderers write 0, infinity or some number as large as this.
    const SKY: f32 = 1e9;
    for pixel in &mut distances.pixels {
        // Some write view space's z, which is negative.
        let distance = pixel.x.abs();
        pixel.x = if distance > 0.0 && distance < SKY { NEAR_PLANE / distance.max(NEAR_PLANE) } else { 0.0 };
    }
    post.set_depth(Some(Layer::new(&gpu.upload(&distances, SCENE), SCENE)));
    // A file does not tell its field of view, so this takes that of a 50 mm lens.
    let (across, up) = (50.0 / 18.0, 50.0 / 18.0 * distances.width as f32 / distances.height as f32);
    let projection = Mat4::from_cols(across * Vec4::X, up * Vec4::Y, Vec4::NEG_W, NEAR_PLANE * Vec4::Z);
    post.set_camera(Mat4::IDENTITY.to_cols_array_2d(), projection.to_cols_array_2d());
}
