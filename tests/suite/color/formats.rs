//! Formats, encodings, alpha and backends.

use common::measure::{error, light};
use common::{Gpu, Picture};
use glam::{Vec3, Vec4};
use wgpu_bloom::wgpu::{self, TextureFormat, TextureFormat::*};
use wgpu_bloom::*;

use crate::support::*;
use common::{srgb_decode, srgb_encode};

const EIGHT_BIT: [TextureFormat; 4] = [Rgba8Unorm, Bgra8Unorm, Rgba8UnormSrgb, Bgra8UnormSrgb];

#[test]
fn middle_grey_is_encoded_once() {
    let gpu = gpu();
    let scene = Picture::flat([4, 4], Vec4::new(0.18, 0.18, 0.0, 1.0));
    for format in EIGHT_BIT {
        for mut rig in Rig::both(&gpu, HALF, format) {
            let pixel = rig.run(Bloom::default(), &scene)[[1, 1]] * 255.0;
            assert!(pixel.abs_diff_eq(Vec4::new(118.0, 118.0, 0.0, 255.0), 1.0), "{format:?}: {pixel}");
        }
    }
    // GL has no views of another format.
    if gpu.adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::VIEW_FORMATS) {
        let plain = gpu.create(&wgpu::TextureDescriptor {
            view_formats: &[Rgba8UnormSrgb],
            ..Gpu::descriptor([4, 4], Rgba8Unorm)
        });
        let view = plain
            .texture()
            .create_view(&wgpu::TextureViewDescriptor { format: Some(Rgba8UnormSrgb), ..Default::default() });
        // A surface is often drawn to through both views, so either may be declared.
        for (declared, view) in
            [Rgba8Unorm, Rgba8UnormSrgb].into_iter().flat_map(|it| [(it, &plain), (it, &view)])
        {
            let mut bloom = BloomPass::new(&gpu.device, HALF, declared).unwrap();
            gpu.submit(|encoder| bloom.render(encoder, &gpu.upload(&scene, HALF), view)).unwrap();
            near!(gpu.download(&plain).unwrap()[[1, 1]].x * 255.0, 118, 1.0, "declared {declared:?}");
        }
    }
    let mut bloom = BloomPass::new(&gpu.device, HALF, Rgba8UnormSrgb).unwrap();
    let [scene, no_such_view] = [HALF, Rgba8Unorm].map(|format| gpu.target([4, 4], format));
    let result = gpu.submit(|encoder| bloom.render(encoder, &scene, &no_such_view));
    assert!(matches!(result, Err(Error::FormatMismatch { .. })), "{result:?}");
}

#[test]
fn a_host_can_say_what_its_textures_hold() {
    let gpu = gpu();
    let linear_bytes = Format { view: Rgba8Unorm, encoding: Encoding::Linear };
    let encoded_floats = Format { view: HALF, encoding: Encoding::Srgb };
    let off = Bloom { strength: 0.0, ..Bloom::default() };
    for (scene, output, from, to) in
        [(linear_bytes, encoded_floats, 46.0, 118.0), (encoded_floats, linear_bytes, 118.0, 46.0)]
    {
        for mut rig in Rig::both(&gpu, scene, output) {
            near!(
                rig.run(off, &Picture::flat([2, 2], grey(from / 255.0)))[[0, 0]].x * 255.0,
                to,
                0.6,
                "{scene:?}"
            );
        }
    }
}

#[test]
fn every_source_format_gives_one_picture() {
    let gpu = gpu();
    let size = [48, 40];
    let codes = noise(size, 1.0, 1).map(|pixel| (pixel * 255.0).round() / 255.0);
    let linear = codes.map(|pixel| pixel.map(srgb_decode));
    let packed = |format, picture: &Picture, pack: &dyn Fn(Vec4) -> u32| {
        let words: Vec<u32> = picture.pixels.iter().copied().map(pack).collect();
        gpu.upload_bytes(size, format, bytemuck::cast_slice(&words))
    };
    let ten = |code: f32| (code * 1023.0).round() as u32;
    // These small floats are a half float's top bits.
    let small = |light: f32, dropped: u32| {
        (u32::from(half::f16::from_f32(light).to_bits()) + (1 << (dropped - 1))) >> dropped
    };
    let sources = EIGHT_BIT.map(|format| gpu.upload(&codes, format)).into_iter().chain([
        packed(Rgb10a2Unorm, &codes, &|c| ten(c.x) | ten(c.y) << 10 | ten(c.z) << 20 | 3 << 30),
        packed(Rg11b10Ufloat, &linear, &|c| small(c.x, 4) | small(c.y, 4) << 11 | small(c.z, 5) << 22),
        gpu.upload(&linear, Rgba32Float),
    ]);
    let mut exact = Rig::pass(&gpu, HALF.into(), HALF.into());
    for source in sources {
        let format = source.texture().format();
        for mut rig in Rig::both(&gpu, format, HALF) {
            for bloom in every_bloom() {
                rig.post.set(bloom);
                // The one-pass ring filters in hardware, which averages codes.
                let is_encoded = matches!(format, Rgba8Unorm | Bgra8Unorm | Rgb10a2Unorm);
                if bloom.kernel != Kernel::RingOnePass || !is_encoded {
                    let error = error(&rig.draw(Way::Render, &source, size), &exact.run(bloom, &linear));
                    near!(error, 0, 0.006, "{format:?} {bloom:?}");
                }
            }
        }
    }
}

#[test]
fn alpha_is_kept() {
    let gpu = gpu();
    let scene = Picture::from_fn([256, 3], |x, _| Vec4::new(1.0, 0.9, 0.1, x as f32 / 255.0));
    for format in [HALF, Rgba8Unorm, Bgra8UnormSrgb] {
        let held = gpu.download(&gpu.upload(&scene, format)).unwrap();
        for mut rig in Rig::both(&gpu, format, format) {
            for (bloom, way) in every_bloom().flat_map(|bloom| WAYS.map(|way| (bloom, way))) {
                let output = rig.run_by(way, bloom, &scene);
                assert!(
                    output.enumerate().all(|(x, y, pixel)| pixel.w == held[[x, y]].w),
                    "{format:?} {way:?} {bloom:?}"
                );
            }
        }
    }
}

#[test]
fn alpha_can_cover_the_glow() {
    let gpu = gpu();
    let scene =
        light([128, 32], [12, 12], [8, 8], Vec3::new(1.0, 0.5, 0.0)).map(|pixel| pixel.with_w(pixel.x));
    for format in [HALF, Rgba8Unorm, Bgra8UnormSrgb] {
        for mut rig in Rig::both(&gpu, format, format) {
            for (kernel, way) in KERNELS.into_iter().flat_map(|kernel| WAYS.map(|way| (kernel, way))) {
                let bloom = Bloom { alpha: Alpha::CoverGlow, falloff: [6.0; 3], ..plain(kernel, 6.0) };
                let output = rig.run_by(way, bloom, &scene);
                let context = format!("{format:?} {way:?} {kernel:?}");
                assert!(output[[127, 0]] == Vec4::ZERO && output[[21, 16]].w > 0.01, "{context}");
                for pixel in output.pixels {
                    near!(pixel.w, pixel.truncate().max_element().min(1.0), 1.1 / 255.0, "{context}");
                }
            }
        }
    }
}

#[test]
fn every_backend_draws_the_same() {
    let scene = photograph(ODD);
    let mut first = Rig::new();
    for webgl2 in every_backend() {
        // One at a time: on wgpu 29, dropping an OpenGL device breaks the adapter's others.
        let adapter = webgl2.adapter.clone();
        let own_limits = || Gpu::on(adapter.clone(), wgpu::Features::empty(), adapter.limits()).unwrap();
        for gpu in [webgl2].into_iter().chain(std::iter::once_with(own_limits)) {
            for mut rig in Rig::both(&gpu, HALF, HALF) {
                for bloom in every_bloom() {
                    let error = error(&rig.glow(bloom, &scene), &first.glow(bloom, &scene));
                    near!(error, 0, 0.02, "{} {bloom:?}", gpu.name());
                }
            }
        }
    }
}

#[test]
fn a_half_float_output_is_rounded_to_the_nearest_on_any_gpu() {
    // Each is nine tenths of the way from one half float to the next.
    let scene = Picture::from_fn([64, 1], |x, _| grey(1.0 + (x as f32 + 0.9) / 1024.0));
    let (gpu, formats) = (gpu(), [Rgba32Float, HALF]);
    let shown = through(&gpu, &mut chain_of(&gpu, formats, &[]), &scene, formats, [64, 1]);
    assert!(shown == Picture::from_fn([64, 1], |x, _| grey(1.0 + (x + 1) as f32 / 1024.0)));
}

#[test]
fn the_default_threshold_is_byte_196() {
    assert_eq!((srgb_encode(0.55) * 255.0).round(), 196.0);
    for mut rig in Rig::both(&gpu(), Rgba8Unorm, HALF) {
        let mut gain = |byte: f32| {
            rig.run(Bloom::default(), &Picture::flat([4, 4], grey(byte / 255.0)))[[0, 0]].x
                - srgb_decode(byte / 255.0)
        };
        assert!(gain(195.0) < 0.001 && gain(197.0) > 0.005);
    }
}

#[test]
fn a_ten_bit_output_keeps_its_ten_bits() {
    let gpu = gpu();
    let ramp = Picture::from_fn([1024, 1], |x, _| grey(srgb_decode(x as f32 / 1023.0)));
    let ten_bit = gpu.target([1024, 1], Rgb10a2Unorm);
    let mut post = PostChain::new(&gpu.device, HALF, Rgb10a2Unorm).unwrap();
    gpu.submit(|encoder| post.render(encoder, &gpu.upload(&ramp, HALF), &ten_bit)).unwrap();
    let [_, mut reader] = Rig::both(&gpu, Format { view: Rgb10a2Unorm, encoding: Encoding::Linear }, HALF);
    reader.post.set(Bloom { strength: 0.0, ..Bloom::default() });
    for (x, _, pixel) in reader.draw(Way::Render, &ten_bit, [1024, 1]).enumerate() {
        near!(pixel.x * 1023.0, x, 0.6, "a ramp");
    }
}

#[test]
fn a_sun_past_the_largest_half_float_keeps_its_hue() {
    let gpu = gpu();
    let sun = Vec3::new(2e5, 1.2e5, 6e4);
    let scene = light([64, 64], [30, 30], [4, 4], sun);
    for bloom in every_bloom().filter(|bloom| bloom.composite != Composite::Screen).chain([Bloom::EMISSIVE]) {
        // A vignette before bloom puts the picture in a half-float texture first.
        for place in [0, 1] {
            let mut post = PostChain::new(&gpu.device, Rgba32Float, HALF).unwrap();
            post.add(Vignette::default());
            post.insert(place, bloom);
            let output = through(&gpu, &mut post, &scene, [Rgba32Float, HALF], [64, 64]);
            for pixel in output.pixels.iter().filter(|pixel| pixel.x > 0.01) {
                let hue = pixel.truncate() / pixel.x * sun.x / sun;
                assert!(hue.abs_diff_eq(Vec3::ONE, 0.02), "{pixel} at place {place} of {bloom:?}");
            }
        }
    }
}

#[test]
fn a_sixteen_bit_output_works_where_the_device_can_draw_to_it() {
    let adapter = Gpu::adapter(None).unwrap();
    let wanted =
        wgpu::Features::TEXTURE_FORMAT_16BIT_NORM | wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES;
    let gpu = Gpu::on(adapter.clone(), adapter.features() & wanted, adapter.limits()).unwrap();
    let can_draw = gpu.device.features().contains(wanted) && gpu.can_draw_to(Rgba16Unorm);
    let pass = BloomPass::new(&gpu.device, HALF, Rgba16Unorm);
    assert_eq!(pass.is_ok(), can_draw, "{:?}", pass.err());
    if let Ok(mut pass) = pass {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let output = gpu.create(&wgpu::TextureDescriptor { usage, ..Gpu::descriptor([4, 4], Rgba16Unorm) });
        let scene = gpu.upload(&Picture::flat([4, 4], grey(0.25)), HALF);
        gpu.submit(|encoder| pass.render(encoder, &scene, &output)).unwrap();
        let drawn = Rig::pass(&gpu, Rgba16Unorm.into(), HALF.into()).draw(Way::Render, &output, [4, 4]);
        near!(drawn[[1, 1]].x, 0.25, 0.001, "read back");
    }
}
