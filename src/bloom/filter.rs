//! The filters between levels, each solved to add a given variance. Sizes are in texels read.

use glam::{UVec2, Vec2, Vec4};

/// The most variance that 3 and 8 texels hold while still shaped like a bell.
const MOST_IN_THREE: f32 = 0.55;
const MOST_IN_EIGHT: f32 = 2.7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Filter {
    /// A Gaussian at any ratio.
    Blur {
        sigma: Vec2,
        taps: UVec2,
    },
    /// The first `side` of these taps, on each axis.
    Aligned {
        side: u32,
        offsets: Vec4,
        weights: Vec4,
    },
    Ring {
        radius: Vec2,
    },
    /// A cubic B-spline at any ratio.
    Grow,
}

impl Filter {
    /// One bilinear tap, which doubles a size exactly.
    pub const DOUBLE: Self = Self::Aligned { side: 1, offsets: Vec4::ZERO, weights: Vec4::X };

    /// A Gaussian over a texture of `size`, read at `ratio` texels for each one written, and cut
    /// off after `reach` sigmas.
    pub fn gaussian(variance: Vec2, size: UVec2, ratio: Vec2, reach: f32) -> Self {
        let is_round = (variance.x - variance.y).abs() < 1e-3;
        if is_round && ratio == Vec2::ONE && variance.x <= MOST_IN_THREE {
            // Taps at ±d give three texels the weights d/2, 1 - d, d/2, whose variance is d.
            return Self::Aligned {
                side: 2,
                offsets: Vec4::new(1.0, -1.0, 0.0, 0.0) * variance.x,
                weights: Vec4::splat(0.5),
            };
        }
        if is_round && ratio == Vec2::splat(2.0) && variance.x <= MOST_IN_EIGHT {
            return Self::halve(variance.x);
        }
        let [x, y] = [0, 1].map(|axis| {
            // Mirrored, anything as wide as the texture is flat.
            let sigma = variance[axis].sqrt().min(size[axis] as f32);
            match ratio[axis] {
                _ if size[axis] == 1 => (1.0, 1),
                1.0 => {
                    let taps = (reach * sigma + 0.5).ceil() as i32;
                    (sigma_for(sigma * sigma, taps), taps as u32)
                }
                _ => (sigma, (reach * sigma).ceil() as u32),
            }
        });
        Self::Blur { sigma: Vec2::new(x.0, y.0), taps: UVec2::new(x.1, y.1) }
    }

    /// Eight texels on each axis, two to a tap: [1 3 3 1], convolved twice with [p, 1 - 2p, p].
    /// The first factor keeps a light's centre exact, where a clipped Gaussian would shift it.
    fn halve(variance: f32) -> Self {
        let p = ((variance - 0.75) / 4.0).max(0.0);
        let widen = |w: [f32; 4]| {
            [0, 1, 2, 3].map(|i: usize| {
                p * (w[i.saturating_sub(1)] + w.get(i + 1).unwrap_or(&0.0)) + (1.0 - 2.0 * p) * w[i]
            })
        };
        // From the centre outwards.
        let [a, b, c, d] = widen(widen([0.375, 0.125, 0.0, 0.0]));
        let (near, far) = (0.5 + b / (a + b), 2.5 + d / (c + d).max(f32::MIN_POSITIVE));
        Self::Aligned {
            side: 4,
            offsets: Vec4::new(near, -near, far, -far),
            weights: Vec4::new(a + b, a + b, c + d, c + d),
        }
    }
}

/// The sigma whose *samples* on `taps` pairs of texels have `variance`. For a narrow curve, that is
/// not the curve's own.
fn sigma_for(variance: f32, taps: i32) -> f32 {
    const NARROWEST: f32 = 0.1;
    let sampled = |sigma: f32| {
        let squares = (1 - taps..=taps).map(|distance| (distance * distance) as f32);
        let sums: Vec2 =
            squares.map(|square| (-0.5 * square / (sigma * sigma)).exp() * Vec2::new(square, 1.0)).sum();
        sums.x / sums.y
    };
    solve(sampled, variance, NARROWEST, variance.sqrt() + 1.0)
}

/// Where the rising function `f` reaches `target`, between `low` and `high`.
pub(super) fn solve(f: impl Fn(f32) -> f32, target: f32, mut low: f32, mut high: f32) -> f32 {
    for _ in 0..14 {
        let middle = (low + high) / 2.0;
        if f(middle) < target { low = middle } else { high = middle }
    }
    (low + high) / 2.0
}
