//! The demo's invented site, with its dates moved to the present.

use aval_engine::bundle::Description;
use aval_engine::{Instant, Query};
use aval_protocol::{AttachedTo, Bytes, Fields, Owner};
use aval_runtime::store::{StoreError, Tx};
use chrono::{DateTime, NaiveDate, SubsecRound, TimeDelta};
use chrono_tz::Tz;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::attachments::{self, Upload};
use crate::ledger::Ledger;
use crate::{Denial, Enclosed, Kind, SiteFile, changes};

pub const DEMO_PASSPHRASE: &str = "aval-demo";

const SITE: &str = include_str!("../demo/site.json");
const HISTORY: &str = include_str!("../demo/history.json");
const SENT: &str = include_str!("../demo/submission.json");
const SKETCH: &[u8] = include_bytes!("../demo/sketch.png");
/// The moment for which the site's dates are written.
const WRITTEN_FOR: &str = "2026-09-10T08:00:00-03:00";

/// Gas is tested this long before the demo starts, which leaves most of a test's half hour.
const TESTED_AGO: TimeDelta = TimeDelta::minutes(2);
const GOOD_FOR: TimeDelta = TimeDelta::minutes(28);

/// The site as it would stand now, and when its gas tests go stale.
pub fn demo_site(now: Instant) -> Result<(SiteFile, Instant), serde_json::Error> {
    site_at(serde_json::from_str(SITE)?, now)
}

fn site_at(mut site: SiteFile, now: Instant) -> Result<(SiteFile, Instant), serde_json::Error> {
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

/// One job of the demo's past, on a copy of one of its permits. Spans are in minutes.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct PastJob {
    pub id: String,
    like: String,
    /// When it was requested.
    pub hours_ago: i64,
    /// From then to its release.
    pub waited: i64,
    /// None for the job that is under way.
    pub lasted: Option<i64>,
    /// Who signs before the usual two.
    #[serde(default)]
    pub signers: Vec<String>,
    /// The kind of record without which its first check was blocked.
    pub lacked: Option<String>,
    /// A reading that stopped it, or the reason for which a person did.
    pub reading: Option<Fields>,
    pub stop: Option<String>,
}

impl PastJob {
    /// Of a demo with a past.
    pub const SITE_AGE: TimeDelta = TimeDelta::days(40);

    /// Oldest first.
    pub fn all() -> Result<Vec<Self>, serde_json::Error> {
        serde_json::from_value(serde_json::from_str::<Value>(HISTORY)?["jobs"].take())
    }

    /// Its permit and that one's records, of the `wanted` kinds, for work that begins then.
    pub fn records(
        &self,
        description: &Description,
        at: Instant,
        wanted: &dyn Fn(&str) -> bool,
    ) -> Result<SiteFile, serde_json::Error> {
        let site = with_history(at)?;
        let copies = |kind: Kind<'_>| {
            let own = site.select(kind, |id, record| id == self.like || record["permitId"] == *self.like);
            let copy = |(id, record): (&String, Value)| {
                let mut record = site.spelt_out(description, kind, record);
                if *id == self.like {
                    return (self.id.clone(), record);
                }
                record["permitId"] = json!(self.id);
                (format!("{id}-{}", self.id), record)
            };
            (kind.name().to_owned(), Value::Object(own.map(copy).collect()))
        };
        let records = Kind::all(description).filter(|kind| wanted(kind.name())).map(copies).collect();
        Ok(SiteFile { records, ..site })
    }
}

fn with_history(now: Instant) -> Result<SiteFile, serde_json::Error> {
    let mut site: Value = serde_json::from_str(SITE)?;
    json_patch::merge(&mut site, &serde_json::from_str::<Value>(HISTORY)?["site"]);
    Ok(site_at(serde_json::from_value(site)?, now)?.0)
}

/// For a demo with a past: its people and plant, which come before that, and the permits that wait, which come after.
pub fn demo_in_two(description: &Description, now: Instant) -> Result<[SiteFile; 2], serde_json::Error> {
    let is_a_permits = |kind: &str| {
        kind == "permits" || description.kind(kind).is_some_and(|it| it.of == Some(Owner::Permit))
    };
    let (mut before, mut after) = (with_history(now)?, demo_site(now)?.0);
    before.records.retain(|kind, _| !is_a_permits(kind));
    after.records.retain(|kind, _| is_a_permits(kind));
    Ok([before, after])
}
