//! Where each member of a WGSL struct lies, as naga lays it out, so that Rust can set members by name.

use std::collections::HashMap;

use super::{Declaration, link};
use crate::error::{Error, Result};
use crate::version::naga::{
    self, ArraySize, Expression, Handle, Literal, Module, ScalarKind, Type, TypeInner,
};

/// Finite parameters stop here, far past any visible effect, so that products stay finite.
pub(crate) const HUGE: f32 = 1e12;

/// A member that can be set by name. Those of an inner struct are called `outer.inner`, or `outer[2].inner` in an array.
#[derive(Debug)]
pub(crate) struct Member {
    pub name: String,
    /// Its numbers' places in [`Layout::scalars`].
    pub scalars: std::ops::Range<usize>,
    pub kind: MemberKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum MemberKind {
    /// A number, vector, matrix or array.
    Numbers,
    /// It can be set as a whole, or member by member.
    Struct,
    /// The prelude's `View`, which the crate fills in.
    View,
    /// It lies inside a `View` or an array, so it is no parameter of its own.
    Part,
}

#[derive(Debug, Default)]
pub(crate) struct Layout {
    pub members: Vec<Member>,
    /// Each one's place in that list.
    places: HashMap<String, usize>,
    /// Each number in order: the 32-bit word that holds it, and its kind.
    scalars: Vec<(usize, ScalarKind)>,
    /// Each number's default.
    pub defaults: Vec<f32>,
    /// The struct's size, in rows of 16 bytes.
    pub rows: usize,
    /// WGSL that builds the struct by calls of `parameter_row`, starting at row `first_row`.
    /// An effect gets its `Params` this way because a uniform cannot hold every type, such as `array<f32, 8>`.
    pub constructor: String,
}

impl Layout {
    /// `None` unless `ty` is a struct of numbers, vectors, matrices, arrays and such structs.
    pub fn new(module: &Module, ty: Handle<Type>, defaults: Option<Handle<Expression>>) -> Option<Self> {
        let TypeInner::Struct { span, .. } = module.types[ty].inner else { return None };
        let mut layout = Self { rows: (span as usize).div_ceil(16), ..Self::default() };
        layout.constructor = layout.add(module, ty, 0, Some(""))?;
        layout.places =
            layout.members.iter().enumerate().map(|(place, it)| (it.name.clone(), place)).collect();
        if let Some(defaults) = defaults {
            flatten(module, defaults, &mut layout.defaults);
        }
        layout.defaults.resize(layout.scalars.len(), 0.0);
        Some(layout)
    }

    /// The layout of a struct in the prelude, or in the crate's own `declarations`.
    pub fn of(name: &str, declarations: &[Declaration]) -> Self {
        let module =
            naga::front::wgsl::parse_str(&link(&[name], &[declarations])).expect("built-in WGSL is valid");
        let ty = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name));
        ty.and_then(|(ty, _)| Self::new(&module, ty, None)).expect("built-in WGSL has this struct")
    }

    pub fn is_whole(&self, member: &Member) -> bool {
        self.scalars[member.scalars.clone()].iter().all(|(_, kind)| *kind != ScalarKind::Float)
    }

    /// Whether there is a `View` for the texture of this name.
    pub fn has_view(&self, texture: &str) -> bool {
        self.member(texture).is_some_and(|member| member.kind == MemberKind::View)
    }

    fn member(&self, name: &str) -> Option<&Member> {
        self.places.get(name).map(|place| &self.members[*place])
    }

    /// The struct's words. A number that is not given, or is NaN, has its default. An error names the `shader`.
    pub fn write<'a>(
        &self,
        shader: &str,
        values: impl Iterator<Item = (&'a str, &'a [f32])>,
    ) -> Result<Vec<u32>> {
        let mut numbers = self.defaults.clone();
        for (name, value) in values {
            let Some(member) = self.member(name).filter(|member| member.scalars.len() == value.len()) else {
                let message = format!("its `Params` has no member `{name}` of the size that it was given");
                return Err(Error::shader(shader, None, message));
            };
            for (number, given) in numbers[member.scalars.clone()].iter_mut().zip(value) {
                *number = if given.is_nan() { *number } else { given.clamp(-HUGE, HUGE) };
            }
        }
        let mut words = vec![0; 4 * self.rows];
        for (&(word, kind), number) in self.scalars.iter().zip(numbers) {
            words[word] = match kind {
                ScalarKind::Sint => (number as i32).cast_unsigned(),
                ScalarKind::Uint => number as u32,
                _ => number.to_bits(),
            };
        }
        Ok(words)
    }

    /// Adds a value of `ty` at byte `offset`, and returns its constructor.
    /// `name` is the path by which it is set: empty for the whole struct, and `None` for an array's number or vector.
    fn add(&mut self, module: &Module, ty: Handle<Type>, offset: u32, name: Option<&str>) -> Option<String> {
        let (first, first_inner_member) = (self.scalars.len(), self.members.len());
        let is_outer_member = name.is_some_and(|name| !name.is_empty() && !name.contains(['.', '[']));
        let is_view = is_outer_member && module.types[ty].name.as_deref() == Some("View");
        let constructor = match module.types[ty].inner {
            TypeInner::Struct { ref members, .. } => {
                let mut parts = Vec::new();
                for member in members {
                    let path = match (name, &member.name) {
                        (Some(""), own) => own.clone(),
                        (Some(outer), Some(own)) => Some(format!("{outer}.{own}")),
                        _ => None,
                    };
                    parts.push(self.add(module, member.ty, offset + member.offset, path.as_deref())?);
                }
                format!("{}({})", module.types[ty].name.as_ref()?, parts.join(", "))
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
                let holds_structs = matches!(module.types[base].inner, TypeInner::Struct { .. });
                let element = |index| {
                    let path = name.filter(|_| holds_structs).map(|array| format!("{array}[{index}]"));
                    self.add(module, base, offset + index * stride, path.as_deref())
                };
                format!("array({})", (0..count.get()).map(element).collect::<Option<Vec<_>>>()?.join(", "))
            }
            _ => return None,
        };
        let scalars = first..self.scalars.len();
        let kind = match module.types[ty].inner {
            _ if is_view => MemberKind::View,
            TypeInner::Struct { .. } => MemberKind::Struct,
            _ => MemberKind::Numbers,
        };
        if kind != MemberKind::Struct {
            self.members[first_inner_member..].iter_mut().for_each(|inner| inner.kind = MemberKind::Part);
        }
        self.members.extend(name.map(|name| Member { name: name.into(), scalars, kind }));
        Some(constructor)
    }

    /// WGSL's alignment keeps a vector within one row.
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
        Some(format!(
            "bitcast<{ty}>(parameter_row(first_row + {}).{})",
            word / 4,
            &"xyzw"[word % 4..][..length]
        ))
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
