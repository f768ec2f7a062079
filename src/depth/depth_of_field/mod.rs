//! Depth of field. `shaders/depth/depth_of_field.wgsl` explains the passes.

mod aperture;
mod passes;

use glam::UVec2;

use self::aperture::Aperture;
use self::passes::{Channels, Source};
use crate::effect::{
    Args, Conditions, Effect, Frame, Image, Memory, Quality, Reads, Shader, built_in, shader,
};
use crate::error::Result;
use crate::wgsl::same_in_wgsl;

built_in! {
    fields_in_version_1 = 5;

    /// Blurs what a lens would not have in focus: each point spreads evenly over the aperture's shape. It needs
    /// [`set_depth`](crate::PostChain::set_depth). Put it first.
    ///
    /// ```text
    /// radius = min(max_radius, blur · side · max(|1 - focus / distance| - sharp, 0))
    /// side   = `near` before the focus, and 1 behind it
    /// ```
    ///
    /// The lens's aperture is `blur · focus`. To move the focus and keep the aperture, call [`refocus`](Self::refocus).
    /// Auto focus does that too, where it settles beyond `focus`. So looking at the sky does not blur the whole world.
    pub struct DepthOfField = "depth-of-field" {
        /// The distance that is sharp, in the scene's units.
        pub focus: f32 = 5.0, 0.1..=100.0;
        /// The radius, in pixels, to which a very distant point spreads. 0 is off.
        pub blur: f32 = 8.0, 0.0..=64.0;
        /// At 1, the focus follows the nearest thing that fills a third of the picture's middle. At 0, it stays at `focus`.
        pub auto_focus: f32 = 0.0;
        /// The aperture is a polygon with this many sides, or a disc at 0.
        pub blades: u32 = 0, 0.0..=12.0;
        /// The picture's height at which `blur` and `max_radius` are meant. With none, they count the scene's own pixels.
        pub reference_height: Option<f32> = Some(1080.0), 180.0..=2160.0;
        /// No point spreads further than this. A radius also stops at 128 real pixels up to 1440p, and at 256 at 4K.
        pub max_radius: f32 = 64.0, 0.0..=128.0;
        /// Widens the range that stays sharp. 0.2 keeps 0.83 to 1.25 times the focus.
        pub sharp: f32 = 0.0;
        /// Multiplies the blur before the focus. At 0, only what is behind the focus is blurred.
        pub near: f32 = 1.0;
        /// Accuracy against cost. A fast lens works at half the size, so it is coarser, and can miss a thing that is one pixel wide.
        pub quality: Quality = Quality::High;
    }
}

/// The formula needs a focus between these distances. A thousand kilometres is as good as infinity.
const NEAREST_FOCUS: f32 = 1e-6;
const FARTHEST_FOCUS: f32 = 1e6;

impl DepthOfField {
    /// As a real lens on a full-frame camera, whose picture is 24 mm high. `focal_length` is in millimetres, and
    /// `focus` and the scene are in metres.
    ///
    /// The focal length that matches a projection is 12 mm over the tangent of half its vertical field of view.
    pub fn lens(f_stop: f32, focal_length: f32, focus: f32) -> Self {
        const SENSOR_HEIGHT: f32 = 24.0;
        const ROWS: f32 = 1080.0;
        let focus = focus.min(FARTHEST_FOCUS);
        // No lens focuses on what is nearer than its focal length.
        let magnification = focal_length / (1000.0 * focus - focal_length).max(f32::EPSILON);
        let diameter_on_sensor = magnification * focal_length / f_stop;
        let blur = diameter_on_sensor / 2.0 / SENSOR_HEIGHT * ROWS;
        Self { focus, blur, reference_height: Some(ROWS), ..Self::DEFAULT }
    }

    /// Moves the focus to a `distance`, and changes `blur` so that the aperture stays as it is. A game can so follow a
    /// target as far as the horizon, and the room does not melt. A distance that is not above 0 changes nothing.
    pub fn refocus(&mut self, distance: f32) {
        if distance > 0.0 {
            let focus = distance.clamp(NEAREST_FOCUS, FARTHEST_FOCUS);
            (self.focus, self.blur) = (focus, self.blur * (self.focus / focus));
        }
    }
}

/// [`DepthOfField`]'s [`Effect::State`]: what it remembers between frames.
#[derive(Debug, Default)]
pub struct DepthOfFieldState {
    /// The texels that `auto_focus.wgsl` draws. They stay on the GPU, so nothing is read back.
    focus: Memory,
    aperture: Option<Aperture>,
}

/// Auto focus covers half of the way to its goal in so many seconds.
const FOCUS_HALF_LIFE: f64 = 0.12;
/// One for each number that auto focus remembers.
const FOCUS_TEXELS: u32 = 5;
/// Auto focus reads the depth at so many points.
const FOCUS_POINTS: u32 = 25;

impl Effect for DepthOfField {
    type State = DepthOfFieldState;
    const READS: Reads = Reads::Picture;

    fn shaders(&self) -> Vec<Shader> {
        let own = [
            shader!(
                "depth/depth_of_field",
                "depth/depth_of_field/in_focus",
                "depth/depth_of_field/quads",
                "depth/depth_of_field/lens",
                "depth/depth_of_field/layers",
                "chain/surface"
            ),
            shader!("depth/depth_of_field/auto_focus", "depth/depth_of_field/lens"),
        ];
        own.into_iter().chain(passes::shaders()).collect()
    }

    fn make_fast(&mut self) {
        self.quality = Quality::Fast;
    }

    /// The blur and the aperture both move in a straight line, and then so does the radius at every distance.
    fn blend_progress(&self, to: &Self, parameter: &str, t: f32) -> Option<f32> {
        let (leaving, arriving) = ((1.0 - t) * self.blur.max(0.0), t * to.blur.max(0.0));
        (parameter == "focus" && leaving + arriving > 0.0).then(|| arriving / (leaving + arriving))
    }

    fn is_idle(&self, _: Conditions<'_>) -> bool {
        self.blur <= 0.0 || self.max_radius <= 0.0
    }

    fn choices(&self, _: Conditions<'_>) -> Args {
        Args::new().flag("is_fast", self.quality == Quality::Fast)
    }

    fn plan(&self, state: &mut DepthOfFieldState, frame: &mut Frame<'_, '_>) -> Result<Option<Args>> {
        let (picture, grid) = (frame.picture(), passes::fine_grid(frame, self.quality));
        let to_texels =
            frame.weight() * frame.pixel_scale(&picture, self.reference_height).y / grid.block as f32;
        let max_radius = (self.max_radius * to_texels).min(passes::widest_radius(&picture, grid));
        let focus = self.focus.max(NEAREST_FOCUS);
        let lens = (Args::new().image("found_focus", &self.draw_auto_focus(state, frame)?))
            .value("lens.focus", focus)
            .value("lens.nearness", 1.0 / focus)
            .value("lens.blur", self.blur * to_texels)
            .value("lens.max_radius", max_radius)
            .value("lens.sharp", self.sharp.max(0.0))
            .value("lens.near", self.near.max(0.0))
            .value("lens.auto_focus", self.auto_focus.clamp(0.0, 1.0))
            .value("lens.nearest", self.nearest());

        state.aperture.take_if(|aperture| aperture.blades != self.blades);
        let aperture = state.aperture.get_or_insert_with(|| Aperture::new(self.blades));
        let source = Source::draw(frame, self.quality, &lens, max_radius)?;
        let color = source.blur(frame, aperture, Channels::Color)?;
        let alpha = frame.info.is_transparent.then(|| source.blur(frame, aperture, Channels::Alpha));
        let alpha = alpha.transpose()?;
        let args = (lens.image("tiles", &source.tiles).reads(4))
            .image("layers", &color.layers)
            .image("ground", &color.ground)
            .image("layers_of_alpha", alpha.as_ref().map(|alpha| &alpha.layers))
            .image("ground_of_alpha", alpha.as_ref().map(|alpha| &alpha.ground))
            .value("to_layer", grid.uv_to_texels())
            .value("to_tiles", grid.uv_to_tiles())
            .value("texel_size", grid.size.as_vec2().recip().to_array())
            .image("picture", &picture)
            .image("radii", &source.radii)
            .value("to_radii", (0.5 / UVec2::from(source.radii.size()).as_vec2()).to_array())
            .value("size", UVec2::from(picture.size()).as_vec2().to_array())
            .flag("is_fast", self.quality == Quality::Fast)
            .value("trade_apart", source.quads);
        Ok(Some(args.fading_itself()))
    }
}

impl DepthOfField {
    /// The least distance that the lens tells from any other. It is far less than the focus, and yet more than the error
    /// in a depth buffer's distances, so that a subject at an orthographic camera's own plane is all at one distance.
    /// One over it fits a half float.
    fn nearest(&self) -> f32 {
        (self.focus / 100.0).clamp(1e-4, 0.01)
    }

    fn draw_auto_focus(
        &self,
        state: &mut DepthOfFieldState,
        frame: &mut Frame<'_, '_>,
    ) -> Result<Option<Image>> {
        if self.auto_focus <= 0.0 {
            state.focus = Memory::default();
            return Ok(None);
        }
        // With no clock, and on its first frame, it focuses at once.
        let past = state.focus.of_both_eyes(frame);
        let args = (Args::new().image("last", &past.image).reads(FOCUS_POINTS + FOCUS_TEXELS))
            .value("kept", (-past.seconds / FOCUS_HALF_LIFE).exp2())
            .value("nearest", self.nearest());
        past.draw_next(frame, "auto_focus", [FOCUS_TEXELS, 1], args).map(Some)
    }
}

same_in_wgsl! {
    "depth/depth_of_field/auto_focus": "KEPT" => FOCUS_TEXELS - 1, "POINTS" => FOCUS_POINTS;
}
