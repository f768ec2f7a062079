//! The camera's effects, one sheet for each.

use anyhow::Result;
use common::scenes::Scene;
use wgpu_bloom::*;

use super::looks::{AT_THE_DOOR, IN_THE_LOGGIA, IN_THE_ROOM, ON_THE_TERRACE};
use crate::studio::{HALF_HD, Studio};

/// Little enough glare that it hides none of the effect on show.
const CLEAN_LENS: Bloom = Bloom { strength: 0.05, ..Bloom::NATURAL };

/// The start of a look that exposes the villa's daylight well.
pub fn daylight() -> Look {
    Look::default().with(Exposure { stops: -1.0, ..Exposure::default() }).with(CLEAN_LENS)
}

pub fn run(studio: &Studio) -> Result<()> {
    exposure(studio)?;
    local_exposure(studio)?;
    starburst(studio)?;
    lens_flare(studio)?;
    lens(studio)
}

fn exposure(studio: &Studio) -> Result<()> {
    let cells = [IN_THE_ROOM, ON_THE_TERRACE].into_iter().flat_map(|time| {
        let scene = studio.villa(time, HALF_HD);
        [0.0, 0.5, 1.0].map(|auto| {
            let exposure = Exposure { auto, ..Exposure::default() };
            let look = Look::default().with(exposure).with(CLEAN_LENS).with(ToneMap::BLENDER_AGX);
            studio.shoot(studio.with_look(&look), &scene, HALF_HD, &format!("auto {auto}"))
        })
    });
    studio.sheet("exposure", 3, cells)
}

fn local_exposure(studio: &Studio) -> Result<()> {
    let look = |shadows, highlights| {
        let local = LocalExposure { shadows, highlights, ..LocalExposure::default() };
        Look::default()
            .with(Exposure { stops: 1.0, ..Exposure::default() })
            .with(CLEAN_LENS)
            .with(local)
            .with(ToneMap::BLENDER_AGX)
    };
    let cells = [(look(0.0, 0.0), "off"), (look(0.25, 0.2), "0.25 and 0.2"), (look(0.5, 0.4), "0.5 and 0.4")];
    studio.compare("local-exposure", 3, &studio.villa(IN_THE_ROOM, HALF_HD), cells)
}

fn starburst(studio: &Studio) -> Result<()> {
    // Spikes are a few pixels wide, so this is a part of a large picture.
    let scene = Region::new(&studio.scene(Scene::Harbour, [1600, 900]), [220, 130], [960, 540]);
    let plain = Starburst { reference_height: None, ..Starburst::default() };
    let cells = [
        (plain, "the default"),
        (
            Starburst { spikes: 4, angle: 45.0, length: 64.0, falloff: [1.5; 3], strength: 0.05, ..plain },
            "4 spikes, length 64",
        ),
        (Starburst { spikes: 14, falloff: [1.6; 3], strength: 0.12, ..plain }, "14 spikes, falloff 1.6"),
        (
            Starburst { spikes: 2, angle: 0.0, falloff: [1.3; 3], tint: [0.3, 1.5, 8.0], ..plain },
            "2 spikes, blue tint",
        ),
    ];
    let cell = |(starburst, caption)| {
        let look = Look::default().with(CLEAN_LENS).with(starburst).with(ToneMap::BLENDER_AGX);
        studio.shoot(studio.with_look(&look), &scene, [960, 540], caption)
    };
    studio.sheet("starburst", 2, cells.map(cell))
}

fn lens_flare(studio: &Studio) -> Result<()> {
    let cells = [
        (LensFlare { strength: 0.0, ..LensFlare::MODERN }, "no flare"),
        (LensFlare::MODERN, "modern"),
        (LensFlare::VINTAGE, "vintage"),
        (LensFlare::SCI_FI, "sci-fi"),
    ];
    let look = |flare| daylight().with(flare).with(ToneMap::BLENDER_AGX);
    let scene = studio.villa(AT_THE_DOOR, [960, 540]);
    studio.compare("lens-flare", 2, &scene, cells.map(|(flare, caption)| (look(flare), caption)))
}

/// Each is far stronger than a real lens has it, so that it shows in a small picture.
fn lens(studio: &Studio) -> Result<()> {
    let look = || daylight().with(ToneMap::BLENDER_AGX);
    let cells = [
        (look(), "none"),
        (look().with(Distortion { strength: 0.3 }), "distortion 0.3"),
        (look().with(Distortion { strength: -0.2 }), "distortion -0.2"),
        (look().with(Aberration { strength: 0.02 }), "aberration 0.02"),
        (look().with(Grain { strength: 0.12, ..Grain::default() }), "grain 0.12"),
        (look().with(Fade { color: [1.0; 3], amount: 0.5 }), "fade 0.5 to white"),
    ];
    studio.compare("lens", 3, &studio.villa(IN_THE_LOGGIA, HALF_HD), cells)
}
