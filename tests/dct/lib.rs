//! The discrete cosine transform of an image, with which the tests' reference convolves whole frames.
//!
//! `rustdct` is generic and slow to compile. In a package of its own it is compiled once, and not again for each
//! program and each wgpu.

/// The transform's type, by its usual number.
#[derive(Clone, Copy)]
pub enum Dct {
    One,
    Two,
    Three,
}

/// Transforms rows of `width` numbers along both axes. The result is not normalised.
pub fn transform(mut image: Vec<f64>, width: usize, kind: Dct) -> Vec<f64> {
    let mut planner = rustdct::DctPlanner::new();
    for length in [width, image.len() / width] {
        for row in image.chunks_mut(length) {
            match kind {
                Dct::One => planner.plan_dct1(length).process_dct1(row),
                Dct::Two => planner.plan_dct2(length).process_dct2(row),
                Dct::Three => planner.plan_dct3(length).process_dct3(row),
            }
        }
        image = (0..length).flat_map(|column| image[column..].iter().step_by(length).copied()).collect();
    }
    image
}
