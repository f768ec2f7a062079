//! The interface of one of the crate's own pass shaders, read from its declarations alone.
//!
//! `reflect.rs` has naga parse a whole shader, and wgpu then parses it again. Most of the crate's shaders have only
//! passes, and are written in one plain way, so the first parse can be spared.
//! In a debug build, that is a tenth of the start-up time.

use super::link::{Declaration, reached_from};
use super::reflect::{Global, Pass, SCENE_DEPTH};
use super::rename::PREFIX;
use super::{Interface, Layout};
use crate::gpu::Binding;
use crate::wgpu::{FilterMode, TextureDimension};

/// `None` if the shader has a `fn effect`. Otherwise its globals must be one uniform of the type `Params`, and
/// 2D textures. A pass with several targets must return a struct named `Targets`. The `declarations`
/// have been renamed.
pub(super) fn interface(declarations: &[Declaration]) -> Option<Interface> {
    if declarations.iter().any(|declaration| own_name(declaration) == "effect") {
        return None;
    }
    let globals: Vec<_> = declarations.iter().filter(|declaration| declaration.mentions("binding")).collect();
    let mut passes = Vec::new();
    for entry_point in declarations.iter().filter(|declaration| declaration.mentions("fragment")) {
        let reached = reached_from(&entry_point.name, declarations);
        let reaches = |name: &str| reached.iter().any(|declaration| declaration.name == name);
        // A pass that filters one of its textures is given only textures that can be filtered.
        let filter = if reaches("bilinear") { FilterMode::Linear } else { FilterMode::Nearest };
        let binding = |global: &&Declaration| match reaches(&global.name) {
            false => Binding::Unused,
            true if global.mentions("uniform") => Binding::Uniform,
            true if global.mentions("texture_multisampled_2d") => Binding::Samples,
            true => Binding::Texture(TextureDimension::D2, filter),
        };
        let returned_struct = reached.iter().find(|declaration| own_name(declaration) == "Targets");
        passes.push(Pass {
            name: own_name(entry_point).into(),
            entry_point: entry_point.name.clone(),
            targets: returned_struct.map_or(1, |targets| targets.count_mentions("location")),
            reads_depth: reaches(SCENE_DEPTH),
            bindings: globals.iter().map(binding).collect(),
        });
    }
    let has_params = globals.iter().any(|global| global.mentions("uniform"));
    let layout =
        if has_params { Layout::of(&format!("{PREFIX}Params"), declarations) } else { Layout::default() };
    let global = |global: &Declaration| Global {
        name: own_name(global).into(),
        dimension: (!global.mentions("uniform")).then_some(TextureDimension::D2),
        is_depth: false,
    };
    Some(Interface { layout, globals: globals.into_iter().map(global).collect(), function: None, passes })
}

fn own_name(declaration: &Declaration) -> &str {
    declaration.name.strip_prefix(PREFIX).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::AnyEffect;
    use crate::wgsl::{declarations, link, reflect, stand_ins, validate};

    #[test]
    fn an_outline_agrees_with_nagas_reflection() {
        let shaders: Vec<_> =
            AnyEffect::built_in().iter().flat_map(|effect| effect.main().inner.shaders()).collect();
        let outlined: Vec<_> =
            shaders.iter().filter(|shader| shader.interface().function.is_none()).collect();
        assert!(outlined.len() > 10);
        for shader in outlined {
            let declarations = declarations(&(stand_ins() + &shader.0.code));
            let roots: Vec<_> = declarations.iter().map(|declaration| &*declaration.name).collect();
            let (module, info) = validate(&link(&roots, &[&declarations]), Default::default()).ok().unwrap();
            let reflected = reflect::interface(&module, &info).ok().unwrap();
            // An outline may ask for filtering that a pass does not need, and only it knows of several targets.
            let comparable = |interface: &Interface| {
                format!("{interface:?}").replace("Nearest", "Linear").replace("targets: 3", "targets: 1")
            };
            assert_eq!(comparable(shader.interface()), comparable(&reflected));
        }
    }
}
