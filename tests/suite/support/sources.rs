//! The crate's own files, for the tests that hold its layout.

use std::path::Path;

/// Each file under a folder of the repository, in order: its path from the repository's root, and its text.
pub fn sources(folder: &str) -> impl Iterator<Item = (String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let entries =
        walkdir::WalkDir::new(root.join(folder)).sort_by_file_name().into_iter().map(Result::unwrap);
    entries.filter(|entry| entry.file_type().is_file()).map(move |file| {
        let path = file.path().strip_prefix(root).unwrap().to_string_lossy().replace('\\', "/");
        (path, std::fs::read_to_string(file.path()).unwrap())
    })
}
