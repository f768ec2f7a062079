//! A custom effect's own textures.

use common::{FULL_SCREEN, Gpu, Picture, Pipeline, begin_pass};
use glam::{Mat4, Vec3, Vec4};
use wgpu_bloom::wgpu::{self, TextureFormat, TextureFormat::*, TextureView};
use wgpu_bloom::*;

use crate::support::*;

/// A fog with a depth texture of its own.
const FOG: &str = "
    struct Params { color: vec3f, inverse_projection: mat4x4f }
    @group(0) @binding(0) var depth: texture_depth_2d;
    fn effect(uv: vec2f, params: Params) -> vec4f {
        let z = textureLoad(depth, vec2i(uv * vec2f(textureDimensions(depth))), 0);
        let position = params.inverse_projection * vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, z, 1.0);
        return mix(vec4f(params.color, 1.0), input(uv), exp(-0.1 * length(position.xyz / position.w)));
    }";
const LOOKUP: &str = include_str!("../../../examples/effects/lookup.wgsl");
const SIZE: [u32; 2] = [16, 4];

/// A depth buffer that runs from 0 on the left to 1 on the right.
fn depth_ramp(gpu: &Gpu, format: TextureFormat) -> TextureView {
    let wgsl = format!(
        "{FULL_SCREEN} struct Out {{ @location(0) color: vec4f, @builtin(frag_depth) depth: f32 }}
        @fragment fn main(in: Corner) -> Out {{ return Out(vec4f(), in.uv.x); }}"
    );
    let pipeline = Pipeline { depth: Some(format), ..Pipeline::new(&wgsl, HALF) }.build(&gpu.device);
    let depth = gpu.target(SIZE, format);
    gpu.submit(|encoder| {
        let mut pass = begin_pass(encoder, &gpu.target(SIZE, HALF), None, Some(&depth));
        pass.set_pipeline(&pipeline);
        pass.draw(0..3, 0..1);
    });
    depth
}

/// A 32³ table that turns (r, g, b) into (b, 1 - r, g).
fn table(gpu: &Gpu) -> TextureView {
    let size = wgpu::Extent3d { width: 32, height: 32, depth_or_array_layers: 32 };
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    let dimension = wgpu::TextureDimension::D3;
    let view =
        gpu.create(&wgpu::TextureDescriptor { size, usage, dimension, ..Gpu::descriptor([1, 1], HALF) });
    let texel =
        |i: u32| [i / 1024, 31 - i % 32, i / 32 % 32, 31].map(|n| half::f16::from_f32(n as f32 / 31.0));
    let texels: Vec<_> = (0..32 * 32 * 32).map(texel).collect();
    let layout =
        wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(32 * 8), rows_per_image: Some(32) };
    gpu.queue.write_texture(view.texture().as_image_copy(), bytemuck::cast_slice(&texels), layout, size);
    view
}

fn chain(gpu: &Gpu, wgsl: &str, name: &str, view: &TextureView) -> (PostChain, Handle<Custom>) {
    let mut post = PostChain::new(&gpu.device, HALF, HALF).unwrap();
    let effect = post.add(Custom::new("mine", wgsl).unwrap());
    post.set_texture(effect, name, Some(Layer::new(view, view.texture().format()))).unwrap();
    (post, effect)
}

#[test]
fn a_depth_fog_gives_its_formula() {
    let gpu = gpu();
    // A perspective from 1 to 20 metres, with a right angle of view.
    let projection =
        Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::new(0.0, 0.0, -20.0 / 19.0, -1.0), Vec4::Z * -20.0 / 19.0);
    for format in [Depth32Float, Depth16Unorm, Depth24PlusStencil8] {
        let (mut post, fog) = chain(&gpu, FOG, "depth", &depth_ramp(&gpu, format));
        post.set(fog, "inverse_projection", projection.inverse().to_cols_array_2d()).unwrap();
        post.set(fog, "color", 0.0).unwrap();
        let output = through(&gpu, &mut post, &Picture::flat(SIZE, Vec4::ONE), [HALF; 2], SIZE);
        for (x, y, pixel) in output.enumerate() {
            let [u, v] = [(x as f32 + 0.5) / 16.0, (y as f32 + 0.5) / 4.0];
            let distance =
                projection.inverse().project_point3(Vec3::new(2.0 * u - 1.0, 1.0 - 2.0 * v, u)).length();
            near!(pixel.x, (-0.1 * distance).exp(), 0.002, "{format:?} at ({x}, {y})");
        }
    }
}

#[test]
fn depth_can_be_sampled_and_passed_to_a_function() {
    let gpu = gpu();
    let wgsl = "
        @group(3) @binding(7) var nearest: sampler;
        @group(0) @binding(0) var depth: texture_depth_2d;
        fn at(image: texture_depth_2d, x: i32) -> f32 { return textureLoad(image, vec2i(x, 0), 0); }
        fn effect(uv: vec2f) -> vec4f {
            return vec4f(textureSample(depth, nearest, uv), textureSampleLevel(depth, nearest, uv, 0), at(depth, 15), 1.0);
        }";
    let (mut post, _) = chain(&gpu, wgsl, "depth", &depth_ramp(&gpu, Depth32Float));
    let output = through(&gpu, &mut post, &Picture::flat(SIZE, Vec4::ONE), [HALF; 2], SIZE);
    assert_eq!(output[[4, 1]], Vec4::new(4.5, 4.5, 15.5, 16.0) / 16.0);
}

#[test]
fn depth_can_be_gathered_and_sampled_at_a_level_of_any_integer_type() {
    let gpu = gpu();
    for (read, right) in [
        ("textureSampleLevel(depth, s, uv, 0u)", 4.5),
        ("textureSampleLevel(depth, s, vec2f(uv.x, 0.5), i32(time()), vec2i(2, 0),)", 6.5),
        ("textureSampleLevel(depth, s, uv, u32(textureLoad(depth, vec2u(3, 0), 0u)),)", 4.5),
        // WebGL2 has no gather.
        ("textureGather(depth, s, uv + 0.01).y; let not_portable = 0", 5.5),
        ("textureGather(depth, s, uv + 0.01, vec2i(-1, 0)).x; let not_portable = 0", 3.5),
    ] {
        let wgsl = format!(
            "var s: sampler; var depth: texture_depth_2d;
            fn effect(uv: vec2f) -> vec4f {{ let z = {read}; return vec4f(z); }}"
        );
        let (mut post, _) = chain(&gpu, &wgsl, "depth", &depth_ramp(&gpu, Depth32Float));
        let output = through(&gpu, &mut post, &Picture::flat(SIZE, Vec4::ONE), [HALF; 2], SIZE);
        assert_eq!(output[[4, 1]].x, right / 16.0, "{read}");
    }
}

#[test]
fn a_lookup_table_gives_its_formula_in_a_shared_draw() {
    let gpu = gpu();
    let scene = noise(SIZE, 1.0, 1);
    let (mut post, _) = chain(&gpu, LOOKUP, "table", &table(&gpu));
    let again = post.add(Custom::new("again", LOOKUP).unwrap());
    post.set_texture(again, "table", Some(Layer::new(&table(&gpu), HALF))).unwrap();
    let output = through(&gpu, &mut post, &scene, [HALF; 2], SIZE);
    let look_up = |c: Vec4| Vec4::new(c.z, 1.0 - c.x, c.y, 1.0);
    let right = scene.map(|pixel| look_up(look_up(pixel.map(common::srgb_encode))).map(common::srgb_decode));
    near!(largest_difference(&output, &right), 0, 0.005, "twice through the table");
    assert_eq!(post.cost().passes.len(), 1);
}

#[test]
fn a_view_lets_a_texture_be_a_rectangle_of_any_format() {
    let gpu = gpu();
    let wgsl = "struct Params { mask: View } var mask: texture_2d<f32>;
        fn effect(uv: vec2f, params: Params) -> vec4f { return sample(mask, params.mask, uv); }";
    let codes = gpu.upload(&Picture::from_fn([8, 1], |x, _| grey(x as f32 / 5.0)), Rgba8Unorm);
    let (mut post, effect) = chain(&gpu, wgsl, "mask", &codes);
    post.set_texture(effect, "mask", Some(Layer::new(Region::new(&codes, [3, 0], [1, 1]), Rgba8Unorm)))
        .unwrap();
    let output = through(&gpu, &mut post, &noise(SIZE, 1.0, 1), [HALF; 2], SIZE);
    near!(output[[0, 0]].x, common::srgb_decode(0.6), 0.001, "the fourth texel");
    assert!(post.parameters(effect).is_empty());
}

#[test]
fn a_missing_or_wrong_texture_is_named() {
    let gpu = gpu();
    let [scene, output, color] = [0; 3].map(|_| gpu.target(SIZE, HALF));
    let whole = |view: &TextureView| Some(Layer::new(view, view.texture().format()));
    let flat = "var table: texture_2d<f32>; var s: sampler; fn effect(uv: vec2f) -> vec4f { return textureSample(table, s, uv); }";
    for (wgsl, name, layer, word) in [
        (FOG, "depth", None, "not set"),
        (FOG, "depth", whole(&color), "depth format"),
        (LOOKUP, "table", whole(&color), "not 3D"),
        (flat, "table", whole(&table(&gpu)), "not 2D"),
        (flat, "table", whole(&gpu.target(SIZE, Rgba8Uint)), "not a colour"),
        (flat, "table", whole(&gpu.target(SIZE, Rgba32Float)), "cannot be filtered"),
        (flat, "table", whole(&gpu.target(SIZE, Depth32Float)), "cannot be filtered"),
        (flat, "table", whole(&output), "one texture"),
        (flat, "table", Some(Layer::new(Region::new(&color, [1, 1], [2, 2]), HALF)), "rectangle"),
    ] {
        let (mut post, effect) = chain(&gpu, wgsl, name, &color);
        post.set_texture(effect, name, layer).unwrap();
        let error = gpu.submit(|encoder| post.render(encoder, &scene, &output)).unwrap_err();
        assert!(matches!(&error, Error::Texture { name: named, .. } if named == name), "{error}");
        assert!(error.to_string().contains(word), "{error}");
        assert!(post.set_texture(effect, "other", None).unwrap_err().to_string().ends_with(name));

        post.set_enabled(effect, false);
        gpu.submit(|encoder| post.render(encoder, &scene, &output)).unwrap();
    }
}

#[test]
fn a_view_is_filled_in_wherever_it_stands_and_even_if_its_texture_is_not_read() {
    let gpu = gpu();
    let wgsl = "struct Params { before: f32, mask: View } var mask: texture_2d<f32>;
        fn effect(uv: vec2f, params: Params) -> vec4f { return vec4f(vec2f(params.mask.size), 0.0, 1.0); }";
    let (mut post, _) = chain(&gpu, wgsl, "mask", &gpu.target([8, 3], HALF));
    let output = through(&gpu, &mut post, &Picture::flat(SIZE, Vec4::ONE), [HALF; 2], SIZE);
    assert_eq!(output[[0, 0]], Vec4::new(8.0, 3.0, 0.0, 1.0));
}

/// The suite refuses any module in which a function still takes a texture.
#[test]
fn textures_and_samplers_can_be_passed_to_functions_however_that_is_written() {
    let gpu = gpu();
    let shared = "
        var first: texture_2d<f32>; var second: texture_2d<f32>; var blend: sampler;
        alias Picture = Plain; alias Plain = texture_2d<f32>;
        struct Pair { first: f32, image: f32 }
        fn red(image: Picture) -> f32 { return tap(image, vec2f()).r; }
        fn tens(upper: Picture, scale: f32, lower: texture_2d<f32,>,) -> f32 { return red(upper) * scale + red(lower); }
        fn swapped(first: Picture, second: Picture) -> f32 { return tens(second, 10.0, first); }
        fn hidden(image: Picture, first: f32) -> f32 {
            var second = red(image) + first;
            for (var image = red(image); image < 3.0; image += 1.0) { second += Pair(image, first).image; }
            { let image = 100.0; second += image; }
            return second + red(image);
        }
        fn through(image: Picture, with_filter: sampler) -> f32 { _ = with_filter; return textureSampleLevel(image, with_filter, vec2f(), 0.0).r; }
        fn never_called(image: Picture) -> f32 { return red(image); }";
    for (body, right) in [
        ("return tens(first, 10.0, second) + tens(second, 100.0, second,);", 214.0),
        ("return swapped(first, second);", 21.0),
        ("return hidden(first, 10.0);", 132.0),
        ("return hidden(second, Pair(10.0, 0.0).first);", 124.0),
        ("return tens((second), array<f32, 2>(red(((first))), 0.0)[0], (first));", 3.0),
        ("return tens(first, select(5.0, 7.0, red(first) < red(second)), second);", 9.0),
        ("let a = second; let b: Picture = (a); return red(b) + textureLoad(b, vec2i(), 0).r;", 4.0),
        ("var sum = 1.0; let by = 3.0; sum *= by; _ = first; _ = (blend); return sum * red(second);", 6.0),
        ("_ = second; return red(first);", 1.0),
        ("return through(first, blend) + 10.0 * through(second, bilinear);", 21.0),
        ("return sample(second, View(vec2i(), vec2i(1), 0u, 0u, vec4u()), vec2f()).r;", 2.0),
    ] {
        let wgsl = format!(
            "{shared} fn sum() -> f32 {{ {body} }} fn effect(uv: vec2f) -> vec4f {{ return vec4f(sum()); }}"
        );
        let [one, two] = [1.0, 2.0].map(|light| gpu.upload(&Picture::flat([1, 1], grey(light)), HALF));
        let (mut post, effect) = chain(&gpu, &wgsl, "first", &one);
        post.set_texture(effect, "second", Some(Layer::new(&two, HALF))).unwrap();
        assert_eq!(
            through(&gpu, &mut post, &noise(SIZE, 1.0, 1), [HALF; 2], SIZE)[[0, 0]].x,
            right,
            "{body}"
        );
    }
}
