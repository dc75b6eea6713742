//! Going in and coming out. Only an exit takes someone off the muster, and whatever puts someone on it against the
//! rules is recorded all the same.

use aval_engine::bundle::Description;
use aval_engine::{Instant, Phrase};
use aval_import::{fold, plain};
use aval_protocol::PermitStatus::Accepted;
use aval_protocol::{Direction, Entry, Inside, Permit};
use serde_json::Value;

use super::job::on_crew;
use crate::Kind;
use crate::conform::CLOCK_SKEW;
use crate::job::{Job, is_entered, is_same_person, roles_of};
use crate::ledger::{Done, LONGEST_NAME_CHARS, Ledger, Verdict, given, no, record, require, why};

/// For someone found inside whose name nobody gave.
const NAMELESS: &str = "?";
const MOST_COUNTED: usize = 100;

pub(super) struct Passing {
    pub employee_id: Option<String>,
    pub name: Option<String>,
    pub direction: Direction,
    pub at: Option<Instant>,
    pub found: bool,
}

/// A long name is cut, since it must not be a reason to refuse.
fn shortened(text: Option<&str>) -> Option<String> {
    let text = text.map(str::trim).filter(|text| !text.is_empty())?;
    Some(text.chars().take(LONGEST_NAME_CHARS).collect())
}

pub(super) fn pass(
    ledger: &mut Ledger<'_>,
    description: &Description,
    permit: &str,
    passing: Passing,
) -> Verdict<Done> {
    let (permit, mut job) = ledger.job(permit)?;
    let typed_name = shortened(passing.name.as_deref());
    let who = shortened(passing.employee_id.as_deref()).or(typed_name.clone());
    let who = who.map(|who| on_crew(&permit, &who).unwrap_or(who));
    let found = passing.found && passing.direction == Direction::In;
    let employee_id = given(who.or(found.then(|| NAMELESS.to_owned())), "employeeId")?;
    let mut entry = Entry {
        id: format!("EN-{}", ledger.fresh_id),
        permit_id: job.id.clone(),
        name: ledger.name_of(&employee_id).or(typed_name),
        employee_id,
        direction: Some(passing.direction),
        at: passing.at.map_or(ledger.now, |at| at.min(ledger.now)),
        recorded_at: ledger.now,
        found,
    };
    let (what, remark) = match passing.direction {
        Direction::Out => ("entry.out", come_out(ledger, &mut job, &mut entry)?),
        Direction::In if found => ("entry.found", go_in(ledger, &permit, &mut job, &entry)?),
        Direction::In => {
            let is_past = passing.at.is_none_or(|at| at <= ledger.now + CLOCK_SKEW);
            require(is_past, no("future").with("field", "at"))?;
            may_go_in(ledger, description, (&permit, &job), &entry)?;
            ("entry.in", go_in(ledger, &permit, &mut job, &entry)?)
        }
    };
    let said = why(what).with("person", &entry.employee_id).with("at", entry.at);
    let records = vec![
        record(Kind::Entries, &entry.id, plain(&entry), Value::Null),
        job.to_record(ledger.db, &permit)?,
    ];
    ledger.put_all(records, said);
    Ok((entry.id, remark))
}

fn about(phrase: Phrase, entry: &Entry) -> Phrase {
    phrase.with("person", entry.name.as_ref().unwrap_or(&entry.employee_id))
}

/// The permit under which they are on the muster.
fn inside_under(ledger: &Ledger<'_>, person: &str) -> Verdict<Option<String>> {
    Ok(Job::occupied(ledger.db)?.into_iter().find(|job| job.has_inside(person)).map(|job| job.id))
}

/// What is asked of the person. The rules have already judged the permit, on reads that still hold.
fn may_go_in(
    ledger: &Ledger<'_>,
    description: &Description,
    (permit, job): (&Permit, &Job),
    entry: &Entry,
) -> Verdict<()> {
    let (person, refusal) = (entry.employee_id.as_str(), |code| about(no(code), entry));
    require(permit.status == Some(Accepted), no("notAccepted.entry").with("status", permit.status))?;
    require(is_entered(description, permit), no("notEntered"))?;
    require(!job.needs_a_count(description, permit), no("uncounted"))?;
    let is_worker = roles_of(permit, person).any(|role| description.vocabulary.crew.is_a_workers(role));
    require(is_worker, refusal("notAWorker"))?;
    require(job.has_briefed(person), refusal("notBriefed"))?;
    let has_points = permit.isolation_points.as_ref().is_none_or(|points| !points.is_empty());
    require(job.has_lock_of(person) || !has_points, refusal("noLock"))?;
    let under = inside_under(ledger, person)?;
    require(under.is_none(), refusal("alreadyInside").with("id", under))
}

/// Someone who is found in a second space stays listed in the first too, since either may be the mistake.
fn go_in(ledger: &Ledger<'_>, permit: &Permit, job: &mut Job, entry: &Entry) -> Verdict<Option<Phrase>> {
    let Entry { employee_id, name, at, found, .. } = entry.clone();
    let elsewhere = inside_under(ledger, &employee_id)?.filter(|id| *id != job.id);
    // Two strangers may be given one name, and each must be looked for.
    let is_known = ledger.name_of(&employee_id).is_some() || on_crew(permit, &employee_id).is_ok();
    match job.inside.iter_mut().find(|it| is_known && is_same_person(&it.employee_id, &employee_id)) {
        Some(listed) => (listed.since, listed.found) = (at.max(listed.since), found || listed.found),
        None => job.inside.push(Inside { employee_id, name, since: at, found }),
    }
    job.inside.sort_by_key(|it| it.since);
    job.found_at = found.then_some(ledger.now).or(job.found_at);
    Ok(elsewhere.map(|id| about(Phrase::new("remark.insideElsewhere"), entry).with("id", id)))
}

fn come_out(ledger: &Ledger<'_>, job: &mut Job, entry: &mut Entry) -> Verdict<Option<Phrase>> {
    let by_id = |it: &Inside| is_same_person(&it.employee_id, &entry.employee_id);
    let by_name = |it: &Inside| {
        [Some(&it.employee_id), it.name.as_ref()]
            .iter()
            .flatten()
            .any(|it| fold(it) == fold(&entry.employee_id))
    };
    // Of two namesakes, nobody can tell which came out.
    let only_named = || {
        let mut named = job.inside.iter().enumerate().filter(|(_, it)| by_name(it));
        named.next().filter(|_| named.next().is_none()).map(|(place, _)| place)
    };
    let Some(place) = job.inside.iter().position(by_id).or_else(only_named) else {
        let remark = match inside_under(ledger, &entry.employee_id)? {
            Some(id) => Phrase::new("remark.insideElsewhere").with("id", id),
            None => Phrase::new("remark.wasNotInside"),
        };
        return Ok(Some(about(remark, entry)));
    };
    let Inside { employee_id, name, since, .. } = job.inside[place].clone();
    (entry.employee_id, entry.name) = (employee_id, name);
    // An entry dated ahead of the clock was recorded before the clock was set back.
    if entry.at < since && since <= ledger.now {
        return Ok(Some(about(Phrase::new("remark.enteredSince"), entry).with("at", since)));
    }
    job.inside.remove(place);
    job.empty_since = job.empty_since.max(Some(entry.at));
    Ok(None)
}

/// The attendant's word on a space that Aval has not followed. Whoever is not one of its workers counts as found.
pub(super) fn count(
    ledger: &mut Ledger<'_>,
    description: &Description,
    permit: &str,
    inside: &[String],
) -> Verdict<String> {
    let (permit, mut job) = ledger.job(permit)?;
    require(job.needs_a_count(description, &permit), no("counted"))?;
    require(inside.len() <= MOST_COUNTED, no("many").with("field", "crew").with("most", MOST_COUNTED))?;
    let (mut records, now) = (Vec::new(), ledger.now);
    for (who, number) in inside.iter().filter_map(|it| shortened(Some(it))).zip(1..) {
        let employee_id = on_crew(&permit, &who).unwrap_or(who);
        if job.has_inside(&employee_id) {
            continue;
        }
        let is_worker =
            roles_of(&permit, &employee_id).any(|role| description.vocabulary.crew.is_a_workers(role));
        let entry = Entry {
            id: format!("EN-{}-{number}", ledger.fresh_id),
            permit_id: job.id.clone(),
            name: ledger.name_of(&employee_id),
            found: !is_worker || inside_under(ledger, &employee_id)?.is_some(),
            employee_id,
            direction: Some(Direction::In),
            at: now,
            recorded_at: now,
        };
        go_in(ledger, &permit, &mut job, &entry)?;
        records.push(record(Kind::Entries, &entry.id, plain(&entry), Value::Null));
    }
    (job.counted, job.empty_since) = (true, Some(now));
    let people = Vec::from_iter(job.inside.iter().map(|it| &it.employee_id));
    let said =
        why(if people.is_empty() { "entry.countedNobody" } else { "entry.counted" }).with("people", people);
    records.push(job.to_record(ledger.db, &permit)?);
    ledger.put_all(records, said);
    Ok(job.id)
}
