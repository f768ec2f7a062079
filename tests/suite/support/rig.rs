//! One face for `BloomPass` and a chain of one bloom, by each way into a frame.

use common::{Gpu, Picture, measure};
use wgpu_bloom::wgpu::{self, CommandEncoder, TextureFormat};
use wgpu_bloom::*;

use super::{HALF, gpu};

/// Bloom, alone or as a chain's only effect.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant)]
pub enum Post {
    Pass(BloomPass),
    Chain(PostChain, Handle<Bloom>),
}

/// Calls a method that the pass and the chain both have.
macro_rules! either {
    ($post:expr, $($call:tt)+) => {
        match $post {
            $crate::support::Post::Pass(pass) => pass.$($call)+,
            $crate::support::Post::Chain(chain, _) => chain.$($call)+,
        }
    };
}
pub(crate) use either;

impl Post {
    pub fn chain(mut chain: PostChain) -> Self {
        let handle = chain.add(Bloom::default());
        Self::Chain(chain, handle)
    }

    pub fn set(&mut self, bloom: Bloom) {
        match self {
            Self::Pass(pass) => *pass.params_mut() = bloom,
            Self::Chain(chain, handle) => *chain.get_mut(*handle).unwrap() = bloom,
        }
    }

    pub fn set_layers(&mut self, selective: Option<Layer>, dirt: Option<Layer>) {
        match self {
            Self::Pass(pass) => {
                pass.set_selective_source(selective);
                pass.set_lens_dirt(dirt);
            }
            Self::Chain(chain, handle) => {
                chain.set_selective_source(*handle, selective);
                chain.set_lens_dirt(*handle, dirt);
            }
        }
    }

    pub fn prepare(
        &mut self,
        encoder: &mut CommandEncoder,
        scene: impl Into<Region>,
        size: [u32; 2],
    ) -> Result<(), Error> {
        match self {
            Self::Pass(pass) => pass.prepare(encoder, scene),
            Self::Chain(chain, _) => chain.prepare_for(encoder, scene, size),
        }
    }
}

/// The ways into a host's frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Render,
    InPlace,
    HostPass,
    /// The same, and a `BloomPass` too is told the viewport's size.
    ToldHostPass,
}

pub const WAYS: [Way; 3] = [Way::Render, Way::InPlace, Way::HostPass];

#[derive(Clone)]
pub struct Rig {
    pub gpu: Gpu,
    pub post: Post,
    formats: [TextureFormat; 2],
}

impl Rig {
    /// A pass on half floats.
    pub fn new() -> Self {
        Self::pass(&gpu(), HALF.into(), HALF.into())
    }

    pub fn pass(gpu: &Gpu, scene: Format, output: Target) -> Self {
        let mut pass = BloomPass::new(&gpu.device, scene, output).unwrap();
        pass.set_dither(false);
        Self { gpu: gpu.clone(), post: Post::Pass(pass), formats: [scene.view, output.format.view] }
    }

    /// The pass and the chain, without dither.
    pub fn both(gpu: &Gpu, scene: impl Into<Format>, output: impl Into<Target>) -> [Self; 2] {
        let (scene, output) = (scene.into(), output.into());
        let pass = Self::pass(gpu, scene, output);
        let mut chain = PostChain::new(&gpu.device, scene, output).unwrap();
        chain.set_dither(false);
        [pass.clone(), Self { post: Post::chain(chain), ..pass }]
    }

    pub fn run(&mut self, bloom: Bloom, scene: &Picture) -> Picture {
        self.run_by(Way::Render, bloom, scene)
    }

    pub fn glow(&mut self, bloom: Bloom, scene: &Picture) -> Picture {
        measure::minus(&self.run(bloom, scene), scene)
    }

    pub fn run_by(&mut self, way: Way, bloom: Bloom, scene: &Picture) -> Picture {
        self.post.set(bloom);
        self.draw(way, &self.gpu.upload(scene, self.formats[0]), scene.size())
    }

    pub fn draw(&mut self, way: Way, scene: &wgpu::TextureView, size: [u32; 2]) -> Picture {
        let output = if way == Way::InPlace { scene.clone() } else { self.gpu.target(size, self.formats[1]) };
        let post = &mut self.post;
        let recorded = self.gpu.submit(|encoder| match way {
            Way::Render => either!(post, render(encoder, scene, &output)),
            Way::InPlace => either!(post, render_in_place(encoder, scene)),
            Way::HostPass | Way::ToldHostPass => {
                match way {
                    Way::ToldHostPass => either!(&mut *post, prepare_for(encoder, scene, size))?,
                    _ => post.prepare(encoder, scene, size)?,
                }
                either!(post, composite(&mut common::begin_pass(encoder, &output, None, None)))
            }
        });
        recorded.unwrap();
        self.gpu.download(&output).unwrap()
    }
}
