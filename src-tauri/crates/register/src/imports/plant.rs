//! Importing the plant's things. A thing may take several rows, such as one for each isolation point. A sheet adds to
//! a list of text and never takes from it, and cannot take back a yes that puts a thing in a list of its own.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use aval_engine::bare_tag;
use aval_engine::bundle::{CONFIRMED_BY, Field, Holds, RecordKind};
use aval_import::{Fields, Lexicon, Problem, Reader, Rows, fault, fold};
use serde_json::{Value, json};

use super::Setting;
use super::plan::{Plan, Stated};
use super::tags::Tags;
use crate::Kind;
use crate::damage::doubted;
use crate::ledger::{Denial, Verdict, filed, record, text};
use crate::plant::{all, joined};

struct Planner<'a> {
    lexicon: &'a Lexicon,
    setting: &'a Setting<'a>,
    /// The id of each area, by its folded name and id. None where the register cannot tell.
    areas: Option<BTreeMap<String, String>>,
    on_file: BTreeMap<String, Value>,
    tags: Tags,
    /// By tag: the first row that states it, and what the sheet has said of it so far.
    said: BTreeMap<String, (usize, Value)>,
}

pub(super) fn planned(lexicon: &Lexicon, rows: &Rows<'_>, setting: &Setting<'_>) -> Verdict<Plan> {
    let kind = &lexicon.record;
    let on_file = setting.db.map(|db| all(db, kind)).transpose()?.unwrap_or_default();
    let areas = setting
        .db
        .filter(|_| setting.keeps_areas)
        .map(|db| filed::<Value>(db, Kind::Areas, ""))
        .transpose()?;
    let by_both =
        |area: &Value| ["name", "id"].map(|field| (fold(text(area, field)), text(area, "id").to_owned()));
    let tags = on_file.iter().map(|it| text(it, "id").to_owned()).collect();
    let mut planner = Planner {
        lexicon,
        setting,
        areas: areas.map(|all| all.iter().flat_map(by_both).collect()),
        tags: Tags::new(tags, rows.readers().filter_map(|reader| reader.owner().ok())),
        on_file: on_file.into_iter().map(|it| (bare_tag(text(&it, "id")), it)).collect(),
        said: BTreeMap::new(),
    };

    let (mut plan, mut unread, mut above) = (Plan::default(), BTreeSet::new(), None);
    for reader in rows.readers() {
        setting.meter.advance(1)?;
        // A sheet may give a tag once, over several rows.
        let tag = reader.owner().ok().or(above);
        if let Err(problem) = planner.take(&reader)? {
            plan.problems.push(problem);
            let named = tag.iter().flat_map(|tag| planner.tags.resembled(tag)).chain(tag.clone());
            unread.extend(named.map(|tag| bare_tag(&tag)));
        }
        above = tag;
    }

    // The row that was left out may hold the point that matters, so nothing of that thing is taken, or relied on.
    for before in unread.iter().filter_map(|tag| planner.on_file.get(tag)) {
        let marked = record(
            Kind::Plain(kind),
            text(before, "id"),
            doubted(Kind::Plain(kind), before.clone()),
            before.clone(),
        );
        plan.safeguards.extend(Some(marked).filter(|it| it.body != it.before));
    }
    plan.remarks.extend(super::doubts::remark(
        "thingsInDoubt",
        BTreeSet::from_iter(plan.safeguards.iter().map(|it| it.id.as_str())),
    ));
    for (tag, (row, said)) in &planner.said {
        let stated = if unread.contains(tag) {
            Err((String::new(), fault("otherRowLeftOut")))
        } else {
            planner.stated(tag, *row, said)
        };
        match stated {
            Ok(stated) => plan.stated.push(stated),
            Err((column, why)) => plan.problems.push(Problem { row: *row, column, why }),
        }
    }
    plan.stated.sort_by_key(|it| it.row);
    plan.problems.sort_by_key(|it| it.row);
    Ok(plan)
}

/// The value that stands, where two are given. None if they cannot both be right.
fn together(field: &Field, known: &Value, said: &Value) -> Option<Value> {
    match field.holds {
        Holds::Text if field.list => Some(joined(known, said)),
        _ if known.is_null() || known == said => Some(said.clone()),
        _ => None,
    }
}

/// How what is said compares by date with what is known, where both have one. A sheet of calibrations may hold the
/// earlier ones too, and those say nothing of the thing as it is now.
fn by_date(kind: &RecordKind, said: &Value, known: &Value) -> Option<Ordering> {
    let dated = kind.dated.as_ref()?;
    Some(said[dated].as_str()?.cmp(known[dated].as_str()?))
}

/// Without the dates that followed from its own, such as when the next calibration was due.
fn without_ends(kind: &RecordKind, mut record: Value) -> Value {
    for field in kind.asked().filter(|it| it.not_before.is_some() && it.not_before == kind.dated) {
        json_patch::merge(&mut record, &json!({ &field.name: null }));
    }
    record
}

impl Planner<'_> {
    fn take(&mut self, reader: &Reader<'_>) -> Verdict<Result<(), Problem>> {
        let read =
            reader.owner().and_then(|tag| Ok((tag, reader.records().pop().transpose()?.unwrap_or_default())));
        let (tag, mut fields) = match read.and_then(|read| reader.objection().map_or(Ok(read), Err)) {
            Ok(read) => read,
            Err(problem) => return Ok(Err(problem)),
        };
        let problem = |field: &str, why| Ok(Err(reader.problem(reader.layout.find(field), why)));
        let others = self.tags.resembled(&tag);
        if !others.is_empty() {
            return problem("id", fault("resembles").with("tag", &tag).with("others", &others));
        }

        self.note_sublists(&mut fields);
        let mut said =
            self.said.get(&bare_tag(&tag)).cloned().unwrap_or((reader.row.number, json!({ "id": tag })));
        let order = by_date(&self.lexicon.record, &fields.clone().into(), &said.1);
        if order == Some(Ordering::Greater) {
            said.1 = without_ends(&self.lexicon.record, said.1);
        }
        for field in self.lexicon.record.asked() {
            let Some(mut value) = fields.shift_remove(&field.name) else { continue };
            if let Some(areas) =
                self.areas.as_ref().filter(|_| field.refers.as_deref() == Some(Kind::Areas.name()))
            {
                let Some(id) = areas.get(&fold(value.as_str().unwrap_or_default())) else {
                    return problem(&field.name, fault("noArea").with("name", value));
                };
                value = json!(id);
            }
            let value = match self
                .setting
                .conformed(&self.lexicon.record, Fields::from_iter([(field.name.clone(), value)]))
            {
                Ok(mut own) => own.shift_remove(&field.name).unwrap_or_default(),
                Err(Denial::Refused(why)) => return problem(&field.name, why),
                Err(failed) => return Err(failed),
            };
            match (order, together(field, &said.1[&field.name], &value)) {
                (Some(Ordering::Less), _) => {}
                (_, Some(value)) => said.1[&field.name] = value,
                (Some(Ordering::Greater), None) => said.1[&field.name] = value,
                _ => return problem(&field.name, fault("contradicts").with("row", said.0)),
            }
        }
        self.said.insert(bare_tag(&tag), said);
        Ok(Ok(()))
    }

    /// A row of a list's own sheet says yes, and so does one that is silent and has points that only that list is asked.
    fn note_sublists(&self, fields: &mut Fields) {
        let kind = &self.lexicon.record;
        for flag in kind.fields.iter().filter(|it| it.sublist.is_some()) {
            let mut own = kind
                .fields
                .iter()
                .filter(|it| it.list && it.only_if.as_ref().is_some_and(|(name, _)| *name == flag.name));
            if self.lexicon.sublist.as_ref() == Some(&flag.name)
                || own.any(|it| fields.contains_key(&it.name))
            {
                fields.entry(&flag.name).or_insert(json!(true));
            }
        }
    }

    /// The error has the label of the field at fault.
    fn stated(&self, tag: &str, row: usize, said: &Value) -> Result<Stated, (String, aval_engine::Phrase)> {
        let before = self.on_file.get(tag).cloned().unwrap_or_default();
        let kind = &self.lexicon.record;
        let (mut after, said) = match by_date(kind, said, &before) {
            _ if before.is_null() => (json!({ "id": said["id"] }), said),
            Some(Ordering::Less) => (before.clone(), &Value::Null),
            Some(Ordering::Greater) => (without_ends(kind, before.clone()), said),
            _ => (before.clone(), said),
        };
        for field in kind.asked() {
            let (known, own) = (&after[&field.name], &said[&field.name]);
            if field.sublist.is_some() && *known == true && *own == false {
                return Err((String::new(), fault("takesBack").with("field", &field.label)));
            }
            let value = match own {
                Value::Null => Some(known.clone()).filter(|it| !it.is_null()).or_else(|| field.if_left_out()),
                own => together(field, known, own).or(Some(own.clone())),
            };
            match value {
                Some(value) => after[&field.name] = value,
                None if field.required => {
                    return Err((String::new(), fault("lacks").with("field", &field.label)));
                }
                None => {}
            }
        }
        if after != before {
            json_patch::merge(&mut after, &json!({ CONFIRMED_BY: null }));
        }
        Ok(Stated { row, who: text(&after, "id").to_owned(), before, after })
    }
}
