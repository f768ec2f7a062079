//! Draws a scene through two chains: bare on the left of the wipe, and with the look on its right.

use anyhow::Result;
use common::Gpu;
use common::scenes::FORMAT;
use wgpu_bloom::wgpu::TextureView;
use wgpu_bloom::{Bloom, Cost, Custom, HdrDisplay, Layer, Look, PostChain, Scaling, Target, ToneMap};

use super::view::{GUIDE, LABEL};
use super::{Depth, View};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Clock {
    #[default]
    Running,
    /// The effects are as in a chain that has never advanced, which is what the headless example draws.
    Stopped,
}

/// All that decides a still picture.
#[derive(Clone, PartialEq)]
pub struct Shot {
    pub scene: TextureView,
    pub depth: Option<Depth>,
    pub is_hdr_scene: bool,
    pub look: Look,
    pub view: View,
    pub scaling: Scaling,
    pub has_dirt: bool,
    pub display: HdrDisplay,
    pub clock: Clock,
    pub size: [u32; 2],
    /// How many columns show the scene without the look.
    pub wipe: u32,
}

pub struct Renderer {
    pub target: Target,
    gpu: Gpu,
    dirt: Option<Layer>,
    /// A clone of it shares the pipelines, and has a clock that has not started.
    unstarted: PostChain,
    before: PostChain,
    after: PostChain,
    /// Draws what a view compares the picture with, to the texture beside it.
    guide: (PostChain, TextureView),
    last: Option<Shot>,
}

impl Renderer {
    pub fn new(gpu: &Gpu, target: Target) -> Result<Self> {
        let unstarted = PostChain::new(&gpu.device, FORMAT, target)?;
        let (before, after) = (unstarted.clone(), unstarted.clone());
        let guide = (PostChain::new(&gpu.device, FORMAT, FORMAT)?, gpu.target([1, 1], FORMAT));
        Ok(Self { target, guide, gpu: gpu.clone(), dirt: None, unstarted, before, after, last: None })
    }

    pub fn last(&self) -> Option<&Shot> {
        self.last.as_ref()
    }

    /// Where the look cannot be drawn, the whole output shows the bare scene.
    pub fn draw(&mut self, shot: &Shot, seconds: f32, output: &TextureView) -> Result<()> {
        let last = self.last.replace(shot.clone());
        if last.as_ref().is_some_and(|last| last.clock != shot.clock) {
            self.after = self.unstarted.clone();
        }
        // Both start afresh together, so that they keep one exposure.
        if last
            .is_some_and(|last| (&last.scene, last.clock, last.view) != (&shot.scene, shot.clock, shot.view))
        {
            self.after.reset();
            self.guide.0.reset();
        }
        let (look, guide_look) = shot.view.looks(&shot.look)?;
        self.set_chains(shot, &look);
        if shot.clock == Clock::Running {
            self.after.advance(seconds);
            self.guide.0.advance(seconds);
        }
        let guided = guide_look.map_or(Ok(()), |look| self.draw_guide(shot, &look));
        let [width, height] = shot.size;
        self.gpu.submit(|encoder| {
            let prepared =
                guided.and_then(|()| Ok(self.after.prepare_for(encoder, &shot.scene, shot.size)?));
            let wipe = if prepared.is_ok() { shot.wipe.min(width) } else { width };
            if wipe > 0 {
                self.before.prepare_for(encoder, &shot.scene, shot.size)?;
            }
            let mut pass = common::begin_pass(encoder, output, None, None);
            for (chain, columns) in [(&self.before, 0..wipe), (&self.after, wipe..width)] {
                if !columns.is_empty() {
                    pass.set_scissor_rect(columns.start, 0, columns.end - columns.start, height);
                    chain.composite(&mut pass)?;
                }
            }
            prepared
        })
    }

    fn draw_guide(&mut self, shot: &Shot, look: &Look) -> Result<()> {
        let (chain, texture) = &mut self.guide;
        if shot.size != [texture.texture().width(), texture.texture().height()] {
            *texture = self.gpu.target(shot.size, FORMAT);
        }
        // Floats can hold any headroom, but the guide must have only that of the output.
        if self.target.format.view != FORMAT {
            chain.set_display(HdrDisplay::default());
        }
        chain.set_look(look);
        Depth::give_to(shot.depth.as_ref(), chain);
        if let Some(reader) = self.after.find_labeled::<Custom>(LABEL) {
            self.after.set_texture(reader, GUIDE, Some(Layer::new(&*texture, FORMAT)))?;
        }
        Ok(self.gpu.submit(|encoder| chain.render(encoder, &shot.scene, &*texture))?)
    }

    fn set_chains(&mut self, shot: &Shot, look: &Look) {
        // An HDR scene is unreadable without its curve, so the bare side keeps that.
        let curves =
            shot.look.effects.iter().filter(|effect| shot.is_hdr_scene && effect.get::<ToneMap>().is_some());
        self.before.set_look(&Look { effects: curves.cloned().collect() });
        self.after.set_look(look);
        Depth::give_to(shot.depth.as_ref(), &mut self.after);
        for chain in [&mut self.before, &mut self.after, &mut self.guide.0] {
            chain.set_scaling(shot.scaling);
            chain.set_display(shot.display);
        }
        let dirt =
            shot.has_dirt.then(|| self.dirt.get_or_insert_with(|| super::dirt::layer(&self.gpu)).clone());
        for bloom in self.after.ids().filter_map(|id| id.handle::<Bloom>()).collect::<Vec<_>>() {
            self.after.set_lens_dirt(bloom, dirt.clone());
        }
    }

    /// Of the look, as the view shows it.
    pub fn cost(&self) -> Cost {
        self.after.cost()
    }
}
