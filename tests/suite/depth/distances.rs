//! The chain's depth buffer and camera, as any effect sees them.

use common::{Gpu, Picture, Pipeline};
use glam::camera::{lh, rh};
use glam::{Mat4, Vec2, Vec3, Vec4, vec2, vec3};
use wgpu_bloom::wgpu::TextureFormat::{self, *};
use wgpu_bloom::wgpu::{self, TextureUsages, TextureView};
use wgpu_bloom::*;

use crate::support::*;

const SIZE: [u32; 2] = [32, 16];
const EYE: Vec3 = vec3(3.0, 1.0, 2.0);
/// The distances of a wall in the picture's left half, and of one in its right half.
const WALLS: [f32; 2] = [2.5, 60.0];

/// Shows each pixel's distance, its motion in pixels, and whether it is sky.
fn probe(gpu: &Gpu, output: impl Into<Target>) -> PostChain {
    let wgsl = "fn effect(uv: vec2f) -> vec4f { return vec4f(min(distance_at(uv), 65504.0), motion_at(uv) * source_size(), f32(is_sky(uv))); }";
    let mut post = PostChain::new(&gpu.device, HALF, output).unwrap();
    post.add(Custom::new("probe", wgsl).unwrap());
    post
}

fn shown(gpu: &Gpu, post: &mut PostChain, scene: impl Into<Region>) -> Result<Picture, Error> {
    let output = gpu.target(SIZE, HALF);
    gpu.submit(|encoder| post.render(encoder, scene, &output))?;
    Ok(gpu.download(&output).unwrap())
}

/// Draws the two walls as a game would. `ahead` is the camera's forward axis in its own view space.
fn draw_walls(gpu: &Gpu, projection: Mat4, ahead: Vec3, format: TextureFormat, samples: u32) -> TextureView {
    let wgsl =
        "@vertex fn vertex(@location(0) position: vec4f) -> @builtin(position) vec4f { return position; }
        @fragment fn fragment() -> @location(0) vec4f { return vec4f(); }";
    let vertices = Some(wgpu::VertexBufferLayout {
        array_stride: 16,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4],
    });
    let pipeline =
        Pipeline { vertices, depth: Some(format), samples, ..Pipeline::new(wgsl, HALF) }.build(&gpu.device);
    // The corners lie on whole pixels. A rasteriser rounds any other place, which would shift a sloping depth.
    let wall = |side: f32, distance: f32| {
        let centre = projection * (distance * ahead).extend(1.0);
        let across = projection.x_axis * (side * centre.w / projection.x_axis.x);
        let up = projection.y_axis * (centre.w / projection.y_axis.y);
        let [bottom, top] = [centre - up, centre + up];
        [bottom, top, top + across, top + across, bottom + across, bottom]
    };
    let corners = [wall(-1.0, WALLS[0]), wall(1.0, WALLS[1])].concat();
    let corners = common::buffer(&gpu.device, wgpu::BufferUsages::VERTEX, &corners);
    let [color, depth] = [HALF, format].map(|format| multisampled_target(gpu, SIZE, format, samples));
    gpu.submit(|encoder| {
        let mut pass = common::begin_pass(encoder, &color, None, Some(&depth));
        pass.set_pipeline(&pipeline);
        pass.set_vertex_buffer(0, corners.slice(..));
        pass.draw(0..12, 0..1);
    });
    depth
}

fn assert_walls(picture: &Picture, context: &str) {
    for (x, y, pixel) in picture.enumerate() {
        near!(pixel.x / WALLS[usize::from(x >= SIZE[0] / 2)], 1, 0.01, "at ({x}, {y}) {context}");
    }
}

fn ordinary() -> Mat4 {
    rh::proj::directx::perspective(1.0, 2.0, 0.1, 100.0)
}

fn set_camera(post: &mut PostChain, eye: Vec3, projection: Mat4) {
    post.set_camera(Mat4::from_translation(-eye).to_cols_array_2d(), projection.to_cols_array_2d());
}

#[test]
fn every_projection_gives_the_same_distances_with_one_sample_and_with_four() {
    let gpu = gpu();
    let reversed =
        |projection| Mat4::from_translation(Vec3::Z) * Mat4::from_scale(vec3(1.0, 1.0, -1.0)) * projection;
    let infinite = Mat4::from_cols(Vec4::X, 2.0 * Vec4::Y, Vec4::new(0.0, 0.0, -1.0, -1.0), -0.1 * Vec4::Z);
    let orthographic = |near| rh::proj::directx::orthographic(-2.0, 2.0, -1.0, 1.0, near, 100.0);
    let cameras = [
        (ordinary(), Vec3::NEG_Z),
        (infinite, Vec3::NEG_Z),
        (orthographic(0.1), Vec3::NEG_Z),
        (orthographic(-100.0), Vec3::NEG_Z),
        (lh::proj::directx::perspective(1.0, 2.0, 0.1, 100.0), Vec3::Z),
        (lh::proj::directx::orthographic(-2.0, 2.0, -1.0, 1.0, 0.0, 100.0), Vec3::Z),
    ];
    let (mut post, scene) = (probe(&gpu, HALF), gpu.target(SIZE, HALF));
    for (projection, ahead) in
        cameras.into_iter().flat_map(|(it, ahead)| [(it, ahead), (reversed(it), ahead)])
    {
        for (format, samples) in
            [(Depth32Float, 1), (Depth24PlusStencil8, 1), (Depth32Float, 4), (Depth24Plus, 4)]
        {
            post.set_depth(Some(Layer::new(&draw_walls(&gpu, projection, ahead, format, samples), format)));
            set_camera(&mut post, EYE, projection);
            match shown(&gpu, &mut post, &scene) {
                result if samples > 1 && is_gl(&gpu) => {
                    assert_eq!(result, Err(Error::Multisampled { role: Role::Depth }))
                }
                result => assert_walls(&result.unwrap(), &format!("{samples} × {format:?}, {projection}")),
            }
        }
    }
}

/// OpenGL's projection, under a matrix that should map its depth to wgpu's range but is transposed. A popular tutorial
/// printed it so, and many games have it. It moves the eye a little, and puts infinity at a depth of a third.
fn transposed() -> Mat4 {
    let to_wgpu = Mat4::from_translation(0.5 * Vec3::Z) * Mat4::from_scale(vec3(1.0, 1.0, 0.5));
    to_wgpu.transpose() * rh::proj::opengl::perspective(1.0, 2.0, 0.1, 100.0)
}

/// Its near plane is a floor that is seen at a grazing angle, as for a reflection in water.
fn oblique() -> Mat4 {
    let mut rows = ordinary().transpose();
    rows.z_axis = 0.5 * Vec4::new(0.0, 1.0, -0.7, -0.05);
    rows.transpose()
}

#[test]
fn a_projection_that_uses_only_part_of_the_depth_range_gives_right_distances_and_a_distant_sky() {
    let gpu = gpu();
    let (mut post, scene) = (probe(&gpu, HALF), gpu.target(SIZE, HALF));
    for projection in [transposed(), oblique()] {
        let depth = draw_walls(&gpu, projection, Vec3::NEG_Z, Depth32Float, 1);
        post.set_depth(Some(Layer::new(&depth, Depth32Float)));
        set_camera(&mut post, EYE, projection);
        assert_walls(&shown(&gpu, &mut post, &scene).unwrap(), &format!("under {projection}"));

        // A cleared buffer is all sky. That does not move as the camera walks, and moves with the walls as it turns.
        let mut after = |view: Mat4, depth: &TextureView| {
            post.set_depth(Some(Layer::new(depth, Depth32Float)));
            let [_, last] = [view, Mat4::IDENTITY].map(|view| {
                post.advance(0.01);
                post.set_camera(view.to_cols_array_2d(), projection.to_cols_array_2d());
                shown(&gpu, &mut post, &scene).unwrap()
            });
            last
        };
        let cleared = gpu.target(SIZE, Depth32Float);
        gpu.submit(|encoder| drop(common::begin_pass(encoder, &scene, None, Some(&cleared))));
        for (x, y, pixel) in after(Mat4::from_translation(EYE), &cleared).enumerate() {
            let is_still = vec2(pixel.y, pixel.z).length() < 0.01;
            assert!(
                pixel.x > 1000.0 && is_still && pixel.w == 1.0,
                "{pixel} at ({x}, {y}) under {projection}"
            );
        }
        let [wall, sky] = [&depth, &cleared].map(|depth| after(Mat4::from_rotation_y(0.1), depth)[[24, 8]]);
        near!(sky.y / wall.y, 1, 0.01, "{sky} and {wall} under {projection}");
    }
}

#[test]
fn the_depth_buffer_may_be_attached_to_the_pass_that_the_last_draw_is_in() {
    let gpu = gpu();
    let mut post = probe(&gpu, Target { depth: Some(Depth32Float), ..HALF.into() });
    let depth = draw_walls(&gpu, ordinary(), Vec3::NEG_Z, Depth32Float, 1);
    post.set_depth(Some(Layer::new(&depth, Depth32Float)));
    set_camera(&mut post, EYE, ordinary());
    let [scene, output] = [0; 2].map(|_| gpu.target(SIZE, HALF));
    gpu.submit(|encoder| {
        post.prepare_for(encoder, &scene, SIZE).unwrap();
        post.composite(&mut common::begin_pass(encoder, &output, None, Some(&depth))).unwrap();
    });
    assert_walls(&gpu.download(&output).unwrap(), "in the host's pass");
}

#[test]
fn depth_of_any_size_lies_over_the_picture_and_follows_the_scenes_rectangle() {
    let gpu = gpu();
    let mut post = probe(&gpu, HALF);
    for size in [[2, 1], [16, 8], [90, 33]] {
        set_distances(&gpu, &mut post, size, |x, _| WALLS[usize::from(2 * x >= size[0])]);
        assert_walls(&shown(&gpu, &mut post, &gpu.target(SIZE, HALF)).unwrap(), &format!("from {size:?}"));
    }

    // Round the rectangle, everything is at a distance of 7.
    let is_inside = |x, y| (40..72).contains(&x) && (3..19).contains(&y);
    let distance = |x, y| if is_inside(x, y) { WALLS[usize::from(x >= 56)] } else { 7.0 };
    set_distances(&gpu, &mut post, [80, 20], distance);
    let rectangle = |view: &TextureView| Region::new(view, [40, 3], SIZE);
    assert_walls(
        &shown(&gpu, &mut post, rectangle(&gpu.target([80, 20], HALF))).unwrap(),
        "in the scene's rectangle",
    );

    let depth =
        gpu.upload(&Picture::from_fn([80, 20], |x, y| Vec4::splat(0.1 / distance(x, y))), Rgba32Float);
    post.set_depth(Some(Layer::new(rectangle(&depth), Rgba32Float)));
    assert_walls(&shown(&gpu, &mut post, &gpu.target(SIZE, HALF)).unwrap(), "in its own rectangle");
}

#[test]
fn depth_in_a_colour_texture_is_its_red_whatever_the_rest_holds() {
    let gpu = gpu();
    let mut post = probe(&gpu, HALF);
    post.set_camera(Mat4::IDENTITY.to_cols_array_2d(), projection(SIZE).to_cols_array_2d());
    for rest in [f32::INFINITY, f32::NEG_INFINITY, f32::NAN] {
        let depth = Picture::from_fn([2, 1], |x, _| Vec4::splat(rest).with_x(0.1 / WALLS[x as usize]));
        post.set_depth(Some(Layer::new(&gpu.upload(&depth, Rgba32Float), Rgba32Float)));
        assert_walls(&shown(&gpu, &mut post, &gpu.target(SIZE, HALF)).unwrap(), &format!("beside {rest}"));
    }
}

#[test]
fn a_copy_of_the_depth_buffer_holds_only_its_rectangle() {
    let gpu = gpu();
    let mut post = probe(&gpu, Target { depth: Some(Depth32Float), ..HALF.into() });
    set_camera(&mut post, EYE, ordinary());
    let [scene, output] = [0; 2].map(|_| gpu.target(SIZE, HALF));
    for samples in if is_gl(&gpu) { 1..=1 } else { 1..=4 }.step_by(3) {
        let depth = draw_walls(&gpu, ordinary(), Vec3::NEG_Z, Depth32Float, samples);
        post.set_depth(Some(Layer::new(Region::new(&depth, [12, 5], [8, 2]), Depth32Float)));
        gpu.submit(|encoder| {
            post.prepare_for(encoder, &scene, SIZE).unwrap();
            let attached = gpu.target(SIZE, Depth32Float);
            post.composite(&mut common::begin_pass(encoder, &output, None, Some(&attached))).unwrap();
        });
        assert_walls(&gpu.download(&output).unwrap(), &format!("with {samples} sample(s)"));
        // The first copy has two half floats for each pixel. The second has four, and the first is still kept.
        assert_eq!(post.cost().texture_bytes, 8 * 2 * if samples == 1 { 4 } else { 4 + 8 });
    }
}

#[test]
fn each_eye_may_have_a_layer_of_an_array() {
    let gpu = gpu();
    let mut descriptor = Gpu::descriptor(SIZE, Depth32Float);
    descriptor.size.depth_or_array_layers = 2;
    let (array, mut post) = (gpu.device.create_texture(&descriptor), probe(&gpu, HALF));
    post.set_camera(Mat4::IDENTITY.to_cols_array_2d(), projection(SIZE).to_cols_array_2d());
    // The second layer is cleared to 1, which is the near plane, and the first stays 0.
    let second = wgpu::TextureViewDescriptor {
        dimension: Some(wgpu::TextureViewDimension::D2),
        base_array_layer: 1,
        ..Default::default()
    };
    let scene = gpu.target(SIZE, HALF);
    gpu.submit(|encoder| drop(common::begin_pass(encoder, &scene, None, Some(&array.create_view(&second)))));
    for (eye, distance, is_sky) in [(0, 65504.0, 1.0), (1, 0.1, 0.0)] {
        post.set_depth(Some(Layer::new(Region::layer(&array, eye).unwrap(), Depth32Float)));
        match shown(&gpu, &mut post, &scene) {
            result if is_gl(&gpu) => assert_eq!(result, Err(Error::NotOneLayer { role: Role::Depth })),
            result => {
                let pixel = result.unwrap()[[3, 3]];
                assert!(
                    (pixel.x / distance - 1.0).abs() < 0.01 && pixel.w == is_sky,
                    "{pixel} for eye {eye}"
                );
            }
        }
    }
}

#[test]
fn motion_is_from_the_same_eyes_last_frame() {
    let gpu = gpu();
    let mut post = probe(&gpu, HALF);
    set_distances(&gpu, &mut post, SIZE, |_, _| 4.0);
    let scenes = [0; 2].map(|_| gpu.target(SIZE, HALF));
    let motion = |post: &mut PostChain, eye: usize, walked: f32| {
        set_camera(post, vec3(walked + eye as f32, 0.0, 0.0), projection(SIZE));
        let pixel = shown(&gpu, post, &scenes[eye]).unwrap()[[5, 5]];
        vec2(pixel.y, pixel.z)
    };
    // At a distance of 4 the picture is 8 wide, so a step of 0.5 to the right moves it 2 pixels to the left.
    for (walked, pixels) in [(0.0, 0.0), (0.5, -2.0), (0.5, 0.0), (-0.25, 3.0)] {
        post.advance(0.01);
        // The last is a screenshot of the first eye.
        for eye in [0, 1, 0] {
            let moved = motion(&mut post, eye, walked);
            assert!(moved.abs_diff_eq(vec2(pixels, 0.0), 0.005), "{moved} for eye {eye} at {walked}");
        }
    }
    post.reset();
    assert_eq!(motion(&mut post, 0, 9.0), Vec2::ZERO);
}

#[test]
fn the_fog_example_gives_its_formula_and_without_depth_does_nothing() {
    let gpu = gpu();
    let (mut post, fog) =
        with(&gpu, Custom::new("fog", include_str!("../../../examples/effects/fog.wgsl")).unwrap());
    post.set(fog, "color", 0.0).unwrap();
    let white = Picture::flat(SIZE, Vec4::ONE);
    assert!(through(&gpu, &mut post, &white, [HALF; 2], SIZE) == white);

    set_distances(&gpu, &mut post, SIZE, |x, _| 1.0 + x as f32);
    for (x, y, pixel) in through(&gpu, &mut post, &white, [HALF; 2], SIZE).enumerate() {
        let ray = vec3(x as f32 - 15.5, y as f32 - 7.5, 16.0) / 16.0;
        near!(pixel.x, (-0.1 * (1.0 + x as f32) * ray.length()).exp(), 0.002, "at ({x}, {y})");
    }
    for broken in [Mat4::ZERO, Mat4::NAN] {
        set_camera(&mut post, EYE, broken);
        assert!(through(&gpu, &mut post, &white, [HALF; 2], SIZE) == white);
    }
}

#[test]
fn a_depth_buffer_that_cannot_be_used_is_named() {
    let gpu = gpu();
    let (mut post, scene, role) = (probe(&gpu, HALF), gpu.target(SIZE, HALF), Role::Depth);
    let usage = TextureUsages::RENDER_ATTACHMENT;
    let unreadable = gpu.create(&wgpu::TextureDescriptor { usage, ..Gpu::descriptor(SIZE, Depth32Float) });
    let depth = gpu.target(SIZE, Depth32Float);
    for (layer, error) in [
        (Layer::new(&depth, Depth32Float), Error::NoCamera),
        (
            Layer::new(&unreadable, Depth32Float),
            Error::MissingUsage { role, missing: TextureUsages::TEXTURE_BINDING },
        ),
        (
            Layer::new(&depth, Depth16Unorm),
            Error::FormatMismatch { role, declared: Depth16Unorm, found: Depth32Float },
        ),
        (Layer::new(&gpu.target(SIZE, Stencil8), Stencil8), Error::NotColor { role, format: Stencil8 }),
    ] {
        post.set_depth(Some(layer));
        assert_eq!(shown(&gpu, &mut post, &scene), Err(error));
    }
}
