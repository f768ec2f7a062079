//! Bloom with no window: a gallery of its own scenes, or your image.

mod cli;
mod files;
mod gallery;
mod lit_scenes;
mod look;
mod process;
mod room;
mod studio;
#[cfg(test)]
mod tests;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    let args = cli::Args::parse();
    let result = match (&args.input, &args.output) {
        (Some(input), Some(output)) => process::run(input, output, &args),
        _ => gallery::run(),
    };
    if let Err(error) = result {
        eprintln!("error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
