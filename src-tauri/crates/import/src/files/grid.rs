//! A sheet as rows of text, whatever it was saved as.

use std::ops::RangeInclusive;

use aval_engine::Phrase;

pub(super) const MOST_ROWS: usize = 500_000;
const MOST_COLUMNS: u32 = 1000;
/// A few bytes can merge or repeat a cell millions of times.
pub(super) const MOST_SPREAD_CELLS: u64 = 10_000_000;
/// Cells are cut to this length, which is longer than any value that an import keeps.
const LONGEST_CELL_CHARS: usize = 1000;
/// Stands for a formula that was saved with no result. Like a spreadsheet's own errors, it reads as no value.
pub(crate) const NO_RESULT: &str = "#FORMULA!";

/// A row's number, and a column's index.
pub(crate) type Place = (usize, u32);

/// The number of a cell's row, and the text of the cell's comment.
pub(crate) type Comment = (usize, String);

/// A row that has something in it.
#[derive(Clone)]
pub struct Row {
    /// The row's number as the spreadsheet shows it.
    pub number: usize,
    /// The cells that are not blank, by column.
    pub cells: Vec<(u32, Box<str>)>,
}

/// Cells that show one value, which the first of them holds.
#[derive(Clone)]
pub(crate) struct Merge {
    pub rows: RangeInclusive<usize>,
    pub columns: RangeInclusive<u32>,
}

#[derive(Default)]
pub(crate) struct Hidden {
    pub sheet: bool,
    pub rows: Vec<RangeInclusive<usize>>,
    pub columns: Vec<RangeInclusive<u32>>,
}

#[derive(Default)]
pub(crate) struct Grid {
    pub sheet: Option<String>,
    pub rows: Vec<Row>,
    pub merges: Vec<Merge>,
    pub hidden: Hidden,
    pub struck: Vec<Place>,
    pub comments: Vec<Comment>,
    /// The formulas of each column in which all give zero.
    pub zeros: Vec<Place>,
    /// Only separators tell its columns apart, so a stray one moves the cells after it.
    pub may_shift: bool,
}

pub(crate) fn unfit(code: &str) -> Phrase {
    Phrase::new(format!("sheet.{code}"))
}

pub(super) fn too_long() -> Phrase {
    unfit("rows").with("most", MOST_ROWS)
}

pub(super) fn too_wide(row: impl serde::Serialize) -> Phrase {
    unfit("far").with("row", row).with("most", MOST_COLUMNS)
}

pub(super) fn broken(error: impl ToString) -> Phrase {
    unfit("broken").with("cause", error.to_string())
}

impl Row {
    pub fn get(&self, column: u32) -> &str {
        self.cells.binary_search_by_key(&column, |(own, _)| *own).map_or("", |index| &self.cells[index].1)
    }

    pub(crate) fn put(&mut self, column: u32, text: Box<str>) {
        match self.cells.binary_search_by_key(&column, |(own, _)| *own) {
            Ok(index) => self.cells[index].1 = text,
            Err(index) => self.cells.insert(index, (column, text)),
        }
    }
}

impl Merge {
    pub(super) fn spanning(row: usize, column: u32, [rows, columns]: [u32; 2]) -> Option<Self> {
        (rows > 1 || columns > 1).then(|| Self {
            rows: row..=row.saturating_add(rows.max(1) as usize - 1),
            columns: column..=column.saturating_add(columns.max(1) - 1),
        })
    }
}

impl Grid {
    pub(crate) fn set(&mut self, number: usize, column: u32, text: &str) -> Result<(), Phrase> {
        let text = text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}'));
        if text.is_empty() {
            return Ok(());
        }
        if column >= MOST_COLUMNS {
            return Err(too_wide(number));
        }
        let index = match self.rows.last() {
            Some(last) if last.number == number => self.rows.len() - 1,
            Some(last) if last.number > number => self.rows.partition_point(|row| row.number < number),
            _ => self.rows.len(),
        };
        if self.rows.get(index).is_none_or(|row| row.number != number) {
            self.rows.insert(index, Row { number, cells: Vec::new() });
        }
        let end = text.char_indices().nth(LONGEST_CELL_CHARS).map_or(text.len(), |(end, _)| end);
        self.rows[index].put(column, text[..end].into());
        // One more row is allowed, for the header.
        if self.rows.len() > MOST_ROWS + 1 { Err(too_long()) } else { Ok(()) }
    }

    /// Gives a merge's value to each of its cells in the columns that `wanted` picks, as the sheet shows it. A row
    /// with nothing of its own would only repeat the one above.
    pub(crate) fn spread(&mut self, wanted: impl Fn(&Merge) -> Option<Vec<u32>>) -> Result<(), Phrase> {
        let mut spread = 0;
        for (merge, columns) in self.merges.iter().filter_map(|merge| Some((merge, wanted(merge)?))) {
            let first = self.rows.partition_point(|row| row.number < *merge.rows.start());
            let own = self.rows.get(first).filter(|row| row.number == *merge.rows.start());
            let text: Box<str> = own.map_or("", |row| row.get(*merge.columns.start())).into();
            let rows = self.rows[first..].iter_mut().take_while(|row| merge.rows.contains(&row.number));
            for row in rows.filter(|_| !text.is_empty()) {
                spread += (columns.len() * text.len().div_ceil(32)).max(1) as u64;
                if spread > MOST_SPREAD_CELLS {
                    return Err(too_wide(row.number));
                }
                columns.iter().for_each(|column| row.put(*column, text.clone()));
            }
        }
        Ok(())
    }
}
