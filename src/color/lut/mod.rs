//! Colour lookup tables.

mod cube;
mod image;
mod table;

use std::sync::{Arc, OnceLock};

use glam::{Mat3, UVec2, Vec3};

pub use self::image::LutLayout;

use self::image::Reading;
use self::table::Table;
use crate::effect::{
    Args, Conditions, Effect, Field, Frame, HasTexts, Parameter, Settings, Shader, Texts, Upload, Value,
    built_in_choice, shader,
};
use crate::error::{Error, Result};

/// A colour lookup table, as grading tools export. Put it after tone mapping. A clone shares the table.
///
/// ```
/// let mut invert = wgpu_bloom::Lut::from_cube("LUT_1D_SIZE 2 \n 1 1 1 \n 0 0 0")?;
/// invert.amount = 0.5;
/// # Ok::<(), wgpu_bloom::Error>(())
/// ```
///
/// It is looked up trilinearly. A 3D table has up to 129 entries a side, or 256 in an image, and a 1D table
/// up to 65,536.
#[derive(Clone, Debug)]
pub struct Lut {
    /// 0 is off, and 1 the table's own colours. To cross-fade two tables, blend two looks.
    pub amount: f32,
    /// What the table's numbers are.
    pub space: LutSpace,
    /// The primaries of the light that a [`LutSpace::LogC`] table takes. Any other table ignores this.
    pub gamut: LutGamut,
    /// How the image that it came from is read. A table from a `.cube` ignores this.
    pub layout: LutLayout,
    /// The file that a saved [`Look`](crate::Look) names for it. With none, the look holds the table itself.
    pub file: Option<String>,
    /// What the table is called, for an editor to show. A saved look keeps it, and two tables are equal whatever their names.
    pub name: Option<String>,
    /// An image's table in each layout that fits it, with the likeliest first. Any other table is alone, as `Auto`.
    tables: Vec<(LutLayout, Arc<Table>)>,
}

built_in_choice! {
    /// What a lookup table's numbers are, going in and coming out.
    pub enum LutSpace {
        /// sRGB-encoded colour, as in an image editor.
        #[default]
        Srgb = "srgb",
        /// Linear light.
        Linear = "linear",
        /// The scene's light goes in, encoded as ARRI's LogC3 at EI 1000, and sRGB comes out. Such a table
        /// takes the place of the tone curve. [`Lut::gamut`] gives its primaries.
        LogC = "log-c",
    }
}

built_in_choice! {
    /// The primaries of the light that a [`LutSpace::LogC`] table takes.
    pub enum LutGamut {
        /// ARRI Wide Gamut 3, which a table that was made for a camera's footage expects.
        #[default]
        ArriWide = "arri-wide",
        /// The scene's own, as in a table that a game engine has baked.
        Rec709 = "rec709",
    }
}

impl LutGamut {
    /// From the scene's linear Rec. 709.
    fn matrix(self) -> Mat3 {
        match self {
            // From ARRI's "ALEXA Log C Curve: Usage in VFX" (2017).
            Self::ArriWide => Mat3::from_cols(
                Vec3::new(0.631321, 0.036820, 0.017370),
                Vec3::new(0.270801, 0.793037, 0.148789),
                Vec3::new(0.097878, 0.170143, 0.833841),
            ),
            Self::Rec709 => Mat3::IDENTITY,
        }
    }
}

/// An empty table, which changes nothing.
impl Default for Lut {
    fn default() -> Self {
        Self::new(Table::default())
    }
}

impl Lut {
    fn new(table: Table) -> Self {
        let tables = vec![(LutLayout::Auto, table.into())];
        Self {
            amount: 1.0,
            space: LutSpace::default(),
            gamut: LutGamut::default(),
            layout: LutLayout::Auto,
            file: None,
            name: None,
            tables,
        }
    }

    fn from_readings(readings: Vec<Reading>) -> Self {
        let tables = readings.into_iter().map(|reading| (reading.layout, reading.table.into())).collect();
        Self { tables, ..Self::default() }
    }

    /// From the text of a `.cube` file, in Adobe's dialect or DaVinci Resolve's.
    pub fn from_cube(text: &str) -> Result<Self> {
        let table = cube::parse(text)?;
        cube::check_scale(&table).map_err(refusal)?;
        Ok(Self::new(table))
    }

    /// From an image in any [`LutLayout`], and finds out which. The pixels go row by row from the top. They are
    /// the file's own numbers scaled to run from 0 to 1, and not decoded to linear light.
    ///
    /// ```no_run
    /// let image = image::open("warm.png")?.into_rgb32f();
    /// let pixels: Vec<[f32; 3]> = image.pixels().map(|pixel| pixel.0).collect();
    /// let lut = wgpu_bloom::Lut::from_image(image.dimensions().into(), &pixels)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// A table of more than 129 entries a side is resampled to 65. An image that is no table is refused.
    pub fn from_image(size: [u32; 2], pixels: &[[f32; 3]]) -> Result<Self> {
        let readings = image::read(size.into(), pixels).map_err(refusal)?;
        if !readings[0].is_table() {
            return Err(refusal(
                "it is a picture: no layout makes a smooth table of it. Save an odd table as a .cube".into(),
            ));
        }
        Ok(Self::from_readings(readings))
    }

    /// As [`from_image`](Self::from_image), for a strip that is N² wide and N high. It takes any colours at all.
    pub fn from_strip(pixels: &[[f32; 3]]) -> Result<Self> {
        let size = image::size_of_table(pixels.len()).map_err(refusal)?;
        image::read(UVec2::new(size * size, size), pixels).map(Self::from_readings).map_err(refusal)
    }

    /// The same for a square image, Hald or grid, or for a plain list of entries in which red runs fastest, then green.
    pub fn from_hald(pixels: &[[f32; 3]]) -> Result<Self> {
        let count = image::size_of_table(pixels.len()).map_err(refusal)?.pow(3);
        let side = count.isqrt();
        if side * side == count {
            return image::read(UVec2::splat(side), pixels).map(Self::from_readings).map_err(refusal);
        }
        let as_one_row = image::read(UVec2::new(count, 1), pixels).map_err(refusal)?.swap_remove(0);
        Ok(Self::new(as_one_row.table))
    }

    /// Takes the other's table, and keeps its own settings.
    pub fn set_table(&mut self, other: &Self) {
        self.tables.clone_from(&other.tables);
    }

    /// The table in the layout that is asked for. `None` if the image has the wrong shape for that.
    fn table_in_layout(&self) -> Option<&Arc<Table>> {
        let fits =
            |layout: LutLayout| layout == self.layout || [layout, self.layout].contains(&LutLayout::Auto);
        self.tables.iter().find(|(layout, _)| fits(*layout)).map(|(_, table)| table)
    }

    fn checked_table(&self) -> Result<&Arc<Table>> {
        if let Some(file) = self.file.as_ref().filter(|_| self.is_empty()) {
            return Err(refusal(format!("`{file}` is not loaded: call `Look::load_luts`")));
        }
        let wrong_shape =
            || refusal(format!("its image has the wrong shape for the layout {:?}", self.layout));
        self.table_in_layout().ok_or_else(wrong_shape)
    }

    fn table(&self) -> &Arc<Table> {
        self.table_in_layout().unwrap_or(&self.tables[0].1)
    }

    fn is_empty(&self) -> bool {
        **self.table() == Table::default()
    }
}

fn refusal(message: String) -> Error {
    Error::Lut { line: None, message }
}

impl PartialEq for Lut {
    fn eq(&self, other: &Self) -> bool {
        self.values() == other.values() && self.has_same_data(other)
    }
}

impl HasTexts for Lut {
    const TEXT_KEYS: &'static [&'static str] = &["name", "file", "cube"];

    fn from_texts(text: &dyn Fn(&str) -> Option<String>) -> std::result::Result<Self, String> {
        // A stored look must open whatever its table's scale, so this is not `from_cube`.
        let lut = text("cube").map_or(Ok(Self::default()), |text| cube::parse(&text).map(Self::new));
        Ok(Self { file: text("file"), name: text("name"), ..lut.map_err(|error| error.to_string())? })
    }

    fn texts(&self) -> Texts {
        let source = match &self.file {
            Some(file) => Some(("file", file.clone())),
            None => (!self.is_empty()).then(|| ("cube", cube::write(self.table()))),
        };
        self.name.clone().map(|name| ("name", name)).into_iter().chain(source).collect()
    }
}

impl Settings for Lut {
    const KIND: &'static str = "lut";

    fn parameters(&self) -> &[Parameter] {
        static LIST: OnceLock<[Parameter; 4]> = OnceLock::new();
        LIST.get_or_init(|| {
            [
                Field::parameter("amount", "0 is off, and 1 the table's own colours.", 1.0, None),
                Field::parameter("space", "What the table's numbers are.", LutSpace::default(), None),
                Field::parameter("layout", "How the table's image is read.", LutLayout::default(), None),
                Field::parameter(
                    "gamut",
                    "The primaries that a LogC table takes.",
                    LutGamut::default(),
                    None,
                ),
            ]
        })
    }

    fn values(&self) -> Vec<Value<'static>> {
        vec![self.amount.to_value(), self.space.to_value(), self.layout.to_value(), self.gamut.to_value()]
    }

    fn has_same_data(&self, other: &Self) -> bool {
        self.file == other.file && self.table() == other.table()
    }

    fn put(&mut self, index: usize, value: Value<'static>) {
        match index {
            0 => self.amount = Field::from_value(&value).unwrap_or(self.amount),
            1 => self.space = Field::from_value(&value).unwrap_or(self.space),
            2 => self.layout = Field::from_value(&value).unwrap_or(self.layout),
            _ => self.gamut = Field::from_value(&value).unwrap_or(self.gamut),
        }
    }
}

/// A [`Lut`]'s [`Effect::State`]: its table on the GPU.
#[derive(Debug, Default)]
pub struct LutState {
    /// The table that the textures were made from, to tell when it has been replaced.
    table: Arc<Table>,
    shaper: Option<Upload>,
    cube: Option<Upload>,
}

impl Effect for Lut {
    type State = LutState;

    fn shaders(&self) -> Vec<Shader> {
        vec![shader!("color/lut")]
    }

    fn before_loading(&mut self) {
        self.gamut = LutGamut::Rec709;
    }

    /// The upload is no memory of the past.
    fn reset(_: &mut LutState) {}

    fn is_idle(&self, _: Conditions<'_>) -> bool {
        // A table that is missing, or that has the wrong shape, is left for `plan` to report.
        self.checked_table().is_ok() && (self.amount == 0.0 || self.is_empty())
    }

    fn choices(&self, conditions: Conditions<'_>) -> Args {
        let takes_log = self.space == LutSpace::LogC;
        (Args::new().flag("is_encoded", self.space != LutSpace::Linear))
            .flag("takes_log", takes_log)
            .flag("keeps_headroom", !takes_log && conditions.headroom() > 1.0)
            .flag("has_shaper", self.table().shaper.is_some())
    }

    fn plan(&self, state: &mut LutState, frame: &mut Frame<'_, '_>) -> Result<Option<Args>> {
        let table = self.checked_table()?;
        if state.table != *table {
            *state = LutState { table: table.clone(), shaper: None, cube: None };
        }
        let to_gamut = self.gamut.matrix();
        let mut args = (self.choices(frame.conditions()).value("amount", self.amount))
            .value("from_red", to_gamut.x_axis.to_array())
            .value("from_green", to_gamut.y_axis.to_array())
            .value("from_blue", to_gamut.z_axis.to_array());
        args = match &table.shaper {
            Some(grid) => {
                let texture = frame.upload(&mut state.shaper, || grid.shaper_texels())?;
                args.image("shaper", &texture)
                    .value("shaper_size", grid.size)
                    .value("shaper_min", grid.domain[0].to_array())
                    .value("shaper_max", grid.domain[1].to_array())
            }
            None => args.image("shaper", None),
        };
        args = match &table.cube {
            Some(grid) => {
                // The domain's ends lie at the centres of the first and last texels.
                let ([low, high], size) = (grid.domain, grid.size as f32);
                let scale = (size - 1.0) / size / (high - low);
                let texture = frame.upload(&mut state.cube, || grid.cube_texels())?;
                args.image("cube", &texture)
                    .value("input_weight", grid.input_weight())
                    .value("cube_min", low.to_array())
                    .value("cube_max", high.to_array())
                    .value("cube_scale", scale.to_array())
                    .value("cube_offset", (0.5 / size - low * scale).to_array())
            }
            // With no cube, the shader reads zeros, and adds them to an unclamped input.
            None => args
                .image("cube", None)
                .value("input_weight", 1.0)
                .value("cube_min", Vec3::MIN.to_array())
                .value("cube_max", Vec3::MAX.to_array()),
        };
        Ok(Some(args))
    }
}
