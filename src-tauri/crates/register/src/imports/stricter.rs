//! Where two versions of a record disagree, keeping whichever clears the person for less.

use aval_import::ImportKind;
use serde_json::Value;

/// The earlier record, but with the present value of each field in which the present record is stricter.
pub(super) fn no_looser(kind: ImportKind, mut earlier: Value, present: &Value) -> Value {
    let Some(fields) = earlier.as_object_mut() else { return earlier };
    let old = Value::Object(fields.clone());
    let stricter = |field: &str| match (field, &old[field], &present[field]) {
        ("status", old, now) => old == "ACTIVE" && now != "ACTIVE",
        ("validUntil", old, Value::String(now)) => old.as_str().is_none_or(|old| now.as_str() < old),
        // Hours that were missing earlier stay missing, since the rules cannot pass a certificate without them.
        ("hours", old, now) => old.as_f64().zip(now.as_f64()).is_some_and(|(old, now)| now < old),
        ("kind", old, now) => old == "REFRESHER" && now == "INITIAL",
        ("delivery", old, now) => old == "IN_PERSON" && now != "IN_PERSON",
        _ => false,
    };
    for field in ["status", "validUntil", "hours", "kind", "delivery"]
        .into_iter()
        .filter(|field| matches!(kind, ImportKind::Employees | ImportKind::Trainings) && stricter(field))
    {
        match present.get(field) {
            Some(value) => fields.insert(field.to_owned(), value.clone()),
            None => fields.shift_remove(field),
        };
    }
    if let Some(Value::Array(works)) = fields.get_mut("authorisations") {
        works.retain(|work| present["authorisations"].as_array().is_some_and(|now| now.contains(work)));
    }
    add_absences(&mut earlier, present.get("absences").cloned());
    earlier
}

/// Adds the stated absences that are not yet on file. One that is on file is left unchanged.
pub(crate) fn add_absences(employee: &mut Value, stated: Option<Value>) {
    if let (Some(Value::Array(known)), Some(Value::Array(stated))) = (employee.get_mut("absences"), stated) {
        let is_new = |absence: &Value| {
            known.iter().all(|old| (&old["from"], &old["to"]) != (&absence["from"], &absence["to"]))
        };
        let new: Vec<_> = stated.into_iter().filter(is_new).collect();
        known.extend(new);
    }
}
