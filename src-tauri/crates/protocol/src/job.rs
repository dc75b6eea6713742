//! The job after its release: who is inside, whose lock is on, and whether the work may go on.

use aval_engine::Instant;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{GasTest, Hazard, Isolation, Permit, PermitStatus};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Direction {
    In,
    Out,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Signal {
    /// It is accepted, and every rule passes.
    GoOn,
    /// It is suspended, not clear or in doubt, or someone is inside who must not be.
    Stop,
    /// It has yet to be released, or accepted.
    NotYet,
    /// The work is over, and its fire watch is not.
    FireWatch,
    Over,
}

/// All that a crew needs of its permit. It has no health data.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct JobView {
    pub permit: Permit,
    /// A name.
    pub area: Option<String>,
    /// The server's clock, when it answered.
    pub at: Instant,
    pub signal: Signal,
    pub headline: String,
    /// Why the work must stop or cannot start, in sentences.
    pub reasons: Vec<String>,
    /// Its work is done inside a confined space.
    pub is_entered: bool,
    /// False while nobody has said who is inside. `inside` is then only those who are known to be.
    pub is_counted: bool,
    /// Longest first.
    pub inside: Vec<Inside>,
    /// Each person once, in the permit's order.
    pub crew: Vec<AtWork>,
    /// What keeps everyone from going in now, such as a gas test that is needed. Sentences.
    pub entry_bars: Vec<String>,
    /// On its isolations, whichever permit they were hung under.
    pub locks: Vec<LockView>,
    /// The other unfinished permits that list one of its isolation points.
    pub sharing: Vec<SharingPermit>,
    /// The isolations that `isolation.share` would take from those.
    pub shareable: Vec<Isolation>,
    /// The latest at each point, newest first.
    pub gas_tests: Vec<GasTest>,
    /// When the next gas test is due, while work that needs them is accepted.
    pub retest_at: Option<Instant>,
    /// Of its approved analyses.
    pub hazards: Vec<Hazard>,
    /// Who rescues, how soon, and the emergency phones.
    pub emergency: Vec<Fact>,
    /// What the rules have to tell the crew, such as the controls for a clash. Sentences.
    pub notices: Vec<String>,
    /// Of hot work that has been handed back.
    pub fire_watch: Option<FireWatch>,
    /// The types of change that the caller may make to it as it stands, and `print`.
    pub may: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Inside {
    /// Or the plain name of someone who was found inside.
    pub employee_id: String,
    pub name: Option<String>,
    pub since: Instant,
    /// A rescuer, or someone who went in against the rules.
    pub found: bool,
}

/// One going in or coming out. It is never changed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Entry {
    pub id: String,
    pub permit_id: String,
    pub employee_id: String,
    pub name: Option<String>,
    pub direction: Option<Direction>,
    pub at: Instant,
    pub recorded_at: Instant,
    pub found: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AtWork {
    pub employee_id: String,
    pub name: Option<String>,
    /// In words.
    pub roles: Vec<String>,
    /// They do the work, so they are who hangs a lock and goes in.
    pub is_worker: bool,
    pub is_attendant: bool,
    pub is_fire_watch: bool,
    pub is_briefed: bool,
    pub has_lock_on: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LockView {
    pub permit_id: String,
    pub employee_id: String,
    pub name: Option<String>,
    pub since: Instant,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SharingPermit {
    pub permit_id: String,
    pub status: Option<PermitStatus>,
    /// Those that both permits list.
    pub points: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Fact {
    pub label: String,
    pub value: String,
    /// The value lists telephone numbers, as someone typed them.
    pub is_phones: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FireWatch {
    /// When the permit was handed back.
    pub since: Instant,
    /// The earliest that the final inspection can be recorded.
    pub until: Instant,
    pub inspected_at: Option<Instant>,
    /// A name.
    pub inspected_by: Option<String>,
}

/// Who to look for in an emergency.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct Muster {
    pub at: Instant,
    /// Each permit with someone inside, with nobody having said, or with a crew at work. By area.
    pub jobs: Vec<MusterJob>,
    /// Why it may be incomplete, in sentences.
    pub problems: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct MusterJob {
    pub permit_id: String,
    pub title: Option<String>,
    pub status: Option<PermitStatus>,
    /// A name.
    pub area: Option<String>,
    pub assets: Vec<String>,
    pub is_entered: bool,
    /// False while nobody has said who is inside.
    pub is_counted: bool,
    pub inside: Vec<Inside>,
    /// Those inside too.
    pub crew: Vec<AtWork>,
}
