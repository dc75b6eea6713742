//! Undoing an import. That must never clear a person whom the import had stopped.

use std::collections::{BTreeMap, BTreeSet};

use aval_engine::Phrase;
use aval_engine::bundle::{Description, RecordKind};
use aval_import::{ImportKind, Lexicon};
use aval_runtime::store::{Record, Term};
use chrono::NaiveDate;
use serde::Deserialize;
use serde_json::Value;

use super::areas::without_strays;
use super::record::{Import, RECORDS_PER_ENTRY, marker, topic};
use super::stricter::no_looser;
use crate::Kind;
use crate::ledger::{Done, Ledger, Verdict, no, record, require, stored, typed};

pub(crate) fn undo(ledger: &mut Ledger<'_>, description: &Description, id: String) -> Verdict<Done> {
    let import: Import = ledger.get(Kind::Imports, &id)?;
    require(import.undone_by.is_none(), no("changed"))?;
    let Lexicon { kind, record: described, .. } =
        Lexicon::of(description, import.kind.as_deref().unwrap_or_default())?;
    let (mut undone, mut later, mut kept) = (Vec::new(), 0, BTreeSet::new());
    let (mut working, mut forgotten) = (Vec::new(), Vec::new());
    for seq in ledger.db.having(&Term::new("topic", topic(&id)))? {
        for Record { kind: of, id, body, before, .. } in
            ledger.db.records_entry(seq)?.events.into_iter().flat_map(|written| written.records)
        {
            // A name or a wording that was taken wrongly is the likeliest reason to undo. Any other record is a doubt, which stands.
            if of != described.plural {
                forgotten.extend(
                    (of == Kind::Mappings.name()).then(|| record(Kind::Mappings, &id, Value::Null, body)),
                );
                continue;
            }
            if stored(ledger.db, Kind::of(&described), &id)?.unwrap_or_default() != body {
                later += 1;
                continue;
            }
            if kind == ImportKind::Trainings && body.is_null() {
                kept.insert(before["employeeId"].as_str().unwrap_or(&id).to_owned());
                continue;
            }
            if before.is_null() && !described.plain && ledger.enclosed.at_work.contains(&id) {
                working.push(id);
                continue;
            }
            let back = match kind {
                // Going back could take a point away, so what is left must be recorded or confirmed again.
                ImportKind::Plant => crate::damage::doubted(Kind::of(&described), before.clone()),
                _ => no_looser(kind, before.clone(), &body),
            };
            kept.extend((back != before).then(|| body["employeeId"].as_str().unwrap_or(&id).to_owned()));
            undone.push(record(Kind::of(&described), &id, back, body));
        }
    }
    if kind.marks_doubt() {
        for owner in cleared_by(ledger, (kind, &described), &undone)? {
            let marker = marker(ledger.db, &described, &owner, "")?;
            undone.retain(|record| record.id != marker.id);
            undone.push(marker);
            kept.insert(owner);
        }
    }
    if kind == ImportKind::Areas {
        undone = without_strays(ledger.db, undone)?;
    }
    let mut undone =
        undone.into_iter().chain(forgotten).filter(|record| record.body != record.before).peekable();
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
            Phrase::new(if matches!(kind, ImportKind::Own | ImportKind::Plant) {
                "remark.leftInDoubt"
            } else {
                "remark.notCleared"
            })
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

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Exam {
    date: Option<NaiveDate>,
    valid_until: Option<NaiveDate>,
    result: String,
    fit_for: Option<Vec<String>>,
}

/// Those whom these changes could clear for something that they are not cleared for now. Of a kind whose meaning only
/// the rules know, that is anyone who is left with a record.
fn cleared_by(
    ledger: &Ledger<'_>,
    (kind, described): (ImportKind, &RecordKind),
    changes: &[Record],
) -> Verdict<Vec<String>> {
    let mut by_owner = BTreeMap::<_, Vec<_>>::new();
    for change in changes {
        let known = if change.before.is_null() { &change.body } else { &change.before };
        by_owner.entry(Kind::Plain(described).filed_under(known)).or_default().push(change);
    }
    let mut cleared = Vec::new();
    for (filed, changes) in by_owner {
        let now: Vec<Value> = crate::filed(ledger.db, Kind::Plain(described), &filed)?;
        let untouched = now.iter().filter(|record| changes.iter().all(|change| record["id"] != change.id));
        let then: Vec<_> = untouched
            .chain(changes.iter().map(|change| &change.body).filter(|body| !body.is_null()))
            .collect();
        let Some(owner) = then.first().and_then(|record| record[described.owner_field()].as_str()) else {
            continue;
        };
        let exams = |records: Vec<&Value>| records.into_iter().map(typed).collect::<Vec<Exam>>();
        if kind == ImportKind::Own || is_fitter(&exams(then.clone()), &exams(now.iter().collect())) {
            cleared.push(owner.to_owned());
        }
    }
    Ok(cleared)
}

fn is_fitter(then: &[Exam], now: &[Exam]) -> bool {
    let covers = |now: &Exam, then: &Exam| {
        let lasts = now.date >= then.date
            && now.valid_until.is_none_or(|until| {
                then.valid_until.is_some_and(|earlier| earlier <= until)
                    || then.date.and_then(|day| day.checked_add_months(chrono::Months::new(12)))
                        <= Some(until)
            });
        lasts && then.fit_for.iter().flatten().all(|work| now.fit_for.iter().flatten().any(|own| own == work))
    };
    fit_by(then).is_some_and(|then| {
        fit_by(now).is_none_or(|now| !now.iter().all(|now| then.iter().any(|then| covers(now, then))))
    })
}

/// The latest exams, provided that none is in doubt and that they all say fit.
fn fit_by(exams: &[Exam]) -> Option<Vec<&Exam>> {
    let latest = exams.iter().map(|exam| exam.date).collect::<Option<Vec<_>>>()?.into_iter().max()?;
    let latest: Vec<_> = exams.iter().filter(|exam| exam.date == Some(latest)).collect();
    latest.iter().all(|exam| exam.result == "FIT").then_some(latest)
}
