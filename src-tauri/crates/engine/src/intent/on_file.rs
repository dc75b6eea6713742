//! People, areas and permits, found by their names and numbers.

use std::collections::BTreeSet;

use super::lexicon::{Lexicon, Sense, words};

pub struct Entry {
    pub id: String,
    /// A name, or a permit's title.
    pub name: String,
    /// What else tells it from a namesake, such as an employer.
    pub detail: Option<String>,
}

/// What a request may name. It is read only for a request that needs it.
#[derive(Default)]
pub struct OnFile {
    pub people: Vec<Entry>,
    pub areas: Vec<Entry>,
    pub permits: Vec<Entry>,
}

/// The digits that an id ends in, with no leading zeros.
fn number_of(id: &str) -> Option<&str> {
    let digits = &id[id.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
    (!digits.is_empty()).then(|| digits.trim_start_matches('0'))
}

pub(super) fn numbered<'a>(entries: &'a [Entry], written: &str) -> BTreeSet<&'a str> {
    let wanted = number_of(written);
    let same = entries.iter().filter(|it| wanted.is_some() && number_of(&it.id) == wanted);
    same.map(|it| it.id.as_str()).collect()
}

impl OnFile {
    /// Such as "Ana Lima (4427, Acme)".
    pub(super) fn label(&self, id: &str) -> String {
        let all = [&self.people, &self.areas, &self.permits];
        all.into_iter().flatten().find(|it| it.id == id).map_or(id.to_owned(), |it| {
            format!(
                "{} ({})",
                it.name,
                [id].into_iter().chain(it.detail.as_deref()).collect::<Vec<_>>().join(", ")
            )
        })
    }
}

/// The entries, with the words of each one's name and id.
pub(super) struct Names<'a>(Vec<(&'static str, &'a str, Vec<String>, Vec<String>)>);

impl<'a> Names<'a> {
    pub(super) fn of(on_file: &'a OnFile) -> Self {
        let lists = [("employee", &on_file.people), ("area", &on_file.areas), ("permit", &on_file.permits)];
        let entries = lists.into_iter().flat_map(|(kind, list)| list.iter().map(move |it| (kind, it)));
        let named = |(kind, it): (&'static str, &'a Entry)| {
            let mut name = words(&it.name);
            // "D'Ávila" is also typed as one word.
            name.extend(
                it.name.split(' ').filter(|word| word.contains(['\'', '’'])).map(|word| words(word).concat()),
            );
            (kind, it.id.as_str(), name, words(&it.id))
        };
        Self(entries.map(named).collect())
    }

    /// Whatever the most of the first words name, and how many those are. Words of a name may be left out.
    pub(super) fn longest(&self, said: &[String], lexicon: &Lexicon) -> Option<(Vec<Sense>, usize)> {
        let is_word = |word: &String| !lexicon.is_idle(word);
        let can_begin =
            said.first().is_some_and(|first| is_word(first) && first.starts_with(char::is_alphabetic));
        // "Anas" is typed for "Ana's", but only where nobody has it as a name.
        let is_a_name = |word: &String| self.0.iter().any(|(_, _, name, _)| name.contains(word));
        let owners: Vec<_> = said
            .iter()
            .take(6)
            .filter(|word| !lexicon.has(word) && word.ends_with('s') && !is_a_name(word))
            .collect();
        let is_said = |own: &String, word: &String| {
            own == word || (owners.contains(&word) && word.strip_suffix('s') == Some(own))
        };
        let length = |(kind, _, name, id): &(&str, &str, Vec<String>, Vec<String>)| {
            let mut rest = name.iter();
            let run = said.iter().take_while(|word| can_begin && rest.any(|own| is_said(own, word))).count();
            let run = said[..run].iter().rposition(is_word).map_or(0, |last| last + 1);
            // One word of a title says too little.
            let by_name = if *kind == "permit" && run < 2 { 0 } else { run };
            by_name.max(if id.len() > 1 && said.starts_with(id) { id.len() } else { 0 })
        };
        let found: Vec<_> =
            self.0.iter().map(|it| (length(it), it)).filter(|(length, _)| *length > 0).collect();
        let most = found.iter().map(|(length, _)| *length).max()?;
        let of_kind = |kind| {
            let own = found.iter().filter(|(length, it)| *length == most && it.0 == kind);
            Some(Sense::of(kind, own.map(|(_, it)| it.1))).filter(|sense| !sense.values.is_empty())
        };
        Some((["employee", "area", "permit"].into_iter().filter_map(of_kind).collect(), most))
    }
}
