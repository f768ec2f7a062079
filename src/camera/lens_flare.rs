//! Lens flare: ghosts and a halo. `lens_flare.wgsl` explains the passes.

use glam::{UVec2, Vec2, Vec3};

use crate::bloom::pyramid::Pyramid;
use crate::bloom::{Metric, Prefilter, Threshold, sharing};
use crate::effect::{
    Args, Change, Conditions, Effect, Frame, Image, Quality, Reads, Shader, built_in, shader,
};
use crate::error::Result;
use crate::wgsl::same_in_wgsl;

built_in! {
    fields_in_version_1 = 11;

    /// Tinted ghosts of each bright light, along the line from it through the centre, and a halo round it.
    ///
    /// A ghost has the shape of a six-bladed aperture. A light's flare fades out as the light nears the
    /// edge. It takes its light from the picture without any earlier bloom, starburst or flare,
    /// and shares the draw of those directly ahead of it.
    pub struct LensFlare = "lens-flare" {
        /// About the share of the bright part's light that is added as flare. 0 is off.
        pub strength: f32 = 0.003, 0.0..=0.05;
        /// Multiplies the flare, per channel.
        pub tint: [f32; 3] = [1.0; 3];
        /// The radius of the largest ghost, as a share of the view's shorter side. It acts from 0.04 to 0.2.
        pub size: f32 = 0.12, 0.04..=0.2;
        /// Of the aperture's first corner, in degrees anticlockwise from the horizontal.
        pub angle: f32 = 15.0, 0.0..=60.0;
        /// Scales the row of ghosts about the centre. It acts from 0.25 to 4.
        pub spacing: f32 = 1.0, 0.25..=2.0;
        /// How wide the colour fringes are. 0 is none.
        pub dispersion: f32 = 0.6, 0.0..=2.0;
        /// The halo's light, beside the ghosts'. 0 is none.
        pub halo: f32 = 0.25, 0.0..=3.0;
        /// As a share of the view's shorter side.
        pub halo_radius: f32 = 0.4, 0.1..=0.6;
        /// Only light above this flares.
        pub threshold: f32 = 8.0, 0.0..=100.0;
        /// How far above the threshold the flare eases in.
        pub knee: f32 = 8.0, 0.0..=100.0;
        /// The most that one pixel may contribute.
        pub limit: Option<f32> = None, 0.0..=10000.0;
        /// Holds bright ghosts back, so that they stay see-through: before the tint, the flare's light only approaches
        /// 1 over this. At 0 it is in proportion to the lights.
        pub roll_off: f32 = 0.0, 0.0..=100.0;
        /// Accuracy against cost. Fast ghosts have softer edges, and the same light.
        pub quality: Quality = Quality::High;
    }
    presets { "modern" => MODERN, "vintage" => VINTAGE, "sci-fi" => SCI_FI }
}

impl LensFlare {
    /// The default: a well-coated lens, which flares only for the sun or a bare lamp.
    pub const MODERN: Self = Self::DEFAULT;

    /// An old lens with poor coatings: large, warm ghosts.
    pub const VINTAGE: Self = Self {
        strength: 0.01,
        tint: [1.0, 0.65, 0.35],
        size: 0.17,
        dispersion: 0.3,
        halo: 0.4,
        ..Self::MODERN
    };

    /// Bold blue ghosts with wide fringes.
    pub const SCI_FI: Self = Self {
        strength: 0.012,
        tint: [0.25, 0.6, 1.0],
        spacing: 1.3,
        dispersion: 1.1,
        halo: 0.5,
        ..Self::MODERN
    };
}

/// The hexagons are drawn on the pyramid level whose shorter side is nearest to this many texels,
/// or to half as many for `Quality::Fast`.
const SHORTER_SIDE: f32 = 135.0;
/// As the picture grows, the flare cross-fades to the next level over this share of an octave.
const CROSS_FADE: f32 = 0.07;
/// The smaller hexagon's radius, over the larger one's.
const SMALL_HEXAGON: f32 = 0.4;
/// How much larger a ghost and the halo are in red, and smaller in blue, at a dispersion of 1.
const GHOST_DISPERSION: f32 = 0.025;
const HALO_DISPERSION: f32 = 0.07;
/// For the cost report: the halo's taps and the ghosts in `lens_flare.wgsl`, each read once for each channel.
const HALO_READS: u32 = 3 * 96;
const GHOST_READS: u32 = 3 * 7;

impl Effect for LensFlare {
    type State = ();
    const READS: Reads = Reads::Lights;
    const CHANGE: Change = Change::Glow;

    fn shaders(&self) -> Vec<Shader> {
        let own = [shader!("camera/add_glow"), shader!("camera/lens_flare"), sharing::shader()];
        own.into_iter().chain(Prefilter::shaders()).chain(Pyramid::shaders()).collect()
    }

    fn make_fast(&mut self) {
        self.quality = Quality::Fast;
    }

    fn is_idle(&self, _: Conditions<'_>) -> bool {
        self.strength * Vec3::from(self.tint) == Vec3::ZERO
    }

    fn plan(&self, _: &mut (), frame: &mut Frame<'_, '_>) -> Result<Option<Args>> {
        let gain = self.strength * Vec3::from(self.tint);
        let light = frame.light();
        let view = UVec2::from(light.image.size()).as_vec2();
        let threshold = Threshold::new(Metric::Brightest, self.threshold, self.knee, self.limit);
        let lights = Prefilter::QUARTER_BOX.draw_shared(frame, &light, threshold)?;
        let pyramid = Prefilter::QUARTER_BOX.pyramid(light.image.size());

        // The prefilter writes level 2, so the level is never finer than that.
        let shorter_side = if self.quality == Quality::Fast { SHORTER_SIDE / 2.0 } else { SHORTER_SIDE };
        let octaves = ((view.min_element() / shorter_side).log2() + 0.5).max(2.0);
        let (level, next_level_share) = (octaves as u32, 1.0 - (1.0 - octaves.fract()) / CROSS_FADE);
        let lights = pyramid.shrink(frame, lights, level - 2)?;
        let mut flare = self.draw(frame, &lights, view, pyramid, level)?;
        let finer = pyramid.starting_at(level - 1);
        if next_level_share > 0.0 {
            let lights = pyramid.starting_at(level).shrink(frame, lights, 1)?;
            let coarser = self.draw(frame, &lights, view, pyramid, level + 1)?;
            flare = finer.cross_fade(frame, &flare, &coarser, next_level_share)?;
        }
        let args = Args::new().image("glow", &flare).value("gain", gain.to_array());
        Ok(Some(args.value("glow_scale", finer.uv_scale())))
    }
}

impl LensFlare {
    /// Draws the flare of the `lights`, which are a `level` of the pyramid, at the size of the level before that.
    fn draw(
        &self,
        frame: &mut Frame<'_, '_>,
        lights: &Image,
        view: Vec2,
        pyramid: Pyramid,
        level: u32,
    ) -> Result<Image> {
        let extent = view / (1 << level) as f32;
        let radius = self.size.clamp(0.04, 0.2) * extent.min_element();
        // The hexagons spread past the view, into a border. It grows in coarse steps, so that an animated size
        // needs few textures.
        let border = (radius as u32 + 3).next_multiple_of(4);
        let size = extent.ceil().as_uvec2() + 2 * border;
        // The picture's y runs down.
        let side = |degrees: f32| Vec2::from_angle(-(self.angle % 120.0 + degrees).to_radians()).to_array();
        let red_to_blue = self.dispersion.clamp(-4.0, 4.0) * Vec3::new(1.0, 0.0, -1.0);
        let ghost_scale = self.spacing.clamp(0.25, 4.0) * (1.0 + GHOST_DISPERSION * red_to_blue);
        let halo_radius = self.halo_radius.clamp(0.0, 1.0) * extent.min_element();
        let halo_radii = halo_radius * (1.0 + HALO_DISPERSION * red_to_blue);
        let args = Args::new()
            .value("extent", extent.to_array())
            .value("border", border)
            .value("first_side", side(0.0))
            .value("second_side", side(120.0))
            .value("third_side", side(240.0))
            .value("ghost_shrink", ghost_scale.recip().to_array())
            .value("halo", self.halo.clamp(0.0, 1e3))
            .value("roll_off", (self.roll_off.max(0.0) * self.strength.abs()).min(1e6))
            .value("halo_radii", halo_radii.to_array());
        let mut draw_hexagon = |radius: f32| {
            let args = args.clone().value("radius", radius.max(1.0));
            let taps_per_side = radius.ceil() as u32;
            let sides_args = args.clone().image("source", lights).reads(taps_per_side);
            let sides = frame.pass("sides", [2 * size.x, size.y], sides_args)?;
            frame.pass("hexagon", size.into(), args.image("source", &sides).reads(3 * taps_per_side))
        };
        let small = draw_hexagon(SMALL_HEXAGON * radius)?;
        let large = draw_hexagon(radius)?;

        let args = args.image("small", &small);
        let mut halo = None;
        if self.halo > 0.0 {
            let half_size = (extent / 2.0).ceil().as_uvec2();
            halo = Some(frame.pass("halo", half_size.into(), args.clone().reads(HALO_READS))?);
        }
        let args = args.image("large", &large).image("halo_image", &halo).reads(GHOST_READS + 1);
        // At the size of a pyramid's level, the result can reuse that level's texture.
        frame.pass("ghosts", pyramid.starting_at(level - 1).base_size(), args)
    }
}

same_in_wgsl! {
    "camera/lens_flare": "3 * HALO_TAPS" => HALO_READS;
}
