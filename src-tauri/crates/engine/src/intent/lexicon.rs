//! Every phrase that a request may hold, with what each can mean: Aval's own words, and the bundle's.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

use crate::bundle::Concept;
use crate::plain::folded;
use crate::{Bundle, FoundBy};

const ENGLISH: &str = "english";
/// A misspelling of a shorter word is too often another word.
const SHORTEST_MENDED: usize = 7;
/// Two letters that have changed places seldom make one.
const SHORTEST_UNSWAPPED: usize = 5;

/// One meaning of a phrase.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Sense {
    /// Each with its kind. An empty one is spoken of, and cannot be used.
    pub values: Vec<(String, String)>,
    /// The concepts and domains that it points to.
    pub reaches: BTreeSet<String>,
    /// The domains in which it makes sense, though it does not point to them.
    pub within: Vec<String>,
    /// It makes sense in any question that takes its values.
    pub is_free: bool,
    pub tier: Option<FoundBy>,
    pub with: Option<String>,
    pub without: Option<String>,
    pub unsupported: bool,
}

impl Sense {
    pub(super) fn of(kind: &str, values: impl IntoIterator<Item = impl ToString>) -> Self {
        let values = values.into_iter().map(|value| (kind.to_owned(), value.to_string())).collect();
        Self { values, is_free: true, ..Self::default() }
    }

    pub(super) fn gives(&self, kind: &str) -> bool {
        self.values.iter().any(|(own, _)| own == kind)
    }

    /// Whether a request means the same without it.
    pub(super) fn is_idle(&self) -> bool {
        self.is_free && self.values.is_empty() && self.reaches.len() <= 1
    }
}

static WORD: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let date =
        r"[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}|[0-9]{1,2}[/.-][0-9]{1,2}[/.-][0-9]{2,4}|[0-9]{1,2}/[0-9]{1,2}";
    Regex::new(&format!(r"(?:{date})\b|[0-9]+|\p{{L}}+(?:\.\p{{L}}+)*|[^\s\p{{P}}´`]")).ok()
});

/// A date is one word. Digits are parted from letters, and punctuation is dropped.
pub(super) fn words(text: &str) -> Vec<String> {
    let text = folded(text).replace('º', " o ");
    WORD.iter().flat_map(|word| word.find_iter(&text)).map(|found| found.as_str().to_owned()).collect()
}

/// `a(b|c)` is `ab` and `ac`.
fn spelt_out(phrase: &str) -> Vec<String> {
    let Some((before, (choices, after))) =
        phrase.split_once('(').and_then(|(before, rest)| Some((before, rest.split_once(')')?)))
    else {
        return vec![phrase.trim().to_owned()];
    };
    choices.split('|').flat_map(|choice| spelt_out(&format!("{before}{choice}{after}"))).collect()
}

static OWN: LazyLock<BTreeMap<String, Concept>> = LazyLock::new(|| {
    let mut own: BTreeMap<String, Concept> = toml::from_str(include_str!("words.toml")).unwrap_or_default();
    for concept in own.values_mut() {
        concept.words = concept.words.iter().flat_map(|list| list.split(',')).flat_map(spelt_out).collect();
    }
    own
});

/// "No" turns an English request round, and is only "in the" in a Portuguese one.
pub(super) fn is_english(text: &str) -> bool {
    let said = words(text);
    OWN.get(ENGLISH).is_some_and(|english| english.words.iter().any(|word| said.contains(word)))
}

pub(super) struct Lexicon(BTreeMap<Vec<String>, Vec<Sense>>);

impl Lexicon {
    pub(super) fn of(bundle: &Bundle) -> Self {
        let (learnt, mut all) = (labelled(bundle), Self(BTreeMap::new()));
        let tables = [&*OWN, &bundle.description.concepts, &learnt];
        let find = |id: &str| tables.iter().filter_map(|table| table.get(id)).collect::<Vec<_>>();
        for (id, concept) in OWN.iter().filter(|(id, _)| *id != ENGLISH) {
            concept.words.iter().for_each(|phrase| all.add(phrase, sense(id, concept, &find)));
        }
        let reserved: BTreeSet<_> = all
            .0
            .iter()
            .filter(|(_, own)| !own.iter().all(Sense::is_idle))
            .map(|(it, _)| it.clone())
            .collect();
        for (id, concept) in tables[1..].iter().copied().flatten() {
            // If a bundle could take "expired" to point to a plan and no more, the answer would be the opposite one.
            let only_points = concept.kind.is_none() && concept.means.is_empty() && !concept.unsupported;
            for phrase in concept.words.iter().filter(|it| !only_points || !reserved.contains(&words(it))) {
                all.add(phrase, sense(id, concept, &find));
            }
        }
        for plan in bundle.askable() {
            let capabilities = bundle.capabilities_of(plan);
            let names = [(plan.id.as_str(), FoundBy::Task)]
                .into_iter()
                .chain(plan.domains.iter().map(|domain| (domain.as_str(), FoundBy::Domain)))
                .chain(capabilities.iter().map(|id| (id.as_str(), FoundBy::Capability)));
            for (name, tier) in names {
                all.add(
                    name,
                    Sense { reaches: [plan.id.clone()].into(), tier: Some(tier), ..Sense::default() },
                );
            }
        }
        all
    }

    fn add(&mut self, phrase: &str, sense: Sense) {
        let senses = self.0.entry(words(phrase)).or_default();
        if !sense.is_idle() {
            senses.retain(|earlier| !earlier.is_idle());
        }
        if !senses.contains(&sense) && (senses.is_empty() || !sense.is_idle()) {
            senses.push(sense);
        }
    }

    /// The longest phrase that the words begin with, and its length.
    pub(super) fn longest(&self, words: &[String]) -> Option<(Vec<Sense>, usize)> {
        (1..=words.len()).rev().find_map(|length| Some((self.0.get(&words[..length])?.clone(), length)))
    }

    pub(super) fn has(&self, word: &String) -> bool {
        self.0.keys().any(|phrase| phrase.contains(word))
    }

    pub(super) fn is_idle(&self, word: &String) -> bool {
        self.0.get(std::slice::from_ref(word)).is_some_and(|senses| senses.iter().all(Sense::is_idle))
    }

    /// The word that is one slip of the fingers away, if all such mean the same.
    pub(super) fn mended(&self, word: &str) -> Option<&String> {
        let is_near = |known: &&String| {
            let is_swap = || word.len() >= SHORTEST_UNSWAPPED && strsim::levenshtein(known, word) == 2;
            strsim::osa_distance(known, word) == 1
                && (known.len().max(word.len()) >= SHORTEST_MENDED || is_swap())
        };
        let near: BTreeSet<_> = self.0.keys().flatten().filter(is_near).collect();
        let meaning = |it: &String| self.0.get(std::slice::from_ref(it));
        let first = *near.first()?;
        let is_sure = near.iter().all(|other| meaning(other) == meaning(first)) && !self.is_idle(first);
        (is_sure && word.chars().all(char::is_alphabetic)).then_some(first)
    }
}

fn sense<'a>(id: &str, concept: &Concept, find: &impl Fn(&str) -> Vec<&'a Concept>) -> Sense {
    let meant = concept
        .means
        .iter()
        .filter_map(|id| Some((find(id).iter().find_map(|it| it.kind.clone())?, id.clone())));
    let values: Vec<_> = concept.kind.iter().map(|kind| (kind.clone(), id.to_owned())).chain(meant).collect();
    let (mut reaches, mut queue) = (BTreeSet::from([id.to_owned()]), concept.broader.clone());
    while let Some(id) = queue.pop() {
        if reaches.insert(id.clone()) {
            queue.extend(find(&id).into_iter().flat_map(|broader| broader.broader.clone()));
        }
    }
    let is_placed = !concept.broader.is_empty() || !concept.within.is_empty();
    Sense {
        is_free: concept.anywhere || concept.kind.is_some() || (!values.is_empty() && !is_placed),
        values,
        reaches,
        within: concept.within.clone(),
        tier: None,
        with: concept.with.clone(),
        without: concept.without.clone(),
        unsupported: concept.unsupported,
    }
}

/// The courses and crew roles that `concepts.toml` does not list, by their ids and labels.
fn labelled(bundle: &Bundle) -> BTreeMap<String, Concept> {
    let description = &bundle.description;
    let courses = description.vocabulary.courses.iter().map(|course| (&course.id, "course"));
    let unlisted = courses
        .chain(description.roles().map(|role| (role, "role")))
        .filter(|(id, _)| !description.concepts.contains_key(*id));
    let concept = |(id, kind): (&String, &str)| {
        let labels = bundle.messages.values().filter_map(|own| own.words.get(id));
        let mut concept = Concept::of_kind(kind, labels.chain([id]).cloned().collect());
        concept.broader.extend((kind == "course").then(|| "certificate".to_owned()));
        (id.clone(), concept)
    };
    unlisted.map(concept).collect()
}
