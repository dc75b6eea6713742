//! The life of a permit. Nothing here makes one RELEASED.
//!
//! | From                                  | Step         | To                        |
//! |---------------------------------------|--------------|---------------------------|
//! | DRAFT, REQUESTED, SUSPENDED           | save         | DRAFT or REQUESTED; stays SUSPENDED |
//! | DRAFT, REQUESTED                      | recordPaper  | SUSPENDED or HANDED_BACK  |
//! | RELEASED                              | accept       | ACCEPTED                  |
//! | RELEASED, ACCEPTED                    | extend       | the same                  |
//! | ACCEPTED                              | handOver     | the same                  |
//! | any open one, or under fire watch     | replace      | the same                  |
//! | RELEASED, ACCEPTED, SUSPENDED         | suspend      | SUSPENDED                 |
//! | ACCEPTED, SUSPENDED                   | handBack     | HANDED_BACK               |
//! | HANDED_BACK, under fire watch         | inspect      | the same                  |
//! | HANDED_BACK                           | close        | CLOSED                    |
//! | any of these, if it never started     | cancel       | CANCELLED                 |

use aval_engine::Phrase;
use aval_engine::bare_tag;
use aval_engine::bundle::{Description, Field};
use aval_protocol::PermitStatus::{
    Accepted, Cancelled, Closed, Draft, HandedBack, Released, Requested, Suspended,
};
use aval_protocol::{Permit, PermitStatus, RecordChange};

use super::crew;
use super::job::require_empty;
use crate::Kind;
use crate::conform::require_filled;
use crate::job::{Job, is_fire_watched, is_same_person};
use crate::ledger::{Ledger, Verdict, filed, filled, given, no, optional, require, why};

/// The capabilities that the permit's status allows.
pub fn steps_from(permit: &Permit) -> Vec<&'static str> {
    const EDITS: &[&str] = &["workPermit.save", "riskAnalysis.save", "riskAnalysis.approve"];
    const FIELD: &[&str] =
        &["gasTest.record", "gasTest.void", "isolation.save", "isolation.share", "isolation.reportRemoved"];
    const OPEN: &[&str] = &["workPermit.suspend", "workPermit.replace", "entry.count"];
    // Someone may be found inside, and a lock left on, whatever has become of the permit.
    const ALWAYS: &[&str] = &["entry.record", "lock.record", "lock.remove"];
    let steps: &[&[&str]] = match permit.status {
        Some(Draft | Requested) => &[EDITS, FIELD, &["workPermit.recordPaper", "workPermit.cancel"]],
        Some(Released) => &[FIELD, OPEN, &["workPermit.accept", "workPermit.extend", "workPermit.cancel"]],
        Some(Accepted) => &[
            FIELD,
            OPEN,
            &["workPermit.extend", "workPermit.handOver", "workPermit.handBack", "briefing.record"],
        ],
        Some(Suspended) => &[EDITS, FIELD, OPEN, &["workPermit.handBack", "workPermit.cancel"]],
        Some(HandedBack) => &[FIELD, &["workPermit.replace", "workPermit.inspect", "workPermit.close"]],
        Some(Closed | Cancelled) => &[&["isolation.save"]],
        // A permit whose status is unknown might be in force, and suspending it is safe.
        None => &[&["workPermit.suspend"]],
    };
    let steps = steps.iter().copied().flatten().chain(ALWAYS).copied();
    steps.filter(|step| *step != "workPermit.cancel" || permit.started != Some(true)).collect()
}

/// The permit, if its status allows that capability.
pub(super) fn open_to(ledger: &Ledger<'_>, id: &str, capability: &str) -> Verdict<Permit> {
    let permit: Permit = ledger.get(Kind::Permits, id)?;
    let started = capability == "workPermit.cancel" && permit.started == Some(true);
    require(
        steps_from(&permit).contains(&capability),
        no(if started { "started" } else { "status" }).with("id", id).with("status", permit.status),
    )?;
    Ok(permit)
}

/// Every change raises the version.
pub(super) fn put(ledger: &mut Ledger<'_>, id: &str, permit: Permit, why: Phrase) -> Verdict<()> {
    let version = Some(permit.version.unwrap_or(0).saturating_add(1));
    ledger.put(Kind::Permits, id, &Permit { version, ..permit }, why)
}

pub(super) fn with_status(ledger: &Ledger<'_>, statuses: &[PermitStatus]) -> Verdict<Vec<Permit>> {
    let of = |status| filed(ledger.db, Kind::Permits, serde_json::json!(status).as_str().unwrap_or_default());
    Ok(statuses.iter().map(of).collect::<Result<Vec<_>, _>>()?.concat())
}

pub(super) fn step(
    ledger: &mut Ledger<'_>,
    description: &Description,
    (id, capability): (&str, &str),
    change: &RecordChange,
) -> Verdict<()> {
    let (mut permit, mut said, now) = (open_to(ledger, id, capability)?, why(capability), ledger.now);
    let on_crew = |person: &str| {
        permit.crew.iter().flatten().any(|member| member.employee_id.as_deref() == Some(person))
    };
    let mut job = Job::of(ledger.db, id)?;
    let is_over = match change {
        RecordChange::RecordPaper { complete, .. } => complete.is_some(),
        RecordChange::Cancel { .. } | RecordChange::HandBack { .. } | RecordChange::Close { .. } => true,
        _ => false,
    };
    if is_over {
        require_empty(description, &permit, &job)?;
    }
    let next = match change {
        RecordChange::Accept { by, briefed, noticed, .. } => {
            require(on_crew(by), no("notCrew").with("person", by))?;
            require(permit.starts_at.is_some_and(|at| at <= now), no("early").with("at", permit.starts_at))?;
            require(permit.ends_at.is_some_and(|at| now < at), no("over").with("at", permit.ends_at))?;
            job.noticed.extend(optional(noticed.as_deref(), "note")?);
            crew::brief_on_accepting(ledger, description, (&permit, job), briefed.as_deref())?;
            said = said.with("person", by);
            Accepted
        }
        RecordChange::Replace { leaves, joins, .. } => {
            let new = crew::replace(ledger, description, &permit, (leaves, joins))?;
            let said = said.with("leaves", leaves).with("person", joins.trim());
            return put(ledger, id, new, said.with("signers", &ledger.enclosed.signers));
        }
        RecordChange::Inspect { by, .. } => {
            let by = Some(inspector(ledger, description, &permit, by)?);
            (permit.inspected_at, permit.inspected_by, said) =
                (Some(now), by.clone(), said.with("person", by));
            HandedBack
        }
        RecordChange::Suspend { reason, .. } | RecordChange::Cancel { reason, .. } => {
            said = said.with("reason", filled(Some(reason), "reason")?);
            if matches!(change, RecordChange::Suspend { .. }) { Suspended } else { Cancelled }
        }
        RecordChange::Extend { ends_at, .. } => {
            require(
                ends_at.is_none_or(|later| permit.ends_at.is_some_and(|end| end < later) && now < later),
                no("notLater"),
            )?;
            let said = if ends_at.is_some() { said.with("at", ends_at) } else { why("extensionWithdrawn") };
            return if permit.extend_to == *ends_at {
                Ok(())
            } else {
                put(ledger, id, Permit { extend_to: *ends_at, ..permit }, said)
            };
        }
        RecordChange::HandOver { to, note, .. } => {
            let (person, note) = (ledger.person(Some(to), "employeeId")?, filled(Some(note), "note")?);
            said = said.with("person", &person).with("note", note);
            permit.held_by = Some(person);
            Accepted
        }
        RecordChange::HandBack { complete, fields, .. } => {
            let asked = description
                .fields("permits")
                .iter()
                .filter(|it| it.at_hand_back && it.applies(&serde_json::json!(permit)));
            let asked: Vec<_> = asked.map(|it| Field { kept: false, ..it.clone() }).collect();
            let said = ledger.conformed_fields(
                description,
                Kind::Permits,
                &asked,
                &fields.clone().unwrap_or_default(),
            )?;
            // Unfinished work can always be handed back.
            for field in asked.iter().filter(|_| *complete) {
                given(said.get(&field.name), &field.label)?;
            }
            permit.more.extend(said);
            (permit.complete, permit.handed_back_at) = (Some(*complete), Some(now));
            HandedBack
        }
        RecordChange::RecordPaper { form, signed_by, complete, .. } => {
            whole(description, &permit)?;
            said = said.with("signers", filled(Some(signed_by), "signedBy")?);
            (permit.on_paper, permit.started) = (Some(filled(Some(form), "onPaper")?), Some(true));
            (permit.complete, permit.handed_back_at) = (*complete, complete.map(|_| now));
            if complete.is_some() { HandedBack } else { Suspended }
        }
        _ => {
            require(
                permit.inspected_at.is_some() || !is_fire_watched(description, &permit),
                no("uninspected"),
            )?;
            taken_over(ledger, &description.vocabulary.work.returns_to_service, &permit)?;
            Closed
        }
    };
    let started =
        (permit.started == Some(true) || permit.status == Some(Accepted) || next == Accepted).then_some(true);
    let extend_to = permit.extend_to.filter(|_| next == Accepted);
    let held_by = permit.held_by.take().filter(|_| next == Accepted);
    put(ledger, id, Permit { status: Some(next), started, extend_to, held_by, ..permit }, said)
}

/// Who ends the fire watch, once it has run its time from the hand-back. A paper permit may list no fire watch.
fn inspector(ledger: &Ledger<'_>, description: &Description, permit: &Permit, by: &str) -> Verdict<String> {
    require(is_fire_watched(description, permit) && permit.inspected_at.is_none(), no("noFireWatch"))?;
    let until = permit.handed_back_at.map(|since| since + description.fire_watch);
    require(until.is_none_or(|until| until <= ledger.now), no("fireWatchRuns").with("at", until))?;
    let roles = &description.vocabulary.crew.fire_watches;
    let watches =
        permit.crew.iter().flatten().filter(|it| it.role.as_ref().is_some_and(|it| roles.contains(it)));
    match &Vec::from_iter(watches.flat_map(|it| it.employee_id.clone()))[..] {
        [] => ledger.person(Some(by), "employeeId"),
        all => Ok(all.iter().find(|id| is_same_person(id, by)).ok_or_else(|| no("notTheFireWatch"))?.clone()),
    }
}

pub(crate) fn suspend_all(ledger: &mut Ledger<'_>, why: &Phrase) -> Verdict<Vec<String>> {
    let suspend = |permit: Permit| {
        // Work may have started on a released permit after the backup was made, so each counts as started.
        let (id, started) = (permit.id.clone().unwrap_or_default(), Some(true));
        (id, Permit { status: Some(Suspended), started, extend_to: None, held_by: None, ..permit })
    };
    let all = with_status(ledger, &[Released, Accepted])?.into_iter().map(suspend);
    all.map(|(id, permit)| put(ledger, &id, permit, why.clone()).map(|()| id)).collect()
}

/// Refuses to close unfinished work unless another permit holds each of its assets. That keeps the equipment
/// from being returned to service.
fn taken_over(ledger: &Ledger<'_>, returns_to_service: &[String], permit: &Permit) -> Verdict<()> {
    if permit.complete == Some(true) {
        return Ok(());
    }
    let mut heirs = with_status(ledger, &[Released, Accepted, Suspended, HandedBack, Closed])?;
    heirs.retain(|other| {
        let later = other.handed_back_at > permit.handed_back_at;
        let holds = if matches!(other.status, Some(HandedBack | Closed)) { later } else { true };
        // A permit that has not started does not count, since it could still be cancelled.
        holds
            && (other.started == Some(true) || other.status == Some(Accepted))
            && other.id != permit.id
            && !other.work.iter().flatten().any(|work| returns_to_service.contains(work))
    });
    let held = |asset: &&String| {
        heirs
            .iter()
            .flat_map(|other| other.asset_ids.iter().flatten())
            .any(|theirs| bare_tag(theirs) == bare_tag(asset))
    };
    let loose: Vec<_> = permit.asset_ids.iter().flatten().filter(|asset| !held(asset)).collect();
    require(loose.is_empty(), no("notTakenOver").with("assets", loose))
}

/// All that a permit needs once it is more than a draft.
pub(super) fn whole(description: &Description, permit: &Permit) -> Verdict<()> {
    given(permit.work.as_ref().filter(|work| !work.is_empty()), "work")?;
    given(permit.area_id.as_ref(), "areaId")?;
    given(permit.requested_by.as_ref(), "requestedBy")?;
    given(permit.crew.as_ref().filter(|crew| !crew.is_empty()), "crew")?;
    require(given(permit.starts_at, "startsAt")? < given(permit.ends_at, "endsAt")?, no("backwards"))?;
    require_filled(description.fields(Kind::Permits.name()), &serde_json::json!(permit))
}
