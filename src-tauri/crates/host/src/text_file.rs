//! Reads a file that a person may have saved from any editor.

use std::fs::File;
use std::io::Read;
use std::path::Path;

const MOST_MEBIBYTES: u64 = 16;

/// UTF-8, or whichever Unicode encoding its byte order mark names. The error names the file.
pub fn read_text(path: &Path) -> Result<String, String> {
    let fault = |what: &dyn std::fmt::Display| format!("{}: {what}", path.display());
    let (most_bytes, mut bytes) = (MOST_MEBIBYTES << 20, Vec::new());
    let size = File::open(path).and_then(|file| file.take(most_bytes + 1).read_to_end(&mut bytes));
    if size.map_err(|error| fault(&error))? as u64 > most_bytes {
        return Err(fault(&format_args!("it is larger than {MOST_MEBIBYTES} MiB")));
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (_, _, true) => Err(fault(&"it is not valid UTF-8; save it with that encoding")),
    }
}

/// The files under a folder that have one of these extensions, in order, leaving out what is hidden.
pub(crate) fn files_under(folder: &Path, extensions: &[&str]) -> Result<Vec<std::path::PathBuf>, String> {
    let walk = walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let shown = walk
        .filter_entry(|entry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let entries = shown.collect::<Result<Vec<_>, _>>().map_err(|error| error.to_string())?;
    let wanted = |path: &Path| {
        path.extension().is_some_and(|own| extensions.iter().any(|other| own.eq_ignore_ascii_case(other)))
    };
    Ok(entries
        .into_iter()
        .filter(|entry| entry.file_type().is_file() && wanted(entry.path()))
        .map(|entry| entry.into_path())
        .collect())
}
