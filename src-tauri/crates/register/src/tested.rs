//! Which permits have had a gas test lately, and where they were then. A bad reading belongs to the place, so
//! it must still be found once its permit has been cancelled, or edited to name other equipment.

use aval_engine::Instant;
use aval_protocol::{GasTest, Permit};
use aval_runtime::store::{Db, Record, RecordsWritten, StoreError, Tx};
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Kind;
use crate::kind::STATUSES;
use crate::ledger::{filed, record, stored, typed, why};
use crate::lookup::Records;

#[derive(Default, Serialize, Deserialize)]
struct Tested {
    id: String,
    /// Of its last test, in UTC. It is filed under this.
    day: String,
    places: Vec<Value>,
}

/// Today and yesterday, which together cover any shift.
fn lately(now: Instant) -> [String; 2] {
    [now, now - TimeDelta::days(1)].map(|at| at.date_naive().to_string())
}

/// The record to write beside a permit's new test.
pub(crate) fn noted(db: Db<'_>, permit: &Permit, now: Instant) -> Result<Record, StoreError> {
    let (id, [today, yesterday]) = (permit.id.clone().unwrap_or_default(), lately(now));
    let before = stored(db, Kind::Tested, &id)?.unwrap_or_default();
    let old: Tested = typed(&before);
    let mut places = if old.day >= yesterday { old.places } else { Vec::new() };
    let here = place(&json!(permit));
    places.extend(Some(here).filter(|here| !places.contains(here)));
    Ok(record(Kind::Tested, &id.clone(), json!(Tested { id, day: today, places }), before))
}

fn place(permit: &Value) -> Value {
    json!({ "areaId": permit["areaId"], "assetIds": permit["assetIds"] })
}

/// Each such permit as it is now, and again for each other place that it was tested in. With each goes the
/// last entry that could have changed it.
pub(crate) fn permits(records: impl Records, now: Instant) -> Result<Vec<(Value, u64)>, StoreError> {
    let mut found = Vec::new();
    for day in lately(now) {
        for (tested, tested_in) in records.under(Kind::Tested, &day)? {
            let Tested { id, mut places, .. } = typed(&tested);
            let Some((mut permit, written_in)) = records.one(Kind::Permits, &id)? else { continue };
            permit["testedLately"] = json!(true);
            places.retain(|then| *then != place(&permit));
            for then in [json!({})].iter().chain(&places) {
                let mut there = permit.clone();
                json_patch::merge(&mut there, then);
                found.push((there, tested_in.max(written_in)));
            }
        }
    }
    Ok(found)
}

/// Notes the recent tests that came without that: a demo's, or those in a store of format 1.
pub fn note_recent_tests(tx: &mut Tx<'_>, now: Instant) -> Result<(), StoreError> {
    let mut records = Vec::new();
    for status in STATUSES {
        for permit in filed::<Permit>(tx.db, Kind::Permits, status)? {
            let tests = filed::<GasTest>(tx.db, Kind::GasTests, permit.id.as_deref().unwrap_or_default())?;
            if tests.iter().filter_map(|test| test.at).any(|at| now - at < TimeDelta::days(1)) {
                records.extend(Some(noted(tx.db, &permit, now)?).filter(|it| it.before.is_null()));
            }
        }
    }
    if records.is_empty() {
        return Ok(());
    }
    tx.write_records(now, &RecordsWritten { why: why("made"), by: None, records }).map(drop)
}
