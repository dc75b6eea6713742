//! Isolations. A point is one physical thing, so every permit that lists it is on the same certificate.

use aval_engine::bare_id;
use aval_engine::bundle::Description;
use aval_protocol::PermitStatus::{Accepted, Draft, HandedBack, Released, Requested, Suspended};
use aval_protocol::{Isolation, IsolationState, Permit};
use aval_runtime::StoreError;
use aval_runtime::store::Db;

use super::gas_tests::{same, spelt};
use super::job::someone_inside;
use super::life::{open_to, with_status};
use crate::Kind;
use crate::job::Job;
use crate::ledger::{Ledger, Verdict, as_shown, filed, filled, given, no, require, stored, typed, why};

fn lists(permit: &Permit, point: &str) -> bool {
    permit.isolation_points.iter().flatten().any(|own| same(own, point))
}

/// The unclosed permits that list the point.
fn relying_on(ledger: &Ledger<'_>, point: &str) -> Verdict<Vec<Permit>> {
    let mut permits = with_status(ledger, &[Draft, Requested, Released, Accepted, Suspended, HandedBack])?;
    permits.retain(|permit| lists(permit, point));
    Ok(permits)
}

fn records_at(db: Db<'_>, permit: &Permit, point: &str) -> Result<Vec<Isolation>, StoreError> {
    let mut records = filed::<Isolation>(db, Kind::Isolations, permit.id.as_deref().unwrap_or_default())?;
    records.retain(|record| record.point.as_ref().is_some_and(|own| same(own, point)));
    Ok(records)
}

pub fn in_place(state: Option<IsolationState>) -> bool {
    matches!(state, Some(IsolationState::Applied | IsolationState::Verified))
}

fn put(ledger: &mut Ledger<'_>, isolation: Isolation, said: aval_engine::Phrase) -> Verdict<()> {
    ledger.put(Kind::Isolations, isolation.id.as_deref().unwrap_or_default(), &isolation, said)
}

fn not_in_place(old: Isolation, state: IsolationState) -> Isolation {
    Isolation { state: Some(state), applied_by: None, verified_by: None, shared_from: None, ..old }
}

/// Refuses while anyone relies on the point. The permits that were never released must then be isolated anew.
fn take_away(ledger: &mut Ledger<'_>, from: &Permit, point: &str) -> Verdict<()> {
    for job in Job::active(ledger.db)? {
        let permit = stored(ledger.db, Kind::Permits, &job.id)?.as_ref().map(typed).unwrap_or_default();
        if lists(&permit, point) || lists(&job.as_permit(), point) {
            require(job.inside.is_empty(), someone_inside(&job))?;
            let owners = job.locks.iter().map(|it| it.name.as_ref().unwrap_or(&it.employee_id));
            let refusal = no("underLock").with("point", point).with("id", &job.id);
            return Err(refusal.with("people", Vec::from_iter(owners)).into());
        }
    }
    let (unreleased, holders): (Vec<_>, Vec<_>) =
        relying_on(ledger, point)?.into_iter().partition(|it| matches!(it.status, Some(Draft | Requested)));
    let holders = Vec::from_iter(holders.into_iter().map(|permit| permit.id));
    require(holders.is_empty(), no("relied").with("point", point).with("permits", holders))?;
    for other in unreleased.iter().filter(|it| it.id != from.id) {
        for old in records_at(ledger.db, other, point)?.into_iter().filter(|it| in_place(it.state)) {
            let said = why("isolation.takenAway").with("point", point).with("permit", &from.id);
            put(ledger, not_in_place(old, IsolationState::Removed), said)?;
        }
    }
    Ok(())
}

/// For each point at which the permit has nothing verified: what is verified there for one of the `others`.
pub fn shareable(db: Db<'_>, permit: &Permit, others: &[Permit]) -> Result<Vec<Isolation>, StoreError> {
    let verified = |permit: &Permit, point: &str| {
        let all = records_at(db, permit, point)?;
        let is_sound = all.iter().all(|it| it.state == Some(IsolationState::Verified));
        Ok::<_, StoreError>(all.into_iter().next().filter(|_| is_sound))
    };
    let mut found = Vec::new();
    for point in permit.isolation_points.iter().flatten() {
        let holders = others.iter().filter(|it| it.status != Some(Draft) && lists(it, point));
        let theirs: Result<Vec<_>, _> = holders.map(|other| verified(other, point)).collect();
        if let (None, Some(theirs)) = (verified(permit, point)?, theirs?.into_iter().flatten().next()) {
            found.push(Isolation { point: Some(point.clone()), ..theirs });
        }
    }
    Ok(found)
}

pub(super) fn share(ledger: &mut Ledger<'_>, description: &Description, id: String) -> Verdict<String> {
    let permit = open_to(ledger, &id, "isolation.share")?;
    let others = with_status(ledger, &[Requested, Released, Accepted, Suspended, HandedBack])?;
    let found = shareable(ledger.db, &permit, &others)?;
    require(!found.is_empty(), no("nothingToShare"))?;
    let is_kept = description.fields(Kind::Isolations.name()).iter().any(|it| it.name == "sharedFrom");
    for (theirs, number) in found.into_iter().zip(1..) {
        let point = theirs.point.clone().unwrap_or_default();
        let own = records_at(ledger.db, &permit, &point)?.into_iter().find_map(|it| it.id);
        let said = why("isolation.share").with("point", point).with("permit", &theirs.permit_id);
        let isolation = Isolation {
            id: own.or(Some(format!("IS-{}-{number}", ledger.fresh_id))),
            permit_id: Some(id.clone()),
            shared_from: theirs.shared_from.or(theirs.permit_id).filter(|_| is_kept),
            ..theirs
        };
        put(ledger, isolation, said)?;
    }
    Ok(id)
}

pub(super) fn save_isolation(
    ledger: &mut Ledger<'_>,
    description: &Description,
    sent: Isolation,
    was: Option<Isolation>,
) -> Verdict<String> {
    let permit_id = filled(sent.permit_id.as_deref(), "permitId")?;
    let permit = open_to(ledger, &permit_id, "isolation.save")?;
    let (point, state) =
        (spelt(sent.point.as_deref(), permit.isolation_points.as_ref())?, given(sent.state, "state")?);
    let old = records_at(ledger.db, &permit, &point)?.into_iter().next().unwrap_or_default();
    as_shown(description, Kind::Isolations, &old, was)?;
    let sent = ledger.whole(description, Kind::Isolations, &sent, &old)?;
    if state == IsolationState::Removed || (in_place(old.state) && !in_place(Some(state))) {
        take_away(ledger, &permit, &point)?;
    }
    let listed = permit.isolation_points.iter().flatten().any(|own| *own == point);
    require(listed || !in_place(Some(state)), no("unlisted").with("point", &point))?;
    let applied_by =
        in_place(Some(state)).then(|| ledger.person(sent.applied_by.as_deref(), "appliedBy")).transpose()?;
    let verified_by = (state == IsolationState::Verified)
        .then(|| ledger.person(sent.verified_by.as_deref(), "verifiedBy"))
        .transpose()?;
    require(
        verified_by.is_none() || verified_by.as_deref().map(bare_id) != applied_by.as_deref().map(bare_id),
        no("samePerson"),
    )?;
    let id = old.id.unwrap_or(format!("IS-{}", ledger.fresh_id));
    let said = why("isolation.save").with("point", &point).with("state", state);
    let isolation = Isolation {
        id: Some(id.clone()),
        permit_id: Some(permit_id),
        point: Some(point),
        state: Some(state),
        applied_by,
        verified_by,
        shared_from: None,
        more: sent.more,
    };
    ledger.put(Kind::Isolations, &id, &isolation, said).map(|()| id)
}

/// Sets each isolation at a point that the permit no longer lists back to planned. Nothing keeps its lock in
/// place now, so it would have to be verified again.
pub(super) fn forget_unlisted(ledger: &mut Ledger<'_>, permit: &Permit) -> Verdict<()> {
    for old in filed::<Isolation>(ledger.db, Kind::Isolations, permit.id.as_deref().unwrap_or_default())? {
        let listed = old.point.as_ref().is_some_and(|point| lists(permit, point));
        if !listed && old.state != Some(IsolationState::Removed) {
            put(ledger, not_in_place(old, IsolationState::Planned), why("corrected"))?;
        }
    }
    Ok(())
}

pub(super) fn report_removed(ledger: &mut Ledger<'_>, point: String, reason: &str) -> Verdict<String> {
    let said =
        why("isolation.reportRemoved").with("point", &point).with("reason", filled(Some(reason), "reason")?);
    let mut found = Vec::new();
    for permit in relying_on(ledger, &point)? {
        found.extend(records_at(ledger.db, &permit, &point)?);
    }
    require(!found.is_empty(), no("absent").with("kind", "kind.isolations").with("id", &point))?;
    for old in found {
        put(ledger, not_in_place(old, IsolationState::Removed), said.clone())?;
    }
    Ok(point)
}
