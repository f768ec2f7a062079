use wgpu_bloom::{Bloom, Grade, Value, Vignette};

use super::*;
use crate::files::Table;
use crate::setup::read_look;

const DIM: &str = "struct P { by: f32 } fn effect(uv: vec2f, p: P) -> vec4f { return input(uv) * p.by; }";

fn document(json: &str) -> Document {
    Document::new(read_look(json).unwrap().into())
}

/// From this value at black, to black at white.
fn negative(white: f32) -> Table {
    Table::reopen(File::new("invert.cube", format!("LUT_1D_SIZE 2\n{white} 1 1\n0 0 0").into())).unwrap()
}

#[test]
fn an_edit_after_an_undo_drops_the_redo() {
    let mut document = Document::new(Look::natural().into());
    document.add(Card::new(Grade::NOIR.into())).unwrap();
    document.end_step();
    let graded = document.work.shown();
    let kinds: Vec<_> = graded.effects.iter().map(AnyEffect::kind).collect();
    assert_eq!(kinds, ["bloom", "grade", "tone-map"]);

    document.undo();
    document.end_step();
    assert_eq!((document.work.shown(), document.can_undo()), (Look::natural(), false));
    document.redo();
    assert_eq!(document.work.shown(), graded);
    document.undo();
    document.add(Card::new(Vignette::default().into())).unwrap();
    document.end_step();
    assert!(!document.can_redo());
}

#[test]
fn each_change_of_picture_is_a_step() {
    let mut document = Document::new(Setup::default());
    let edits: [fn(&mut Work); 4] = [
        |work| work.stage.has_dirt = true,
        |work| work.stage.scaling = Scaling::Lanczos,
        |work| work.show_image(File::new("photo.png", Vec::new())),
        |work| work.show_scene(Scene::Castle),
    ];
    let before = edits.map(|edit| {
        let before = document.work.clone();
        edit(&mut document.work);
        document.end_step();
        before
    });
    for work in before.iter().rev() {
        document.undo();
        assert!(document.work == *work);
    }
}

#[test]
fn a_look_and_the_file_that_it_names_may_come_in_either_order() {
    let json = r#"{ "effects": [{ "effect": "lut", "file": "luts/invert.cube" },
        { "effect": "custom", "file": "fx/dim.wgsl", "params": { "by": 0.5 } }] }"#;
    let add_parts = |document: &mut Document| {
        document.add_part("invert.cube", Part::Table(negative(1.0)), None).unwrap();
        document.add_part("dim.wgsl", Part::Wgsl(DIM.into()), None).unwrap();
    };
    let mut look_first = document(json);
    assert_eq!((look_first.work.shown(), look_first.work.caveats().len()), (Look::default(), 2));
    add_parts(&mut look_first);

    let mut parts_first = Document::new(Setup::default());
    add_parts(&mut parts_first);
    parts_first.set_look(read_look(json).unwrap());

    for Document { work, .. } in [look_first, parts_first] {
        let saved = read_look(&work.look().to_json().unwrap()).unwrap();
        let mut table = Lut::default();
        table.set_table(saved.get().unwrap());
        assert_eq!(
            (table, saved.get::<Lut>().unwrap().name.as_deref()),
            (negative(1.0).lut, Some("invert.cube"))
        );
        assert_eq!(saved.get::<Custom>().unwrap().wgsl(), DIM);
        assert_eq!(saved.effects[1].value("by"), Ok(Value::Number(0.5)));
        assert_eq!((work.cards[1].wait(), work.caveats().len()), (Some(Wait::Consent), 0));
    }
}

#[test]
fn a_file_of_the_same_name_replaces_the_first_and_keeps_the_values() {
    let mut document = Document::new(Look::default().into());
    document.add_part("invert.cube", Part::Table(negative(1.0)), None).unwrap();
    document.add_part("dim.wgsl", Part::Wgsl(DIM.into()), None).unwrap();
    document.work.cards[1].effect.set("by", 0.25).unwrap();
    document.work.cards[1].consent = Consent::Given;

    let changed = DIM.replace('*', "/");
    document.add_part("invert.cube", Part::Table(negative(0.5)), None).unwrap();
    document.add_part("dim.wgsl", Part::Wgsl(changed.clone()), None).unwrap();
    let [lut, custom] = &document.work.cards[..] else { panic!("there are more cards") };
    assert_eq!(lut.effect.get::<Lut>(), Some(&negative(0.5).lut));
    assert_eq!((custom.text(), custom.effect.value("by")), (Some(&*changed), Ok(Value::Number(0.25))));
    assert_eq!(custom.wait(), Some(Wait::Consent));
}

#[test]
fn mending_wgsl_from_outside_does_not_run_it() {
    let mut document = Document::new(Look::default().into());
    document
        .add_part("dim.wgsl", Part::Wgsl(format!("\n\n{}", DIM.replace("input", "inptu"))), None)
        .unwrap();
    let card = &mut document.work.cards[0];
    assert_eq!((card.wait(), card.fault().unwrap().line), (Some(Wait::Mending), Some(3)));
    card.set_text(DIM.into());
    document.end_step();
    assert_eq!(
        (document.work.cards[0].wait(), document.work.shown()),
        (Some(Wait::Consent), Look::default())
    );
}

#[test]
fn consent_covers_the_same_text_again_but_none_that_cross_fades_with_it() {
    let look = |wgsl: &str| Look::default().with(Custom::new("dim", wgsl).unwrap());
    let mut document = Document::new(look(DIM).into());
    document.work.cards[0].consent = Consent::Given;
    document.set_look(look(DIM));
    assert_eq!(document.work.shown(), look(DIM));
    document.set_look(look(DIM).blend(&look(&DIM.replace('*', "/")), 0.1));
    assert_eq!((document.work.cards[0].text(), document.work.shown()), (Some(DIM), Look::default()));
}

#[test]
fn a_value_s_origin_is_its_look_s() {
    let mut card = Card::new(Bloom::EMISSIVE.into());
    card.effect.set("preset", "blur").unwrap();
    for parameter in card.effect.parameters().to_vec() {
        card.effect.set(&parameter.name, card.origin.value(&parameter)).unwrap();
    }
    assert_eq!(card.effect.get(), Some(&Bloom::EMISSIVE));
}

#[test]
fn numbers_that_are_not_finite_do_not_fill_the_history() {
    let mut document = document(r#"{ "effects": [{ "effect": "bloom", "radius": "NaN", "knee": 1e99 }] }"#);
    document.end_step();
    assert!(!document.can_undo());
}

#[test]
fn a_table_of_another_name_replaces_only_one_that_asked_for_it_or_has_no_name() {
    let names = |document: &Document| -> Vec<_> {
        document.work.cards.iter().filter_map(|card| card.file_name.clone()).collect()
    };
    let mut document = Document::new(Look::default().with(negative(1.0).lut).into());
    for name in ["a.cube", "b.cube"] {
        document.add_part(name, Part::Table(negative(0.5)), None).unwrap();
    }
    assert_eq!((names(&document), document.work.cards.len()), (vec!["a.cube".into(), "b.cube".into()], 2));
    let asker = Some(document.work.cards[0].id);
    document.add_part("c.cube", Part::Table(negative(0.2)), asker).unwrap();
    assert_eq!(names(&document), ["c.cube", "b.cube"]);
}

#[test]
fn a_chosen_scaling_outlasts_a_new_picture() {
    let mut work = Work::default();
    work.stage.scaling = Scaling::Sharp;
    work.show_image(File::new("sprite.png", Vec::new()));
    work.show_scene(Scene::Meadow);
    assert_eq!(work.stage.scaling, Scaling::Sharp);
}
