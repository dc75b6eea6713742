//! Rows that put someone or something in doubt, rows that settle such a doubt, and what a sheet may
//! not overwrite.

use std::collections::{BTreeMap, BTreeSet};

use aval_engine::Phrase;
use aval_engine::bundle::UNREAD;
use aval_import::ImportKind;
use aval_runtime::store::Db;
use serde_json::Value;

use super::plan::{Plan, Planner, Stated};
use super::record::marker;
use super::stricter::no_looser;
use crate::Kind;
use crate::kind::filing;
use crate::ledger::{Verdict, record, stored};
use crate::people_index::key;

pub(super) fn remark(code: &str, names: BTreeSet<&str>) -> Option<Phrase> {
    let some: Vec<_> = names.iter().take(20).collect();
    (!names.is_empty())
        .then(|| Phrase::new(format!("remark.{code}")).with("count", names.len()).with("names", some))
}

impl Planner<'_> {
    /// Whether a person last wrote or withdrew that record, in a form.
    pub(super) fn is_by_hand(&mut self, id: &str) -> Verdict<bool> {
        let Some(db) = self.db else { return Ok(false) };
        let Some((_, seq)) = db.record(&self.lexicon.record.plural, id)? else { return Ok(false) };
        if let std::collections::btree_map::Entry::Vacant(place) = self.by_hand.entry(seq) {
            let entry = db.records_entry(seq)?;
            place.insert(
                entry
                    .events
                    .iter()
                    .any(|it| ["why.corrected", "why.withdrawn"].contains(&it.why.code.as_str())),
            );
        }
        Ok(self.by_hand[&seq])
    }

    /// Whether the row would undo a person's correction or turn unfit into fit. A sheet may be older than
    /// what is on file, so it may do neither.
    pub(super) fn would_undo(&mut self, before: &Value, after: &Value) -> Verdict<bool> {
        let matters = match self.kind {
            ImportKind::Employees => no_looser(self.kind, after.clone(), before) != *after,
            _ => before != after && !(before["result"] == "FIT" && after["result"] == "UNFIT"),
        };
        Ok((before["result"] == "UNFIT" && after["result"] == "FIT")
            || (matters && self.is_by_hand(before["id"].as_str().unwrap_or_default())?))
    }

    pub(super) fn finish(mut self) -> Verdict<Plan> {
        let assumed = (self.assumed_active > 0)
            .then(|| Phrase::new("remark.assumedActive").with("count", self.assumed_active));
        self.plan.remarks.extend(assumed);
        for (code, names) in &self.noted {
            self.plan.remarks.extend(remark(code, names.iter().map(String::as_str).collect()));
        }
        if let Some(db) = self.db {
            self.finish_made_up(db)?;
            if self.kind == ImportKind::Exams {
                self.heed_cancellations(db)?;
                self.drop_old_doubts(db)?;
            }
            self.doubt(db)?;
            if self.kind.marks_doubt() {
                self.settle(db)?;
            }
        }
        let contradicted = std::mem::take(&mut self.contradicted);
        let mut index = 0..;
        self.plan.stated.retain(|_| index.next().is_some_and(|index| !contradicted.contains(&index)));
        self.plan.problems.sort_by_key(|problem| problem.row);
        let returned = self.plan.stated.iter().filter(|it| {
            it.before["status"] == "ON_LEAVE"
                && it.after["status"] == "ACTIVE"
                && it.before["absences"] == it.after["absences"]
        });
        let returned = remark("returned", returned.map(|stated| stated.who.as_str()).collect());
        self.plan.remarks.extend(returned);
        Ok(self.plan)
    }

    fn doubt(&mut self, db: Db<'_>) -> Verdict<()> {
        for (person, ending) in self.doubted.keys() {
            let safeguard = if self.kind.marks_doubt() {
                marker(db, &self.lexicon.record, person, ending)?
            } else {
                let before = stored(db, Kind::Employees, person)?.unwrap_or_default();
                let stated = self
                    .seen
                    .get(&key(person))
                    .and_then(|seen| seen.index)
                    .map(|index| &mut self.plan.stated[index].after);
                let (mut after, is_stated) = (before.clone(), stated.is_some());
                // Only an ACTIVE status becomes unknown. Someone who is known not to be active stays so.
                let fields = stated.unwrap_or(&mut after).as_object_mut();
                fields
                    .into_iter()
                    .for_each(|it| it.retain(|field, value| field != "status" || value != "ACTIVE"));
                record(Kind::Employees, person, if is_stated { before.clone() } else { after }, before)
            };
            self.plan.safeguards.extend(Some(safeguard).filter(|it| it.body != it.before));
        }
        let code = match self.kind {
            ImportKind::Exams => "fitnessUnknown",
            ImportKind::Own => "inDoubt",
            _ => "statusUnknown",
        };
        self.plan.remarks.extend(remark(code, self.doubted.values().map(String::as_str).collect()));
        Ok(())
    }

    /// Withdraws the markers of unreadable rows that this sheet settles. That takes a record on or after
    /// the row's date, or if the marker has none, one later than any on file.
    fn settle(&mut self, db: Db<'_>) -> Verdict<()> {
        let (kind, mut settled, mut on_file) = (&self.lexicon.record, BTreeMap::new(), BTreeMap::new());
        let dated = kind.dated.as_deref().unwrap_or_default();
        let doubted = BTreeSet::from_iter(self.doubted.keys().map(|(owner, _)| filing(kind.of, owner)));
        let may_settle = |(_, stated): &(usize, &Stated)| {
            self.kind == ImportKind::Own
                || stated.before != stated.after
                || self.explained.contains(&stated.row)
        };
        for (index, stated) in self.plan.stated.iter().enumerate().filter(may_settle) {
            let (owner, day) = (
                Kind::Plain(kind).filed_under(&stated.after),
                stated.after[dated].as_str().unwrap_or_default(),
            );
            if !on_file.contains_key(&owner) {
                let own =
                    if doubted.contains(&owner) { Vec::new() } else { db.records(&kind.plural, &owner)? };
                let latest =
                    own.iter().filter_map(|(other, _)| other[dated].as_str()).max().map(str::to_owned);
                let markers =
                    own.into_iter().map(|(other, _)| other).filter(|other| other.get(dated).is_none());
                on_file.insert(owner.clone(), (latest, Vec::from_iter(markers)));
            }
            let (latest, markers) = &on_file[&owner];
            let newest = latest.as_deref() < Some(day);
            for marker in markers {
                let id = marker["id"].as_str().unwrap_or_default();
                let Some((_, dated)) = id.rsplit_once(UNREAD) else { continue };
                let settles = |unread: &str| match unread.split_once(':') {
                    // What is on file already settles only the very row that a person has now explained.
                    None if self.kind == ImportKind::Exams && stated.before == stated.after => unread == day,
                    None => unread <= day,
                    Some(marked) => stated.before != stated.after && self.made_up.settles(index, day, marked),
                };
                if dated.strip_prefix(':').map_or(newest, settles) {
                    settled.insert(
                        id.to_owned(),
                        (stated.who.clone(), record(Kind::Plain(kind), id, Value::Null, marker.clone())),
                    );
                }
            }
        }
        self.plan.remarks.extend(remark(
            if self.kind == ImportKind::Exams { "fitnessKnown" } else { "known" },
            settled.values().map(|(who, _)| who.as_str()).collect(),
        ));
        self.plan.safeguards.extend(settled.into_values().map(|(_, withdrawal)| withdrawal));
        Ok(())
    }
}
