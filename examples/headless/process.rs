//! One file through a chain.

use std::path::Path;

use anyhow::Result;
use common::{Gpu, Range};
use glam::Vec4;
use wgpu_bloom::wgpu::TextureFormat;
use wgpu_bloom::{Crt, Curve, Kernel, Pixelate, PostChain, ToneMap, Vignette};

use crate::cli::{Flags, Link};
use crate::files;

pub fn run(input: &Path, output: &Path, flags: &Flags) -> Result<()> {
    let to = files::range_of(output)?;
    let gpu = Gpu::new()?;
    println!("adapter: {}", gpu.name());
    let (picture, from) = files::load(input, &gpu.device.limits())?;

    let bloom = flags.bloom();
    let scene_format = if bloom.kernel == Kernel::RingOnePass {
        TextureFormat::Rgba16Float
    } else {
        TextureFormat::Rgba32Float
    };
    let output_format = match to {
        Range::Display => TextureFormat::Rgba8Unorm,
        Range::Hdr if gpu.can_draw_to(TextureFormat::Rgba32Float) => TextureFormat::Rgba32Float,
        Range::Hdr => TextureFormat::Rgba16Float,
    };
    let mut post = PostChain::new(&gpu.device, scene_format, output_format)?;
    post.set_dither(!flags.no_dither);
    let (links, tone_map) = links(flags, from == Range::Hdr && to == Range::Display);
    for link in links {
        match link {
            Link::Pixelate => _ = post.add(Pixelate::default()),
            Link::Tonemap => _ = post.add(tone_map),
            Link::Vignette => _ = post.add(Vignette::default()),
            Link::Crt => _ = post.add(Crt::default()),
            Link::Bloom => _ = post.add(bloom),
        }
    }

    // At 8K each copy of the picture is half a gigabyte, so each goes as soon as the next is made.
    let size = picture.size();
    let scene = gpu.upload(&picture, scene_format);
    drop(picture);
    let target = gpu.target(size, output_format);
    gpu.submit(|encoder| post.render(encoder, &scene, &target))?;
    drop((scene, post));
    gpu.wait()?;
    let mut result = gpu.download(&target)?;
    drop(target);

    if to == Range::Display {
        result.pixels.iter_mut().for_each(|pixel| *pixel = straighten(*pixel));
    }
    files::save(output, &result)
}

/// The chain that the flags ask for. Tone mapping that is needed but not placed follows bloom.
fn links(flags: &Flags, must_compress: bool) -> (Vec<Link>, ToneMap) {
    let mut links = if flags.chain.is_empty() { vec![Link::Bloom] } else { flags.chain.clone() };
    let is_placed = links.contains(&Link::Tonemap);
    let curve = flags.curve().unwrap_or(if is_placed || must_compress { Curve::AgX } else { Curve::None });
    let tone_map = ToneMap { curve, exposure: flags.exposure.unwrap_or(1.0) };
    if !is_placed && tone_map != ToneMap::NONE {
        let after_bloom = links.iter().rposition(|link| *link == Link::Bloom).map_or(0, |index| index + 1);
        links.insert(after_bloom, Link::Tonemap);
    }
    (links, tone_map)
}

/// Straight alpha cannot hold light that is brighter than its alpha, such as a flame's, so there
/// alpha rises.
fn straighten(pixel: Vec4) -> Vec4 {
    let alpha = pixel.max_element();
    if alpha > 0.0 { (pixel.truncate() / alpha).extend(alpha) } else { pixel }
}
