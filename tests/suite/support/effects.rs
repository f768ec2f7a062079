//! Effects to test with, and chains of them.

use common::{Gpu, Picture};
use glam::{UVec3, Vec3};
use wgpu_bloom::wgpu::TextureFormat;
use wgpu_bloom::*;

use super::{HALF, gpu};

pub const SMOOTH: [Kernel; 3] = [Kernel::Ring, Kernel::Gaussian, Kernel::Glare];

pub const KERNELS: [Kernel; 4] = [Kernel::Ring, Kernel::Gaussian, Kernel::Glare, Kernel::RingOnePass];

/// Threshold 0, strength 1, additive.
pub fn plain(kernel: Kernel, radius: f32) -> Bloom {
    Bloom { kernel, radius, threshold: 0.0, strength: 1.0, ..Bloom::default() }
}

/// Every path through bloom: each kernel, with and without a threshold, and both qualities.
pub fn every_bloom() -> impl Iterator<Item = Bloom> {
    let natural = Bloom { radius: 4.0, reference_height: None, ..Bloom::NATURAL };
    let thresholded = KERNELS.map(|kernel| Bloom { kernel, radius: 4.0, ..Bloom::default() });
    let fast = [natural, thresholded[0]].map(|bloom| Bloom { quality: Quality::Fast, ..bloom });
    let neon = Bloom { radius: 4.0, reference_height: None, ..Bloom::NEON };
    thresholded.into_iter().chain([natural, neon, plain(Kernel::Ring, 4.0)]).chain(fast)
}

/// Each effect, set so that it does something to a small frame.
pub fn every_effect() -> Vec<AnyEffect> {
    let mut effects = AnyEffect::built_in();
    for effect in &mut effects {
        let (name, value) = match effect.kind() {
            "exposure" => ("auto", 1.0),
            "bloom" | "starburst" | "lens-flare" => ("threshold", 0.25),
            "grade" => ("temperature", 4000.0),
            "depth-of-field" => ("reference_height", 100.0),
            "fade" => ("amount", 0.3),
            "lut" => {
                *effect = swapping_lut().into();
                continue;
            }
            _ => continue,
        };
        effect.set(name, value).unwrap();
    }
    effects
}

/// The same, and then the cheap form of each effect that has one.
pub fn every_effect_at_each_quality() -> Vec<AnyEffect> {
    let fast = every_effect()
        .into_iter()
        .filter_map(|mut effect| effect.set("quality", "fast").ok().map(|()| effect));
    every_effect().into_iter().chain(fast).collect()
}

/// Red runs fastest.
pub fn entries(size: u32, of: impl Fn(Vec3) -> Vec3) -> Vec<[f32; 3]> {
    let place = |index: u32| UVec3::new(index, index / size, index / size / size) % size;
    (0..size.pow(3)).map(|index| of(place(index).as_vec3() / (size - 1) as f32).into()).collect()
}

pub fn swap(color: Vec3) -> Vec3 {
    Vec3::new(color.z, color.x * color.y, 1.0 - color.y)
}

pub fn swapping_lut() -> Lut {
    Lut::from_hald(&entries(5, swap)).unwrap()
}

pub type Add = fn(&mut PostChain) -> EffectId;

pub const BUILT_IN: [Add; 5] = [
    |post| post.add(Bloom { radius: 5.0, ..Bloom::default() }).into(),
    |post| post.add(ToneMap::AGX).into(),
    |post| post.add(Vignette::default()).into(),
    |post| post.add(Crt { curvature: 0.0, ..Crt::default() }).into(),
    |post| post.add(Pixelate { size: 4.0 }).into(),
];

pub fn chain_of(gpu: &Gpu, [scene, output]: [TextureFormat; 2], effects: &[Add]) -> PostChain {
    let mut post = PostChain::new(&gpu.device, scene, output).unwrap();
    for add in effects {
        add(&mut post);
    }
    post
}

pub fn chain_with(gpu: &Gpu, formats: [TextureFormat; 2], look: Look) -> PostChain {
    let mut post = chain_of(gpu, formats, &[]);
    post.set_look(&look);
    post
}

/// Empties a chain and fills it again, which keeps the pipelines that it has built.
pub fn refill(post: &mut PostChain, effects: impl IntoIterator<Item = Add>) -> &mut PostChain {
    post.clear();
    for add in effects {
        add(post);
    }
    post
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

pub const SCALE: &str = "
struct Params { by: vec3f, times: u32 }
fn effect(uv: vec2f, params: Params) -> vec4f {
    return input(uv) * vec4f(params.by * f32(params.times), 1.0);
}";

/// The picture, and the passes that it took.
pub fn draw_custom(effects: impl IntoIterator<Item = Custom>, scene: &Picture) -> (Picture, usize) {
    let gpu = gpu();
    let mut post = PostChain::new(&gpu.device, HALF, HALF).unwrap();
    post.add(ToneMap::NONE);
    for effect in effects {
        post.add(effect);
    }
    (through(&gpu, &mut post, scene, [HALF; 2], scene.size()), post.cost().passes.len())
}

pub fn scale(by: [f32; 3]) -> Custom {
    let mut effect = Custom::new("scale", SCALE).unwrap();
    effect.set("by", by).unwrap();
    effect.set("times", 1).unwrap();
    effect
}
