//! What bloom must compute, on the CPU and straight from the formulas. It shares no code with the
//! crate: no pyramid, no half floats, and not even `Bloom::bright_part`.

use std::f64::consts::PI;

use common::Picture;
use glam::{DVec2, DVec3, Vec3};
use wgpu_bloom::{Bloom, Composite, Kernel, Metric};

/// `B`.
pub fn bright(bloom: &Bloom, color: Vec3) -> DVec3 {
    let c = color.as_dvec3().map(|c| if c > 0.0 { c.min(65504.0) } else { 0.0 });
    let m = match bloom.metric {
        Metric::Brightest => c.max_element(),
        Metric::Luminance(weights) => c.dot(Vec3::from(weights).as_dvec3()),
    };
    let (x, knee) = ((m - f64::from(bloom.threshold)).max(0.0), f64::from(bloom.knee));
    let e = if x < knee { x * x / (2.0 * knee) } else { x - knee / 2.0 };
    if m == 0.0 { DVec3::ZERO } else { c * e.min(bloom.limit.map_or(e, f64::from)) / m }
}

/// The output minus the scene.
pub fn glow(bloom: &Bloom, scene: &Picture) -> Picture {
    let b: Vec<_> = scene.pixels.iter().map(|pixel| bright(bloom, pixel.truncate())).collect();
    let g = match bloom.kernel {
        Kernel::RingOnePass => seventeen_taps(bloom, scene),
        _ => convolve(bloom, &b, scene.width as usize, scene.height as usize),
    };
    let gain = (bloom.strength * Vec3::from(bloom.tint)).as_dvec3();
    let taken = f64::from(bloom.composite == Composite::Conserve);
    let pixels = g.iter().zip(&b).map(|(g, b)| (gain * (g - taken * b)).as_vec3().extend(0.0)).collect();
    Picture { pixels, ..*scene }
}

/// A smooth kernel at `offset` pixels, before it is scaled to sum to 1. The ring stands for the
/// Gaussian that it is close to.
pub fn kernel(bloom: &Bloom, offset: DVec2) -> DVec3 {
    let r2 = (offset / radius(bloom)).length_squared();
    match bloom.kernel {
        Kernel::Glare => Vec3::from(bloom.falloff).as_dvec3().map(|falloff| (1.0 + r2).powf(-falloff)),
        Kernel::Gaussian => DVec3::splat((-r2 / 2.0).exp()),
        Kernel::Ring | Kernel::RingOnePass => DVec3::splat((-r2 / (2.0 * 0.8136 * 0.8136)).exp()),
    }
}

fn radius(bloom: &Bloom) -> DVec2 {
    assert_eq!(bloom.reference_height, None);
    f64::from(bloom.radius) * DVec2::new(bloom.stretch.into(), 1.0)
}

/// With mirrored edges, convolving by a symmetric kernel multiplies each cosine mode by a number.
fn convolve(bloom: &Bloom, image: &[DVec3], width: usize, height: usize) -> Vec<DVec3> {
    let reach = width.max(height);
    // One quadrant, with each sample counted for its mirror images too.
    let quadrant: Vec<_> = (0..=reach)
        .flat_map(|y| (0..=reach).map(move |x| (x, y)))
        .map(|(x, y)| {
            let copies = if x * x + y * y > reach * reach { 0 } else { (1 + x.min(1)) * (1 + y.min(1)) };
            kernel(bloom, DVec2::new(x as f64, y as f64)) * copies as f64
        })
        .collect();

    let cosine = |n: usize, mode: usize, at: f64| (PI * mode as f64 * at / n as f64).cos();
    let both_axes = |image: &[DVec3], [w, h]: [usize; 2], basis: &dyn Fn(usize, usize, usize) -> f64| {
        let turned = transform(image, w, width, |to, from| basis(width, to, from));
        transform(&turned, h, height, |to, from| basis(height, to, from))
    };
    let response = both_axes(&quadrant, [reach + 1; 2], &|n, mode, x| cosine(n, mode, x as f64));
    let modes = both_axes(image, [width, height], &|n, mode, x| cosine(n, mode, x as f64 + 0.5));
    let filtered: Vec<_> =
        modes.iter().zip(&response).map(|(mode, gain)| mode * gain / response[0]).collect();
    both_axes(&filtered, [width, height], &|n, x, mode| {
        cosine(n, mode, x as f64 + 0.5) * (1 + mode.min(1)) as f64 / n as f64
    })
}

/// Maps each row of `from` values to `to` values, and transposes.
fn transform(image: &[DVec3], from: usize, to: usize, basis: impl Fn(usize, usize) -> f64) -> Vec<DVec3> {
    let mut result = Vec::new();
    for index in 0..to {
        let weights: Vec<_> = (0..from).map(|other| basis(index, other)).collect();
        result.extend(
            image.chunks(from).map(|row| row.iter().zip(&weights).map(|(v, w)| v * w).sum::<DVec3>()),
        );
    }
    result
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
