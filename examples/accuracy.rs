//! Measures each kernel and the starburst against its formula, and rewrites the figures and plots in docs/accuracy.md.

#[path = "../tests/suite/support/reference.rs"]
mod reference;

use std::path::Path;

use anyhow::{Context, Result};
use common::measure::{self, centroid, error, light, total};
use common::scenes::{FORMAT, Scene};
use common::{Gpu, Picture};
use glam::{DVec2, Vec3};
use wgpu_bloom::{Bloom, BloomPass, Kernel, Look, PostChain, Quality, Starburst};

const KERNELS: [(Kernel, &str); 3] =
    [(Kernel::Ring, "ring"), (Kernel::Gaussian, "gaussian"), (Kernel::Glare, "glare")];
const RADII: [f32; 7] = [4.0, 5.5, 8.0, 11.0, 16.0, 23.0, 32.0];
const MARKER: &str = "<!-- measured -->\n";

struct Meter {
    gpu: Gpu,
    pass: BloomPass,
}

impl Meter {
    fn glow(&mut self, bloom: Bloom, scene: &Picture) -> Result<Picture> {
        *self.pass.params_mut() = bloom;
        let output = self.gpu.target(scene.size(), FORMAT);
        self.gpu.submit(|encoder| self.pass.render(encoder, &self.gpu.upload(scene, FORMAT), &output))?;
        Ok(measure::minus(&self.gpu.download(&output)?, scene))
    }

    fn row(&mut self, base: Bloom, harbour: &Picture) -> Result<String> {
        let small = light([320, 180], [161, 86], [4, 4], Vec3::splat(100.0));
        let mut worst = [0.0f64; 4];
        for radius in RADII {
            let bloom = Bloom { radius, ..base };
            let (glow, exact) = (self.glow(bloom, &small)?, reference::glow(&bloom, &small));
            let size = |glow| measure::half_radius(glow, centroid(&small));
            let on_harbour = error(&self.glow(bloom, harbour)?, &reference::glow(&bloom, harbour));
            let found = [
                error(&glow, &exact),
                on_harbour,
                total(&glow) / total(&exact) - 1.0,
                size(&glow) / size(&exact) - 1.0,
            ];
            worst = [0, 1, 2, 3].map(|i| worst[i].max(found[i].abs()));
        }
        let circles: &[f64] =
            if base.kernel == Kernel::Glare { &[16.0, 32.0, 64.0, 128.0] } else { &[4.0, 8.0, 12.0] };
        let steadiness = measure::steadiness([1280, 720], circles, |scene| self.glow(base, scene))?;
        let figures = worst.into_iter().chain([steadiness.shimmer, steadiness.out_of_round]);
        Ok(figures.map(|figure| format!(" {:.1}% |", 100.0 * figure)).collect())
    }

    /// The glow of one pixel against distance. Each bar spans 64 directions.
    fn profile(&mut self, bloom: Bloom, name: &str) -> Result<String> {
        let reach = if bloom.kernel == Kernel::Glare { 300.0 } else { 40.0 };
        let scene = light([720, 720], [361, 358], [1, 1], Vec3::splat(10_000.0));
        let (glow, exact, centre) =
            (self.glow(bloom, &scene)?, reference::glow(&bloom, &scene), centroid(&scene));
        Ok(plot(
            &format!("{name}, radius {}", bloom.radius),
            reach,
            |distance| measure::sample(&exact, centre + DVec2::X * distance),
            |distance| measure::circle(&glow, centre, distance).collect(),
        ))
    }
}

/// The table of a starburst's spikes, each row the worst of many angles, and their profile.
fn starburst(gpu: &Gpu) -> Result<(String, String)> {
    const FRAME: [u32; 2] = [720, 720];
    const REACH: u32 = 300;
    let scene = light(FRAME, [361, 358], [2, 2], Vec3::splat(10_000.0));
    let (centre, view, output) = (centroid(&scene), gpu.upload(&scene, FORMAT), gpu.target(FRAME, FORMAT));
    let mut post = PostChain::new(&gpu.device, FORMAT, FORMAT)?;
    let mut table = "| Length | Error | Direction | Width (σ) |\n|--:|--:|--:|--:|\n".to_owned();
    let mut svg = String::new();
    for length in [8.0, 16.0, 32.0, 64.0] {
        let line = Starburst {
            spikes: 2,
            length,
            strength: 1.0,
            threshold: 0.0,
            knee: 0.0,
            reference_height: None,
            ..Starburst::default()
        };
        let formula = reference::spike(&line, FRAME[0]);
        let exact = |distance| total(&scene) * formula(distance);
        let (mut worst, mut glows) = ([0.0f64; 3], Vec::new());
        for angle in (0..180).step_by(7).map(f64::from) {
            post.set_look(&Look::default().with(Starburst { angle: angle as f32, ..line }));
            gpu.submit(|encoder| post.render(encoder, &view, &output))?;
            let glow = measure::minus(&gpu.download(&output)?, &scene);
            let distances = (2 * length as u32..REACH).map(f64::from);
            let cuts = distances.clone().map(|at| (at, measure::section(&glow, centre, angle, at)));
            let found = [
                cuts.clone().map(|(at, cut)| (cut.light - exact(at)).abs()).sum::<f64>()
                    / distances.map(exact).sum::<f64>(),
                cuts.clone().next_back().map_or(0.0, |(at, cut)| (cut.offset / at).atan().to_degrees().abs()),
                cuts.map(|(_, cut)| cut.width).fold(0.0, f64::max),
            ];
            worst = [0, 1, 2].map(|i| worst[i].max(found[i]));
            glows.push((angle, glow));
        }
        table +=
            &format!("| {length} | {:.1}% | {:.2}° | {:.1} px |\n", 100.0 * worst[0], worst[1], worst[2]);
        if length == Starburst::default().length {
            let across = |at| {
                glows.iter().map(|(angle, glow)| measure::section(glow, centre, *angle, at).light).collect()
            };
            svg = plot(&format!("starburst, length {length}"), REACH.into(), exact, across);
        }
    }
    Ok((table, svg))
}

/// Light against distance, on a log scale: the formula as a line, and the measurements at each
/// distance as a bar from their least to their most.
fn plot(title: &str, reach: f64, exact: impl Fn(f64) -> f64, measured: impl Fn(f64) -> Vec<f64>) -> String {
    const DECADES: f64 = 5.0;
    let peak = exact(0.0);
    let x = |distance: f64| 48.0 + 296.0 * distance / reach;
    let y = |value: f64| 40.0 - 180.0 * (value / peak).max(1e-9).log10().max(-DECADES) / DECADES;

    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='360' height='264' font-family='sans-serif' font-size='11'>\n\
         <rect width='360' height='264' fill='white'/>\n\
         <text x='48' y='20' font-size='13'>{title}: <tspan fill='#d6336c'>measured</tspan> and exact</text>\n\
         <text x='196' y='254' text-anchor='middle'>pixels from the light</text>\n"
    );
    for step in 0..=5 {
        let (level, distance) = (10f64.powi(-step), reach * f64::from(step) / 5.0);
        let (x, y) = (x(distance), y(peak * level));
        svg += &format!(
            "<path d='M48 {y:.1}H344M{x:.1} 40V220' stroke='#ddd'/><text x='42' y='{:.1}' text-anchor='end'>{level:e}</text>",
            y + 4.0
        );
        svg += &format!("<text x='{x:.1}' y='236' text-anchor='middle'>{distance}</text>\n");
    }
    let distances = |count: u16| (1..=count).map(move |i| reach * f64::from(i) / f64::from(count));
    let points: String = distances(150).map(|at| format!("{:.1},{:.1} ", x(at), y(exact(at)))).collect();
    svg += &format!("<polyline points='{points}' fill='none' stroke='black'/>\n<path d='");
    for distance in distances(40).filter(|distance| *distance > 1.5) {
        let heights = measured(distance).into_iter().map(y);
        let (top, bottom) = (heights.clone().fold(f64::MAX, f64::min), heights.fold(0.0, f64::max));
        svg += &format!("M{:.1} {top:.1}V{:.1}", x(distance), bottom + 0.1);
    }
    svg + "' stroke='#d6336c' stroke-width='4' stroke-linecap='round' opacity='0.8'/>\n</svg>\n"
}

fn main() -> Result<()> {
    let gpu = Gpu::new()?;
    let harbour = gpu.download(&Scene::Harbour.still(&gpu, [320, 180]))?;

    let mut table = format!(
        "\nAdapter: {}.\n\n| Kernel | Quality | Error, 4×4 light | Error, harbour | Energy | Size | Shimmer | Out of round |\n|---|---|--:|--:|--:|--:|--:|--:|\n",
        gpu.name()
    );
    let mut meter = Meter { pass: BloomPass::new(&gpu.device, FORMAT, FORMAT)?, gpu };
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    for (kernel, name) in KERNELS {
        let bloom = Bloom { kernel, radius: 8.0, threshold: 0.0, strength: 1.0, ..Bloom::default() };
        std::fs::write(docs.join(format!("images/profile-{name}.svg")), meter.profile(bloom, name)?)?;
        for quality in [Quality::High, Quality::Fast] {
            table += &format!(
                "| {kernel:?} | {quality:?} |{}\n",
                meter.row(Bloom { quality, ..bloom }, &harbour)?
            );
        }
    }
    let (spikes, profile) = starburst(&meter.gpu)?;
    std::fs::write(docs.join("images/profile-starburst.svg"), profile)?;
    print!("{table}\n{spikes}");

    let path = docs.join("accuracy.md");
    let text = std::fs::read_to_string(&path)?;
    let [before, _, between, _, after] =
        *text.split(MARKER).collect::<Vec<_>>().first_chunk().context("accuracy.md has lost its markers")?;
    Ok(std::fs::write(
        &path,
        [before, &format!("{table}\n"), between, &format!("\n{spikes}\n"), after].join(MARKER),
    )?)
}
