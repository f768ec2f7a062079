//! The manual. Its pictures, and its links to the source, are only in the repository's `docs` folder.

/// Each page is a module, so that the README can link to it and its code is tested.
macro_rules! pages {
    ($($name:ident $file:literal)+) => {$(
        #[doc = include_str!("links.md")]
        #[doc = include_str!(concat!("../../docs/", $file, ".md"))]
        #[doc = "\n<style>.docblock img { display: none } \
            .docblock a[href^='../']:not([title]) { color: inherit; pointer-events: none }</style>"]
        pub mod $name {}
    )+};
}

pages! {
    integration "integration"
    porting "porting"
    parameters "parameters"
    chain "chain"
    camera "camera"
    depth "depth"
    colour "colour"
    edges "edges"
    looks "looks"
    shipping "shipping"
    platforms "platforms"
    playground "playground"
    files "files"
    emission "emission"
    how_bloom_works "how-bloom-works"
    accuracy "accuracy"
    performance "performance"
    architecture "architecture"
}
