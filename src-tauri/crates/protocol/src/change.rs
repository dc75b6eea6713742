//! What people may ask the register to change. Each `type` is a capability, and the rest its arguments.

use aval_engine::{Instant, Query};
use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use crate::records::{Area, Employee, GasTest, Isolation, Permit, RiskAnalysis};
use crate::{Fields, RecordKind};

/// `id` is the permit's, unless the type names another kind of record. An edit says what it saw, by the record's `version` or
/// by `was`, the record as it was shown. If that has changed since, it is refused, for the `reason` `CHANGED`.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(tag = "type", rename_all_fields = "camelCase", deny_unknown_fields)]
pub enum RecordChange {
    /// A change to its work, area, equipment, points or the bundle's own fields returns its risk analyses to draft.
    #[serde(rename = "workPermit.save")]
    SavePermit {
        permit: Permit,
        /// For a new permit: the one that it is a copy of. That one's risk analyses are copied too, as drafts.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        copy_of: Option<String>,
    },
    /// `by` is the employee id of one of the crew. Every rule that applies at acceptance is checked first.
    #[serde(rename = "workPermit.accept")]
    Accept { id: String, by: String },
    #[serde(rename = "workPermit.suspend")]
    Suspend { id: String, reason: String },
    /// Asks for a later end, or with none withdraws the request. Checking the permit then starts the
    /// execution that can release it.
    #[serde(rename = "workPermit.extend")]
    Extend { id: String, ends_at: Option<Instant> },
    /// At a change of shift, with the same crew: `to` is the employee who answers for it from now on. A new
    /// crew needs this one handed back as incomplete, and a copy of it. Its alerts must have been acknowledged.
    #[serde(rename = "workPermit.handOver")]
    HandOver { id: String, to: String, note: String },
    #[serde(rename = "workPermit.handBack")]
    HandBack {
        id: String,
        complete: bool,
        /// The permit's fields that the bundle asks for at this step.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        fields: Option<Fields>,
    },
    #[serde(rename = "workPermit.close")]
    Close { id: String },
    #[serde(rename = "workPermit.cancel")]
    Cancel { id: String, reason: String },
    /// It was issued on a blank form. With `complete` the work is over, and it becomes handed back. Without,
    /// it becomes suspended: open for clashes, and in force in Aval only once an execution releases it.
    #[serde(rename = "workPermit.recordPaper")]
    RecordPaper { id: String, form: String, signed_by: String, complete: Option<bool> },
    #[serde(rename = "riskAnalysis.save")]
    SaveAnalysis { analysis: RiskAnalysis },
    /// `version` is that of the analysis as it was shown.
    #[serde(rename = "riskAnalysis.approve")]
    ApproveAnalysis { id: String, permit_id: String, version: Option<u32> },
    #[serde(rename = "gasTest.record")]
    RecordGasTest { test: GasTest },
    #[serde(rename = "gasTest.void")]
    VoidGasTest { id: String, reason: String },
    /// A point that is in place cannot be taken away while any unclosed permit lists it.
    #[serde(rename = "isolation.save")]
    SaveIsolation {
        isolation: Isolation,
        /// Empty if the point had no record.
        #[serde(default)]
        #[ts(optional)]
        was: Option<Isolation>,
    },
    /// It was found removed all the same. Every unclosed permit that lists the point then says so.
    #[serde(rename = "isolation.reportRemoved")]
    ReportRemoved { point: String, reason: String },
    /// It leaves the alarm as it is.
    #[serde(rename = "area.save")]
    SaveArea {
        area: Area,
        #[serde(default)]
        #[ts(optional)]
        was: Option<Area>,
    },
    #[serde(rename = "area.setAlarm")]
    SetAlarm { id: String, alarm: bool, reason: String },
    #[serde(rename = "employee.save")]
    SaveEmployee {
        employee: Employee,
        new: bool,
        #[serde(default)]
        #[ts(optional)]
        was: Option<Employee>,
    },
    /// Whatever would clear someone by going back is kept, or left unknown.
    #[serde(rename = "import.undo")]
    UndoImport { id: String },
    #[serde(rename = "alert.acknowledge")]
    Acknowledge { id: String },
    /// Of a record that another system keeps: the fields that it lacks. `kind` is a plural, and `permitId` is whose it is.
    #[serde(rename = "record.supplement")]
    Supplement { kind: String, id: String, permit_id: Option<String>, fields: Fields },
    /// Makes the change that a contractor asked for.
    #[serde(rename = "submission.confirm")]
    ConfirmSubmission { id: String },
    #[serde(rename = "submission.decline")]
    DeclineSubmission { id: String, reason: String },
    #[serde(rename = "attachment.withdraw")]
    WithdrawAttachment { id: String, reason: String },
}

/// `NAME.save` with the record under `NAME`, or `NAME.withdraw` with an `id` and a `reason`. A record that is saved
/// with an id corrects that one, and may come with `was`. One of the plant's with `new` is refused if its tag is on file,
/// and `NAME.confirm` takes its `id` and `was`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PlainChange {
    #[serde(rename = "type")]
    pub capability: String,
    #[serde(flatten)]
    pub args: Fields,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
#[expect(clippy::large_enum_variant, reason = "there is one for each call")]
pub enum AnyChange {
    Fixed(RecordChange),
    /// To a kind of record that only the bundle knows.
    Plain(PlainChange),
}

/// Chosen by `type` alone, so that a mistake in a change is reported as that change's.
impl<'de> Deserialize<'de> for AnyChange {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let change = Value::deserialize(deserializer)?;
        let read = match change["type"].as_str().and_then(|it| it.split_once('.')) {
            Some((name, "save" | "withdraw" | "confirm"))
                if !RecordKind::is_fixed(name) && !["attachment", "submission"].contains(&name) =>
            {
                serde_json::from_value(change).map(Self::Plain)
            }
            _ => serde_json::from_value(change).map(Self::Fixed),
        };
        read.map_err(Error::custom)
    }
}

impl AnyChange {
    /// Its capability, and the arguments.
    pub fn query(&self) -> (String, Value) {
        let mut args = json!(self);
        let capability = args.as_object_mut().and_then(|fields| fields.shift_remove("type"));
        (capability.as_ref().and_then(Value::as_str).unwrap_or_default().to_owned(), args)
    }

    pub fn from_query(query: &Query) -> Option<Self> {
        let mut tagged = query.args.clone();
        tagged.as_object_mut()?.insert("type".to_owned(), json!(query.capability));
        serde_json::from_value(tagged).ok()
    }
}
