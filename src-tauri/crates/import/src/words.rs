//! The bundle's words for a spreadsheet, made quick to look for.

use std::collections::{BTreeMap, BTreeSet};

use aval_engine::bundle::{SheetWords, Table};
use regex::Regex;

use crate::text::{fold, is_plain};

const LONGEST_HEADER_BYTES: usize = 160;

/// Phrases, in which a `*` at either end stands for anything. They are looked for in folded text.
#[derive(Default)]
pub(crate) struct Phrases(Option<Regex>);

impl Phrases {
    /// A text must be one of them.
    pub(crate) fn whole<S: AsRef<str>>(phrases: impl IntoIterator<Item = S>) -> Self {
        Self::of(phrases, ["^", "$"], ".*")
    }

    /// A text must have one among its words.
    fn within<S: AsRef<str>>(phrases: impl IntoIterator<Item = S>) -> Self {
        Self::of(phrases, ["(?:^| )", "(?: |$)"], "[^ ]*")
    }

    fn of<S: AsRef<str>>(phrases: impl IntoIterator<Item = S>, [start, end]: [&str; 2], any: &str) -> Self {
        // Folding leaves nothing that a pattern treats specially.
        let pattern = |phrase: &str| {
            let star = |has: bool| if has { any } else { "" };
            let gap = if phrase.ends_with(" *") { " " } else { "" };
            [star(phrase.starts_with('*')), &fold(phrase), gap, star(phrase.ends_with('*'))].concat()
        };
        let all: Vec<_> = phrases.into_iter().map(|phrase| pattern(phrase.as_ref())).collect();
        Self(Regex::new(&format!("{start}(?:{}){end}", all.join("|"))).ok().filter(|_| !all.is_empty()))
    }

    pub(crate) fn fit(&self, folded: &str) -> bool {
        self.0.as_ref().is_some_and(|phrases| phrases.is_match(folded))
    }

    pub(crate) fn taken_from(&self, folded: &str) -> String {
        // Two that stand side by side share a space, which only a second space lets both have.
        let once =
            |text: &str| self.0.as_ref().map_or(text.to_owned(), |it| it.replace_all(text, " ").into());
        once(&once(folded))
    }
}

#[derive(Clone, Default)]
pub(crate) struct WordSet(BTreeSet<String>);

impl WordSet {
    pub(crate) fn of(words: &str) -> Self {
        Self(fold(words).split_whitespace().map(str::to_owned).collect())
    }

    pub(crate) fn has(&self, word: &str) -> bool {
        self.0.contains(word)
    }

    pub(crate) fn others<'a>(&self, folded: &'a str) -> Vec<&'a str> {
        folded.split_whitespace().filter(|word| !self.has(word)).collect()
    }
}

pub(crate) struct Words {
    header_fillers: WordSet,
    pub abbreviations: BTreeMap<String, String>,
    pub leads: WordSet,
    pub months: Vec<WordSet>,
    pub hours: WordSet,
    pub joiners: WordSet,
    yes: Phrases,
    no: Phrases,
    nothing: Phrases,
    pub ditto: Phrases,
    pub totals: Phrases,
    pub negations: Phrases,
    pub numbers: Phrases,
    pub sick: Phrases,
    pub not_sick: Phrases,
    pub not_taken: Phrases,
    pub passed: Phrases,
    pub not_passed: Phrases,
    pub expired: Phrases,
    pub clinical: Phrases,
    pub with_clinical: WordSet,
    pub tests: Phrases,
    pub harmless: Phrases,
    pub idle_headers: Phrases,
    pub marks: Phrases,
    pub stop_headers: Phrases,
    stop_values: Phrases,
    pub stop_letters: WordSet,
}

impl Words {
    /// `kind` is a plural, and `shared` has the other keys of the words that stop someone.
    pub(crate) fn of(own: &SheetWords, kind: &str, shared: &[&str]) -> Self {
        let of_kind = |table: &Table| {
            Phrases::within(shared.iter().chain([&kind]).filter_map(|key| table.get(*key)).flatten())
        };
        Self {
            header_fillers: WordSet::of(&own.header_fillers),
            abbreviations: own.abbreviations.iter().map(|(short, long)| (fold(short), fold(long))).collect(),
            leads: WordSet::of(&own.leads),
            months: own.months.iter().map(|names| WordSet::of(names)).collect(),
            hours: WordSet::of(&own.hours),
            joiners: WordSet::of(&own.joiners),
            yes: Phrases::whole(&own.yes),
            no: Phrases::whole(&own.no),
            nothing: Phrases::whole(&own.nothing),
            ditto: Phrases::whole(&own.ditto),
            totals: Phrases::whole(&own.totals),
            negations: Phrases::within(&own.negations),
            numbers: Phrases::within(&own.numbers),
            sick: Phrases::whole(&own.sick),
            not_sick: Phrases::whole(&own.not_sick),
            not_taken: Phrases::whole(&own.not_taken),
            passed: Phrases::whole(&own.passed),
            not_passed: Phrases::whole(&own.not_passed),
            expired: Phrases::whole(&own.expired),
            clinical: Phrases::within(&own.clinical),
            with_clinical: WordSet::of(&own.with_clinical),
            tests: Phrases::within(own.tests.iter().filter(|_| kind == "exams")),
            harmless: Phrases::within(&own.harmless),
            idle_headers: Phrases::within(&own.idle_headers),
            marks: Phrases::within(own.marks.iter().filter(|_| kind == "trainings")),
            stop_headers: of_kind(&own.stop_headers),
            stop_values: of_kind(&own.stop_values),
            stop_letters: WordSet::of(&own.stop_letters),
        }
    }

    /// The header's words, folded, without fillers and with abbreviations spelt out. None if it is too long to be one.
    pub(crate) fn of_header(&self, header: &str) -> Vec<String> {
        let folded = if header.len() > LONGEST_HEADER_BYTES { String::new() } else { fold(header) };
        let in_full = |word: &str| self.abbreviations.get(word).map_or(word, String::as_str).to_owned();
        self.header_fillers.others(&folded).into_iter().map(in_full).collect()
    }

    /// Blank, or a way of saying that there is nothing here.
    pub(crate) fn is_nothing(&self, text: &str) -> bool {
        text.chars().all(|c| "-–—'".contains(c))
            || (!text.starts_with(|c: char| c == '#' || c.is_ascii_digit()) && self.nothing.fit(&fold(text)))
    }

    pub(crate) fn yes(&self, text: &str) -> Option<bool> {
        let folded = fold(text);
        let is_plain = is_plain(text);
        match () {
            () if self.is_nothing(text) || (is_plain && self.no.fit(&folded)) => Some(false),
            () => (is_plain && self.yes.fit(&folded)).then_some(true),
        }
    }

    /// Whether the text may be a reason for someone not to work.
    pub(crate) fn stops(&self, text: &str) -> bool {
        let folded = fold(text);
        self.stop_values.fit(&folded) && self.stop_values.fit(&self.harmless.taken_from(&folded))
    }
}
