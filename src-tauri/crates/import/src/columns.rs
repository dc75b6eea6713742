//! A sheet's columns, and what each holds.

use aval_engine::Hash;
use serde_json::json;

use crate::lexicon::Lexicon;
use crate::text::fold;

/// Ends the header of a column that Aval adds to a sheet of rows that were left out.
pub(crate) const ADDED: &str = " (Aval)";

#[derive(Clone, Default)]
pub struct Column {
    pub index: u32,
    pub header: String,
    /// A field; `for:WORK`, which holds yes or no; `course:CODE`; or `course:CODE:field`.
    pub field: Option<String>,
    /// The column may hold something that stops someone from working, so a person must say what it holds, or drop it.
    pub doubtful: bool,
    /// A person has said what it holds.
    pub(crate) settled: bool,
    /// The status or the result that a yes in it means.
    pub(crate) flag: Option<String>,
    /// In a matrix: the kind, the hours and the delivery that its header gives its course.
    pub(crate) title: (Option<String>, Option<u32>, Option<String>),
}

pub struct Layout {
    /// The index of the first row under the header.
    pub(crate) first: usize,
    pub columns: Vec<Column>,
    pub(crate) may_shift: bool,
}

impl Column {
    pub fn letter(&self) -> String {
        let digits = std::iter::successors(Some(self.index), |rest| (rest / 26).checked_sub(1));
        digits
            .map(|rest| char::from(b'A' + (rest % 26) as u8))
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
            .collect()
    }

    /// What a message calls it.
    pub fn name(&self) -> String {
        if self.header.is_empty() { self.letter() } else { self.header.clone() }
    }

    /// The column's course, and the field if its header names one.
    pub fn course(&self) -> Option<(&str, Option<&str>)> {
        let rest = self.field.as_deref()?.strip_prefix("course:")?;
        Some(rest.split_once(':').map_or((rest, None), |(course, field)| (course, Some(field))))
    }

    pub(crate) fn holds(&self, field: &str) -> bool {
        self.field.as_deref() == Some(field)
    }
}

impl Layout {
    /// The same for every sheet with these headers.
    pub(crate) fn signature(&self, lexicon: &Lexicon) -> String {
        let own = self.columns.iter().filter(|it| !it.header.is_empty() && !it.header.ends_with(ADDED));
        let headers: Vec<_> = own.map(|column| (column.index, fold(&column.header))).collect();
        Hash::of_json(&json!([lexicon.record.plural, headers])).to_string()
    }

    pub fn find(&self, field: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.holds(field))
    }

    pub(crate) fn all(&self, field: &str) -> impl Iterator<Item = &Column> {
        self.columns.iter().filter(move |column| column.holds(field))
    }

    pub(crate) fn mapped(&self) -> impl Iterator<Item = (&Column, &str)> {
        self.columns.iter().filter_map(|column| Some((column, column.field.as_deref()?)))
    }

    pub(crate) fn is_matrix(&self) -> bool {
        self.find("course").is_none() && self.columns.iter().any(|column| column.course().is_some())
    }

    pub(crate) fn has_bare_courses(&self) -> bool {
        self.is_matrix() && self.columns.iter().filter_map(Column::course).any(|(_, field)| field.is_none())
    }
}
