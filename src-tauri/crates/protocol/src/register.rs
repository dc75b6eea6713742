//! The site's records, the permit board and the people.

use std::collections::BTreeMap;

use chrono::{DateTime, NaiveDate, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    Area, Employee, FindingView, GasTest, Isolation, Lists, Mend, Permit, PermitStanding, PermitStatus,
    RiskAnalysis, Tone, Verdict,
};

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct Changed {
    /// Of the record that was made or changed.
    pub id: String,
    /// Anything more that the person should know, as a sentence.
    pub remark: Option<String>,
    /// The permits in force that the watch suspended because of it. The remark says so too.
    pub stopped: Vec<String>,
}

/// A permit as its source has it now. A field that is missing or unreadable is left out.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PermitFile {
    pub permit: Permit,
    pub analyses: Vec<RiskAnalysis>,
    /// Newest first.
    pub gas_tests: Vec<GasTest>,
    pub isolations: Vec<Isolation>,
    /// Its own records of the bundle's kinds, and its equipment's.
    pub records: Lists,
    /// What the rules have to tell whoever works under it, such as the controls for a clash. Sentences.
    pub notices: Vec<String>,
    /// Of each gas test that has a bad reading, by its id: the gases that are outside their limits.
    pub bad_readings: BTreeMap<String, Vec<String>>,
    /// Of one that is released or accepted.
    pub now: Option<PermitStanding>,
    /// For someone who sees only their own, while it awaits release: what would block it.
    pub precheck: Option<Precheck>,
    /// Each list that could not be read, as a sentence. It is then empty here.
    pub source_problems: Vec<String>,
    pub alerts: Vec<AlertView>,
    /// Each handover, and why it was suspended or cancelled. Newest first.
    pub notes: Vec<super::HistoryLine>,
    /// Of the people and the area that it names, by id.
    pub names: BTreeMap<String, String>,
    pub overdue: bool,
    pub latest_execution: Option<String>,
    /// The names of those who have signed its waiting check. A change to what they signed voids that.
    pub signed_by: Vec<String>,
    /// The types of change that the caller may make to it as it stands, and `check` and `print`.
    pub may: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AlertView {
    pub id: String,
    pub permit_id: String,
    pub permit_title: Option<String>,
    /// "Alarm nearby".
    pub title: String,
    pub message: String,
    /// `FAILED`, or `UNKNOWN` where the watch cannot tell.
    pub tone: Tone,
    pub raised_at: DateTime<Utc>,
    /// An alert stays until its cause has gone and someone has acknowledged it.
    pub cleared_at: Option<DateTime<Utc>>,
    /// A name.
    pub acknowledged_by: Option<String>,
    pub may_acknowledge: bool,
    pub may_suspend: bool,
}

/// What the rules make of a permit. It is in no journal, and authorises nothing.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct Precheck {
    /// One for each person on the crew, in its order.
    pub crew: Vec<Clearance>,
    /// The findings about the permit itself that do not pass, worst first.
    pub problems: Vec<FindingView>,
    /// Those that only wait for the day: gas tests, the start time, and clashes with permits that end before it starts.
    pub due: Vec<FindingView>,
    /// The worst of `crew` and `problems`.
    pub verdict: Verdict,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Clearance {
    pub employee_id: String,
    pub name: Option<String>,
    pub verdict: Verdict,
    /// Their findings that do not pass.
    pub problems: Vec<FindingView>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct Board {
    pub day: NaiveDate,
    pub areas: Vec<Area>,
    /// Every open or handed-back permit, every draft with no dates, and all others that are unfinished and
    /// touch the day. By their start.
    pub permits: Vec<BoardPermit>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BoardPermit {
    pub id: String,
    pub title: Option<String>,
    pub status: Option<PermitStatus>,
    /// In words.
    pub work: Vec<String>,
    pub area_id: Option<String>,
    pub starts_at: Option<DateTime<Utc>>,
    pub ends_at: Option<DateTime<Utc>>,
    pub overdue: bool,
    /// With open permits, and with coming ones whose hours overlap its own. Sentences.
    pub clashes: Vec<String>,
    /// Of one that is released or accepted.
    pub now: Option<PermitStanding>,
    /// The watch's, whose cause has not gone.
    pub alerts: Vec<AlertView>,
    /// If it was asked for, of each permit that awaits release.
    pub precheck: Option<Precheck>,
}

/// By name.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct People {
    /// The heading of each cell.
    pub columns: Vec<String>,
    /// The kinds of work, in words.
    pub work: Vec<String>,
    pub rows: Vec<PersonRow>,
    /// How many match the search, whether or not anything of theirs expires.
    pub total: usize,
    /// The `from` of the next page, if there is one. With `expiring`, a page may be empty and have a next.
    pub next: Option<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct PersonRow {
    pub person: PersonBrief,
    pub cells: Vec<Standing>,
    /// For each of the page's kinds of work, as a worker today.
    pub cleared: Vec<Verdict>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct PersonBrief {
    pub id: String,
    pub name: Option<String>,
    pub employer: Option<String>,
    pub status: Option<super::EmployeeStatus>,
}

/// Of an exam or a course, for work done today.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct Standing {
    pub state: Holding,
    pub until: Option<NaiveDate>,
    pub message: String,
    pub mend: Option<Mend>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Holding {
    Valid,
    Expiring,
    /// It has ended, or does not count.
    Invalid,
    Unknown,
    /// There is none on file.
    None,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct PersonFile {
    pub employee: Employee,
    #[serde(flatten)]
    #[ts(skip)]
    pub records: Lists,
}

/// A record of one of a contractor's people, which counts once an officer has confirmed it.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Submission {
    pub id: String,
    /// A plural.
    pub kind: String,
    pub firm: String,
    /// None for someone who is not yet on file.
    pub employee_id: Option<String>,
    pub name: Option<String>,
    /// Empty for the contractor, and once it has been declined.
    pub record: super::Fields,
    pub health: bool,
    /// For an officer: what confirming it would do beside that, as a sentence.
    pub remark: Option<String>,
    pub by: String,
    pub at: DateTime<Utc>,
    pub declined_because: Option<String>,
}
