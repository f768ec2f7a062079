//! A starburst's spikes, against their formula.

use common::measure::{self, error, light, minus, section, total};
use common::{Gpu, Picture};
use glam::{DVec2, Vec3};
use wgpu_bloom::*;

use crate::support::reference;
use crate::support::*;

const LIGHT: f32 = 10_000.0;

fn plain(spikes: u32, angle: f32, length: f32) -> Starburst {
    let defaults = Starburst::default();
    Starburst {
        spikes,
        angle,
        length,
        strength: 1.0,
        threshold: 0.0,
        knee: 0.0,
        reference_height: None,
        ..defaults
    }
}

struct Camera(Gpu, PostChain, Handle<Starburst>);

impl Camera {
    fn new() -> Self {
        let gpu = gpu();
        let (post, handle) = with(&gpu, Starburst::default());
        Self(gpu, post, handle)
    }

    /// The spikes of a 2×2 light.
    fn spikes(&mut self, starburst: Starburst, frame: [u32; 2], corner: [u32; 2]) -> Picture {
        *self.1.get_mut(self.2).unwrap() = starburst;
        let scene = light(frame, corner, [2, 2], Vec3::splat(LIGHT));
        minus(&through(&self.0, &mut self.1, &scene, [HALF; 2], frame), &scene)
    }
}

#[test]
fn each_spike_follows_its_formula() {
    let mut camera = Camera::new();
    let mut rng = fastrand::Rng::with_seed(1);
    let frame = [701, 620];
    let known = [(2, 0.0, 8.0), (4, 45.0, 32.0), (2, 89.5, 64.0), (16, 1.0, 31.0), (6, 15.0, 32.0)];
    let random: Vec<_> =
        (0..10).map(|_| (2 * rng.u32(1..=8), 360.0 * rng.f32(), 8.0 * 8f32.powf(rng.f32()))).collect();
    for (index, (spikes, angle, length)) in (0..).zip(known.into_iter().chain(random)) {
        let starburst =
            Starburst { falloff: [[1.0, 1.0, 1.5][index as usize % 3]; 3], ..plain(spikes, angle, length) };
        let corner = [345 + index, 310 - index % 4];
        let (glow, centre) =
            (camera.spikes(starburst, frame, corner), DVec2::from(corner.map(f64::from)) + 1.0);
        let formula = reference::spike(&starburst, frame[0]);
        let exact = |distance| f64::from(4.0 * LIGHT) * formula(distance) / f64::from(spikes / 2);

        let mut on_screen = 0.0;
        for degrees in
            (0..spikes).map(|spike| f64::from(angle) + 360.0 * f64::from(spike) / f64::from(spikes))
        {
            let context = format!("at {degrees}° of {starburst:?}");
            // Nearer than this, a cut would cross the next spike.
            let first = (2.0 * length).max(2.5 * spikes as f32) as u32;
            let cuts: Vec<_> =
                (first..290).map(f64::from).map(|at| (at, section(&glow, centre, degrees, at))).collect();
            let errors = cuts.iter().map(|(at, cut)| (cut.light - exact(*at)).abs());
            near!(
                errors.sum::<f64>() / cuts.iter().map(|(at, _)| exact(*at)).sum::<f64>(),
                0,
                0.05,
                "{context}"
            );
            for (at, cut) in &cuts {
                near!(cut.width, 0, 2.2, "σ at {at} {context}");
                near!(cut.offset.atan2(*at).to_degrees(), 0, 0.3, "direction at {at} {context}");
            }
            let ridge: Vec<_> = cuts.iter().map(|(_, cut)| cut.peak / cut.light).collect();
            let ripple =
                ridge.iter().copied().fold(0.0, f64::max) / ridge.iter().copied().fold(1.0, f64::min);
            near!(ripple, 1, 0.12, "ripple {context}");

            let direction = DVec2::from_angle(-degrees.to_radians());
            let size = DVec2::from(frame.map(f64::from));
            let is_inside =
                |at: &f64| (centre + direction * at).clamp(DVec2::ZERO, size) == centre + direction * at;
            on_screen +=
                (0..frame[0]).map(|step| f64::from(step) + 0.5).take_while(is_inside).map(exact).sum::<f64>();
        }
        near!(total(&glow) / on_screen, 1, 0.03, "the total of {starburst:?}");
    }
}

#[test]
fn a_moving_lights_spikes_are_steady() {
    let mut camera = Camera::new();
    for starburst in [plain(6, 15.0, 32.0), plain(4, 0.0, 8.0), plain(2, 44.0, 64.0)] {
        let glows: Vec<_> = (0..16)
            .map(|step| {
                let corner = [200 + step, 150 + step * 5 % 16];
                camera.spikes(starburst, [420, 320], corner).crop(corner.map(|at| at - 140), [280; 2])
            })
            .collect();
        let mean = Picture::from_fn([280; 2], |x, y| {
            glows.iter().map(|glow| glow[[x, y]]).sum::<glam::Vec4>() / 16.0
        });
        glows.iter().for_each(|glow| near!(error(glow, &mean), 0, 0.05, "{starburst:?}"));
    }
}

#[test]
fn turning_a_spike_never_pops() {
    let mut camera = Camera::new();
    let mut draw = |angle| camera.spikes(plain(2, angle, 8.0), [96, 80], [47, 40]);
    // The lines repeat every half turn.
    let mut last = draw(-0.1);
    for angle in (0..=1800).map(|step| step as f32 / 10.0) {
        let glow = draw(angle);
        near!(error(&glow, &last), 0, 0.05, "at {angle}°");
        last = glow;
    }
    near!(error(&draw(360.0 + 17.0), &draw(17.0)), 0, 0.001, "a whole turn");
}

#[test]
fn a_spike_neither_reflects_nor_wraps() {
    let mut camera = Camera::new();
    let frame = [300, 200];
    for (angle, corner) in
        [(30.0, [290, 100]), (120.0, [150, 2]), (0.0, [0, 100]), (45.0, [4, 190]), (90.0, [297, 197])]
    {
        let starburst = plain(2, angle, 16.0);
        let glow = camera.spikes(starburst, frame, corner);
        let (centre, direction) =
            (DVec2::from(corner.map(f64::from)) + 1.0, DVec2::from_angle(-f64::from(angle).to_radians()));
        for (x, y, pixel) in glow.enumerate() {
            let off_the_line = (DVec2::new(x.into(), y.into()) + 0.5 - centre).perp_dot(direction).abs();
            assert!(off_the_line < 10.0 || pixel.y == 0.0, "({x}, {y}) at {angle}°");
        }
        // A reflection would double the light on the spike's inner side.
        let inwards = if (DVec2::new(150.0, 100.0) - centre).dot(direction) > 0.0 { 0.0 } else { 180.0 };
        if angle != 90.0 {
            let cut = measure::section(&glow, centre, f64::from(angle) + inwards, 60.0);
            near!(
                cut.light / f64::from(4.0 * LIGHT) / reference::spike(&starburst, 300)(60.0),
                1,
                0.08,
                "at {angle}°"
            );
        }
    }
}

#[test]
fn nothing_pops_where_the_atlas_changes() {
    let gpu = gpu();
    let mut post = PostChain::new(&gpu.device, HALF, wgpu::TextureFormat::Rgba8Unorm).unwrap();
    post.set_dither(false);
    let starburst = post.add(Starburst { strength: 0.02, ..plain(4, 10.0, 32.0) });
    post.add(ToneMap::AGX);
    let scene = light([200, 150], [90, 70], [6, 6], Vec3::splat(1000.0));
    for (name, range) in [("length", [6.0, 100.0]), ("angle", [44.0, 46.0])] {
        assert_continuous(name, range, 12, |value| {
            post.set(starburst, name, value).unwrap();
            through(&gpu, &mut post, &scene, [HALF, wgpu::TextureFormat::Rgba8Unorm], scene.size())
        });
    }
}

#[test]
fn it_shares_blooms_draw_and_ignores_its_glow() {
    let gpu = gpu();
    let scene = light([160, 90], [70, 40], [2, 2], Vec3::splat(500.0));
    let bloom = Bloom { kernel: Kernel::Glare, threshold: 4.0, knee: 4.0, ..Bloom::default() };
    let starburst = Starburst { threshold: 4.0, knee: 4.0, ..plain(6, 15.0, 16.0) };
    let (mut both, _) = with(&gpu, bloom);
    both.add(starburst);
    let added = minus(
        &through(&gpu, &mut both, &scene, [HALF; 2], [160, 90]),
        &apply(&gpu, bloom, &scene, [160, 90]),
    );
    near!(error(&added, &minus(&apply(&gpu, starburst, &scene, [160, 90]), &scene)), 0, 0.01, "after bloom");
    assert_eq!(both.cost().passes.iter().filter(|pass| pass.label == "composite").count(), 1);
}

#[test]
fn a_square_view_at_the_devices_limit_draws() {
    let limits = wgpu::Limits { max_texture_dimension_2d: 256, ..wgpu::Limits::downlevel_webgl2_defaults() };
    let gpu = Gpu::on(Gpu::adapter(None).unwrap(), wgpu::Features::empty(), limits).unwrap();
    let (post, handle) = with(&gpu, Starburst::default());
    let spikes = Camera(gpu, post, handle).spikes(plain(4, 45.0, 8.0), [256, 256], [127, 127]);
    near!(total(&spikes) / f64::from(4.0 * LIGHT), 1, 0.05, "its light");
}

#[test]
fn turning_takes_no_more_memory() {
    let gpu = gpu();
    let empty = PostChain::new(&gpu.device, HALF, HALF).unwrap();
    for (size, spikes) in
        [[1920, 1080], [720, 1280]].into_iter().flat_map(|size| (1..=8).map(move |n| (size, 2 * n)))
    {
        let [scene, output] = [0; 2].map(|_| gpu.target(size, HALF));
        let mut post = empty.clone();
        let starburst = post.add(Starburst::default());
        let mut held = |angle, length| {
            *post.get_mut(starburst).unwrap() = Starburst { spikes, angle, length, ..Starburst::default() };
            post.render(&mut gpu.device.create_command_encoder(&Default::default()), &scene, &output)
                .unwrap();
            post.cost().texture_bytes
        };
        // A shorter spike is drawn more finely, so the still one has the tween's shortest length.
        let still = held(0.0, 16.0);
        let most =
            (0..120).map(|step| held(1.5 * step as f32, 16.0 + (step * 7 % 120) as f32)).max().unwrap();
        assert!(2 * most <= 3 * still, "{most} bytes against {still}, for {spikes} spikes at {size:?}");
    }
}

#[test]
fn fast_spikes_have_the_same_light_and_are_twice_as_wide() {
    let mut camera = Camera::new();
    for (angle, length) in [(0.0, 16.0), (15.0, 42.0), (50.0, 64.0), (100.0, 8.0)] {
        let [high, fast] = [Quality::High, Quality::Fast].map(|quality| {
            camera.spikes(Starburst { quality, ..plain(2, angle, length) }, [640, 600], [321, 301])
        });
        near!(total(&fast) / total(&high), 1, 0.03, "the total at {angle}°");
        for distance in [140.0, 200.0, 260.0] {
            let [high, fast] =
                [&high, &fast].map(|glow| section(glow, DVec2::new(322.0, 302.0), angle.into(), distance));
            near!(fast.light / high.light, 1, 0.1, "{distance} px out at {angle}°");
            near!(fast.width, 0, 4.4, "σ, {distance} px out at {angle}°");
        }
    }
}

#[test]
fn each_channel_follows_its_own_falloff() {
    let mut camera = Camera::new();
    let (frame, corner) = ([701, 320], [50, 260]);
    let centre = DVec2::from(corner.map(f64::from)) + 1.0;
    for (falloff, length) in
        [([0.8, 1.0, 1.5], 8.0), ([1.5, 1.0, 0.7], 30.0), ([0.6, 1.2, 2.0], 32.0), ([2.0, 2.0, 0.6], 64.0)]
    {
        let starburst = Starburst { falloff, ..plain(2, 15.0, length) };
        let glow = camera.spikes(starburst, frame, corner);
        for channel in 0..3 {
            let own = glow.map(|pixel| glam::Vec4::splat(pixel[channel]));
            let formula =
                reference::spike(&Starburst { falloff: [falloff[channel]; 3], ..starburst }, frame[0]);
            let exact = |distance| f64::from(4.0 * LIGHT) * formula(distance);
            let distances = || (2 * length as u32..600).map(f64::from);
            let errors = distances().map(|at| (section(&own, centre, 15.0, at).light - exact(at)).abs());
            let error = errors.sum::<f64>() / distances().map(exact).sum::<f64>();
            near!(error, 0, 0.05, "channel {channel} of {falloff:?}");
        }
    }
}
