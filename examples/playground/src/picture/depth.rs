//! The depth of a scene that has any.

use common::scenes::{DEPTH_FORMAT, Viewpoint};
use wgpu_bloom::wgpu::TextureView;
use wgpu_bloom::{Layer, PostChain};

#[derive(Clone, PartialEq)]
pub struct Depth {
    pub view: TextureView,
    pub viewpoint: Viewpoint,
}

impl Depth {
    pub fn give_to(depth: Option<&Self>, chain: &mut PostChain) {
        chain.set_depth(depth.map(|depth| Layer::new(&depth.view, DEPTH_FORMAT)));
        if let Some(Self { viewpoint, .. }) = depth {
            chain.set_camera(viewpoint.view(), viewpoint.projection());
        }
    }
}
