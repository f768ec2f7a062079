//! The effects of depth and time: the harbour's colours under the villa's depth, from a camera that is running.

use anyhow::Result;
use common::Gpu;
use common::bench::{Track, Way};
use common::scenes::{DEPTH_FORMAT, FORMAT, Painter, Scene, Viewpoint};
use wgpu_bloom::wgpu::TextureView;
use wgpu_bloom::*;

use crate::table;

const VIEWPOINT: Viewpoint = Viewpoint::IN_THE_ROOM;

pub fn villa_depth(gpu: &Gpu, size: [u32; 2]) -> TextureView {
    let mut villa = Painter::new(&gpu.device, Scene::Villa);
    let [unused, depth] = [FORMAT, DEPTH_FORMAT].map(|format| gpu.target(size, format));
    villa.viewpoint = Some(VIEWPOINT);
    gpu.submit(|encoder| villa.draw_with_depth(encoder, [&unused, &depth], 0.0));
    depth
}

/// What to do before each frame. The camera steps forwards and back again, so that every frame has the same motion.
pub fn running() -> impl FnMut(&mut PostChain) {
    let mut viewpoints = [VIEWPOINT.a_frame_earlier(), VIEWPOINT].into_iter().cycle();
    move |post| {
        let viewpoint = viewpoints.next().unwrap_or(VIEWPOINT);
        post.advance(1.0 / 60.0);
        post.set_camera(viewpoint.view(), viewpoint.projection());
    }
}

pub fn print(gpu: &Gpu, track: &Track) -> Result<()> {
    let villa = villa_depth(gpu, track.size);
    let [unused, sky] = [FORMAT, DEPTH_FORMAT].map(|format| gpu.target(track.size, format));
    gpu.submit(|encoder| drop(common::begin_pass(encoder, &unused, None, Some(&sky))));
    let row = |look: Look, quality, depth: &TextureView| {
        let mut post = PostChain::new(&gpu.device, FORMAT, FORMAT)?;
        post.set_look(&look);
        post.set_quality(quality);
        post.set_depth(Some(Layer::new(depth, DEPTH_FORMAT)));
        anyhow::Ok(track.each_frame(post, Way::Render(&track.scene), FORMAT, running()))
    };
    let lens = |blur| Look::default().with(DepthOfField { focus: 4.0, blur, ..DepthOfField::default() });
    let shutter = || Look::default().with(MotionBlur::default());
    table(vec![
        ("plain copy", row(Look::default(), Quality::High, &villa)?),
        ("`DepthOfField`, blur 16", row(lens(16.0), Quality::High, &villa)?),
        ("the same, `Fast`", row(lens(16.0), Quality::Fast, &villa)?),
        ("`DepthOfField`, blur 64", row(lens(64.0), Quality::High, &villa)?),
        ("`MotionBlur`", row(shutter(), Quality::High, &villa)?),
        ("the same, `Fast`", row(shutter(), Quality::Fast, &villa)?),
        ("`Trails`", row(Look::default().with(Trails::default()), Quality::High, &villa)?),
    ])?;
    for radius in [4.0, 8.0, 13.0, 16.0, 32.0, 64.0] {
        println!("With all of the picture at a radius of {radius}:");
        table(vec![
            ("`DepthOfField`", row(lens(radius), Quality::High, &sky)?),
            ("the same, `Fast`", row(lens(radius), Quality::Fast, &sky)?),
        ])?;
    }
    Ok(())
}
