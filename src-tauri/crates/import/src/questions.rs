//! What would have to be guessed of a sheet's columns.

use aval_engine::Phrase;
use aval_protocol::DatesHeld;

use crate::columns::{ADDED, Column, Layout};
use crate::dates::is_no_date;
use crate::files::{Row, unfit};
use crate::lexicon::{ImportKind, Lexicon};
use crate::text::fold;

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

    /// Whether each column is in doubt. One that would be dropped is, if it may stop someone whose row `clears` them.
    pub(crate) fn doubts(&self, lexicon: &Lexicon, rows: &[Row], clears: impl Fn(&Row) -> bool) -> Vec<bool> {
        let words = &lexicon.words;
        let lacks_status = lexicon.kind == ImportKind::Employees && self.find("status").is_none();
        let is_doubtful = |column: &Column| {
            let cells = || {
                let all = rows.iter().map(|row| (row, row.get(column.index)));
                all.filter(|(_, it)| !words.is_nothing(it) && !is_no_date(it) && *it != column.header)
            };
            let is_letters = lacks_status
                && cells().all(|(_, it)| it.len() == 1)
                && cells().any(|(_, it)| words.stop_letters.has(&fold(it)));
            let by_header = is_letters || words.stop_headers.fit(&fold(&column.header));
            // A plain "Status" beside the result often says only that the person is active, or that the exam was done.
            let is_spare = lexicon.listed(&column.header).is_some_and(|(field, _)| field == "result");
            let is_idle = |text: &str| {
                let folded = fold(text);
                is_spare && (lexicon.statuses.get(&folded) == Some("ACTIVE") || words.passed.fit(&folded))
            };
            let stops = |text: &str| {
                if by_header {
                    !is_idle(text)
                } else {
                    text.chars().any(char::is_alphabetic)
                        && (words.stops(text) || words.tests.fit(&fold(text)))
                }
            };
            // A zero or a blank under "Ativo" says as much as a word would.
            let by_absence = lacks_status
                && by_header
                && lexicon.flagged(&column.header).is_some_and(|it| it.0 == "ACTIVE");
            let has_zeros = by_header && rows.iter().any(|row| row.get(column.index) == "0" && clears(row));
            by_absence || has_zeros || cells().any(|(row, text)| stops(text) && clears(row))
        };
        let is_dropped =
            |column: &Column| column.field.is_none() && !column.settled && !column.header.ends_with(ADDED);
        let vague = self.vague_number(lexicon, rows).map(|column| column.index);
        self.columns
            .iter()
            .map(|it| it.doubtful || vague == Some(it.index) || (is_dropped(it) && is_doubtful(it)))
            .collect()
    }

    /// A vague header, such as "ID", may be over a counter or a system's own key.
    fn vague_number(&self, lexicon: &Lexicon, rows: &[Row]) -> Option<&Column> {
        let own = self.find("employeeId").filter(|own| !own.settled && own.header != "employeeId")?;
        lexicon.listed(&own.header).filter(|(_, weak)| *weak)?;
        let dropped = || {
            self.columns.iter().filter(|it| it.field.is_none() && !it.settled && !it.header.ends_with(ADDED))
        };
        let has_digits =
            |column: &&Column| rows.iter().any(|row| row.get(column.index).contains(char::is_numeric));
        let is_rival =
            |column: &Column| lexicon.words.numbers.fit(&lexicon.words.of_header(&column.header).join(" "));
        let mut numbers: Vec<_> = rows.iter().map(|row| row.get(own.index).parse::<u64>().ok()).collect();
        numbers.dedup();
        let counts = numbers.len() > 1
            && numbers
                .windows(2)
                .all(|it| it[0].is_some() && it[0].and_then(|it| it.checked_add(1)) == it[1]);
        let is_numbers =
            |column: &Column| rows.iter().all(|row| row.get(column.index).parse::<u64>().is_ok());
        // People who are listed by their numbers may well have them in a row, and nothing else to go by.
        let has_other =
            lexicon.kind != ImportKind::Employees || self.find("cpf").is_some() || dropped().any(is_numbers);
        (dropped().filter(has_digits).any(is_rival) || (counts && has_other)).then_some(own)
    }

    pub(crate) fn question(&self, lexicon: &Lexicon, dates: Option<DatesHeld>) -> Option<Question> {
        if let Some(field) = self.lacks(lexicon) {
            return Some(("columns", unfit("lacks").with("field", lexicon.label(field))));
        }
        if let Some(column) = self.columns.iter().find(|column| column.doubtful) {
            return Some(about(if column.holds("employeeId") { "vague" } else { "doubtful" }, column));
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
        let single: Vec<_> =
            self.mapped().filter(|(column, field)| column.flag.is_none() && !objects(field)).collect();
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
