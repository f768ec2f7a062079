//! Motion blur. `shaders/depth/motion_blur.wgsl` explains the passes.

use glam::UVec2;

use super::grid::{Blurs, Grid};
use crate::effect::{
    Args, CameraMotion, Conditions, Effect, Frame, Image, Quality, Reads, Shader, built_in, shader,
};
use crate::error::Result;
use crate::wgsl::same_in_wgsl;

built_in! {
    fields_in_version_1 = 1;

    /// Blurs what moves while the shutter is open. It needs [`set_depth`](crate::PostChain::set_depth), and
    /// [`set_camera`](crate::PostChain::set_camera) on each frame. Put it first, or after a depth of field.
    ///
    /// ```text
    /// out = the mean of the picture along shutter · motion, half of it each way
    /// ```
    ///
    /// A streak is at most 64 pixels long for each 1080 rows, rounded. For stereo, call [`advance`](crate::PostChain::advance)
    /// on each frame.
    ///
    /// To blur objects too, give [`set_texture`](crate::PostChain::set_texture) a `"velocity"` of floats. Its red and
    /// green are each pixel's UV now less its UV in the last frame, with the camera's motion included. The sky still
    /// moves with the camera alone. Without that texture, a frame whose camera has not moved costs nothing.
    pub struct MotionBlur = "motion-blur" {
        /// The share of a frame's time for which the shutter is open. 0 is off, and film has 0.5.
        pub shutter: f32 = 0.5;
        /// Accuracy against cost. A fast blur works at half the size, so its streaks are softer, and it leaves out any
        /// under a pixel long. A transparent output always has the accurate one.
        pub quality: Quality = Quality::High;
    }
}

/// The host's texture, as `motion_blur/motion.wgsl` calls it.
const VELOCITY: &str = "velocity";
/// The most that a streak reaches each way, in texels of the full-size picture's grid.
const LONGEST_REACH: u32 = 16;
/// The taps along a streak.
const TAPS: u32 = 8;

fn tiles_shader() -> Shader {
    shader!("depth/tiles", "depth/motion_blur/tiles")
}

/// The scene's rectangle of the host's velocities, if it has any pixels.
fn velocity(conditions: Conditions<'_>) -> Option<Image> {
    let whole = conditions.texture(VELOCITY)?;
    Some(Image::from(conditions.info.scene_place.applied_to(whole.layer))).filter(Image::has_pixels)
}

impl MotionBlur {
    /// The fast blur has no channel left for the picture's alpha.
    fn is_fast(&self, conditions: Conditions<'_>) -> bool {
        self.quality == Quality::Fast && !conditions.info.is_transparent
    }
}

impl Effect for MotionBlur {
    type State = ();
    const READS: Reads = Reads::Picture;

    fn shaders(&self) -> Vec<Shader> {
        vec![
            shader!("depth/motion_blur", "depth/motion_blur/path"),
            shader!("depth/motion_blur/motion", "depth/motion_blur/path"),
            shader!("depth/motion_blur/smear", "depth/motion_blur/path"),
            tiles_shader(),
        ]
    }

    fn make_fast(&mut self) {
        self.quality = Quality::Fast;
    }

    fn textures(&self) -> Vec<&str> {
        vec![VELOCITY]
    }

    fn is_idle(&self, conditions: Conditions<'_>) -> bool {
        let may_move = match conditions.info.camera_motion {
            CameraMotion::Moved => true,
            CameraMotion::Still => velocity(conditions).is_some(),
            CameraMotion::Cut => false,
        };
        !may_move || self.shutter <= 0.0
    }

    fn choices(&self, conditions: Conditions<'_>) -> Args {
        let mut choices = Args::new().flag("is_fast", self.is_fast(conditions));
        choices.moves_pixels = true;
        choices
    }

    fn plan(&self, _: &mut (), frame: &mut Frame<'_, '_>) -> Result<Option<Args>> {
        let velocity = velocity(frame.conditions());
        let full_size = frame.picture();
        let is_fast = self.is_fast(frame.conditions());
        let (picture, longest_reach) = if is_fast {
            let size = full_size.size().map(|side| side.div_ceil(2));
            (frame.pass("halve", size, Args::new().image("picture", &full_size).reads(4))?, LONGEST_REACH / 2)
        } else {
            (full_size.clone(), LONGEST_REACH)
        };
        let grid = Grid::of(&full_size).over(&picture);
        let texels_per_uv = grid.texels_per_uv();
        let size = UVec2::from(picture.size()).as_vec2();
        let on_grid = (Args::new().value("grid.block", grid.block))
            .value("grid.texel_size", texels_per_uv.recip().to_array())
            .value("grid.to_motion", grid.uv_to_texels())
            .value("grid.to_tiles", grid.uv_to_tiles());

        let args = (on_grid.clone().image(VELOCITY, &velocity).reads(5))
            .value("to_corner", ((grid.block - 1) as f32 / 2.0 / size).to_array())
            .value("to_reach", (frame.weight() * self.shutter / 2.0 * texels_per_uv).to_array())
            .value("longest_reach", longest_reach)
            .value("has_velocity", u32::from(velocity.is_some()));
        let motion = frame.pass("find_motion", grid.size.into(), args)?;
        let blurs = Blurs { image: &motion, per_texel: 1, border: 0 };
        let tiles = grid.draw_tiles(frame, tiles_shader(), blurs, longest_reach)?;
        let on_grid = on_grid.image("motion", &motion).image("tiles", &tiles);

        let args = on_grid.clone().image("picture", &picture).value("pixel_size", size.recip().to_array());
        let smeared = frame.pass("smear", picture.size(), args.reads(5))?;
        let args = (on_grid.image("smeared", &smeared).image("smeared_pixels", &smeared).reads(2 + TAPS))
            .value("size", size.to_array());
        let args = if is_fast {
            let blurred = frame.pass("blur_copy", picture.size(), args)?;
            (Args::new().image("blurred_copy", &blurred).reads(1))
                .image("motion", None)
                .image("tiles", None)
                .image("smeared", None)
                .image("smeared_pixels", None)
        } else {
            args.image("blurred_copy", None)
        };
        Ok(Some(args.flag("is_fast", is_fast).fading_itself()))
    }
}

same_in_wgsl! {
    "depth/motion_blur/path": "TAPS" => TAPS;
}
