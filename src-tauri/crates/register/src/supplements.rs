//! The fields that the register keeps for another system's records, under that system's ids.

use aval_engine::Query;
use aval_engine::bundle::{Description, Field};
use aval_protocol::Fields;
use aval_runtime::StoreError;
use aval_runtime::store::Db;
use serde_json::{Value, json};

use crate::Kind;
use crate::ledger::{Ledger, Verdict, filled, no, require, stored, text, why};

fn key(plural: &str, permit: &str, id: &str) -> String {
    json!([plural, permit, id]).to_string()
}

fn wanted<'a>(description: &'a Description, query: &'a Query) -> impl Iterator<Item = &'a Field> {
    let kind = Kind::read_by(description, query.capability.as_str());
    let fields = kind.into_iter().flat_map(|kind| description.fields(kind.name()));
    fields.filter(|it| it.supplied && query.fields.covers(&it.name))
}

pub(crate) fn are_read_by(description: &Description, query: &Query) -> bool {
    wanted(description, query).next().is_some()
}

/// What the other system says stands, even where it cannot be read.
pub(crate) fn add(
    db: Db<'_>,
    description: &Description,
    query: &Query,
    records: &mut Value,
) -> Result<(), StoreError> {
    let Some(kind) = Kind::read_by(description, query.capability.as_str()) else { return Ok(()) };
    let permit = if kind.owner().is_some() { text(&query.args, "id") } else { "" };
    let all = if let Value::Array(all) = records { &mut all[..] } else { std::slice::from_mut(records) };
    for record in all {
        let Some(own) = stored(db, Kind::Supplements, &key(kind.name(), permit, text(record, "id")))? else {
            continue;
        };
        let own = description.screen(kind.name(), &own["fields"]);
        for name in wanted(description, query).map(|it| &it.name) {
            if let (None, Some(value)) = (record.get(name), own.get(name)) {
                record[name] = value.clone();
            }
        }
    }
    Ok(())
}

pub(crate) fn save(
    ledger: &mut Ledger<'_>,
    description: &Description,
    (plural, id): (&str, String),
    permit: Option<String>,
    sent: Fields,
) -> Verdict<String> {
    let supplied: Vec<_> = description.fields(plural).iter().filter(|it| it.supplied).cloned().collect();
    let kind = description.kind(plural).map(Kind::of).filter(|_| !supplied.is_empty());
    let kind = kind.ok_or_else(|| no("unknownKind").with("type", plural))?;
    let fields = ledger.conformed_fields(description, kind, &supplied, &sent)?;
    let owner = if kind.owner().is_some() { filled(permit.as_deref(), "permitId")? } else { String::new() };
    // What was signed must not change under a permit in force.
    let is_signed = matches!(kind, Kind::Permits | Kind::RiskAnalyses);
    let (status, of) = (text(&ledger.enclosed.permit, "status"), &ledger.enclosed.permit["id"]);
    let is_open = !is_signed || ["DRAFT", "REQUESTED", "SUSPENDED"].contains(&status);
    require(is_open, no("status").with("id", of).with("status", status))?;

    let key = key(plural, &owner, &id);
    let mut body = json!({ "kind": plural, "record": id, "fields": fields });
    json_patch::merge(&mut body, &json!({ "permitId": of }));
    ledger.put(Kind::Supplements, &key, &body, why("corrected")).map(|()| id)
}
