//! Bundles as files: the shipped one, and those in a folder.

use std::fs;
use std::path::{Component, Path};
use std::sync::{Arc, LazyLock};

use aval_app::{Outcome, Problem, bundles};
use aval_engine::Bundle;
use aval_engine::bundle::Files;
use aval_protocol::BundleFiles;

use crate::text_file::{files_under, read_text};

/// The files of the bundle that came with this version of Aval, and the folder to name in their problems.
fn shipped_files() -> Result<(&'static Path, Files), String> {
    Ok(match aval_shipped::BUNDLE {
        aval_shipped::Folder::OnDisk(folder) => (Path::new(folder), read(Path::new(folder))?.files),
        aval_shipped::Folder::BuiltIn(folder) => {
            let texts = aval_shipped::files_in(folder).into_iter();
            (Path::new(""), texts.map(|(path, text)| named(path, text)).collect())
        }
    })
}

/// The error has a line for each problem.
pub(crate) fn load_shipped() -> Result<Arc<Bundle>, String> {
    static LOADED: LazyLock<Result<Arc<Bundle>, String>> =
        LazyLock::new(|| shipped_files().and_then(|(folder, files)| bundles::load(folder, &files)));
    LOADED.clone()
}

pub(crate) fn shipped() -> Outcome<Arc<Bundle>> {
    load_shipped().map_err(Problem::internal)
}

/// The shipped bundle, which is `loaded` itself if their files are the same: loading is most of a short command's time.
pub(crate) fn shipped_beside(loaded: Arc<Bundle>) -> Outcome<Arc<Bundle>> {
    if shipped_files().is_ok_and(|(_, files)| files == loaded.files) { Ok(loaded) } else { shipped() }
}

pub(crate) fn load(folder: &Path) -> Result<Arc<Bundle>, String> {
    bundles::load(folder, &read(folder)?.files)
}

/// The bundle's files under a folder, unchecked. The error names the file.
pub fn read(folder: &Path) -> Result<BundleFiles, String> {
    if !folder.join("bundle.toml").is_file() {
        return Err(format!("{}: there is no bundle.toml in this folder", folder.display()));
    }
    let read =
        |path: &std::path::PathBuf| Ok(named(path.strip_prefix(folder).unwrap_or(path), &read_text(path)?));
    let mut paths = files_under(folder, &["toml", "json", "cedar", "cedarschema"])?;
    // The files in `schemas` are for an editor, and are no part of the bundle.
    paths.retain(|path| !path.starts_with(folder.join("schemas")));
    Ok(BundleFiles { files: paths.iter().map(read).collect::<Result<_, String>>()? })
}

/// Writes a bundle's files. The folder must be new or empty, so that nobody's edits are lost.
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

/// Normalises a file's path and line endings, so that a bundle has the same hash on every platform.
fn named(path: &Path, text: &str) -> (String, String) {
    (path.to_string_lossy().replace('\\', "/"), text.replace("\r\n", "\n"))
}
