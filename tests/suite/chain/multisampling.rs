//! Multisampled scenes.

use common::{Gpu, Picture};
use wgpu_bloom::wgpu::TextureFormat::{Rgba8Unorm, Rgba8UnormSrgb};
use wgpu_bloom::*;

use crate::support::*;

fn resolved(gpu: &Gpu, look: Look, samples: [f32; 4]) -> Picture {
    let mut post = chain_with(gpu, [HALF; 2], look);
    let (scene, output) = (multisampled(gpu, &mut post, samples), gpu.target([33, 33], HALF));
    gpu.submit(|encoder| post.render(encoder, &scene, &output)).unwrap();
    gpu.download(&output).unwrap()
}

#[test]
fn a_multisampled_edge_is_resolved_as_if_after_the_curve() {
    let gpu = gpu();
    // OpenGL cannot read samples, so there the hardware takes their plain mean.
    let right = if is_gl(&gpu) { 0.89 } else { 0.47 };
    let curve = |exposure| ToneMap { exposure, ..ToneMap::REINHARD };
    for (look, light) in [
        (Look::default().with(curve(1.0)), 16.0),
        (Look::default().with(curve(32.0)), 0.5),
        (Look::default().with(Exposure { stops: -6.0, ..Exposure::default() }).with(curve(1.0)), 1024.0),
    ] {
        near!(resolved(&gpu, look, [0.0, 0.0, light, light])[[16, 16]].y, right, 0.03, "beside {light}");
    }
    near!(resolved(&gpu, Look::default(), [0.0, 0.0, 16.0, 16.0])[[16, 16]].y, 8, 0.01, "with no curve");
}

#[test]
fn an_edge_stays_smooth_through_trails_two_exposures_and_a_turn_along_it() {
    const SIZE: [u32; 2] = [33, 33];
    let gpu = gpu();
    let dimmer = Exposure { stops: -1.0, ..Exposure::default() };
    let look =
        Look::default().with(MotionBlur::default()).with(Trails { half_life: 1.0 }).with(dimmer).with(dimmer);
    let mut post = chain_with(&gpu, [HALF; 2], look.with(ToneMap::REINHARD));
    set_distances(&gpu, &mut post, SIZE, |_, _| 5.0);
    let (scene, output) = (multisampled(&gpu, &mut post, [0.0, 0.0, 64.0, 64.0]), gpu.target(SIZE, HALF));
    // The last turn draws a streak of half a pixel, which is enough for the blur to take over.
    for angle in [0.0, 0.0, 0.06] {
        // What has moved leaves a real trail, which is of the plain mean.
        post.set_enabled(post.find::<Trails>().unwrap(), angle == 0.0);
        post.advance(0.01);
        post.set_camera(
            glam::Mat4::from_rotation_y(angle).to_cols_array_2d(),
            projection(SIZE).to_cols_array_2d(),
        );
        gpu.submit(|encoder| post.render(encoder, &scene, &output)).unwrap();
        let right = if is_gl(&gpu) { 0.89 } else { 0.47 };
        near!(gpu.download(&output).unwrap()[[16, 16]].y, right, 0.05, "at an angle of {angle}");
    }
}

#[test]
fn one_sample_glows_by_its_share_of_its_pixel_and_a_bad_one_does_no_harm() {
    let gpu = gpu();
    let look = || Look::default().with(plain(Kernel::Gaussian, 3.0)).with(ToneMap::REINHARD);
    let [one, all] =
        [[400.0, 0.0, 0.0, 0.0], [100.0; 4]].map(|samples| resolved(&gpu, look(), samples)[[24, 16]].y);
    assert!(all > 0.01);
    near!(one / all, 1, 0.03, "the glow");
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        assert!(
            resolved(&gpu, look(), [bad, 1.0, 0.0, 0.0]).pixels.iter().all(|pixel| pixel.is_finite()),
            "{bad}"
        );
    }
}

#[test]
fn a_multisampled_scene_works_in_a_rectangle_and_in_the_hosts_pass_but_not_in_place() {
    let gpu = gpu();
    let (look, samples) = (|| Look::default().with(ToneMap::REINHARD), [0.0, 1.0, 9.0, 9.0]);
    let right = resolved(&gpu, look(), samples).crop([10, 12], [9, 7]);
    let mut post = chain_with(&gpu, [HALF; 2], look());
    let (scene, output) = (multisampled(&gpu, &mut post, samples), gpu.target([9, 7], HALF));
    gpu.submit(|encoder| {
        assert_eq!(post.render_in_place(encoder, &scene), Err(Error::Multisampled { role: Role::Scene }));
        post.prepare_for(encoder, Region::new(&scene, [10, 12], [9, 7]), [9, 7]).unwrap();
        post.composite(&mut common::begin_pass(encoder, &output, None, None)).unwrap();
    });
    near!(largest_difference(&gpu.download(&output).unwrap(), &right), 0, 0.001, "the rectangle");
    assert!(matches!(post.set_scene_samples(3), Err(Error::UnsupportedTarget { samples: 3, .. })));
}

#[test]
fn the_cost_of_a_multisampled_scene_counts_its_resolve() {
    let gpu = gpu();
    let mut post = chain_with(&gpu, [HALF; 2], Look::default());
    let (scene, output) = (multisampled(&gpu, &mut post, [0.0; 4]), gpu.target([33, 33], HALF));
    gpu.submit(|encoder| post.render(encoder, &scene, &output)).unwrap();
    let bytes: Vec<_> = post.cost().passes.iter().map(|pass| pass.bytes / (33 * 33)).collect();
    assert_eq!(bytes, [4 * 8 + 8, 8 + 8]);
}

/// One that a shader cannot read, so that the hardware must resolve it.
fn unreadable(gpu: &Gpu, size: [u32; 2], format: wgpu::TextureFormat) -> wgpu::TextureView {
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
    gpu.create(&wgpu::TextureDescriptor { sample_count: 4, usage, ..Gpu::descriptor(size, format) })
}

/// Qualcomm's Adreno drivers skip a pass that has no draw.
#[test]
fn every_pass_has_a_draw() {
    logger::start();
    for gpu in every_backend() {
        let mut post = chain_with(&gpu, [HALF; 2], Look::natural());
        let output = gpu.target([16, 16], HALF);
        for scene in [multisampled_target(&gpu, [16, 16], HALF, 4), unreadable(&gpu, [16, 16], HALF)] {
            let heard =
                logger::listen_to(|| gpu.submit(|encoder| post.render(encoder, &scene, &output)).unwrap());
            assert_eq!(heard.draws, post.cost().passes.len(), "on {}", gpu.name());
        }
    }
    // That count holds only if every pass is in the cost report, so only the recorder may begin one.
    // `region.rs` begins one to try a view, in an encoder that is never submitted.
    let begin_passes: Vec<_> =
        sources("src").filter(|(_, code)| code.contains("begin_render_pass")).collect();
    let files: Vec<_> = begin_passes
        .iter()
        .map(|(path, code)| (&**path, code.matches("begin_render_pass").count()))
        .collect();
    assert_eq!(files, [("src/gpu/recorder.rs", 1), ("src/gpu/region.rs", 1)]);
}

#[test]
fn a_shader_and_the_hardware_take_the_same_mean_and_leave_the_scene_as_it_is() {
    let gpu = gpu();
    let wgsl = "@vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
            return vec4f(f32(index & 1u) * 1.7 - 0.9, f32(index >> 1u) * 1.3 - 0.7, 0.0, 1.0);
        }
        @fragment fn fragment() -> @location(0) vec4f { return vec4f(0.9, 0.5, 0.1, 1.0); }";
    for format in [HALF, Rgba8Unorm, Rgba8UnormSrgb] {
        let triangle =
            common::Pipeline { samples: 4, ..common::Pipeline::new(wgsl, format) }.build(&gpu.device);
        let mut post = chain_with(&gpu, [format; 2], Look::default());
        for scene in [multisampled_target(&gpu, [24, 24], format, 4), unreadable(&gpu, [24, 24], format)] {
            let [by_host, output] = [[24, 24], [15, 13]].map(|size| gpu.target(size, format));
            gpu.submit(|encoder| {
                let mut pass = common::begin_pass(encoder, &scene, Some(&by_host), None);
                pass.set_pipeline(&triangle);
                pass.draw(0..3, 0..1);
            });
            let right = gpu.download(&by_host).unwrap().crop([5, 7], [15, 13]);
            for _ in 0..2 {
                gpu.submit(|encoder| post.render(encoder, Region::new(&scene, [5, 7], [15, 13]), &output))
                    .unwrap();
                near!(code_difference(&gpu.download(&output).unwrap(), &right), 0, 1.0, "{format:?}");
            }
        }
    }
}

#[test]
fn cameras_that_share_a_scene_hold_and_count_only_their_own_rectangles() {
    const SIZE: [u32; 2] = [1920, 1080];
    let gpu = gpu();
    // OpenGL cannot read samples, and the hardware resolves only a whole texture.
    let scene = multisampled_target(&gpu, SIZE, HALF, if is_gl(&gpu) { 1 } else { 4 });
    let (output, post) = (gpu.target(SIZE, HALF), chain_with(&gpu, [HALF; 2], Look::natural()));
    let [one, four, sixteen] = [1, 2, 4].map(|across| {
        let size = SIZE.map(|side| side / across);
        let encoder = &mut gpu.device.create_command_encoder(&Default::default());
        let [mut held, mut moved] = [0.0; 2];
        for camera in 0..across * across {
            let origin = [camera % across * size[0], camera / across * size[1]];
            let mut post = post.clone();
            post.render(encoder, Region::new(&scene, origin, size), Region::new(&output, origin, size))
                .unwrap();
            held += post.cost().texture_bytes as f64;
            moved += post.cost().passes.iter().map(|pass| pass.bytes as f64).sum::<f64>();
        }
        [held, moved]
    });
    for [held, moved] in [four, sixteen] {
        assert!(is_gl(&gpu) || held <= 1.5 * one[0], "{held} bytes held, against {}", one[0]);
        assert!(moved <= 1.5 * one[1], "{moved} bytes moved, against {}", one[1]);
    }

    let [whole, part] = [Region::from(&gpu.target([64, 32], HALF)), Region::new(&output, [9, 9], [64, 32])]
        .map(|scene| {
            let mut post = post.clone();
            gpu.submit(|encoder| post.render(encoder, scene, &gpu.target([64, 32], HALF))).unwrap();
            post.cost().passes.last().cloned()
        });
    assert_eq!(whole, part);
}
