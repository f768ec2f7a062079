//! An effect that is one function in a user's own WGSL.

use std::sync::Arc;

use super::settings::hex_color;
use super::{Args, Effect, Field, Frame, HasTexts, Parameter, Settings, Shader, Texts, Value, find};
use crate::error::{Error, Result};
use crate::gpu::Source;
use crate::wgsl::{MemberKind, SIGNATURE};

/// An effect written in your own WGSL.
///
/// ```
/// # use wgpu_bloom::Custom;
/// let mut flash = Custom::new("flash", "
///     struct Params { to: vec3f, amount: f32 }
///     const DEFAULTS = Params(vec3f(1.0), 0.0);
///
///     fn effect(uv: vec2f, params: Params) -> vec4f {
///         let color = input(uv);
///         return vec4f(mix(color.rgb, params.to, params.amount), color.a);
///     }
/// ")?;
/// flash.set("amount", 0.5)?;
/// # Ok::<(), wgpu_bloom::Error>(())
/// ```
///
/// `input(uv)` is the picture so far, in linear light. An effect that reads only its own `uv`
/// shares a draw with those before it. One that reads anywhere else starts a new draw.
/// The manual's page on the chain lists what else it may call and declare.
#[derive(Clone, Debug)]
pub struct Custom {
    /// The file that a saved [`Look`](crate::Look) names for its WGSL. With none, the look holds the WGSL itself.
    pub file: Option<String>,
    /// Empty until a file that a look names has been loaded.
    wgsl: Arc<str>,
    shader: Shader,
    parameters: Arc<[Parameter]>,
    /// Only those that have been set, so that a reload can change the others' defaults.
    values: Vec<Option<Value<'static>>>,
}

impl Custom {
    /// Checks the WGSL. Each parameter starts as in `DEFAULTS`, or else at 0. `name` is for error messages.
    ///
    /// # Errors
    ///
    /// [`Error::Shader`], with the line where there is one, if the WGSL is invalid or past a limit.
    pub fn new(name: &str, wgsl: &str) -> Result<Self> {
        let shader = Shader::new(name, wgsl)?;
        let interface = shader.interface();
        if !interface.passes.is_empty() {
            return Err(Error::shader(name, None, format!("define {SIGNATURE}, and no entry point")));
        }
        let layout = &interface.layout;
        let parameters: Arc<[_]> =
            (layout.members.iter().filter(|member| member.kind == MemberKind::Numbers))
                .map(|member| {
                    let default = &layout.defaults[member.scalars.clone()];
                    let [least, most] =
                        [f32::min, f32::max].map(|pick| default.iter().copied().fold(0.0, pick));
                    Parameter {
                        name: member.name.clone(),
                        help: String::new(),
                        count: default.len(),
                        words: &[],
                        is_whole: layout.is_whole(member),
                        default: default.into(),
                        range: 2.0 * least..=(2.0 * most).max(1.0),
                    }
                })
                .collect();
        Ok(Self { file: None, values: vec![None; parameters.len()], parameters, shader, wgsl: wgsl.into() })
    }

    /// Swaps in new WGSL. A parameter that keeps its name keeps the value that it was given, and
    /// after an error nothing has changed.
    pub fn reload(&mut self, wgsl: &str) -> Result<()> {
        let mut new = Self { file: self.file.clone(), ..Self::new(self.name(), wgsl)? };
        for (parameter, value) in self.parameters.iter().zip(&self.values) {
            let result = value.clone().map_or(Ok(()), |value| new.set(&parameter.name, value));
            // One that is gone, or has another size now, is left behind. But what a look file gave before there
            // was any WGSL has not been checked yet.
            if !self.is_loaded() {
                result?;
            }
        }
        *self = new;
        Ok(())
    }

    /// Sets a member of the effect's `Params`. Integers are exact up to 2²⁴.
    pub fn set<'a>(&mut self, name: &str, value: impl Into<Value<'a>>) -> Result<()> {
        self.set_by_name(name, &value.into())
    }

    /// The WGSL, as it was given. It is empty while its [`file`](Self::file) has not been loaded.
    pub fn wgsl(&self) -> &str {
        &self.wgsl
    }

    fn is_loaded(&self) -> bool {
        !self.wgsl.is_empty()
    }

    /// Until its WGSL is loaded, an effect has whatever parameters it is given.
    fn set_unloaded(&mut self, name: &str, value: &Value<'_>) -> Result<()> {
        let count = match value {
            Value::Word(word) if hex_color(word).is_some() => 3,
            _ => value.numbers().len().max(1),
        };
        let default = vec![0.0; count][..].into();
        let parameter = Parameter { count, default, ..f32::parameter(name, "", 0.0, None) };
        let value = Some(parameter.accept(value)?);
        match self.parameters.iter().position(|known| known.name == name) {
            Some(index) => {
                Arc::make_mut(&mut self.parameters)[index] = parameter;
                self.values[index] = value;
            }
            None => {
                self.parameters = self.parameters.iter().cloned().chain([parameter]).collect();
                self.values.push(value);
            }
        }
        Ok(())
    }
}

impl Settings for Custom {
    const KIND: &'static str = "custom";

    fn name(&self) -> &str {
        self.shader.name()
    }

    fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    fn values(&self) -> Vec<Value<'static>> {
        let values = self.values.iter().zip(&*self.parameters);
        values.map(|(value, parameter)| value.as_ref().unwrap_or(&parameter.default).clone()).collect()
    }

    fn put(&mut self, index: usize, value: Value<'static>) {
        if let Some(slot) = self.values.get_mut(index) {
            *slot = Some(value);
        }
    }

    fn has_same_data(&self, other: &Self) -> bool {
        (&self.file, &self.wgsl) == (&other.file, &other.wgsl)
    }

    fn set_by_name(&mut self, name: &str, value: &Value<'_>) -> Result<()> {
        if !self.is_loaded() {
            return self.set_unloaded(name, value);
        }
        let index = find(self.name(), &self.parameters, name)?;
        self.put(index, self.parameters[index].accept(value)?);
        Ok(())
    }
}

impl HasTexts for Custom {
    const TEXT_KEYS: &'static [&'static str] = &["name", "wgsl", "file"];

    fn from_texts(text: &dyn Fn(&str) -> Option<String>) -> std::result::Result<Self, String> {
        const STAND_IN: &str = "fn effect(uv: vec2f) -> vec4f { return input(uv); }";
        let file = text("file");
        let name = text("name").or(file.clone()).unwrap_or(Self::KIND.into());
        let custom = match (text("wgsl"), &file) {
            (Some(wgsl), _) => Self::new(&name, &wgsl),
            (None, Some(_)) => Self::new(&name, STAND_IN).map(|custom| Self { wgsl: "".into(), ..custom }),
            (None, None) => return Err("`wgsl` or `file` is missing".into()),
        };
        Ok(Self { file, ..custom.map_err(|error| error.to_string())? })
    }

    fn texts(&self) -> Texts {
        let source = self.file.clone().map_or_else(|| ("wgsl", self.wgsl().into()), |file| ("file", file));
        vec![("name", self.name().into()), source]
    }
}

impl Effect for Custom {
    type State = ();

    fn shaders(&self) -> Vec<Shader> {
        vec![self.shader.clone()]
    }

    fn shaders_version(&self) -> u64 {
        self.shader.id()
    }

    fn textures(&self) -> Vec<&str> {
        let textures = self.shader.interface().globals.iter().filter(|global| global.dimension.is_some());
        textures.map(|texture| &*texture.name).collect()
    }

    fn plan(&self, _: &mut (), frame: &mut Frame<'_, '_>) -> Result<Option<Args>> {
        if !self.is_loaded() {
            let file = self.file.as_deref().unwrap_or_default();
            return Err(Error::shader(
                self.name(),
                None,
                format!("`{file}` is not loaded: call `Look::load_wgsl`"),
            ));
        }
        let given = self.textures().into_iter().filter_map(|name| Some((name, frame.texture(name)?)));
        Ok(Some(given.fold(self.args(), |args, (name, image)| args.image(name.to_owned(), &image))))
    }
}
