//! Stored looks hold WGSL that may call the prelude. So `prelude.txt` lists all that it has published, and only grows.

use std::collections::BTreeSet;

use naga31::common::wgsl::TypeContext;

const PRELUDE: &str =
    concat!(include_str!("../../../shaders/prelude.wgsl"), include_str!("../../../shaders/threshold.wgsl"));

/// One line for each function, member of a struct, constant and variable, with its types.
fn signatures(wgsl: &str) -> BTreeSet<String> {
    // naga keeps no constant of an abstract type, so each constant gets a variable, which shows the type that it takes.
    let constants = wgsl.lines().filter_map(|line| line.strip_prefix("const ")?.split([' ', ':']).next());
    let variables: String = constants.map(|name| format!("var<private> const_{name} = {name};")).collect();
    let module = naga31::front::wgsl::parse_str(&(variables + wgsl)).unwrap();
    let type_name = |handle| module.to_ctx().type_to_string(handle);
    let name = |name: &Option<String>| name.clone().unwrap();
    let mut lines = BTreeSet::new();
    for (_, function) in module.functions.iter() {
        let arguments: Vec<_> = function.arguments.iter().map(|argument| type_name(argument.ty)).collect();
        let result = function.result.as_ref().map_or("()".into(), |result| type_name(result.ty));
        lines.insert(format!("fn {}({}) -> {result}", name(&function.name), arguments.join(", ")));
    }
    for (_, declared) in module.types.iter() {
        if let naga31::TypeInner::Struct { members, .. } = &declared.inner {
            let line = |member: &naga31::StructMember| {
                format!(
                    "struct {} {{ {}: {} }}",
                    name(&declared.name),
                    name(&member.name),
                    type_name(member.ty)
                )
            };
            lines.extend(members.iter().map(line));
        }
    }
    let variables = module.global_variables.iter();
    lines.extend(variables.map(|(_, it)| format!("var {}: {}", name(&it.name), type_name(it.ty))));
    lines.into_iter().map(|line| line.replace("var const_", "const ")).collect()
}

#[test]
fn the_prelude_has_exactly_what_it_has_published() {
    let published: BTreeSet<_> = include_str!("prelude.txt").lines().map(String::from).collect();
    let present = signatures(PRELUDE);
    let gone: Vec<_> = published.difference(&present).collect();
    assert!(gone.is_empty(), "stored looks may call these, so they must stay: {gone:#?}");
    let new: Vec<_> = present.difference(&published).collect();
    assert!(new.is_empty(), "these become a promise, so add them to prelude.txt: {new:#?}");
}
