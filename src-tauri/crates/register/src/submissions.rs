//! What a contractor records of its people. It is held apart, where no rule reads it, until an officer confirms it.
//! Nothing on file is consulted meanwhile, so a refusal tells the contractor nothing of anyone else.

use aval_engine::bundle::{Description, RecordKind};
use aval_engine::{Instant, Phrase, Query, UserId};
use aval_protocol::{Employee, EmployeeStatus};
use aval_runtime::StoreError;
use aval_runtime::store::Db;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Kind;
use crate::kind::{DECLINED, OPEN};
use crate::ledger::{Done, Ledger, Verdict, filed, filled, given, no, only_known, optional, require, why};
use crate::people_index::firm as firm_key;

/// Of one firm. So that one account cannot bury the officers' list.
const MOST_WAITING: usize = 500;

type Make = fn(&mut Ledger<'_>, &Description, &Query) -> Verdict<Done>;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Submitted {
    pub id: String,
    /// A plural.
    pub kind: String,
    pub firm: String,
    pub employee_id: Option<String>,
    /// Of someone new. It is apart from `fields`, which has no id, so that erasing finds their name there.
    pub number: Option<String>,
    pub fields: Value,
    pub by: UserId,
    pub at: Instant,
    pub declined_because: Option<String>,
}

pub fn is_same_firm(one: &str, other: &str) -> bool {
    firm_key(one) == firm_key(other)
}

/// Oldest first.
pub fn waiting(db: Db<'_>) -> Result<Vec<Submitted>, StoreError> {
    let mut all: Vec<Submitted> = filed(db, Kind::Submissions, OPEN)?;
    all.sort_by_key(|it| it.at);
    Ok(all)
}

/// Those that wait, and those declined since then. Newest first.
pub fn of_firm(db: Db<'_>, firm: &str, since: Instant) -> Result<Vec<Submitted>, StoreError> {
    let mut all = [waiting(db)?, filed(db, Kind::Submissions, DECLINED)?].concat();
    all.retain(|it| is_same_firm(&it.firm, firm) && (it.declined_because.is_none() || it.at >= since));
    all.sort_by_key(|it| std::cmp::Reverse(it.at));
    Ok(all)
}

pub(crate) fn submit(
    ledger: &mut Ledger<'_>,
    description: &Description,
    (kind, firm): (&RecordKind, &str),
    query: &Query,
    make: Make,
) -> Verdict<Done> {
    let mut sent = given(query.args[&kind.name].as_object(), &kind.label)?.clone();
    let id = optional(sent.shift_remove("id").as_ref().and_then(Value::as_str), "id")?;
    let (employee_id, number) = if kind.plain {
        only_known(given(query.args.as_object(), &kind.label)?, &[&kind.name])?;
        require(id.is_none(), no("onlyAdds"))?;
        (sent.get("employeeId").and_then(Value::as_str).map(str::to_owned), None)
    } else {
        sent.insert("employer".to_owned(), json!(firm));
        if query.args["new"] == true { (None, id) } else { (Some(given(id, "id")?), None) }
    };
    let mut fields = ledger.whole(description, Kind::of(kind), &Value::Object(sent.clone()), &Value::Null)?;
    // A list that is left out stays as it is on file, and a contractor is never shown the absences to send them back.
    let is_sent = |name: &String| {
        kind.plain || (sent.contains_key(name) && !kind.field(name).is_some_and(|it| it.holds_health()))
    };
    fields.as_object_mut().into_iter().for_each(|fields| fields.retain(|name, _| is_sent(name)));

    // What stops someone must not wait for anyone.
    if kind.plain && kind.is_adverse(&fields) {
        return make(ledger, description, query);
    }
    let status =
        crate::typed::<Employee>(&fields).status.filter(|it| !kind.plain && *it != EmployeeStatus::Active);
    if let Some((id, status)) = employee_id.as_ref().zip(status) {
        let old: Employee = ledger.get(Kind::Employees, id)?;
        let stopped = Employee { status: old.status.max(Some(status)), ..old };
        return ledger.put(Kind::Employees, id, &stopped, why("corrected")).map(|()| (id.clone(), None));
    }

    let own = waiting(ledger.db)?.into_iter().filter(|it| is_same_firm(&it.firm, firm)).count();
    require(own < MOST_WAITING, no("many").with("field", "kind.submissions").with("most", MOST_WAITING))?;
    let (id, by, at) = (ledger.fresh_id.clone(), ledger.by.clone().unwrap_or_default(), ledger.now);
    let (kind, firm) = (kind.plural.clone(), firm.to_owned());
    let submitted =
        Submitted { id: id.clone(), kind, firm, employee_id, number, fields, by, at, declined_because: None };
    ledger.put(Kind::Submissions, &id, &submitted, why("made"))?;
    Ok((id, Some(Phrase::new("remark.submitted"))))
}

fn undecided(ledger: &Ledger<'_>, id: &str) -> Verdict<Submitted> {
    let it: Submitted = ledger.get(Kind::Submissions, id)?;
    require(it.declined_because.is_none(), no("changed")).map(|()| it)
}

/// The change is then the officer's own. A new record takes the submission's id, and so keeps its attachments.
pub(crate) fn confirm(
    ledger: &mut Ledger<'_>,
    description: &Description,
    id: &str,
    make: Make,
) -> Verdict<Done> {
    let Submitted { kind, employee_id, number, mut fields, by, .. } = undecided(ledger, id)?;
    require(ledger.by != Some(by), no("ownSubmission"))?;
    let kind = description.kind(&kind).ok_or_else(|| no("unknownKind").with("type", &kind))?;
    let args = if kind.plain {
        json!({ &kind.name: fields })
    } else {
        fields["id"] = json!(employee_id.as_ref().or(number.as_ref()));
        json!({ &kind.name: fields, "new": employee_id.is_none() })
    };
    ledger.fresh_id = id.to_owned();
    let query =
        Query { capability: kind.capability("save").as_str().into(), args, fields: Default::default() };
    let done = make(ledger, description, &query)?;
    ledger.put(Kind::Submissions, id, &Value::Null, why("confirmed")).map(|()| done)
}

pub(crate) fn decline(ledger: &mut Ledger<'_>, id: String, reason: &str) -> Verdict<String> {
    let declined =
        Submitted { declined_because: Some(filled(Some(reason), "reason")?), ..undecided(ledger, &id)? };
    ledger.put(Kind::Submissions, &id, &declined, why("corrected")).map(|()| id)
}
