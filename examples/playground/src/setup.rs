//! A look and what it is shown on: all that a link holds.

use anyhow::{Result, ensure};
use common::Range;
use common::scenes::Scene;
use wgpu_bloom::{AnyEffect, Look, Lut, Scaling};

use crate::picture::RenderScale;

/// Each effect compiles shaders, so a look of thousands would hang the page.
pub const MOST_EFFECTS: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    pub look: Look,
    pub stage: Stage,
    /// The look was shown on a file of the user's, and not on the stage's scene.
    pub had_own_image: bool,
}

/// What a look is shown on, and how.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stage {
    pub scene: Scene,
    pub scaling: Scaling,
    pub render_scale: RenderScale,
    pub has_dirt: bool,
}

impl Default for Setup {
    fn default() -> Self {
        Look::cinema().into()
    }
}

impl From<Look> for Setup {
    fn from(look: Look) -> Self {
        Self { look, stage: Stage::default(), had_own_image: false }
    }
}

impl Default for Stage {
    fn default() -> Self {
        Self {
            scene: Scene::Harbour,
            scaling: Scaling::Linear,
            render_scale: RenderScale::Off,
            has_dirt: false,
        }
    }
}

/// The ready-made look that suits a picture.
pub fn look_for(range: Range) -> Look {
    if range == Range::Hdr { Look::cinema() } else { Look::arcade() }
}

pub fn look_for_scene(scene: Scene) -> Look {
    if scene == Scene::Forge { Look::vivid() } else { look_for(scene.range()) }
}

/// Reads a look file that anyone may have written.
pub fn read_look(json: &str) -> Result<Look> {
    let mut look: Look = json.parse()?;
    let count = look.effects.len();
    ensure!(count <= MOST_EFFECTS, "it has {count} effects, and the playground takes {MOST_EFFECTS}");
    // A NaN is not equal to itself, so it would count as an edit on every frame. Saving replaces it.
    let is_finite = |effect: &AnyEffect| {
        let mut values = effect.parameters().iter().flat_map(|parameter| effect.value(&parameter.name));
        values.all(|value| value.numbers().iter().all(|number| number.is_finite()))
    };
    if !look.effects.iter().all(is_finite) {
        look = look.to_json()?.parse()?;
    }
    look.effects.iter_mut().for_each(|effect| effect.weight = effect.weight.clamp(0.0, 1.0));
    Ok(look)
}

pub fn has_table(lut: &Lut) -> bool {
    let mut emptied = lut.clone();
    emptied.set_table(&Lut::default());
    emptied != *lut
}
