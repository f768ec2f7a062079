//! Whole looks: the lead picture, the walk, the ready-made ones, and a blend.

use anyhow::Result;
use common::scenes::{Scene, WALK_SECONDS};
use wgpu_bloom::*;

use crate::studio::{HALF_HD, Studio};

/// Moments of the walk through the villa, in seconds.
pub const IN_THE_ROOM: f32 = 0.0;
pub const AT_THE_DOOR: f32 = 3.4;
pub const IN_THE_LOGGIA: f32 = 6.1;
pub const ON_THE_TERRACE: f32 = WALK_SECONDS;

pub fn run(studio: &Studio) -> Result<()> {
    hero(studio)?;
    walk(studio)?;
    ready_made(studio)?;
    hand_lit(studio)?;
    blend(studio)
}

/// The harbour through one curve, without bloom and with it.
fn hero(studio: &Studio) -> Result<()> {
    const SIZE: [u32; 2] = [1600, 900];
    let scene = studio.scene(Scene::Harbour, SIZE);
    let glow = Bloom {
        strength: 0.2,
        threshold: 0.5,
        knee: 1.0,
        radius: 12.0,
        composite: Composite::Add,
        ..Bloom::NATURAL
    };
    let cells = [Look::default(), Look::default().with(glow)].map(|look| {
        let post = studio.with_look(&look.with(ToneMap::ACES_FILM));
        Ok(studio.shoot(post, &scene, SIZE, "")?.crop([440, 0], [1000, 900]))
    });
    studio.sheet("hero", 2, cells)
}

/// One chain films the whole walk, so each picture has the exposure that a player would see there.
fn walk(studio: &Studio) -> Result<()> {
    const FRAMES_A_SECOND: f32 = 10.0;
    /// The frames between the pictures only feed the meter, so they can be tiny.
    const TINY: [u32; 2] = [128, 72];

    let mut post = studio.with_look(&Look::cinema());
    let mut frame = 0.0;
    let cells = [IN_THE_ROOM, AT_THE_DOOR, 4.7, 5.4, IN_THE_LOGGIA, ON_THE_TERRACE].map(|time| {
        while frame < (time * FRAMES_A_SECOND).round() {
            studio.shoot(&mut post, &studio.villa(frame / FRAMES_A_SECOND, TINY), TINY, "")?;
            post.advance(1.0 / FRAMES_A_SECOND);
            frame += 1.0;
        }
        studio.shoot(&mut post, &studio.villa(time, HALF_HD), HALF_HD, &format!("{time} s"))
    });
    studio.sheet("walk", 3, cells)
}

/// Each on the kind of scene that it is for.
fn ready_made(studio: &Studio) -> Result<()> {
    const SIZE: [u32; 2] = [960, 540];
    let cells = [
        (Look::arcade(), studio.scene(Scene::Vectors, SIZE), "arcade"),
        (Look::natural(), studio.scene(Scene::Harbour, SIZE), "natural"),
        (Look::cinema(), studio.villa(IN_THE_ROOM, SIZE), "cinema"),
        (Look::retro(), studio.scene(Scene::Castle, [320, 180]), "retro"),
    ];
    let cells =
        cells.map(|(look, scene, caption)| studio.shoot(studio.with_look(&look), &scene, SIZE, caption));
    studio.sheet("looks", 2, cells)
}

/// Emitters of 2 to 10 hardly glow in a look that is made for suns.
fn hand_lit(studio: &Studio) -> Result<()> {
    const SIZE: [u32; 2] = [960, 540];
    let scene = studio.scene(Scene::Forge, SIZE);
    let cells = [(Look::cinema(), "cinema"), (Look::vivid(), "vivid")]
        .map(|(look, caption)| studio.shoot(studio.with_look(&look), &scene, SIZE, caption));
    studio.sheet("hand-lit", 2, cells)
}

/// From day to night. The two looks share some effects, and each has some of its own.
fn blend(studio: &Studio) -> Result<()> {
    let night = Look::default()
        .with(Exposure { stops: -2.3, ..Exposure::default() })
        .with(Bloom { strength: 0.03, ..Bloom::NATURAL })
        .with(Vignette::default())
        .with(Grade::MOONLIGHT)
        .with(ToneMap::BLENDER_AGX);
    let scene = studio.villa(ON_THE_TERRACE, HALF_HD);
    let cell = |t| {
        let look = Look::cinema().blend(&night, t);
        studio.shoot(studio.with_look(&look), &scene, HALF_HD, &format!("blend {t}"))
    };
    studio.sheet("blend", 3, [0.0, 0.2, 0.4, 0.6, 0.8, 1.0].map(cell))
}
