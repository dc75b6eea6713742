//! What people may ask the register to change. Each `type` is a capability, and the rest its arguments.

use aval_engine::{Instant, Query};
use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use crate::records::{Area, Employee, GasTest, Isolation, Permit, RiskAnalysis};
use crate::{Direction, Fields, RecordKind};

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
    Accept {
        id: String,
        by: String,
        /// Those of the crew who were told the hazards and controls. Left out, it is all of them.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        briefed: Option<Vec<String>>,
        /// Any hazard that was found at the job and is not in the analysis, with what was done about it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        noticed: Option<String>,
    },
    #[serde(rename = "workPermit.suspend")]
    Suspend {
        id: String,
        reason: String,
        /// When the work was stopped, if that was earlier.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        at: Option<Instant>,
    },
    /// `joins` takes every role of `leaves`, and is checked as at release. It takes one approver in `signers`.
    #[serde(rename = "workPermit.replace")]
    Replace { id: String, leaves: String, joins: String },
    /// The final inspection that ends the fire watch of hot work. `by` is the employee id of its fire watch.
    #[serde(rename = "workPermit.inspect")]
    Inspect { id: String, by: String },
    /// More of the crew were told the hazards and controls, after it was accepted.
    #[serde(rename = "briefing.record")]
    RecordBriefing { permit_id: String, briefed: Vec<String> },
    /// Going in is checked. Coming out is never refused, nor is an entry marked `found`, which suspends the permit.
    #[serde(rename = "entry.record")]
    RecordEntry {
        permit_id: String,
        /// Someone who is found inside, or comes out, may have a plain name here or in `name`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        employee_id: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        name: Option<String>,
        direction: Direction,
        /// By default, now.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        at: Option<Instant>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        found: Option<bool>,
    },
    /// The attendant says who is inside a space of which that is not known. It takes nobody off the muster.
    #[serde(rename = "entry.count")]
    CountInside { permit_id: String, inside: Vec<String> },
    /// Taking one off says that its owner did so in person.
    #[serde(rename = "lock.record")]
    RecordLock { permit_id: String, employee_id: String, on: bool },
    /// The lock of someone who is absent. It takes two approvers in `signers`.
    #[serde(rename = "lock.remove")]
    RemoveLock { permit_id: String, employee_id: String, reason: String },
    /// The permit takes each isolation at its points that is verified for another unfinished permit.
    #[serde(rename = "isolation.share")]
    ShareIsolations { permit_id: String },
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
    /// A point is not taken away under a lock, or while a permit that lists it has been released and is not finished.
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

impl RecordChange {
    /// Of a briefing, an entry or a lock: its permit, and whom it is about.
    pub fn at_the_job(&self) -> Option<(&str, Vec<&String>)> {
        match self {
            Self::RecordEntry { permit_id, employee_id, .. } => {
                Some((permit_id, employee_id.iter().collect()))
            }
            Self::RecordLock { permit_id, employee_id, .. }
            | Self::RemoveLock { permit_id, employee_id, .. } => Some((permit_id, vec![employee_id])),
            Self::CountInside { permit_id, inside } => Some((permit_id, inside.iter().collect())),
            Self::RecordBriefing { permit_id, .. } => Some((permit_id, Vec::new())),
            _ => None,
        }
    }

    /// How many approvers must sign it.
    pub fn signers_needed(&self) -> usize {
        match self {
            Self::Replace { .. } => 1,
            Self::RemoveLock { .. } => 2,
            _ => 0,
        }
    }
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
