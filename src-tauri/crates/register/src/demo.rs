//! The demo's invented site, with its dates moved to the present.

use aval_engine::bundle::Description;
use aval_engine::{Instant, Query};
use aval_protocol::{AttachedTo, Bytes};
use aval_runtime::store::{StoreError, Tx};
use chrono::{DateTime, NaiveDate, SubsecRound, TimeDelta};
use chrono_tz::Tz;
use serde_json::{Value, json};

use crate::attachments::{self, Upload};
use crate::ledger::Ledger;
use crate::{Denial, Enclosed, SiteFile, changes};

pub const DEMO_PASSPHRASE: &str = "aval-demo";

const SITE: &str = include_str!("../demo/site.json");

const SENT: &str = include_str!("../demo/submission.json");
const SKETCH: &[u8] = include_bytes!("../demo/sketch.png");
/// The moment for which the site's dates are written.
const WRITTEN_FOR: &str = "2026-09-10T08:00:00-03:00";

/// Gas is tested this long before the demo starts, which leaves most of a test's half hour.
const TESTED_AGO: TimeDelta = TimeDelta::minutes(2);
const GOOD_FOR: TimeDelta = TimeDelta::minutes(28);

/// The site as it would stand now, and when its gas tests go stale.
pub fn demo_site(now: Instant) -> Result<(SiteFile, Instant), serde_json::Error> {
    let mut site: SiteFile = serde_json::from_str(SITE)?;
    let (now, zone) = (now.trunc_subsecs(0), site.time_zone);
    let then: Instant = serde_json::from_value(json!(WRITTEN_FOR))?;
    let day = |instant: Instant| instant.with_timezone(&zone).date_naive();
    site.records.values_mut().for_each(|records| shift(records, now - then, day(now) - day(then), zone));
    for test in site
        .records
        .get_mut("gasTests")
        .and_then(Value::as_object_mut)
        .into_iter()
        .flat_map(|tests| tests.values_mut())
    {
        // Just after midnight, the test and its bump test both fall on the day before.
        test["at"] = json!((now - TESTED_AGO).with_timezone(&zone).to_rfc3339());
        test["bumpTestedOn"] = json!(day(now - TESTED_AGO));
    }
    Ok((site, now + GOOD_FOR))
}

/// What a site's file cannot hold: a tank's sketch, and a certificate that a contractor has sent.
pub fn furnish_demo(tx: &mut Tx<'_>, description: &Description, now: Instant) -> Result<(), Denial> {
    let (tenant, _) = tx.db.tenant()?;
    let enclosed = Enclosed { firm: Some("Montec".to_owned()), ..Enclosed::default() };
    let mut ledger = Ledger::new(tx.db, &tenant, now, Some("rita".into()), "DEMO".to_owned());
    ledger.enclosed = &enclosed;
    let args: Value = serde_json::from_str(SENT).map_err(StoreError::from)?;
    changes::make(
        &mut ledger,
        description,
        &Query { capability: "training.save".into(), args, fields: Default::default() },
    )?;

    ledger.by = Some("bruno".into());
    let to = AttachedTo { kind: "assets".to_owned(), owner: "TQ-12".to_owned(), record: None };
    attachments::add(
        tx,
        &mut ledger,
        description,
        &Upload { to, name: "croqui.png".to_owned(), data: Bytes(SKETCH.into()) },
    )?;
    Ok(ledger.write(tx)?)
}

fn shift(value: &mut Value, time: TimeDelta, days: TimeDelta, zone: Tz) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| shift(item, time, days, zone)),
        Value::Object(fields) => fields.values_mut().for_each(|field| shift(field, time, days, zone)),
        Value::String(text) => {
            if let Ok(instant) = DateTime::parse_from_rfc3339(text) {
                *text = (instant + time).with_timezone(&zone).to_rfc3339();
            } else if let Ok(day) = text.parse::<NaiveDate>() {
                *text = (day + days).to_string();
            }
        }
        _ => {}
    }
}
