//! The look that is being edited, with its history.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};
use common::scenes::Scene;
use eframe::egui::util::undoer::{Settings, Undoer};
use wgpu_bloom::{AnyEffect, Custom, Look, Lut, Scaling};

use crate::picture::RenderScale;

/// Each effect compiles shaders, so a look of thousands would hang the page.
pub const MOST_EFFECTS: usize = 32;

/// The look, and what it is shown on: all that a link holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    pub look: Look,
    pub scene: Scene,
    pub scaling: Scaling,
    pub render_scale: RenderScale,
    pub has_dirt: bool,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            look: Look::cinema(),
            scene: Scene::Harbour,
            scaling: Scaling::Linear,
            render_scale: RenderScale::Off,
            has_dirt: false,
        }
    }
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

/// Why an effect is left out of the picture for now.
#[derive(Clone, Debug, PartialEq)]
pub enum Wait {
    /// Its WGSL came from outside, and could hang the GPU.
    Consent,
    /// It names this file, of a table or of WGSL, which has not been opened.
    File(String),
}

pub struct Document {
    pub setup: Setup,
    /// The effect whose controls are open.
    pub selected: Option<usize>,
    /// Whether those controls have yet to be scrolled into view.
    pub is_selection_new: bool,
    history: Undoer<Look>,
    /// The WGSL that the user has typed, or agreed to run.
    allowed: HashSet<String>,
    /// The tables opened so far, since a look that names one may come after it.
    tables: HashMap<String, Lut>,
}

impl Document {
    pub fn new(setup: Setup) -> Self {
        // A step ends with its gesture, however long that takes.
        let never = f32::INFINITY;
        let settings = Settings { stable_time: never, auto_save_interval: never, ..Default::default() };
        let mut document = Self {
            setup: setup.clone(),
            selected: None,
            is_selection_new: false,
            history: Undoer::with_settings(settings),
            allowed: HashSet::new(),
            tables: HashMap::new(),
        };
        document.set_look(setup.look);
        document.end_step();
        document
    }

    pub fn set_look(&mut self, mut look: Look) {
        for lut in look.effects.iter_mut().filter_map(AnyEffect::get_mut::<Lut>) {
            if let Some(table) = lut.file.as_deref().and_then(|file| self.tables.get(file_name(file))) {
                lut.set_table(table);
            }
        }
        let waiting = look.effects.iter().position(|effect| self.wait(effect).is_some());
        let bloom = look.effects.iter().position(|effect| effect.kind() == "bloom");
        (self.setup.look, self.selected) = (look, waiting.or(bloom));
        self.is_selection_new = waiting.is_some();
    }

    pub fn select(&mut self, index: Option<usize>) {
        (self.selected, self.is_selection_new) = (index, index.is_some());
    }

    /// Puts an effect where a camera has it, or else last, and opens its controls.
    pub fn add(&mut self, effect: AnyEffect) -> Result<()> {
        let effects = &mut self.setup.look.effects;
        ensure!(effects.len() < MOST_EFFECTS, "the playground takes {MOST_EFFECTS} effects");
        let order = AnyEffect::built_in();
        let rank = |effect: &AnyEffect| order.iter().position(|known| known.kind() == effect.kind());
        let later = rank(&effect).and_then(|own| effects.iter().position(|other| rank(other) > Some(own)));
        let place = later.unwrap_or(effects.len());
        effects.insert(place, effect);
        self.select(Some(place));
        Ok(())
    }

    /// Whether one of the look's LUTs names this file.
    pub fn names_table(&self, name: &str) -> bool {
        self.setup.look.effects.iter().filter_map(AnyEffect::get::<Lut>).any(|lut| names(lut, name))
    }

    /// Gives a table to the LUTs that name its file; or else to the open one, an empty one or a new one.
    pub fn add_table(&mut self, name: &str, table: Lut) -> Result<()> {
        self.tables.insert(name.into(), table.clone());
        let effects = self.setup.look.effects.iter_mut().enumerate();
        let mut luts: Vec<_> =
            effects.filter_map(|(i, effect)| Some((i, effect.get_mut::<Lut>()?))).collect();
        if luts.iter().any(|(_, lut)| names(lut, name)) {
            luts.iter_mut().filter(|(_, lut)| names(lut, name)).for_each(|(_, lut)| lut.set_table(&table));
            return Ok(());
        }
        let open = luts.iter().position(|(index, _)| Some(*index) == self.selected);
        let empty = luts.iter().position(|(_, lut)| lut.file.is_none() && !has_table(lut));
        let Some((index, lut)) = open.or(empty).map(|place| luts.swap_remove(place)) else {
            return self.add(table.into());
        };
        lut.set_table(&table);
        (lut.file, lut.layout) = (None, table.layout);
        self.select(Some(index));
        Ok(())
    }

    /// Gives WGSL to the effects that name its file, or else adds it as a new one.
    pub fn add_wgsl(&mut self, name: &str, opened: Custom) -> Result<()> {
        let awaits_it = |effect: &&mut AnyEffect| awaited_wgsl(effect).map(file_name) == Some(name);
        let waiting: Vec<_> = self.setup.look.effects.iter_mut().filter(awaits_it).collect();
        if waiting.is_empty() {
            return self.add(opened.into());
        }
        for custom in waiting.into_iter().filter_map(AnyEffect::get_mut::<Custom>) {
            custom.reload(opened.wgsl())?;
            // It can be edited here, so from now on the look holds the text.
            custom.file = None;
        }
        Ok(())
    }

    pub fn allow(&mut self, wgsl: &str) {
        self.allowed.insert(wgsl.into());
    }

    pub fn wait(&self, effect: &AnyEffect) -> Option<Wait> {
        if let Some(file) = awaited_wgsl(effect) {
            return Some(Wait::File(file.into()));
        }
        if effect.get::<Custom>().is_some_and(|custom| !self.allowed.contains(custom.wgsl())) {
            return Some(Wait::Consent);
        }
        effect.get::<Lut>().filter(|lut| !has_table(lut))?.file.clone().map(Wait::File)
    }

    /// The look as it is drawn. Switching an effect off would not do: a chain compiles those too.
    pub fn shown(&self) -> Look {
        let effects = self.setup.look.effects.iter().filter(|effect| self.wait(effect).is_none());
        Look { effects: effects.cloned().collect() }
    }

    /// Makes the edits since the last call one step of the history.
    pub fn end_step(&mut self) {
        self.history.feed_state(0.0, &self.setup.look);
        self.history.add_undo(&self.setup.look);
    }

    pub fn can_undo(&self) -> bool {
        self.history.has_undo(&self.setup.look)
    }

    pub fn can_redo(&self) -> bool {
        self.history.has_redo(&self.setup.look)
    }

    pub fn undo(&mut self) {
        if let Some(look) = self.history.undo(&self.setup.look) {
            self.setup.look = look.clone();
        }
    }

    pub fn redo(&mut self) {
        if let Some(look) = self.history.redo(&self.setup.look) {
            self.setup.look = look.clone();
        }
    }
}

fn awaited_wgsl(effect: &AnyEffect) -> Option<&str> {
    effect.get::<Custom>().filter(|custom| custom.wgsl().is_empty())?.file.as_deref()
}

fn names(lut: &Lut, name: &str) -> bool {
    lut.file.as_deref().map(file_name) == Some(name)
}

/// A browser tells a file's name, and not its folder.
fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use wgpu_bloom::{Grade, Vignette};

    use super::*;

    fn document(json: &str) -> Document {
        Document::new(Setup { look: read_look(json).unwrap(), ..Setup::default() })
    }

    fn invert() -> Lut {
        Lut::from_cube("LUT_1D_SIZE 2\n1 1 1\n0 0 0").unwrap()
    }

    #[test]
    fn an_edit_after_an_undo_drops_the_redo() {
        let mut document = Document::new(Setup { look: Look::natural(), ..Setup::default() });
        document.add(Grade::NOIR.into()).unwrap();
        document.end_step();
        let graded = document.shown();
        let kinds: Vec<_> = graded.effects.iter().map(AnyEffect::kind).collect();
        assert_eq!(kinds, ["bloom", "grade", "tone-map"]);

        document.undo();
        document.end_step();
        assert_eq!((document.shown(), document.can_undo()), (Look::natural(), false));
        document.redo();
        assert_eq!(document.shown(), graded);
        document.undo();
        document.add(Vignette::default().into()).unwrap();
        document.end_step();
        assert!(!document.can_redo());
    }

    #[test]
    fn a_look_and_the_table_that_it_names_may_come_in_either_order() {
        let json = r#"{ "effects": [{ "effect": "lut", "file": "luts/invert.cube" }] }"#;
        let mut look_first = document(json);
        assert_eq!(look_first.shown(), Look::default());
        look_first.add_table("invert.cube", invert()).unwrap();

        let mut table_first = Document::new(Setup::default());
        table_first.add_table("invert.cube", invert()).unwrap();
        table_first.set_look(read_look(json).unwrap());

        let mut named = invert();
        named.file = Some("luts/invert.cube".into());
        assert_eq!(look_first.shown(), Look::default().with(named));
        assert_eq!(table_first.shown(), look_first.shown());
    }

    #[test]
    fn an_effect_waits_for_the_wgsl_that_it_names() {
        let mut document = document(
            r#"{ "effects": [{ "effect": "custom", "file": "fx/dim.wgsl", "params": { "by": 0.5 } }] }"#,
        );
        assert_eq!(document.wait(&document.setup.look.effects[0]), Some(Wait::File("fx/dim.wgsl".into())));
        let wgsl = "struct P { by: f32 } fn effect(uv: vec2f, p: P) -> vec4f { return input(uv) * p.by; }";
        document.add_wgsl("dim.wgsl", Custom::new("dim", wgsl).unwrap()).unwrap();
        document.allow(wgsl);
        let saved = document.shown().to_json().unwrap();
        assert!(
            saved.contains(wgsl) && saved.contains(r#""by":0.5"#) && document.setup.look.effects.len() == 1
        );
    }

    #[test]
    fn numbers_that_are_not_finite_do_not_fill_the_history() {
        let mut document =
            document(r#"{ "effects": [{ "effect": "bloom", "radius": "NaN", "knee": 1e99 }] }"#);
        document.end_step();
        assert!(!document.can_undo());
    }
}
