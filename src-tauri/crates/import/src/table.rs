//! The rows under the headers, without those that a report adds around them.

use std::collections::BTreeMap;

use aval_engine::{Hash, Phrase};
use aval_protocol::ImportOptions;
use chrono::NaiveDate;
use serde_json::json;

use crate::columns::{Column, Layout};
use crate::files::{Grid, Row, unfit};
use crate::lexicon::Lexicon;
use crate::meanings::{Wording, Wordings, wording};
use crate::rows::Reader;
use crate::text::fold;
use crate::{cells, dates};

/// A wording as short as this is one system's code, and may mean the opposite in another.
const LONGEST_CODE_BYTES: usize = 3;
/// More than this are no wordings, but a column that holds something else.
const MOST_WORDINGS: usize = 200;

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
        layout: Layout,
        (options, today): (ImportOptions, NaiveDate),
    ) -> Result<Self, Phrase> {
        grid.rows.drain(..layout.first.min(grid.rows.len()));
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
        let is_header =
            |column: &Column, text: &str| column.header.starts_with(text) || column.header.ends_with(text);
        rows.retain(|row| {
            let cells = || {
                read.iter().map(|(column, _)| (*column, row.get(column.index))).filter(|it| !it.1.is_empty())
            };
            !cells().all(|(column, text)| {
                text == column.header
                    || (text.len() > 3 && is_header(column, text) && column.course().is_some())
            }) && !is_total(lexicon, row, &read)
        });
        let is_listed = |text: &str| {
            !text.contains(char::is_numeric)
                && lexicon.listed(text).is_some_and(|(it, _)| lexicon.identifies(it))
        };
        let is_another = |row: &&Row| {
            row.cells.iter().take(2).any(|(_, text)| is_listed(text))
                && row.cells.iter().filter(|(_, text)| lexicon.listed(text).is_some()).count() * 2
                    > row.cells.len().max(2)
                && !row.cells.iter().any(|(_, text)| text.chars().all(char::is_numeric))
        };
        if let Some(row) = rows.iter().find(is_another) {
            return Err(unfit("secondTable").with("row", row.number));
        }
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

    /// Finds each wording that needs a person, and what has been said of it. `recalled` gives that by its key.
    pub(crate) fn learn<E: From<Phrase>>(
        &mut self,
        signature: &str,
        recalled: impl Fn(&str) -> Result<Option<String>, E>,
    ) -> Result<(), E> {
        let lexicon = self.lexicon;
        let mut worded: Vec<_> =
            self.layout.mapped().filter_map(|(it, field)| Some((it, lexicon.worded(field)?))).collect();
        // The kind comes first, since nobody need be asked about the result of a test that is no exam.
        worded.sort_by_key(|(_, field)| *field != "examKind");
        for (column, field) in worded {
            let (mut counts, mut own) = (BTreeMap::<_, usize>::new(), BTreeMap::<_, Wording>::new());
            let list =
                lexicon.spellings(field).filter(|_| lexicon.record.field(field).is_some_and(|it| it.list));
            for reader in self.readers().filter(|reader| field == "examKind" || reader.no_exam().is_none()) {
                let text = reader.cell(column).or((field == "status").then_some(""));
                let items = text.into_iter().flat_map(|text| list.map_or(vec![text], |it| it.items(text)));
                items
                    .filter(|it| !it.starts_with('#') && !dates::is_date_cell(it))
                    .for_each(|it| *counts.entry(it).or_default() += 1);
            }
            let mut counts = Vec::from_iter(counts);
            counts.sort_by_key(|(_, rows)| std::cmp::Reverse(*rows));
            let given = self.options.values.as_ref().and_then(|all| all.get(field));
            let given: BTreeMap<_, _> =
                given.into_iter().flatten().map(|(text, it)| (wording(text), it)).collect();
            for (written, rows) in counts {
                let text = wording(written);
                if let Some(same) = own.get_mut(&text) {
                    same.rows += rows;
                    continue;
                }
                if own.len() >= MOST_WORDINGS {
                    break;
                }
                let place = (text.len() <= LONGEST_CODE_BYTES).then_some((signature, column.index));
                let key =
                    format!("said:{}", Hash::of_json(&json!([lexicon.record.plural, field, text, place])));
                let (known, [sound, against]) =
                    (lexicon.meaning(field, column, written), lexicon.choices(field));
                // Nobody's word turns a wording that stops someone into one that clears them.
                let stops = !against.is_empty() && (lexicon.words.stops(written) || known.is_some());
                let choices = sound.into_iter().filter(|it| !stops || known == Some(it)).chain(against);
                let choices: Vec<_> = choices.map(str::to_owned).collect();
                let value = match given.get(&text).map(|it| it.trim().to_uppercase()) {
                    Some(value) if value.is_empty() => None,
                    Some(value) => Some(
                        choices.iter().find(|it| it.to_uppercase() == value).cloned().ok_or_else(|| {
                            unfit("meaning")
                                .with("written", written)
                                .with("value", value)
                                .with("known", &choices)
                        })?,
                    ),
                    None => recalled(&key)?.filter(|value| choices.contains(value)),
                };
                let given = given.contains_key(&text);
                if known.is_none() || value.is_some() || given {
                    let (field, column, written) = (field.to_owned(), column.name(), written.to_owned());
                    own.insert(text, Wording { field, column, written, rows, choices, value, key, given });
                }
            }
            self.wordings.0.extend((!own.is_empty()).then_some((column.index, own)));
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
    // A firm may be called Total, and a row with a number and a date is then a person's.
    let is_someones = || {
        cells().any(|(field, text)| ["employeeId", "cpf"].contains(&field) && !is_label(text))
            && cells().any(|(field, _)| lexicon.is_dated(field))
    };
    cells().all(|(field, _)| field.ends_with("hours"))
        || (cells().all(|cell| is_amount(cell) || is_label(cell.1))
            && row.cells.iter().any(|(_, text)| is_label(text))
            && !is_someones())
}
