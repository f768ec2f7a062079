//! Counts a draw, by running its shader on a sample of its tiles.

use std::collections::HashMap;

use anyhow::{Context, Result};
use common::Picture;
use glam::{DVec2, UVec2, Vec4};

use crate::draw::{Draw, Pipeline, Rectangle};
use crate::radv::Driver;
use crate::scene::Pixels;
use crate::spirv::Binding;
use crate::wave::{self, Memory, Program, TILE, Tally};

/// A draw with more tiles than this is sampled.
const MOST_TILES: u32 = 512;

/// The steps of Roberts's R2 sequence, which covers a square evenly and lines up with no row of lamps.
const SCATTER: DVec2 = DVec2::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2);

/// The mean for one pixel of a draw.
#[derive(Clone, Copy, Debug)]
pub struct Count {
    pub cycles: f64,
    pub reads: f64,
    pub registers: u64,
}

struct Shader {
    program: Program,
    bindings: Vec<Binding>,
    registers: u64,
}

pub struct Counter {
    driver: Driver,
    shaders: HashMap<Pipeline, Shader>,
}

impl Counter {
    /// Call it before any thread starts.
    pub fn new() -> Result<Self> {
        Ok(Self { driver: Driver::new()?, shaders: HashMap::new() })
    }

    pub fn count(&mut self, draw: &Draw, pixels: &Pixels) -> Result<Count> {
        let name = || format!("in the shader `{}`", draw.pipeline.fragment.entry_point);
        let shader = self.shader(&draw.pipeline).with_context(name)?;
        let memory = Memory::new(&shader.program, &shader.bindings, &draw.resources, pixels);
        let (mut cycles, mut reads, mut drawn) = (0.0, 0.0, 0.0);
        for corner in tiles(draw.scissor) {
            let tally = wave::run(&shader.program, draw, &memory, corner).with_context(name)?;
            let weight: f64 =
                draw.scissor.overlap(Rectangle { origin: corner, size: UVec2::splat(TILE) }).into();
            cycles += weight * f64::from(tally.cycles);
            reads += weight * f64::from(tally.reads);
            drawn += weight;
        }
        Ok(Count { cycles: cycles / drawn, reads: reads / drawn, registers: shader.registers })
    }

    /// Runs every tile of a draw that fills its target, and gives what it draws.
    pub fn draw(&mut self, draw: &Draw, pixels: &Pixels) -> Result<Picture> {
        let shader = self.shader(&draw.pipeline)?;
        let memory = Memory::new(&shader.program, &shader.bindings, &draw.resources, pixels);
        let size = draw.scissor.size;
        let mut picture = Picture::flat(size.into(), Vec4::ZERO);
        for y in (0..size.y).step_by(TILE as usize) {
            for x in (0..size.x).step_by(TILE as usize) {
                let colors = wave::colors(&shader.program, draw, &memory, UVec2::new(x, y))?;
                for (pixel, color) in colors.into_iter().filter(|(pixel, _)| draw.scissor.contains(*pixel)) {
                    picture[pixel.into()] = color;
                }
            }
        }
        Ok(picture)
    }

    /// For a shader with no branches, which need not be run.
    pub fn count_straight(&mut self, pipeline: &Pipeline) -> Result<Count> {
        let shader = self.shader(pipeline)?;
        let name = &pipeline.fragment.entry_point;
        let Tally { cycles, reads } =
            shader.program.straight_tally().with_context(|| format!("`{name}` has a branch"))?;
        Ok(Count { cycles: cycles.into(), reads: reads.into(), registers: shader.registers })
    }

    /// Compiled on first use.
    fn shader(&mut self, pipeline: &Pipeline) -> Result<&Shader> {
        if !self.shaders.contains_key(pipeline) {
            let compiled = self.driver.compile(pipeline)?;
            let program = Program::parse(&compiled.assembly, &compiled.nir)?;
            let shader = Shader { program, bindings: compiled.bindings, registers: compiled.registers };
            self.shaders.insert(pipeline.clone(), shader);
        }
        Ok(&self.shaders[pipeline])
    }
}

/// The top left pixels of the tiles to run.
fn tiles(scissor: Rectangle) -> impl Iterator<Item = UVec2> {
    let first = scissor.origin / TILE;
    let grid = (scissor.origin + scissor.size + TILE - 1) / TILE - first;
    let total = grid.element_product();
    (0..total.min(MOST_TILES)).map(move |index| {
        let tile = if total <= MOST_TILES {
            UVec2::new(index % grid.x, index / grid.x)
        } else {
            ((0.5 + f64::from(index) * SCATTER).fract() * grid.as_dvec2()).as_uvec2()
        };
        (first + tile) * TILE
    })
}
