//! A scenario's file.

use std::path::Path;

use aval_engine::bundle::Description;
use aval_engine::{CapabilityId, Instant};
use aval_protocol::{ApiError, CaseKind, ErrorCode};
use aval_register::{FaultKind, SiteFile};
use chrono::DateTime;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::expectation::Expectation;

const MOST_STEPS: usize = 10_000;

/// Ten years.
const LONGEST_WAIT_MINUTES: f64 = 5_270_400.0;

pub(super) struct Scenario {
    pub about: String,
    pub kind: Option<CaseKind>,
    pub site: SiteFile,
    pub now: Instant,
    pub steps: Vec<Step>,
}

pub(super) struct Step {
    /// The step in a few words, such as "check WP-1001 by ana".
    pub summary: String,
    pub action: Action,
    pub expect: Option<Expectation>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(tag = "do")]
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

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub(super) struct Decision {
    pub permit: String,
    pub by: String,
    pub reason: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "Scenario")]
struct Written {
    /// For an editor.
    #[serde(rename = "$schema")]
    _schema: Option<String>,
    #[serde(default)]
    about: String,
    /// Which of the six kinds of test it is, among a bundle's cases.
    kind: Option<CaseKind>,
    /// A path from this file, or the site itself.
    site: Value,
    /// Such as 2026-09-10T08:00:00-03:00.
    now: String,
    #[schemars(with = "Vec<Action>")]
    steps: Vec<Map<String, Value>>,
}

pub(crate) fn schema() -> Value {
    let mut generator = schemars::SchemaGenerator::default();
    let (expect, site) = (generator.subschema_for::<Expectation>(), generator.subschema_for::<SiteFile>());
    let mut schema = json!(generator.into_root_schema_for::<Written>());
    schema["properties"]["site"]["anyOf"] = json!([{ "type": "string" }, site]);
    for step in schema["$defs"]["Action"]["oneOf"].as_array_mut().into_iter().flatten() {
        step["properties"]["expect"] = json!(expect);
    }
    schema
}

impl Scenario {
    /// Reads a scenario. The error names the file, and where in it the fault is.
    pub(super) fn read(path: &Path, read: Reader<'_>, description: &Description) -> Result<Self, String> {
        let here = |problem: String| format!("{}: {problem}", path.display());
        let Written { about, kind, site, now, steps, .. } = json_file(path, read)?;
        let site = match site {
            Value::String(relative) => {
                let path = path.with_file_name("").join(relative);
                let site = json_file(&path, read).and_then(|site| {
                    SiteFile::read(site).map_err(|problem| format!("{}: {problem}", path.display()))
                });
                site.map_err(|problem| here(format!("site: {problem}")))?
            }
            inline => SiteFile::read(inline).map_err(|problem| here(format!("site: {problem}")))?,
        };
        let site = site.known_to(description).map_err(|problem| here(format!("site: {problem}")))?;
        let now = DateTime::parse_from_rfc3339(&now)
            .map_err(|_| here(format!("now: `{now}` is not a time such as 2026-09-10T08:00:00-03:00")))?;
        if !(1..=MOST_STEPS).contains(&steps.len()) {
            return Err(here(format!("steps: a scenario has 1 to {MOST_STEPS} steps")));
        }
        let step = |(index, fields)| {
            Step::read(fields).map_err(|problem| here(format!("steps[{index}]: {problem}")))
        };
        let steps: Vec<Step> = steps.into_iter().enumerate().map(step).collect::<Result<_, _>>()?;
        if kind.is_some() && !steps.iter().flat_map(|step| &step.expect).any(Expectation::says_something) {
            return Err(here("kind: a case that expects nothing could never fail".to_owned()));
        }
        Ok(Self { about, kind, site, now: now.to_utc(), steps })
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
        let told =
            [("permit", ""), ("text", ""), ("capability", ""), ("kind", ""), ("minutes", ""), ("by", "by ")]
                .map(|(field, lead)| {
                    fields
                        .get(field)
                        .map(|value| {
                            format!(" {lead}{}", value.as_str().map_or(value.to_string(), str::to_owned))
                        })
                        .unwrap_or_default()
                });
        let summary = format!("{verb}{}", told.concat());
        // With the verb as an outer tag, serde's error keeps the path to a faulty field.
        let action = serde_path_to_error::deserialize(serde_json::json!({ verb: fields }))
            .map_err(|error| error.to_string())?;
        match action {
            Action::Wait { minutes } if !(0.0..=LONGEST_WAIT_MINUTES).contains(&minutes) => {
                Err(format!("wait.minutes: {minutes} is not between 0 and {LONGEST_WAIT_MINUTES}"))
            }
            action => Ok(Self { summary, action, expect }),
        }
    }
}

/// Whether a JSON file is a site and not a scenario. The two may share a folder.
pub fn is_site(text: &str) -> bool {
    serde_json::from_str::<Map<String, Value>>(text)
        .is_ok_and(|keys| keys.contains_key("tenant") && !keys.contains_key("steps"))
}

fn json_file<T: DeserializeOwned>(path: &Path, read: Reader<'_>) -> Result<T, String> {
    serde_json::from_str(&read(path)?).map_err(|error| format!("{}: {error}", path.display()))
}

/// Gives the text of the file at a path. Its error names the path.
pub type Reader<'a> = &'a dyn Fn(&Path) -> Result<String, String>;

pub(super) fn invalid(message: String) -> ApiError {
    ApiError::new(ErrorCode::InvalidInput, message)
}
