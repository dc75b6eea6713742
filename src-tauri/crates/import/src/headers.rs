//! What a column's header says that it holds.

use crate::files::Row;
use crate::lexicon::{ImportKind, Lexicon, PER_COURSE};
use crate::text::fold;

const LONGEST_HEADER_WORDS: usize = 16;
/// The score that a row gets for having a header that says whose a row is.
pub(crate) const NAMES_OWNER: usize = 1000;

impl Lexicon {
    pub(crate) fn listed(&self, header: &str) -> Option<&(String, bool)> {
        self.headers.get(&self.words.of_header(header).concat())
    }

    /// The field that a header names, and whether it names it only weakly.
    pub(crate) fn recognise(&self, header: &str) -> Option<(String, bool)> {
        let words = Some(self.words.of_header(header)).filter(|words| words.len() <= LONGEST_HEADER_WORDS)?;
        if let Some(found) = self.headers.get(&words.concat()) {
            return Some(found.clone());
        }
        // A list may be spread over numbered columns.
        if let Some((_, rest)) = words.split_last().filter(|(last, _)| last.parse::<u8>().is_ok())
            && let Some(found) = self.headers.get(&rest.concat()).filter(|(field, _)| self.is_texts(field))
        {
            return Some(found.clone());
        }
        let specific = if self.kind == ImportKind::Trainings {
            self.course_column(header)
        } else {
            let rest: Vec<_> =
                words.iter().map(String::as_str).skip_while(|it| self.words.leads.has(it)).collect();
            // Among employees, the bare name of a standard may well be over the date of a course.
            let stated = self.kind == ImportKind::Exams || rest.len() < words.len();
            let value = self.spellings(&self.ticked()?.name)?.get(&rest.join(" "));
            value.filter(|_| stated).map(|value| format!("for:{value}"))
        };
        specific.map(|field| (field, false))
    }

    /// How like a header the row is.
    pub(crate) fn score(&self, row: &Row) -> usize {
        let fields: Vec<_> = row.cells.iter().take(200).filter_map(|(_, it)| self.recognise(it)).collect();
        // Whose a row is weighs most, since a row of data may also name a course, or say "Employee".
        let tells = |field: &str| self.identifies(field) && (field == self.owner() || fields.len() > 1);
        fields.len() + NAMES_OWNER * usize::from(fields.iter().any(|(field, _)| tells(field)))
    }

    /// Whether the row can only be a header: it says whose rows are, and most of its cells are known as headers.
    pub(crate) fn is_header(&self, row: &Row) -> bool {
        let texts = || row.cells.iter().map(|(_, text)| text);
        let identifies = |text: &str| self.listed(text).is_some_and(|(field, _)| self.identifies(field));
        !texts().any(|text| text.starts_with(char::is_numeric))
            && texts().take(2).any(|text| identifies(text))
            && texts().filter(|text| self.recognise(text).is_some()).count() * 2 > row.cells.len().max(2)
    }

    /// The field that a header names, where it stands beside a course or under it.
    pub(crate) fn per_course(&self, header: &str) -> Option<&str> {
        self.listed(header).map(|(field, _)| field.as_str()).filter(|field| PER_COURSE.contains(field))
    }

    /// The field for a header that names a course, alone or with what it holds of it.
    pub(crate) fn course_column(&self, header: &str) -> Option<String> {
        self.course_header(header).map(|(course, field)| {
            [Some("course"), Some(&self.courses.read(&course).code), field]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join(":")
        })
    }

    /// The header's words for the course, and the field that the others name.
    pub(crate) fn course_header(&self, header: &str) -> Option<(String, Option<&str>)> {
        let folded = fold(header);
        let words: Vec<_> = folded.split(' ').take(LONGEST_HEADER_WORDS + 8).collect();
        let of = |words: &[&str]| {
            Some(words.join(" ")).filter(|name| self.courses.is_course(&self.courses.read(name).code))
        };
        // After a number, "horas" is part of the course's name.
        let whole = of(&words);
        if let Some(whole) = whole.clone().filter(|name| self.courses.read(name).hours.is_some()) {
            return Some((whole, None));
        }
        // An unknown word beside a course may make it another one, unless it may be about its expiry.
        let is_bare = |name: &String| !self.words.stop_headers.fit(name);
        let splits = (1..words.len()).flat_map(|at| [words.split_at(at), (&words[at..], &words[..at])]);
        let qualified = splits.filter_map(|(course, field)| {
            let field = self.per_course(&field.join(" "))?;
            Some((course.len(), of(course)?, Some(field)))
        });
        qualified
            .min()
            .map(|(_, course, field)| (course, field))
            .or(whole.filter(is_bare).map(|whole| (whole, None)))
    }

    /// The value of the verdict that a yes means under this header, such as "Ativo" or "Desligado?", and whether the
    /// header is about nothing else.
    pub(crate) fn flagged(&self, header: &str) -> Option<(&str, bool)> {
        let (spellings, folded) = (self.spellings(self.verdict()?.0)?, fold(header));
        let words: Vec<_> = folded.split(' ').map(str::to_owned).collect();
        let (values, others): (Vec<_>, Vec<_>) = words.iter().partition(|word| spellings.get(word).is_some());
        let value = spellings.get(values.first()?)?;
        let is_idle = |word: &&String| {
            self.words.yes(word).is_some() || self.listed(word).is_some_and(|(field, _)| field == "name")
        };
        let is_negated = self.words.negations.fit(&folded) && !self.words.stops(values[0]);
        let is_one = values.iter().all(|word| spellings.get(word) == Some(value));
        // "Não desligado" has a word for no, and so does "Desligado (sim/não)".
        let begins_with_no =
            self.words.yes(words.first()?) == Some(false) && words.first() != values.first().copied();
        (is_one && !is_negated && !begins_with_no).then(|| (value, others.iter().all(is_idle)))
    }
}
