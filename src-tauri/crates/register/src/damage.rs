//! What becomes of records that a damaged entry may have changed. Whatever stops work stays, and whatever could
//! clear it is unknown until it is recorded again.

use std::collections::BTreeMap;

use aval_engine::bundle::{CONFIRMED_BY, Description, Owner, RecordKind, UNREAD};
use aval_engine::{Instant, UserId};
use aval_runtime::StoreError;
use aval_runtime::audit::Lost;
use aval_runtime::store::{Db, Record, RecordsWritten, Tx};
use serde_json::{Value, json};

use crate::Kind;
use crate::imports::{RECORDS_PER_ENTRY, marker};
use crate::kind::WITHDRAWN;
use crate::ledger::{Verdict, record, stored, text, why};

/// The ids of the records that must be recorded again, by kind.
pub type InDoubt = BTreeMap<String, Vec<String>>;

pub fn put_in_doubt(
    tx: &mut Tx<'_>,
    description: &Description,
    (now, by): (Instant, Option<UserId>),
    lost: Lost,
) -> Verdict<InDoubt> {
    let (is_known, lost) = match lost {
        Lost::These(records) => (true, records),
        Lost::Any => (false, all_that_counts(tx.db, description)?),
    };
    let touches_a_job = !is_known || lost.iter().any(|it| it.kind == Kind::Jobs.name());
    let (mut records, mut in_doubt, mut latest) = (Vec::new(), InDoubt::new(), BTreeMap::new());
    for old in lost {
        let Some(kind) = description.kind(&old.kind).map(Kind::of) else {
            records.push(old);
            continue;
        };
        let body = doubted(kind, old.body.clone());
        if body != old.body {
            in_doubt.entry(old.kind.clone()).or_default().push(old.id.clone());
            if let Kind::Plain(plain) = kind
                && plain.of != Some(Owner::Plant)
            {
                let owner = text(&old.body, plain.owner_field()).to_owned();
                let (_, day) = latest.entry((old.kind, owner)).or_insert((plain, String::new()));
                *day = day.clone().max(ending(plain, &old.body));
            }
        } else if !is_known {
            continue;
        }
        records.push(record(kind, &old.id, body, old.body));
    }
    for ((_, owner), (kind, ending)) in latest {
        records.push(marker(tx.db, kind, &owner, &ending)?);
    }
    for some in records.chunks(RECORDS_PER_ENTRY) {
        tx.write_records(now, &RecordsWritten { why: why("inDoubt"), by: by.clone(), records: some.into() })?;
    }
    if touches_a_job {
        crate::job::doubt_who_is_inside(tx, now, by)?;
    }
    Ok(in_doubt)
}

/// What makes a marker stand until a record of that one's date, or later, is on file.
pub(crate) fn ending(kind: &RecordKind, record: &Value) -> String {
    kind.dated
        .as_ref()
        .and_then(|dated| record[dated].as_str())
        .map(|day| format!(":{day}"))
        .unwrap_or_default()
}

/// Every record but those of finished permits, which clear nothing.
fn all_that_counts(db: Db<'_>, description: &Description) -> Result<Vec<Record>, StoreError> {
    let mut all = Vec::new();
    for kind in Kind::all(description) {
        for filing in db.filings(kind.name())?.iter().filter(|it| *it != WITHDRAWN) {
            for (body, _) in db.records(kind.name(), filing)? {
                let permit =
                    kind.permit_of(&body).map(|id| stored(db, Kind::Permits, id)).transpose()?.flatten();
                if !permit.is_some_and(|it| ["CLOSED", "CANCELLED"].contains(&text(&it, "status"))) {
                    let id = text(&body, "id").to_owned();
                    all.push(record(kind, &id, body, Value::Null));
                }
            }
        }
    }
    Ok(all)
}

/// The record without what lets work go on.
pub(crate) fn doubted(kind: Kind<'_>, mut body: Value) -> Value {
    let version = body["version"].as_i64().map(|version| version.saturating_add(1));
    let patch = match (kind, text(&body, "status")) {
        _ if body.is_null() => return body,
        (Kind::Permits, "RELEASED" | "ACCEPTED") => {
            json!({ "status": "SUSPENDED", "started": true, "extendTo": null, "heldBy": null, "version": version })
        }
        (Kind::Permits, "REQUESTED") => json!({ "status": "DRAFT", "version": version }),
        (Kind::Employees, "ACTIVE") => json!({ "status": null }),
        (Kind::Areas, _) if body["alarm"] == false => json!({ "alarm": null }),
        (Kind::RiskAnalyses, "APPROVED") => {
            json!({ "status": "DRAFT", "approvedBy": null, "version": version })
        }
        (Kind::Isolations, _) if body["state"] == "VERIFIED" => {
            json!({ "state": "APPLIED", "verifiedBy": null })
        }
        // A bad reading still stands, and a good one no longer counts.
        (Kind::GasTests, _) => json!({ "testedBy": null }),
        // Its points and whatever else could stop work stay.
        (Kind::Plain(plain), _) if plain.of == Some(Owner::Plant) => {
            match plain.confirmed.then_some(CONFIRMED_BY).or(plain.dated.as_deref()) {
                Some(field) => json!({ field: null }),
                None => Value::Null,
            }
        }
        (Kind::Plain(plain), _) if !plain.is_adverse(&body) && !text(&body, "id").contains(UNREAD) => {
            Value::Null
        }
        _ => return body,
    };
    json_patch::merge(&mut body, &patch);
    body
}
