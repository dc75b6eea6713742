//! What waits for one person.

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{ExecutionState, Tone};

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Inbox {
    /// Section by section, most urgent first.
    pub items: Vec<InboxItem>,
    /// Whether a larger limit would show more.
    pub more: bool,
    /// Releases are stopped, until an administrator records why the clock fell behind.
    pub clock_alarm: Option<String>,
    /// Releases are stopped, until an administrator records why the store failed verification.
    pub store_alarm: Option<String>,
    /// Rules that came with this version of Aval, and wait for an approver.
    pub upgrade: Option<Upgrade>,
    /// The watch's, newest first. They come before everything else.
    pub alerts: Vec<super::AlertView>,
    /// Too few people can sign, or backups are failing. Sentences.
    pub warnings: Vec<String>,
    pub unconfirmed: Vec<Unconfirmed>,
    /// For someone who sees only their own: the contractor that they work for.
    pub firm: Option<String>,
    /// How many of the contractors' records wait for this person to confirm them.
    pub submissions: usize,
    /// Why the requested permits could not be listed, if they could not.
    pub source_problem: Option<String>,
}

/// An account that waits for an approver to confirm it.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct Unconfirmed {
    pub holder: super::Person,
    /// Why, and what it cannot do meanwhile.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Section {
    /// Unverified releases, and incidents. An execution that is still under way is also in its own section.
    Alerts,
    NeedsYou,
    /// Running, or waiting for someone else.
    Waiting,
    Blocked,
    /// Requested, with no check that still says anything about it.
    NotChecked,
    /// Released or rejected in the last day.
    Recent,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct InboxItem {
    pub section: Section,
    pub permit_id: String,
    pub title: Option<String>,
    pub execution_id: Option<String>,
    pub state: Option<ExecutionState>,
    /// One line on where it stands.
    pub message: String,
    pub tone: Tone,
    /// The execution's last event, or when an unchecked permit starts.
    pub at: Option<DateTime<Utc>>,
    /// When the round or a gas test runs out, whichever is first.
    pub runs_out_at: Option<DateTime<Utc>>,
    /// For someone who sees only their own: what they should be told of, as the doorbell has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub news: Option<String>,
}

/// Ids only: enough to tell that something is new, and nothing of what it is.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS, JsonSchema)]
pub struct Doorbell {
    /// The executions that need this person.
    pub waiting: Vec<String>,
    /// For someone who sees only their own: one for each of their permits that has been released, refused or stopped.
    pub news: Vec<String>,
    /// Those that nobody has acknowledged.
    pub alerts: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct Upgrade {
    /// The hash of the bundle that Aval has proposed.
    pub bundle: String,
    /// Nothing is released until it is in force.
    pub required: bool,
    pub message: String,
}
