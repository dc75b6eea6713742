//! What a sheet's rows would do to the register. Previewing and importing both work this out.

use std::collections::{BTreeMap, BTreeSet};

use aval_engine::{Hash, Phrase};
use aval_import::{Fields, NOT_PASSED, Problem, Reader, WRITTEN, fault, fold, plain};
use aval_protocol::ImportKind;
use aval_runtime::store::{Db, Record};
use chrono::{Months, NaiveDate};
use serde_json::{Value, json};

use super::Setting;
use super::record::records_of;
use super::stricter::{add_absences, no_looser};
use crate::Kind;
use crate::ledger::{Verdict, stored};
use crate::people_index::{PeopleIndex, Person, could_be, key};

#[derive(Default)]
pub struct Plan {
    /// One for each record that the sheet states, in its order, whether or not it changes anything.
    pub stated: Vec<Stated>,
    /// The records that put people in doubt for unreadable rows, or that withdraw an earlier doubt.
    pub safeguards: Vec<Record>,
    pub problems: Vec<Problem>,
    pub remarks: Vec<Phrase>,
    pub courses: BTreeMap<String, CourseSeen>,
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
    pub db: Option<Db<'a>>,
    attester: &'a str,
    people: &'a PeopleIndex,
    by_name: Option<BTreeMap<String, Vec<&'a Person>>>,
    /// Whom the last row with a number was about.
    above: Option<&'a Person>,
    pub plan: Plan,
    /// The records stated so far, by their person and the fields that identify them.
    pub seen: BTreeMap<String, Seen>,
    /// The places in `stated` of the certificates that another row contradicts.
    pub contradicted: BTreeSet<usize>,
    /// The names of people who have an unreadable row, by their id and the row's date if that was readable.
    pub doubted: BTreeMap<(&'a str, Option<NaiveDate>), &'a str>,
    /// A cache of whether each journal entry was a person's own correction or withdrawal.
    pub by_hand: BTreeMap<u64, bool>,
    pub assumed_active: usize,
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
    pub(super) fn new(kind: ImportKind, setting: &'a Setting<'a>, people: &'a PeopleIndex) -> Self {
        let (by_name, plan, seen, contradicted, doubted, by_hand) = Default::default();
        Self {
            kind,
            db: setting.db,
            attester: &setting.attester,
            people,
            by_name,
            above: None,
            plan,
            seen,
            contradicted,
            doubted,
            by_hand,
            assumed_active: 0,
        }
    }

    pub(super) fn take(&mut self, reader: &Reader<'_>) -> Verdict<()> {
        let (employer, number) = match reader.person() {
            Ok((employer, number)) => (employer.filter(|employer| !self.people.is_site(employer)), number),
            Err(problem) => {
                // Merged cells name a person once, over several rows.
                let merged = self.kind == ImportKind::Exams
                    && reader.text("employeeId").or(reader.text("name")).is_none();
                self.leave_out(reader, self.above.filter(|_| merged), problem);
                return Ok(());
            }
        };
        let (holder, name) = (self.people.find(employer.as_deref(), &number), reader.text("name"));
        self.above = holder;
        let stranger = match holder {
            Some(holder) if name.is_some_and(|name| !could_be(name, &holder.name)) => {
                Some(fault("otherName").with("name", &holder.name))
            }
            None if let Some(twin) = name.and_then(|name| self.people.own_twin(&number, name)) => {
                Some(fault("ownPerson").with("name", &twin.name))
            }
            None if self.db.is_some() && self.kind != ImportKind::Employees => {
                Some(fault(if employer.is_none() && self.people.is_contractors(&number) {
                    "whoseEmployer"
                } else {
                    "notOnFile"
                }))
            }
            _ => None,
        };
        if let Some(why) = stranger {
            // A row with someone else's name casts no doubt on the status of the number's holder. An exam's
            // row still does on their fitness.
            let holder = holder.filter(|_| self.kind == ImportKind::Exams);
            self.leave_out(
                reader,
                holder,
                reader.problem(reader.layout.find("employeeId"), why.with("number", &number)),
            );
            return Ok(());
        }
        let id = holder
            .map_or_else(|| self.people.new_id(employer.as_deref(), &number), |holder| holder.id.clone());
        let who = holder
            .map(|holder| holder.name.as_str())
            .or(name)
            .map_or_else(|| id.clone(), |name| format!("{name} ({id})"));
        for fields in reader.records() {
            let stated = match fields {
                Ok(fields) => self.state(reader, (&id, &who, employer.as_deref()), fields)?,
                Err(problem) => Err(problem),
            };
            stated.unwrap_or_else(|problem| self.leave_out(reader, holder, problem));
        }
        Ok(())
    }

    /// Reports a row as left out, and puts its person in doubt if the row might have stopped them. Matching
    /// by name can only put someone in doubt, never give them a record.
    fn leave_out(&mut self, reader: &Reader<'_>, holder: Option<&'a Person>, problem: Problem) {
        let harmless = self.kind == ImportKind::Trainings
            || ["row.byHand", "row.notClinical"].contains(&problem.why.code.as_str());
        self.plan.problems.push(problem);
        if harmless {
            return;
        }
        let (people, name) = (
            self.people,
            reader.text("name").filter(|name| {
                self.kind == ImportKind::Exams && holder.is_none_or(|holder| !could_be(name, &holder.name))
            }),
        );
        let named = name
            .and_then(|name| self.by_name.get_or_insert_with(|| people.by_name()).get(&fold(name)).cloned());
        let day = reader.past(reader.layout.find("date")).ok().flatten();
        self.doubted.extend(
            holder
                .into_iter()
                .chain(named.into_iter().flatten())
                .map(|person| ((person.id.as_str(), day), person.name.as_str())),
        );
    }

    fn state(
        &mut self,
        reader: &Reader<'_>,
        (person, who, employer): (&str, &str, Option<&str>),
        mut fields: Fields,
    ) -> Verdict<Result<(), Problem>> {
        let written = fields.shift_remove(WRITTEN);
        let telling: &[_] = match self.kind {
            ImportKind::Employees => &[],
            ImportKind::Exams => &["date"],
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
        let left_out = |why| Ok(Err(reader.problem(reader.layout.find("employeeId"), why)));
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
                    let own = reader.problem(
                        reader.layout.find("employeeId"),
                        fault("contradicts").with("row", reader.row.number),
                    );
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
        if let Some(outcome) = fields.get(NOT_PASSED) {
            let why = fault("notPassed").with("what", fault("value").with("value", outcome));
            return Ok(Err(reader.problem(reader.layout.find("outcome"), why)));
        }

        let before = match (self.db, self.kind) {
            (None, _) => None,
            (Some(db), ImportKind::Employees) => stored(db, Kind::Employees, person)?,
            (Some(db), kind) => {
                let own = db.records(records_of(kind).name(), person)?.into_iter().map(|(record, _)| record);
                own.into_iter().find(|record| telling.iter().all(|field| record[*field] == fields[*field]))
            }
        };
        let mut after = match (&before, self.kind) {
            (Some(before), _) => before.clone(),
            (None, ImportKind::Employees) => {
                self.assumed_active += usize::from(!fields.contains_key("status"));
                let mut new = json!({ "id": person, "name": "", "status": "ACTIVE", "authorisations": [], "absences": [] });
                employer.into_iter().for_each(|employer| new["employer"] = json!(employer));
                new
            }
            (None, kind) => {
                let id = format!("{person}{suffix}");
                // The record that had this id has been withdrawn, or corrected to another date.
                if self.is_by_hand(&id)? {
                    return left_out(fault("byHand"));
                }
                let mut new = json!({ "id": id, "employeeId": person });
                (kind == ImportKind::Exams).then(|| new["fitFor"] = json!([]));
                new
            }
        };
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
            who: who.to_owned(),
            before: before.unwrap_or_default(),
            after,
        });
        outcome
    }

    /// Fills in what the sheet lacks from what the officer attests, and marks those fields as attested in the record.
    fn attest(&mut self, reader: &Reader<'_>, written: &str, stated: &Fields, training: &mut Value) {
        let course = training["course"].as_str().unwrap_or_default().to_owned();
        let word = reader
            .options
            .attest
            .as_ref()
            .and_then(|attest| attest.get(&course))
            .cloned()
            .unwrap_or_default();
        let until = training["validUntil"].as_str().and_then(|day| day.parse::<NaiveDate>().ok());
        let completed = until
            .zip(word.months)
            .and_then(|(until, months)| until.checked_sub_months(Months::new(months)))
            .filter(|day| *day <= reader.today);
        let offered = plain(
            &json!({ "completedOn": completed, "hours": word.hours, "kind": word.kind, "delivery": word.delivery }),
        );

        let seen = self.plan.courses.entry(course).or_default();
        seen.rows += 1;
        seen.written.insert(written.to_owned());
        let mut attested: Vec<String> = crate::typed(&training["attested"]);
        attested.retain(|field| !stated.contains_key(field));
        for (field, option) in
            [("completedOn", "months"), ("hours", "hours"), ("kind", "kind"), ("delivery", "delivery")]
        {
            if training.get(field).is_none() {
                seen.lacks.insert(option);
                if !offered[field].is_null() {
                    (training[field], training["attestedBy"]) =
                        (offered[field].clone(), json!(self.attester));
                    attested.push(field.to_owned());
                }
            }
        }
        match (training.as_object_mut(), attested.is_empty()) {
            (Some(fields), true) => fields.retain(|field, _| !field.starts_with("attested")),
            _ => training["attested"] = json!(attested),
        }
    }
}
