//! An effect of several passes, written outside the crate and kept in a look file: light shafts.
//!
//! `effect.rs` and `effect.wgsl` are the effect. This file is its host, and writes out/light-shafts.png.

mod effect;
#[cfg(test)]
mod tests;

use anyhow::{Context, Result};
use common::scenes::{DEPTH_FORMAT, FORMAT, Painter, Scene, Viewpoint};
use common::{Gpu, Picture};
use effect::LightShafts;
use glam::{vec2, vec3};
use wgpu_bloom::wgpu::TextureFormat::Rgba8UnormSrgb;
use wgpu_bloom::{Layer, Look, PostChain};

fn main() -> Result<()> {
    const SIZE: [u32; 2] = [1280, 720];
    const PATH: &str = "out/light-shafts.png";
    const BEHIND_A_SCREEN: Viewpoint =
        Viewpoint { eye: vec3(1.6, 1.45, -3.0), focal_length: 1.15, shift: vec2(0.12, 0.04) };
    let gpu = Gpu::new()?;

    // From here on, look files can name the effect.
    Look::register::<LightShafts>();
    let mut post = PostChain::new(&gpu.device, FORMAT, Rgba8UnormSrgb)?;
    post.set_look(&include_str!("look.json").parse()?);

    // The villa stands in for a game's renderer. All that matters here is that it draws colour and depth.
    let [scene, depth, output] =
        [FORMAT, DEPTH_FORMAT, Rgba8UnormSrgb].map(|format| gpu.target(SIZE, format));
    let (mut villa, camera) = (Painter::new(&gpu.device, Scene::Villa), BEHIND_A_SCREEN);
    villa.viewpoint = Some(camera);
    gpu.submit(|encoder| villa.draw_with_depth(encoder, [&scene, &depth], 0.0));

    post.set_depth(Some(Layer::new(&depth, DEPTH_FORMAT)));
    post.set_camera(camera.view(), camera.projection());
    let shafts = post.find::<LightShafts>().context("the look has no light shafts")?;
    post.set(shafts, "sun", camera.uv_of(Viewpoint::SUN))?;
    gpu.submit(|encoder| post.render(encoder, &scene, &output))?;

    let Picture { width, height, pixels } = gpu.download(&output)?;
    let bytes = pixels.iter().flat_map(|pixel| (pixel.truncate() * 255.0).round().as_u8vec3().to_array());
    std::fs::create_dir_all("out")?;
    image::save_buffer(PATH, &bytes.collect::<Vec<_>>(), width, height, image::ColorType::Rgb8)?;
    println!("wrote {PATH}");
    Ok(())
}
