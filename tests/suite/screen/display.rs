//! The signal that each kind of display gets.

use common::Picture;
use glam::{Vec3, Vec4};
use wgpu_bloom::wgpu::TextureFormat::*;
use wgpu_bloom::*;

use crate::support::*;

fn signal(output: impl Into<Target>, paper_white: Option<f32>, color: Vec3) -> Vec3 {
    let (gpu, output) = (gpu(), output.into());
    let mut post = PostChain::new(&gpu.device, HALF, output).unwrap();
    paper_white.inspect(|&paper_white| post.set_display(HdrDisplay { paper_white, peak: 1000.0 }));
    through(&gpu, &mut post, &Picture::flat([1, 1], color.extend(1.0)), [HALF, output.format.view], [1, 1])
        [[0, 0]]
    .truncate()
}

fn float(encoding: Encoding) -> Format {
    Format { view: HALF, encoding }
}

fn pq_decode(signal: f32) -> f32 {
    let root = signal.powf(1.0 / 78.84375);
    10_000.0 * ((root - 0.835_937_5).max(0.0) / (18.851_563 - 18.6875 * root)).powf(1.0 / 0.159_301_76)
}

#[test]
fn each_encoding_gives_its_signal() {
    for (nits, right) in [(80.0, 0.4859), (100.0, 0.5081), (203.0, 0.5807), (1000.0, 0.7518)] {
        near!(
            signal(float(Encoding::Pq), Some(100.0), Vec3::splat(nits / 100.0)).y,
            right,
            0.0006,
            "{nits} nits"
        );
    }
    near!(signal(float(Encoding::Pq), None, Vec3::ONE).y, 0.5807, 0.0006, "unset");
    let red = signal(float(Encoding::Pq), Some(100.0), Vec3::X).map(pq_decode) / 100.0;
    assert!(red.abs_diff_eq(Vec3::new(0.6274, 0.0691, 0.0164), 0.003), "{red}");

    let scale = if cfg!(target_vendor = "apple") { 1.0 } else { 2.5 };
    for (encoding, color, right) in [
        (Encoding::ExtendedSrgb, [-0.1, 0.18, 4.0], [-0.349, 0.461, 1.825]),
        (Encoding::DisplayP3, [1.0, 0.0, 0.0], [0.9175, 0.2003, 0.1386]),
        (Encoding::ExtendedDisplayP3, [-1.0, 0.0, 0.0], [-0.9175, -0.2003, -0.1386]),
        (Encoding::ScRgb, [-0.1, 0.18, 1.0], [-0.1, 0.18, 1.0].map(|c| c * scale)),
        (Encoding::Linear, [-0.1, 0.18, 1.0], [-0.1, 0.18, 1.0]),
    ] {
        let signal = signal(float(encoding), Some(200.0), color.into());
        assert!(signal.abs_diff_eq(right.into(), 0.002), "{signal} in {encoding:?}");
    }
}

#[test]
fn an_sdr_output_has_no_headroom() {
    let gpu = gpu();
    let mut post = PostChain::new(&gpu.device, HALF, Rgba8Unorm).unwrap();
    post.add(ToneMap::AGX);
    let scene = noise([16, 16], 8.0, 1);
    let usual = through(&gpu, &mut post, &scene, [HALF, Rgba8Unorm], [16, 16]);
    post.set_display(HdrDisplay { paper_white: 100.0, peak: 1000.0 });
    assert!(through(&gpu, &mut post, &scene, [HALF, Rgba8Unorm], [16, 16]) == usual);
}

#[test]
fn a_ten_bit_output_is_dithered() {
    let gpu = gpu();
    let output = gpu.target([64, 64], Rgb10a2Unorm);
    let mut post =
        PostChain::new(&gpu.device, HALF, Format { view: Rgb10a2Unorm, encoding: Encoding::Pq }).unwrap();
    post.set_display(HdrDisplay { paper_white: pq_decode(300.5 / 1023.0), peak: 1000.0 });
    gpu.submit(|encoder| {
        post.render(encoder, &gpu.upload(&Picture::flat([64, 64], Vec4::ONE), HALF), &output)
    })
    .unwrap();
    let mut reader = Rig::pass(&gpu, Format { view: Rgb10a2Unorm, encoding: Encoding::Linear }, HALF.into());
    let codes = reader.draw(Way::Render, &output, [64, 64]).map(|pixel| (pixel * 1023.0).round());
    near!(common::measure::total(&codes) / 4096.0, 300.5, 0.1, "the mean code");
}

#[cfg(any(feature = "wgpu-30", feature = "wgpu-31"))]
#[test]
fn a_surfaces_configuration_gives_the_target() {
    use wgpu::{CompositeAlphaMode as Alpha, SurfaceColorSpace as Space};
    let config = |format: wgpu::TextureFormat, color_space, alpha_mode| wgpu::SurfaceConfiguration {
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        format,
        color_space,
        width: 1,
        height: 1,
        present_mode: Default::default(),
        desired_maximum_frame_latency: 2,
        alpha_mode,
        view_formats: Vec::new(),
    };
    let on_auto = config(HALF, Space::Auto, Alpha::Auto);
    match gpu().adapter.get_info().backend {
        // It is scRGB where the surface has that, and sRGB elsewhere.
        wgpu::Backend::Vulkan => {
            let error = PostChain::new(&gpu().device, HALF, &on_auto).unwrap_err();
            assert!(error == Error::UnknownColorSpace && error.to_string().contains("`color_space`"));
        }
        wgpu::Backend::Gl => near!(signal(&on_auto, None, Vec3::splat(0.18)).y, 0.461, 0.004, "on OpenGL"),
        _ => near!(signal(&on_auto, None, Vec3::splat(0.18)).y, 0.18, 0.004, "as scRGB"),
    }
    for (format, space, right) in [
        (HALF, Space::Srgb, 0.461),
        (HALF, Space::ExtendedSrgbLinear, 0.18),
        (HALF, Space::Bt2100Pq, 0.4109),
        (Bgra8Unorm, Space::Auto, 0.461),
        (Bgra8UnormSrgb, Space::DisplayP3, 0.461),
        #[cfg(feature = "wgpu-31")]
        (Bgra8Unorm, Space::PassThrough, 0.461),
        #[cfg(feature = "wgpu-31")]
        (Bgra8UnormSrgb, Space::PassThrough, 0.461),
    ] {
        near!(
            signal(&config(format, space, Alpha::Auto), None, Vec3::splat(0.18)).y,
            right,
            0.004,
            "{format:?} {space:?}"
        );
    }
    let premultiplied = Target::from(&config(HALF, Space::Auto, Alpha::PreMultiplied));
    assert_eq!(premultiplied.transparency, Transparency::Premultiplied);

    let refusal = |role, encoding| Error::UnsupportedEncoding { role, encoding };
    let hlg = BloomPass::new(&gpu().device, HALF, &config(Rgb10a2Unorm, Space::Bt2100Hlg, Alpha::Auto));
    assert_eq!(hlg.unwrap_err(), refusal(Role::Output, Encoding::Unsupported));
    let pq_scene = BloomPass::new(&gpu().device, float(Encoding::Pq), HALF);
    assert_eq!(pq_scene.unwrap_err(), refusal(Role::Scene, Encoding::Pq));
}

#[test]
fn paper_white_is_what_a_light_of_one_becomes() {
    for encoding in [Encoding::Linear, Encoding::ScRgb] {
        let mut post = PostChain::new(&gpu().device, HALF, float(encoding)).unwrap();
        post.set_display(HdrDisplay { paper_white: 200.0, peak: 1000.0 });
        near!(post.paper_white(), signal(float(encoding), Some(200.0), Vec3::ONE).y, 0.002, "{encoding:?}");
    }
}

#[cfg(any(feature = "wgpu-30", feature = "wgpu-31"))]
#[test]
fn a_display_has_the_levels_that_its_system_tells() {
    assert_eq!(HdrDisplay::from(wgpu::DisplayHdrInfo::default()), HdrDisplay::default());
    let nits =
        wgpu::DisplayLuminance { sdr_white_nits: Some(100.0), max_nits: Some(800.0), ..Default::default() };
    let info = wgpu::DisplayHdrInfo { luminance: Some(nits), ..Default::default() };
    assert_eq!(HdrDisplay::from(info), HdrDisplay { paper_white: 100.0, peak: 800.0 });

    let not_hdr = wgpu::DisplayCoarseRange { high_dynamic_range: Some(false), gamut: None };
    let mut post = PostChain::new(&gpu().device, HALF, float(Encoding::ScRgb)).unwrap();
    post.set_display(wgpu::DisplayHdrInfo { coarse: Some(not_hdr), ..Default::default() }.into());
    assert_eq!(post.paper_white(), 1.0);
}
