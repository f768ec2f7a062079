//! The colour grade: its settings, and the white balance matrix. `grade.wgsl` applies them.

use glam::{DMat3, DVec2, DVec3, Vec3};

use crate::effect::{Args, Conditions, Effect, Frame, Shader, built_in, shader};
use crate::error::Result;

built_in! {
    /// A colour grade, in linear light and with no upper limit. Put it before tone mapping.
    ///
    /// ```text
    /// white balance                          Bradford, from the white of `temperature` to that of 6500 K
    /// c = max(c · slope + offset, 0)^power   the ASC CDL's formula, here on linear light
    /// c = 0.18 · (c / 0.18)^contrast
    /// c = Y + saturation · (c - Y)           Y is Rec. 709 luminance
    /// ```
    ///
    /// A negative channel passes through as long as its power and the contrast are 1.
    pub struct Grade = "grade" {
        /// The light that is to look white, in kelvin, from 2000 to 25000. Higher warms the picture.
        pub temperature: f32 = 6500.0, 2000.0..=15000.0;
        /// From -1, which is green, to 1, which is magenta.
        pub tint: f32 = 0.0, -1.0..=1.0;
        /// Multiplies each channel. It shows most in the highlights.
        pub slope: [f32; 3] = [1.0; 3], 0.0..=2.0;
        /// Is added to each channel. It shows most in the shadows.
        pub offset: [f32; 3] = [0.0; 3], -0.05..=0.05;
        /// Each channel's exponent. Above 1 darkens the mid-tones.
        pub power: [f32; 3] = [1.0; 3], 0.5..=2.0;
        /// Above 1, the tones move away from middle grey.
        pub contrast: f32 = 1.0, 0.5..=2.0;
        /// 0 is black and white, and above 1 is vivid.
        pub saturation: f32 = 1.0, 0.0..=2.0;
    }
    presets { "warm" => WARM, "moonlight" => MOONLIGHT, "teal-and-orange" => TEAL_AND_ORANGE, "noir" => NOIR }
}

impl Grade {
    /// Late sun.
    pub const WARM: Self = Self { temperature: 8500.0, tint: 0.1, saturation: 1.1, ..Self::DEFAULT };

    /// Night as films show it: dim, blue and nearly colourless.
    pub const MOONLIGHT: Self =
        Self { slope: [0.4, 0.55, 0.9], saturation: 0.6, temperature: 5000.0, ..Self::DEFAULT };

    /// Cool shadows and warm highlights.
    pub const TEAL_AND_ORANGE: Self = Self {
        slope: [1.18, 1.0, 0.66],
        offset: [0.0, 0.002, 0.002],
        power: [1.13, 1.0, 0.84],
        contrast: 1.08,
        saturation: 1.1,
        ..Self::DEFAULT
    };

    /// Hard black and white.
    pub const NOIR: Self = Self { contrast: 1.4, saturation: 0.0, ..Self::DEFAULT };
}

const MIDDLE_GREY: f32 = 0.18;
/// Past these, an exponent leaves only black and white.
const MIN_EXPONENT: f32 = 0.0;
const MAX_EXPONENT: f32 = 16.0;

impl Effect for Grade {
    type State = ();

    fn shaders(&self) -> Vec<Shader> {
        vec![shader!("color/grade")]
    }

    fn is_idle(&self, _: Conditions<'_>) -> bool {
        *self == Self::DEFAULT
    }

    fn choices(&self, _: Conditions<'_>) -> Args {
        Args::new().flag("has_power", self.power != [1.0; 3] || self.contrast != 1.0)
    }

    fn plan(&self, _: &mut (), frame: &mut Frame<'_, '_>) -> Result<Option<Args>> {
        let power = Vec3::from(self.power).clamp(Vec3::splat(MIN_EXPONENT), Vec3::splat(MAX_EXPONENT));
        let contrast = self.contrast.clamp(MIN_EXPONENT, MAX_EXPONENT);
        let balance = DMat3::from_diagonal(Vec3::from(self.slope).as_dvec3()) * self.white_balance();
        let [from_red, from_green, from_blue] = balance.as_mat3().to_cols_array_2d();
        let gain = MIDDLE_GREY.powf(1.0 - contrast);
        let args = (self.choices(frame.conditions()))
            .value("from_red", from_red)
            .value("from_green", from_green)
            .value("from_blue", from_blue)
            .value("offset", self.offset)
            .value("exponent", (power * contrast).to_array())
            .value("color_gain", gain * self.saturation)
            .value("grey_gain", gain * (1.0 - self.saturation));
        Ok(Some(args))
    }
}

impl Grade {
    /// The matrix, in linear Rec. 709, that takes the white of `temperature` and `tint` to that of 6500 K.
    /// It scales the responses of the eye's three kinds of cone, in the Bradford model.
    fn white_balance(&self) -> DMat3 {
        let from_rows = |rows| DMat3::from_cols_array_2d(&rows).transpose();
        let bradford =
            from_rows([[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]]);
        let to_xyz = from_rows([
            [0.412391, 0.357584, 0.180481],
            [0.212639, 0.715169, 0.072192],
            [0.019331, 0.119195, 0.950532],
        ]);
        // Without the floor, a strong tint on a candle's light would leave no blue to divide by.
        let cones = |kelvin, tint| (bradford * white(kelvin, tint)).max(DVec3::splat(0.03));
        let scale =
            cones(6500.0, 0.0) / cones(self.temperature.clamp(2000.0, 25000.0), self.tint.clamp(-1.0, 1.0));
        (bradford * to_xyz).inverse() * DMat3::from_diagonal(scale) * bradford * to_xyz
    }
}

/// The XYZ of a black body at this temperature, moved off the Planckian locus towards green by `tint`.
fn white(kelvin: f32, tint: f32) -> DVec3 {
    /// How far a tint of 1 moves it, in CIE 1960 uv.
    const MAX_TINT: f64 = 0.02;
    /// The locus in CIE 1960 uv, as a polynomial in 1000 / kelvin, from the constant term up. It is fitted to Planck's
    /// law under the CIE's 1931 observer, and is within 2e-5 of that. Krystek's usual formula is out by 1e-4 at a
    /// bulb's temperature, which is 0.6% of the blue.
    const LOCUS: [[f64; 2]; 7] = [
        [0.180290, 0.264190],
        [0.047202, 0.189546],
        [0.427964, 1.817047],
        [1.674286, -10.070367],
        [-7.520835, 22.687956],
        [11.268713, -25.482077],
        [-6.223078, 11.709708],
    ];
    let locus = |t: f64| LOCUS.iter().rfold(DVec2::ZERO, |sum, term| sum * (1000.0 / t) + DVec2::from(*term));
    let t = f64::from(kelvin);
    let towards_green = (locus(t) - locus(t + 1.0)).normalize().perp();
    let DVec2 { x: u, y: v } = locus(t) + towards_green * MAX_TINT * f64::from(tint);
    // From uv to XYZ, with a Y of 1.
    DVec3::new(1.5 * u / v, 1.0, (4.0 - u - 10.0 * v) / (2.0 * v))
}
