//! One prefilter pass for several glows. Reading the picture is most of what a prefilter costs, so a starburst
//! or a flare joins an earlier glow's pass if that draws at the same size. `prefilter_shared.wgsl` draws it.
//! That pass always has three targets, so that one pipeline serves two glows or three.

use super::taps::Taps;
use super::{Prefilter, Threshold};
use crate::effect::{AnyState, Args, Frame, Light, Shader, shader};
use crate::error::Result;
use crate::gpu::{HALF_FLOAT, Image, Pass};
use crate::wgsl::same_in_wgsl;

const TARGETS: usize = 3;

/// A prefilter's pass that is already in the frame's list.
#[derive(Debug)]
struct Offer {
    place_in_list: usize,
    light: Light,
    /// One for each of the pass's targets that a glow has taken.
    prefilters: Vec<(Prefilter, Threshold)>,
    /// Once the pass is shared: those of its targets that no glow has taken yet, with the next at the end.
    spare_targets: Vec<Image>,
    /// The pass's first image, if a bloom has lent it.
    whole_light: Option<Image>,
}

impl Offer {
    /// For `prefilter_shared.wgsl`.
    fn args(&self, can_tap: bool) -> Args {
        let (light, (first, _)) = (&self.light, self.prefilters[0]);
        let mut args = (first.source_args(light).image("tappable", can_tap.then_some(&light.image)))
            .value("count", self.prefilters.len() as u32);
        let mut reads = 0;
        for (place, &(prefilter, threshold)) in self.prefilters.iter().enumerate() {
            let taps = Taps::choose(prefilter, threshold, can_tap);
            args = (args.inner(&format!("prefilters[{place}]"), prefilter.args(threshold)))
                .inner(&format!("taps[{place}]"), taps.map(|taps| taps.args(light)).unwrap_or_default());
            reads += taps.map_or(prefilter.reads(), Taps::typical_reads);
        }
        args.reads(reads)
    }
}

/// The prefilter passes of the effects in this draw so far.
fn offers(shared: &mut AnyState) -> &mut Vec<Offer> {
    shared.get_or_default()
}

pub(crate) fn shader() -> Shader {
    shader!("bloom/prefilter_shared", "bloom/prefilter_taps", "bloom/prefilter_sum")
}

/// Lets later glows join the pass that was just listed, which draws this prefilter.
pub(super) fn offer_last_pass(
    frame: &mut Frame<'_, '_>,
    light: &Light,
    prefilter: Prefilter,
    threshold: Threshold,
) {
    offers(frame.shared).push(Offer {
        place_in_list: frame.list.passes.len() - 1,
        light: light.clone(),
        prefilters: vec![(prefilter, threshold)],
        spare_targets: Vec::new(),
        whole_light: None,
    });
}

/// Keeps the last prefilter's image for [`Prefilter::small_copy`], if its threshold took nothing from the light.
pub(super) fn lend_last_image(frame: &mut Frame<'_, '_>, image: &Image) {
    // No other pass can draw to a texture that is kept.
    if !frame.lights_are_read_later {
        return;
    }
    if let Some(offer) =
        offers(frame.shared).last_mut().filter(|offer| offer.prefilters[0].1.passes_everything())
    {
        offer.whole_light = Some(image.clone());
    }
}

impl Prefilter {
    /// The light at half or quarter size, and how many pixels apart that image's texels are. Glare with no
    /// threshold has already drawn such an image. Otherwise this prefilter draws one.
    pub fn small_copy(self, frame: &mut Frame<'_, '_>, light: &Light) -> Result<(Image, f32)> {
        let mut offers = offers(frame.shared).iter().filter(|offer| offer.light == *light);
        let lent = offers.find_map(|offer| Some((offer.whole_light.clone()?, offer.prefilters[0].0)));
        let (image, prefilter) = match lent {
            Some(lent) => lent,
            None => (self.draw(frame, light, Threshold::NONE)?, self),
        };
        Ok((image, (1 << prefilter.level()) as f32))
    }

    /// As [`draw`](Self::draw), but in an earlier prefilter's pass if it can. The effect must have [`shader`]
    /// among its own.
    pub fn draw_shared(
        self,
        frame: &mut Frame<'_, '_>,
        light: &Light,
        threshold: Threshold,
    ) -> Result<Image> {
        let can_tap = frame.can_tap(&light.image);
        let has_room = |offer: &&mut Offer| {
            offer.light == *light
                && offer.prefilters[0].0.level() == self.level()
                && offer.prefilters.len() < TARGETS
        };
        // The shared shader does not decode sRGB.
        let Some(offer) =
            offers(frame.shared).iter_mut().find(has_room).filter(|_| !light.image.is_encoded())
        else {
            return self.draw(frame, light, threshold);
        };
        let list = &mut *frame.list;
        let size = self.pyramid(light.image.size()).base_size().into();
        let mut more_targets = std::mem::take(&mut list.passes[offer.place_in_list].more_targets);
        while more_targets.len() < TARGETS - 1 {
            // The pass comes before others in the list, so a texture that they draw to would lose its image.
            let image = list.pool.take_untouched(list.context, size, HALF_FLOAT);
            more_targets.push(image.layer.region.view.clone());
            offer.spare_targets.insert(0, image);
        }
        let bright = offer.spare_targets.pop().expect("an offer with room has a spare target");
        offer.prefilters.push((self, threshold));

        let shared = offer.args(can_tap).pass(list, &[shader()], "prefilter_shared", &bright)?;

        let listed = &mut list.passes[offer.place_in_list];
        *listed = Pass { target: listed.target.take(), more_targets, ..shared };
        Ok(bright)
    }
}

same_in_wgsl! {
    "bloom/prefilter_shared": "TARGETS" => TARGETS;
}
