//! A game that has had code pasted into it from the playground. The test in `src/rust` writes that
//! code to the folder that `PASTED` names, runs this, and reads back the pictures.

#![deny(warnings)]

use std::path::Path;

use common::Gpu;
use common::scenes::{FORMAT, Scene};
use wgpu_bloom::wgpu::TextureFormat;
use wgpu_bloom::{Error, Layer, PostChain};

include!(concat!(env!("PASTED"), "/pasted.rs"));

fn main() -> anyhow::Result<()> {
    let (gpu, folder) = (Gpu::new()?, Path::new(env!("PASTED")));
    let (dirt, _) = common::decode(&std::fs::read(folder.join("lens-dirt.png"))?, &gpu.device.limits())?;
    let dirt = gpu.upload(&dirt.map(|pixel| pixel.map(common::srgb_encode)), TextureFormat::Rgba8UnormSrgb);
    let dirt = Layer::new(&dirt, TextureFormat::Rgba8UnormSrgb);
    let (scene, output) =
        (Scene::Harbour.still(&gpu, [160, 90]), gpu.target([240, 135], TextureFormat::Rgba8Unorm));
    let empty = PostChain::new(&gpu.device, FORMAT, TextureFormat::Rgba8Unorm)?;
    for index in 0..COUNT {
        let mut post = empty.clone();
        set_look(index, &mut post, &dirt)?;
        gpu.submit(|encoder| post.render(encoder, &scene, &output))?;
        let channels = gpu.download(&output)?.pixels.into_iter().flat_map(|pixel| pixel.to_array());
        let codes: Vec<_> = channels.map(|channel| (channel * 255.0).round() as u8).collect();
        std::fs::write(folder.join(index.to_string()), codes)?;
    }
    Ok(())
}
