//! Holds the constants that stand in both Rust and WGSL to each other.

/// Says that constants of some files under `shaders/` have these values, and adds the test that they do.
/// A name may be any constant expression, such as `"SIZE.x"`.
macro_rules! same_in_wgsl {
    ($($path:literal: $($name:literal => $value:expr),+;)+) => {
        #[cfg(test)]
        #[test]
        fn constants_are_the_same_in_wgsl() {
            $($(
                let in_wgsl = $crate::wgsl::constants::evaluate($crate::wgsl::wgsl!($path), $name);
                assert_eq!(in_wgsl, ($value) as f32, "`{}` in {}.wgsl", $name, $path);
            )+)+
        }
    };
}
pub(crate) use same_in_wgsl;

/// What naga makes of a constant expression in some WGSL.
#[cfg(test)]
pub(crate) fn evaluate(wgsl: &str, expression: &str) -> f32 {
    use crate::version::naga::{Expression, Literal, front};

    let declarations = super::declarations(&format!("{wgsl}\nconst RESULT: f32 = f32({expression});"));
    let module = front::wgsl::parse_str(&super::link(&["RESULT"], &[&declarations])).unwrap();
    let (_, result) = module.constants.iter().find(|(_, it)| it.name.as_deref() == Some("RESULT")).unwrap();
    match module.global_expressions[result.init] {
        Expression::Literal(Literal::F32(number)) => number,
        ref other => panic!("{expression} is {other:?}"),
    }
}
