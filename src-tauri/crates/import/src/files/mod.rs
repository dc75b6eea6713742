//! A file as sheets of text. What it is comes from its bytes, since an `.xls` is as often HTML or XML.

mod archive;
mod delimited;
mod esocial;
mod excel_2003;
mod grid;
mod html;
mod shown;
mod unreported;
mod workbook;
mod xml;

use aval_engine::Phrase;
use aval_protocol::Spreadsheet;

use self::archive::Archived;
pub(crate) use self::esocial::VOID_EVENTS;
pub use self::grid::Row;
pub(crate) use self::grid::{Grid, NO_RESULT, unfit};
pub(crate) use self::xml::Going;
use self::xml::{beginning, decoded};

const TELLING_BYTES: usize = 4096;

/// Each sheet of a workbook, or the one of any other file. `score` says how like a header a row is.
pub(crate) fn read(
    file: &[u8],
    is_of_exams: bool,
    score: impl Fn(&Row) -> usize,
    going: Going<'_>,
) -> Result<Vec<Grid>, Phrase> {
    let events = || is_of_exams.then(esocial::Events::default).ok_or_else(|| unfit("esocialKind"));
    let start = beginning(file, TELLING_BYTES).trim_start().to_lowercase();
    let has = |marks: &[&str]| marks.iter().any(|mark| start.contains(mark));
    let grid = match file {
        _ if file.len() > Spreadsheet::MOST_BYTES => {
            return Err(unfit("large").with("most", Spreadsheet::MOST_MEGABYTES));
        }
        [b'P', b'K', 3, 4, ..] => match archive::open(file, going)? {
            Archived::Workbook(mut archive) => return workbook::zipped(file, &mut archive, going),
            Archived::Xml(mut archive) => {
                let mut events = events()?;
                archive::each_xml(&mut archive, |name, file| events.add(name, &decoded(file), going))?;
                events.grid()?
            }
        },
        [0xD0, 0xCF, 0x11, 0xE0, ..] => return workbook::xls(file),
        _ if start.starts_with("mime-version:") => return Err(unfit("noTable")),
        _ if start.starts_with("%pdf") => return Err(unfit("notText")),
        _ if !start.starts_with('<') => delimited::read(file, score, going)?,
        _ if has(&["<html", "<!doctype html"]) => html::read(&decoded(file), going)?,
        _ if has(&["schemas-microsoft-com:office:spreadsheet"]) => {
            return excel_2003::read(&decoded(file), going);
        }
        _ if has(&["esocial"]) => {
            let mut events = events()?;
            events.add("", &decoded(file), going)?;
            events.grid()?
        }
        _ if start.starts_with("<?xml") && !has(&["<table>", "<table "]) => return Err(unfit("otherXml")),
        _ => html::read(&decoded(file), going)?,
    };
    Ok(vec![grid])
}
