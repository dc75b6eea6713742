//! Where bundles come from: compiled in, or a folder.

use std::fs;
use std::path::{Component, Path};
use std::sync::{Arc, LazyLock};

use aval_engine::bundle::{Files, Problem};
use aval_engine::{Bundle, Hash, Phrase};
use include_dir::{Dir, DirEntry, include_dir};

use crate::problem::Outcome;
use crate::protocol::{BundleCheck, BundleFiles, BundleProblem, BundleView};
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
    load(folder, &read(folder)?.files)
}

/// The bundle's files under a folder, unchecked. The error names the file.
pub fn read(folder: &Path) -> Result<BundleFiles, String> {
    if !folder.join("bundle.toml").is_file() {
        return Err(format!("{}: there is no bundle.toml in this folder", folder.display()));
    }
    let read =
        |path: &std::path::PathBuf| Ok(named(path.strip_prefix(folder).unwrap_or(path), &read_text(path)?));
    let mut paths = files_under(folder, &["toml", "json", "cedar", "cedarschema"])?;
    // They are for an editor, and no part of the bundle.
    paths.retain(|path| !path.starts_with(folder.join("schemas")));
    Ok(BundleFiles { files: paths.iter().map(read).collect::<Result<_, String>>()? })
}

/// Into a new or empty folder, so that nobody's edits are lost.
pub fn write(folder: &Path, bundle: &BundleFiles) -> Result<(), String> {
    let fault = |path: &Path, what: &dyn std::fmt::Display| format!("{}: {what}", path.display());
    if fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(fault(folder, &"this folder is not empty"));
    }
    for (name, text) in &bundle.files {
        let path = folder.join(name);
        if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(fault(&path, &"it would lie outside the folder"));
        }
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| fs::write(&path, text))
            .map_err(|error| fault(&path, &error))?;
    }
    Ok(())
}

/// Every problem, or else what the bundle is.
pub fn check(bundle: &BundleFiles) -> BundleCheck {
    match Bundle::load(&bundle.files) {
        Ok(sound) => BundleCheck { bundle: Some(identity(sound.hash, &sound.files)), problems: Vec::new() },
        Err(problems) => BundleCheck {
            bundle: None,
            problems: problems
                .into_iter()
                .map(|Problem { file, line, message }| BundleProblem { file, line, message })
                .collect(),
        },
    }
}

/// Files that came in a call.
pub(crate) fn offered(files: &Files) -> Outcome<Arc<Bundle>> {
    load("".as_ref(), files).map_err(|problems| {
        crate::problem::Problem::invalid(Phrase::new("input.bundle").with("problems", problems))
    })
}

/// Without loading it.
pub(crate) fn identity(hash: Hash, files: &Files) -> BundleView {
    let manifest = files
        .get("bundle.toml")
        .and_then(|text| toml::from_str::<toml::Table>(text).ok())
        .unwrap_or_default();
    let [name, version] = ["name", "version"]
        .map(|key| manifest.get(key).and_then(|it| it.as_str()).unwrap_or_default().to_owned());
    BundleView { name, version, hash: hash.to_string() }
}

/// The same bundle has the same hash on every platform.
fn named(path: &Path, text: &str) -> (String, String) {
    (path.to_string_lossy().replace('\\', "/"), text.replace("\r\n", "\n"))
}

pub(crate) fn load(folder: &Path, files: &Files) -> Result<Arc<Bundle>, String> {
    Bundle::load(files).map(Arc::new).map_err(|problems| {
        let lines = problems.into_iter().map(|mut problem| {
            problem.file = folder.join(&problem.file).display().to_string();
            problem.to_string()
        });
        lines.collect::<Vec<_>>().join("\n")
    })
}
