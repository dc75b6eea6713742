//! A zip: a workbook, or a batch of XML files.

use std::io::{self, Cursor, Read};

use aval_engine::Phrase;
use aval_protocol::Spreadsheet;

use super::grid::{MOST_ROWS, broken, too_long, unfit};
use super::xml::Going;

const MOST_UNPACKED_GIGABYTES: u64 = 1;

pub(super) type Archive<'a> = zip::ZipArchive<Cursor<&'a [u8]>>;

pub(super) enum Archived<'a> {
    Workbook(Archive<'a>),
    Xml(Archive<'a>),
}

/// Checks that it unpacks within the limits: first by the sizes that it states, and then that those are true.
pub(super) fn open<'a>(file: &'a [u8], going: Going<'_>) -> Result<Archived<'a>, Phrase> {
    let mut archive = zip::ZipArchive::new(Cursor::new(file)).map_err(broken)?;
    let too_large = || unfit("unpacks").with("most", MOST_UNPACKED_GIGABYTES);
    let (mut stated, mut names) = (Vec::new(), Vec::new());
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(broken)?;
        if entry.encrypted() {
            return Err(unfit("password"));
        }
        stated.push(entry.size());
        names.push(name(&entry));
    }
    if stated.iter().fold(0_u64, |sum, size| sum.saturating_add(*size))
        > MOST_UNPACKED_GIGABYTES * 1_000_000_000
    {
        return Err(too_large());
    }
    for (index, size) in stated.into_iter().enumerate() {
        going()?;
        let mut counter = RowCounter::default();
        let unpacked = io::copy(&mut archive.by_index(index).map_err(broken)?.take(size + 1), &mut counter);
        match unpacked {
            _ if counter.rows > MOST_ROWS + 1 => return Err(too_long()),
            Ok(unpacked) if unpacked > size => return Err(too_large()),
            other => drop(other.map_err(broken)?),
        }
    }
    let is_part = |name: &String| ["mimetype", "content.xml", "[Content_Types].xml"].contains(&name.as_str());
    // A file that is passed over could be the one that says who is unfit.
    let is_unread = |name: &&String| {
        [".zip", ".csv", ".xls", ".xlsx", ".ods"].iter().any(|ending| name.to_lowercase().ends_with(ending))
    };
    match names.iter().find(is_unread) {
        _ if names.iter().any(is_part) => Ok(Archived::Workbook(archive)),
        None if names.iter().any(|name| is_xml(name)) => Ok(Archived::Xml(archive)),
        other => Err(unfit("zipped").with("name", other.or(names.first()))),
    }
}

fn name<R: Read>(entry: &zip::read::ZipFile<'_, R>) -> String {
    String::from_utf8_lossy(entry.name_raw()).into_owned()
}

fn is_xml(name: &str) -> bool {
    name.to_lowercase().ends_with(".xml") && !name.starts_with("__MACOSX/")
}

pub(super) fn each_xml(
    archive: &mut Archive<'_>,
    mut visit: impl FnMut(&str, &[u8]) -> Result<(), Phrase>,
) -> Result<(), Phrase> {
    for index in 0..archive.len() {
        let (mut entry, mut file) = (archive.by_index(index).map_err(broken)?, Vec::new());
        let name = name(&entry);
        let within = |why| unfit("within").with("name", &name).with("why", why);
        if !is_xml(&name) {
            continue;
        }
        if entry.size() > Spreadsheet::MOST_BYTES as u64 {
            return Err(within(unfit("large").with("most", Spreadsheet::MOST_MEGABYTES)));
        }
        entry.read_to_end(&mut file).map_err(broken)?;
        visit(&name, &file).map_err(within)?;
    }
    Ok(())
}

/// How a row that ends in a value is closed in XLSX, and in ODS. The longer must come last.
const ROW_ENDS: [&[u8]; 2] = [b"</c></row>", b"</table:table-cell></table:table-row>"];

/// Counts the rows that end in a value, which is far quicker than parsing them. Other rows may be missed.
#[derive(Default)]
struct RowCounter {
    rows: usize,
    /// The last bytes written, in which the end of a row may have begun.
    tail: Vec<u8>,
}

impl io::Write for RowCounter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let seen = self.tail.len();
        self.tail.extend_from_slice(bytes);
        for end in ROW_ENDS {
            let unseen = &self.tail[seen.saturating_sub(end.len() - 1)..];
            self.rows += memchr::memmem::find_iter(unseen, end).count();
        }
        self.tail.drain(..self.tail.len().saturating_sub(ROW_ENDS[1].len()));
        if self.rows > MOST_ROWS + 1 { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(bytes.len()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::{ROW_ENDS, RowCounter};

    #[test]
    fn each_row_is_counted_once_wherever_the_writes_are_cut() {
        let rows = ROW_ENDS.concat().repeat(5);
        for size in 1..=rows.len() {
            let mut counter = RowCounter::default();
            assert!(rows.chunks(size).all(|chunk| counter.write_all(chunk).is_ok()));
            assert_eq!(counter.rows, 10, "in writes of {size} bytes");
        }
    }
}
