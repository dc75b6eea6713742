//! The repository's own fixtures and bundle.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use aval_engine::Bundle;
use serde_json::Value;

pub const NOW: &str = "2026-09-10T08:00:00-03:00";

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().to_owned()
}

pub fn fixture(path: &str) -> String {
    root().join("fixtures").join(path).display().to_string()
}

pub fn site() -> Value {
    serde_json::from_slice(&std::fs::read(fixture("scenarios/site.json")).unwrap()).unwrap()
}

pub fn files(folder: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path)
}

/// A copy of the shipped bundle, with each `(file, old, new)` replaced.
pub fn edited_bundle(edits: &[(&str, &str, &str)]) -> tempfile::TempDir {
    let (shipped, copy) = (shipped_folder(), tempfile::tempdir().unwrap());
    for path in files(&shipped) {
        let target = copy.path().join(path.strip_prefix(&shipped).unwrap());
        std::fs::create_dir_all(target.parent().unwrap()).unwrap();
        std::fs::copy(path, target).unwrap();
    }
    for (file, old, new) in edits {
        let text = std::fs::read_to_string(copy.path().join(file)).unwrap_or_default();
        assert!(text.contains(old), "{file} has no {old}");
        std::fs::write(copy.path().join(file), text.replacen(old, new, 1)).unwrap();
    }
    copy
}

pub static SHIPPED: LazyLock<Arc<Bundle>> = LazyLock::new(|| load(&shipped_folder()));

pub fn load(folder: &Path) -> Arc<Bundle> {
    try_load(folder).unwrap()
}

/// The error has a line for each problem.
pub fn try_load(folder: &Path) -> Result<Arc<Bundle>, String> {
    let read = |path: PathBuf| {
        (path.strip_prefix(folder).unwrap().display().to_string(), std::fs::read_to_string(path).unwrap())
    };
    aval_app::bundles::load(folder, &files(folder).map(read).collect())
}

pub fn shipped_folder() -> PathBuf {
    root().join("src-tauri/bundle")
}
