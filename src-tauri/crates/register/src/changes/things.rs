//! Saving, confirming and withdrawing one of the plant's things. However its tag is spelt, there is one record of it.

use aval_engine::bare_tag;
use aval_engine::bundle::{CONFIRMED_BY, Description, RecordKind};
use aval_protocol::Fields;
use serde_json::{Value, json};

use crate::Kind;
use crate::ledger::{Ledger, Verdict, as_shown, filled, given, no, only_known, require, text, why};
use crate::plant::find;

pub(super) fn make(
    ledger: &mut Ledger<'_>,
    description: &Description,
    kind: &RecordKind,
    (capability, args): (&str, &Fields),
) -> Verdict<String> {
    let (own, arg) = (Kind::Plain(kind), |name: &str| args.get(name).filter(|it| !it.is_null()));
    if capability == kind.capability("save") {
        only_known(args, &[&kind.name, "was", "new"])?;
        let sent = given(arg(&kind.name).filter(|it| it.is_object()), &kind.label)?;
        return save(ledger, description, kind, sent, (arg("was"), arg("new") == Some(&json!(true))));
    }
    let tag = filled(arg("id").and_then(Value::as_str), "id")?;
    let absent = || no("absent").with("kind", format!("kind.{}", kind.plural)).with("id", &tag);
    let mut record = find(ledger.db, kind, &tag)?.ok_or_else(absent)?;
    let id = text(&record, "id").to_owned();
    if capability == kind.capability("withdraw") {
        only_known(args, &["id", "reason"])?;
        let said = why("withdrawn").with("reason", filled(arg("reason").and_then(Value::as_str), "reason")?);
        return ledger.put(own, &id, &Value::Null, said).map(|()| id);
    }
    only_known(args, &["id", "was"])?;
    // What is confirmed must be what was read.
    as_shown(description, own, &record, Some(given(arg("was"), "was")?))?;
    record[CONFIRMED_BY] = json!(given(ledger.own_id(), CONFIRMED_BY)?);
    ledger.put(own, &id, &record, why("confirmed")).map(|()| id)
}

fn save(
    ledger: &mut Ledger<'_>,
    description: &Description,
    kind: &RecordKind,
    sent: &Value,
    (was, is_new): (Option<&Value>, bool),
) -> Verdict<String> {
    let label = kind.field("id").map_or("id", |it| &it.label);
    let tag = filled(sent["id"].as_str().filter(|tag| !bare_tag(tag).is_empty()), label)?;
    let old = find(ledger.db, kind, &tag)?.unwrap_or_default();
    require(old.is_null() || !is_new, no("taken").with("id", &old["id"]))?;
    require(old.is_null() || kind.edited, no("neverEdited"))?;
    as_shown(description, Kind::Plain(kind), &old, was)?;

    let (id, mut sent) = (old["id"].as_str().map_or(tag, str::to_owned), sent.clone());
    sent["id"] = json!(id);
    let mut record = ledger.whole(description, Kind::Plain(kind), &sent, &old)?;
    if record != old {
        json_patch::merge(&mut record, &json!({ CONFIRMED_BY: null }));
    }
    ledger
        .put(Kind::Plain(kind), &id, &record, why(if old.is_null() { "made" } else { "corrected" }))
        .map(|()| id)
}
