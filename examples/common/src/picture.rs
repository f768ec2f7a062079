//! A frame on the CPU.

use std::ops::{Index, IndexMut};

use glam::Vec4;

/// Rows of RGBA, from the top. What the numbers mean is up to the texture that they go with.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<Vec4>,
}

impl Picture {
    pub fn from_fn([width, height]: [u32; 2], mut pixel: impl FnMut(u32, u32) -> Vec4) -> Self {
        let mut pixels = Vec::with_capacity(width as usize * height as usize);
        for y in 0..height {
            pixels.extend((0..width).map(|x| pixel(x, y)));
        }
        Self { width, height, pixels }
    }

    pub fn flat(size: [u32; 2], color: Vec4) -> Self {
        Self::from_fn(size, |_, _| color)
    }

    pub fn size(&self) -> [u32; 2] {
        [self.width, self.height]
    }

    pub fn map(&self, f: impl FnMut(Vec4) -> Vec4) -> Self {
        Self { pixels: self.pixels.iter().copied().map(f).collect(), ..*self }
    }

    pub fn crop(&self, [left, top]: [u32; 2], size: [u32; 2]) -> Self {
        Self::from_fn(size, |x, y| self[[left + x, top + y]])
    }

    /// The mean of each square of so many pixels a side.
    pub fn shrunk(&self, by: u32) -> Self {
        Self::from_fn(self.size().map(|side| side / by), |x, y| {
            self.crop([x * by, y * by], [by; 2]).pixels.into_iter().sum::<Vec4>() / (by * by) as f32
        })
    }

    pub fn paste(&mut self, [left, top]: [u32; 2], other: &Self) {
        for (x, y, pixel) in other.enumerate() {
            self[[left + x, top + y]] = pixel;
        }
    }

    pub fn enumerate(&self) -> impl Iterator<Item = (u32, u32, Vec4)> + Clone {
        (0..).zip(&self.pixels).map(|(i, pixel)| (i % self.width, i / self.width, *pixel))
    }
}

impl Index<[u32; 2]> for Picture {
    type Output = Vec4;

    fn index(&self, [x, y]: [u32; 2]) -> &Vec4 {
        &self.pixels[(y * self.width + x) as usize]
    }
}

impl IndexMut<[u32; 2]> for Picture {
    fn index_mut(&mut self, [x, y]: [u32; 2]) -> &mut Vec4 {
        &mut self.pixels[(y * self.width + x) as usize]
    }
}

pub fn srgb_encode(light: f32) -> f32 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

pub fn srgb_decode(code: f32) -> f32 {
    if code <= 0.04045 { code / 12.92 } else { ((code + 0.055) / 1.055).powf(2.4) }
}
