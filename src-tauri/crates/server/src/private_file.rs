//! Saving what a console remembers between starts.

use std::io::{self, Write};
use std::path::Path;

/// Writes a file whole or not at all, so that only this user can read it.
pub(crate) fn keep(path: &Path, contents: &[u8]) -> io::Result<()> {
    let folder = path.with_file_name("");
    std::fs::create_dir_all(&folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(contents)?;
    file.as_file().sync_all()?;
    Ok(file.persist(path).map(drop)?)
}
