//! What keeps a row that can be read from counting: a cancellation, a note, or a course's outcome.

use crate::asides::{COMMENTED, STRUCK};
use crate::columns::{ADDED, Column};
use crate::files::{NO_RESULT, VOID_EVENTS};
use crate::meanings;
use crate::rows::{Problem, Reader, fault};

impl<'a> Reader<'a> {
    pub(crate) fn beside(&self, field: &str) -> impl Iterator<Item = (&'a Column, &'a str)> {
        let columns = self.layout.all(field).filter(move |_| self.lexicon.record.field(field).is_none());
        columns.filter_map(|column| Some((column, self.cell(column)?)))
    }

    pub(crate) fn cancellation(&self) -> Option<&'a Column> {
        self.beside("cancelled")
            .find(|(column, _)| self.is_cancelled(column) != Some(false))
            .map(|(column, _)| column)
    }

    fn is_cancelled(&self, column: &Column) -> Option<bool> {
        Some(
            self.wordings.meaning(self.lexicon, "cancelled", column, self.row.get(column.index))?
                == meanings::YES,
        )
    }

    /// The column by which the row is cancelled, or that has a note against its owner.
    pub(crate) fn objector(&self) -> Option<&'a Column> {
        let noted = || {
            self.beside("note")
                .find(|(_, text)| [STRUCK, COMMENTED].contains(text) || self.lexicon.words.stops(text))
        };
        // A note is also typed after a name, as in "Ivo Reis (demitido)".
        let after_name = || {
            let (column, name) = self.layout.find("name").zip(self.text("name"))?;
            self.lexicon.words.stops(name.split_once(['(', '-', '*', '['])?.1).then_some(column)
        };
        self.cancellation().or_else(|| noted().map(|(column, _)| column)).or_else(after_name)
    }

    pub fn objection(&self) -> Option<Problem> {
        self.objector().map(|column| self.objected(column.index).0)
    }

    /// Why that column keeps the record out, and whether it plainly says that there is no such record.
    pub fn objected(&self, index: u32) -> (Problem, bool) {
        let (column, text) = (self.layout.columns.iter().find(|it| it.index == index), self.row.get(index));
        let (why, is_plain) = match column {
            _ if text == STRUCK => (fault("struck"), false),
            _ if text == COMMENTED => (fault("commented"), false),
            _ if text.starts_with('#') => (fault(if text == NO_RESULT { "formula" } else { "error" }), false),
            _ if let Some((_, code)) = VOID_EVENTS.iter().find(|(mark, _)| *mark == text) => {
                (fault(code), false)
            }
            Some(own) if own.header.ends_with(ADDED) => {
                (fault("heading").with("heading", text).with("letter", own.letter()), false)
            }
            Some(own) if own.holds("cancelled") && self.is_cancelled(own).is_none() => {
                (fault("maybeCancelled"), false)
            }
            Some(own) if own.holds("cancelled") => (fault("cancelled").with("column", own.name()), true),
            Some(own) if own.holds("note") || own.holds("name") => {
                (fault("noted").with("column", own.name()), false)
            }
            _ => (
                fault("notPassed").with("what", fault("value").with("value", text)),
                column.and_then(|it| self.outcome(it)) == Some(meanings::NOT_PASSED),
            ),
        };
        (self.problem(column, why), is_plain)
    }

    pub(crate) fn outcome(&self, column: &Column) -> Option<&'a str> {
        self.wordings.meaning(self.lexicon, "outcome", column, self.row.get(column.index))
    }
}
