//! What a frame allocates and draws. No test here asserts a time.

use common::timing::Timer;
use common::{Gpu, Picture};
use wgpu_bloom::*;

use crate::rig::*;

/// Pipelines, textures and buffers that are alive.
pub fn alive(gpu: &Gpu) -> [isize; 3] {
    gpu.wait().unwrap();
    let hal = gpu.device.get_internal_counters().hal;
    [hal.render_pipelines.read(), hal.textures.read(), hal.buffers.read()]
}

fn cost_at_1080p(gpu: &Gpu, bloom: Bloom) -> Cost {
    let mut pass = BloomPass::new(&gpu.device, HALF, HALF).unwrap();
    *pass.params_mut() = bloom;
    let [scene, output] = [0; 2].map(|_| gpu.target([1920, 1080], HALF));
    pass.render(&mut gpu.device.create_command_encoder(&Default::default()), &scene, &output).unwrap();
    pass.cost()
}

#[test]
fn each_preset_keeps_its_passes_and_memory() {
    let gpu = gpu();
    let presets = [Bloom::ARCADE, Bloom::NATURAL, Bloom::EMISSIVE, Bloom::ANAMORPHIC];
    let passes =
        |quality| presets.map(|preset| cost_at_1080p(&gpu, Bloom { quality, ..preset }).passes.len());
    assert_eq!([passes(Quality::High), passes(Quality::Fast)], [[3, 16, 10, 22], [3, 10, 8, 16]]);

    assert!(cost_at_1080p(&gpu, Bloom::ARCADE).texture_bytes < 12_000_000);
    let one_pass = cost_at_1080p(&gpu, Bloom { kernel: Kernel::RingOnePass, ..Bloom::ARCADE });
    assert_eq!((one_pass.passes.len(), one_pass.texture_bytes), (1, 0));
}

#[test]
fn glare_costs_no_more_as_it_widens() {
    let gpu = gpu();
    let reads = |cost: &Cost| cost.passes.iter().map(|pass| pass.reads).sum::<u64>();
    let usual = cost_at_1080p(&gpu, Bloom::NATURAL);
    for radius in [1.0, 4.0, 8.0, 16.0, 64.0, 500.0, 1e9] {
        let cost = cost_at_1080p(&gpu, Bloom { radius, ..Bloom::NATURAL });
        assert!(cost.texture_bytes < 14_000_000, "{radius}");
        assert!(
            radius < 8.0 || (cost.passes.len() <= usual.passes.len() && reads(&cost) <= reads(&usual)),
            "{radius}: {cost:?}"
        );
    }
}

#[test]
fn b4_a_thousand_sizes_leave_nothing_behind() {
    let gpu = gpu();
    let last = noise([90, 70], 2.0, 1);
    for mut rig in Rig::both(&gpu, HALF, HALF) {
        let fresh = rig.run(Bloom::NATURAL, &last);
        rig.run_by(Way::InPlace, Bloom::NATURAL, &last);
        let before = alive(&gpu);
        for (index, bloom) in (0..1000).zip(every_bloom().collect::<Vec<_>>().into_iter().cycle()) {
            let size = [1 + index % 40, 1 + index / 40];
            rig.run_by(WAYS[index as usize % 3], bloom, &Picture::flat(size, grey(1.0)));
        }
        assert!(rig.run(Bloom::NATURAL, &last) == fresh);
        let after = alive(&gpu);
        assert!(after[1] <= before[1] && after[2] <= before[2] + 1, "{before:?} became {after:?}");
    }
}

#[test]
fn b5_steady_frames_allocate_nothing() {
    let gpu = gpu();
    let scene = gpu.upload(&noise(ODD, 2.0, 1), HALF);
    let output = gpu.target(ODD, HALF);
    for Rig { mut post, .. } in Rig::both(&gpu, HALF, HALF) {
        for bloom in every_bloom() {
            let mut frame = |bloom| {
                let mut encoder = gpu.device.create_command_encoder(&Default::default());
                post.set(bloom);
                either!(
                    &mut post,
                    render(&mut encoder, &scene, &output.texture().create_view(&Default::default()))
                )
                .unwrap();
                encoder.finish()
            };
            // Never submitted, this keeps its resources alive, so that a replacement would show.
            let _held = frame(bloom);
            gpu.queue.submit([frame(bloom)]);
            let before = alive(&gpu);
            assert!(before[0] > 0, "wgpu's counters are off");
            for step in 0..60 {
                let t = step as f32 / 10.0;
                gpu.queue.submit([frame(Bloom {
                    threshold: t % 1.0,
                    strength: t % 2.0,
                    radius: t.exp() - 1.0,
                    ..bloom
                })]);
                assert_eq!(alive(&gpu), before, "step {step} of {bloom:?}");
            }
        }
    }
}

#[test]
fn no_parameter_builds_a_pipeline() {
    let gpu = gpu();
    let scene = noise([32, 32], 2.0, 1);
    let layer = Layer::new(&gpu.upload(&scene, HALF), HALF);
    for mut rig in Rig::both(&gpu, HALF, HALF) {
        rig.run(Bloom::default(), &scene);
        let pipelines = alive(&gpu)[0];
        for (bloom, way) in every_bloom().flat_map(|bloom| [(bloom, Way::Render), (bloom, Way::HostPass)]) {
            rig.post.set_layers(None, None);
            rig.run_by(way, Bloom { stretch: 5.0, knee: 1.0, alpha: Alpha::CoverGlow, ..bloom }, &scene);
            rig.post.set_layers(Some(layer.clone()), Some(layer.clone()));
            rig.clone().run_by(way, bloom, &scene);
        }
        assert_eq!(alive(&gpu)[0], pipelines);
    }
}

#[test]
fn each_pass_gets_its_timestamps() {
    let gpu = Gpu::new().unwrap();
    let Ok(timer) = Timer::new(&gpu) else {
        // The adapter has no timestamps, so any query set that a host could make is refused.
        let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Occlusion, count: 64 };
        return refused(&gpu, Timestamps { query_set: gpu.device.create_query_set(&descriptor), first: 0 });
    };
    let [scene, output] = [0; 2].map(|_| gpu.target([512, 512], HALF));
    for Rig { mut post, .. } in Rig::both(&gpu, HALF, HALF) {
        either!(&mut post, set_timestamps(timer.timestamps(0)));
        let sample = timer.time(|encoder| {
            either!(&mut post, render(encoder, &scene, &output))?;
            Ok(either!(&post, cost()))
        });
        let sample = sample.unwrap();
        assert!(sample.passes.len() == 3 && sample.gpu > 0.0, "{sample:?}");
    }
    refused(&gpu, timer.timestamps(127).unwrap());

    fn refused(gpu: &Gpu, timestamps: Timestamps) {
        let needed = timestamps.first + 6;
        let mut bloom = BloomPass::new(&gpu.device, HALF, HALF).unwrap();
        bloom.set_timestamps(Some(timestamps));
        let result = gpu.submit(|encoder| {
            bloom.render(encoder, &gpu.target([64, 64], HALF), &gpu.target([64, 64], HALF))
        });
        assert_eq!(result, Err(Error::Timestamps { needed }));
    }
}

#[test]
fn b5_in_place_frames_allocate_nothing() {
    let gpu = gpu();
    for format in [HALF, wgpu::TextureFormat::Rgba8UnormSrgb] {
        let scene = gpu.target(ODD, format);
        for (Rig { mut post, .. }, bloom) in Rig::both(&gpu, format, format)
            .into_iter()
            .flat_map(|rig| every_bloom().map(move |bloom| (rig.clone(), bloom)))
        {
            let mut frame = |bloom| {
                post.set(bloom);
                gpu.submit(|encoder| either!(&mut post, render_in_place(encoder, &scene))).unwrap();
                alive(&gpu)
            };
            let before = frame(bloom);
            for (strength, radius) in [(-0.1, 4.0), (0.5, 0.5), (2.0, 30.0), (0.5, 8.0)] {
                assert_eq!(frame(Bloom { strength, radius, ..bloom }), before, "{format:?} {bloom:?}");
            }
        }
    }
}

/// Direct3D cannot resize a surface while a view of it lives.
#[test]
fn the_output_is_not_kept_alive() {
    let gpu = gpu();
    let scene = gpu.target(ODD, HALF);
    for Rig { mut post, .. } in Rig::both(&gpu, HALF, HALF) {
        for way in [Way::Render, Way::InPlace] {
            let output = gpu.target(ODD, HALF);
            let recorded = gpu.submit(|encoder| match way {
                Way::InPlace => either!(&mut post, render_in_place(encoder, &output)),
                _ => either!(&mut post, render(encoder, &scene, &output)),
            });
            recorded.unwrap();
            let textures = alive(&gpu)[1];
            drop(output);
            assert_eq!(alive(&gpu)[1], textures - 1, "{way:?}");
        }
    }
}
