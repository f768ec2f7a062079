//! Records a frame of the library, through its public API, and counts it.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use anyhow::{Result, ensure};
use common::Gpu;
use common::scenes::{DEPTH_FORMAT, Scene, Viewpoint};
use glam::UVec2;
use wgpu::TextureFormat;
use wgpu_bloom::{Layer, Look, PassCost, PostChain, Scaling, Target, Transparency};

use crate::count::Counter;
use crate::depth::{Depth, STEERING_PASSES};
use crate::draw::Draw;
use crate::model::{Frame, Pass};
use crate::scene::Pixels;
use crate::trace;

/// A look, and how a host draws it.
#[derive(Clone, Debug)]
pub struct Setup {
    pub look: Look,
    pub scene: TextureFormat,
    pub output: TextureFormat,
    pub way: Way,
    pub depth: Option<Depth>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    Render,
    /// The result stays in the scene's format.
    InPlace,
    /// `prepare`, and then `composite` in a pass of the host's.
    HostPass,
    /// `render`, from a scene of 2/3 of the output's size.
    Scaled(Scaling),
    /// `render`, to an output of premultiplied alpha.
    Transparent,
}

/// One scene, at each size and format that has been drawn on the machine's own adapter.
pub struct Stills {
    gpu: Gpu,
    scene: Scene,
    drawn: HashMap<(UVec2, TextureFormat), Pixels>,
}

impl Stills {
    pub fn new(gpu: Gpu, scene: Scene) -> Self {
        Self { gpu, scene, drawn: HashMap::new() }
    }

    fn get(&mut self, size: UVec2, format: TextureFormat) -> Result<&Pixels> {
        Ok(match self.drawn.entry((size, format)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(Pixels::of(self.scene, &self.gpu, size, format)?),
        })
    }
}

impl Setup {
    pub fn count(&self, size: UVec2, counter: &mut Counter, stills: &mut Stills) -> Result<Frame> {
        let Recording { draws, mut costs } = self.record(size)?;
        if self.way == Way::HostPass {
            // `cost` leaves out the host's pass, which reads and writes what `render`'s last one does.
            costs.extend(Self { way: Way::Render, ..self.clone() }.record(size)?.costs.pop());
        }
        ensure!(draws.len() == costs.len(), "{} draws, but `cost` has {} passes", draws.len(), costs.len());

        let depth = self.depth.map(|depth| depth.picture(&stills.gpu, self.scene_size(size))).transpose()?;
        let mut still = Pixels { depth, ..stills.get(self.scene_size(size), self.scene)?.clone() };
        let worst_case = Pixels::worst_case(self.scene_size(size), self.scene);
        let mut passes = Vec::new();
        for (draw, cost) in draws.iter().zip(costs) {
            let count = counter.count(draw, &still)?;
            let mut pass = Pass {
                label: cost.label.into(),
                size: draw.scissor.size,
                count,
                worst_cycles: count.cycles,
                reads: cost.reads,
                bytes: cost.bytes,
            };
            match self.depth {
                // `cost` cannot know how many reads these blurs make.
                Some(_) => pass.reads = (count.reads * pass.texels()) as u64,
                None => pass.worst_cycles = counter.count(draw, &worst_case)?.cycles.max(count.cycles),
            }
            passes.push(pass);
            if STEERING_PASSES.contains(&cost.label) {
                let picture = counter.draw(draw, &still)?;
                still.drawn.insert(draw.target, picture);
            } else {
                still.drawn.remove(&draw.target);
            }
        }
        Ok(Frame { size, passes })
    }

    fn scene_size(&self, output_size: UVec2) -> UVec2 {
        if matches!(self.way, Way::Scaled(_)) { (output_size * 2 / 3).max(UVec2::ONE) } else { output_size }
    }

    fn record(&self, size: UVec2) -> Result<Recording> {
        let (device, queue) = trace::device();
        let view = |label, size: UVec2, format| {
            let descriptor = wgpu::TextureDescriptor { label, ..Gpu::descriptor(size.into(), format) };
            device.create_texture(&descriptor).create_view(&Default::default())
        };
        let scene = view(Some(trace::SCENE_LABEL), self.scene_size(size), self.scene);
        let output = view(None, size, self.output);

        let mut target = Target::from(self.output);
        if self.way == Way::Transparent {
            target.transparency = Transparency::Premultiplied;
        }
        let mut post = PostChain::new(&device, self.scene, target)?;
        post.set_look(&self.look);
        if let Way::Scaled(scaling) = self.way {
            post.set_scaling(scaling);
        }
        let depth = view(Some(trace::DEPTH_LABEL), self.scene_size(size), DEPTH_FORMAT);
        post.set_depth(self.depth.map(|_| Layer::new(&depth, DEPTH_FORMAT)));
        // The first frame may do work that later ones do not, so the second is counted.
        for viewpoint in [Viewpoint::IN_THE_ROOM.a_frame_earlier(), Viewpoint::IN_THE_ROOM] {
            post.set_camera(viewpoint.view(), viewpoint.projection());
            let mut encoder = device.create_command_encoder(&Default::default());
            post.advance(1.0 / 60.0);
            match self.way {
                Way::Render | Way::Scaled(_) | Way::Transparent => {
                    post.render(&mut encoder, &scene, &output)?
                }
                Way::InPlace => post.render_in_place(&mut encoder, &scene)?,
                Way::HostPass => {
                    post.prepare(&mut encoder, &scene, size.into())?;
                    post.composite(&mut common::begin_pass(&mut encoder, &output, None, None))?;
                }
            }
            queue.submit([encoder.finish()]);
            device.poll(wgpu::PollType::wait_indefinitely())?;
        }
        Ok(Recording { draws: trace::last_draws(&device)?, costs: post.cost().passes })
    }
}

struct Recording {
    draws: Vec<Draw>,
    costs: Vec<PassCost>,
}
