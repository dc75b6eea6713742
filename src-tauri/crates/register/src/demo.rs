//! The demo's invented site, with its dates moved to the present.

use aval_engine::Instant;
use chrono::{DateTime, NaiveDate, SubsecRound, TimeDelta};
use chrono_tz::Tz;
use serde_json::{Value, json};

use crate::SiteFile;

pub const DEMO_PASSPHRASE: &str = "aval-demo";

const SITE: &str = include_str!("../demo/site.json");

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
