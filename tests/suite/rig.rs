//! What the tests share: a device, frames to feed it, and one face for the pass and the chain.

use common::{Gpu, Picture, measure};
use glam::{Vec3, Vec4};
use wgpu_bloom::wgpu::{self, CommandEncoder, TextureFormat};
use wgpu_bloom::*;

pub const HALF: TextureFormat = TextureFormat::Rgba16Float;
pub const SMOOTH: [Kernel; 3] = [Kernel::Ring, Kernel::Gaussian, Kernel::Glare];
pub const KERNELS: [Kernel; 4] = [Kernel::Ring, Kernel::Gaussian, Kernel::Glare, Kernel::RingOnePass];
pub const ODD: [u32; 2] = [257, 129];

/// Fails unless `value` is within `tolerance` of `right`.
macro_rules! near {
    ($value:expr, $right:expr, $tolerance:expr, $($context:tt)+) => {{
        let (value, right) = (f64::from($value), f64::from($right));
        assert!((value - right).abs() <= $tolerance, "{value} is not {right} ± {}: {}", $tolerance, format!($($context)+));
    }};
}
pub(crate) use near;

/// WebGL2's limits, but for texture size, and no optional features.
pub fn least_device(adapter: wgpu::Adapter) -> Gpu {
    crate::portability::check_every_shader();
    let limits = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
    Gpu::on(adapter, wgpu::Features::empty(), limits).unwrap()
}

pub fn gpu() -> Gpu {
    least_device(Gpu::adapter(None).unwrap())
}

/// Threshold 0, strength 1, additive.
pub fn plain(kernel: Kernel, radius: f32) -> Bloom {
    Bloom { kernel, radius, threshold: 0.0, strength: 1.0, ..Bloom::default() }
}

/// Every path through bloom: each kernel, with and without a threshold, and both qualities.
pub fn every_bloom() -> impl Iterator<Item = Bloom> {
    let natural = Bloom { radius: 4.0, reference_height: None, ..Bloom::NATURAL };
    let thresholded = KERNELS.map(|kernel| Bloom { kernel, radius: 4.0, ..Bloom::default() });
    let fast = [natural, thresholded[0]].map(|bloom| Bloom { quality: Quality::Fast, ..bloom });
    thresholded.into_iter().chain([natural, plain(Kernel::Ring, 4.0)]).chain(fast)
}

pub fn grey(value: f32) -> Vec4 {
    Vec3::splat(value).extend(1.0)
}

pub fn dot(frame: [u32; 2], at: [u32; 2], value: f32) -> Picture {
    measure::light(frame, at, [1, 1], Vec3::splat(value))
}

/// Seeded noise from 0 to `peak`, exact in half floats.
pub fn noise(size: [u32; 2], peak: f32, seed: u64) -> Picture {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut channel = || half::f16::from_f32(rng.f32() * peak).to_f32();
    Picture::from_fn(size, |_, _| Vec4::new(channel(), channel(), channel(), 1.0))
}

/// The statistics of a photograph: patches of every size over six stops, and a few highlights.
pub fn photograph(size: [u32; 2]) -> Picture {
    let mut rng = fastrand::Rng::with_seed(7);
    let mut picture = Picture::flat(size, grey(0.1));
    for index in 0..400 {
        let is_highlight = index >= 390;
        let side = if is_highlight { 3.0 } else { 2.0 * 32f32.powf(rng.f32()) };
        let patch = size.map(|limit| ((side * (0.5 + rng.f32())) as u32).min(limit));
        let level = if is_highlight { 200.0 } else { 0.03 * 64f32.powf(rng.f32()) };
        let color = level * Vec3::new(rng.f32(), rng.f32(), rng.f32());
        let origin = [0, 1].map(|axis| rng.u32(0..=size[axis] - patch[axis]));
        picture
            .paste(origin, &Picture::flat(patch, color.map(|c| half::f16::from_f32(c).to_f32()).extend(1.0)));
    }
    picture
}

pub fn largest_difference(a: &Picture, b: &Picture) -> f32 {
    assert_eq!(a.size(), b.size());
    let differences = a.pixels.iter().zip(&b.pixels).flat_map(|(a, b)| (a - b).abs().to_array());
    differences.map(|d| if d.is_nan() { f32::INFINITY } else { d }).fold(0.0, f32::max)
}

/// In 8-bit codes.
pub fn code_difference(a: &Picture, b: &Picture) -> f32 {
    (largest_difference(a, b) * 255.0).round()
}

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
            $crate::rig::Post::Pass(pass) => pass.$($call)+,
            $crate::rig::Post::Chain(chain, _) => chain.$($call)+,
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
            Self::Chain(chain, _) => chain.prepare(encoder, scene, size),
        }
    }
}

/// The ways into a host's frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Render,
    InPlace,
    HostPass,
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
            Way::HostPass => {
                post.prepare(encoder, scene, size)?;
                either!(post, composite(&mut common::begin_pass(encoder, &output, None, None)))
            }
        });
        recorded.unwrap();
        self.gpu.download(&output).unwrap()
    }
}

/// One effect, in half floats.
pub fn apply(gpu: &Gpu, effect: impl Effect, scene: &Picture, size: [u32; 2]) -> Picture {
    through(gpu, &mut with(gpu, effect).0, scene, [HALF; 2], size)
}

pub fn with<E: Effect>(gpu: &Gpu, effect: E) -> (PostChain, Handle<E>) {
    let mut post = PostChain::new(&gpu.device, HALF, HALF).unwrap();
    let handle = post.add(effect);
    (post, handle)
}

/// Draws `scene` through a chain whose formats are these.
pub fn through(
    gpu: &Gpu,
    chain: &mut PostChain,
    scene: &Picture,
    [from, to]: [TextureFormat; 2],
    size: [u32; 2],
) -> Picture {
    let output = gpu.target(size, to);
    gpu.submit(|encoder| chain.render(encoder, &gpu.upload(scene, from), &output)).unwrap();
    gpu.download(&output).unwrap()
}
