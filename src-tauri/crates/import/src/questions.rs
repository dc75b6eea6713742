//! What would have to be guessed of a sheet's columns.

use aval_engine::Phrase;
use aval_protocol::DatesHeld;

use crate::columns::{Column, Layout};
use crate::files::unfit;
use crate::lexicon::{ImportKind, Lexicon};

/// With the option that can settle it.
pub(crate) type Question = (&'static str, Phrase);

fn about(code: &str, column: &Column) -> Question {
    ("columns", unfit(code).with("letter", column.letter()).with("header", &column.header))
}

impl Layout {
    /// A field that no column holds, without which no row could be read.
    pub(crate) fn lacks<'a>(&self, lexicon: &'a Lexicon) -> Option<&'a str> {
        if !self.mapped().any(|(_, field)| lexicon.identifies(field)) {
            return Some(lexicon.owner());
        }
        let of_kind: &[_] = match lexicon.kind {
            ImportKind::Trainings if self.is_matrix() => &[],
            ImportKind::Trainings if self.find("validUntil").is_some() => &["course"],
            ImportKind::Trainings => &["course", "completedOn"],
            // With no names, it can still say something of those who are on file.
            ImportKind::Employees
                if self.mapped().all(|(_, it)| ["employeeId", "employer", "note"].contains(&it)) =>
            {
                &["name"]
            }
            _ => &[],
        };
        let needed = lexicon.in_cells().filter(|field| lexicon.needs(field)).map(|field| field.name.as_str());
        of_kind.iter().copied().chain(needed).find(|field| self.find(field).is_none())
    }

    pub(crate) fn question(&self, lexicon: &Lexicon, dates: Option<DatesHeld>) -> Option<Question> {
        if let Some(field) = self.lacks(lexicon) {
            return Some(("columns", unfit("lacks").with("field", lexicon.label(field))));
        }
        if let Some(column) = self.columns.iter().find(|column| column.doubtful) {
            let code = if column.header.is_empty() { "unheaded" } else { "doubtful" };
            return Some(about(if column.holds("employeeId") { "vague" } else { code }, column));
        }
        let loose = ["completedOn", "validUntil", "hours", "kind", "delivery", "outcome"]
            .into_iter()
            .find_map(|field| self.find(field));
        if let Some(column) = loose.filter(|_| self.is_matrix()) {
            return Some(about("whichCourse", column));
        }
        // A course and its refresher are two certificates, and so are no clash. Nor are columns that can only object.
        let objects = |field: &str| {
            ["note", "cancelled", "examKind"].contains(&field) && lexicon.record.field(field).is_none()
        };
        let is_single = |field: &str| !objects(field) && !lexicon.is_texts(field);
        let single: Vec<_> =
            self.mapped().filter(|(it, field)| it.flag.is_none() && is_single(field)).collect();
        for (index, (column, field)) in single.iter().enumerate() {
            if let Some((twin, _)) =
                single[..index].iter().find(|it| it.1 == *field && it.0.title == column.title)
            {
                return Some((
                    "columns",
                    unfit("twice").with("first", twin.name()).with("second", column.name()),
                ));
            }
        }
        (self.has_bare_courses() && dates.is_none()).then(|| ("dates", unfit("dates")))
    }
}
