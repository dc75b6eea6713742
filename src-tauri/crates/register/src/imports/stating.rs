//! Setting a row's employee, exam or certificate beside what is on file, and what the other rows have said.

use aval_engine::Hash;
use aval_import::{Fields, ImportKind, NOT_PASSED, Problem, Reader, WRITTEN, fault};
use serde_json::{Value, json};

use super::plan::{Planner, Seen, Stated, Subject};
use super::stricter::{add_absences, no_looser};
use crate::Kind;
use crate::ledger::{self, Denial, Verdict, stored};
use crate::people_index::key;

impl Planner<'_> {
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
            ImportKind::Employees | ImportKind::Areas | ImportKind::Plant => &[],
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
}
