//! The rows under the headers, without those that a report adds around them.

use aval_engine::Phrase;
use aval_protocol::ImportOptions;
use chrono::NaiveDate;

use crate::cells;
use crate::columns::{Column, Layout};
use crate::files::{Grid, NO_RESULT, Row, unfit};
use crate::lexicon::Lexicon;
use crate::meanings::Wordings;
use crate::rows::Reader;
use crate::text::fold;

pub struct Rows<'a> {
    pub(crate) lexicon: &'a Lexicon,
    pub(crate) layout: Layout,
    pub(crate) options: ImportOptions,
    pub(crate) wordings: Wordings,
    pub(crate) rows: Vec<Row>,
    today: NaiveDate,
}

impl<'a> Rows<'a> {
    pub(crate) fn of(
        lexicon: &'a Lexicon,
        grid: &mut Grid,
        mut layout: Layout,
        (options, today): (ImportOptions, NaiveDate),
    ) -> Result<Self, Phrase> {
        // A formula that gives zero throughout has found no expiry, which is not to say that there is none.
        for (row, index) in std::mem::take(&mut grid.zeros) {
            if layout.mapped().any(|(it, field)| it.index == index && field.ends_with("validUntil")) {
                grid.set(row, index, NO_RESULT)?;
            }
        }
        let top: Vec<_> = grid.rows.drain(..layout.first.min(grid.rows.len())).collect();
        layout.add_asides(lexicon, grid, &top);
        layout.correct(lexicon, &options)?;
        let whose: Vec<_> = layout.mapped().filter(|(_, it)| lexicon.identifies(it)).map(|it| it.0).collect();
        grid.spread(|merge| {
            let own = layout.columns.iter().map(|it| it.index).filter(|index| merge.columns.contains(index));
            // One that runs across the table from where a person is named is the title of a section.
            let is_title = whose.iter().any(|column| merge.columns.contains(&column.index));
            Some(own.take(if is_title { 1 } else { usize::MAX }).collect())
        })?;
        let mut rows = std::mem::take(&mut grid.rows);
        // A report repeats its header on each page, and may have notes that lie in no column of ours.
        let read: Vec<_> = layout.mapped().filter(|(_, field)| *field != "note").collect();
        let is_above = |(at, text): &(u32, Box<str>)| top.iter().any(|own| own.get(*at) == &**text);
        let is_new = |cell: &(u32, Box<str>)| !is_above(cell) && lexicon.recognise(&cell.1).is_some();
        let is_unread = |row: &Row| {
            let own = |(at, _): &&(u32, Box<str>)| read.iter().any(|(column, _)| column.index == *at);
            row.cells.iter().filter(own).all(is_above)
        };
        let repeats = |row: &Row| whose.iter().any(|it| row.get(it.index) == it.header);
        if let Some(row) =
            rows.iter().find(|row| (repeats(row) || lexicon.is_header(row)) && row.cells.iter().any(is_new))
        {
            return Err(unfit("secondTable").with("row", row.number));
        }
        rows.retain(|row| !is_unread(row) && !is_total(lexicon, row, &read));
        Ok(Self { lexicon, layout, options, wordings: Wordings::default(), rows, today })
    }

    pub(crate) fn check_order_of_dates(&self) -> Result<(), Phrase> {
        let lexicon = self.lexicon;
        let dated: Vec<_> = self.layout.mapped().filter(|(_, field)| lexicon.is_dated(field)).collect();
        let cells = || {
            self.rows.iter().flat_map(|row| dated.iter().map(move |(it, _)| (row.number, row.get(it.index))))
        };
        if !cells().any(|(_, text)| matches!(lexicon.readings(text), (Some(_), None)))
            && let Some((row, _)) = cells().find(|(_, text)| lexicon.looks_reversed(text))
        {
            return Err(unfit(&format!("not{:?}", lexicon.date_order)).with("row", row));
        }
        Ok(())
    }

    pub(crate) fn reader<'r>(&'r self, row: &'r Row) -> Reader<'r> {
        let Self { lexicon, layout, options, wordings, today, .. } = self;
        Reader { lexicon, layout, options, wordings, today: *today, row }
    }

    pub fn readers(&self) -> impl ExactSizeIterator<Item = Reader<'_>> {
        self.rows.iter().map(|row| self.reader(row))
    }

    /// Frees each row once it has been read, so that a large sheet is not held twice. Rows that may be wanted for
    /// mending are kept.
    pub fn drain<E>(&mut self, mut take: impl FnMut(&Reader<'_>) -> Result<(), E>) -> Result<(), E> {
        if self.options.left_out.is_some() {
            return self.readers().try_for_each(|reader| take(&reader));
        }
        std::mem::take(&mut self.rows).into_iter().try_for_each(|row| take(&self.reader(&row)))
    }
}

/// A line of totals, or a page's foot: a word for one and nothing but amounts beside it, or only a sum of hours.
fn is_total(lexicon: &Lexicon, row: &Row, read: &[(&Column, &str)]) -> bool {
    let cells =
        || read.iter().map(|(column, field)| (*field, row.get(column.index))).filter(|it| !it.1.is_empty());
    let is_label =
        |text: &str| text.starts_with(char::is_alphabetic) && lexicon.words.totals.fit(&fold(text));
    let is_amount = |(field, text): (&str, &str)| {
        let is_date = lexicon.is_dated(field) && lexicon.readings(text).0.is_some();
        !is_date
            && lexicon.worded(field).is_none()
            && cells::hours(text, |_| true).or(cells::number(text)).is_some()
    };
    // A firm or a person may be called Total, and a row with a number is then a person's.
    let is_someones = || {
        cells().any(|(field, text)| ["employeeId", "cpf"].contains(&field) && !is_label(text))
            && cells().any(|(field, text)| lexicon.is_dated(field) || (field == "name" && is_label(text)))
    };
    cells().all(|(field, _)| field.ends_with("hours"))
        || (cells().all(|cell| is_amount(cell) || is_label(cell.1))
            && row.cells.iter().any(|(_, text)| is_label(text))
            && !is_someones())
}
