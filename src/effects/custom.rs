use std::sync::Arc;

use glam::Vec4;

use super::param::mend;
use super::{Code, Link, Shader, Value};
use crate::error::{Error, Result};

/// An effect written in your own WGSL.
///
/// ```
/// # use wgpu_bloom::Custom;
/// let mut fade = Custom::new("fade", "
///     struct Params { to: vec3f, amount: f32 }
///
///     fn effect(uv: vec2f, params: Params) -> vec4f {
///         let color = input(uv);
///         return vec4f(mix(color.rgb, params.to, params.amount), color.a);
///     }
/// ")?;
/// fade.set("amount", 0.5)?;
/// # Ok::<(), wgpu_bloom::Error>(())
/// ```
///
/// `input(uv)` is the picture so far, in linear light; `source_size()` and `output_size()` are in
/// pixels. An effect that calls `input` once shares a draw with those before it. One that calls it
/// more often starts a new pass.
#[derive(Clone, Debug)]
pub struct Custom {
    shader: Arc<Shader>,
    values: Vec<Vec4>,
}

impl Custom {
    /// Checks the WGSL. Every parameter starts at 0, and `name` is for error messages.
    pub fn new(name: &str, wgsl: &str) -> Result<Self> {
        let shader = Shader::new(name, wgsl)?;
        Ok(Self { values: vec![Vec4::ZERO; shader.fields.len()], shader })
    }

    /// Swaps in new WGSL. Parameters that keep their name keep their value, and after an error
    /// nothing has changed.
    pub fn reload(&mut self, wgsl: &str) -> Result<()> {
        let mut new = Self::new(&self.shader.name, wgsl)?;
        for (field, value) in new.shader.fields.iter().zip(&mut new.values) {
            *value = self.place_of(&field.name).map_or(*value, |index| self.values[index]);
        }
        *self = new;
        Ok(())
    }

    fn place_of(&self, name: &str) -> Option<usize> {
        self.shader.fields.iter().position(|field| field.name == name)
    }

    /// Sets a member of the effect's `Params`. Integers are exact up to 2²⁴.
    pub fn set<'a>(&mut self, name: &str, value: impl Into<Value<'a>>) -> Result<()> {
        let Shader { name: effect, fields, .. } = &*self.shader;
        let Some(index) = self.place_of(name) else {
            return Error::unknown_parameter(effect, name, fields.iter().map(|field| field.name.as_str()));
        };
        let numbers = value.into().numbers(fields[index].width);
        let numbers = numbers.map_err(|expected| Error::WrongValue { name: name.into(), expected })?;
        self.values[index] = mend(numbers, Vec4::ZERO);
        Ok(())
    }
}

impl Link for Custom {
    fn code(&self) -> Code<'_> {
        Code::Shader(&self.shader, self.values.clone())
    }

    fn set_by_name(&mut self, name: &str, value: Value<'_>) -> Result<()> {
        self.set(name, value)
    }

    fn boxed(&self) -> Box<dyn Link> {
        Box::new(self.clone())
    }
}
