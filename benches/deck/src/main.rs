//! Prints the tables, and fails if a budget is broken.

use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use common::Gpu;
use common::scenes::Scene;
use deck::count::Counter;
use deck::model::Frame;
use deck::ours::Stills;
use deck::report::{self, Frames};
use deck::rows::{self, Budget, Row, Subject};
use deck::start_up;
use glam::UVec2;

/// Counts each frame's cycles as the Steam Deck's driver compiles it, models its time, and measures start-up.
#[derive(Parser)]
struct Options {
    /// Only the rows whose names contain one of these, in any case
    words: Vec<String>,
    /// List each frame's passes
    #[arg(long)]
    passes: bool,
    /// Add three looks through every way in
    #[arg(long)]
    ways: bool,
    /// The output's size. A frame has budgets only at the default
    #[arg(long, default_value = "1920x1080", value_parser = parse_size)]
    size: UVec2,
    /// Which of the gallery's scenes. A frame has budgets only on the default
    #[arg(long, default_value = "harbour", value_parser = parse_scene)]
    scene: Scene,
    #[arg(long, hide = true)]
    start_up_case: Option<start_up::Case>,
}

impl Options {
    fn picks(&self, name: &str) -> bool {
        let name = name.to_lowercase();
        self.words.is_empty() || self.words.iter().any(|word| name.contains(&word.to_lowercase()))
    }
}

fn parse_size(text: &str) -> Result<UVec2> {
    let (width, height) = text.split_once('x').context("a size looks like 3840x2160")?;
    let size = UVec2::new(width.parse()?, height.parse()?);
    let most = wgpu::Limits::default().max_texture_dimension_2d;
    ensure!(size.min_element() >= 1 && size.max_element() <= most, "each side must be from 1 to {most}");
    Ok(size)
}

fn parse_scene(text: &str) -> Result<Scene> {
    let is_named = |scene: &Scene| format!("{scene:?}").eq_ignore_ascii_case(text);
    Scene::ALL.into_iter().find(is_named).with_context(|| format!("the scenes are {:?}", Scene::ALL))
}

fn main() -> Result<ExitCode> {
    let options = Options::parse();
    if let Some(case) = options.start_up_case {
        start_up::run_case(case)?;
        return Ok(ExitCode::SUCCESS);
    }
    let rows = picked_rows(&options)?;
    let picks_start_up = start_up::CASES.iter().any(|(_, name, _)| options.picks(name));
    ensure!(!rows.is_empty() || picks_start_up, "no row's name contains any of {:?}", options.words);

    let mut counter = Counter::new()?;
    let gpu = Gpu::new()?;
    let mut stills = Stills::new(gpu.clone(), options.scene);
    let mut frames = Frames::new();
    for row in &rows {
        let frame = count(&row.subject, options.size, &mut counter, &mut stills);
        let Some(frame) = frame.with_context(|| row.name.clone())? else { continue };
        if options.passes {
            report::passes(&row.name, &frame);
        }
        frames.insert(row.name.clone(), frame);
    }

    let mut broken = Vec::new();
    if !frames.is_empty() {
        let UVec2 { x, y } = options.size;
        println!("{:?} at {x}×{y}, as compiled for a Steam Deck. The times are a model.\n", options.scene);
        broken.extend(report::frames(&rows, &frames));
    }
    if frames.len() < rows.len() {
        println!("Bevy is not in this build, so its rows and the budget that needs them are left out.\n");
    }
    broken.extend(start_up::table(&gpu.name(), |name| options.picks(name))?);
    for line in &broken {
        eprintln!("Over budget: {line}");
    }
    Ok(if broken.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The rows that the command line picks, and those that their budgets are measured against.
fn picked_rows(options: &Options) -> Result<Vec<Row>> {
    let mut rows = rows::rows()?;
    if options.ways {
        rows.extend(rows::ways());
    }
    let mut references = Vec::new();
    for row in rows.iter().filter(|row| options.picks(&row.name)) {
        for budget in &row.budgets {
            if let Budget::ShareOf(_, other) | Budget::LastPassOver(_, other) = budget {
                references.push(*other);
            }
        }
    }
    if options.scene != Scene::Harbour {
        rows.iter_mut().for_each(|row| row.budgets.clear());
    }
    rows.retain(|row| options.picks(&row.name) || references.contains(&row.name.as_str()));
    Ok(rows)
}

/// Gives nothing for a row of Bevy's, in a build without it.
fn count(
    subject: &Subject,
    size: UVec2,
    counter: &mut Counter,
    stills: &mut Stills,
) -> Result<Option<Frame>> {
    Ok(match subject {
        Subject::Ours(setup) => Some(setup.count(size, counter, stills)?),
        #[cfg(feature = "bevy")]
        Subject::BevyBloom => Some(deck::bevy::count(beside_bevy::peer::Work::Bloom, size, counter)?),
        #[cfg(feature = "bevy")]
        Subject::BevyWholeFrame => {
            Some(deck::bevy::count(beside_bevy::peer::Work::WholeFrame, size, counter)?)
        }
        #[cfg(not(feature = "bevy"))]
        Subject::BevyBloom | Subject::BevyWholeFrame => None,
    })
}
