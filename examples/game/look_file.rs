//! The artist's look, which is read again whenever the look file is saved. The files that it names are read again too.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use wgpu_bloom::{Look, Lut};

pub struct LookFile {
    pub look: Look,
    path: PathBuf,
    saved_at: Option<SystemTime>,
}

impl LookFile {
    pub fn open(path: PathBuf) -> Result<Self> {
        Ok(Self { saved_at: saved_at(&path), look: read(&path)?, path })
    }

    /// Tells whether the look has changed. After a slip in the file, the last good look stays.
    pub fn reload_if_saved(&mut self) -> bool {
        let now = saved_at(&self.path);
        if std::mem::replace(&mut self.saved_at, now) == now {
            return false;
        }
        read(&self.path).map(|look| self.look = look).inspect_err(|error| eprintln!("{error:#}")).is_ok()
    }
}

fn saved_at(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|file| file.modified()).ok()
}

/// The files that a look names are beside it.
fn read(path: &Path) -> Result<Look> {
    let beside = |file: &str| path.with_file_name("").join(file);
    let text_of =
        |file: &str| fs::read_to_string(beside(file)).with_context(|| format!("cannot read {file}"));
    let read = || {
        let mut look: Look = fs::read_to_string(path)?.parse()?;
        look.load_wgsl(text_of)?;
        look.load_luts(|file| match file.to_lowercase().ends_with(".cube") {
            true => Ok(Lut::from_cube(&text_of(file)?)?),
            false => {
                common::decode_table(&fs::read(beside(file)).with_context(|| format!("cannot read {file}"))?)
            }
        })?;
        anyhow::Ok(look)
    };
    read().with_context(|| format!("cannot read the look {}", path.display()))
}
