//! What a sheet's rows would do to the register. Previewing and importing both work this out.

use std::collections::{BTreeMap, BTreeSet};

use aval_engine::{Hash, Phrase};
use aval_import::{Fields, ImportKind, Lexicon, Problem, Wording};
use aval_runtime::store::{Db, Record};
use chrono::NaiveDate;
use serde_json::Value;

use super::Setting;
use super::markers::MadeUp;
use super::names::{Named, Names};
use crate::ledger::Verdict;
use crate::moves::Listing;
use crate::people_index::{PeopleIndex, Person, Unnumbered};

const GUARDED: &str = "name cpf status authorisations absences date validUntil result fitFor course completedOn hours kind delivery written notPassed";

#[derive(Default)]
pub struct Plan {
    /// One for each record that the sheet states, in its order, whether or not it changes anything.
    pub stated: Vec<Stated>,
    /// The records that put people in doubt for unreadable rows, or that withdraw an earlier doubt.
    pub safeguards: Vec<Record>,
    pub problems: Vec<Problem>,
    pub remarks: Vec<Phrase>,
    pub courses: BTreeMap<String, CourseSeen>,
    /// The employers that are new, each of which may be the site itself.
    pub employers: Vec<Wording>,
    /// The rows that only a person can match to someone.
    pub names: Vec<Named>,
    /// Every employer name that means the site itself, if this sheet has added one.
    pub(super) site_names: Option<BTreeSet<String>>,
}

pub struct Stated {
    pub row: usize,
    /// The person as a report names them, such as "Lúcia Magalhães (00231)".
    pub who: String,
    pub before: Value,
    pub after: Value,
}

#[derive(Default)]
pub struct CourseSeen {
    pub written: BTreeSet<String>,
    pub rows: usize,
    pub lacks: BTreeSet<&'static str>,
}

pub(super) struct Planner<'a> {
    pub kind: ImportKind,
    pub lexicon: &'a Lexicon,
    pub db: Option<Db<'a>>,
    pub setting: &'a Setting<'a>,
    pub people: &'a PeopleIndex,
    pub names: Names<'a>,
    pub unnumbered: Unnumbered,
    /// By CPF: the id of whom this sheet gives it to, and the employment that a row of it shows to go on.
    pub claimed: BTreeMap<String, String>,
    pub employed: BTreeMap<String, String>,
    /// The exams that a row says were cancelled.
    pub cancelled: Vec<(Person, NaiveDate)>,
    /// The rows that can be read because of what a person has just said.
    pub explained: BTreeSet<usize>,
    /// By the code of a remark: whom it is about.
    pub noted: BTreeMap<&'static str, BTreeSet<String>>,
    /// Whom the last row with a number was about.
    pub above: Option<Person>,
    pub plan: Plan,
    /// The records stated so far, by their person and the fields that identify them.
    pub seen: BTreeMap<String, Seen>,
    /// The places in `stated` of the certificates that another row contradicts.
    pub contradicted: BTreeSet<usize>,
    /// The names of those who have an unreadable row, by their id and the ending of their marker's.
    pub doubted: BTreeMap<(String, String), String>,
    pub made_up: MadeUp,
    /// A cache of whether each journal entry was a person's own correction or withdrawal.
    pub by_hand: BTreeMap<u64, bool>,
    pub assumed_active: usize,
}

/// Whom a row is about.
pub(super) struct Subject<'a> {
    pub id: String,
    /// As a report names them.
    pub who: String,
    pub on_file: Option<&'a Person>,
    /// What a row of employees says of who they are.
    pub listing: Listing<'a>,
    pub fields: Fields,
}

pub(super) struct Seen {
    pub row: usize,
    pub said: Hash,
    /// The record's index in `stated`, unless it was left out.
    pub index: Option<usize>,
}

impl Plan {
    pub fn changed(&self) -> impl Iterator<Item = &Stated> {
        self.stated.iter().filter(|stated| stated.before != stated.after)
    }

    pub fn fingerprint(&self) -> String {
        let changes = self
            .changed()
            .map(|stated| (&stated.before, &stated.after))
            .chain(self.safeguards.iter().map(|it| (&it.before, &it.body)));
        let chained = |so_far: Hash, change| {
            Hash::of_parts(&[&so_far.0, &serde_json::to_vec(&change).unwrap_or_default()])
        };
        changes.fold(Hash::default(), chained).to_string()
    }
}

impl<'a> Planner<'a> {
    pub(super) fn new(lexicon: &'a Lexicon, setting: &'a Setting<'a>) -> Self {
        let (plan, seen, contradicted, doubted, by_hand) = Default::default();
        let (unnumbered, claimed, employed, cancelled, explained, noted) = Default::default();
        Self {
            kind: lexicon.kind,
            lexicon,
            db: setting.db,
            setting,
            people: &setting.people,
            names: Names::new(&setting.people),
            unnumbered,
            claimed,
            employed,
            cancelled,
            explained,
            noted,
            above: None,
            plan,
            seen,
            contradicted,
            doubted,
            by_hand,
            assumed_active: 0,
            made_up: MadeUp::default(),
        }
    }

    /// Holds to their description the fields that no guard of the import's own has looked at.
    pub(super) fn conformed(&self, mut fields: Fields) -> Verdict<Fields> {
        let is_unguarded =
            |name: &String| self.kind == ImportKind::Own || !GUARDED.split(' ').any(|own| own == name);
        let own =
            fields.iter().filter(|(name, _)| is_unguarded(name)).map(|(name, it)| (name.clone(), it.clone()));
        fields.extend(self.setting.conformed(&self.lexicon.record, own.collect())?);
        Ok(fields)
    }

    /// A new record, with the lists and the defaults that its kind has.
    pub(super) fn blank(&self, mut new: Value) -> Value {
        for field in self.lexicon.record.asked() {
            if let Some(value) = field.if_left_out() {
                new[&field.name] = value;
            }
        }
        new
    }
}
