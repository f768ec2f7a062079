//! Figures of merit for pictures. Those of a glow's size and shape are measured on its green channel.

use std::f64::consts::TAU;

use glam::{DVec2, Vec3, Vec4};

use crate::Picture;

/// A black, opaque frame with a rectangle of light in it.
pub fn light(frame: [u32; 2], origin: [u32; 2], size: [u32; 2], color: Vec3) -> Picture {
    let mut picture = Picture::flat(frame, Vec4::W);
    picture.paste(origin, &Picture::flat(size, color.extend(1.0)));
    picture
}

pub fn minus(a: &Picture, b: &Picture) -> Picture {
    Picture::from_fn(a.size(), |x, y| a[[x, y]] - b[[x, y]])
}

pub fn total(picture: &Picture) -> f64 {
    picture.pixels.iter().map(|pixel| f64::from(pixel.y)).sum()
}

/// `Σ|result - exact| / Σ|exact|`, over red, green and blue.
pub fn error(result: &Picture, exact: &Picture) -> f64 {
    let size = |picture: &Picture| -> f64 {
        picture.pixels.iter().map(|p| f64::from(p.truncate().abs().element_sum())).sum()
    };
    size(&minus(result, exact)) / size(exact)
}

/// In any channel of any pixel. It is infinite if either picture has a NaN.
pub fn largest_difference(a: &Picture, b: &Picture) -> f32 {
    assert_eq!(a.size(), b.size());
    let differences = a.pixels.iter().zip(&b.pixels).map(|(a, b)| (a - b).abs());
    differences.map(|it| if it.is_nan() { f32::INFINITY } else { it.max_element() }).fold(0.0, f32::max)
}

fn weighted(glow: &Picture) -> impl Iterator<Item = (DVec2, f64)> {
    glow.enumerate().map(|(x, y, pixel)| (DVec2::new(x.into(), y.into()) + 0.5, pixel.y.into()))
}

pub fn centroid(glow: &Picture) -> DVec2 {
    weighted(glow).map(|(at, weight)| at * weight).sum::<DVec2>() / total(glow)
}

/// The standard deviation along each axis.
pub fn spread(glow: &Picture) -> DVec2 {
    let centre = centroid(glow);
    (weighted(glow).map(|(at, weight)| (at - centre).powf(2.0) * weight).sum::<DVec2>() / total(glow))
        .map(f64::sqrt)
}

/// The radius round `centre` that holds half the glow.
pub fn half_radius(glow: &Picture, centre: DVec2) -> f64 {
    // Each pixel's light is shared between two rings, which makes the result continuous.
    let mut rings = vec![0.0; (glow.width + glow.height) as usize + 2];
    for (at, weight) in weighted(glow) {
        let distance = at.distance(centre);
        rings[distance as usize] += weight * (1.0 - distance.fract());
        rings[distance as usize + 1] += weight * distance.fract();
    }
    let mut left = total(glow) / 2.0;
    for (index, ring) in rings.into_iter().enumerate() {
        if ring >= left {
            return index as f64 - 0.5 + left / ring;
        }
        left -= ring;
    }
    f64::NAN
}

/// Bilinear, with pixel centres at the halves.
pub fn sample(glow: &Picture, at: DVec2) -> f64 {
    let (corner, t) = ((at - 0.5).as_uvec2(), (at - 0.5).fract());
    let row = |y| f64::from(glow[[corner.x, y]].y) * (1.0 - t.x) + f64::from(glow[[corner.x + 1, y]].y) * t.x;
    row(corner.y) * (1.0 - t.y) + row(corner.y + 1) * t.y
}

pub fn circle(glow: &Picture, centre: DVec2, radius: f64) -> impl Iterator<Item = f64> + Clone {
    (0..64).map(move |i| sample(glow, centre + radius * DVec2::from_angle(f64::from(i) * TAU / 64.0)))
}

/// How a glow holds up as a 4×4 light moves in whole pixels.
pub struct Steadiness {
    /// The mean [`error`] of each glow against their mean, aligned on the light.
    pub shimmer: f64,
    /// The largest of them.
    pub worst_shimmer: f64,
    /// The mean of `(max - min) / mean` on the given circles.
    pub out_of_round: f64,
}

/// `glow_of` takes a frame of this size and returns its glow.
pub fn steadiness(
    frame: [u32; 2],
    circles: &[f64],
    mut glow_of: impl FnMut(&Picture) -> anyhow::Result<Picture>,
) -> anyhow::Result<Steadiness> {
    const REACH: u32 = 160;
    let glows = (0..16)
        .map(|i| {
            let origin = [frame[0] / 2 + i, frame[1] / 2 + i * 5 % 16];
            let glow = glow_of(&light(frame, origin, [4, 4], Vec3::splat(1000.0)))?;
            Ok(glow.crop(origin.map(|corner| corner + 2 - REACH), [2 * REACH; 2]))
        })
        .collect::<anyhow::Result<Vec<_>>>()?;
    let mean =
        Picture::from_fn([2 * REACH; 2], |x, y| glows.iter().map(|glow| glow[[x, y]]).sum::<Vec4>() / 16.0);
    let errors = glows.iter().map(|glow| error(glow, &mean));
    let ranges = glows.iter().flat_map(|glow| {
        circles.iter().map(move |&radius| {
            let values = circle(glow, DVec2::splat(REACH.into()), radius);
            let (low, high) = (values.clone().fold(f64::MAX, f64::min), values.clone().fold(0.0, f64::max));
            (high - low) / (values.sum::<f64>() / 64.0)
        })
    });
    Ok(Steadiness {
        shimmer: errors.clone().sum::<f64>() / 16.0,
        worst_shimmer: errors.fold(0.0, f64::max),
        out_of_round: ranges.sum::<f64>() / (16 * circles.len()) as f64,
    })
}

/// The steadiness of any engine's bloom. `run` takes a frame of this size and returns it with its glow.
pub fn halo_steadiness(
    frame: [u32; 2],
    mut run: impl FnMut(&Picture) -> anyhow::Result<Picture>,
) -> anyhow::Result<Steadiness> {
    steadiness(frame, &[16.0, 32.0, 64.0, 128.0], |scene| {
        // The light's own pixels are left out: each engine dims them in its own way.
        let output = run(scene)?;
        Ok(Picture::from_fn(frame, |x, y| if scene[[x, y]].y > 0.0 { Vec4::ZERO } else { output[[x, y]] }))
    })
}

/// How many pixels of a flat frame end more than 1% from a clean run, if one in its middle is NaN.
pub fn spoiled_by_nan(
    frame: [u32; 2],
    mut run: impl FnMut(&Picture) -> anyhow::Result<Picture>,
) -> anyhow::Result<usize> {
    let mut scene = Picture::flat(frame, Vec3::splat(0.7).extend(1.0));
    let clean = run(&scene)?;
    scene[frame.map(|side| side / 2)] = Vec4::NAN;
    let is_spoiled = |(pixel, clean): &(&Vec4, &Vec4)| !pixel.truncate().abs_diff_eq(clean.truncate(), 0.007);
    Ok(run(&scene)?.pixels.iter().zip(&clean.pixels).filter(is_spoiled).count())
}

/// A cut across a thin line of light.
pub struct Section {
    /// The light in it, for each pixel along the line.
    pub light: f64,
    /// How far its centre is to one side of the line, and its standard deviation, in pixels.
    pub offset: f64,
    pub width: f64,
    pub peak: f64,
}

/// Cuts a spike at `distance` from its light. The cut must lie inside the picture.
pub fn section(glow: &Picture, centre: DVec2, degrees: f64, distance: f64) -> Section {
    const STEP: f64 = 0.25;
    const REACH: i32 = 28;
    let along = DVec2::from_angle(-degrees.to_radians());
    let samples = (-REACH..=REACH).map(|step| {
        let offset = f64::from(step) * STEP;
        (offset, sample(glow, centre + along * distance + along.perp() * offset))
    });
    let moment = |power| samples.clone().map(|(offset, value)| value * offset.powi(power)).sum::<f64>();
    let offset = moment(1) / moment(0);
    // Reading between pixels adds a sixth to the variance.
    let width = (moment(2) / moment(0) - offset * offset - 1.0 / 6.0).sqrt();
    Section {
        light: moment(0) * STEP,
        offset,
        width,
        peak: samples.map(|(_, value)| value).fold(0.0, f64::max),
    }
}
