//! Every way into a host's frame gives the same picture.

use common::measure::{centroid, error, light, minus};
use common::{FULL_SCREEN, Gpu, Picture, Pipeline, begin_pass};
use glam::{Vec3, Vec4};
use wgpu_bloom::wgpu::{self, TextureFormat};
use wgpu_bloom::*;

use crate::support::*;

#[test]
fn the_pass_and_the_chain_agree_by_every_way() {
    let gpu = gpu();
    for (format, peak, bound) in [
        (HALF, 2.0, 0.005),
        (TextureFormat::Rgba8UnormSrgb, 1.0, 1.1 / 255.0),
        (TextureFormat::Bgra8Unorm, 1.0, 1.1 / 255.0),
    ] {
        let scene = noise([67, 45], peak, 1).map(|pixel| pixel.with_w(pixel.x / peak));
        let mut rigs = Rig::both(&gpu, format, format);
        for bloom in every_bloom() {
            let right = rigs[0].run(bloom, &scene);
            for (rig, way) in [0, 1].into_iter().flat_map(|rig| WAYS.map(|way| (rig, way))) {
                near!(
                    largest_difference(&rigs[rig].run_by(way, bloom, &scene), &right),
                    0,
                    bound,
                    "{rig} {way:?} {format:?} {bloom:?}"
                );
            }
        }
    }
}

#[test]
fn every_way_gives_one_picture_with_negative_values_or_a_small_selective_source() {
    let gpu = gpu();
    let scene = photograph([66, 46]).map(|pixel| pixel - Vec4::new(0.125, 0.0, 0.0, 0.0));
    let small = Layer::new(&gpu.upload(&photograph([33, 23]), HALF), HALF);
    let mut rigs = Rig::both(&gpu, HALF, HALF);
    for (kernel, quality) in KERNELS.into_iter().flat_map(|k| [(k, Quality::High), (k, Quality::Fast)]) {
        for (base, layer) in
            [Bloom::ARCADE, Bloom::NATURAL].into_iter().flat_map(|b| [(b, None), (b, Some(&small))])
        {
            let bloom = Bloom { kernel, quality, radius: 6.0, reference_height: None, ..base };
            rigs.iter_mut().for_each(|rig| rig.post.set_layers(layer.cloned(), None));
            let right = rigs[0].glow(bloom, &scene);
            for (rig, way) in [0, 1].into_iter().flat_map(|rig| WAYS.map(|way| (rig, way))) {
                let glow = minus(&rigs[rig].run_by(way, bloom, &scene), &scene);
                near!(error(&glow, &right), 0, 0.01, "{rig} {way:?} {} {bloom:?}", layer.is_some());
            }
        }
    }
}

#[test]
fn conserve_scales_negative_values_at_any_threshold() {
    let mut rig = Rig::new();
    let scene = Picture::flat([16, 16], Vec4::new(-2.0, 1.0, 0.0, 1.0));
    for (threshold, way) in [0.0, 0.5].into_iter().flat_map(|t| WAYS.map(|way| (t, way))) {
        let red = rig.run_by(way, Bloom { threshold, ..Bloom::NATURAL }, &scene)[[8, 8]].x;
        near!(red, -1.7, 0.002, "{way:?} at threshold {threshold}");
    }
}

#[test]
fn a_glow_that_is_blended_in_place_never_overflows_and_hardly_dims_the_scene() {
    let mut rig = Rig::new();
    for light in [1.0, 1000.0, 65504.0] {
        let scene = Picture::flat([24, 24], Vec3::new(light, light, 0.0).extend(0.5));
        for strength in (-14..=20).map(|stops| 2f32.powi(stops)) {
            let bloom = Bloom { strength, tint: [1.0, 0.25, 1.0], ..plain(Kernel::Ring, 2.5) };
            let shown = rig.run_by(Way::InPlace, bloom, &scene)[[12, 12]];
            assert_eq!(either!(&rig.post, cost()).passes.len(), 3, "there is no copy");
            assert!(shown.is_finite() && shown.w == 0.5, "{shown} from {light} at {strength}");
            let glow = light * strength;
            if glow < 64.0 {
                near!(shown.y / (light + 0.25 * glow), 1, 0.002, "{light} at {strength}");
            }
        }
    }
}

#[test]
fn strength_zero_in_place_records_nothing() {
    for mut rig in Rig::both(&gpu(), HALF, HALF) {
        for bloom in every_bloom() {
            rig.run_by(Way::InPlace, Bloom { strength: 0.0, ..bloom }, &noise([8, 8], 2.0, 1));
            assert_eq!(either!(&rig.post, cost()), Cost::default(), "{bloom:?}");
        }
    }
}

#[test]
fn a_rectangle_is_a_view_of_its_own() {
    let gpu = gpu();
    let inside = noise([61, 37], 2.0, 1);
    let framed = |origin, inside: &Picture| {
        let mut picture = Picture::flat([100, 80], Vec4::splat(1000.0));
        picture.paste(origin, inside);
        picture
    };
    let (from, to) = ([13, 7], [30, 39]);
    for mut rig in Rig::both(&gpu, HALF, HALF) {
        for bloom in every_bloom() {
            let alone = rig.run(bloom, &inside);
            let scene = gpu.upload(&framed(from, &inside), HALF);
            let output = gpu.upload(&framed(to, &inside), HALF);
            let [source, target] = [(&scene, from), (&output, to)]
                .map(|(view, origin)| Region::new(view, origin, inside.size()));
            gpu.submit(|encoder| {
                either!(&mut rig.post, render(encoder, &source, target)).unwrap();
                either!(&mut rig.post, render_in_place(encoder, &source)).unwrap();
            });
            for (view, origin) in [(&output, to), (&scene, from)] {
                near!(
                    largest_difference(&gpu.download(view).unwrap(), &framed(origin, &alone)),
                    0,
                    0.005,
                    "{origin:?} {bloom:?}"
                );
            }
        }
    }
}

#[test]
fn each_render_keeps_its_own_parameters() {
    let gpu = gpu();
    let picture = noise([48, 40], 2.0, 1);
    let scene = gpu.upload(&picture, HALF);
    for mut rig in Rig::both(&gpu, HALF, HALF) {
        let mut dropped = gpu.device.create_command_encoder(&Default::default());
        either!(&mut rig.post, render(&mut dropped, &scene, &gpu.target([48, 40], HALF))).unwrap();
        drop(dropped);

        let outputs: Vec<_> = gpu.submit(|encoder| {
            let render = |bloom| {
                let output = gpu.target([48, 40], HALF);
                rig.post.set(bloom);
                either!(&mut rig.post, render(encoder, &scene, &output)).unwrap();
                output
            };
            every_bloom().map(render).collect()
        });
        for (bloom, output) in every_bloom().zip(&outputs) {
            assert!(gpu.download(output).unwrap() == rig.clone().run(bloom, &picture), "{bloom:?}");
        }
    }
}

#[test]
fn a_destroyed_device_causes_no_panic() {
    let gpu = gpu();
    let [scene, output] = [0; 2].map(|_| gpu.target([32, 32], HALF));
    let mut rigs = Rig::both(&gpu, HALF, HALF);
    rigs[0].draw(Way::Render, &scene, [32, 32]);
    gpu.device.destroy();
    for Rig { mut post, .. } in rigs.into_iter().chain(Rig::both(&gpu, HALF, HALF)) {
        for bloom in every_bloom() {
            post.set(bloom);
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            assert_eq!(either!(&mut post, render(&mut encoder, &scene, &output)), Ok(()));
            assert_eq!(either!(&mut post, render_in_place(&mut encoder, &scene)), Ok(()));
            gpu.queue.submit([encoder.finish()]);
        }
    }
}

#[test]
fn the_glow_stays_on_its_light_when_scaled() {
    let gpu = gpu();
    let scene = light([161, 91], [60, 41], [4, 4], Vec3::splat(4.0));
    let view = gpu.upload(&scene, HALF);
    for mut rig in Rig::both(&gpu, HALF, HALF) {
        for (kernel, size) in
            KERNELS.into_iter().flat_map(|k| [(k, [322, 182]), (k, [240, 200]), (k, [120, 68])])
        {
            for way in [Way::Render, Way::HostPass] {
                let [off, on] = [0.0, 1.0].map(|strength| {
                    rig.post.set(Bloom { strength, falloff: [3.0; 3], ..plain(kernel, 5.0) });
                    rig.draw(way, &view, size)
                });
                let zoom = glam::DVec2::new(f64::from(size[0]) / 161.0, f64::from(size[1]) / 91.0);
                for picture in [&off, &minus(&on, &off)] {
                    near!(
                        (centroid(picture) / zoom).distance(centroid(&scene)),
                        0,
                        0.15,
                        "{kernel:?} {size:?} {way:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn nearest_scaling_gives_exact_blocks() {
    let gpu = gpu();
    let scene = noise([320, 180], 1.0, 1);
    for mut rig in Rig::both(&gpu, HALF, HALF) {
        either!(&mut rig.post, set_scaling(Scaling::Nearest));
        for bloom in [Bloom::ARCADE, Bloom::NATURAL] {
            let small = rig.run(bloom, &scene);
            let large = rig.draw(Way::Render, &gpu.upload(&scene, HALF), [1920, 1080]);
            assert!(large.enumerate().all(|(x, y, pixel)| pixel == large[[x / 6 * 6, y / 6 * 6]]));
            near!(
                largest_difference(&Picture::from_fn([320, 180], |x, y| large[[6 * x, 6 * y]]), &small),
                0,
                0.002,
                "{bloom:?}"
            );
        }
    }
}

#[test]
fn composite_fits_into_the_hosts_pass() {
    let gpu = gpu();
    let depth_format = TextureFormat::Depth32Float;
    let multisampled = |format| {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
        gpu.create(&wgpu::TextureDescriptor { sample_count: 4, usage, ..Gpu::descriptor([96, 64], format) })
    };
    // At depth 0.5, so a second draw of it fails wherever the first one's depth survives.
    let flat = |color| {
        let wgsl =
            format!("{FULL_SCREEN} @fragment fn main() -> @location(0) vec4f {{ return vec4f({color}); }}");
        Pipeline { depth: Some(depth_format), samples: 4, ..Pipeline::new(&wgsl, HALF) }.build(&gpu.device)
    };
    let picture = noise([40, 30], 2.0, 1);
    let target = Target { samples: 4, depth: Some(depth_format), ..HALF.into() };
    for Rig { mut post, .. } in Rig::both(&gpu, HALF, target) {
        for bloom in every_bloom() {
            post.set(bloom);
            let resolved = gpu.target([96, 64], HALF);
            gpu.submit(|encoder| {
                post.prepare(encoder, &gpu.upload(&picture, HALF), [40, 30]).unwrap();
                // Parameters are those at `prepare`.
                post.set(Bloom { strength: 50.0, ..bloom });
                let mut pass = begin_pass(
                    encoder,
                    &multisampled(HALF),
                    Some(&resolved),
                    Some(&multisampled(depth_format)),
                );
                pass.set_scissor_rect(0, 0, 96, 20);
                pass.set_pipeline(&flat(7.0));
                pass.draw(0..3, 0..1);
                pass.set_viewport(30.0, 10.0, 40.0, 30.0, 0.0, 1.0);
                pass.set_scissor_rect(35, 0, 61, 64);
                either!(&post, composite(&mut pass)).unwrap();
                pass.set_scissor_rect(60, 0, 36, 64);
                pass.set_pipeline(&flat(9.0));
                pass.draw(0..3, 0..1);
                // GL resolves only what is inside the scissor.
                pass.set_scissor_rect(0, 0, 96, 64);
            });
            let mut right = Picture::flat([96, 64], Vec4::ZERO);
            right.paste([0, 0], &Picture::flat([96, 20], Vec4::splat(7.0)));
            right.paste(
                [35, 10],
                &Rig::pass(&gpu, HALF.into(), HALF.into()).run(bloom, &picture).crop([5, 0], [35, 30]),
            );
            right.paste([60, 20], &Picture::flat([10, 20], Vec4::splat(9.0)));
            let mut drawn = gpu.download(&resolved).unwrap();
            // Under MSAA, lavapipe's scissor starts half a pixel early, for any draw.
            for left in [34, 59] {
                drawn.paste([left, 0], &right.crop([left, 0], [1, 64]));
            }
            near!(largest_difference(&drawn, &right), 0, 0.01, "{bloom:?}");
        }
    }
}

#[test]
fn a_host_can_composite_the_glow_itself() {
    let mut rig = Rig::new();
    let gpu = rig.gpu.clone();
    let picture = photograph([67, 45]);
    let mut bloom = BloomPass::new(&gpu.device, HALF, HALF).unwrap();
    let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        ..Default::default()
    });
    for params in
        every_bloom().filter(|params| params.composite == Composite::Add && params.kernel != Kernel::Glare)
    {
        *bloom.params_mut() = params;
        let output = gpu.target(picture.size(), HALF);
        gpu.submit(|encoder| {
            bloom.prepare(encoder, &gpu.upload(&picture, HALF)).unwrap();
            let Glow { view, uv_scale: [u, v], gain: [gain, ..], .. } = bloom.glow().unwrap();
            let wgsl = format!(
                "{FULL_SCREEN}
                @group(0) @binding(0) var glow: texture_2d<f32>;
                @group(0) @binding(1) var linear_clamp: sampler;
                @fragment fn main(in: Corner) -> @location(0) vec4f {{
                    return {gain:?} * textureSample(glow, linear_clamp, in.uv * vec2f({u:?}, {v:?}));
                }}"
            );
            let pipeline = Pipeline::new(&wgsl, HALF).build(&gpu.device);
            let resources =
                [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(&sampler)];
            let mut pass = begin_pass(encoder, &output, None, None);
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(0, &common::bind(&gpu.device, &pipeline, resources), &[]);
            pass.draw(0..3, 0..1);
        });
        near!(error(&gpu.download(&output).unwrap(), &rig.glow(params, &picture)), 0, 0.005, "{params:?}");
    }
}

#[test]
fn a_clone_is_another_camera() {
    let gpu = gpu();
    let pictures = [noise([40, 30], 2.0, 1), noise([40, 30], 3.0, 2)];
    for mut rig in Rig::both(&gpu, HALF, HALF) {
        let right = pictures.each_ref().map(|picture| rig.run(Bloom::NATURAL, picture));
        let mut cameras = [rig.post.clone(), rig.post.clone()];
        let output = gpu.target([80, 30], HALF);
        gpu.submit(|encoder| {
            for (camera, picture) in cameras.iter_mut().zip(&pictures) {
                camera.prepare(encoder, &gpu.upload(picture, HALF), [40, 30]).unwrap();
            }
            let mut pass = begin_pass(encoder, &output, None, None);
            for (camera, left) in cameras.iter().zip([0.0, 40.0]) {
                pass.set_viewport(left, 0.0, 40.0, 30.0, 0.0, 1.0);
                either!(camera, composite(&mut pass)).unwrap();
            }
        });
        for (right, left) in right.iter().zip([0, 40]) {
            near!(
                largest_difference(&gpu.download(&output).unwrap().crop([left, 0], [40, 30]), right),
                0,
                0.005,
                "at {left}"
            );
        }
    }
}

#[test]
fn scene_view_is_kept_until_its_size_changes() {
    for mut rig in Rig::both(&gpu(), HALF, HALF) {
        let [first, again, other] =
            [[8, 4], [8, 4], [9, 4]].map(|[w, h]| either!(&mut rig.post, scene_view(w, h)).unwrap());
        assert!(first == again && other.texture().width() == 9);
        assert_eq!(rig.draw(Way::Render, &other, [9, 4]), Picture::flat([9, 4], Vec4::ZERO));
    }
}

#[test]
fn both_can_cross_threads() {
    fn is_shared<T: Send + Sync>(value: T) -> T {
        value
    }
    for rig in Rig::both(&gpu(), HALF, HALF) {
        let mut rig = is_shared(rig);
        let output = std::thread::spawn(move || rig.run(Bloom::default(), &Picture::flat([4, 4], Vec4::ONE)))
            .join()
            .unwrap();
        near!(output[[0, 0]].x, 1.405, 0.005, "from another thread");
    }
}
