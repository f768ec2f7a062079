//! The chain as Rust, to paste into a game.

use wgpu_bloom::PostChain;

use crate::links::{Links, Settings};

/// `Debug` already prints Rust, but for the names of enums.
const ENUMS: [(&str, &str); 6] = [
    ("kernel", "Kernel"),
    ("metric", "Metric"),
    ("composite", "Composite"),
    ("alpha", "Alpha"),
    ("quality", "Quality"),
    ("curve", "Curve"),
];

pub fn rust(chain: &mut PostChain, links: Links) -> String {
    let mut text = String::new();
    for id in chain.ids().filter(|id| chain.is_enabled(*id)).collect::<Vec<_>>() {
        let settings: &dyn std::fmt::Debug = match links.settings(chain, id) {
            Some(Settings::Bloom(settings)) => settings,
            Some(Settings::ToneMap(settings)) => settings,
            Some(Settings::Vignette(settings)) => settings,
            Some(Settings::Pixelate(settings)) => settings,
            Some(Settings::Crt(settings)) => settings,
            None => continue,
        };
        text += &format!("post.add({settings:?});\n");
    }
    ENUMS
        .iter()
        .fold(text, |text, (field, name)| text.replace(&format!("{field}: "), &format!("{field}: {name}::")))
}

#[cfg(test)]
mod tests {
    use wgpu_bloom::*;

    /// Runs the statements, and gives their text.
    macro_rules! run {
        ($($code:tt)*) => {{
            $($code)*
            stringify!($($code)*)
        }};
    }

    #[test]
    fn the_snippet_is_rust_that_builds_the_same_chain() {
        let format = common::scenes::FORMAT;
        let mut post = PostChain::new(&common::Gpu::new().unwrap().device, format, format).unwrap();
        let links = crate::links::Links::new(&mut post, Bloom::EMISSIVE);
        post.set_enabled(links.tone_map, true);
        let snippet = super::rust(&mut post, links);
        let compiled = run! {
            post.add(Bloom {
                kernel: Kernel::Gaussian, threshold: 10.0, knee: 0.0, limit: None, strength: 0.5,
                tint: [1.0, 1.0, 1.0], radius: 40.0, stretch: 1.0, reference_height: Some(1080.0),
                falloff: [1.5, 1.5, 1.5], metric: Metric::Luminance([0.2126, 0.7152, 0.0722]),
                composite: Composite::Add, dirt_amount: 1.0, alpha: Alpha::Keep, quality: Quality::High
            });
            post.add(ToneMap { curve: Curve::AgX, exposure: 1.0 });
        };
        assert_eq!(
            snippet.split_whitespace().collect::<String>(),
            compiled.split_whitespace().collect::<String>()
        );
    }
}
