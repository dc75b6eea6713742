//! Where bundles come from: compiled in, or a folder.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use aval_engine::Bundle;
use aval_engine::bundle::Files;
use include_dir::{Dir, DirEntry, include_dir};

use crate::text_file::{files_under, read_text};

static SHIPPED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../agents");

pub(crate) fn shipped() -> Result<Arc<Bundle>, String> {
    static LOADED: LazyLock<Result<Arc<Bundle>, String>> =
        LazyLock::new(|| load(Path::new(""), &embedded(&SHIPPED)));
    LOADED.clone()
}

fn embedded(folder: &Dir<'_>) -> Files {
    let of_entry = |entry: &DirEntry<'_>| match entry {
        DirEntry::Dir(inner) => embedded(inner),
        DirEntry::File(file) => Files::from([named(file.path(), file.contents_utf8().unwrap_or_default())]),
    };
    folder.entries().iter().flat_map(of_entry).collect()
}

/// The error has a line for each problem, which names the file and the place.
pub(crate) fn from_folder(folder: &Path) -> Result<Arc<Bundle>, String> {
    let read =
        |path: &std::path::PathBuf| Ok(named(path.strip_prefix(folder).unwrap_or(path), &read_text(path)?));
    let paths = files_under(folder, &["toml", "json", "cedar", "cedarschema"])?;
    load(folder, &paths.iter().map(read).collect::<Result<_, String>>()?)
}

/// The same bundle has the same hash on every platform.
fn named(path: &Path, text: &str) -> (String, String) {
    (path.to_string_lossy().replace('\\', "/"), text.replace("\r\n", "\n"))
}

fn load(folder: &Path, files: &Files) -> Result<Arc<Bundle>, String> {
    Bundle::load(files).map(Arc::new).map_err(|problems| {
        let lines = problems.into_iter().map(|mut problem| {
            problem.file = folder.join(&problem.file).display().to_string();
            problem.to_string()
        });
        lines.collect::<Vec<_>>().join("\n")
    })
}
