//! `AntiAlias` beside the `smaa` crate, on one adapter. Prints Markdown tables, and fails if ours leaves more
//! than its share of that crate's error or moves more than its share of the bytes. `--errors` leaves out the times.

use std::time::Instant;

use anyhow::{Result, ensure};
use common::bench::{Contestant, race};
use common::edges::Edges;
use common::scenes::{FORMAT, Painter, Scene};
use common::timing::Sample;
use common::{Gpu, Picture, srgb_decode};
use smaa::{SmaaMode, SmaaTarget};
use wgpu_bloom::wgpu::{TextureFormat, TextureView};
use wgpu_bloom::{AntiAlias, Look, PostChain, ToneMap};

const SCREEN: TextureFormat = TextureFormat::Rgba8UnormSrgb;
const MOST_OF_ITS_ERROR: f32 = 0.85;
const MOST_OF_ITS_BYTES: f64 = 0.5;

fn main() -> Result<()> {
    let gpu = Gpu::new()?;
    println!("adapter: {}\n", gpu.name());
    errors(&gpu)?;
    if std::env::args().any(|argument| argument == "--errors") {
        return Ok(());
    }
    println!(
        "| Added to a tone curve | SMAA, ms | Ours, ms | ÷ SMAA | SMAA, MB | Ours, MB |\n|---|--:|--:|--:|--:|--:|"
    );
    for (size, format) in
        [([1920, 1080], SCREEN), ([640, 360], SCREEN), ([1920, 1080], TextureFormat::Rgba16Float)]
    {
        costs(&gpu, size, format)?;
    }
    Ok(())
}

/// A chain, whose output SMAA may then smooth.
struct Contender {
    gpu: Gpu,
    post: PostChain,
    smaa: SmaaTarget,
    output: TextureView,
}

#[derive(Clone, Copy, PartialEq)]
enum Smoothing {
    None,
    Smaa,
    Ours,
}

impl Contender {
    fn new(
        gpu: &Gpu,
        look: Look,
        smoothing: Smoothing,
        size: [u32; 2],
        format: TextureFormat,
    ) -> Result<Self> {
        let mut post = PostChain::new(&gpu.device, FORMAT, format)?;
        post.set_look(&if smoothing == Smoothing::Ours { look.with(AntiAlias::default()) } else { look });
        let mode = if smoothing == Smoothing::Smaa { SmaaMode::Smaa1X } else { SmaaMode::Disabled };
        let smaa = SmaaTarget::new(&gpu.device, &gpu.queue, size[0], size[1], format, mode);
        Ok(Self { gpu: gpu.clone(), post, smaa, output: gpu.target(size, format) })
    }

    fn draw(&mut self, scene: &TextureView) -> Result<()> {
        let frame = self.smaa.start_frame(&self.gpu.device, &self.gpu.queue, &self.output);
        self.gpu.submit(|encoder| self.post.render(encoder, scene, &*frame))?;
        frame.resolve();
        self.gpu.wait()
    }
}

/// None of these pictures is among those that `AntiAlias`'s constants were fitted to.
fn errors(gpu: &Gpu) -> Result<()> {
    const SIZE: [u32; 2] = [640, 360];
    let triangles: Vec<_> = (10..18).map(|seed| Edges::triangles(SIZE, seed)).collect();
    let villa = [1.5, 4.7, 7.0, 10.0].map(|time| Edges::villa(gpu, SIZE, time));
    let villa = villa.into_iter().collect::<Result<Vec<_>>>()?;

    println!(
        "| RMS error, in codes | None | SMAA | Ours | ÷ SMAA | Worst picture |\n|---|--:|--:|--:|--:|--:|"
    );
    for (name, pictures) in [("Flat triangles", triangles), ("The villa", villa)] {
        let errors_with = |smoothing| -> Result<Vec<f32>> {
            let mut contender = Contender::new(gpu, Look::default(), smoothing, SIZE, SCREEN)?;
            contender.post.set_dither(false);
            let mut errors = Vec::new();
            for edges in &pictures {
                contender.draw(&gpu.upload(&edges.jagged, FORMAT))?;
                let codes: Picture = gpu.download(&contender.output)?;
                errors.push(edges.error(&codes.map(|pixel| pixel.map(srgb_decode))));
            }
            Ok(errors)
        };
        let each =
            [errors_with(Smoothing::None)?, errors_with(Smoothing::Smaa)?, errors_with(Smoothing::Ours)?];
        let worst = each[2].iter().zip(&each[1]).map(|(ours, smaa)| ours / smaa).fold(0.0, f32::max);
        let [none, smaa, ours] =
            each.map(|errors| (errors.iter().map(|it| it * it).sum::<f32>() / errors.len() as f32).sqrt());
        println!("| {name} | {none:.2} | {smaa:.2} | {ours:.2} | {:.2} | {worst:.2} |", ours / smaa);
        ensure!(ours <= MOST_OF_ITS_ERROR * smaa, "{name}: the error is over its budget");
    }
    println!();
    Ok(())
}

/// SMAA submits its own work, so each frame is timed on the wall's clock, until the device is idle.
fn costs(gpu: &Gpu, size: [u32; 2], format: TextureFormat) -> Result<()> {
    let scene = gpu.target(size, FORMAT);
    gpu.submit(|encoder| Painter::new(&gpu.device, Scene::Villa).draw_sharper(encoder, &scene, 6.1, 8));
    let mut contestants: Vec<Contestant<'_>> = Vec::new();
    for smoothing in [Smoothing::None, Smoothing::Smaa, Smoothing::Ours] {
        let (mut contender, scene) =
            (Contender::new(gpu, Look::default().with(ToneMap::AGX), smoothing, size, format)?, &scene);
        contestants.push(Box::new(move || {
            let start = Instant::now();
            contender.draw(scene)?;
            Ok(Sample {
                gpu: 1e3 * start.elapsed().as_secs_f64(),
                cost: contender.post.cost(),
                ..Sample::default()
            })
        }));
    }
    let results = race(&mut contestants)?;
    let [smaa, ours] = [1, 2].map(|index| results[index].beside(&results[0], |with, without| with - without));
    let [plain_bytes, our_bytes] =
        [0, 2].map(|index| results[index].cost().passes.iter().map(|pass| pass.bytes).sum::<u64>());
    let [smaa_mb, our_mb] =
        [smaa_bytes(size, format), our_bytes - plain_bytes].map(|bytes| bytes as f64 / 1e6);
    let share = ours.median / smaa.median;
    println!(
        "| {}p, `{format:?}` | {smaa:.2} | {ours:.2} | {share:.2} | {smaa_mb:.1} | {our_mb:.1} |",
        size[1]
    );
    ensure!(our_mb <= MOST_OF_ITS_BYTES * smaa_mb, "the bytes are over their budget");
    Ok(())
}

/// Counted as `cost()` counts ours. The picture is written once more and read twice. The edges, of two bytes a pixel,
/// and the weights, of four, are each written and read.
fn smaa_bytes([width, height]: [u32; 2], format: TextureFormat) -> u64 {
    let picture = u64::from(format.block_copy_size(None).unwrap_or(0));
    u64::from(width * height) * (3 * picture + 2 * 2 + 2 * 4)
}
