//! The manual against the code. Its Rust is tested as doctests.

#[test]
fn the_wgsl_that_explains_bloom_is_quoted_from_its_shaders() {
    let shaders = concat!(
        include_str!("../../shaders/bloom/ring.wgsl"),
        include_str!("../../shaders/bloom/composite.wgsl"),
        include_str!("../../shaders/bloom/pyramid/downsample.wgsl"),
    );
    let blocks: Vec<_> = include_str!("../../docs/how-bloom-works.md").split("```wgsl").skip(1).collect();
    assert!(!blocks.is_empty());
    for (quote, _) in blocks.iter().filter_map(|block| block.split_once("```")) {
        assert!(shaders.contains(quote), "no shader has {quote}");
    }
}
