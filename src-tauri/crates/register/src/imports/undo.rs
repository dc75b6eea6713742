//! Undoing an import. That must never clear a person whom the import had stopped.

use std::collections::{BTreeMap, BTreeSet};

use aval_engine::Phrase;
use aval_protocol::{Exam, ExamResult, ImportKind};
use aval_runtime::store::{Record, RecordsWritten, Term};
use serde_json::json;

use super::record::{Import, RECORDS_PER_ENTRY, records_of, topic};
use super::stricter::{UNREAD, no_looser};
use crate::Kind;
use crate::ledger::{Done, Ledger, Verdict, no, record, require, stored, typed};

/// Goes with the call: the people who are on an open permit. Undoing never takes them off the file.
pub struct AtWork(pub BTreeSet<String>);

pub(crate) fn undo(ledger: &mut Ledger<'_>, id: String) -> Verdict<Done> {
    let import: Import = ledger.get(Kind::Imports, &id)?;
    require(import.undone_by.is_none(), no("changed"))?;
    let kind = import.kind.ok_or_else(|| no("changed"))?;
    let (mut undone, mut later, mut kept) = (Vec::new(), 0, BTreeSet::new());
    let mut working = Vec::new();
    for seq in ledger.db.having(&Term::new("topic", topic(&id)))? {
        for Record { id, body, before, .. } in
            ledger.db.entry::<RecordsWritten>(seq)?.events.into_iter().flat_map(|written| written.records)
        {
            if stored(ledger.db, records_of(kind), &id)?.unwrap_or_default() != body {
                later += 1;
                continue;
            }
            if kind == ImportKind::Employees && before.is_null() && ledger.at_work.contains(&id) {
                working.push(id);
                continue;
            }
            let back = no_looser(kind, before.clone(), &body);
            kept.extend((back != before).then(|| body["employeeId"].as_str().unwrap_or(&id).to_owned()));
            undone.push(record(records_of(kind), &id, back, body));
        }
    }
    if kind == ImportKind::Exams {
        for person in cleared_by(ledger, &undone)? {
            let id = format!("{person}{UNREAD}");
            undone.retain(|record| record.id != id);
            undone.push(record(
                Kind::Exams,
                &id,
                json!({ "id": id, "employeeId": person }),
                stored(ledger.db, Kind::Exams, &id)?.unwrap_or_default(),
            ));
            kept.insert(person);
        }
    }
    let mut undone = undone.into_iter().filter(|record| record.body != record.before).peekable();
    while undone.peek().is_some() {
        ledger.put_all(
            undone.by_ref().take(RECORDS_PER_ENTRY).collect(),
            Phrase::new("why.undone").with("import", &id),
        );
    }
    ledger.put(
        Kind::Imports,
        &id,
        &Import { undone_by: ledger.by.clone(), ..import },
        Phrase::new("why.undone").with("import", &id),
    )?;
    let remarks = [
        (!kept.is_empty()).then(|| {
            Phrase::new("remark.notCleared")
                .with("count", kept.len())
                .with("names", kept.iter().take(20).collect::<Vec<_>>())
        }),
        (!working.is_empty()).then(|| Phrase::new("remark.atWork").with("names", &working)),
        (later > 0).then(|| Phrase::new("remark.changedSince").with("count", later)),
    ];
    let remark = remarks
        .into_iter()
        .flatten()
        .reduce(|first, second| Phrase::new("both").with("first", first).with("second", second));
    Ok((id, remark))
}

/// The people whom these changes to exams would make fit for something that they are not fit for now.
fn cleared_by(ledger: &Ledger<'_>, changes: &[Record]) -> Verdict<Vec<String>> {
    let mut by_person = BTreeMap::<_, Vec<_>>::new();
    for change in changes {
        by_person
            .entry(
                change.before["employeeId"]
                    .as_str()
                    .or(change.body["employeeId"].as_str())
                    .unwrap_or_default(),
            )
            .or_default()
            .push(change);
    }
    let mut cleared = Vec::new();
    for (person, changes) in by_person {
        let now: Vec<Exam> = crate::filed(ledger.db, Kind::Exams, person)?;
        let untouched = now
            .iter()
            .filter(|exam| changes.iter().all(|change| exam.id.as_ref() != Some(&change.id)))
            .cloned();
        let then: Vec<Exam> = untouched
            .chain(changes.iter().filter(|change| !change.body.is_null()).map(|change| typed(&change.body)))
            .collect();
        let covers = |now: &Exam, then: &Exam| {
            let lasts = now.date >= then.date
                && now.valid_until.is_none_or(|until| {
                    then.valid_until.is_some_and(|earlier| earlier <= until)
                        || then.date.and_then(|day| day.checked_add_months(chrono::Months::new(12)))
                            <= Some(until)
                });
            lasts
                && then
                    .fit_for
                    .iter()
                    .flatten()
                    .all(|work| now.fit_for.iter().flatten().any(|own| own == work))
        };
        if fit_by(&then).is_some_and(|then| {
            fit_by(&now).is_none_or(|now| !now.iter().all(|now| then.iter().any(|then| covers(now, then))))
        }) {
            cleared.push(person.to_owned());
        }
    }
    Ok(cleared)
}

/// The latest exams, provided that none is in doubt and that they all say fit.
fn fit_by(exams: &[Exam]) -> Option<Vec<&Exam>> {
    let latest = exams.iter().map(|exam| exam.date).collect::<Option<Vec<_>>>()?.into_iter().max()?;
    let latest: Vec<_> = exams.iter().filter(|exam| exam.date == Some(latest)).collect();
    latest.iter().all(|exam| exam.result == Some(ExamResult::Fit)).then_some(latest)
}
