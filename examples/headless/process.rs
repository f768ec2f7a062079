//! One file through a chain.

use std::path::Path;

use anyhow::{Result, ensure};
use common::{Gpu, Range};
use wgpu_bloom::wgpu::TextureFormat;
use wgpu_bloom::{Encoding, Format, HdrDisplay, PostChain, Target, Transparency};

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
    let target = gpu.target(size, format.view);
    gpu.submit(|encoder| post.render(encoder, &scene, &target))?;
    drop((scene, post));
    gpu.wait()?;
    let result = gpu.download(&target)?;
    drop(target);
    files::save(output, kind, &result)
}
