//! What a sheet's rows would do to the register. Previewing and importing both work this out.

use std::collections::{BTreeMap, BTreeSet};

use aval_engine::{Hash, Phrase};
use aval_runtime::store::{Db, Record};
use chrono::{Months, NaiveDate};
use serde_json::{Value, json};

use super::rows::{Fields, Problem, Reader, WRITTEN, fault};
use super::{ImportKind, Setting};
use crate::Kind;
use crate::ledger::{Verdict, plain, record, stored};
use crate::roll::{Person, Roll, could_be, fold, key};

/// In the id of an exam that stands for a row that could not be read.
pub(super) const UNREAD: &str = ":unread";

#[derive(Default)]
pub struct Plan {
    /// One for each record that the sheet states, in its order, whether or not it changes anything.
    pub stated: Vec<Stated>,
    /// What follows from rows that could not be read, now or before.
    pub safeguards: Vec<Record>,
    pub problems: Vec<Problem>,
    pub remarks: Vec<Phrase>,
    pub courses: BTreeMap<String, CourseSeen>,
}

pub struct Stated {
    pub row: usize,
    /// "Lúcia Magalhães (00231)".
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
    kind: ImportKind,
    db: Option<Db<'a>>,
    attester: &'a str,
    roll: &'a Roll,
    by_name: Option<BTreeMap<String, Vec<&'a Person>>>,
    plan: Plan,
    /// By what tells a record from the others: its place in `stated`, and the hash of what its row said.
    seen: BTreeMap<String, (usize, Hash)>,
    /// Those of whom a row could not be read, each with the row's date if that could be.
    doubted: BTreeMap<(&'a str, Option<NaiveDate>), &'a str>,
    assumed_active: usize,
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
    pub(super) fn new(kind: ImportKind, setting: &'a Setting<'a>, roll: &'a Roll) -> Self {
        let (by_name, plan, seen, doubted) = Default::default();
        Self {
            kind,
            db: setting.db,
            attester: &setting.attester,
            roll,
            by_name,
            plan,
            seen,
            doubted,
            assumed_active: 0,
        }
    }

    pub(super) fn take(&mut self, reader: &Reader<'_>) -> Verdict<()> {
        let (employer, number) = match reader.person() {
            Ok((employer, number)) => (employer.filter(|employer| !self.roll.is_site(employer)), number),
            Err(problem) => return Ok(self.leave_out(reader, None, problem)),
        };
        let (holder, name) = (self.roll.find(employer.as_deref(), &number), reader.text("name"));
        let stranger = match holder {
            Some(holder) if name.is_some_and(|name| !could_be(name, &holder.name)) => {
                Some(fault("otherName").with("name", &holder.name))
            }
            None if self.db.is_some() && self.kind != ImportKind::Employees => {
                Some(fault(if employer.is_none() && self.roll.is_contractors(&number) {
                    "whoseEmployer"
                } else {
                    "notOnFile"
                }))
            }
            _ => None,
        };
        if let Some(why) = stranger {
            // Another's row says nothing of an employee's own status.
            let holder = holder.filter(|_| self.kind == ImportKind::Exams);
            return Ok(self.leave_out(
                reader,
                holder,
                reader.problem(reader.layout.find("employeeId"), why.with("number", &number)),
            ));
        }
        let id =
            holder.map_or_else(|| self.roll.new_id(employer.as_deref(), &number), |holder| holder.id.clone());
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

    /// A name never gives anyone a record. It can only put them in doubt.
    fn leave_out(&mut self, reader: &Reader<'_>, holder: Option<&'a Person>, problem: Problem) {
        self.plan.problems.push(problem);
        if self.kind == ImportKind::Trainings {
            return;
        }
        let (roll, name) = (
            self.roll,
            reader.text("name").filter(|name| {
                self.kind == ImportKind::Exams && holder.is_none_or(|holder| !could_be(name, &holder.name))
            }),
        );
        let named = name
            .and_then(|name| self.by_name.get_or_insert_with(|| roll.by_name()).get(&fold(name)).cloned());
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
        let said = Hash::of(serde_json::to_vec(&fields).unwrap_or_default());
        if let Some((index, earlier)) = self.seen.get(&(key(person) + &suffix)) {
            let clash = fault("contradicts").with("row", self.plan.stated[*index].row);
            if *earlier != said && self.kind == ImportKind::Employees {
                self.plan.stated[*index].after.as_object_mut().map(|first| first.shift_remove("status"));
            }
            return Ok(if *earlier == said {
                Ok(())
            } else {
                Err(reader.problem(reader.layout.find("employeeId"), clash))
            });
        }
        self.seen.insert(key(person) + &suffix, (self.plan.stated.len(), said));

        let before = match (self.db, self.kind) {
            (None, _) => None,
            (Some(db), ImportKind::Employees) => stored(db, Kind::Employees, person)?,
            (Some(db), kind) => {
                let own = db.records(kind.records().name(), person)?.into_iter().map(|(record, _)| record);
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
                let mut id = format!("{person}{suffix}");
                // The record that had this id may since have been corrected to another date.
                while self.db.map(|db| stored(db, kind.records(), &id)).transpose()?.flatten().is_some() {
                    id.push('+');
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
        self.plan.stated.push(Stated {
            row: reader.row.number,
            who: who.to_owned(),
            before: before.unwrap_or_default(),
            after,
        });
        Ok(Ok(()))
    }

    /// Fills in what the sheet lacks from the officer's word, and has the record say which fields those are.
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

    pub(super) fn finish(mut self) -> Verdict<Plan> {
        let remark = |code: &str, names: BTreeSet<&str>| {
            (!names.is_empty()).then(|| {
                Phrase::new(format!("remark.{code}"))
                    .with("count", names.len())
                    .with("names", names.iter().take(20).collect::<Vec<_>>())
            })
        };
        self.plan.remarks.extend(
            (self.assumed_active > 0)
                .then(|| Phrase::new("remark.assumedActive").with("count", self.assumed_active)),
        );
        let Some(db) = self.db else { return Ok(self.plan) };
        for (person, day) in self.doubted.keys() {
            let safeguard = match self.kind {
                ImportKind::Exams => {
                    let id =
                        format!("{person}{UNREAD}{}", day.map(|day| format!(":{day}")).unwrap_or_default());
                    record(
                        Kind::Exams,
                        &id,
                        json!({ "id": id, "employeeId": person }),
                        stored(db, Kind::Exams, &id)?.unwrap_or_default(),
                    )
                }
                _ => {
                    let before = stored(db, Kind::Employees, person)?.unwrap_or_default();
                    let stated =
                        self.seen.get(&key(person)).map(|(index, _)| &mut self.plan.stated[*index].after);
                    let (mut after, is_stated) = (before.clone(), stated.is_some());
                    // Someone who is known not to be active stays so.
                    stated
                        .unwrap_or(&mut after)
                        .as_object_mut()
                        .into_iter()
                        .for_each(|it| it.retain(|field, value| field != "status" || value != "ACTIVE"));
                    record(Kind::Employees, person, if is_stated { before.clone() } else { after }, before)
                }
            };
            self.plan.safeguards.extend(Some(safeguard).filter(|it| it.body != it.before));
        }
        self.plan.remarks.extend(remark(
            if self.kind == ImportKind::Exams { "fitnessUnknown" } else { "statusUnknown" },
            self.doubted.values().copied().collect(),
        ));

        let (doubted, mut settled) =
            (BTreeSet::from_iter(self.doubted.keys().map(|(person, _)| *person)), BTreeMap::new());
        for stated in self.plan.stated.iter().filter(|_| self.kind == ImportKind::Exams) {
            let person = stated.after["employeeId"].as_str().unwrap_or_default();
            // A row of the same date settles a doubt. One with no date takes an exam that is new.
            let dated = format!("{person}{UNREAD}:{}", stated.after["date"].as_str().unwrap_or_default());
            for id in [Some(dated), stated.before.is_null().then(|| format!("{person}{UNREAD}"))]
                .into_iter()
                .flatten()
                .filter(|_| !doubted.contains(person))
            {
                if let Some(before) =
                    stored(db, Kind::Exams, &id)?.filter(|exam| exam.get("result").is_none())
                {
                    settled.insert(
                        id.clone(),
                        (stated.who.as_str(), record(Kind::Exams, &id, Value::Null, before)),
                    );
                }
            }
        }
        self.plan.remarks.extend(remark("fitnessKnown", settled.values().map(|(who, _)| *who).collect()));
        self.plan.safeguards.extend(settled.into_values().map(|(_, withdrawal)| withdrawal));
        Ok(self.plan)
    }
}
