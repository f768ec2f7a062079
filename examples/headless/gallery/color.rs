//! Grades, a lookup table and the tone curves.

use anyhow::Result;
use common::scenes::FORMAT;
use common::{Picture, srgb_decode};
use glam::{UVec3, Vec3, vec3};
use wgpu_bloom::*;

use super::camera::daylight;
use super::looks::IN_THE_LOGGIA;
use crate::studio::{HALF_HD, Studio};

/// The table's entries along each side.
const SIDE: u32 = 18;

pub fn run(studio: &Studio) -> Result<()> {
    let scene = studio.villa(IN_THE_LOGGIA, HALF_HD);

    let grades = [
        (Grade::default(), "none"),
        (Grade::WARM, "warm"),
        (Grade { temperature: 4500.0, ..Grade::default() }, "temperature 4500"),
        (Grade::TEAL_AND_ORANGE, "teal and orange"),
        (Grade::MOONLIGHT, "moonlight"),
        (Grade::NOIR, "noir"),
    ];
    let cells = grades.map(|(grade, caption)| (daylight().with(grade).with(ToneMap::BLENDER_AGX), caption));
    studio.compare("grade", 3, &scene, cells)?;

    let curves = [
        (ToneMap::AGX, "agx"),
        (ToneMap::BLENDER_AGX, "blender agx"),
        (ToneMap::NEUTRAL, "pbr neutral"),
        (ToneMap::ACES, "aces"),
        (ToneMap::ACES_FILM, "aces film"),
        (ToneMap::REINHARD, "reinhard"),
    ];
    let cells = curves.map(|(curve, caption)| (daylight().with(curve), caption));
    studio.compare("tone-curves", 3, &scene, cells)?;

    // In a Hald image red runs fastest, then green, then blue.
    let entries = (0..SIDE.pow(3)).map(|i| entry(UVec3::new(i % SIDE, i / SIDE % SIDE, i / SIDE / SIDE)));
    let table = Lut::from_hald(&entries.map(Vec3::into).collect::<Vec<_>>())?;
    let through = |amount, caption| {
        let mut lut = table.clone();
        lut.amount = amount;
        studio.shoot(
            studio.with_look(&daylight().with(ToneMap::BLENDER_AGX).with(lut)),
            &scene,
            HALF_HD,
            caption,
        )
    };
    let cells = [through(0.0, "none"), slices(studio), through(0.5, "amount 0.5"), through(1.0, "amount 1")];
    studio.sheet("lut", 2, cells)
}

/// One entry of a table for slide film that was developed in the wrong chemicals: hard reds and
/// greens, blue shadows and yellow highlights. It is sRGB-encoded, going in and coming out.
fn entry(place: UVec3) -> Vec3 {
    let color = place.as_vec3() / (SIDE - 1) as f32;
    let steep = color * color * (3.0 - 2.0 * color);
    let lifted = 1.0 - (1.0 - steep) * (1.0 - steep);
    vec3(steep.x, 0.03 + 0.97 * (0.5 * steep.y + 0.5 * lifted.y), 0.2 + 0.6 * color.z)
}

/// The table itself, as a square of red against green for each level of blue.
fn slices(studio: &Studio) -> Result<Picture> {
    const COLUMNS: u32 = 6;
    let slices = Picture::from_fn([SIDE * COLUMNS, SIDE * SIDE / COLUMNS], |x, y| {
        entry(UVec3::new(x % SIDE, y % SIDE, y / SIDE * COLUMNS + x / SIDE)).map(srgb_decode).extend(1.0)
    });
    let mut post = studio.chain();
    post.set_scaling(Scaling::Sharp);
    studio.shoot(post, &studio.gpu.upload(&slices, FORMAT), HALF_HD, "the table")
}
