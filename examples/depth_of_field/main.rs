//! An effect of several passes, written outside the crate: depth of field.
//!
//! `effect.rs` and `effect.wgsl` are the effect. This file is its host, and writes out/depth-of-field.png.

mod effect;
#[cfg(test)]
mod tests;

use anyhow::Result;
use common::{FULL_SCREEN, Gpu, Picture, Pipeline};
use effect::{DEPTH, DepthOfField};
use wgpu_bloom::wgpu::{TextureDescriptor, TextureFormat, TextureUsages, TextureView};
use wgpu_bloom::{Bloom, Layer, PostChain, ToneMap};

const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
/// The camera's near and far planes, in metres.
const PLANES: [f32; 2] = [0.5, 200.0];

fn main() -> Result<()> {
    const SIZE: [u32; 2] = [1280, 720];
    const PATH: &str = "out/depth-of-field.png";
    let gpu = Gpu::new()?;
    let [color, depth] = draw(&gpu, include_str!("scene.wgsl"), SIZE);

    let mut post = PostChain::new(&gpu.device, COLOR_FORMAT, TextureFormat::Rgba8UnormSrgb)?;
    let lens = post.add(DepthOfField { focus: 5.8, blur: 20.0, planes: PLANES });
    post.set_texture(lens, DEPTH, Some(Layer::new(&depth, DEPTH_FORMAT)))?;
    post.add(Bloom::NATURAL);
    post.add(ToneMap { exposure: 1.6, ..ToneMap::BLENDER_AGX });

    let output = gpu.target(SIZE, TextureFormat::Rgba8UnormSrgb);
    gpu.submit(|encoder| post.render(encoder, &color, &output))?;
    let Picture { width, height, pixels } = gpu.download(&output)?;
    let bytes = pixels.iter().flat_map(|pixel| (pixel.truncate() * 255.0).round().as_u8vec3().to_array());
    std::fs::create_dir_all("out")?;
    image::save_buffer(PATH, &bytes.collect::<Vec<_>>(), width, height, image::ColorType::Rgb8)?;
    println!("wrote {PATH}");
    Ok(())
}

/// The colour and depth from a fragment shader that returns `pixel_at(light, distance)`.
fn draw(gpu: &Gpu, fragment: &str, size: [u32; 2]) -> [TextureView; 2] {
    let [near, far] = PLANES;
    let wgsl = format!(
        "{FULL_SCREEN}
        const FAR = {far}f;
        struct Pixel {{ @location(0) color: vec4f, @builtin(frag_depth) depth: f32 }}
        fn pixel_at(light: vec3f, distance: f32) -> Pixel {{
            // A depth of 1 would fail the depth test.
            return Pixel(vec4f(light, 1.0), min((1.0 - {near} / distance) * FAR / (FAR - {near}), 0.999999));
        }}
        {fragment}"
    );
    let pipeline = Pipeline { depth: Some(DEPTH_FORMAT), ..Pipeline::new(&wgsl, COLOR_FORMAT) };
    // The effect reads the depth buffer, so that needs `TEXTURE_BINDING` too.
    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
    let [color, depth] = [COLOR_FORMAT, DEPTH_FORMAT]
        .map(|format| gpu.create(&TextureDescriptor { usage, ..Gpu::descriptor(size, format) }));
    gpu.submit(|encoder| {
        let mut pass = common::begin_pass(encoder, &color, None, Some(&depth));
        pass.set_pipeline(&pipeline.build(&gpu.device));
        pass.draw(0..3, 0..1);
    });
    [color, depth]
}
