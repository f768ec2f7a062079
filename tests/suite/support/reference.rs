//! What bloom must compute, on the CPU and straight from the formulas. It shares no code with the
//! crate: no pyramid, no half floats, and not even `Bloom::bright_part`.

use common::Picture;
use dct::{Dct, transform};
use glam::{DVec2, DVec3, Vec3};
use wgpu_bloom::{Bloom, Composite, Kernel, Metric, Starburst};

/// `B`.
pub fn bright(bloom: &Bloom, color: Vec3) -> DVec3 {
    let c = color.as_dvec3().map(|c| c.max(0.0));
    let m = match bloom.metric {
        Metric::Luminance(weights) => c.dot(Vec3::from(weights).as_dvec3()),
        _ => c.max_element(),
    };
    let (x, knee) = ((m - f64::from(bloom.threshold)).max(0.0), f64::from(bloom.knee));
    let e = if x < knee { x * x / (2.0 * knee) } else { x - knee / 2.0 };
    if m == 0.0 { DVec3::ZERO } else { c * e.min(bloom.limit.map_or(e, f64::from)).min(65504.0) / m }
}

/// The output minus the scene.
pub fn glow(bloom: &Bloom, scene: &Picture) -> Picture {
    let scale = bloom.reference_height.map_or(1.0, |height| scene.height as f32 / height);
    let bloom = &Bloom { radius: bloom.radius * scale, reference_height: None, ..*bloom };
    let b: Vec<_> = scene.pixels.iter().map(|pixel| bright(bloom, pixel.truncate())).collect();
    let g = match bloom.kernel {
        Kernel::RingOnePass => seventeen_taps(bloom, scene),
        _ => convolve(bloom, &b, scene.width as usize, scene.height as usize),
    };
    let gain = (bloom.strength * Vec3::from(bloom.tint)).as_dvec3();
    let mut wide = Vec::new();
    if bloom.composite == Composite::Screen {
        let radius = (0.13 * scene.height as f32).max(4.0 * bloom.radius);
        let blur = Bloom { kernel: Kernel::Gaussian, radius, stretch: 1.0, ..*bloom };
        wide = convolve(&blur, &b, scene.width as usize, scene.height as usize);
    }
    let added = |i: usize| match bloom.composite {
        Composite::Conserve => gain * g[i] - gain.min(DVec3::ONE) * b[i],
        Composite::Screen => {
            let room = (1.0 - f64::from(scene.pixels[i].truncate().max_element())).max(0.0);
            let crowding = 1.0 + 60.0 * wide[i].max_element().max(0.0).powf(1.5);
            (1.0 - (-gain * g[i] / crowding).exp()) * room
        }
        _ => gain * g[i],
    };
    let pixels = (0..b.len()).map(|i| added(i).as_vec3().extend(0.0)).collect();
    Picture { pixels, ..*scene }
}

/// A smooth kernel at `offset` pixels, before it is scaled to sum to 1. The ring stands for the
/// Gaussian that it is close to.
pub fn kernel(bloom: &Bloom, offset: DVec2) -> DVec3 {
    let r2 = (offset / radius(bloom)).length_squared();
    match bloom.kernel {
        Kernel::Glare => Vec3::from(bloom.falloff).as_dvec3().map(|falloff| (1.0 + r2).powf(-falloff)),
        Kernel::Gaussian => DVec3::splat((-r2 / 2.0).exp()),
        _ => DVec3::splat((-r2 / (2.0 * 0.8136 * 0.8136)).exp()),
    }
}

fn radius(bloom: &Bloom) -> DVec2 {
    assert_eq!(bloom.reference_height, None);
    f64::from(bloom.radius) * DVec2::new(bloom.stretch.into(), 1.0)
}

/// With mirrored edges, convolving by a symmetric kernel multiplies each cosine mode by a number.
fn convolve(bloom: &Bloom, image: &[DVec3], width: usize, height: usize) -> Vec<DVec3> {
    // Mirrors make the kernel repeat every two views, so fold it into one.
    let reach = width.max(height);
    let fold = |at: usize, n: usize| (at % (2 * n)).min(2 * n - at % (2 * n));
    let copies = |at: usize, n: usize| if at > 0 && at.is_multiple_of(n) { 2.0 } else { 1.0 };
    let mut folded = vec![DVec3::ZERO; (width + 1) * (height + 1)];
    for (x, y) in (0..=reach).flat_map(|y| (0..=(reach * reach - y * y).isqrt()).map(move |x| (x, y))) {
        let value = kernel(bloom, DVec2::new(x as f64, y as f64));
        folded[fold(y, height) * (width + 1) + fold(x, width)] +=
            value * copies(x, width) * copies(y, height);
    }

    let [red, green, blue] = [0, 1, 2].map(|channel| {
        let plane = |image: &[DVec3]| image.iter().map(|pixel| pixel[channel]).collect::<Vec<_>>();
        let response = transform(plane(&folded), width + 1, Dct::One);
        let mut modes = transform(plane(image), width, Dct::Two);
        for (index, mode) in modes.iter_mut().enumerate() {
            *mode *= response[index + index / width] / response[0] * 4.0 / image.len() as f64;
        }
        transform(modes, width, Dct::Three)
    });
    (0..image.len()).map(|index| DVec3::new(red[index], green[index], blue[index])).collect()
}

fn seventeen_taps(bloom: &Bloom, scene: &Picture) -> Vec<DVec3> {
    let ring = |distance: f64, first: f64| {
        (0..8).map(move |i| distance * DVec2::from_angle((first + 45.0 * f64::from(i)).to_radians()))
    };
    let taps: Vec<_> = [DVec2::ZERO].into_iter().chain(ring(1.0, 0.0)).chain(ring(2.0, 22.5)).collect();
    let weight = |tap: &DVec2| (-tap.length_squared() / 2.0).exp();
    let sum: f64 = taps.iter().map(weight).sum();

    let mirror = |i: f64, n: u32| {
        let i = (i as i64).rem_euclid(2 * i64::from(n)) as u32;
        i.min(2 * n - 1 - i)
    };
    let pixel = |x, y| scene[[mirror(x, scene.width), mirror(y, scene.height)]].truncate();
    let bilinear = |at: DVec2| {
        let (corner, t) = (at.floor(), (at - at.floor()).as_vec2());
        let row = |y| pixel(corner.x, y).lerp(pixel(corner.x + 1.0, y), t.x);
        row(corner.y).lerp(row(corner.y + 1.0), t.y)
    };
    let at = |centre: DVec2| {
        taps.iter().map(|tap| weight(tap) / sum * bright(bloom, bilinear(centre + tap * radius(bloom)))).sum()
    };
    scene.enumerate().map(|(x, y, _)| at(DVec2::new(x.into(), y.into()))).collect()
}

/// A starburst's line at `distance` pixels from the light, scaled so that it sums to 1 within `reach`.
pub fn spike(starburst: &Starburst, reach: u32) -> impl Fn(f64) -> f64 + use<> {
    let (length, falloff) = (f64::from(starburst.length), f64::from(starburst.falloff[1]));
    let shape = move |distance: f64| (1.0 + (distance / length).powi(2)).powf(-falloff);
    let total: f64 = (0..reach).map(|step| 2.0 * shape(f64::from(step) + 0.5)).sum();
    move |distance| shape(distance) / total
}
