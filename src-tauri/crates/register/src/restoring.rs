//! What a restore keeps of the changes made after its backup: the work that began, and whatever stops someone.

use std::collections::{BTreeMap, BTreeSet};

use aval_engine::bundle::{Description, RecordKind, UNREAD};
use aval_engine::{Instant, UserId};
use aval_runtime::audit::Later;
use aval_runtime::store::{Record, RecordsWritten, Tx};
use serde_json::{Value, json};

use crate::Kind;
use crate::changes::suspend_all;
use crate::damage::{doubted, ending};
use crate::imports::{add_absences, marker};
use crate::ledger::typed;
use crate::ledger::{Ledger, Verdict, record, stored, text, why};
use aval_protocol::{Area, Owner};

#[derive(Default)]
pub struct Carried {
    pub suspended: Vec<String>,
    /// The ids of the records whose changes were kept, by kind.
    pub kept: BTreeMap<String, Vec<String>>,
    /// The same, of those whose changes are gone.
    pub lost: BTreeMap<String, Vec<String>>,
}

enum Fate {
    /// Its changes are made again, each under its author's name.
    Kept,
    /// Only what stops someone is kept, as these records.
    Partly(Vec<Record>),
    Lost,
}

/// Every permit in force is suspended, since nothing can tell all that was stopped.
pub fn restored(
    tx: &mut Tx<'_>,
    description: &Description,
    (now, by): (Instant, Option<UserId>),
    Later { records: since, lost, .. }: &Later,
) -> Verdict<Carried> {
    let (tenant, _) = tx.db.tenant()?;
    let mut ledger = Ledger::new(tx.db, &tenant, now, by.clone(), String::new());
    let last: BTreeMap<_, _> =
        since.iter().flat_map(|it| &it.records).map(|it| ((&it.kind, &it.id), it)).collect();
    let permits = permits_to_keep(&ledger, &last, lost.is_some())?;
    let needed = named_by_what_stays(description, &last, &permits);
    let (mut carried, mut kept) = (Carried::default(), BTreeSet::new());
    for (key, it) in &last {
        let kind = description.kind(&it.kind).map(Kind::of);
        let fate = match kind {
            // Its content is in an entry that the backup lacks. A withdrawal needs none.
            None if it.kind == Kind::Attachments.name() && !it.body.is_null() => {
                carried.lost.entry(it.kind.clone()).or_default().push(it.id.clone());
                continue;
            }
            _ if it.topic.as_ref().is_some_and(|topic| permits.contains(topic)) => Fate::Kept,
            None if it.kind == Kind::Supplements.name() && it.topic.is_none() => Fate::Kept,
            Some(kind) => fate(&ledger, kind, it, needed.contains(it.id.as_str()))?,
            // Other work on the same equipment finds a reading by this.
            None if it.kind == Kind::Tested.name() => Fate::Kept,
            // The clinic's cancellation of an exam.
            None if it.kind == Kind::Mappings.name() && it.body["cancelled"] == true => Fate::Kept,
            None => continue,
        };
        let list = if matches!(fate, Fate::Kept) { &mut carried.kept } else { &mut carried.lost };
        kind.into_iter().for_each(|_| list.entry(it.kind.clone()).or_default().push(it.id.clone()));
        match fate {
            Fate::Kept => _ = kept.insert(*key),
            Fate::Partly(records) if !records.is_empty() => ledger.put_all(records, why("restored")),
            Fate::Partly(_) | Fate::Lost => {}
        }
    }
    for written in since {
        let records =
            Vec::from_iter(written.records.iter().filter(|it| kept.contains(&(&it.kind, &it.id))).cloned());
        if !records.is_empty() {
            tx.write_records(
                now,
                &RecordsWritten { why: written.why.clone(), by: written.by.clone(), records },
            )?;
        }
    }
    carried.suspended = suspend_all(&mut ledger, &why("restored"))?;
    ledger.write(tx)?;
    crate::job::doubt_who_is_inside(tx, now, by)?;
    Ok(carried)
}

type Last<'a> = BTreeMap<(&'a String, &'a String), &'a Record>;

/// All that were touched, but for a new one that nobody had begun on. Where changes are unreadable, anyone may have.
fn permits_to_keep(ledger: &Ledger<'_>, last: &Last<'_>, has_gaps: bool) -> Verdict<BTreeSet<String>> {
    let mut permits = BTreeSet::new();
    for (it, permit) in last.values().filter_map(|it| it.topic.as_ref().map(|permit| (it, permit))) {
        let is_begun =
            [Kind::GasTests, Kind::Isolations, Kind::Jobs].iter().any(|kind| kind.name() == it.kind)
                || (it.kind == Kind::Permits.name()
                    && !["DRAFT", "REQUESTED"].contains(&text(&it.body, "status")));
        if has_gaps || is_begun || stored(ledger.db, Kind::Permits, permit)?.is_some() {
            permits.insert(permit.clone());
        }
    }
    Ok(permits)
}

/// Every text in the records that will be kept. The people and the places among them must be on file.
fn named_by_what_stays<'a>(
    description: &Description,
    last: &Last<'a>,
    permits: &BTreeSet<String>,
) -> BTreeSet<&'a str> {
    let stays = |it: &&&Record| {
        it.topic.as_ref().is_some_and(|topic| permits.contains(topic))
            || it.id.contains(UNREAD)
            || description.kind(&it.kind).is_some_and(|kind| kind.plain && kind.is_adverse(&it.body))
    };
    let (mut left, mut texts) =
        (Vec::from_iter(last.values().filter(stays).map(|it| &it.body)), BTreeSet::new());
    while let Some(value) = left.pop() {
        texts.extend(value.as_str());
        left.extend(listed(value).iter().chain(value.as_object().into_iter().flat_map(|it| it.values())));
    }
    texts
}

fn fate(ledger: &Ledger<'_>, kind: Kind<'_>, it: &Record, is_needed: bool) -> Verdict<Fate> {
    let old = stored(ledger.db, kind, &it.id)?;
    Ok(match (kind, old) {
        // A withdrawn marker was settled by a record that is now lost.
        _ if it.id.contains(UNREAD) => {
            if it.body.is_null() {
                Fate::Lost
            } else {
                Fate::Kept
            }
        }
        (Kind::Plain(plain), Some(old)) if it.body.is_null() && plain.is_adverse(&old) => Fate::Lost,
        _ if it.body.is_null() => Fate::Kept,
        (Kind::Areas, _) if it.body["alarm"] == true => Fate::Kept,
        (Kind::Areas | Kind::Employees, None) if is_needed => Fate::Kept,
        (Kind::Areas, Some(old)) => {
            let since = Area { more: typed::<Area>(&it.body).more, ..typed(&old) };
            Fate::Partly(Vec::from_iter(
                (since != typed(&old)).then(|| record(kind, &it.id, json!(since), old)),
            ))
        }
        // It may have gained a point since, so the later record is kept, to be confirmed or recorded again.
        (Kind::Plain(plain), old) if plain.of == Some(Owner::Plant) => {
            Fate::Partly(vec![record(kind, &it.id, doubted(kind, it.body.clone()), old.unwrap_or_default())])
        }
        (Kind::Employees, Some(old)) => {
            let stricter = stricter(old.clone(), &it.body);
            Fate::Partly(Vec::from_iter((stricter != old).then(|| record(kind, &it.id, stricter, old))))
        }
        (Kind::Plain(plain), _) if plain.is_adverse(&it.body) => Fate::Kept,
        (Kind::Plain(plain), old) if old.is_some() || narrows(ledger, plain, &it.body)? => {
            let withdrawal =
                old.filter(|old| !plain.is_adverse(old)).map(|old| record(kind, &it.id, Value::Null, old));
            let doubt =
                marker(ledger.db, plain, text(&it.body, plain.owner_field()), &ending(plain, &it.body))?;
            Fate::Partly(withdrawal.into_iter().chain([doubt]).collect())
        }
        _ => Fate::Lost,
    })
}

/// Whether a new record may allow less than those before it, as an exam that no longer covers work at height does.
fn narrows(ledger: &Ledger<'_>, kind: &RecordKind, new: &Value) -> Verdict<bool> {
    let earlier = ledger.db.records(&kind.plural, &Kind::Plain(kind).filed_under(new))?;
    let has_less = |(old, _): &(Value, u64)| {
        let lost = listed(&old["fitFor"]).iter().any(|work| !listed(&new["fitFor"]).contains(work));
        lost || new["validUntil"]
            .as_str()
            .is_some_and(|until| old["validUntil"].as_str().is_none_or(|it| until < it))
    };
    let latest = earlier.iter().max_by_key(|(old, _)| ending(kind, old));
    Ok(if kind.is_made_up() {
        latest.is_some()
    } else {
        kind.plural == "exams" && latest.is_some_and(has_less)
    })
}

fn listed(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The backup's record of a person, with any dismissal, absence or lost authorisation since.
fn stricter(mut old: Value, new: &Value) -> Value {
    if new["status"] != "ACTIVE" {
        json_patch::merge(&mut old, &json!({ "status": new["status"] }));
    }
    add_absences(&mut old, new.get("absences").cloned());
    if let Some(own) = old.get_mut("authorisations").and_then(Value::as_array_mut) {
        own.retain(|work| listed(&new["authorisations"]).contains(work));
    }
    old
}
