//! The one-pass ring: 17 taps straight from the picture, with no pyramid.

use glam::{Vec2, Vec3};

use super::{Bloom, ring};
use crate::effect::{Args, Change, Effect, Frame, Parameter, Reads, Settings, Shader, Value};
use crate::error::Result;
use crate::gpu::Image;

/// Any wider, and a tap's position loses its fraction.
const WIDEST: f32 = 65536.0;

/// Draws the glow to an image of the light's own size.
pub(super) fn glow(
    frame: &mut Frame<'_, '_>,
    bloom: &Bloom,
    mut light: Image,
    exposure: &Option<Image>,
) -> Result<Image> {
    if !frame.can_filter(&light) {
        light = frame.pass("to_half_float", light.size(), Args::new().image("source", &light))?;
    }
    let pass = if light.is_encoded() { "ring_on_encoded_picture" } else { "ring_on_picture" };
    let args = args(frame, bloom, &light).image("exposure", exposure);
    frame.pass(pass, light.size(), args)
}

fn args(frame: &Frame<'_, '_>, bloom: &Bloom, light: &Image) -> Args {
    let radius = bloom.radius_on(light, frame).min(Vec2::splat(WIDEST));
    bloom.bright().args().image("source", light).value("radius", radius.to_array()).reads(ring::TAPS)
}

/// A plain additive bloom whose taps are taken in the composite itself, so that it is one draw and
/// holds no texture. The picture must be filterable.
#[derive(Clone, Debug)]
pub(crate) struct OnePassRing(pub Bloom);

impl Settings for OnePassRing {
    const KIND: &'static str = Bloom::KIND;

    fn parameters(&self) -> &[Parameter] {
        self.0.parameters()
    }

    fn values(&self) -> Vec<Value<'static>> {
        self.0.values()
    }

    fn put(&mut self, index: usize, value: Value<'static>) {
        self.0.put(index, value);
    }
}

impl Effect for OnePassRing {
    type State = ();
    const READS: Reads = Reads::Picture;
    const CHANGE: Change = Change::Glow;

    fn shaders(&self) -> Vec<Shader> {
        vec![ring::shader()]
    }

    fn plan(&self, _: &mut (), frame: &mut Frame<'_, '_>) -> Result<Option<Args>> {
        let (picture, gain) = (frame.picture(), self.0.gain());
        let args = args(frame, &self.0, &picture).value("gain", gain.to_array());
        Ok((gain != Vec3::ZERO).then(|| args.full(picture.is_encoded())))
    }
}
