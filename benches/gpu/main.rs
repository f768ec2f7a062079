//! `cargo bench`: GPU time for each preset and way in, as Markdown tables.
//! `cargo bench -- --passes` adds the time of each pass, and `cargo bench -- depth` prints only that table.
//! On a software rasteriser, `depth` and `effects` take minutes.

mod depth;
mod effects;

use anyhow::Result;
use common::Gpu;
use common::bench::{Contestant, NATURAL_FAST, ONE_PASS, Runs, Track, Way, cost_cells, race};
use common::scenes::FORMAT;
use wgpu_bloom::wgpu::TextureFormat;
use wgpu_bloom::*;

const SCREEN: TextureFormat = TextureFormat::Bgra8Unorm;
const SRGB_SCREEN: TextureFormat = TextureFormat::Bgra8UnormSrgb;
const FULL_HD: [u32; 2] = [1920, 1080];

fn main() -> Result<()> {
    let gpu = Gpu::new()?;
    println!("adapter: {}", gpu.name());
    let track = Track::new(&gpu, FULL_HD)?;
    let words: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let tables: [(&str, &dyn Fn() -> Result<()>); 9] = [
        ("presets", &|| presets(&track)),
        ("ways", &|| ways(&gpu, &track)),
        ("fusing", &|| fusing(&gpu, &track)),
        ("pipelines", &|| pipelines(&track)),
        ("camera", &|| camera(&track)),
        ("edges", &|| edges(&gpu, &track)),
        ("depth", &|| depth::print(&gpu, &track)),
        ("stack", &|| stack(&track)),
        ("effects", &|| effects::print(&gpu)),
    ];
    let is_picked = |name: &str| words.is_empty() || words.iter().any(|word| word == name);
    tables.into_iter().filter(|(name, _)| is_picked(name)).try_for_each(|(_, print)| print())
}

fn edges(gpu: &Gpu, track: &Track) -> Result<()> {
    let row = |look: Look, size: [u32; 2], samples| {
        let mut post = PostChain::new(&gpu.device, FORMAT, SRGB_SCREEN)?;
        post.set_look(&look);
        post.set_scene_samples(samples)?;
        if size != FULL_HD {
            post.set_scaling(Scaling::Lanczos);
        }
        let black = post.scene_view(size[0], size[1])?;
        anyhow::Ok(track.each_frame(post, Way::Render(&black), SRGB_SCREEN, |_| ()))
    };
    table(vec![
        ("`Look::natural()`", row(Look::natural(), FULL_HD, 1)?),
        ("with `Sharpen`", row(Look::natural().with(Sharpen::default()), FULL_HD, 1)?),
        ("from four samples", row(Look::natural(), FULL_HD, 4)?),
        ("from 720p by `Lanczos`", row(Look::natural(), [1280, 720], 1)?),
    ])?;
    Ok(())
}

fn brightening_lut() -> Result<Lut> {
    let levels =
        |index: u32| [index % 33, index / 33 % 33, index / 33 / 33].map(|level| (level as f32 / 32.0).sqrt());
    Ok(Lut::from_hald(&(0..33 * 33 * 33).map(levels).collect::<Vec<_>>())?)
}

fn camera(track: &Track) -> Result<()> {
    let mut graded = Look::natural().with(brightening_lut()?);
    graded.effects.insert(1, Grade::TEAL_AND_ORANGE.into());
    let chain = |look: Look| track.chain(SCREEN, |post| post.set_look(&look));
    let fast_cinema = |post: &mut PostChain| {
        post.set_look(&Look::cinema());
        post.set_quality(Quality::Fast);
    };
    let results = table(vec![
        ("plain copy", track.copy()?),
        ("`Look::natural()`", chain(Look::natural())?),
        ("with a grade", chain(Look { effects: graded.effects[..3].into() })?),
        ("with a grade and a 33³ LUT", chain(graded)?),
        ("`Look::cinema()`", chain(Look::cinema())?),
        ("the same, `Fast`", track.chain(SCREEN, fast_cinema)?),
    ])?;
    let added = results[3].beside(&results[1], |graded, plain| graded - plain);
    println!("a grade and a LUT add {:.1} plain copies", added.median / results[0].of(|run| run.gpu).median);
    println!("`Fast` ÷ `cinema`: {}", results[5].over(&results[4]));
    Ok(())
}

/// A game's whole stack, with a tight glow and a wide one.
fn stack(track: &Track) -> Result<()> {
    let wide = Bloom { threshold: 1.0, knee: 0.0, metric: Metric::Brightest, ..Bloom::EMISSIVE };
    let finished = |blooms: &[Bloom]| {
        let look = blooms.iter().fold(Look::default(), |look, bloom| look.with(*bloom));
        let look = look.with(Vignette::default()).with(Grade::WARM).with(ToneMap::ACES);
        track.chain(SRGB_SCREEN, |post| post.set_look(&look))
    };
    table(vec![
        ("a vignette, a grade and a curve", finished(&[])?),
        ("after thresholded glare", finished(&[wide])?),
        ("after the default bloom and that glare", finished(&[Bloom::default(), wide])?),
    ])?;
    Ok(())
}

fn presets(track: &Track) -> Result<()> {
    let results = table(vec![
        ("plain copy", track.copy()?),
        ("one-pass ring", track.render(ONE_PASS)?),
        ("`ARCADE`", track.render(Bloom::ARCADE)?),
        ("`ARCADE`, fast", track.render(Bloom { quality: Quality::Fast, ..Bloom::ARCADE })?),
        ("`NATURAL`", track.render(Bloom::NATURAL)?),
        ("`NATURAL`, fast", track.render(NATURAL_FAST)?),
        ("`EMISSIVE`", track.render(Bloom::EMISSIVE)?),
        ("`ANAMORPHIC`", track.render(Bloom::ANAMORPHIC)?),
        ("`NEON`", track.render(Bloom::NEON)?),
        ("`BLUR`", track.render(Bloom::BLUR)?),
    ])?;
    println!("`ARCADE` ÷ one-pass ring: {}", results[2].over(&results[1]));
    Ok(())
}

fn ways(gpu: &Gpu, track: &Track) -> Result<()> {
    println!("\n| `prepare` with `composite` ÷ `render` | `BloomPass` | `PostChain` |\n|---|--:|--:|");
    let gaussian = Bloom { kernel: Kernel::Gaussian, ..Bloom::NATURAL };
    for bloom in [Bloom::ARCADE, gaussian, Bloom::NATURAL, ONE_PASS] {
        let mut post = PostChain::new(&gpu.device, FORMAT, FORMAT)?;
        post.add(bloom);
        let results = race(&mut [
            track.in_host_pass(bloom)?,
            track.render(bloom)?,
            track.each_frame(post, Way::HostPass(&track.scene), FORMAT, |_| ()),
            track.chain(FORMAT, |post| _ = post.add(bloom))?,
        ])?;
        println!(
            "| {:?} | {} | {} |",
            bloom.kernel,
            results[0].over(&results[1]),
            results[2].over(&results[3])
        );
    }
    Ok(())
}

fn fusing(gpu: &Gpu, track: &Track) -> Result<()> {
    let effects: [fn(&mut PostChain); 4] = [
        |post| _ = post.add(Bloom::NATURAL),
        |post| _ = post.add(ToneMap::AGX),
        |post| _ = post.add(Vignette::default()),
        |_| (),
    ];
    let alone = |(add, format): (fn(&mut PostChain), _)| {
        let mut post = PostChain::new(&gpu.device, FORMAT, format)?;
        add(&mut post);
        anyhow::Ok((post, format))
    };
    let apart =
        effects.into_iter().zip([FORMAT, FORMAT, FORMAT, SCREEN]).map(alone).collect::<Result<_>>()?;
    let results = table(vec![
        ("one pass each", track.chains(apart)?),
        ("fused", track.chain(SCREEN, |post| effects.iter().for_each(|add| add(post)))?),
    ])?;
    println!("fused ÷ one pass each: {}", results[1].over(&results[0]));
    Ok(())
}

fn pipelines(track: &Track) -> Result<()> {
    println!("\n| At 1080p | Specialised, ms | General, ms |\n|---|--:|--:|");
    let bloom = Look::default().with(Bloom::default());
    for (name, look) in
        [("The default bloom", bloom), ("`natural`", Look::natural()), ("`cinema`", Look::cinema())]
    {
        let mut all_off = look.clone();
        all_off.effects.iter_mut().for_each(|effect| effect.enabled = false);
        let compiled_as = |first: &Look| {
            let mut post = PostChain::new(&track.gpu.device, common::scenes::FORMAT, SRGB_SCREEN)?;
            post.set_look(first);
            post.compile()?;
            post.set_look(&look);
            track.chains(vec![(post, SRGB_SCREEN)])
        };
        let results = race(&mut [compiled_as(&look)?, compiled_as(&all_off)?])?;
        let [specialised, general] = [0, 1].map(|place| results[place].of(|run| run.gpu).median);
        println!("| {name} | {specialised:.2} | {general:.2} |");
    }
    Ok(())
}

fn table(contestants: Vec<(&str, Contestant<'_>)>) -> Result<Vec<Runs>> {
    let (names, mut contestants): (Vec<_>, Vec<_>) = contestants.into_iter().unzip();
    let results = race(&mut contestants)?;
    println!("\n| At 1080p | GPU, ms | CPU, ms | Reads, millions | Passes | Moved, MB | Held, MB |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for (name, runs) in names.iter().zip(&results) {
        let (gpu, cpu) = (runs.of(|run| run.gpu), runs.of(|run| run.cpu).median);
        let reads = runs.cost().passes.iter().map(|pass| pass.reads).sum::<u64>() as f64 / 1e6;
        println!("| {name} | {gpu:.1} | {cpu:.2} | {reads:.1} | {} |", cost_cells(runs.cost()));
    }
    for (name, runs) in names.iter().zip(&results).filter(|_| std::env::args().any(|arg| arg == "--passes")) {
        println!("\n{name}");
        for (index, pass) in runs.cost().passes.iter().enumerate() {
            let (time, reads) = (runs.of(|run| run.passes[index]).median, pass.reads as f64 / 1e6);
            println!("{time:9.3} ms {reads:5.1} M reads  {} {:?}", pass.label, pass.size);
        }
    }
    println!();
    Ok(results)
}
