//! Saving and withdrawing a record of a kind that only the bundle knows.

use aval_engine::bundle::{Description, Owner, RecordKind, UNREAD};
use aval_protocol::PermitStatus::{Cancelled, Closed};
use aval_protocol::{Permit, PlainChange};
use serde_json::{Value, json};

use crate::Kind;
use crate::damage::ending;
use crate::kind::filing;
use crate::ledger::{Ledger, Verdict, as_shown, filled, given, keeps, no, only_known, require, typed, why};

pub(super) fn make(
    ledger: &mut Ledger<'_>,
    description: &Description,
    change: PlainChange,
) -> Verdict<String> {
    let PlainChange { capability, args } = change;
    let kind = description.kind_of(&capability).ok_or_else(|| no("unknownKind").with("type", &capability))?;
    if kind.of == Some(Owner::Plant) {
        return super::things::make(ledger, description, kind, (&capability, &args));
    }
    let saves = capability == kind.capability("save");
    let known = if saves { vec![kind.name.as_str(), "was"] } else { vec!["id", "reason"] };
    only_known(&args, &known)?;
    if saves {
        return save(
            ledger,
            description,
            kind,
            given(args.get(&kind.name).filter(|it| it.is_object()), &kind.label)?,
            args.get("was").filter(|it| !it.is_null()),
        );
    }
    let text = |name| filled(args.get(name).and_then(Value::as_str), name);
    let id = given(args.get("id").and_then(Value::as_str), "id")?;
    let old: Value = ledger.get(Kind::Plain(kind), id)?;
    unfinished(ledger, kind, &old)?;
    ledger
        .put(Kind::Plain(kind), id, &Value::Null, why("withdrawn").with("reason", text("reason")?))
        .map(|()| id.to_owned())
}

/// The records of a finished permit stay as they were. Of a remote one, the register cannot tell.
fn unfinished(ledger: &Ledger<'_>, kind: &RecordKind, record: &Value) -> Verdict<()> {
    if kind.of != Some(Owner::Permit) || !keeps(ledger.tenant, "workPermit.get") {
        return Ok(());
    }
    let Permit { id, status, .. } =
        ledger.get(Kind::Permits, record["permitId"].as_str().unwrap_or_default())?;
    require(!matches!(status, Some(Closed | Cancelled)), no("status").with("id", id).with("status", status))
}

/// A record that was lost or could not be read is settled by one of its date or later.
fn settle_markers(ledger: &mut Ledger<'_>, kind: &RecordKind, new: &Value) -> Verdict<()> {
    let since = ending(kind, new);
    for (id, _) in ledger.db.record_versions(&kind.plural, &Kind::Plain(kind).filed_under(new))? {
        let marked = id.rsplit_once(UNREAD).map(|(_, marked)| marked);
        if marked.is_some_and(|marked| marked.len() == since.len() && marked <= since.as_str()) {
            ledger.put(Kind::Plain(kind), &id, &Value::Null, why("corrected"))?;
        }
    }
    Ok(())
}

fn save(
    ledger: &mut Ledger<'_>,
    description: &Description,
    kind: &RecordKind,
    sent: &Value,
    was: Option<&Value>,
) -> Verdict<String> {
    let old = sent["id"].as_str().map(|id| ledger.get::<Value>(Kind::Plain(kind), id)).transpose()?;
    old.iter().try_for_each(|old| as_shown(description, Kind::Plain(kind), old, was))?;

    // What is typed over an unread row is a record like any other, and must not keep the id that marks the doubt.
    let (marker, old) = match old {
        Some(old) if kind.is_made_up() && old["id"].as_str().is_some_and(|id| id.contains(UNREAD)) => {
            (Some(old), None)
        }
        old => (None, old),
    };
    let (said, old) = (why(if old.is_some() { "corrected" } else { "made" }), old.unwrap_or_default());
    require(old.is_null() || kind.edited, no("neverEdited"))?;
    let id = old["id"].as_str().map_or(ledger.fresh_id.clone(), str::to_owned);
    let mut record = json!({ "id": id });
    let mut own = sent.clone();
    own["id"] = Value::Null;
    json_patch::merge(&mut record, &ledger.whole(description, Kind::Plain(kind), &own, &old)?);
    for field in &kind.fields {
        let stamped = match field.stamp.as_deref() {
            None => continue,
            Some("now") => json!(ledger.now),
            Some("author") => json!(ledger.own_id()),
            Some(other) => ledger.enclosed.permit[other.trim_start_matches("permit.")].clone(),
        };
        json_patch::merge(&mut record, &json!({ &field.name: stamped }));
    }
    let owner = filled(record[kind.owner_field()].as_str(), kind.owner_field())?;
    if kind.of == Some(Owner::Person) {
        ledger.person(Some(&owner), "employeeId")?;
    }
    unfinished(ledger, kind, &record)?;
    let was = marker.as_ref().unwrap_or(&old);
    require(
        was.is_null() || Kind::Plain(kind).filed_under(was) == filing(kind.of, &owner),
        no("otherPerson"),
    )?;
    if let Some(id) = marker.as_ref().and_then(|it| it["id"].as_str()) {
        ledger.put(Kind::Plain(kind), id, &Value::Null, why("corrected"))?;
    }
    if old.is_null() && marker.is_none() {
        settle_markers(ledger, kind, &record)?;
    }
    // A field stays marked as attested until it is given another value.
    let mut attested: Vec<String> = typed(&old["attested"]);
    attested.retain(|field| old[field] == record[field]);
    if old["attested"].is_array() {
        let attested = Some(attested).filter(|fields| !fields.is_empty());
        let by = attested.as_ref().map(|_| &old["attestedBy"]);
        json_patch::merge(&mut record, &json!({ "attested": attested, "attestedBy": by }));
    }
    ledger.put(Kind::Plain(kind), &id, &record, said).map(|()| id)
}
