//! One file through a chain.

use std::path::Path;

use anyhow::Result;
use common::{Gpu, Range};
use glam::Vec4;
use wgpu_bloom::wgpu::TextureFormat;
use wgpu_bloom::{Crt, Curve, Kernel, Layer, Pixelate, PostChain, ToneMap, Vignette};

use crate::cli::{Flags, Link};
use crate::files;

pub fn run(input: &Path, output: &Path, flags: &Flags) -> Result<()> {
    let to = files::range_of(output)?;
    let gpu = Gpu::new()?;
    println!("adapter: {}", gpu.name());
    let (mut picture, from) = files::load(input, &gpu.device.limits())?;

    // A PNG's colour stays straight if it can, so that nothing is lost where alpha is low.
    let stays_straight = from == Range::Display && to == Range::Display && !flags.transparent;
    let mut visible = None;
    if from == Range::Display {
        // Viewers blend a PNG's codes, and an EXR's light.
        let premultiplied = picture.map(|pixel| {
            if to == Range::Display { decode(premultiply(pixel)) } else { premultiply(decode(pixel)) }
        });
        let has_alpha = picture.pixels.iter().any(|pixel| pixel.w < 1.0);
        (picture, visible) = if stays_straight && has_alpha {
            (picture.map(decode), Some(premultiplied))
        } else {
            (premultiplied, None)
        };
    }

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
            Link::Bloom => {
                let handle = post.add(bloom);
                // Colour that alpha hides must not glow.
                let layer = visible
                    .take()
                    .map(|visible| Layer::new(&gpu.upload(&visible, scene_format), scene_format));
                post.set_selective_source(handle, layer);
            }
        }
    }

    let target = gpu.target(picture.size(), output_format);
    gpu.submit(|encoder| post.render(encoder, &gpu.upload(&picture, scene_format), &target))?;
    let result = gpu.download(&target)?;
    files::save(
        output,
        &if to == Range::Display && !stays_straight { result.map(straighten) } else { result },
    )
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

fn decode(pixel: Vec4) -> Vec4 {
    pixel.truncate().map(common::srgb_decode).extend(pixel.w)
}

fn premultiply(pixel: Vec4) -> Vec4 {
    (pixel.truncate() * pixel.w).extend(pixel.w)
}

/// Straight alpha cannot hold light that is brighter than its alpha, such as a flame's, so there
/// alpha rises.
fn straighten(pixel: Vec4) -> Vec4 {
    let alpha = pixel.max_element();
    if alpha > 0.0 { (pixel.truncate() / alpha).extend(alpha) } else { pixel }
}
