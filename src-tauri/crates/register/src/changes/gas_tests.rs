//! Recording and voiding gas tests.

use aval_engine::bare_tag;
use aval_engine::bundle::Description;
use aval_import::plain;
use aval_protocol::GasTest;
use serde_json::Value;

use super::life::open_to;
use crate::Kind;
use crate::conform::CLOCK_SKEW;
use crate::ledger::{Ledger, Verdict, filed, filled, no, record, require, stored, why};
use crate::tested;

pub(super) fn same(a: &str, b: &str) -> bool {
    bare_tag(a) == bare_tag(b)
}

/// The point as the permit spells it, so that "V-2" and "v 2" are not two points.
pub(super) fn spelt(point: Option<&str>, listed: Option<&Vec<String>>) -> Verdict<String> {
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
