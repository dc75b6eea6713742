//! Saving what a console remembers between starts.

use std::io::{self, Write};
use std::path::Path;

/// Whole or not at all, and for its owner alone to read.
pub(crate) fn keep(path: &Path, contents: &[u8]) -> io::Result<()> {
    let folder = path.with_file_name("");
    std::fs::create_dir_all(&folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(contents)?;
    file.as_file().sync_all()?;
    Ok(file.persist(path).map(drop)?)
}
