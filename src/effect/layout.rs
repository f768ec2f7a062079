//! Where each member of a WGSL struct lies, as naga lays it out. No struct is padded by hand.

use super::rewrite::MARK;
use super::{HUGE, Name, Value};
use crate::error::{Error, Result};
use crate::version::naga::{
    self, ArraySize, Expression, Handle, Literal, Module, ScalarKind, Type, TypeInner,
};

/// A member that can be set by name. Those of an inner struct are called `outer.inner`.
#[derive(Debug)]
pub(crate) struct Member {
    pub name: String,
    /// Its numbers' places in [`Layout::scalars`].
    pub scalars: std::ops::Range<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct Layout {
    pub members: Vec<Member>,
    /// Each number in order: the 32-bit word that holds it, and its kind.
    scalars: Vec<(usize, ScalarKind)>,
    /// Each number's default.
    pub defaults: Vec<f32>,
    /// The struct's size, in whole `vec4`s.
    pub slots: usize,
    /// WGSL that builds the struct from the array `slots`, starting at `{MARK}1st_slot`.
    /// That works for any struct, where a uniform could not hold an `array<f32, 8>`.
    pub constructor: String,
}

impl Layout {
    /// `None` unless `ty` is a struct of numbers, vectors, matrices, arrays and such structs.
    pub fn new(module: &Module, ty: Handle<Type>, defaults: Option<Handle<Expression>>) -> Option<Self> {
        let TypeInner::Struct { span, .. } = module.types[ty].inner else { return None };
        let mut layout = Self { slots: (span as usize).div_ceil(16), ..Self::default() };
        layout.constructor = layout.add(module, ty, 0, Some(""))?;
        if let Some(defaults) = defaults {
            flatten(module, defaults, &mut layout.defaults);
        }
        layout.defaults.resize(layout.scalars.len(), 0.0);
        Some(layout)
    }

    /// The layout of a struct in the crate's own WGSL.
    pub fn of(wgsl: &str, name: &str) -> Self {
        let module = naga::front::wgsl::parse_str(wgsl).expect("built-in WGSL is valid");
        let ty = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name));
        ty.and_then(|(ty, _)| Self::new(&module, ty, None)).expect("built-in WGSL has this struct")
    }

    pub fn is_whole(&self, member: &Member) -> bool {
        self.scalars[member.scalars.clone()].iter().all(|(_, kind)| *kind != ScalarKind::Float)
    }

    /// Whether there is a `View` for the texture of this name.
    pub fn has_view(&self, texture: &str) -> bool {
        self.members.iter().any(|member| member.name.strip_suffix(".is_encoded") == Some(texture))
    }

    /// The struct's words. A number that is not given, or is NaN, has its default.
    pub fn write(&self, values: &[(Name, Value<'_>)]) -> Result<Vec<u32>> {
        let mut numbers = self.defaults.clone();
        for (name, value) in values {
            let fits =
                |member: &&Member| member.name == *name && member.scalars.len() == value.numbers().len();
            let member = self.members.iter().find(fits).ok_or_else(|| Error::WrongValue {
                name: name.to_string(),
                expected: "nothing, since the shader's `Params` has no member of that name and size".into(),
            })?;
            for (number, given) in numbers[member.scalars.clone()].iter_mut().zip(value.numbers()) {
                *number = if given.is_nan() { *number } else { given.clamp(-HUGE, HUGE) };
            }
        }
        let mut words = vec![0; 4 * self.slots];
        for (&(word, kind), number) in self.scalars.iter().zip(numbers) {
            words[word] = match kind {
                ScalarKind::Sint => (number as i32).cast_unsigned(),
                ScalarKind::Uint => number as u32,
                _ => number.to_bits(),
            };
        }
        Ok(words)
    }

    /// Adds a value of `ty` at byte `offset`, and returns its constructor. Inside an array it has no name.
    fn add(&mut self, module: &Module, ty: Handle<Type>, offset: u32, name: Option<&str>) -> Option<String> {
        let first = self.scalars.len();
        let constructor = match module.types[ty].inner {
            TypeInner::Struct { ref members, .. } => {
                let mut parts = Vec::new();
                for member in members {
                    let path = name.zip(member.name.as_deref()).map(|(outer, own)| format!("{outer}.{own}"));
                    let path = path.as_deref().map(|path| path.trim_start_matches('.'));
                    parts.push(self.add(module, member.ty, offset + member.offset, path)?);
                }
                return Some(format!("{}({})", module.types[ty].name.as_ref()?, parts.join(", ")));
            }
            TypeInner::Scalar(scalar) => self.add_vector(scalar.kind, 1, offset)?,
            TypeInner::Vector { size, scalar } => self.add_vector(scalar.kind, size as u32, offset)?,
            TypeInner::Matrix { columns, rows, scalar } => {
                let (columns, rows) = (columns as u32, rows as u32);
                let column =
                    |index| self.add_vector(scalar.kind, rows, offset + 4 * index * rows.next_power_of_two());
                format!(
                    "mat{columns}x{rows}({})",
                    (0..columns).map(column).collect::<Option<Vec<_>>>()?.join(", ")
                )
            }
            TypeInner::Array { base, size: ArraySize::Constant(count), stride } => {
                let element = |index| self.add(module, base, offset + index * stride, None);
                format!("array({})", (0..count.get()).map(element).collect::<Option<Vec<_>>>()?.join(", "))
            }
            _ => return None,
        };
        self.members
            .extend(name.map(|name| Member { name: name.into(), scalars: first..self.scalars.len() }));
        Some(constructor)
    }

    /// WGSL's alignment keeps a vector within one slot.
    fn add_vector(&mut self, kind: ScalarKind, length: u32, offset: u32) -> Option<String> {
        let scalar = match kind {
            ScalarKind::Float => "f32",
            ScalarKind::Sint => "i32",
            ScalarKind::Uint => "u32",
            _ => return None,
        };
        let ty = if length == 1 { scalar.into() } else { format!("vec{length}<{scalar}>") };
        let (word, length) = (offset as usize / 4, length as usize);
        self.scalars.extend((word..word + length).map(|word| (word, kind)));
        Some(format!("bitcast<{ty}>(slots[{MARK}1st_slot + {}].{})", word / 4, &"xyzw"[word % 4..][..length]))
    }
}

/// Appends the numbers in a constant.
fn flatten(module: &Module, constant: Handle<Expression>, numbers: &mut Vec<f32>) {
    match module.global_expressions[constant] {
        Expression::Literal(Literal::F32(number)) => numbers.push(number),
        Expression::Literal(Literal::I32(number)) => numbers.push(number as f32),
        Expression::Literal(Literal::U32(number)) => numbers.push(number as f32),
        Expression::Constant(other) => flatten(module, module.constants[other].init, numbers),
        Expression::Splat { size, value } => (0..size as u32).for_each(|_| flatten(module, value, numbers)),
        Expression::Compose { ref components, .. } => {
            components.iter().for_each(|part| flatten(module, *part, numbers));
        }
        Expression::ZeroValue(ty) => {
            let mut zero = Layout::default();
            zero.add(module, ty, 0, None);
            numbers.extend(zero.scalars.iter().map(|_| 0.0));
        }
        _ => {}
    }
}
