//! A scenario's file.

use std::path::Path;

use aval_engine::{CapabilityId, Instant};
use aval_register::{FaultKind, SiteFile};
use chrono::DateTime;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::expectation::Expectation;
use crate::text_file::read_text;

const MOST_STEPS: usize = 10_000;

/// Ten years.
const LONGEST_WAIT_MINUTES: f64 = 5_270_400.0;

pub(super) struct Scenario {
    pub about: String,
    pub site: SiteFile,
    pub now: Instant,
    pub steps: Vec<Step>,
}

pub(super) struct Step {
    pub action: Action,
    pub expect: Option<Expectation>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) enum Action {
    Check { permit: String, by: String },
    Ask { text: String, by: String },
    Approve(Decision),
    Reject(Decision),
    Resolve(Decision),
    Cancel(Decision),
    Edit { patch: Map<String, Value> },
    Wait { minutes: f64 },
    Fault { capability: CapabilityId, kind: FaultKind, times: Option<u32> },
    Restart {},
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Decision {
    pub permit: String,
    pub by: String,
    pub reason: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    #[serde(default)]
    about: String,
    site: Value,
    now: String,
    steps: Vec<Map<String, Value>>,
}

impl Scenario {
    /// The error names the file and the place.
    pub(super) fn read(path: &Path) -> Result<Self, String> {
        let here = |problem: String| format!("{}: {problem}", path.display());
        let Written { about, site, now, steps } = json_file(path)?;
        let site = match site {
            Value::String(relative) => {
                let path = path.with_file_name("").join(relative);
                let site = json_file(&path).and_then(|site| {
                    SiteFile::read(site).map_err(|problem| format!("{}: {problem}", path.display()))
                });
                site.map_err(|problem| here(format!("site: {problem}")))?
            }
            inline => SiteFile::read(inline).map_err(|problem| here(format!("site: {problem}")))?,
        };
        let now = DateTime::parse_from_rfc3339(&now)
            .map_err(|_| here(format!("now: `{now}` is not a time such as 2026-09-10T08:00:00-03:00")))?;
        if !(1..=MOST_STEPS).contains(&steps.len()) {
            return Err(here(format!("steps: a scenario has 1 to {MOST_STEPS} steps")));
        }
        let step = |(index, fields)| {
            Step::read(fields).map_err(|problem| here(format!("steps[{index}]: {problem}")))
        };
        Ok(Self {
            about,
            site,
            now: now.to_utc(),
            steps: steps.into_iter().enumerate().map(step).collect::<Result<_, _>>()?,
        })
    }
}

impl Step {
    fn read(mut fields: Map<String, Value>) -> Result<Self, String> {
        let expect = fields
            .shift_remove("expect")
            .map(Expectation::read)
            .transpose()
            .map_err(|problem| format!("expect: {problem}"))?;
        let Some(Value::String(verb)) = fields.shift_remove("do") else {
            return Err("`do` must name what the step does".to_owned());
        };
        // Tagged from outside, a step keeps the path to a faulty field.
        let action = serde_path_to_error::deserialize(serde_json::json!({ verb: fields }))
            .map_err(|error| error.to_string())?;
        match action {
            Action::Wait { minutes } if !(0.0..=LONGEST_WAIT_MINUTES).contains(&minutes) => {
                Err(format!("wait.minutes: {minutes} is not between 0 and {LONGEST_WAIT_MINUTES}"))
            }
            action => Ok(Self { action, expect }),
        }
    }
}

pub(super) fn is_site(path: &Path) -> bool {
    json_file::<Map<String, Value>>(path)
        .is_ok_and(|keys| keys.contains_key("tenant") && !keys.contains_key("steps"))
}

fn json_file<T: DeserializeOwned>(path: &Path) -> Result<T, String> {
    serde_json::from_str(&read_text(path)?).map_err(|error| format!("{}: {error}", path.display()))
}
