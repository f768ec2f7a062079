//! Colour lookup tables.

mod cube;
mod table;

use std::sync::{Arc, OnceLock};

use glam::Vec3;

use self::table::Table;
use crate::effect::{
    Args, Effect, Field, Frame, Parameter, Settings, Shader, Upload, Value, built_in_choice, shader,
};
use crate::error::{Error, Result};
use crate::look::{HasTexts, Texts};

/// A colour lookup table, as grading tools export. Put it after tone mapping. A clone shares the table.
///
/// ```
/// let mut invert = wgpu_bloom::Lut::from_cube("LUT_1D_SIZE 2 \n 1 1 1 \n 0 0 0")?;
/// invert.amount = 0.5;
/// # Ok::<(), wgpu_bloom::Error>(())
/// ```
///
/// It is looked up trilinearly. A 3D table has up to 129 entries a side, and a 1D table up to 65,536.
#[derive(Clone, Debug, PartialEq)]
pub struct Lut {
    /// 0 is off, and 1 the table's own colours. To cross-fade, lower one table's as you raise another's.
    pub amount: f32,
    /// What the table's numbers are.
    pub space: LutSpace,
    /// The file that a saved [`Look`](crate::Look) names for it. With none, the look holds the table itself.
    pub file: Option<String>,
    table: Arc<Table>,
}

built_in_choice! {
    /// What a lookup table's numbers are, going in and coming out.
    pub enum LutSpace {
        /// sRGB-encoded colour, as in an image editor.
        #[default]
        Srgb = "srgb",
        /// Linear light.
        Linear = "linear",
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
        Self { amount: 1.0, space: LutSpace::default(), file: None, table: table.into() }
    }

    /// From the text of a `.cube` file, in Adobe's dialect or DaVinci Resolve's.
    pub fn from_cube(text: &str) -> Result<Self> {
        cube::parse(text).map(Self::new)
    }

    /// From the pixels of a strip image that is N² wide and N high, row by row from the top, from 0 to 1.
    /// Red runs across each square, green down it, and blue from square to square.
    pub fn from_strip(pixels: &[[f32; 3]]) -> Result<Self> {
        Table::from_pixels(pixels, |place, size| (place.y * size + place.z) * size + place.x).map(Self::new)
    }

    /// From the pixels of a Hald image, row by row from the top, from 0 to 1.
    /// Red runs fastest, then green, then blue.
    pub fn from_hald(pixels: &[[f32; 3]]) -> Result<Self> {
        Table::from_pixels(pixels, |place, size| (place.z * size + place.y) * size + place.x).map(Self::new)
    }

    /// Takes the other's table, and keeps its own settings.
    pub fn set_table(&mut self, other: &Self) {
        self.table = other.table.clone();
    }

    fn is_empty(&self) -> bool {
        *self.table == Table::default()
    }

    /// Whether both name the same file, and hold the same numbers.
    pub(crate) fn has_table_of(&self, other: &Self) -> bool {
        self.file == other.file && (Arc::ptr_eq(&self.table, &other.table) || self.table == other.table)
    }
}

impl HasTexts for Lut {
    const TEXT_KEYS: &'static [&'static str] = &["file", "cube"];

    fn from_texts(text: &dyn Fn(&str) -> Option<String>) -> std::result::Result<Self, String> {
        let lut = text("cube").map_or(Ok(Self::default()), |cube| Self::from_cube(&cube));
        Ok(Self { file: text("file"), ..lut.map_err(|error| error.to_string())? })
    }

    fn texts(&self) -> Texts {
        match &self.file {
            Some(file) => vec![("file", file.clone())],
            None if self.is_empty() => Vec::new(),
            None => vec![("cube", cube::write(&self.table))],
        }
    }
}

impl Settings for Lut {
    const KIND: &'static str = "lut";

    fn parameters(&self) -> &[Parameter] {
        static LIST: OnceLock<[Parameter; 2]> = OnceLock::new();
        LIST.get_or_init(|| {
            [
                Field::parameter("amount", "0 is off, and 1 the table's own colours.", 1.0, None),
                Field::parameter("space", "What the table's numbers are.", LutSpace::default(), None),
            ]
        })
    }

    fn values(&self) -> Vec<Value<'static>> {
        vec![self.amount.to_value(), self.space.to_value()]
    }

    fn put(&mut self, index: usize, value: Value<'static>) {
        match index {
            0 => self.amount = Field::from_value(&value).unwrap_or(self.amount),
            _ => self.space = Field::from_value(&value).unwrap_or(self.space),
        }
    }
}

/// A [`Lut`]'s table on the GPU.
#[derive(Debug, Default)]
pub struct Uploaded {
    /// The table that the textures were made from, to tell when it has been replaced.
    table: Arc<Table>,
    shaper: Option<Upload>,
    cube: Option<Upload>,
}

impl Effect for Lut {
    type State = Uploaded;

    fn shaders(&self) -> Vec<Shader> {
        vec![shader!("color/lut")]
    }

    fn plan(&self, state: &mut Uploaded, frame: &mut Frame<'_, '_>) -> Result<Option<Args>> {
        if let Some(file) = self.file.as_ref().filter(|_| self.is_empty()) {
            return Err(Error::Lut {
                line: None,
                message: format!("`{file}` is not loaded: call `Look::load_luts`"),
            });
        }
        if !Arc::ptr_eq(&state.table, &self.table) {
            *state = Uploaded { table: self.table.clone(), shaper: None, cube: None };
        }
        if self.amount == 0.0 || self.is_empty() {
            return Ok(None);
        }
        let mut args = Args::new()
            .value("amount", self.amount)
            .value("is_encoded", u32::from(self.space == LutSpace::Srgb));
        args = match &self.table.shaper {
            Some(grid) => {
                let texture = frame.upload(&mut state.shaper, || grid.shaper_texels())?;
                args.image("shaper", &texture)
                    .value("shaper_size", grid.size)
                    .value("shaper_min", grid.domain[0].to_array())
                    .value("shaper_max", grid.domain[1].to_array())
            }
            None => args.image("shaper", None),
        };
        args = match &self.table.cube {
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
        Ok(Some(args.rare_options(self.table.shaper.is_some() || frame.headroom() > 1.0)))
    }
}
