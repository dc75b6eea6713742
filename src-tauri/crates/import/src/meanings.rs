//! What a cell means where its column has few values, by the bundle's words or by what a person has said.

use std::collections::BTreeMap;

use aval_engine::bundle::Holds;

use crate::columns::Column;
use crate::dates::is_no_date;
use crate::lexicon::{ImportKind, Lexicon};
use crate::text::{fold, is_plain};

/// Stands for the field of any column of yes and no.
pub(crate) const YES_NO: &str = "yesNo";
pub(crate) const YES: &str = "YES";
pub(crate) const NO: &str = "NO";
pub(crate) const NONE: &str = "NONE";
pub(crate) const PASSED: &str = "PASSED";
pub(crate) const NOT_PASSED: &str = "NOT_PASSED";
pub(crate) const EXPIRED: &str = "EXPIRED";
pub(crate) const NOT_TAKEN: &str = "NOT_TAKEN";
pub(crate) const FITNESS: &str = "FITNESS";
pub(crate) const TEST: &str = "TEST";

/// A text that only a person can give a meaning.
#[derive(Clone, Default)]
pub struct Wording {
    pub field: String,
    pub column: String,
    pub written: String,
    pub rows: usize,
    pub choices: Vec<String>,
    pub value: Option<String>,
    /// What it is remembered by, which does not give its text away.
    pub key: String,
    /// It was answered for this import, and not an earlier one.
    pub given: bool,
}

/// By column, and then by `wording`.
#[derive(Default)]
pub(crate) struct Wordings(pub BTreeMap<u32, BTreeMap<String, Wording>>);

/// The same for texts that differ only in case, accents and spacing. A mark, as in "Apto?", makes another.
pub fn wording(text: &str) -> String {
    let marks = text.chars().filter(|c| !is_plain(c.encode_utf8(&mut [0; 4])));
    fold(text).chars().chain(marks).collect()
}

impl Wordings {
    fn get(&self, column: &Column, text: &str) -> Option<&Wording> {
        self.0.get(&column.index)?.get(&wording(text))
    }

    pub(crate) fn is_given(&self, column: &Column, text: &str) -> bool {
        self.get(column, text).is_some_and(|own| own.given && own.value.is_some())
    }

    pub(crate) fn meaning<'a>(
        &'a self,
        lexicon: &'a Lexicon,
        field: &str,
        column: &Column,
        text: &str,
    ) -> Option<&'a str> {
        self.get(column, text)
            .and_then(|own| own.value.as_deref())
            .or_else(|| lexicon.meaning(field, column, text))
    }
}

impl Lexicon {
    /// The field by which a column's wordings are known, if it has few values.
    pub(crate) fn worded<'a>(&self, field: &'a str) -> Option<&'a str> {
        match (self.record.field(field).map(|own| own.holds), field) {
            (Some(Holds::Choice), _) | (None, "examKind" | "cancelled") => Some(field),
            (Some(Holds::YesNo), _) => Some(YES_NO),
            (None, _) if field.starts_with("for:") => Some(YES_NO),
            (None, _) if field.rsplit(':').next() == Some("outcome") => Some("outcome"),
            _ => None,
        }
    }

    /// What a wording can be said to mean: the values that count for its owner, and those that count against.
    pub(crate) fn choices(&self, field: &str) -> [Vec<&str>; 2] {
        let Some(own) = self.record.field(field) else {
            let pair = match field {
                "outcome" => [PASSED, NOT_PASSED],
                "examKind" => [FITNESS, TEST],
                "cancelled" => [NO, YES],
                _ => [YES, NO],
            };
            return pair.map(|value| vec![value]);
        };
        let is_adverse = |value: &&str| {
            own.adverse.iter().any(|it| it == value)
                || self.verdict().is_some_and(|(verdict, order)| verdict == field && *value != order[0])
        };
        let (mut against, sound): (Vec<_>, _) =
            own.choices.iter().map(|it| it.value.as_str()).partition(is_adverse);
        against.extend(own.list.then_some(NONE));
        [sound, against]
    }

    /// By the bundle's words alone.
    pub(crate) fn meaning(&self, field: &str, column: &Column, text: &str) -> Option<&str> {
        let Some(spellings) = self.spellings(field) else {
            return match field {
                "outcome" => self.outcome(text),
                "examKind" => self.exam_kind(text),
                "cancelled" => self.is_cancelled(column, text).map(|is_yes| if is_yes { YES } else { NO }),
                _ => self.words.yes(text).map(|is_yes| if is_yes { YES } else { NO }),
            };
        };
        let spelt = |text: &str| {
            // A mark may qualify a verdict, as in "Passed?".
            let is_verdict = matches!(self.kind, ImportKind::Exams | ImportKind::Own);
            spellings.get(&fold(text)).filter(|value| !is_verdict || is_plain(text) || *value == text)
        };
        // Systems put their own code before a value, as in "7 - Demitido".
        let uncoded = || {
            let (code, rest) = text.split_once('-').map(|(code, rest)| (code.trim(), rest))?;
            let is_code = code.chars().all(|c| c.is_ascii_digit())
                || (code.len() == 1 && self.words.yes(code) != Some(false));
            spelt(rest.trim()).filter(|_| is_code && !code.is_empty())
        };
        let flagged = || {
            let order = self.verdict()?.1;
            let flag = *order.iter().find(|value| column.flag.as_deref() == Some(value))?;
            match self.words.yes(text)? {
                true => Some(flag),
                // That someone is not on leave does not say that they are employed.
                false if flag != order[0] => Some(NONE),
                false => order.last().copied().filter(|_| !self.words.is_nothing(text)),
            }
        };
        spelt(text).or_else(uncoded).or_else(flagged)
    }

    /// Under a header that is about cancelling, anything but a no says so. Under "Situação", the word must.
    fn is_cancelled(&self, column: &Column, text: &str) -> Option<bool> {
        let (folded, is_about_it) =
            (fold(text), self.listed(&column.header).is_some_and(|(it, _)| it == "cancelled"));
        match self.words.yes(text) {
            _ if is_no_date(text) => Some(false),
            None if is_about_it
                || text == "*"
                || self.words.stops(text)
                || self.readings(text).0.is_some() =>
            {
                Some(true)
            }
            None => self.is_in_order(&folded).then_some(false),
            said => said,
        }
    }

    /// Whether a plain "Status" says only that the person is active, or that the thing was done.
    pub(crate) fn is_in_order(&self, folded: &str) -> bool {
        self.statuses.get(folded) == Some("ACTIVE") || self.words.passed.fit(folded)
    }

    fn outcome(&self, text: &str) -> Option<&'static str> {
        let (words, folded) = (&self.words, fold(text));
        let all = [
            (&words.not_passed, NOT_PASSED),
            (&words.not_taken, NOT_TAKEN),
            (&words.expired, EXPIRED),
            (&words.passed, PASSED),
        ];
        let found = all.into_iter().find(|(phrases, _)| phrases.fit(&folded)).map(|(_, value)| value);
        found.filter(|value| *value != PASSED || is_plain(text))
    }

    /// An exam of fitness for work, or one of the tests that go with it.
    fn exam_kind(&self, text: &str) -> Option<&'static str> {
        let (words, folded) = (&self.words, fold(text));
        if words.tests.fit(&folded) {
            return Some(TEST);
        }
        let others = words.clinical.taken_from(&folded);
        let is_all = words.with_clinical.others(&others).iter().all(|word| word.parse::<u32>().is_ok());
        (is_all && words.clinical.fit(&folded)).then_some(FITNESS)
    }
}
