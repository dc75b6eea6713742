//! What the journal knows of a permit, wherever the permit is kept: who typed its records, and its last release.

use std::collections::{BTreeMap, BTreeSet};

use aval_engine::bundle::{Description, Owner};
use aval_engine::{Execution, ExecutionState, Instant, Phrase, UserId, bare_tag};
use aval_protocol::{Isolation, Permit, RiskAnalysis};
use aval_runtime::store::{Db, RecordsWritten, StoreError, Term, Tx};
use chrono::TimeDelta;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::kind::{Kind, filing, holder, thing};
use crate::ledger::{filed, record, stored, why};

pub const RELEASE_PLAN: &str = "workPermit.release";
const FIELD_RECORDS: [Kind<'_>; 4] =
    [Kind::RiskAnalyses, Kind::GasTests, Kind::Isolations, Kind::Supplements];
const EXECUTIONS_LOOKED_THROUGH: usize = 1000;
const APPROVED: &str = "why.riskAnalysis.approve";
/// These change nothing that an analysis says.
const NOT_TYPING: [&str; 3] = [APPROVED, "why.analysisUndone", "why.ownApproval"];

/// One entry's change to one record.
struct Written {
    kind: String,
    record: String,
    by: Option<UserId>,
    at: Instant,
    why: Phrase,
}

/// Every change to the permit's analyses, tests and isolations, oldest first.
fn field_history(db: Db<'_>, permit: &str) -> Result<Vec<Written>, StoreError> {
    let mut all = Vec::new();
    for seq in db.having(&Term::new("topic", permit))? {
        let entry = db.records_entry(seq)?;
        for RecordsWritten { why, by, records } in entry.events {
            let own = records.into_iter().filter(|it| it.topic.as_deref() == Some(permit));
            let own = own.filter(|it| FIELD_RECORDS.iter().any(|kind| kind.name() == it.kind));
            let at = entry.header.at;
            all.extend(own.map(|it| Written {
                kind: it.kind,
                record: it.id,
                by: by.clone(),
                at,
                why: why.clone(),
            }));
        }
    }
    Ok(all)
}

/// Who typed one of the permit's records. Of an analysis, those who have since it was last approved, if anyone has.
pub fn authors(db: Db<'_>, permit: &str, kind: Kind<'_>, id: &str) -> Result<BTreeSet<UserId>, StoreError> {
    let (mut authors, mut approved) = (BTreeSet::new(), false);
    for written in
        field_history(db, permit)?.into_iter().filter(|it| it.kind == kind.name() && it.record == id)
    {
        approved |= written.why.code == APPROVED;
        if !NOT_TYPING.contains(&written.why.code.as_str()) {
            if std::mem::take(&mut approved) {
                authors.clear();
            }
            authors.extend(written.by);
        }
    }
    Ok(authors)
}

/// A store of format 1 does not say who wrote an analysis. Where the journal shows that its approver did, this says
/// so in the record, for the rules to find.
pub fn note_own_approvals(tx: &mut Tx<'_>, now: Instant) -> Result<(), StoreError> {
    let (kind, mut records) = (Kind::RiskAnalyses, Vec::new());
    for status in ["DRAFT", "REQUESTED", "RELEASED", "ACCEPTED", "SUSPENDED"] {
        for permit in filed::<Permit>(tx.db, Kind::Permits, status)?.into_iter().filter_map(|it| it.id) {
            for analysis in filed::<RiskAnalysis>(tx.db, kind, &permit)? {
                let RiskAnalysis { id: Some(id), approved_by: Some(approver), written_by: None, .. } =
                    analysis
                else {
                    continue;
                };
                let approval = field_history(tx.db, &permit)?
                    .into_iter()
                    .rfind(|it| it.record == id && it.why.code == APPROVED);
                let authors = authors(tx.db, &permit, kind, &id)?;
                if approval.and_then(|it| it.by).is_some_and(|user| authors.contains(&user)) {
                    let before = stored(tx.db, kind, &id)?.unwrap_or_default();
                    let mut body = before.clone();
                    body["writtenBy"] = json!(approver);
                    records.push(record(kind, &id, body, before));
                }
            }
        }
    }
    if records.is_empty() {
        return Ok(());
    }
    tx.write_records(now, &RecordsWritten { why: why("ownApproval"), by: None, records }).map(drop)
}

/// The answer to `authorship.search`: the last time that each person typed each record.
pub(crate) fn authorship(
    db: Db<'_>,
    description: &Description,
    args: &Value,
    now: Instant,
) -> Result<Value, StoreError> {
    #[derive(Deserialize)]
    struct Signed {
        by: Option<UserId>,
        why: Why,
    }
    #[derive(Deserialize)]
    struct Why {
        code: String,
    }
    let (permit, mut rows) = (args["id"].as_str().unwrap_or_default(), BTreeMap::new());
    let mut add = |kind: &str,
                   record: Option<&str>,
                   person: Option<&str>,
                   by: Option<UserId>,
                   at: Instant| {
        let id = [Some(kind), record.or(person), by.as_ref().map(UserId::as_str)]
            .map(Option::unwrap_or_default)
            .join("/");
        let row = json!({ "id": id, "permitId": permit, "kind": kind, "record": record, "person": person, "by": by, "at": at });
        if rows.get(&id).is_none_or(|(latest, _)| *latest <= at) {
            rows.insert(id, (at, row));
        }
    };
    for it in field_history(db, permit)?.into_iter().filter(|it| !NOT_TYPING.contains(&it.why.code.as_str()))
    {
        add(&it.kind, Some(&it.record), None, it.by, it.at);
    }
    // A shared isolation rests on the word of whoever recorded it for the other permit.
    for own in filed::<Isolation>(db, Kind::Isolations, permit)? {
        let history = own.shared_from.map(|other| field_history(db, &other)).transpose()?;
        let is_at_point = |it: &Written| {
            let point = it.why.args.get("point").and_then(Value::as_str);
            it.kind == Kind::Isolations.name() && point.map(bare_tag) == own.point.as_deref().map(bare_tag)
        };
        for it in history.into_iter().flatten().filter(is_at_point) {
            add(&it.kind, own.id.as_deref(), None, it.by, it.at);
        }
    }
    let signed = |seq| {
        db.records_outline::<Signed>(seq).map(|it| (it.events.into_iter().find_map(|it| it.by), it.header.at))
    };
    let counts_for = args["days"].as_i64().and_then(TimeDelta::try_days).unwrap_or(TimeDelta::MAX);
    let listed = |list: &str, owner| {
        args[list].as_array().into_iter().flatten().filter_map(Value::as_str).map(move |id| (owner, id))
    };
    for (owner, id) in
        listed("people", Owner::Person).chain(listed("assets", Owner::Asset)).chain([(Owner::Permit, permit)])
    {
        let person = Some(id).filter(|_| owner == Owner::Person);
        let mut all = Vec::new();
        if let Some((_, seq)) = person.map(|id| db.record(Kind::Employees.name(), id)).transpose()?.flatten()
        {
            all.push((Kind::Employees.name(), Some(id.to_owned()), seq));
        }
        for kind in description.plain_of(owner) {
            let own = db.record_versions(&kind.plural, &filing(Some(owner), id))?;
            // An exam's id can hold its date, and this answer is not kept from anyone as health data is.
            let named = |record| Some(record).filter(|_| person.is_none() || !kind.holds_health());
            all.extend(own.into_iter().map(|(record, seq)| (kind.plural.as_str(), named(record), seq)));
        }
        if all.is_empty() && description.plain_of(owner).next().is_none() {
            continue;
        }
        for (kind, record, seq) in &all {
            let (by, at) = signed(*seq)?;
            // The rules count a row that names no person for good, and equipment outlasts its permits.
            if owner != Owner::Asset || now - at <= counts_for {
                add(kind, record.as_deref(), person, by, at);
            }
        }
        // Withdrawing a record clears as surely as typing one, and a later edit must not hide an earlier.
        let (current, mut earlier) = (BTreeSet::from_iter(all.iter().map(|(.., seq)| seq)), Vec::new());
        for seq in db
            .having(&Term::new("recordOf", holder(owner, id)))?
            .into_iter()
            .rev()
            .filter(|seq| !current.contains(seq))
        {
            let (by, at) = signed(seq)?;
            if now - at > counts_for {
                break;
            }
            earlier.push((by, at));
        }
        earlier.into_iter().rev().for_each(|(by, at)| add("earlier", None, person, by, at));
    }
    for (plural, id) in things(args) {
        for seq in db.having(&Term::new("recordOf", thing(plural, id)))?.into_iter().rev() {
            let entry = db.records_outline::<Signed>(seq)?;
            if now - entry.header.at > counts_for {
                break;
            }
            // Confirming a record, like approving an analysis, types nothing.
            for Signed { by, .. } in entry.events.into_iter().filter(|it| it.why.code != "why.confirmed") {
                add(plural, Some(id), None, by, entry.header.at);
            }
        }
    }
    Ok(rows.into_values().map(|(_, row)| row).collect())
}

/// The areas and the plant's things that `authorship.search` is asked about, each with its kind's plural.
pub(crate) fn things(args: &Value) -> impl Iterator<Item = (&str, &str)> {
    args["things"].as_object().into_iter().flatten().flat_map(|(plural, ids)| {
        ids.as_array().into_iter().flatten().filter_map(|id| Some((plural.as_str(), id.as_str()?)))
    })
}

/// The execution that last released the permit. With `under_way`, one whose release may have landed counts too.
pub fn last_release(db: Db<'_>, permit: &str, under_way: bool) -> Result<Option<Execution>, StoreError> {
    for row in db.executions_of(permit, None, EXECUTIONS_LOOKED_THROUGH)? {
        let may_have = under_way && matches!(row.state, ExecutionState::Running | ExecutionState::Unverified);
        if row.plan == RELEASE_PLAN
            && (may_have || row.state == ExecutionState::Completed)
            && let Some((it, _)) = db.execution(&row.id)?.filter(|(it, _)| it.intent.is_some())
        {
            return Ok(Some(it));
        }
    }
    Ok(None)
}

/// The answer to `release.search`: none, or one.
pub(crate) fn releases(db: Db<'_>, args: &Value) -> Result<Value, StoreError> {
    let last = last_release(db, args["id"].as_str().unwrap_or_default(), args["underWay"] == true)?;
    let row = |it: Execution| {
        let reads = it.grounds().filter(|call| call.query.capability.as_str() == "gasTest.search");
        let tests = reads.filter_map(|call| call.evidence.as_ref()?.answer.data()?.as_array()).flatten();
        let tests: BTreeSet<_> = tests.filter_map(|test| test["id"].as_str()).collect();
        let claims =
            it.terms().into_iter().flat_map(|terms| &terms.conflict).flat_map(|conflict| &conflict.claims);
        let about: Vec<_> =
            claims.filter_map(|claim| claim.says.args.get("permits")?.as_array()).flatten().collect();
        let resolution =
            it.round.as_ref().and_then(|round| round.resolution.as_ref()?.statement.reason.as_ref());
        json!({
            "id": it.origin.id, "permitId": args["id"], "at": it.checks.last().map(|check| check.started_at),
            "tests": tests, "about": about, "resolution": resolution,
        })
    };
    Ok(last.into_iter().map(row).collect())
}
