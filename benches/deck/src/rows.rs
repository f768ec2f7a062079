//! What is counted, and the budgets. They hold on the harbour, at 1920×1080.

use anyhow::Result;
use wgpu::TextureFormat::{self, Bgra8Unorm, Bgra8UnormSrgb, Rgba8UnormSrgb, Rgba16Float};
use wgpu_bloom::{
    AntiAlias, AnyEffect, Bloom, DepthOfField, Look, MotionBlur, Scaling, Sharpen, ToneMap, Trails,
};

use crate::depth::Depth::{self, Villa, Wall};
use crate::ours::{Setup, Way};

pub const BUDGET_SIZE: glam::UVec2 = glam::UVec2::new(1920, 1080);

const CINEMA: &str = "`Look::cinema()` into `Bgra8UnormSrgb`";
const NO_EFFECTS: &str = "No effects, into `Bgra8UnormSrgb`";
const BEVY_WHOLE_FRAME: &str = "Bevy's whole frame";

pub struct Row {
    pub name: String,
    pub subject: Subject,
    pub budgets: Vec<Budget>,
}

pub enum Subject {
    Ours(Setup),
    BevyBloom,
    /// Bloom, ACES with dither, and the copy to 8 bits.
    BevyWholeFrame,
}

/// The most that a row may take.
#[derive(Clone, Copy, Debug)]
pub enum Budget {
    /// For each pixel of the frame.
    Cycles(f64),
    Passes(usize),
    Megabytes(f64),
    /// A share of the modelled time of the row with this name.
    ShareOf(f64, &'static str),
    /// How many more cycles a pixel of its last pass takes than one of the last pass of the row with this name.
    LastPassOver(f64, &'static str),
}

#[rustfmt::skip]
pub fn rows() -> Result<Vec<Row>> {
    use Budget::{Cycles, LastPassOver, Megabytes, Passes, ShareOf};
    let bloom = |bloom: Bloom, format| render(Look::default().with(bloom), format, format);
    let hdr = |look, output| render(look, Rgba16Float, output);
    let in_place = Setup { way: Way::InPlace, ..bloom(Bloom::NATURAL, Rgba16Float) };
    let whole_frame = Look::default().with(Bloom::NATURAL).with(ToneMap::ACES);
    let mut smoothed = Look::cinema();
    smoothed.effects.insert(smoothed.effects.len() - 1, AntiAlias::default().into());
    let enlarged = |look| Setup { way: Way::Scaled(Scaling::Lanczos), ..hdr(look, Bgra8UnormSrgb) };
    let alone = |effect: AnyEffect| render(Look::default().with(effect), Bgra8UnormSrgb, Bgra8UnormSrgb);
    let deep = |effect: AnyEffect, depth: Depth| Setup { depth: Some(depth), ..hdr(Look::default().with(effect), Rgba16Float) };
    let lens = |blur, depth| deep(DepthOfField { focus: 4.0, blur, ..DepthOfField::default() }.into(), depth);
    let quick = |setup: Setup| anyhow::Ok(Setup { look: fast(setup.look)?, ..setup });
    let (default, natural, cinema) = (Bloom::default(), Look::natural, Look::cinema);

    Ok(vec![
        row("Default bloom, `Bgra8UnormSrgb`",         bloom(default, Bgra8UnormSrgb),       &[Cycles(150.0)]),
        row("Default bloom, `Bgra8Unorm`",             bloom(default, Bgra8Unorm),           &[Cycles(250.0)]),
        row("Default bloom, `Rgba16Float`",            bloom(default, Rgba16Float),          &[Cycles(100.0)]),
        row("`NEON`, `Bgra8UnormSrgb`",                bloom(Bloom::NEON, Bgra8UnormSrgb),   &[]),
        row("`EMISSIVE`",                              bloom(Bloom::EMISSIVE, Rgba16Float),  &[Cycles(100.0)]),
        row("`NATURAL`, in place",                     in_place,                             &[Cycles(50.0)]),
        row("`Look::natural()` into `Bgra8UnormSrgb`", hdr(natural(), Bgra8UnormSrgb),       &[Cycles(180.0)]),
        row("`Look::natural()` into `Bgra8Unorm`",     hdr(natural(), Bgra8Unorm),           &[]),
        row(CINEMA,                                    hdr(cinema(), Bgra8UnormSrgb),        &[Cycles(850.0), Passes(36), Megabytes(135.0)]),
        row("`Look::cinema()` into `Bgra8Unorm`",      hdr(cinema(), Bgra8Unorm),            &[]),
        row("Fast `cinema` into `Bgra8UnormSrgb`",     hdr(fast(cinema())?, Bgra8UnormSrgb), &[ShareOf(0.7, CINEMA)]),
        row("`cinema` with `AntiAlias`",               hdr(smoothed, Bgra8UnormSrgb),        &[]),
        row("`cinema` from 2/3 size, by `Lanczos`",    enlarged(cinema()),                   &[ShareOf(1.0, CINEMA)]),
        row("No effects, from 2/3 size by `Lanczos`",  enlarged(Look::default()),            &[LastPassOver(150.0, NO_EFFECTS)]),
        row(NO_EFFECTS,                                hdr(Look::default(), Bgra8UnormSrgb), &[]),
        row("`AntiAlias` alone, `Bgra8UnormSrgb`",     alone(AntiAlias::default().into()),   &[]),
        row("`Sharpen` alone, `Bgra8UnormSrgb`",       alone(Sharpen::default().into()),     &[]),
        row("No effects, `Rgba16Float`",               hdr(Look::default(), Rgba16Float),    &[]),
        row("Depth of field: the villa, blur 16",      lens(16.0, Villa),                    &[Cycles(500.0), Passes(11)]),
        row("Depth of field: all in focus",            lens(16.0, Wall(4.0)),                &[]),
        row("Depth of field: all at a radius of 1",    lens(1.0, Wall(1e6)),                 &[Cycles(500.0)]),
        row("Depth of field: all at a radius of 4",    lens(4.0, Wall(1e6)),                 &[Cycles(500.0)]),
        row("Depth of field: all at a radius of 8",    lens(8.0, Wall(1e6)),                 &[Cycles(500.0)]),
        row("Depth of field: all at a radius of 10.5", lens(10.5, Wall(1e6)),                &[Cycles(500.0)]),
        row("Depth of field: all at a radius of 13",   lens(13.0, Wall(1e6)),                &[Cycles(500.0)]),
        row("Depth of field: all at a radius of 16",   lens(16.0, Wall(1e6)),                &[Cycles(500.0)]),
        row("Depth of field: all at a radius of 32",   lens(32.0, Wall(1e6)),                &[Cycles(500.0)]),
        row("Depth of field: all at a radius of 64",   lens(64.0, Wall(1e6)),                &[]),
        row("Depth of field: all near, at 8",          lens(8.0, Wall(2.0)),                 &[Cycles(500.0)]),
        row("Depth of field: all near, at 10.5",       lens(10.5, Wall(2.0)),                &[]),
        row("Depth of field: all near, at 32",         lens(32.0, Wall(2.0)),                &[Cycles(500.0)]),
        row("Fast depth of field: the villa",          quick(lens(16.0, Villa))?,            &[Cycles(250.0)]),
        row("Motion blur: a run through the villa",    deep(MotionBlur::default().into(), Villa),     &[Passes(5)]),
        row("Fast motion blur: the villa",             quick(deep(MotionBlur::default().into(), Villa))?, &[]),
        row("Motion blur: a wall going by",            deep(MotionBlur::default().into(), Wall(2.0)), &[]),
        row("`Trails`",                                hdr(Look::default().with(Trails::default()), Rgba16Float), &[]),
        row("Our whole frame",                         hdr(whole_frame, Rgba8UnormSrgb),     &[ShareOf(0.5, BEVY_WHOLE_FRAME)]),
        row("Bevy's bloom",                            Subject::BevyBloom,                   &[]),
        row(BEVY_WHOLE_FRAME,                          Subject::BevyWholeFrame,              &[]),
    ])
}

/// Three looks, each through every way in.
pub fn ways() -> Vec<Row> {
    let looks = [
        ("Default bloom", Look::default().with(Bloom::default()), Bgra8UnormSrgb),
        ("`natural`", Look::natural(), Rgba16Float),
        ("`cinema`", Look::cinema(), Rgba16Float),
    ];
    let ways = [
        ("`render`", Way::Render),
        ("in place", Way::InPlace),
        ("`prepare` and `composite`", Way::HostPass),
        ("scaled from 2/3", Way::Scaled(Scaling::Linear)),
        ("transparent", Way::Transparent),
    ];
    let mut rows = Vec::new();
    for (look_name, look, scene) in looks {
        for (way_name, way) in ways {
            let setup = Setup { way, ..render(look.clone(), scene, Bgra8UnormSrgb) };
            rows.push(row(&format!("{look_name}: {way_name}"), setup, &[]));
        }
    }
    rows
}

fn row(name: &str, subject: impl Into<Subject>, budgets: &[Budget]) -> Row {
    Row { name: name.into(), subject: subject.into(), budgets: budgets.into() }
}

fn render(look: Look, scene: TextureFormat, output: TextureFormat) -> Setup {
    Setup { look, scene, output, way: Way::Render, depth: None }
}

/// The look, with each effect that has a cheap form in that form.
fn fast(mut look: Look) -> Result<Look> {
    for effect in &mut look.effects {
        if effect.parameters().iter().any(|parameter| parameter.name == "quality") {
            effect.set("quality", "fast")?;
        }
    }
    Ok(look)
}

impl From<Setup> for Subject {
    fn from(setup: Setup) -> Self {
        Self::Ours(setup)
    }
}
