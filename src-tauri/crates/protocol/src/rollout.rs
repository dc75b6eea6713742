//! The life of bundles, and the site's settings.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::{
    BundleFiles, BundleView, CaseKind, CaseResult, Certification, Comparison, Credentials, Stage, Tally,
};

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase", deny_unknown_fields)]
pub enum Proposal {
    Files {
        bundle: BundleFiles,
    },
    /// The bundle in force, with these settings changed. Each key is a `path` of the settings.
    Settings {
        values: BTreeMap<String, Value>,
    },
    /// The one that came with this version of Aval, merged with the site's own edits.
    Shipped,
}

/// Those with a `signer` are done as whoever that proves to be, and never by the bundle's proposer.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase", deny_unknown_fields)]
pub enum BundleMove {
    /// Runs its cases, and decides the latest 5,000 executions again. It can take long: see `progress`.
    Evaluate,
    Certify {
        certifications: Vec<Certification>,
        signer: Credentials,
    },
    StartCanary,
    Activate {
        signer: Credentials,
    },
    /// The bundle that is named must be the one with `previous`. Any approver may, its proposer too.
    RollBack {
        reason: String,
        signer: Credentials,
    },
    Retire {
        reason: String,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Releases {
    /// Newest first.
    pub bundles: Vec<ReleaseView>,
    /// The bundle that came with this version of Aval, if it has never been proposed here.
    pub upgrade: Option<BundleView>,
    pub may_propose: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReleaseView {
    #[serde(flatten)]
    pub bundle: BundleView,
    pub stage: Stage,
    pub since: DateTime<Utc>,
    /// A name. Null for the one that the site began with.
    pub proposed_by: Option<String>,
    pub reason: Option<String>,
    /// Rolling back would bring this one back.
    pub previous: bool,
    /// Each with the name of who gave it.
    pub certifications: Vec<(Certification, String)>,
    pub needs: Vec<Certification>,
    /// Of those, the ones that the caller may give.
    pub may_certify: Vec<Certification>,
    /// The other types of move that the caller may make now.
    pub may: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReleaseFile {
    #[serde(flatten)]
    pub release: ReleaseView,
    /// From the bundle in force to this one.
    pub differences: Vec<Difference>,
    /// Its own, all of them.
    pub settings: Vec<Setting>,
    /// Null until it has been evaluated against the bundle in force.
    pub evaluation: Option<EvaluationView>,
    /// Of a canary: the executions since it started, decided again under it.
    pub canary: Option<Tally>,
    /// The `examples` of the canary, or else of the evaluation, with the findings that differ.
    pub examples: Vec<Comparison>,
    /// Of one that was made from the shipped bundle: each of the site's own edits that it lacks, by file and key.
    pub left_out: Vec<String>,
    /// Of one that is not yet in force: the earlier changes to the bundle that it would undo, as sentences.
    pub undoes: Vec<String>,
    /// The permits in force that putting it in force would suspend.
    pub would_stop: Vec<Stoppage>,
    /// The signatures that would be discarded with it, as sentences.
    pub discards: Vec<String>,
    /// In the answer to activating or rolling back: the permits that were suspended.
    pub stopped: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct EvaluationView {
    pub passed: bool,
    pub cases: Vec<CaseResult>,
    /// The kinds of test that it has no case of.
    pub lacking: Vec<CaseKind>,
    /// Under it, nobody here could administer the site or roll it back.
    pub locks_out: bool,
    pub past: Tally,
    /// The names of the critical agents that it changes.
    pub critical: Vec<String>,
    /// The stored records that it could no longer read, as sentences. They are kept, and unknown to its rules.
    pub unreadable: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct Difference {
    pub file: String,
    /// In the unified format, without its two lines of heading.
    pub patch: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct Setting {
    /// Its keys, with dots between them.
    pub path: String,
    /// In words, as is the label, which names its unit.
    pub group: String,
    pub label: String,
    /// A number, a day as text, or for `clashes` a list of pairs of kinds of work.
    pub value: Value,
    /// Its clause, if it comes from the law.
    pub basis: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Stoppage {
    pub permit_id: String,
    /// This and `why` are withheld from someone who may not read.
    pub title: Option<String>,
    pub why: Option<String>,
}
