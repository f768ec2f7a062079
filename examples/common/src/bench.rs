//! The benchmarks' frame and contestants.

use anyhow::Result;
use wgpu_bloom::wgpu::{TextureFormat, TextureView};
use wgpu_bloom::{Bloom, BloomPass, Cost, Kernel, PostChain, Quality};

use crate::Gpu;
use crate::scenes::{FORMAT, Scene};
use crate::timing::{Sample, Spread, Timer, median};

pub const ONE_PASS: Bloom = Bloom { kernel: Kernel::RingOnePass, ..Bloom::ARCADE };
pub const NATURAL_FAST: Bloom = Bloom { quality: Quality::Fast, ..Bloom::NATURAL };

/// Runs and times one frame.
pub type Contestant<'a> = Box<dyn FnMut() -> Result<Sample> + 'a>;

/// A way into a chain, with the scene that it is given.
#[derive(Clone, Copy)]
pub enum Way<'a> {
    Render(&'a TextureView),
    InPlace(&'a TextureView),
    /// `prepare_for`, and then `composite` in a pass of the host's.
    HostPass(&'a TextureView),
}

/// The harbour scene in `Rgba16Float`, and ways to draw it.
pub struct Track {
    pub gpu: Gpu,
    timer: Timer,
    pub size: [u32; 2],
    pub scene: TextureView,
}

impl Track {
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Result<Self> {
        let scene = Scene::Harbour.still(gpu, size);
        Ok(Self { gpu: gpu.clone(), timer: Timer::new(gpu)?, size, scene })
    }

    /// The floor: an empty chain, which reads each pixel once and writes it.
    pub fn copy(&self) -> Result<Contestant<'_>> {
        self.chain(FORMAT, |_| ())
    }

    pub fn render(&self, bloom: Bloom) -> Result<Contestant<'_>> {
        let (mut pass, output) = self.pass(bloom)?;
        Ok(Box::new(move || {
            self.timer.time(|encoder| {
                pass.render(encoder, &self.scene, &output)?;
                Ok(pass.cost())
            })
        }))
    }

    pub fn in_place(&self, bloom: Bloom) -> Result<Contestant<'_>> {
        let (mut pass, frame) = self.pass(bloom)?;
        Ok(Box::new(move || {
            self.restore(&frame, &self.scene)?;
            self.timer.time(|encoder| {
                pass.render_in_place(encoder, &frame)?;
                Ok(pass.cost())
            })
        }))
    }

    /// `prepare_for`, and then `composite` in a pass of the host's.
    pub fn in_host_pass(&self, bloom: Bloom) -> Result<Contestant<'_>> {
        let (mut pass, output) = self.pass(bloom)?;
        Ok(Box::new(move || {
            self.timer.time_with_host_pass(&output, |encoder, composite| {
                pass.prepare_for(encoder, &self.scene, self.size)?;
                let cost = pass.cost();
                pass.composite(&mut composite(encoder, cost.passes.len()))?;
                Ok(cost)
            })
        }))
    }

    /// One chain, which `fill` gives its effects.
    pub fn chain(&self, output: TextureFormat, fill: impl FnOnce(&mut PostChain)) -> Result<Contestant<'_>> {
        let mut post = PostChain::new(&self.gpu.device, FORMAT, output)?;
        fill(&mut post);
        self.chains(vec![(post, output)])
    }

    /// A chain by any way. `update` is called before each frame.
    pub fn each_frame<'a>(
        &'a self,
        mut post: PostChain,
        way: Way<'_>,
        output: TextureFormat,
        mut update: impl FnMut(&mut PostChain) + 'a,
    ) -> Contestant<'a> {
        let (Way::Render(scene) | Way::InPlace(scene) | Way::HostPass(scene)) = way;
        let (scene, output) = (scene.clone(), self.gpu.target(self.size, output));
        post.set_timestamps(self.timer.timestamps(0));
        match way {
            Way::Render(_) => Box::new(move || {
                update(&mut post);
                self.timer.time(|encoder| {
                    post.render(encoder, &scene, &output)?;
                    Ok(post.cost())
                })
            }),
            Way::InPlace(_) => Box::new(move || {
                update(&mut post);
                self.restore(&output, &scene)?;
                self.timer.time(|encoder| {
                    post.render_in_place(encoder, &output)?;
                    Ok(post.cost())
                })
            }),
            Way::HostPass(_) => Box::new(move || {
                update(&mut post);
                self.timer.time_with_host_pass(&output, |encoder, composite| {
                    post.prepare_for(encoder, &scene, self.size)?;
                    let cost = post.cost();
                    post.composite(&mut composite(encoder, cost.passes.len()))?;
                    Ok(cost)
                })
            }),
        }
    }

    /// Each chain, with its output's format, draws what the one before it drew.
    pub fn chains(&self, mut chains: Vec<(PostChain, TextureFormat)>) -> Result<Contestant<'_>> {
        let outputs: Vec<_> = chains.iter().map(|(_, format)| self.gpu.target(self.size, *format)).collect();
        Ok(Box::new(move || {
            self.timer.time(|encoder| {
                let (mut source, mut cost) = (&self.scene, Cost::default());
                for ((chain, _), output) in chains.iter_mut().zip(&outputs) {
                    chain.set_timestamps(self.timer.timestamps(cost.passes.len() as u32));
                    chain.render(encoder, source, output)?;
                    let own = chain.cost();
                    cost.passes.extend(own.passes);
                    cost.texture_bytes += own.texture_bytes;
                    source = output;
                }
                Ok(cost)
            })
        }))
    }

    /// Puts the scene back in a frame that was drawn on in place.
    fn restore(&self, frame: &TextureView, scene: &TextureView) -> Result<()> {
        let (from, to) = (scene.texture(), frame.texture());
        self.gpu.submit(|encoder| {
            encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), to.size())
        });
        self.gpu.wait()
    }

    fn pass(&self, bloom: Bloom) -> Result<(BloomPass, TextureView)> {
        let mut pass = BloomPass::new(&self.gpu.device, FORMAT, FORMAT)?;
        *pass.params_mut() = bloom;
        pass.set_timestamps(self.timer.timestamps(0));
        Ok((pass, self.gpu.target(self.size, FORMAT)))
    }
}

/// One contestant's results: the medians of each run.
pub struct Runs(Vec<Sample>);

impl Runs {
    pub fn of(&self, figure: impl Fn(&Sample) -> f64) -> Spread {
        Spread::of(self.0.iter().map(figure))
    }

    /// A figure of two contestants' times, worked out run by run.
    pub fn beside(&self, other: &Self, figure: impl Fn(f64, f64) -> f64) -> Spread {
        Spread::of(self.0.iter().zip(&other.0).map(|(own, other)| figure(own.gpu, other.gpu)))
    }

    pub fn over(&self, other: &Self) -> Spread {
        self.beside(other, |own, other| own / other)
    }

    pub fn cost(&self) -> &Cost {
        &self.0[0].cost
    }
}

/// Five runs of nine frames. Contestants take turns frame by frame, so that a busy machine slows all alike.
pub fn race(contestants: &mut [Contestant<'_>]) -> Result<Vec<Runs>> {
    race_over(9, contestants)
}

/// The same, with so many frames in each run.
pub fn race_over(frames: usize, contestants: &mut [Contestant<'_>]) -> Result<Vec<Runs>> {
    const WARM_UP: usize = 3;
    const RUNS: usize = 5;
    let mut samples = vec![Vec::new(); contestants.len()];
    for _ in 0..WARM_UP + RUNS * frames {
        for (contestant, samples) in contestants.iter_mut().zip(&mut samples) {
            samples.push(contestant()?);
        }
    }
    let medians = |samples: &[Sample]| Sample {
        gpu: median(samples.iter().map(|sample| sample.gpu)),
        cpu: median(samples.iter().map(|sample| sample.cpu)),
        passes: (0..samples[0].passes.len())
            .map(|i| median(samples.iter().map(|sample| sample.passes[i])))
            .collect(),
        cost: samples[0].cost.clone(),
    };
    Ok(samples.iter().map(|samples| Runs(samples[WARM_UP..].chunks(frames).map(medians).collect())).collect())
}

/// Table cells for the passes, and the megabytes moved and held.
pub fn cost_cells(cost: &Cost) -> String {
    let moved: u64 = cost.passes.iter().map(|pass| pass.bytes).sum();
    format!("{} | {:.1} | {:.1}", cost.passes.len(), moved as f64 / 1e6, cost.texture_bytes as f64 / 1e6)
}
