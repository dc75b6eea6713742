//! What a sheet of exams means as a whole: its cancellations, and which of its unreadable rows still matter.

use std::collections::{BTreeMap, BTreeSet};

use aval_engine::Hash;
use aval_import::{Problem, fault};
use aval_runtime::store::Db;
use serde_json::{Value, json};

use super::plan::Planner;
use crate::Kind;
use crate::ledger::{Verdict, record, stored, text};
use crate::people_index::key;

/// What a cancellation is remembered by.
fn cancellation(person: &str, day: &str) -> String {
    format!("cancelled:{}", Hash::of_json(&json!([person, day])))
}

impl Planner<'_> {
    /// A cancellation puts the exam in doubt if it is on file, and keeps it out of later imports. Neither holds where
    /// another row of the sheet gives that exam again.
    pub(super) fn heed_cancellations(&mut self, db: Db<'_>) -> Verdict<()> {
        let mut here = BTreeSet::new();
        for (person, day) in std::mem::take(&mut self.cancelled) {
            let (id, day) = (cancellation(&person.id, &day.to_string()), day.to_string());
            if !here.insert(id.clone()) || self.seen.contains_key(&format!("{}:{day}", key(&person.id))) {
                continue;
            }
            if stored(db, Kind::Mappings, &id)?.is_none() {
                self.plan.safeguards.push(record(
                    Kind::Mappings,
                    &id,
                    json!({ "cancelled": true }),
                    Value::Null,
                ));
            }
            if db
                .records("exams", &person.id)?
                .iter()
                .any(|(it, _)| it["date"] == day && it["result"] == "FIT")
            {
                self.doubted.insert((person.id, format!(":{day}")), person.name);
            }
        }
        for stated in std::mem::take(&mut self.plan.stated) {
            let is_new = stated.before.is_null() && stated.after["result"] == "FIT";
            let id = cancellation(text(&stated.after, "employeeId"), text(&stated.after, "date"));
            if is_new && !here.contains(&id) && stored(db, Kind::Mappings, &id)?.is_some() {
                self.plan.problems.push(Problem {
                    row: stated.row,
                    column: String::new(),
                    why: fault("wasCancelled"),
                });
            } else {
                self.plan.stated.push(stated);
            }
        }
        Ok(())
    }

    /// Only the latest exam counts, so a later one settles an unreadable row.
    pub(super) fn drop_old_doubts(&mut self, db: Db<'_>) -> Verdict<()> {
        let mut latest = BTreeMap::new();
        for person in BTreeSet::from_iter(self.doubted.keys().map(|(person, _)| person.clone())) {
            let on_file = db.records("exams", &person)?;
            latest.insert(
                person,
                on_file.iter().map(|(exam, _)| text(exam, "date")).max().unwrap_or_default().to_owned(),
            );
        }
        for exam in self.plan.stated.iter().map(|stated| &stated.after) {
            if let Some(own) =
                latest.get_mut(text(exam, "employeeId")).filter(|own| own.as_str() < text(exam, "date"))
            {
                text(exam, "date").clone_into(own);
            }
        }
        self.doubted.retain(|(person, ending), _| {
            ending.strip_prefix(':').is_none_or(|day| latest[person].as_str() <= day)
        });
        Ok(())
    }
}
