//! Saves what the API exports, where a browser would.

use std::fs::{File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use aval_protocol::FilePart;

/// The files that still have parts to come. The screens can append to no other file.
#[derive(Default)]
pub struct Downloads(Mutex<Vec<(PathBuf, File)>>);

impl Downloads {
    /// Saves one part of a file, and returns the file's path. `into` is that path, for every part but the
    /// first. A PDF is opened once it is whole.
    pub fn save(&self, part: &FilePart, into: Option<PathBuf>) -> io::Result<PathBuf> {
        let mut unfinished = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (path, mut file) = match into {
            Some(path) => {
                unfinished.extract_if(.., |(own, _)| *own == path).next().ok_or(ErrorKind::NotFound)?
            }
            None => unused(Path::new(&part.name))?,
        };
        file.write_all(&part.data.0)?;
        if part.more.is_some() {
            unfinished.push((path.clone(), file));
        } else if path.extension().is_some_and(|ending| ending == "pdf") {
            // If there is no PDF viewer, the file is still saved.
            _ = open::that_detached(&path);
        }
        Ok(path)
    }
}

fn unused(name: &Path) -> io::Result<(PathBuf, File)> {
    let folder = dirs::download_dir().or_else(dirs::home_dir).ok_or(ErrorKind::NotFound)?;
    let (stem, ending) = name.file_stem().zip(name.extension()).ok_or(ErrorKind::InvalidFilename)?;
    for copy in 1..1000 {
        let number = if copy == 1 { String::new() } else { format!(" ({copy})") };
        let path = folder.join(format!("{}{number}.{}", stem.display(), ending.display()));
        match OpenOptions::new().write(true).create_new(true).open(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            opened => return Ok((path, opened?)),
        }
    }
    Err(ErrorKind::AlreadyExists.into())
}
