//! Rows that no number or CPF ties to anyone. Each is offered its likely matches, and counts once a person has chosen.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use aval_engine::{Hash, Phrase, cpf};
use aval_import::{ImportKind, Reader, Whose, fault, fold};
use aval_runtime::store::Db;
use serde_json::json;

use crate::Kind;
use crate::ledger::{Verdict, stored, typed};
use crate::namesakes::{Likeness, Namesakes};
use crate::people_index::{PeopleIndex, Person, firm};

/// The answer for someone who is not on file yet.
const NEW: &str = "new";
const MOST_OFFERED: usize = 5;

pub struct Named {
    /// What the options answer it by.
    pub key: String,
    pub written: String,
    pub row: usize,
    pub rows: usize,
    /// The id of each, and what they are called.
    pub matches: Vec<(String, String)>,
    pub exact: bool,
    pub answer: Option<String>,
    pub(super) is_given: bool,
    /// What the answer is remembered by, unless the name may be two people's.
    pub(super) memory: Option<String>,
    /// Those with a name close to it. Once there is another, the question is asked again.
    pub(super) among: Vec<String>,
    /// Whom its rows went to.
    pub(super) id: Option<String>,
}

pub(super) enum Answer<'a> {
    /// Its number or CPF is enough to tell that it is about nobody on file.
    Unasked,
    /// With whether that was said just now.
    Person(&'a Person, bool),
    New,
    Nobody,
    /// With those whom it is likeliest to be about.
    Open(Phrase, Vec<&'a Person>),
}

/// The rows that have one name.
#[derive(Default)]
struct Tally {
    rows: usize,
    whose: String,
    is_shared: bool,
}

pub(super) struct Names<'a> {
    people: &'a PeopleIndex,
    /// Whether someone on file could be the person of a row with a new number.
    may_renumber: bool,
    /// The folded names of those whom the sheet adds with a number and no CPF.
    numbered: BTreeSet<String>,
    namesakes: OnceCell<Namesakes<'a>>,
    /// By folded name.
    tallies: BTreeMap<String, Tally>,
    /// By folded name, and by row where it may be two people's.
    asked: BTreeMap<(String, Option<usize>), Named>,
    /// The options' answers, by folded key.
    given: OnceCell<BTreeMap<String, String>>,
}

fn memory(whose: &Whose, name: &str) -> String {
    let all = json!([
        whose.employer.as_deref().map(firm),
        name,
        whose.number,
        whose.cpf.as_deref().map(cpf::masked)
    ]);
    format!("name:{}", Hash::of_json(&all))
}

fn has_only_a_name(whose: &Whose) -> bool {
    whose.number.is_none() && whose.cpf.is_none()
}

impl<'a> Names<'a> {
    pub(super) fn new(people: &'a PeopleIndex) -> Self {
        let (namesakes, tallies, asked, given) = Default::default();
        Self {
            people,
            may_renumber: people.all().any(|it| it.is_unnumbered() || it.cpf.is_some()),
            numbered: BTreeSet::new(),
            namesakes,
            tallies,
            asked,
            given,
        }
    }

    fn namesakes(&self) -> &Namesakes<'a> {
        self.namesakes.get_or_init(|| Namesakes::of(self.people))
    }

    /// Those who have this very name.
    pub(super) fn exactly(&self, name: &str) -> Vec<&'a Person> {
        let all = self.namesakes().of_name(name, |_| true).into_iter();
        all.filter(|(likeness, _)| *likeness == Likeness::Same).map(|(_, person)| person).collect()
    }

    /// The row's name, folded, if it could tie the row to someone whom its number does not.
    fn telling(&self, whose: &Whose) -> Option<String> {
        whose.name.as_deref().filter(|_| whose.number.is_none() || self.may_renumber).map(fold)
    }

    pub(super) fn count(&mut self, reader: &Reader<'_>, whose: &Whose) {
        let adds = reader.lexicon.kind == ImportKind::Employees && reader.layout.find("cpf").is_some();
        self.numbered.extend(
            whose.name.as_deref().filter(|_| adds && whose.number.is_some() && whose.cpf.is_none()).map(fold),
        );
        let Some(name) = self.telling(whose) else { return };
        let (own, tally) = (memory(whose, &name), self.tallies.entry(name).or_default());
        tally.is_shared |= tally.rows > 0 && (reader.has_one_row_each() || tally.whose != own);
        (tally.rows, tally.whose) = (tally.rows + 1, own);
    }

    fn place(&self, reader: &Reader<'_>, whose: &Whose) -> Option<(String, Option<usize>)> {
        let place = (self.telling(whose)?, None);
        Some(if self.asked.contains_key(&place) { place } else { (place.0, Some(reader.row.number)) })
    }

    fn question(
        &self,
        db: Option<Db<'_>>,
        reader: &Reader<'_>,
        whose: &Whose,
        name: &str,
    ) -> Verdict<Option<Named>> {
        let (written, is_staff) =
            (whose.name.clone().unwrap_or_default(), reader.lexicon.kind == ImportKind::Employees);
        let may_be = |it: &Person| {
            (whose.cpf.is_none() || it.cpf.is_none())
                && (whose.number.is_none() || it.is_unnumbered() || it.cpf.is_some())
        };
        let (mut all, is_bare) = (self.namesakes().of_name(&written, may_be), has_only_a_name(whose));
        // Someone who comes with a number or a CPF is new, unless a person on file may well be them.
        let least = |it: &Person| match (&whose.number, it.is_unnumbered()) {
            (Some(_), false) => Likeness::Same,
            _ if is_staff && !is_bare => Likeness::Close,
            _ => Likeness::Some,
        };
        all.retain(|(likeness, person)| *likeness >= least(person));
        if all.is_empty() && !is_bare {
            return Ok(None);
        }
        let is_there = |it: &Person| !reader.says_employer() || it.works_for(whose.employer.as_deref());
        let same: Vec<_> =
            all.iter().filter(|it| it.0 == Likeness::Same && is_there(it.1)).map(|it| it.1).collect();
        all.sort_by_key(|(_, person)| same.iter().all(|it| it.id != person.id));
        let (rows, is_shared) = self.tallies.get(name).map_or((1, false), |it| (it.rows, it.is_shared));
        let close = all.iter().filter(|(likeness, _)| *likeness >= Likeness::Close);
        let is_shared = is_shared
            || same.len() > 1
            || (same.is_empty() && close.clone().filter(|it| is_there(it.1)).count() > 1);
        let (among, memory) =
            (Vec::from_iter(close.map(|it| it.1.id.clone())), (!is_shared).then(|| memory(whose, name)));

        let answers = || {
            reader
                .options
                .people
                .iter()
                .flatten()
                .map(|(key, it)| (fold(key), it.trim().to_owned()))
                .collect()
        };
        let (answers, row) = (self.given.get_or_init(answers), reader.row.number);
        let given = answers.get(&row.to_string()).or(answers.get(name).filter(|_| !is_shared || rows == 1));
        let earlier =
            db.zip(memory.as_ref()).map(|(db, key)| stored(db, Kind::Mappings, key)).transpose()?.flatten();
        let recalled = earlier.and_then(|earlier| {
            let (person, known) =
                (self.people.by_id(earlier["person"].as_str()?)?, typed::<Vec<String>>(&earlier["among"]));
            // Where someone has this very name, the next sheet may well mean them.
            let holds = same.iter().all(|it| it.id == person.id)
                && among.iter().all(|id| *id == person.id || known.contains(id));
            holds.then(|| person.id.clone())
        });
        let answer = given.cloned().or(recalled);
        let chosen = answer.as_ref().and_then(|id| self.people.by_id(id));
        let mut offered: Vec<_> = all.into_iter().take(MOST_OFFERED).map(|(_, person)| person).collect();
        offered.extend(chosen.filter(|chosen| offered.iter().all(|it| it.id != chosen.id)));
        Ok(Some(Named {
            key: if is_shared { row.to_string() } else { written.clone() },
            written,
            row,
            rows: 0,
            matches: offered.into_iter().map(|person| (person.id.clone(), person.label())).collect(),
            exact: same.len() == 1 && !is_shared,
            answer: chosen.map(|person| person.id.clone()).or(answer),
            is_given: given.is_some(),
            memory,
            among,
            id: None,
        }))
    }

    pub(super) fn answer(
        &mut self,
        db: Option<Db<'_>>,
        reader: &Reader<'_>,
        whose: &Whose,
    ) -> Verdict<Answer<'a>> {
        let Some(mut place) = self.place(reader, whose) else { return Ok(Answer::Unasked) };
        if whose.number.is_none() && self.numbered.contains(&place.0) {
            return Ok(Answer::Open(fault("listedTwice"), Vec::new()));
        }
        if !self.asked.contains_key(&place) {
            let Some(named) = self.question(db, reader, whose, &place.0)? else { return Ok(Answer::Unasked) };
            place.1 = place.1.filter(|_| named.memory.is_none());
            self.asked.insert(place.clone(), named);
        }
        let (people, Some(named)) = (self.people, self.asked.get_mut(&place)) else {
            return Ok(Answer::Unasked);
        };
        named.rows += 1;
        let open = |why: Phrase| {
            let offered = named.matches.iter().map(|(id, _)| id).filter(|_| named.among.is_empty());
            Answer::Open(why, named.among.iter().chain(offered).filter_map(|id| people.by_id(id)).collect())
        };
        Ok(match named.answer.as_deref().map(|answer| (answer, people.by_id(answer))) {
            None if has_only_a_name(whose) => open(fault("unconfirmed")),
            None => open(fault("maybeOnFile")),
            Some(("", _)) => Answer::Nobody,
            Some((NEW, _)) if reader.lexicon.kind == ImportKind::Employees => Answer::New,
            Some((_, Some(person))) if person.cpf.is_some() && whose.cpf.is_some() => {
                open(fault("otherCpf").with("name", &person.name).with("number", &person.id))
            }
            Some((_, Some(person))) => Answer::Person(person, named.is_given),
            Some((id, None)) => open(fault("notOnFile").with("number", id)),
        })
    }

    /// The id that an earlier row of this name was given.
    pub(super) fn made(&self, reader: &Reader<'_>, whose: &Whose) -> Option<String> {
        self.asked.get(&self.place(reader, whose)?)?.id.clone()
    }

    pub(super) fn settle(&mut self, reader: &Reader<'_>, whose: &Whose, id: &str) {
        let named = self.place(reader, whose).and_then(|place| self.asked.get_mut(&place));
        named
            .into_iter()
            .filter(|named| named.answer.is_some())
            .for_each(|it| _ = it.id.get_or_insert(id.to_owned()));
    }

    /// In the sheet's order.
    pub(super) fn take_asked(&mut self) -> Vec<Named> {
        let mut all: Vec<_> = std::mem::take(&mut self.asked).into_values().collect();
        all.sort_by_key(|named| named.row);
        all
    }
}
