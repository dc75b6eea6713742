//! Importing a kind of record that a bundle made up. Only its rules know what a value means, so a row may only add,
//! or make a record adverse. Anything else that differs is a doubt.

use std::collections::{BTreeMap, BTreeSet};

use aval_engine::bare_tag;
use aval_engine::bundle::{Holds, Owner};
use aval_import::{Fields, Problem, Reader, fault};
use aval_runtime::store::Db;
use serde_json::{Value, json};

use super::doubts::remark;
use super::markers::likeness;
use super::plan::{Planner, Stated};
use crate::Kind;
use crate::kind::filing;
use crate::ledger::{Denial, Verdict, no, stored};
use crate::people_index::Person;

impl Planner<'_> {
    pub(super) fn take_of_thing(&mut self, reader: &Reader<'_>, written: String) -> Verdict<()> {
        let thing = |id: String| Person { name: id.clone(), id, ..Person::default() };
        let problem = |why| reader.problem(reader.layout.find(reader.lexicon.owner()), why);
        let db =
            self.db.filter(|_| self.setting.keeps_permits && self.lexicon.record.of == Some(Owner::Permit));
        let mut id = written.clone();
        self.above = None;
        if let Some(db) = db
            && stored(db, Kind::Permits, &id)?.is_none()
        {
            id = id.to_uppercase();
            if stored(db, Kind::Permits, &id)?.is_none() {
                self.leave_out(
                    reader,
                    None,
                    problem(no("absent").with("kind", "kind.permits").with("id", written)),
                );
                return Ok(());
            }
        }
        let (others, listed) = (self.made_up.tags.resembled(&id), self.plan.problems.len() + 1);
        for other in &others {
            let why = fault("resembles").with("tag", &id).with("others", &others);
            self.leave_out(reader, Some(&thing(other.clone())), problem(why));
            self.plan.problems.truncate(listed);
        }
        if others.is_empty() {
            self.state_made_up(reader, Some(&thing(id.clone())), (&id, &id))?;
            self.above = Some(thing(id));
        }
        Ok(())
    }

    /// The row's fields that can be read and stored, and the first problem with the others.
    fn sound_fields(&self, reader: &Reader<'_>) -> Verdict<(Fields, Option<Problem>)> {
        if let Some(problem) = reader.shifted() {
            return Ok((Fields::new(), Some(problem)));
        }
        let ((read, mut first), mut fields) =
            (reader.readable(|field| reader.layout.find(field)), Fields::new());
        for (name, value) in read {
            match self.conformed(Fields::from_iter([(name.clone(), value)])) {
                Ok(field) => fields.extend(field),
                Err(Denial::Refused(why)) => {
                    first = first.or(Some(reader.problem(reader.layout.find(&name), why)))
                }
                Err(failed) => return Err(failed),
            }
        }
        let objection =
            reader.objection().filter(|_| !self.lexicon.record.is_adverse(&fields.clone().into()));
        Ok((fields, first.or(objection)))
    }

    pub(super) fn state_made_up(
        &mut self,
        reader: &Reader<'_>,
        holder: Option<&Person>,
        (owner, who): (&str, &str),
    ) -> Verdict<()> {
        let (kind, (fields, problem)) = (&self.lexicon.record, self.sound_fields(reader)?);
        let (said, dated) = (Value::Object(fields), kind.dated.as_deref().unwrap_or_default());
        let left_out = match (problem, said[dated].as_str()) {
            // A failure with a blank beside it must still stop the work.
            (Some(problem), Some(day)) if kind.is_adverse(&said) => {
                let why = fault("inPart").with("why", &problem.why);
                self.merge(reader, (owner, who), day, &said)?.or(Some(Problem { why, ..problem }))
            }
            (None, Some(day)) => self.merge(reader, (owner, who), day, &said)?,
            (problem, _) => problem,
        };
        left_out.into_iter().for_each(|problem| self.leave_out(reader, holder, problem));
        Ok(())
    }

    /// Adds what the row says to the record of that date, or returns why not.
    fn merge(
        &mut self,
        reader: &Reader<'_>,
        (owner, who): (&str, &str),
        day: &str,
        said: &Value,
    ) -> Verdict<Option<Problem>> {
        let kind = &self.lexicon.record;
        let (filed, dated) = (filing(kind.of, owner), kind.dated.as_deref().unwrap_or_default());
        let (id, place) =
            (format!("{filed}:{day}"), self.made_up.places.get(&(filed.clone(), day.to_owned())).copied());
        if !self.made_up.on_file.contains_key(&filed) {
            let mut own = self.db.map(|db| db.records(&kind.plural, &filed)).transpose()?.unwrap_or_default();
            own.sort_by_key(|(record, _)| kind.is_adverse(record));
            let by_date =
                own.into_iter().filter_map(|(record, _)| Some((record[dated].as_str()?.to_owned(), record)));
            self.made_up.on_file.insert(filed.clone(), by_date.collect());
        }
        let before = self.made_up.on_file[&filed].get(day).cloned().unwrap_or_default();
        let known = place.map_or(&before, |place| &self.plan.stated[place].after).clone();
        let differing = |texts: bool| {
            let mut own =
                kind.asked().filter(|it| matches!(it.holds, Holds::Text | Holds::LongText) == texts);
            own.find(|it| {
                [&known, said].iter().all(|record| !record[&it.name].is_null())
                    && known[&it.name] != said[&it.name]
            })
        };
        let refusal = match (differing(false), kind.is_adverse(&known), kind.is_adverse(said)) {
            (Some(_), false, true) => None,
            (Some(field), true, false) => Some((&field.name, fault("lessStrict"))),
            (Some(field), ..) => Some((
                &field.name,
                place.map_or(fault("differs"), |at| {
                    fault("contradicts").with("row", self.plan.stated[at].row)
                }),
            )),
            // It was corrected by hand, or withdrawn, or moved to another date.
            (None, ..)
                if (known.is_null() || differing(true).is_some())
                    && self.is_by_hand(known["id"].as_str().unwrap_or(&id))? =>
            {
                return Ok(Some(reader.problem(None, fault("byHand"))));
            }
            (None, ..) => None,
        };
        if let Some((field, why)) = refusal {
            return Ok(Some(reader.problem(reader.layout.find(field), why)));
        }
        let mut after =
            if known.is_null() { self.blank(json!({ "id": id, kind.owner_field(): owner })) } else { known };
        json_patch::merge(&mut after, said);
        let (stated, next) =
            (Stated { row: reader.row.number, who: who.to_owned(), before, after }, self.plan.stated.len());
        match place {
            Some(place) => self.plan.stated[place] = stated,
            None => self.plan.stated.push(stated),
        }
        self.made_up.places.insert((filed, day.to_owned()), place.unwrap_or(next));
        self.made_up.likenesses.insert(place.unwrap_or(next), likeness(reader));
        Ok(None)
    }

    /// Drops each doubt that a later record has already settled, and says which equipment is new.
    pub(super) fn finish_made_up(&mut self, db: Db<'_>) -> Verdict<()> {
        let kind = &self.lexicon.record;
        if !kind.is_made_up() {
            return Ok(());
        }
        let mut latest = BTreeMap::new();
        for filed in BTreeSet::from_iter(self.doubted.keys().map(|(owner, _)| filing(kind.of, owner))) {
            let on_file = db.records(&kind.plural, &filed)?;
            let days = on_file
                .iter()
                .filter_map(|(record, _)| Some(record[kind.dated.as_ref()?].as_str()?.to_owned()));
            latest.insert(filed, days.max().unwrap_or_default());
        }
        for (filed, day) in self.made_up.places.keys() {
            latest.get_mut(filed).filter(|own| **own < *day).into_iter().for_each(|own| own.clone_from(day));
        }
        self.doubted.retain(|(owner, ending), _| {
            let (unread, latest) = (&ending[1..], &latest[&filing(kind.of, owner)]);
            unread.contains(':') || latest.get(..unread.len()) <= Some(unread)
        });
        let known = &self.made_up.tags.on_file;
        let new = self
            .plan
            .stated
            .iter()
            .map(|it| it.who.as_str())
            .filter(|tag| !known.is_empty() && !known.contains(&bare_tag(tag)));
        self.plan.remarks.extend(remark("newTags", new.collect::<BTreeSet<_>>()));
        Ok(())
    }
}
