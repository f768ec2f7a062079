//! What a write does to the file that was there.

use std::fs;
use std::io::Write;
use std::path::Path;

use common::Picture;
use glam::Vec4;

use super::OLD;
use crate::files;

fn save(path: &Path) -> anyhow::Result<()> {
    files::save(path, files::Kind::of(path)?, &Picture::flat([2, 2], Vec4::ONE))
}

#[test]
fn a_write_that_fails_part_way_leaves_the_old_file_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("photo.png");
    fs::write(&path, OLD).unwrap();
    let result = files::replace(&path, |file| {
        file.write_all(&[0; 100_000])?;
        anyhow::bail!("the disk is full")
    });
    assert_eq!(result.unwrap_err().to_string(), "the disk is full");
    assert_eq!(fs::read(&path).unwrap(), OLD);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1, "a temporary file is left");

    // A second name for the old file shows that saving never writes into it.
    let twin = folder.path().join("twin");
    fs::hard_link(&path, &twin).unwrap();
    save(&path).unwrap();
    assert!(fs::read(twin).unwrap() == OLD && image::open(path).is_ok());
}

#[cfg(unix)]
#[test]
fn a_new_file_has_ordinary_permissions_and_an_old_one_keeps_its_own() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let [plain, path] = ["plain", "out.png"].map(|name| folder.path().join(name));
    let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    fs::write(&plain, OLD).unwrap();
    save(&path).unwrap();
    assert_eq!(mode(&path), mode(&plain));

    fs::set_permissions(&path, PermissionsExt::from_mode(0o640)).unwrap();
    save(&path).unwrap();
    assert_eq!(mode(&path), 0o640);

    fs::set_permissions(&path, PermissionsExt::from_mode(0o444)).unwrap();
    assert!(format!("{:#}", save(&path).unwrap_err()).contains("read-only"));
}

#[cfg(unix)]
#[test]
fn a_write_goes_through_a_symlink() {
    use std::os::unix::fs::symlink;

    let folder = tempfile::tempdir().unwrap();
    let [link, real, circle] = ["link.png", "real.png", "circle.png"].map(|name| folder.path().join(name));
    symlink("real.png", &link).unwrap();
    // The first time, the link leads to no file yet.
    for _ in 0..2 {
        save(&link).unwrap();
        assert!(link.is_symlink() && image::open(&real).is_ok());
        fs::write(&real, OLD).unwrap();
    }
    symlink(&circle, &circle).unwrap();
    assert!(save(&circle).is_err());
}
