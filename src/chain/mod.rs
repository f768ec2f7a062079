//! Effects in the order given, fused into as few draws as they allow.

mod bloom_link;
mod fuse;
mod handle;
mod list;
mod render;

use std::sync::{Arc, OnceLock};

pub use handle::{EffectId, Handle};

use crate::bloom::{BloomNode, Pipelines};
use crate::effects::Link;
use crate::error::Result;
use crate::gpu::{Format, Renderer, Target};
use crate::wgpu;

/// Bloom, tone mapping and looks, in any order.
///
/// Effects run in the order given. Each run of them that reads one position per pixel, with
/// bloom's composite at its head, is one draw. Pipelines depend only on that order and the target:
/// changing a parameter, or switching an effect off or on, never compiles.
///
/// It enters a host's frame as [`BloomPass`](crate::BloomPass) does. A clone copies the effects,
/// takes the same handles, shares the pipelines, and has its own textures.
#[derive(Clone, Debug)]
pub struct PostChain {
    entries: Vec<Entry>,
    fused: fuse::Fused,
    dither: bool,
    bloom_pipelines: Arc<OnceLock<Pipelines>>,
    renderer: Renderer,
}

#[derive(Debug)]
struct Entry {
    id: EffectId,
    effect: Box<dyn Link>,
    enabled: bool,
    /// Stays empty unless the effect is bloom.
    node: BloomNode,
}

impl Clone for Entry {
    fn clone(&self) -> Self {
        Self { effect: self.effect.boxed(), node: self.node.clone(), ..*self }
    }
}

impl PostChain {
    /// An empty chain, which only converts and scales. The formats are as for
    /// [`BloomPass::new`](crate::BloomPass::new).
    pub fn new(device: &wgpu::Device, scene: impl Into<Format>, output: impl Into<Target>) -> Result<Self> {
        let renderer = Renderer::new(device, scene.into(), output.into())?;
        Ok(Self {
            entries: Vec::new(),
            fused: Default::default(),
            dither: true,
            bloom_pipelines: Arc::default(),
            renderer,
        })
    }
}
