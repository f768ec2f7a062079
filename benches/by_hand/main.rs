//! `cargo bench --bench by_hand`: our bloom beside the two that games write for themselves, as Markdown tables.
//! `-- times` or `-- pictures` prints only those, and `-- 1080` only the times at that height.

mod peer;

use anyhow::Result;
use common::bench::{Contestant, Track, race};
use common::measure::{self, light, total};
use common::scenes::FORMAT;
use common::timing::Timer;
use common::{Gpu, Picture};
use glam::Vec3;
use wgpu_bloom::wgpu::TextureFormat;
use wgpu_bloom::{Bloom, BloomPass, Kernel, Quality, ToneMap};

use self::peer::{Filter, LEVELS, Peer, Settings};

const SCREEN: TextureFormat = TextureFormat::Bgra8UnormSrgb;
const FULL_HD: [u32; 2] = [1920, 1080];

const THRESHOLD: f32 = 1.0;
/// The share of the bright part that each contestant adds.
const STRENGTH: f32 = 0.3;

const PEERS: [(&str, Filter); 2] = [("Jimenez's", Filter::Jimenez), ("The dual filter", Filter::Dual)];
const OURS: [(&str, Quality); 2] = [("Ours", Quality::High), ("Ours, `Fast`", Quality::Fast)];

fn by_hand(filter: Filter) -> Settings {
    Settings { filter, threshold: THRESHOLD, strength: STRENGTH / LEVELS as f32 }
}

fn glare(quality: Quality) -> Bloom {
    Bloom {
        kernel: Kernel::Glare,
        threshold: THRESHOLD,
        strength: STRENGTH,
        radius: 10.0,
        reference_height: Some(1080.0),
        quality,
        ..Bloom::default()
    }
}

fn main() -> Result<()> {
    let gpu = Gpu::new()?;
    println!("adapter: {}", gpu.name());
    let words: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let is_picked = |name: &str| words.is_empty() || words.iter().any(|word| word == name);
    for size in [[1280, 720], FULL_HD, [3840, 2160]] {
        if is_picked("times") || is_picked(&size[1].to_string()) {
            times(&gpu, size)?;
        }
    }
    if is_picked("pictures") { pictures(&gpu) } else { Ok(()) }
}

/// The whole frame: bloom and a curve, into 8 bits. Only ours dithers.
fn times(gpu: &Gpu, size: [u32; 2]) -> Result<()> {
    let (track, timer) = (Track::new(gpu, size)?, &Timer::new(gpu)?);
    let mut contestants: Vec<Contestant<'_>> = Vec::new();
    for (_, filter) in PEERS {
        let peer = Peer::new(gpu, by_hand(filter), &track.scene, &gpu.target(size, SCREEN));
        contestants.push(Box::new(move || {
            timer.time_host_passes(peer.pass_count(), |encoder, queries| peer.record(encoder, Some(queries)))
        }));
    }
    for (_, quality) in OURS {
        contestants.push(track.chain(SCREEN, |post| {
            post.add(glare(quality));
            post.add(ToneMap::ACES);
        })?);
    }
    let results = race(&mut contestants)?;

    println!(
        "\n| At {}p, ms | First pass | Other small passes | Last draw | All | ÷ Jimenez's | ÷ the dual filter |",
        size[1]
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    let names = PEERS.map(|(name, _)| name).into_iter().chain(OURS.map(|(name, _)| name));
    for (name, runs) in names.zip(&results) {
        let first = runs.of(|run| run.passes[0]).median;
        let others = runs.of(|run| run.passes[1..run.passes.len() - 1].iter().sum()).median;
        let last = runs.of(|run| run.passes[run.passes.len() - 1]).median;
        let (all, over_jimenez, over_dual) =
            (runs.of(|run| run.gpu), runs.over(&results[0]), runs.over(&results[1]));
        println!(
            "| {name} | {first:.1} | {others:.1} | {last:.1} | {all:.1} | {over_jimenez} | {over_dual} |"
        );
    }
    Ok(())
}

fn pictures(gpu: &Gpu) -> Result<()> {
    println!(
        "\n| At 1080p | Energy, 4×4 of 100 | 4×4 of 4 | 1×1 of 4 | Shimmer | Out of round | Pixels that one NaN spoils |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    let output = gpu.target(FULL_HD, FORMAT);
    for (name, filter) in PEERS {
        row(name, |scene| {
            let peer = Peer::new(gpu, by_hand(filter), &gpu.upload(scene, FORMAT), &output);
            gpu.submit(|encoder| peer.record(encoder, None));
            gpu.download(&output)
        })?;
    }
    let mut pass = BloomPass::new(&gpu.device, FORMAT, FORMAT)?;
    for (name, quality) in OURS {
        *pass.params_mut() = glare(quality);
        row(name, |scene| {
            gpu.submit(|encoder| pass.render(encoder, &gpu.upload(scene, FORMAT), &output))?;
            gpu.download(&output)
        })?;
    }
    Ok(())
}

fn row(name: &str, mut run: impl FnMut(&Picture) -> Result<Picture>) -> Result<()> {
    print!("| {name} |");
    for (side, value) in [(4, 100.0), (4, 4.0), (1, 4.0)] {
        let scene = light(FULL_HD, [958, 538], [side; 2], Vec3::splat(value));
        let above_threshold = (side * side) as f32 * (value - THRESHOLD);
        let glow = total(&run(&scene)?) - total(&scene);
        print!(" {:.1}% |", 100.0 * glow / f64::from(STRENGTH * above_threshold));
    }
    let (steadiness, spoiled) =
        (measure::halo_steadiness(FULL_HD, &mut run)?, measure::spoiled_by_nan(FULL_HD, run)?);
    println!(" {:.1}% | {:.1}% | {spoiled} |", 100.0 * steadiness.shimmer, 100.0 * steadiness.out_of_round);
    Ok(())
}
