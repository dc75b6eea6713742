//! What is recorded at the job: gas tests and isolations.

use aval_engine::bare_id;
use aval_engine::bare_tag;
use aval_engine::bundle::Description;
use aval_import::plain;
use aval_protocol::PermitStatus::{Accepted, Draft, HandedBack, Released, Requested, Suspended};
use aval_protocol::{GasTest, Isolation, IsolationState, Permit};
use serde_json::Value;

use super::life::{open_to, with_status};
use crate::Kind;
use crate::conform::CLOCK_SKEW;
use crate::ledger::{Ledger, Verdict, as_shown, filed, filled, given, no, require, why};
use crate::ledger::{record, stored};
use crate::tested;

fn same(a: &str, b: &str) -> bool {
    bare_tag(a) == bare_tag(b)
}

/// The point as the permit spells it, so that "V-2" and "v 2" are not two points.
fn spelt(point: Option<&str>, listed: Option<&Vec<String>>) -> Verdict<String> {
    let point = filled(point, "point")?;
    Ok(listed.into_iter().flatten().find(|own| same(own, &point)).cloned().unwrap_or(point))
}

pub(super) fn record_test(
    ledger: &mut Ledger<'_>,
    description: &Description,
    sent: GasTest,
) -> Verdict<String> {
    let permit_id = filled(sent.permit_id.as_deref(), "permitId")?;
    let permit = open_to(ledger, &permit_id, "gasTest.record")?;
    require(sent.id.is_none() && sent.voided_because.is_none(), no("testEdited"))?;
    let at = sent.at.unwrap_or(ledger.now);
    require(at <= ledger.now + CLOCK_SKEW, no("future").with("field", "at"))?;
    let sent =
        ledger.whole(description, Kind::GasTests, &GasTest { at: Some(at), ..sent }, &GasTest::default())?;
    require(description.gases().any(|(gas, _)| sent.more.contains_key(&gas.name)), no("noReading"))?;
    let (id, point) =
        (format!("GT-{}", ledger.fresh_id), spelt(sent.point.as_deref(), permit.gas_points.as_ref())?);
    // A typed time has no seconds, so the order of tests in one minute is unknown. The new test is dated no
    // earlier than the others in its minute, so that it counts.
    let earlier = filed::<GasTest>(ledger.db, Kind::GasTests, &permit_id)?.into_iter();
    let times = earlier
        .filter(|test| test.point.as_ref().is_some_and(|own| same(own, &point)))
        .filter_map(|test| test.at);
    let at = times
        .filter(|other| other.timestamp() / 60 == at.timestamp() / 60)
        .fold(at.min(ledger.now), Ord::max);
    let test = GasTest {
        id: Some(id.clone()),
        permit_id: Some(permit_id),
        point: Some(point),
        at: Some(at),
        recorded_at: Some(ledger.now),
        tested_by: Some(ledger.person(sent.tested_by.as_deref(), "testedBy")?),
        ..sent
    };
    require(stored(ledger.db, Kind::GasTests, &id)?.is_none(), no("taken").with("id", &id))?;
    let records = vec![
        record(Kind::GasTests, &id, plain(&test), Value::Null),
        tested::noted(ledger.db, &permit, ledger.now)?,
    ];
    ledger.put_all(records, why("made"));
    Ok(id)
}

pub(super) fn void_test(ledger: &mut Ledger<'_>, id: String, reason: &str) -> Verdict<String> {
    let test: GasTest = ledger.get(Kind::GasTests, &id)?;
    open_to(ledger, test.permit_id.as_deref().unwrap_or_default(), "gasTest.void")?;
    require(test.voided_because.is_none(), no("changed"))?;
    let said = why("gasTest.void").with("point", &test.point).with("at", test.at);
    ledger
        .put(
            Kind::GasTests,
            &id,
            &GasTest { voided_because: Some(filled(Some(reason), "reason")?), ..test },
            said,
        )
        .map(|()| id)
}

/// The unclosed permits that list the point.
fn relying_on(ledger: &Ledger<'_>, point: &str) -> Verdict<Vec<Permit>> {
    let mut permits = with_status(ledger, &[Draft, Requested, Released, Accepted, Suspended, HandedBack])?;
    permits.retain(|permit| permit.isolation_points.iter().flatten().any(|own| same(own, point)));
    Ok(permits)
}

fn records_at(ledger: &Ledger<'_>, permit: &str, point: &str) -> Verdict<Vec<Isolation>> {
    let mut records = filed::<Isolation>(ledger.db, Kind::Isolations, permit)?;
    records.retain(|record| record.point.as_ref().is_some_and(|own| same(own, point)));
    Ok(records)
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
    let old = records_at(ledger, &permit_id, &point)?.into_iter().next().unwrap_or_default();
    as_shown(description, Kind::Isolations, &old, was)?;
    let sent = ledger.whole(description, Kind::Isolations, &sent, &old)?;
    let in_place = |state| matches!(state, Some(IsolationState::Applied | IsolationState::Verified));
    if state == IsolationState::Removed || (in_place(old.state) && !in_place(Some(state))) {
        let holders: Vec<_> = relying_on(ledger, &point)?.into_iter().map(|permit| permit.id).collect();
        require(holders.is_empty(), no("relied").with("point", &point).with("permits", holders))?;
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
        more: sent.more,
    };
    ledger.put(Kind::Isolations, &id, &isolation, said).map(|()| id)
}

/// Sets each isolation at a point that the permit no longer lists back to planned. Nothing keeps its lock in
/// place now, so it would have to be verified again.
pub(super) fn forget_unlisted(ledger: &mut Ledger<'_>, permit: &Permit) -> Verdict<()> {
    for old in filed::<Isolation>(ledger.db, Kind::Isolations, permit.id.as_deref().unwrap_or_default())? {
        let listed = permit
            .isolation_points
            .iter()
            .flatten()
            .any(|own| old.point.as_ref().is_some_and(|point| same(own, point)));
        if !listed && old.state != Some(IsolationState::Removed) {
            let planned = Isolation {
                state: Some(IsolationState::Planned),
                applied_by: None,
                verified_by: None,
                ..old
            };
            ledger.put(
                Kind::Isolations,
                planned.id.as_deref().unwrap_or_default(),
                &planned,
                why("corrected"),
            )?;
        }
    }
    Ok(())
}

pub(super) fn report_removed(ledger: &mut Ledger<'_>, point: String, reason: &str) -> Verdict<String> {
    let said =
        why("isolation.reportRemoved").with("point", &point).with("reason", filled(Some(reason), "reason")?);
    let mut found = Vec::new();
    for permit in relying_on(ledger, &point)? {
        found.extend(records_at(ledger, permit.id.as_deref().unwrap_or_default(), &point)?);
    }
    require(!found.is_empty(), no("absent").with("kind", "kind.isolations").with("id", &point))?;
    for old in found {
        let removed =
            Isolation { state: Some(IsolationState::Removed), applied_by: None, verified_by: None, ..old };
        ledger.put(Kind::Isolations, removed.id.as_deref().unwrap_or_default(), &removed, said.clone())?;
    }
    Ok(point)
}
