//! `cargo bench`: GPU time for each kernel and preset, as Markdown tables.
//! `cargo bench -- --passes` adds the time of each pass.

use anyhow::Result;
use common::Gpu;
use common::bench::{Contestant, NATURAL_FAST, ONE_PASS, Track, race};
use common::scenes::FORMAT;
use wgpu_bloom::wgpu::TextureFormat;
use wgpu_bloom::{Bloom, PostChain, Quality, ToneMap, Vignette};

fn contestants<'a>(gpu: &Gpu, track: &'a Track) -> Result<Vec<(&'static str, Contestant<'a>)>> {
    let screen = TextureFormat::Bgra8Unorm;
    let effects: [fn(&mut PostChain); 3] = [
        |post| _ = post.add(Bloom::NATURAL),
        |post| _ = post.add(ToneMap::AGX),
        |post| _ = post.add(Vignette::default()),
    ];
    let chain = |effects: &[fn(&mut PostChain)], format| {
        let mut post = PostChain::new(&gpu.device, FORMAT, format)?;
        effects.iter().for_each(|add| add(&mut post));
        anyhow::Ok((post, format))
    };
    let apart = effects.chunks(1).map(|effect| chain(effect, FORMAT)).chain([chain(&[], screen)]);
    Ok(vec![
        ("plain copy", track.copy()?),
        ("one-pass ring", track.render(ONE_PASS)?),
        ("`ARCADE` (ring)", track.render(Bloom::ARCADE)?),
        ("`ARCADE`, fast", track.render(Bloom { quality: Quality::Fast, ..Bloom::ARCADE })?),
        ("`NATURAL` (glare)", track.render(Bloom::NATURAL)?),
        ("`NATURAL`, radius 64", track.render(Bloom { radius: 64.0, ..Bloom::NATURAL })?),
        ("`NATURAL`, fast", track.render(NATURAL_FAST)?),
        ("`EMISSIVE` (Gaussian)", track.render(Bloom::EMISSIVE)?),
        ("`ANAMORPHIC`", track.render(Bloom::ANAMORPHIC)?),
        ("chain, one pass each", track.chains(apart.collect::<Result<_>>()?)?),
        ("chain, fused", track.chains(vec![chain(&effects, screen)?])?),
    ])
}

fn main() -> Result<()> {
    let gpu = Gpu::new()?;
    println!("adapter: {}\n", gpu.name());
    let (small, large) = (Track::new(&gpu, [1920, 1080])?, Track::new(&gpu, [3840, 2160])?);
    let (names, mut runs): (Vec<_>, Vec<_>) =
        contestants(&gpu, &small)?.into_iter().chain(contestants(&gpu, &large)?).unzip();
    let samples = race(&mut runs)?;
    let (hd, uhd) = samples.split_at(samples.len() / 2);

    println!(
        "| | 1080p, ms | ÷ copy | ÷ one-pass | 4K, ms | 4K ÷ 1080p | CPU, ms |\n|---|--:|--:|--:|--:|--:|--:|"
    );
    for ((name, sample), large) in names.iter().zip(hd).zip(uhd) {
        let (time, large) = (sample.gpu, large.gpu);
        let (copy, one_pass) = (time / hd[0].gpu, time / hd[1].gpu);
        println!(
            "| {name} | {time:.2} | {copy:.2} | {one_pass:.2} | {large:.2} | {:.2} | {:.2} |",
            large / time,
            sample.cpu
        );
    }
    println!("\nfused ÷ one pass each: {:.2}\n", hd[hd.len() - 1].gpu / hd[hd.len() - 2].gpu);

    println!("| At 1080p | Passes | Reads, millions | Moved, MB | Held, MB |\n|---|--:|--:|--:|--:|");
    for (name, sample) in names.iter().zip(hd) {
        let passes = &sample.cost.passes;
        let totals = [
            passes.iter().map(|p| p.reads).sum(),
            passes.iter().map(|p| p.bytes).sum(),
            sample.cost.texture_bytes,
        ];
        let [reads, moved, held] = totals.map(|total: u64| total as f64 / 1e6);
        println!("| {name} | {} | {reads:.1} | {moved:.1} | {held:.1} |", passes.len());
    }

    if std::env::args().any(|arg| arg == "--passes") {
        for (name, sample) in names.iter().zip(hd) {
            println!("\n{name}");
            for (pass, time) in sample.cost.passes.iter().zip(&sample.passes) {
                println!("{time:9.3} ms  {} {:?}", pass.label, pass.size);
            }
        }
    }
    Ok(())
}
