//! The pictures that the example writes when it is given no file.

mod camera;
mod color;
mod depth;
mod edges;
mod looks;
mod stages;

use anyhow::Result;
use common::Picture;
use common::scenes::{FORMAT, Scene, lens_dirt};
use glam::Vec3;
use wgpu_bloom::*;

use crate::lit_scenes;
use crate::studio::{HALF_HD, HD, Studio};

/// The default ring, opened up for a large picture.
const RING: Bloom =
    Bloom { threshold: 0.4, strength: 1.1, radius: 11.0, reference_height: Some(720.0), ..Bloom::ARCADE };
const GLARE: Bloom = Bloom { kernel: Kernel::Glare, strength: 2.0, radius: 10.0, falloff: [1.45; 3], ..RING };

pub fn run() -> Result<()> {
    let studio = Studio::new()?;
    arcade(&studio)?;
    controls(&studio)?;
    hdr(&studio)?;
    layers(&studio)?;
    chains(&studio)?;
    fit(&studio)?;
    camera::run(&studio)?;
    color::run(&studio)?;
    depth::run(&studio)?;
    edges::run(&studio)?;
    looks::run(&studio)?;
    stages::run(&studio)?;
    lit_scenes::run(&studio)
}

fn arcade(studio: &Studio) -> Result<()> {
    for (name, scene) in [
        ("racer", Scene::Racer),
        ("vectors", Scene::Vectors),
        ("sparks", Scene::Sparks),
        ("title", Scene::Title),
        ("meadow", Scene::Meadow),
    ] {
        let scene = studio.scene(scene, HD);
        studio.save(&format!("{name}-before"), &studio.shoot(studio.chain(), &scene, HD, "")?)?;
        studio.save(&format!("{name}-after"), &studio.shoot(studio.with(Bloom::NEON), &scene, HD, "")?)?;
    }
    let adding = Bloom { composite: Composite::Add, ..Bloom::NEON };
    let cells = [Scene::Vectors, Scene::Meadow].into_iter().flat_map(|scene| {
        let scene = studio.scene(scene, HALF_HD);
        [(Bloom { strength: 0.0, ..Bloom::NEON }, "no bloom"), (Bloom::NEON, "screen"), (adding, "add")]
            .map(|(bloom, caption)| studio.shoot(studio.with(bloom), &scene, HALF_HD, caption))
    });
    studio.sheet("neon", 3, cells)
}

fn controls(studio: &Studio) -> Result<()> {
    let sheet = |name, scene, columns, cells: &[(Bloom, &str)]| {
        let scene = studio.scene(scene, HALF_HD);
        studio.sheet(
            name,
            columns,
            cells.iter().map(|(bloom, caption)| studio.shoot(studio.with(*bloom), &scene, HALF_HD, caption)),
        )
    };
    let sweep = |name, scene, label, values: [f32; 6], set: fn(f32) -> Bloom| {
        let captions = values.map(|value| format!("{label} {value}"));
        sheet(name, scene, 3, &[0, 1, 2, 3, 4, 5].map(|i| (set(values[i]), captions[i].as_str())))
    };
    sweep("strength-pulse", Scene::Title, "strength", [0.0, 0.4, 0.9, 1.8, 3.5, 0.9], |strength| Bloom {
        strength,
        ..RING
    })?;
    sweep("radius-sweep", Scene::Vectors, "radius", [0.0, 2.5, 5.0, 10.0, 20.0, 40.0], |radius| Bloom {
        radius,
        strength: 1.8,
        ..Bloom::ARCADE
    })?;
    sweep("threshold-sweep", Scene::Racer, "threshold", [0.0, 0.2, 0.4, 0.55, 0.8, 1.0], |threshold| {
        Bloom { threshold, ..RING }
    })?;

    let wide = Bloom { radius: 22.0, strength: 2.0, ..RING };
    let kernels = [
        (Kernel::Ring, "ring"),
        (Kernel::RingOnePass, "one-pass ring"),
        (Kernel::Gaussian, "gaussian"),
        (Kernel::Glare, "glare"),
    ];
    sheet("kernels", Scene::Title, 2, &kernels.map(|(kernel, caption)| (Bloom { kernel, ..wide }, caption)))?;
    let cells = [
        (wide, "plain"),
        (Bloom { knee: 1.2, ..wide }, "knee 1.2"),
        (Bloom { metric: Metric::REC_709, ..wide }, "luminance"),
        (Bloom { tint: [0.15, 0.5, 2.0], ..wide }, "blue tint"),
        (Bloom { strength: -0.9, ..wide }, "strength -0.9"),
        (Bloom { radius: 5.0, stretch: 12.0, ..wide }, "stretch 12"),
    ];
    sheet("controls", Scene::Racer, 3, &cells)
}

fn hdr(studio: &Studio) -> Result<()> {
    let shoot = |scene, size, bloom, tone_map: ToneMap, caption| {
        let mut post = studio.with(bloom);
        post.add(tone_map);
        studio.shoot(post, scene, size, caption)
    };
    let (large, small) = (studio.scene(Scene::Harbour, HD), studio.scene(Scene::Harbour, HALF_HD));
    let off = Bloom { strength: 0.0, ..Bloom::NATURAL };
    studio.save("harbour-before", &shoot(&large, HD, off, ToneMap::AGX, "")?)?;
    studio.save("harbour-after", &shoot(&large, HD, Bloom::NATURAL, ToneMap::AGX, "")?)?;

    let sheet = |name, columns, cells: &[(Bloom, &'static str)]| {
        studio.sheet(
            name,
            columns,
            cells.iter().map(|&(bloom, caption)| shoot(&small, HALF_HD, bloom, ToneMap::AGX, caption)),
        )
    };
    sheet(
        "presets",
        3,
        &[
            (off, "no bloom"),
            (Bloom::ARCADE, "arcade"),
            (Bloom::NATURAL, "natural"),
            (Bloom::EMISSIVE, "emissive"),
            (Bloom::ANAMORPHIC, "anamorphic"),
            (Bloom::BLUR, "blur"),
        ],
    )?;
    let strong = Bloom { strength: 0.3, ..Bloom::NATURAL };
    let cells = [
        (Bloom { falloff: [1.15, 1.6, 1.8], ..strong }, "halation"),
        (Bloom { limit: Some(20.0), ..strong }, "limit 20"),
        (Bloom { strength: 0.8, ..strong }, "conserve 0.8"),
        (Bloom { strength: 0.8, composite: Composite::Add, ..strong }, "add 0.8"),
    ];
    sheet("glare", 2, &cells)?;
    let qualities = [(Quality::High, "high"), (Quality::Fast, "fast")];
    studio.sheet(
        "quality",
        1,
        qualities.map(|(quality, caption)| {
            shoot(&large, HD, Bloom { quality, ..Bloom::NATURAL }, ToneMap::AGX, caption)
        }),
    )
}

fn layers(studio: &Studio) -> Result<()> {
    let gpu = &studio.gpu;
    let mut post = studio.chain();
    let bloom = post.add(Bloom { dirt_amount: 5.0, ..Bloom::NATURAL });
    post.set_lens_dirt(bloom, Some(Layer::new(&gpu.upload(&lens_dirt(), FORMAT), FORMAT)));
    post.add(ToneMap::AGX);
    studio.save("lens-dirt", &studio.shoot(post, &studio.scene(Scene::Harbour, HD), HD, "")?)?;

    // A game would draw its chosen sprites a second time. Here, the red ones are picked out.
    let title = studio.scene(Scene::Title, HALF_HD);
    let sign = gpu.download(&title)?;
    let chosen = sign.map(|pixel| if pixel.x > pixel.z && pixel.z > pixel.y { pixel } else { glam::Vec4::W });
    let mut post = studio.chain();
    let bloom = post.add(Bloom { strength: 3.0, ..GLARE });
    let everything = studio.shoot(post.clone(), &title, HALF_HD, "the whole scene");
    post.set_selective_source(bloom, Some(Layer::new(&gpu.upload(&chosen, FORMAT), FORMAT)));
    studio.sheet("selective", 2, [everything, studio.shoot(post, &title, HALF_HD, "one sprite")])?;

    // What a compositor would make of a transparent window, over a chequered desktop.
    let cut_out = gpu.upload(
        &sign.map(|pixel| if pixel.truncate().max_element() > 0.3 { pixel } else { glam::Vec4::ZERO }),
        FORMAT,
    );
    let over_desktop = |(alpha, caption)| {
        let window =
            studio.shoot(studio.with(Bloom { alpha, strength: 2.0, ..RING }), &cut_out, HALF_HD, caption)?;
        let desktop =
            |x: u32, y: u32| Vec3::splat(if (x / 20 + y / 20).is_multiple_of(2) { 0.3 } else { 0.4 });
        let shown = |pixel: glam::Vec4, under: Vec3| {
            pixel.truncate().min(Vec3::splat(pixel.w)) + under * (1.0 - pixel.w)
        };
        Ok(Picture::from_fn(HALF_HD, |x, y| shown(window[[x, y]], desktop(x, y)).extend(1.0)))
    };
    studio.sheet(
        "transparent",
        2,
        [(Alpha::Keep, "keep alpha"), (Alpha::CoverGlow, "cover glow")].map(over_desktop),
    )
}

fn chains(studio: &Studio) -> Result<()> {
    let racer = studio.scene(Scene::Racer, HD);
    let mut post = studio.with(GLARE);
    post.add(Crt::default());
    studio.save("bloom-crt", &studio.shoot(post, &racer, HD, "")?)?;

    let mut post = studio.with(GLARE);
    post.add(Vignette { strength: 0.95, ..Vignette::default() });
    studio.save("bloom-vignette", &studio.shoot(post, &racer, HD, "")?)?;

    let castle = studio.scene(Scene::Castle, HALF_HD);
    let ordered = |(place, caption)| {
        let mut post = studio.with(Bloom { strength: 1.6, radius: 24.0, threshold: 0.55, ..RING });
        post.insert(place, Pixelate { size: 8.0 });
        studio.shoot(post, &castle, HALF_HD, caption)
    };
    studio.sheet("pixelate-order", 2, [(0, "pixelate, bloom"), (1, "bloom, pixelate")].map(ordered))?;

    let mut post = studio.with(Bloom { radius: 4.0, ..Bloom::ARCADE });
    post.add(Crt::default());
    studio.save("pixel-art-crt", &studio.shoot(post, &studio.scene(Scene::Castle, [320, 180]), HD, "")?)
}

/// A 4:3 picture of 128×96 pixels, in a 16:9 window whose height is no multiple of that.
fn fit(studio: &Studio) -> Result<()> {
    let scene = Region::new(&studio.scene(Scene::Castle, [320, 180]), [56, 84], [128, 96]);
    let cell = |(scaling, fit, caption)| {
        let mut post = studio.chain();
        post.set_scaling(scaling);
        post.set_fit(fit);
        studio.shoot(post, &scene, [448, 252], caption)
    };
    let cells = [
        (Scaling::Linear, Fit::Contain, "linear"),
        (Scaling::Nearest, Fit::Contain, "nearest"),
        (Scaling::Sharp, Fit::Contain, "sharp"),
        (Scaling::Sharp, Fit::Stretch, "stretch"),
        (Scaling::Sharp, Fit::Contain, "contain"),
        (Scaling::Sharp, Fit::Integer, "integer"),
    ];
    studio.sheet("fit", 3, cells.map(cell))
}
