//! What comes with the programs: the shipped bundle and the screens. A debug build made inside the checkout reads
//! both from there, so that an edit to them compiles nothing. Every other build carries them.

use std::borrow::Cow;
use std::path::{Component, Path};

use include_dir::{Dir, DirEntry};

#[derive(Clone, Copy)]
pub enum Folder {
    BuiltIn(&'static Dir<'static>),
    OnDisk(&'static str),
}

#[cfg(built_in)]
pub static BUNDLE: Folder = Folder::BuiltIn(&include_dir::include_dir!("$CARGO_MANIFEST_DIR/../../bundle"));
#[cfg(built_in)]
static SCREENS: Folder = Folder::BuiltIn(&include_dir::include_dir!("$OUT_DIR/screens"));

#[cfg(not(built_in))]
pub static BUNDLE: Folder = Folder::OnDisk(concat!(env!("AVAL_CHECKOUT"), "/src-tauri/bundle"));
#[cfg(not(built_in))]
static SCREENS: Folder = Folder::OnDisk(concat!(env!("AVAL_CHECKOUT"), "/ui/dist"));

/// Each text file at any depth, with its path.
pub fn files_in(folder: &'static Dir<'static>) -> Vec<(&'static Path, &'static str)> {
    let of_entry = |entry: &'static DirEntry<'static>| match entry {
        DirEntry::Dir(inner) => files_in(inner),
        DirEntry::File(file) => vec![(file.path(), file.contents_utf8().unwrap_or_default())],
    };
    folder.entries().iter().flat_map(of_entry).collect()
}

/// One file of the screens, such as `index.html`.
pub fn screen(path: &str) -> Option<Cow<'static, [u8]>> {
    let stays_inside = Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
    match SCREENS {
        Folder::BuiltIn(folder) => folder.get_file(path).map(|file| file.contents().into()),
        Folder::OnDisk(folder) if stays_inside => {
            std::fs::read(Path::new(folder).join(path)).ok().map(Cow::Owned)
        }
        Folder::OnDisk(_) => None,
    }
}
