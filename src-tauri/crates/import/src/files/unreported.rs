//! A pass over a workbook for what the library does not report: passwords, and hidden and merged cells.

use std::collections::BTreeMap;
use std::io::{BufReader, Cursor, Read};

use aval_engine::Phrase;

use super::archive::Archive;
use super::grid::{Hidden, MOST_SPREAD_CELLS, Merge, broken, too_wide, unfit};
use super::xml::{Going, Part, walk};

/// Of one sheet. They come in the workbook's order.
#[derive(Default)]
pub(super) struct Unreported {
    pub hidden: Hidden,
    pub merges: Vec<Merge>,
    /// The row and column of each formula that has none.
    pub no_result: Vec<(usize, u32)>,
}

fn walk_part(
    archive: &mut Archive<'_>,
    name: &str,
    going: Going<'_>,
    visit: impl FnMut(Part<'_>) -> Result<(), Phrase>,
) -> Result<(), Phrase> {
    archive.by_name(name).map_or(Ok(()), |part| walk(BufReader::new(part), going, visit))
}

/// The row and column of a cell such as `B7`.
fn place(name: &str) -> Option<(usize, u32)> {
    let (letters, row) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
    let add = |sum: u32, letter: char| sum.checked_mul(26)?.checked_add(letter.to_digit(36)?.checked_sub(9)?);
    Some((row.parse().ok()?, letters.chars().try_fold(0, add)?.checked_sub(1)?))
}

pub(super) fn xlsx(archive: &mut Archive<'_>, going: Going<'_>) -> Result<Vec<Unreported>, Phrase> {
    let (mut targets, mut ids) = (BTreeMap::<String, String>::new(), Vec::new());
    for name in ["xl/_rels/workbook.xml.rels", "xl/workbook.xml"] {
        walk_part(archive, name, going, |part| {
            match part {
                Part::Open("Relationship", it) => {
                    targets.extend(it.get("Id").zip(it.get("Target")).map(|(id, to)| (id.into(), to.into())))
                }
                Part::Open("sheet", it) => ids.push(String::from(it.get("id").unwrap_or_default())),
                _ => {}
            }
            Ok(())
        })?;
    }
    let of_sheet = |id: String| {
        let target = targets.get(&id).ok_or_else(|| unfit("notWorkbook"))?;
        let name = format!("xl/{}", target.trim_start_matches('/').trim_start_matches("xl/"));
        archive.index_for_name(&name).ok_or_else(|| unfit("notWorkbook"))?;
        let (mut own, mut row) = (Unreported::default(), 0);
        walk_part(archive, &name, going, |part| {
            match part {
                Part::Open("row", it) => {
                    row = it.number("r").map_or(row + 1, |number| number as usize);
                    own.hidden.rows.extend(it.is_set("hidden").then_some(row..=row));
                }
                Part::Open("col", it) if it.is_set("hidden") => {
                    let [min, max] = ["min", "max"].map(|end| it.number(end).unwrap_or(1).saturating_sub(1));
                    own.hidden.columns.push(min..=max);
                }
                Part::Open("mergeCell", it) => {
                    let corners = it.get("ref").unwrap_or_default().replace('$', "");
                    let corners = corners.split_once(':').and_then(|(from, to)| place(from).zip(place(to)));
                    own.merges.extend(
                        corners.map(|(from, to)| Merge { rows: from.0..=to.0, columns: from.1..=to.1 }),
                    );
                }
                _ => {}
            }
            Ok(())
        })?;
        Ok(own)
    };
    ids.into_iter().map(of_sheet).collect()
}

/// Also refuses a file that the library could not hold: it keeps a sheet whole, blanks and all, up to its furthest value.
pub(super) fn ods(archive: &mut Archive<'_>, going: Going<'_>) -> Result<Vec<Unreported>, Phrase> {
    walk_part(archive, "META-INF/manifest.xml", going, |part| match part {
        Part::Open("encryption-data", _) => Err(unfit("password")),
        _ => Ok(()),
    })?;
    let (mut all, mut own, mut bare) = (Vec::new(), Unreported::default(), None);
    let (mut rows, mut columns, mut widest, mut earlier, mut held) = (1..=0_usize, 0_u32, 0, 0, 0_u64);
    walk_part(archive, "content.xml", going, |part| {
        match part {
            Part::Open("table", _) => (rows, columns, widest, earlier) = (1..=0, 0, 0, held),
            Part::Close("table") => all.push(std::mem::take(&mut own)),
            Part::Open(name @ ("table-row" | "table-column"), it) => {
                let is_hidden = it.get("visibility").is_some_and(|it| it != "visible");
                if name == "table-row" {
                    let count = it.number("number-rows-repeated").unwrap_or(1) as usize;
                    (rows, columns) = (rows.end() + 1..=rows.end() + count, 0);
                    own.hidden.rows.extend(is_hidden.then(|| rows.clone()));
                } else {
                    let first = columns;
                    columns =
                        columns.saturating_add(it.number("number-columns-repeated").unwrap_or(1).max(1));
                    own.hidden.columns.extend(is_hidden.then(|| first..=columns - 1));
                }
            }
            Part::Open("table-cell" | "covered-table-cell", it) => {
                let (first, has_value) = (columns, it.get("value-type").is_some());
                columns = columns.saturating_add(it.number("number-columns-repeated").unwrap_or(1));
                let spans = ["number-rows-spanned", "number-columns-spanned"];
                let spans = spans.map(|name| it.number(name).unwrap_or(1));
                own.merges.extend(Merge::spanning(*rows.start(), first, spans));
                let is_formula = it.get("formula").is_some();
                if has_value || is_formula {
                    widest = widest.max(u64::from(columns));
                    held = (*rows.end() as u64).saturating_mul(widest).saturating_add(earlier);
                }
                let is_saved = ["value", "date-value", "time-value", "boolean-value", "string-value"];
                bare = (is_formula && is_saved.iter().all(|name| it.get(name).is_none())).then_some(first);
            }
            // A result that is an empty text has a paragraph, and nothing else.
            Part::Open("p", _) => bare = None,
            Part::Close("table-cell") if let Some(first) = bare.take() => {
                own.no_result.extend(rows.clone().flat_map(|row| (first..columns).map(move |it| (row, it))))
            }
            _ => {}
        }
        if held > MOST_SPREAD_CELLS { Err(too_wide(rows.end())) } else { Ok(()) }
    })?;
    Ok(all)
}

/// The kinds of record that [MS-XLS] calls FilePass, BoundSheet8, Row, ColInfo, BOF and EOF.
const PASSWORD: u16 = 0x2F;
const SHEET: u16 = 0x85;
const ROW: u16 = 0x208;
const COLUMNS: u16 = 0x7D;
const BEGIN: u16 = 0x809;
const END: u16 = 0x0A;

/// Each record of the part that begins here, without those of a chart inside it, as its kind and its first words.
fn records(mut rest: &[u8]) -> impl Iterator<Item = (u16, [u16; 7])> {
    let word = |bytes: &[u8], at: usize| Some(u16::from_le_bytes(*bytes.get(at * 2..)?.first_chunk()?));
    let mut depth = 0;
    let next = move || {
        let (kind, (data, after)) = (word(rest, 0)?, rest.get(4..)?.split_at_checked(word(rest, 1)?.into())?);
        (rest, depth) = (after, depth + i32::from(kind == BEGIN) - i32::from(kind == END));
        (depth > 0)
            .then(|| (depth == 1).then(|| (kind, std::array::from_fn(|at| word(data, at).unwrap_or(0)))))
    };
    std::iter::from_fn(next).flatten()
}

pub(super) fn xls(file: &[u8]) -> Result<Vec<Unreported>, Phrase> {
    let (mut parts, mut stream) = (cfb::CompoundFile::open(Cursor::new(file)).map_err(broken)?, Vec::new());
    // That is how an XLSX with a password is wrapped.
    if parts.exists("EncryptedPackage") {
        return Err(unfit("password"));
    }
    let name = if parts.exists("Workbook") { "Workbook" } else { "Book" };
    parts.open_stream(name).map_err(|_| unfit("notWorkbook"))?.read_to_end(&mut stream).map_err(broken)?;
    if records(&stream).any(|(kind, _)| kind == PASSWORD) {
        return Err(unfit("password"));
    }
    let of_sheet = |(_, [low, high, ..]): (u16, [u16; 7])| {
        let (mut own, start) = (Unreported::default(), usize::from(high) << 16 | usize::from(low));
        for record in records(stream.get(start..).unwrap_or_default()) {
            match record {
                (ROW, [row, .., flags]) if flags & 0x20 != 0 => {
                    own.hidden.rows.push(usize::from(row) + 1..=usize::from(row) + 1)
                }
                (COLUMNS, [first, last, _, _, flags, ..]) if flags & 1 != 0 => {
                    own.hidden.columns.push(first.into()..=last.into())
                }
                _ => {}
            }
        }
        own
    };
    Ok(records(&stream).filter(|(kind, _)| *kind == SHEET).map(of_sheet).collect())
}
