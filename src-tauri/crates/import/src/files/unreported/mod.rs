//! A pass over a workbook for what the library does not report: a password, comments, and cells that are hidden,
//! merged or struck through.

mod ods;
mod xls;
mod xlsx;

use std::io::BufReader;

use aval_engine::Phrase;

pub(super) use self::ods::ods;
pub(super) use self::xls::xls;
pub(super) use self::xlsx::xlsx;
use super::archive::Archive;
use super::grid::{Comment, Hidden, Merge, Place};
use super::xml::{Going, Part, walk};

/// Of one sheet. They come in the workbook's order.
#[derive(Default)]
pub(crate) struct Unreported {
    pub hidden: Hidden,
    pub merges: Vec<Merge>,
    pub struck: Vec<Place>,
    pub comments: Vec<Comment>,
    /// The formulas that have none.
    pub no_result: Vec<Place>,
    /// It was not saved by a spreadsheet program, so its formulas may never have been worked out.
    pub is_scripted: bool,
}

fn walk_part(
    archive: &mut Archive<'_>,
    name: &str,
    going: Going<'_>,
    visit: impl FnMut(Part<'_>) -> Result<(), Phrase>,
) -> Result<(), Phrase> {
    archive.by_name(name).map_or(Ok(()), |part| walk(BufReader::new(part), going, visit))
}
