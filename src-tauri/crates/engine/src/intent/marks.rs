//! A request cut into phrases, each with all that it could mean. No word is left out.

use chrono::NaiveDate;

use super::days::{self, When};
use super::lexicon::{Lexicon, Sense, is_english, words};
use super::on_file::{Names, OnFile, numbered};
use crate::Bundle;
use crate::bundle::Slot;

pub(super) struct Mark {
    pub said: String,
    /// None if it is not known.
    pub senses: Vec<Sense>,
    /// It was taken for a misspelling, and may be a name.
    pub is_doubtful: bool,
}

impl Mark {
    pub(super) fn points_to(&self, concept: &str) -> bool {
        self.senses.iter().any(|sense| sense.reaches.contains(concept) || sense.gives(concept))
    }
}

struct Reader<'a> {
    bundle: &'a Bundle,
    today: NaiveDate,
    on_file: &'a OnFile,
    is_english: bool,
    lexicon: Lexicon,
    names: Names<'a>,
    marks: Vec<Mark>,
}

/// Without the words that add nothing.
pub(super) fn read(bundle: &Bundle, text: &str, today: NaiveDate, on_file: &OnFile) -> Vec<Mark> {
    let (lexicon, names) = (Lexicon::of(bundle), Names::of(on_file));
    let mut reader =
        Reader { bundle, today, on_file, is_english: is_english(text), lexicon, names, marks: Vec::new() };
    let mut rest = text;
    while let Some((kind, found)) = first_id(bundle, rest) {
        reader.read_words(&rest[..found.start()]);
        reader.read_id(kind, found.as_str());
        rest = &rest[found.end()..];
    }
    reader.read_words(rest);
    in_context(reader.marks)
}

fn first_id<'a>(bundle: &'a Bundle, text: &'a str) -> Option<(&'a str, regex::Match<'a>)> {
    let found = bundle.askable().flat_map(|plan| &plan.slots).filter_map(|(name, slot)| match slot {
        Slot::Pattern(pattern) => Some((name.as_str(), pattern.find(text).filter(|it| !it.is_empty())?)),
        _ => None,
    });
    found.min_by_key(|(_, found)| found.start())
}

/// Drops the senses that the rest of the request rules out.
fn in_context(marks: Vec<Mark>) -> Vec<Mark> {
    let settled = |(at, mark): (usize, &Mark)| {
        let has =
            |concept: &String| marks.iter().enumerate().any(|(own, it)| own != at && it.points_to(concept));
        // "Not as supervisor" and "not today" do not turn the question round, and a second "not" turns it back.
        let negates = marks.get(at + 1).is_some_and(|next| {
            next.senses
                .iter()
                .any(|it| it.values.iter().all(|(kind, _)| kind == "holding" || kind == "course"))
        });
        let stands = |sense: &&Sense| {
            sense.with.as_ref().is_none_or(has)
                && !sense.without.as_ref().is_some_and(has)
                && (!sense.reaches.contains("not") || negates)
                && (!sense.gives("not") || !has(&"not".to_owned()))
        };
        let mut senses: Vec<_> = mark.senses.iter().filter(stands).cloned().collect();
        // A word that is known, and makes no sense here, is not an unknown one.
        senses.extend((senses.is_empty() && !mark.senses.is_empty()).then(Sense::default));
        Mark { said: mark.said.clone(), senses, ..*mark }
    };
    marks.iter().enumerate().map(settled).collect()
}

impl Reader<'_> {
    /// People say "PT-1001" of a permit whose id is WP-1001.
    fn read_id(&mut self, kind: &str, written: &str) {
        let (id, permits) = (written.to_uppercase(), &self.on_file.permits);
        let is_plain = kind == "permit" && words(&id).len() == 2 && permits.iter().all(|it| it.id != id);
        let alike = Some(numbered(permits, &id)).filter(|ids| is_plain && !ids.is_empty());
        let sense = alike.map_or_else(|| Sense::of(kind, [&id]), |ids| Sense::of(kind, ids));
        self.marks.push(Mark { said: written.to_owned(), senses: vec![sense], is_doubtful: false });
    }

    fn read_words(&mut self, text: &str) {
        let (typed, mut at) = (words(text), 0);
        let mend = |(at, word): (usize, &String)| {
            let is_unknown = !self.lexicon.has(word) && self.phrase(&typed[at..]).is_none();
            if word == "no"
                && self.is_english
                && typed.get(at + 1).is_some_and(|next| next != "longer" && next.parse::<u64>().is_err())
            {
                return "without".to_owned();
            }
            is_unknown.then(|| self.lexicon.mended(word)).flatten().unwrap_or(word).clone()
        };
        let words: Vec<_> = typed.iter().enumerate().map(mend).collect();
        while at < words.len() {
            let (senses, length) = self.phrase(&words[at..]).unwrap_or_else(|| (self.number(&words[at]), 1));
            if senses.is_empty() || !senses.iter().all(Sense::is_idle) {
                let (said, is_doubtful) =
                    (&typed[at..at + length], typed[at..at + length] != words[at..at + length]);
                self.marks.push(Mark { said: said.join(" "), senses, is_doubtful });
            }
            at += length;
        }
    }

    /// The longest reading. Of two as long, a day comes before a known phrase, and that before a name.
    fn phrase(&self, words: &[String]) -> Option<(Vec<Sense>, usize)> {
        let day = days::read(words, self.today, self.bundle.description.vocabulary.date_order);
        let known = self.lexicon.longest(words).map(|(senses, length)| {
            (senses.into_iter().flat_map(|sense| self.dated(sense)).collect(), length)
        });
        let readings = [
            self.names.longest(words, &self.lexicon),
            known,
            day.map(|(when, length)| (self.senses_of(when), length)),
        ];
        readings.into_iter().flatten().max_by_key(|(_, length)| *length)
    }

    /// A concept of the kind `daysAhead` has a number of days as its id.
    fn dated(&self, sense: Sense) -> Vec<Sense> {
        let days =
            sense.values.iter().find(|(kind, _)| kind == "daysAhead").and_then(|(_, id)| id.parse().ok());
        match days.and_then(|days| self.today.checked_add_days(chrono::Days::new(days))) {
            Some(day) => self.senses_of(When { day: Some(day), period: Some((day, day)) }),
            None => vec![sense],
        }
    }

    fn senses_of(&self, When { day, period }: When) -> Vec<Sense> {
        let mut senses = vec![
            Sense::of("day", [day.map(|day| day.to_string()).unwrap_or_default()]),
            Sense::of("period", [period.map(|(first, last)| format!("{first}/{last}")).unwrap_or_default()]),
        ];
        // A question that takes no day is about now.
        senses.extend((day == Some(self.today)).then(|| Sense { is_free: true, ..Sense::default() }));
        senses
    }

    /// A number is whatever the word before it says, or else whatever on file has it.
    fn number(&self, word: &str) -> Vec<Sense> {
        if !word.bytes().all(|byte| byte.is_ascii_digit()) {
            return Vec::new();
        }
        let lists = [("permit", &self.on_file.permits), ("employee", &self.on_file.people)];
        let is_announced = |kind: &str| {
            self.marks.last().is_some_and(|it| it.senses.iter().any(|own| own.reaches.contains(kind)))
        };
        let announced = lists.iter().find(|(kind, _)| is_announced(kind)).map(|(kind, _)| *kind);
        let sense = |(kind, entries): (&str, &Vec<_>)| match (numbered(entries, word), announced) {
            (_, Some(other)) if other != kind => None,
            (ids, Some(_)) if ids.is_empty() => Some(Sense::of(kind, [word])),
            (ids, _) => (!ids.is_empty()).then(|| Sense::of(kind, ids)),
        };
        lists.into_iter().filter_map(sense).collect()
    }
}
