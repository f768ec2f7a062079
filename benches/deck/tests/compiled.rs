//! Real shaders, through the driver and the interpreter. The driver must start on a process's only
//! thread, so this runs without the test harness.

use anyhow::Result;
use common::Picture;
use deck::count::{Count, Counter};
use deck::draw::{Contents, Draw, Pipeline, Rectangle, Resource, Sampler, Stage, Texture};
use deck::scene::Pixels;
use glam::{UVec2, Vec4};
use wgpu::{AddressMode, FilterMode};

const SIZE: UVec2 = UVec2::new(32, 16);

/// `u` is 1, 2, 3 and so on. The scene's pixel at (x, y) is (x, y, 0, 1).
const SHADER: &str = "
    struct Fragment { @builtin(position) at: vec4f, @location(0) uv: vec2f }
    struct Targets { @location(0) first: vec4f, @location(1) second: vec4f }
    @group(0) @binding(0) var<uniform> u: array<vec4f, 8>;
    @group(0) @binding(1) var mirrored: sampler;
    @group(0) @binding(2) var scene: texture_2d<f32>;
    @group(0) @binding(3) var glow: texture_2d<f32>;
    const SQUARES = array(0., 1., 4., 9., 16., 25., 36., 49., 64., 81., 100., 121., 144., 169., 196., 225.);

    @vertex fn vertex(@builtin(vertex_index) index: u32) -> Fragment {
        let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
        return Fragment(vec4f(uv * 2.0 - 1.0, 0.0, 1.0), uv);
    }

    @fragment fn fragment(in: Fragment) -> Targets {
        let at = in.at.xy;
        let pixel = vec2i(at);
        let times = TIMES;
        var sum = vec4f(0.0);
        for (var i = 0.0; i < times; i += 1.0) {
            sum += textureSampleLevel(glow, mirrored, vec2f(i), 0.0);
        }
        return Targets(sum, sum * sum);
    }";

/// Each should hold at every pixel.
const TRUTHS: [&str; 14] = [
    "all(abs(in.uv * vec2f(32.0, 16.0) - at) < vec2f(1e-4))",
    "at.y < 16.0",
    "all(vec2f(dpdx(in.uv.x), dpdy(in.uv.y)) == 1.0 / vec2f(32.0, 16.0))",
    "all(textureDimensions(glow) == vec2u(1027, 5))",
    "all(textureLoad(scene, pixel, 0).xy == floor(at))",
    "textureSampleLevel(scene, mirrored, vec2f(0.5, in.uv.y), 0.0, vec2i(-3, 0)).x == 12.5",
    "textureSample(scene, mirrored, in.uv, vec2i(0, 2)).x == floor(at.x)",
    "textureSampleLevel(scene, mirrored, -in.uv, 0.0).y == floor(at.y)",
    "all(textureGather(1, scene, mirrored, vec2f(0.5), vec2i(0, 1)) == vec4f(9.0, 9.0, 8.0, 8.0))",
    "SQUARES[pixel.y] == floor(at.y) * floor(at.y)",
    "u[pixel.x / 4].x == floor(at.x / 4.0) * 4.0 + 1.0 && u[u32(u[0].z)].y == 14.0",
    "pixel.x % i32(u[1].z) == pixel.x - 7 * i32(at.x / 7.0)",
    "abs(pow(at.x, u[0].y) - at.x * at.x) < 0.01 && abs(sin(u[0].x) - 0.84147) < 1e-4",
    "all(unpack2x16float(pack2x16float(at)) * u[0].y == at + at) && quantizeToF16(at.x) == at.x",
];

fn main() -> Result<()> {
    let mut counter = Counter::new()?;
    a_loop_runs_as_often_as_a_uniform_says(&mut counter)?;
    a_whole_tile_pays_for_one_pixel(&mut counter)?;
    values_are_those_that_wgsl_defines(&mut counter)
}

fn a_loop_runs_as_often_as_a_uniform_says(counter: &mut Counter) -> Result<()> {
    let [one, two, seven] = ["u[0].x", "u[0].y", "u[1].z"].map(|times| count(counter, times));
    let (one, two, seven) = (one?, two?, seven?);
    assert_eq!([one.reads, two.reads, seven.reads], [1.0, 2.0, 7.0]);
    assert!(two.cycles > one.cycles);
    assert_eq!(seven.cycles - one.cycles, 6.0 * (two.cycles - one.cycles));
    Ok(())
}

fn a_whole_tile_pays_for_one_pixel(counter: &mut Counter) -> Result<()> {
    // One of the eight tiles goes round sixteen times.
    assert_eq!(count(counter, "select(0.0, 16.0, all(pixel == vec2i(11, 9)))")?.reads, 2.0);
    Ok(())
}

/// A value shows in the count: the loop makes 100 reads more where the condition holds.
fn values_are_those_that_wgsl_defines(counter: &mut Counter) -> Result<()> {
    for truth in TRUTHS {
        let where_true = count(counter, &format!("select(0.0, 100.0, {truth})"))?;
        let where_false = count(counter, &format!("select(100.0, 0.0, {truth})"))?;
        assert_eq!(where_true.reads - where_false.reads, 100.0, "{truth}");
    }
    Ok(())
}

/// `times` is how often the shader's loop goes round.
fn count(counter: &mut Counter, times: &str) -> Result<Count> {
    let wgsl = SHADER.replace("TIMES", times);
    let (vertex, fragment) = (Stage::new(&wgsl, "vertex"), Stage::new(&wgsl, "fragment"));
    let resources = [
        Resource::Uniform((1..=32_u8).flat_map(|number| f32::from(number).to_le_bytes()).collect()),
        Resource::Sampler(Sampler {
            filter: FilterMode::Linear,
            address_modes: [AddressMode::MirrorRepeat; 2],
        }),
        Resource::Texture(Texture { number: 0, size: SIZE.extend(1), contents: Contents::Scene }),
        Resource::Texture(Texture { number: 0, size: [1027, 5, 1].into(), contents: Contents::StandIn }),
    ];
    let draw = Draw {
        target: 0,
        pipeline: Pipeline { vertex, fragment, color_targets: 2 },
        viewport: Rectangle::whole(SIZE),
        scissor: Rectangle::whole(SIZE),
        resources: (0..).zip(resources).collect(),
    };
    let scene = Picture::from_fn(SIZE.into(), |x, y| Vec4::new(x as f32, y as f32, 0.0, 1.0));
    counter.count(&draw, &Pixels::new(scene, 0.05))
}
