//! How the crate's folders depend on each other.

use crate::support::sources;

/// A folder may import only those before it. `error` and `version` are files that all may use.
const ORDER: [&str; 12] = [
    "lighting",
    "gpu",
    "wgsl",
    "effect",
    "bloom",
    "camera",
    "color",
    "depth",
    "screen",
    "look",
    "chain",
    "bloom_pass",
];
const EFFECTS: [&str; 5] = ["bloom", "camera", "color", "depth", "screen"];
/// Outside the effects' own folders, only these may name an effect.
const MAY_NAME_EFFECTS: [&str; 3] = ["src/look/kinds.rs", "src/look/ready_made.rs", "src/bloom_pass.rs"];

/// The word after each `before` in the code. Comments are left out, since a doc's link may lead anywhere.
fn words_after<'a>(code: &'a str, before: &'a str) -> impl Iterator<Item = &'a str> {
    let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
    let rests = lines.flat_map(move |line| line.split(before).skip(1));
    rests.filter_map(|rest| rest.split(|sign: char| !sign.is_alphanumeric() && sign != '_').next())
}

#[test]
fn folders_import_one_way() {
    let place = |name: &str| ORDER.iter().position(|folder| *folder == name);
    let mut imports = 0;
    for (path, code) in sources("src") {
        let folder = path.split(['/', '.']).nth(1).unwrap();
        if ["lib", "error", "version", "manual"].contains(&folder) {
            continue;
        }
        let own_place = place(folder).unwrap_or_else(|| panic!("{folder} is missing from the order"));
        // The crate's root has every folder's names, so an import from there would hide where it leads.
        for imported in words_after(&code.replace("crate::{__choice", ""), "crate::") {
            imports += 1;
            let is_allowed = ["error", "version", "wgpu"].contains(&imported)
                || place(imported).is_some_and(|place| place <= own_place);
            assert!(is_allowed, "{path} imports `crate::{imported}`");
        }
        let may_name_effects = EFFECTS.contains(&folder) || MAY_NAME_EFFECTS.contains(&&*path);
        let shaders = words_after(&code, "wgsl!(\"").chain(words_after(&code, "shader!(\""));
        for named in words_after(&code, "crate::").chain(shaders) {
            assert!(may_name_effects || !EFFECTS.contains(&named), "{path} knows `{named}`");
        }
    }
    assert!(imports > 100);
}
