//! What a frame allocates and draws. No test here asserts a time.

use common::scenes::{DEPTH_FORMAT, Viewpoint};
use common::timing::Timer;
use common::{Gpu, Picture};
use wgpu_bloom::*;

use crate::support::logger::Made;
use crate::support::*;

fn cost_by(way: Way, gpu: &Gpu, bloom: Bloom) -> Cost {
    let mut pass = BloomPass::new(&gpu.device, HALF, HALF).unwrap();
    *pass.params_mut() = bloom;
    let [scene, output] = [0; 2].map(|_| gpu.target([1920, 1080], HALF));
    let encoder = &mut gpu.device.create_command_encoder(&Default::default());
    match way {
        Way::InPlace => pass.render_in_place(encoder, &scene).unwrap(),
        _ => pass.render(encoder, &scene, &output).unwrap(),
    }
    pass.cost()
}

fn cost_at_1080p(gpu: &Gpu, bloom: Bloom) -> Cost {
    cost_by(Way::Render, gpu, bloom)
}

/// Passes, and the megabytes moved and held, rounded up.
fn summary(cost: &Cost) -> [u64; 3] {
    let moved: u64 = cost.passes.iter().map(|pass| pass.bytes).sum();
    [cost.passes.len() as u64, moved.div_ceil(1_000_000), cost.texture_bytes.div_ceil(1_000_000)]
}

fn reads(cost: &Cost) -> u64 {
    cost.passes.iter().map(|pass| pass.reads).sum()
}

#[test]
fn each_preset_keeps_its_passes_bytes_and_memory() {
    let gpu = gpu();
    let presets =
        [Bloom::ARCADE, Bloom::NATURAL, Bloom::EMISSIVE, Bloom::ANAMORPHIC, Bloom::BLUR, Bloom::NEON];
    let costs = |quality| presets.map(|preset| summary(&cost_at_1080p(&gpu, Bloom { quality, ..preset })));
    assert_eq!(
        [costs(Quality::High), costs(Quality::Fast)],
        [
            [[3, 67, 9], [12, 57, 3], [12, 57, 3], [29, 86, 10], [8, 73, 7], [14, 60, 3]],
            [[3, 55, 3], [12, 57, 3], [12, 57, 3], [26, 60, 3], [6, 56, 2], [14, 60, 3]]
        ]
    );

    let one_pass = cost_at_1080p(&gpu, Bloom { kernel: Kernel::RingOnePass, ..Bloom::ARCADE });
    assert_eq!((one_pass.passes.len(), one_pass.texture_bytes), (2, 8 * 1920 * 1080));
}

#[test]
fn a_bloom_that_adds_or_conserves_costs_the_same_in_place() {
    let gpu = gpu();
    let tinted = Bloom { tint: [1.0, 0.8, 0.5], ..Bloom::NATURAL };
    for bloom in [Bloom::ARCADE, Bloom::EMISSIVE, Bloom::NATURAL, tinted] {
        let [render, in_place] = [Way::Render, Way::InPlace].map(|way| summary(&cost_by(way, &gpu, bloom)));
        assert_eq!(render, in_place, "{bloom:?}");
    }
}

#[test]
fn cinema_keeps_its_passes_bytes_and_reads() {
    let gpu = gpu();
    let screen = wgpu::TextureFormat::Bgra8UnormSrgb;
    let [scene, output] = [HALF, screen].map(|format| gpu.target([1920, 1080], format));
    let mut post = chain_with(&gpu, [HALF, screen], Look::cinema());
    for (quality, most_megabytes, most_reads) in
        [(Quality::High, 125, 55_000_000), (Quality::Fast, 71, 30_000_000)]
    {
        post.set_quality(quality);
        post.render(&mut gpu.device.create_command_encoder(&Default::default()), &scene, &output).unwrap();
        let ([passes, megabytes, _], reads) = (summary(&post.cost()), reads(&post.cost()));
        assert!(
            passes <= 33 && megabytes <= most_megabytes && reads <= most_reads,
            "{quality:?}: {:?}",
            post.cost()
        );
    }
}

#[test]
fn other_frames_keep_their_passes_bytes_and_reads() {
    use Quality::{Fast, High};
    const FULL: [u32; 2] = [1920, 1080];
    let gpu = gpu();
    let screen = wgpu::TextureFormat::Bgra8UnormSrgb;
    let alone = |effect: AnyEffect| Look::default().with(effect);
    let lens = || alone(DepthOfField { focus: 4.0, blur: 16.0, ..DepthOfField::default() }.into());
    let shutter = || alone(MotionBlur::default().into());
    // The most passes, megabytes moved, and millions of reads.
    for (look, quality, scene_size, format, budget) in [
        (Look::natural(), High, FULL, screen, [12, 49, 9]),
        (Look::vivid(), High, FULL, screen, [12, 49, 14]),
        (Look::cinema().placing(AntiAlias::default()), High, FULL, screen, [34, 142, 66]),
        (Look::cinema(), High, [1280, 720], screen, [37, 117, 66]),
        (Look::default(), High, [1280, 720], screen, [2, 31, 18]),
        (lens(), High, FULL, HALF, [11, 230, 85]),
        (lens(), Fast, FULL, HALF, [12, 124, 33]),
        (shutter(), High, FULL, HALF, [5, 117, 37]),
        (shutter(), Fast, FULL, HALF, [7, 96, 15]),
        (alone(Trails::default().into()), High, FULL, HALF, [2, 100, 9]),
    ] {
        let mut post = chain_with(&gpu, [HALF, format], look.clone());
        post.set_quality(quality);
        post.set_scaling(Scaling::Lanczos);
        let depth = gpu.target(scene_size, DEPTH_FORMAT);
        post.set_depth(Some(Layer::new(&depth, DEPTH_FORMAT)));
        let (scene, output) = (gpu.target(scene_size, HALF), gpu.target(FULL, format));
        // An effect remembers only a frame that may yet be submitted, so the encoder is kept.
        let encoder = &mut gpu.device.create_command_encoder(&Default::default());
        for viewpoint in [Viewpoint::IN_THE_ROOM.a_frame_earlier(), Viewpoint::IN_THE_ROOM] {
            post.set_camera(viewpoint.view(), viewpoint.projection());
            post.advance(1.0 / 60.0);
            post.render(encoder, &scene, &output).unwrap();
        }
        let [passes, megabytes, _] = summary(&post.cost());
        let spent = [passes, megabytes, reads(&post.cost()).div_ceil(1_000_000)];
        let is_within = spent.iter().zip(budget).all(|(spent, most)| *spent <= most);
        assert!(is_within, "{spent:?} against {budget:?}, at {quality:?}: {look:?}");
    }
}

#[test]
fn a_vignette_leaves_bloom_at_the_scenes_size() {
    let gpu = gpu();
    let mut post = PostChain::new(&gpu.device, HALF, HALF).unwrap();
    post.add(Vignette::default());
    post.add(Bloom::default());
    let encoder = &mut gpu.device.create_command_encoder(&Default::default());
    post.render(encoder, &gpu.target([320, 180], HALF), &gpu.target([1920, 1080], HALF)).unwrap();
    let Cost { passes, texture_bytes, .. } = post.cost();
    let widths: Vec<_> = passes.iter().map(|pass| pass.size[0]).collect();
    assert_eq!(widths, [320, 164, 164, 320, 1920]);
    assert_eq!(texture_bytes, 2 * 8 * (320 * 180 + 164 * 94));
}

#[test]
fn textures_that_a_tween_needed_are_freed() {
    let gpu = gpu();
    let [scene, output] = [0; 2].map(|_| gpu.target([1920, 1080], HALF));
    for kernel in SMOOTH {
        for Rig { mut post, .. } in Rig::both(&gpu, HALF, HALF) {
            let mut held = |bloom| {
                post.set(bloom);
                let encoder = &mut gpu.device.create_command_encoder(&Default::default());
                either!(&mut post, render(encoder, &scene, &output)).unwrap();
                either!(&post, cost()).texture_bytes
            };
            let usual = Bloom { kernel, ..Bloom::default() };
            let fresh = held(usual);
            let tweened = |t: f32| Bloom { radius: 2.0 + 38.0 * t, stretch: 1.0 + 23.0 * t, ..usual };
            assert!((0..=60).map(|step| held(tweened(step as f32 / 60.0))).max() > Some(fresh));
            assert_eq!((0..300).map(|_| held(usual)).last(), Some(fresh), "{kernel:?}");
        }
    }
}

#[test]
fn glare_costs_no_more_as_it_widens() {
    let gpu = gpu();
    let usual = cost_at_1080p(&gpu, Bloom::NATURAL);
    for radius in [1.0, 4.0, 8.0, 16.0, 64.0, 500.0, 1e9] {
        let cost = cost_at_1080p(&gpu, Bloom { radius, ..Bloom::NATURAL });
        assert!(cost.texture_bytes < 12_000_000, "{radius}");
        assert!(
            radius < 10.0 || (cost.passes.len() <= usual.passes.len() && reads(&cost) <= reads(&usual)),
            "{radius}: {cost:?}"
        );
    }
}

#[test]
fn a_thousand_sizes_leave_nothing_behind() {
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
fn after_one_sweep_frames_allocate_nothing() {
    let gpu = gpu();
    let cases =
        [(Way::Render, HALF), (Way::InPlace, HALF), (Way::InPlace, wgpu::TextureFormat::Rgba8UnormSrgb)];
    for (way, format) in cases {
        let [scene, output] = [0; 2].map(|_| gpu.target([65, 33], format));
        for (rig, bloom) in
            Rig::both(&gpu, format, format).iter().flat_map(|r| every_bloom().map(move |b| (r, b)))
        {
            let mut post = rig.post.clone();
            let mut frame = |step: u8| {
                let t = f32::from(step) / 5.0;
                post.set(Bloom {
                    threshold: t.fract(),
                    strength: t % 2.0 - 0.2,
                    radius: t.exp() - 1.0,
                    ..bloom
                });
                let mut encoder = gpu.device.create_command_encoder(&Default::default());
                let output = output.texture().create_view(&Default::default());
                let recorded = match way {
                    Way::InPlace => either!(&mut post, render_in_place(&mut encoder, &scene)),
                    _ => either!(&mut post, render(&mut encoder, &scene, &output)),
                };
                recorded.unwrap();
                encoder.finish()
            };
            // Never submitted, these keep their resources alive, so that a replacement would show.
            let _held: Vec<_> = (0..30).map(&mut frame).collect();
            gpu.queue.submit([frame(0)]);
            let before = alive(&gpu);
            assert!(before[0] > 0, "wgpu's counters are off");
            for step in 0..30 {
                gpu.queue.submit([frame(step)]);
                assert_eq!(alive(&gpu), before, "step {step} {way:?} {format:?} {bloom:?}");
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
        // A clone that was dropped would take any pipeline of its own with it, uncounted.
        let mut clones = Vec::new();
        for (bloom, way) in every_bloom().flat_map(|bloom| [(bloom, Way::Render), (bloom, Way::HostPass)]) {
            rig.post.set_layers(None, None);
            rig.run_by(way, Bloom { stretch: 5.0, knee: 1.0, ..bloom }, &scene);
            rig.post.set_layers(Some(layer.clone()), Some(layer.clone()));
            let mut clone = rig.clone();
            clone.run_by(way, bloom, &scene);
            clones.push(clone);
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
        if cfg!(not(any(feature = "wgpu-30", feature = "wgpu-31"))) {
            // wgpu 29 does not tell a query set's size or type.
            return;
        }
        let needed = timestamps.first + 6;
        let mut bloom = BloomPass::new(&gpu.device, HALF, HALF).unwrap();
        bloom.set_timestamps(Some(timestamps));
        let result = gpu.submit(|encoder| {
            bloom.render(encoder, &gpu.target([64, 64], HALF), &gpu.target([64, 64], HALF))
        });
        assert_eq!(result, Err(Error::Timestamps { needed }));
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

#[test]
fn a_steady_frame_makes_no_texture_view_or_buffer() {
    use wgpu::TextureFormat::{Bgra8Unorm, Rgba8UnormSrgb};
    let gpu = gpu();
    let made =
        logger::made_by(|| drop((gpu.target([1, 1], HALF), gpu.buffer(4, wgpu::BufferUsages::UNIFORM))));
    assert_eq!(made, Made { textures: 1, views: 1, buffers: 1 }, "wgpu's log has changed");

    // wgpu 29 has no staging belt that follows the host's submits.
    let staging = usize::from(cfg!(not(any(feature = "wgpu-30", feature = "wgpu-31"))));
    for (format, size) in [(HALF, [64, 36]), (Bgra8Unorm, [64, 36]), (Rgba8UnormSrgb, [96, 54])] {
        let mut post = PostChain::new(&gpu.device, HALF, format).unwrap();
        post.set_look(&Look::cinema().with(swapping_lut()));
        let scene = gpu.target([64, 36], HALF);
        for (way, frame) in WAYS.into_iter().flat_map(|way| (0..4).map(move |frame| (way, frame))) {
            // A surface gives a new texture for each frame.
            let output = gpu.target(size, format);
            post.advance(0.02);
            let made = gpu.submit(|encoder| {
                logger::made_by(|| match way {
                    Way::Render => post.render(encoder, &scene, &output).unwrap(),
                    Way::InPlace => post.render_in_place(encoder, &scene).unwrap(),
                    _ => post.prepare_for(encoder, &scene, size).unwrap(),
                })
            });
            gpu.wait().unwrap();
            assert!(frame < 2 || made == Made { buffers: staging, ..Made::default() }, "{made:?} by {way:?}");
        }
    }
}
