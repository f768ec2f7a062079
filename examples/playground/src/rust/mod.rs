//! A look as Rust, to paste into a game.

#[cfg(test)]
mod tests;

use anyhow::{Context, Result};
use heck::ToUpperCamelCase;
use wgpu_bloom::{AnyEffect, Custom, Look, Lut, Parameter, Scaling, Value};

use crate::picture::dirt;
use crate::setup::{Setup, has_table};

/// A function that gives a chain this setup's picture, on a scene of this size.
pub fn write(setup: &Setup, [width, height]: [u32; 2]) -> Result<String> {
    let mut writer = Writer::default();
    let mut look = String::from("Look::default()");
    for effect in setup.look.effects.iter().filter(|effect| effect.enabled) {
        let with = effect.label.as_ref().map_or("with(".into(), |label| format!("with_labeled({label:?}, "));
        look += &indent(&format!("\n.{with}{})", writer.effect(effect)?));
    }
    let mut body = format!("\nlet look = {look};\npost.set_look(&look);");
    if setup.stage.scaling != Scaling::Linear {
        body += &format!("\npost.set_scaling(Scaling::{:?});", setup.stage.scaling);
    }
    let (mut dirt_note, mut dirt_argument) = (String::new(), "");
    if setup.stage.has_dirt {
        dirt_note =
            format!("/// `dirt` is {} from the playground, in an Rgba8UnormSrgb texture.\n", dirt::FILE);
        dirt_argument = ", dirt: &wgpu_bloom::Layer";
        body += "\nfor bloom in post.ids().filter_map(|id| id.handle()).collect::<Vec<_>>() {\
                 \n    post.set_lens_dirt(bloom, Some(dirt.clone()));\n}";
    }
    let needs_depth =
        setup.look.effects.iter().any(|effect| effect.enabled && crate::focus::needs_depth(effect));
    let depth_note = if needs_depth { "/// Call `post.set_depth` and `post.set_camera` too.\n" } else { "" };
    Ok(format!(
        "/// Tuned on a scene of {width}×{height}. Call `post.advance(seconds)` on each frame.\n{depth_note}{dirt_note}\
         pub fn set_look(post: &mut wgpu_bloom::PostChain{dirt_argument}) -> Result<(), wgpu_bloom::Error> {{\n    \
         use wgpu_bloom::*;\n{}\n    Ok(())\n}}\n{}",
        indent(&body),
        writer.constants.concat(),
    ))
}

/// Long texts go after the function, as constants.
#[derive(Default)]
struct Writer {
    constants: Vec<String>,
}

impl Writer {
    fn effect(&mut self, effect: &AnyEffect) -> Result<String> {
        let mut changed = Vec::new();
        for parameter in effect.parameters() {
            let value = effect.value(&parameter.name)?;
            changed.extend((value != parameter.default).then_some((parameter, value)));
        }
        let code = if let Some(custom) = effect.get::<Custom>() {
            let start =
                format!("Custom::new({:?}, {})?", effect.name(), self.constant("WGSL", custom.wgsl()));
            let set = |(parameter, value): &(&Parameter, _)| {
                format!("effect.set({:?}, {})?;", parameter.name, numbers(value))
            };
            block(start, changed.iter().map(set))
        } else if let Some(lut) = effect.get::<Lut>() {
            let set = |(parameter, value): &(&Parameter, _)| {
                format!("effect.{} = {};", parameter.name, field(parameter, value))
            };
            block(self.table(lut)?, changed.iter().map(set))
        } else {
            let name = effect.kind().to_upper_camel_case();
            let line = |(parameter, value): &(&Parameter, _)| {
                format!("\n    {}: {},", parameter.name, field(parameter, value))
            };
            let fields: String = changed.iter().map(line).collect();
            match changed.len() {
                0 => format!("{name}::default()"),
                all if all == effect.parameters().len() => format!("{name} {{{fields}\n}}"),
                _ => format!("{name} {{{fields}\n    ..{name}::default()\n}}"),
            }
        };
        Ok(if effect.weight < 1.0 {
            block(format!("AnyEffect::from({code})"), [format!("effect.weight = {:?};", effect.weight)])
        } else {
            code
        })
    }

    fn table(&mut self, lut: &Lut) -> Result<String> {
        if !has_table(lut) {
            return Ok("Lut::default()".into());
        }
        // A saved look is the only way to a table's text.
        let mut unnamed = lut.clone();
        unnamed.file = None;
        let saved = serde_json::to_value(Look::default().with(unnamed))?;
        let cube = saved["effects"][0]["cube"].as_str().context("the table cannot be written")?;
        Ok(format!("Lut::from_cube({})?", self.constant("CUBE", cube)))
    }

    /// Escapes every line, since a raw string cannot hold all that a comment can.
    fn constant(&mut self, stem: &str, text: &str) -> String {
        let name = format!("{stem}_{}", self.constants.len() + 1);
        let lines: Vec<_> = text.split('\n').map(|line| line.escape_debug().to_string()).collect();
        self.constants.push(format!("\nconst {name}: &str = \"{}\";\n", lines.join("\n")));
        name
    }
}

/// An expression that makes `effect`, changes it and gives it.
fn block(start: String, changes: impl IntoIterator<Item = String>) -> String {
    let changes: String = changes.into_iter().map(|line| format!("\n{line}")).collect();
    if changes.is_empty() {
        return start;
    }
    format!("{{{}\n}}", indent(&format!("\nlet mut effect = {start};{changes}\neffect")))
}

/// A parameter does not tell its field's type, so a choice is parsed from its word.
fn field(parameter: &Parameter, value: &Value<'_>) -> String {
    match (parameter.words, value) {
        (["none"], Value::Word(_)) => "None".into(),
        (["none"], _) => format!("Some({})", numbers(value)),
        (_, Value::Word(word)) => format!("{word:?}.parse()?"),
        ([], Value::Number(number)) if parameter.is_whole => (*number as u32).to_string(),
        ([], _) => numbers(value),
        _ => format!("effect::Field::from_value(&{}.into()).unwrap_or_default()", numbers(value)),
    }
}

fn numbers(value: &Value<'_>) -> String {
    let literal = |number: &f32| match *number {
        f32::INFINITY => "f32::INFINITY".into(),
        f32::NEG_INFINITY => "f32::NEG_INFINITY".into(),
        _ if number.is_nan() => "f32::NAN".into(),
        _ => format!("{number:?}"),
    };
    match value.numbers() {
        [number] => literal(number),
        numbers => format!("[{}]", numbers.iter().map(literal).collect::<Vec<_>>().join(", ")),
    }
}

fn indent(text: &str) -> String {
    text.replace('\n', "\n    ")
}
