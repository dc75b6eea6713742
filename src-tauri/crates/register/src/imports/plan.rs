//! What a sheet's rows would do to the register. Previewing and importing both work this out.

use std::collections::{BTreeMap, BTreeSet};

use aval_engine::bundle::Holds;
use aval_engine::{Hash, Phrase};
use aval_import::{Fields, ImportKind, Lexicon, NOT_PASSED, Problem, Reader, WRITTEN, Wording, fault};
use aval_runtime::store::{Db, Record};
use chrono::{NaiveDate, NaiveDateTime};
use serde_json::{Value, json};

use super::Setting;
use super::markers::MadeUp;
use super::names::{Named, Names};
use super::stricter::{add_absences, no_looser};
use crate::Kind;
use crate::conform::Conforming;
use crate::ledger::{self, Denial, Verdict, stored};
use crate::moves::Listing;
use crate::people_index::{PeopleIndex, Person, Unnumbered, key};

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
    row: usize,
    said: Hash,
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

    pub(super) fn state_all(
        &mut self,
        reader: &Reader<'_>,
        subject: &Subject<'_>,
        records: Vec<Result<Fields, Problem>>,
    ) -> Verdict<()> {
        let holder = subject.on_file;
        if self.kind == ImportKind::Own {
            return self.state_made_up(reader, holder, (&subject.id, &subject.who));
        }
        for fields in records {
            let stated = match fields {
                Ok(fields) => match self.conformed(fields) {
                    Ok(fields) => self.state(reader, subject, fields)?,
                    Err(Denial::Refused(why)) => Err(reader.problem(None, why)),
                    Err(failed) => return Err(failed),
                },
                Err(problem) => Err(problem),
            };
            stated.unwrap_or_else(|problem| self.leave_out(reader, holder, problem));
        }
        Ok(())
    }

    /// Holds to their description the fields that no guard of the import's own has looked at.
    pub(super) fn conformed(&self, mut fields: Fields) -> Verdict<Fields> {
        let is_unguarded =
            |name: &String| self.kind == ImportKind::Own || !GUARDED.split(' ').any(|own| own == name);
        let mut own: Fields = fields
            .iter()
            .filter(|(name, _)| is_unguarded(name))
            .map(|(name, it)| (name.clone(), it.clone()))
            .collect();
        if own.is_empty() {
            return Ok(fields);
        }
        for field in self.lexicon.record.fields.iter().filter(|field| field.holds == Holds::Instant) {
            let local = own.get(&field.name).and_then(|it| it.as_str()?.parse::<NaiveDateTime>().ok());
            own.extend(
                local
                    .and_then(|it| it.and_local_timezone(self.setting.zone).single())
                    .map(|at| (field.name.clone(), json!(at))),
            );
        }
        let person = |id: &str| match self
            .people
            .find(id.split_once('/').map(|(firm, _)| firm), id.rsplit('/').next().unwrap_or(id))
        {
            None if self.setting.keeps_people => Err(fault("notOnFile").with("number", id).into()),
            found => Ok(found.map_or(id, |person| &person.id).to_owned()),
        };
        let Setting { description, now, today, .. } = *self.setting;
        let conforming = Conforming { description, kind: &self.lexicon.record, now, today, person: &person };
        let mut conformed = conforming.record(&own.clone().into(), &Value::Null)?;
        fields.extend(own.keys().map(|name| (name.clone(), conformed[name].take())));
        Ok(fields)
    }

    fn state(
        &mut self,
        reader: &Reader<'_>,
        subject: &Subject<'_>,
        mut fields: Fields,
    ) -> Verdict<Result<(), Problem>> {
        let (person, written) = (subject.id.as_str(), fields.shift_remove(WRITTEN));
        fields.extend(subject.fields.clone());
        let record = &self.lexicon.record;

        let telling: &[_] = match self.kind {
            ImportKind::Employees | ImportKind::Areas => &[],
            ImportKind::Exams | ImportKind::Own => &["date"],
            ImportKind::Trainings => {
                if fields.contains_key("completedOn") {
                    &["course", "completedOn"]
                } else {
                    &["course", "validUntil"]
                }
            }
        };
        let suffix: String =
            telling.iter().map(|field| format!(":{}", fields[*field].as_str().unwrap_or_default())).collect();
        // Someone may be listed once for each of their absences.
        let absences = fields.shift_remove("absences");
        let (said, name) = (Hash::of(serde_json::to_vec(&fields).unwrap_or_default()), key(person) + &suffix);
        let left_out = |why| Ok(Err(reader.problem(reader.owner_column(), why)));
        let before = match (self.db, self.kind) {
            (None, _) => None,
            (Some(db), ImportKind::Employees) => stored(db, Kind::Employees, person)?,
            (Some(db), _) => {
                let own = db.records(&record.plural, person)?.into_iter().map(|(record, _)| record);
                own.into_iter().find(|record| telling.iter().all(|field| record[*field] == fields[*field]))
            }
        };
        let objection =
            fields.get(NOT_PASSED).and_then(Value::as_u64).map(|column| reader.objected(column as u32));
        if let (Some((_, true)), Some(before)) = (&objection, &before) {
            self.withdraw(before, &subject.who)?;
        }
        if let Some(&Seen { row, said: earlier, index }) = self.seen.get(&name) {
            match index {
                Some(index) if earlier == said => add_absences(&mut self.plan.stated[index].after, absences),
                Some(index) if self.kind == ImportKind::Employees => {
                    _ = self.plan.stated[index]
                        .after
                        .as_object_mut()
                        .map(|first| first.shift_remove("status"))
                }
                Some(index) if self.kind == ImportKind::Trainings && self.contradicted.insert(index) => {
                    let own = reader
                        .problem(reader.owner_column(), fault("contradicts").with("row", reader.row.number));
                    self.plan.problems.push(Problem { row, ..own });
                }
                _ => {}
            }
            return if earlier == said {
                Ok(Ok(()))
            } else {
                left_out(fault("contradicts").with("row", row))
            };
        }
        self.seen.insert(name.clone(), Seen { row: reader.row.number, said, index: None });
        if let Some((problem, _)) = objection {
            return Ok(Err(problem));
        }

        let mut after = match (&before, self.kind) {
            (Some(before), _) => before.clone(),
            (None, ImportKind::Employees) => {
                self.assumed_active += usize::from(!fields.contains_key("status"));
                let mut new = self.blank(json!({ "id": person, "name": "", "status": "ACTIVE" }));
                new.as_object_mut()
                    .into_iter()
                    .for_each(|new| new.retain(|it, _| it != "name" || fields.contains_key(it)));
                subject.listing.employer.into_iter().for_each(|employer| new["employer"] = json!(employer));
                new
            }
            (None, _) => {
                let id = format!("{person}{suffix}");
                // The record that had this id has been withdrawn, or corrected to another date.
                if self.is_by_hand(&id)? {
                    return left_out(fault("byHand"));
                }
                self.blank(json!({ "id": id, record.owner_field(): person }))
            }
        };
        if let Some(holder) = subject.on_file.filter(|_| self.kind == ImportKind::Employees) {
            self.relist(holder, &subject.listing, &fields, &mut after)?;
        }
        fields.iter().for_each(|(field, value)| after[field] = value.clone());
        if let Some(written) = written.as_ref().and_then(Value::as_str) {
            self.attest(reader, written, &fields, &mut after);
        }
        add_absences(&mut after, absences);
        let mut outcome = Ok(Ok(()));
        if let Some(before) = &before
            && self.would_undo(before, &after)?
        {
            outcome = left_out(fault("byHand"));
            // The rest of an employee's row still applies, since it may stop them from working.
            after = if self.kind == ImportKind::Employees {
                no_looser(self.kind, after, before)
            } else {
                before.clone()
            };
        }
        self.seen.entry(name).and_modify(|seen| seen.index = Some(self.plan.stated.len()));
        self.plan.stated.push(Stated {
            row: reader.row.number,
            who: subject.who.clone(),
            before: before.unwrap_or_default(),
            after,
        });
        outcome
    }

    /// Takes a certificate off the file, where a row says that it was cancelled or never earned.
    fn withdraw(&mut self, certificate: &Value, who: &str) -> Verdict<()> {
        let id = certificate["id"].as_str().unwrap_or_default();
        let named = format!(
            "{who}: {} {}",
            certificate["course"].as_str().unwrap_or_default(),
            certificate["completedOn"].as_str().or(certificate["validUntil"].as_str()).unwrap_or_default()
        );
        if !self.is_by_hand(id)? && self.noted.entry("withdrawn").or_default().insert(named) {
            let kind = Kind::Plain(&self.lexicon.record);
            self.plan.safeguards.push(ledger::record(kind, id, Value::Null, certificate.clone()));
        }
        Ok(())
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
