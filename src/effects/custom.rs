use std::sync::Arc;

use crate::effect::{Args, Effect, Frame, Parameter, SIGNATURE, Settings, Shader, Value};
use crate::error::{Error, Result};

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
/// `input(uv)` is the picture so far, in linear light. An effect that reads it at one position
/// shares a draw with those before it. One that reads its neighbours starts a new pass.
/// The manual's page on the chain lists what else it may call and declare.
#[derive(Clone, Debug)]
pub struct Custom {
    wgsl: Arc<str>,
    shader: Shader,
    parameters: Arc<[Parameter]>,
    /// Only those that have been set, so that a reload can change the others' defaults.
    values: Vec<Option<Value<'static>>>,
}

impl Custom {
    /// Checks the WGSL. Each parameter starts as in `DEFAULTS`, or else at 0. `name` is for error messages.
    pub fn new(name: &str, wgsl: &str) -> Result<Self> {
        let shader = Shader::new(name, wgsl)?;
        let interface = shader.interface();
        if !interface.passes.is_empty() {
            return Err(Error::shader(name, None, format!("define {SIGNATURE}, and no entry point")));
        }
        let layout = &interface.layout;
        let is_view = |name: &str| name.split_once('.').is_some_and(|(outer, _)| layout.has_view(outer));
        let parameters: Arc<[_]> = (layout.members.iter().filter(|member| !is_view(&member.name)))
            .map(|member| {
                let default = &layout.defaults[member.scalars.clone()];
                let [least, most] = [f32::min, f32::max].map(|pick| default.iter().copied().fold(0.0, pick));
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
        Ok(Self { values: vec![None; parameters.len()], parameters, shader, wgsl: wgsl.into() })
    }

    /// Swaps in new WGSL. A parameter that keeps its name keeps the value that it was given, and
    /// after an error nothing has changed.
    pub fn reload(&mut self, wgsl: &str) -> Result<()> {
        let mut new = Self::new(self.name(), wgsl)?;
        for (parameter, value) in self.parameters.iter().zip(&self.values) {
            // One that is gone, or has another size now, is left behind.
            _ = value.clone().map(|value| new.set(&parameter.name, value));
        }
        *self = new;
        Ok(())
    }

    /// Sets a member of the effect's `Params`. Integers are exact up to 2²⁴.
    pub fn set<'a>(&mut self, name: &str, value: impl Into<Value<'a>>) -> Result<()> {
        self.set_by_name(name, &value.into())
    }

    /// The WGSL, as it was given.
    pub fn wgsl(&self) -> &str {
        &self.wgsl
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
}

impl Effect for Custom {
    type State = ();

    fn shaders(&self) -> Vec<Shader> {
        vec![self.shader.clone()]
    }

    fn textures(&self) -> Vec<&str> {
        let resources = self.shader.interface().resources.iter();
        resources
            .filter(|resource| resource.dimension.is_some())
            .map(|resource| resource.name.as_str())
            .collect()
    }

    fn plan(&self, _: &mut (), frame: &mut Frame<'_, '_>) -> Result<Option<Args>> {
        let given = self.textures().into_iter().filter_map(|name| Some((name, frame.texture(name)?)));
        Ok(Some(given.fold(self.args(), |args, (name, image)| args.image(name.to_owned(), &image))))
    }
}
