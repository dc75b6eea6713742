//! The columns that would be dropped or trusted, though a person should look at them first.

use chrono::NaiveDate;

use crate::columns::{ADDED, Column};
use crate::dates::is_no_date;
use crate::lexicon::ImportKind;
use crate::rows::Reader;
use crate::table::Rows;
use crate::text::fold;
use crate::tiers::UNDER;

/// A result is issued, and a certificate printed, within this long. A later date may be an expiry.
const SHORTEST_VALIDITY_DAYS: i64 = 28;

impl Rows<'_> {
    pub(crate) fn mark_doubts(&mut self) {
        let vague = self.vague_number().map(|column| column.index);
        let doubts: Vec<_> =
            self.layout.columns.iter().map(|it| vague == Some(it.index) || self.may_stop(it)).collect();
        self.layout.columns.iter_mut().zip(doubts).for_each(|(column, doubtful)| column.doubtful |= doubtful);
    }

    fn dropped(&self) -> impl Iterator<Item = &Column> {
        self.layout
            .columns
            .iter()
            .filter(|it| it.field.is_none() && !it.settled && !it.header.ends_with(ADDED))
    }

    /// Whether a column that is not read may stop someone whom their row would clear.
    fn may_stop(&self, column: &Column) -> bool {
        let (lexicon, words, header) = (self.lexicon, &self.lexicon.words, fold(&column.header));
        let is_dropped = self.dropped().any(|it| it.index == column.index);
        if !is_dropped && (column.settled || !column.header.is_empty()) {
            return false;
        }
        let lacks_status = lexicon.kind == ImportKind::Employees && self.layout.find("status").is_none();
        let cells = || self.readers().filter_map(|reader| Some((reader.cell(column)?, reader)));
        // With no header of its own, it may go on with the list beside it.
        let beside = self.layout.columns.iter().rfind(|it| it.index < column.index && !it.header.is_empty());
        if column.header.is_empty()
            && beside.and_then(|it| it.field.as_ref()).is_some_and(|it| lexicon.is_texts(it))
        {
            return cells().next().is_some();
        }
        let is_letters = lacks_status
            && cells().all(|(text, _)| text.len() == 1)
            && cells().any(|(text, _)| words.stop_letters.has(&fold(text)));
        let is_idle = words.idle_headers.fit(&header);
        let is_only_mark =
            words.marks.fit(&header) && !self.layout.mapped().any(|(_, field)| field.ends_with("outcome"));
        let by_header = is_letters || (!is_idle && (is_only_mark || words.stop_headers.fit(&header)));
        // Under "Ativo", a blank says as much as a word would.
        if lacks_status && by_header && lexicon.flagged(&column.header).is_some_and(|it| it.0 == "ACTIVE") {
            return true;
        }
        // A plain "Status" beside the result often says only that the person is active, or that the exam was done.
        let is_spare = lexicon.listed(&column.header).is_some_and(|(field, _)| field == "result");
        let stops =
            |text: &str, reader: &Reader<'_>| match text.contains(char::is_alphabetic).then(|| fold(text)) {
                Some(folded) if by_header => !(is_spare && lexicon.is_in_order(&folded)),
                None if by_header => text == "0" || !is_no_date(text),
                Some(folded) => is_dropped && (words.stops(text) || words.tests.fit(&folded)),
                // Five digits alone are a code more often than a date.
                None => {
                    !is_idle
                        && text.len() > 5
                        && lexicon.readings(text).0.is_some_and(|day| self.may_end(reader, column, day))
                }
            };
        cells().any(|(text, reader)| stops(text, &reader) && reader.may_clear())
    }

    /// Whether a date in an unknown column may be when the row's record ends, for which the sheet has no other column.
    fn may_end(&self, reader: &Reader<'_>, column: &Column, day: NaiveDate) -> bool {
        let has = |field| self.layout.find(field).is_some();
        match (self.lexicon.kind, &self.lexicon.record.dated) {
            (ImportKind::Employees, _) => !has("status") && !has("leftOn"),
            (ImportKind::Trainings, _) if self.layout.is_matrix() => {
                // Under a header of its own, a past date is more likely that of another course.
                day > reader.today || column.header.is_empty() || column.header.contains(UNDER)
            }
            (ImportKind::Exams | ImportKind::Trainings | ImportKind::Plant, Some(dated))
                if !has("validUntil") =>
            {
                let own = reader.date(self.layout.find(dated)).ok().flatten();
                own.is_some_and(|own| (day - own).num_days() >= SHORTEST_VALIDITY_DAYS)
            }
            _ => false,
        }
    }

    /// A vague header, such as "ID", may be over a counter or a system's own key.
    fn vague_number(&self) -> Option<&Column> {
        let Self { lexicon, layout, rows, .. } = self;
        let own = layout.find("employeeId").filter(|own| !own.settled && own.header != "employeeId")?;
        lexicon.listed(&own.header).filter(|(_, weak)| *weak)?;
        let is_rival = |column: &Column| {
            lexicon.words.numbers.fit(&lexicon.words.of_header(&column.header).join(" "))
                && rows.iter().any(|row| row.get(column.index).contains(char::is_numeric))
        };
        let numbers = |column: &Column| {
            rows.iter().map(|row| row.get(column.index).parse().ok()).collect::<Option<Vec<u32>>>()
        };
        let mut all = numbers(own).unwrap_or_default();
        all.dedup();
        let counts = all.len() > 1 && all.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]));
        // People who are listed by their numbers may well have them in a row, and nothing else to go by.
        let has_other = || {
            lexicon.kind != ImportKind::Employees
                || layout.find("cpf").is_some()
                || self.dropped().any(|column| numbers(column).is_some())
        };
        (self.dropped().any(is_rival) || (counts && has_other())).then_some(own)
    }
}
