//! Whom a name may mean. It can only ever be offered to a person, or put someone in doubt.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::people_index::{PeopleIndex, Person, alike, words_of};

/// So many letters of a first name and of another word must agree, which lets a slip at the end of either through.
const TELLING_LETTERS: [usize; 2] = [3, 4];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Likeness {
    Some,
    /// One is the other, with words left out or cut to initials.
    Close,
    Same,
}

/// Everyone with their name's words, by the beginning of the first and of each other one.
pub(crate) struct Namesakes<'a> {
    people: Vec<(&'a Person, Vec<String>)>,
    places: BTreeMap<[String; 2], Vec<usize>>,
}

fn beginnings(words: &[String]) -> Vec<[String; 2]> {
    let cut = |word: &str, at: usize| word.chars().take(TELLING_LETTERS[at]).collect::<String>();
    let Some((first, rest)) = words.split_first() else { return Vec::new() };
    rest.iter().map(String::as_str).chain([""]).map(|word| [cut(first, 0), cut(word, 1)]).collect()
}

/// A beginning with either word or both as `short` gives them. A first name alone is never shortened.
fn with_initials([first, other]: &[String; 2], short: fn(&str) -> String) -> Vec<[String; 2]> {
    if other.is_empty() {
        return Vec::new();
    }
    vec![[first.clone(), short(other)], [short(first), other.clone()], [short(first), short(other)]]
}

/// What every word with this initial is filed under.
fn any_with_initial(word: &str) -> String {
    word.chars().take(1).chain(['*']).collect()
}

/// An initial may be any word that begins with it, and a word may be on file as its initial.
fn counterpart(word: &str) -> String {
    if word.len() == 1 { any_with_initial(word) } else { word.chars().take(1).collect() }
}

fn likeness(a: &[String], b: &[String]) -> Likeness {
    let is_within = |short: &[String], long: &[String]| {
        let mut rest = long.iter();
        short.first().zip(long.first()).is_some_and(|(first, own)| alike(first, own))
            && short.iter().all(|word| rest.any(|own| alike(word, own)))
    };
    match () {
        () if a == b => Likeness::Same,
        () if is_within(a, b) || is_within(b, a) => Likeness::Close,
        () => Likeness::Some,
    }
}

pub(crate) fn is_close(a: &str, b: &str) -> bool {
    likeness(&words_of(a), &words_of(b)) >= Likeness::Close
}

impl<'a> Namesakes<'a> {
    pub(crate) fn of(people: &'a PeopleIndex) -> Self {
        let people: Vec<_> = people.all().map(|person| (person, words_of(&person.name))).collect();
        let mut places = BTreeMap::<_, Vec<_>>::new();
        for (place, (_, words)) in people.iter().enumerate() {
            for beginning in beginnings(words) {
                for own in with_initials(&beginning, any_with_initial).into_iter().chain([beginning]) {
                    places.entry(own).or_default().push(place);
                }
            }
        }
        Self { people, places }
    }

    /// The likeliest first.
    pub(crate) fn of_name(
        &self,
        name: &str,
        may_be: impl Fn(&Person) -> bool,
    ) -> Vec<(Likeness, &'a Person)> {
        let (words, mut shared) = (words_of(name), BTreeMap::<usize, usize>::new());
        for beginning in beginnings(&words) {
            // A first name alone finds only where one of the two has no more.
            let tells = |place: &&usize| {
                !beginning[1].is_empty() || words.len() == 1 || self.people[**place].1.len() == 1
            };
            let places = self.places.get(&beginning).into_iter().flatten().filter(tells);
            places
                .filter(|it| may_be(self.people[**it].0))
                .for_each(|it| *shared.entry(*it).or_default() += 1);
            // An initial tells so little that the rest of the name must agree too.
            for own in &with_initials(&beginning, counterpart) {
                for place in self.places.get(own).into_iter().flatten() {
                    let (person, filed) = &self.people[*place];
                    if may_be(person) && likeness(&words, filed) >= Likeness::Close {
                        shared.entry(*place).or_default();
                    }
                }
            }
        }
        let ranked = |(place, count): (usize, usize)| {
            (likeness(&words, &self.people[place].1), count, self.people[place].0)
        };
        let mut all: Vec<_> = shared.into_iter().map(ranked).collect();
        all.sort_by_key(|(likeness, count, _)| Reverse((*likeness, *count)));
        all.into_iter().map(|(likeness, _, person)| (likeness, person)).collect()
    }
}
