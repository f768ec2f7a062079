//! What building pipelines costs, measured on the machine's own adapter.
//!
//! Each run is a fresh process with Mesa's shader cache off. Work that a driver puts off until the
//! first draw, as the software rasterisers do, is not in the time.

use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use common::Gpu;
use common::timing::Spread;
use rustix::time::{ClockId, clock_gettime};
use wgpu::TextureFormat::{Bgra8UnormSrgb, Rgba16Float};
use wgpu_bloom::{BloomPass, Fade, Look, PostChain};

const RUNS: usize = 5;

/// Each case's name, and the most pipelines that it may build.
pub const CASES: [(Case, &str, isize); 3] = [
    (Case::Bloom, "Start-up: `BloomPass::new`", 14),
    (Case::Cinema, "Start-up: `Look::cinema()`, compiled", 27),
    (Case::Fade, "Start-up: a `Fade` added to that", 2),
];

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Case {
    Bloom,
    Cinema,
    Fade,
}

#[derive(Clone, Copy)]
struct Usage {
    /// Of the processor, over all threads.
    milliseconds: f64,
    pipelines: isize,
}

impl Usage {
    fn so_far(device: &wgpu::Device) -> Result<Self> {
        let time = Duration::try_from(clock_gettime(ClockId::ProcessCPUTime))?;
        let pipelines = device.get_internal_counters().hal.render_pipelines.read();
        Ok(Self { milliseconds: 1e3 * time.as_secs_f64(), pipelines })
    }
}

/// Prints the cases whose names are picked, and gives a line for each budget that they break.
pub fn table(adapter: &str, is_picked: impl Fn(&str) -> bool) -> Result<Vec<String>> {
    let mut broken = Vec::new();
    let cases: Vec<_> = CASES.into_iter().filter(|(_, name, _)| is_picked(name)).collect();
    if cases.is_empty() {
        return Ok(broken);
    }
    println!("| Measured on {adapter} | Processor, ms | Pipelines | Budget |\n|---|--:|--:|--:|");
    for (case, name, most) in cases {
        let runs = (0..RUNS).map(|_| in_fresh_process(case)).collect::<Result<Vec<_>>>()?;
        let (time, pipelines) = (Spread::of(runs.iter().map(|run| run.milliseconds)), runs[0].pipelines);
        println!("| {name} | {time:.0} | {pipelines} | {most} |");
        if pipelines > most {
            broken.push(format!("{name}: {pipelines} pipelines, against a budget of {most}"));
        }
    }
    println!();
    Ok(broken)
}

fn in_fresh_process(case: Case) -> Result<Usage> {
    let value = case.to_possible_value().context("the case has no name")?;
    let output = Command::new(std::env::current_exe()?)
        .args(["--start-up-case", value.get_name()])
        .env("MESA_SHADER_CACHE_DISABLE", "true")
        .output()?;
    ensure!(output.status.success(), "{case:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    let text = String::from_utf8(output.stdout)?;
    let (milliseconds, pipelines) = text.trim().split_once(' ').context("the process printed no figures")?;
    Ok(Usage { milliseconds: milliseconds.parse()?, pipelines: pipelines.parse()? })
}

/// The fresh process's side: it prints its milliseconds and pipelines.
pub fn run_case(case: Case) -> Result<()> {
    let device = Gpu::new()?.device;
    let cinema = || {
        let mut post = PostChain::new(&device, Rgba16Float, Bgra8UnormSrgb)?;
        post.set_look(&Look::cinema());
        post.compile();
        anyhow::Ok(post)
    };
    match case {
        Case::Bloom => print_usage(&device, || Ok(BloomPass::new(&device, Bgra8UnormSrgb, Bgra8UnormSrgb)?)),
        Case::Cinema => print_usage(&device, cinema),
        Case::Fade => {
            let mut post = cinema()?;
            print_usage(&device, || {
                post.add(Fade::default());
                post.compile();
                Ok(post)
            })
        }
    }
}

fn print_usage<T>(device: &wgpu::Device, build: impl FnOnce() -> Result<T>) -> Result<()> {
    let before = Usage::so_far(device)?;
    // wgpu counts the pipelines that are alive, so what was built must be kept until they are counted.
    let _built = build()?;
    let after = Usage::so_far(device)?;
    println!("{} {}", after.milliseconds - before.milliseconds, after.pipelines - before.pipelines);
    Ok(())
}
