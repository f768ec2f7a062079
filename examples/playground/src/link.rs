//! A setup as the text after an address's `#`. It is a stored format, which the manual describes.

use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use common::scenes::Scene;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use wgpu_bloom::effect::Field;
use wgpu_bloom::{Scaling, Value};

use crate::setup::{Setup, Stage, read_look};

/// The longest link, which every browser takes.
pub const MOST_CHARACTERS: usize = 32_768;
/// The longest look file in one, so that a short link cannot fill the memory.
const MOST_BYTES: usize = 4 << 20;
/// Stands in the address for a look that does not fit there.
pub const TOO_LARGE: &str = "too-large";

/// `None` if the look is too large to read back. The text may still be too long to share.
pub fn write(Setup { look, stage, had_own_image }: &Setup) -> Option<String> {
    let json = look.to_json().ok().filter(|json| json.len() <= MOST_BYTES)?;
    // A large table is packed again on every edit, so it gets the fastest level.
    let level = if json.len() > 8 * MOST_CHARACTERS { 1 } else { 9 };
    let look = URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(json.as_bytes(), level));
    let (scaling, render) = (choice("scaling", stage.scaling), choice("render", stage.render_scale));
    let dirt = if stage.has_dirt { "&dirt=on" } else { "" };
    let image = if *had_own_image { "&image=own" } else { "" };
    Some(format!("scene={}{scaling}{render}{dirt}{image}&look={look}", scene_name(stage.scene)))
}

/// A field, or nothing for its default.
fn choice<T: Field + Default + PartialEq>(name: &str, choice: T) -> String {
    match choice.to_value() {
        Value::Word(word) if choice != T::default() => format!("&{name}={word}"),
        _ => String::new(),
    }
}

/// Reads a link that anyone may have sent.
pub fn read(text: &str) -> Result<Setup> {
    ensure!(text != TOO_LARGE, "its look was too large for a link, so ask for the saved file");
    let length = text.len();
    ensure!(length <= MOST_CHARACTERS, "it has {length} characters, and the most is {MOST_CHARACTERS}");
    read_any_length(text)
}

pub fn read_any_length(text: &str) -> Result<Setup> {
    // A name that this version does not know is passed over.
    let field = |name| text.split('&').find_map(|field| field.strip_prefix(name)?.strip_prefix('='));
    let look = read_look(&unpack(field("look").context("it holds no look")?)?)?;
    let scene = match field("scene") {
        None => Stage::default().scene,
        Some(name) => (Scene::ALL.into_iter().find(|scene| scene_name(*scene) == name))
            .context("it names a scene that this playground lacks")?,
    };
    let scaling = field("scaling").map_or(Ok(Scaling::Linear), str::parse)?;
    let render_scale = field("render").and_then(|word| Field::from_value(&word.into())).unwrap_or_default();
    let stage = Stage { scene, scaling, render_scale, has_dirt: field("dirt") == Some("on") };
    Ok(Setup { look, stage, had_own_image: field("image") == Some("own") })
}

fn unpack(text: &str) -> Result<String> {
    let damaged = || anyhow!("it is damaged, or was cut short");
    let packed = URL_SAFE_NO_PAD.decode(text).map_err(|_| damaged())?;
    match decompress_to_vec_zlib_with_limit(&packed, MOST_BYTES) {
        Ok(bytes) => String::from_utf8(bytes).map_err(|_| damaged()),
        Err(error) if error.status == TINFLStatus::HasMoreOutput => {
            bail!("its look unpacks to more than {} MiB", MOST_BYTES >> 20)
        }
        Err(_) => Err(damaged()),
    }
}

fn scene_name(scene: Scene) -> String {
    format!("{scene:?}").to_lowercase()
}

#[cfg(test)]
mod tests {
    use wgpu_bloom::{Look, Vignette};

    use super::*;
    use crate::picture::RenderScale;

    fn link_to(json: &str) -> String {
        let packed = miniz_oxide::deflate::compress_to_vec_zlib(json.as_bytes(), 6);
        format!("look={}", URL_SAFE_NO_PAD.encode(packed))
    }

    #[test]
    fn a_link_that_was_sent_stays_readable() {
        let sent = "scene=castle&scaling=sharp&dirt=on&\
            look=eNqrVipLLSrOzM9TsjLUUUpNS0tNLilWsoquhrKVrJTKMtPzUktKUpV0lIpLilLz0ksylKwM9IxMa2NrAbIUFVs";
        let look = Look::default().with(Vignette { strength: 0.25, ..Vignette::default() });
        let setup = Setup {
            look,
            had_own_image: false,
            stage: Stage {
                scene: Scene::Castle,
                scaling: Scaling::Sharp,
                has_dirt: true,
                ..Stage::default()
            },
        };
        assert_eq!(read(sent).unwrap(), setup);
        assert_eq!(read(&write(&setup).unwrap()).unwrap(), setup);
    }

    #[test]
    fn a_link_holds_the_scaling_and_the_render_scale() {
        let setup = Setup {
            stage: Stage {
                scaling: Scaling::Lanczos,
                render_scale: RenderScale::TwoThirds,
                ..Stage::default()
            },
            ..Setup::default()
        };
        let link = write(&setup).unwrap();
        assert!(link.starts_with("scene=harbour&scaling=lanczos&render=67&look="), "{link}");
        assert_eq!(read(&link).unwrap(), setup);
    }

    #[test]
    fn every_scene_has_a_short_link() {
        for scene in Scene::ALL {
            let setup = Setup { stage: Stage { scene, ..Stage::default() }, ..Setup::default() };
            let link = write(&setup).unwrap();
            assert!(link.len() < 1000, "{link}");
            assert_eq!(read(&link).unwrap(), setup);
        }
    }

    #[test]
    fn damage_never_gives_another_look() {
        let link = write(&Setup::default()).unwrap();
        for place in 0..link.len() {
            assert!(read(&link[..place]).is_err(), "cut at {place}");
            for other in ["A", "_", "é", ""] {
                let damaged = read(&[&link[..place], other, &link[place + 1..]].concat());
                assert!(damaged.map_or(true, |setup| setup.look == Look::cinema()), "{other} at {place}");
            }
        }
    }

    #[test]
    fn each_limit_is_named() {
        let blooms = vec![r#"{ "effect": "bloom" }"#; 33].join(",");
        for (link, words) in [
            (format!("look={}", "A".repeat(MOST_CHARACTERS)), "the most is 32768"),
            (link_to(&" ".repeat(MOST_BYTES + 1)), "more than 4 MiB"),
            (link_to(&format!(r#"{{ "effects": [{blooms}] }}"#)), "33 effects"),
            (TOO_LARGE.into(), "saved file"),
        ] {
            let message = read(&link).unwrap_err().to_string();
            assert!(message.contains(words), "{message}");
        }
    }
}
