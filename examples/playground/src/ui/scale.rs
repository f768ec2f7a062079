//! Which value lies where on a slider.

use eframe::egui::emath::{lerp, remap_clamp, smart_aim};
use wgpu_bloom::Parameter;

/// The library takes nothing larger. A custom effect's range follows its defaults, which can be anything.
const LARGEST: f32 = 1e12;

/// Where a value starts as a sliver of its range, a straight scale leaves no room to tune it. The scale is then
/// straight near that start, and logarithmic away from it.
#[derive(Clone, Copy)]
pub struct Scale {
    ends: [f64; 2],
    origin: f64,
    /// How far from the origin it bends. `None` if it never does.
    bend: Option<f64>,
    is_whole: bool,
}

impl Scale {
    pub fn new(parameter: &Parameter, origin: f32) -> Self {
        let ends = [parameter.range.start().max(-LARGEST), parameter.range.end().min(LARGEST)].map(f64::from);
        let (origin, span) = (f64::from(origin), ends[1] - ends[0]);
        let bend = match origin.abs() {
            _ if parameter.is_whole || parameter.name == "angle" => None,
            _ if !(ends[0]..=ends[1]).contains(&origin) => None,
            // Zero has no size to go by, but a range of tens is one of light or of pixels, whose low end matters most.
            0.0 => (span >= 20.0).then_some(span / 500.0),
            size => (size < span / 8.0).then_some(size / 4.0),
        };
        Self { ends, origin, bend, is_whole: parameter.is_whole }
    }

    pub fn straight(least: f32, most: f32) -> Self {
        Self { ends: [least.into(), most.into()], origin: 0.0, bend: None, is_whole: false }
    }

    pub fn ends(self) -> [f64; 2] {
        self.ends
    }

    pub fn is_whole(self) -> bool {
        self.is_whole
    }

    /// From 0 on the left to 1 on the right.
    pub fn place(self, value: f32) -> f64 {
        remap_clamp(self.warp(value.into()), self.warp(self.ends[0])..=self.warp(self.ends[1]), 0.0..=1.0)
    }

    /// The roundest value within `reach` of a place.
    pub fn value(self, place: f64, reach: f64) -> f32 {
        let value = smart_aim::best_in_range_f64(self.exact(place - reach), self.exact(place + reach));
        (if self.is_whole { value.round() } else { value }) as f32
    }

    /// How much the value would change over the whole slider, at the rate that it has here.
    pub fn slope(self, value: f32) -> f64 {
        let rate = self.bend.map_or(1.0, |bend| bend.hypot(f64::from(value) - self.origin));
        rate * (self.warp(self.ends[1]) - self.warp(self.ends[0]))
    }

    fn warp(self, value: f64) -> f64 {
        self.bend.map_or(value, |bend| ((value - self.origin) / bend).asinh())
    }

    fn exact(self, place: f64) -> f64 {
        let warped = lerp(self.warp(self.ends[0])..=self.warp(self.ends[1]), place);
        match place {
            ..=0.0 => self.ends[0],
            1.0.. => self.ends[1],
            _ => self.bend.map_or(warped, |bend| self.origin + bend * warped.sinh()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A slider of this many points fits a phone.
    const WIDTH: f64 = 130.0;

    #[test]
    fn every_value_of_a_ready_made_look_can_be_tuned_by_a_sixth_and_still_reach_both_ends() {
        for effect in crate::ui::READY_MADE.iter().flat_map(|(_, look, _)| look().effects) {
            for parameter in effect.parameters().iter().filter(|parameter| !parameter.is_whole) {
                for &origin in effect.value(&parameter.name).unwrap().numbers() {
                    let (scale, what) = (Scale::new(parameter, origin), (effect.kind(), &parameter.name));
                    let ends = [0.0, 1.0].map(|place| scale.value(place, 0.0));
                    assert_eq!(ends[0]..=ends[1], parameter.range, "{what:?}");
                    if origin != 0.0 && parameter.range.contains(&origin) {
                        let next = scale.value(scale.place(origin) + 1.0 / WIDTH, 0.0);
                        assert!(next >= origin && next - origin < origin.abs() / 6.0, "{what:?}: {next}");
                    }
                }
            }
        }
    }
}
