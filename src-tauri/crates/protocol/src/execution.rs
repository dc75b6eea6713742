//! One execution as a person sees it. Sentences are already in the call's language.

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::{
    AnswerView, ApiError, BudgetView, ConsensusView, Decision, ExecutionState, FoundBy, Meaning, MessageView,
    Notice, Person, RequestView, ResultStatus, Risk, TaskStatus, Tone, Verdict,
};

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ExecutionView {
    pub execution_id: String,
    /// For a question, whatever it is about.
    pub permit_id: String,
    pub request: RequestView,
    pub answer: Option<AnswerView>,
    pub notices: Vec<Notice>,
    /// Oldest first.
    pub messages: Vec<MessageView>,
    pub budget: BudgetView,
    pub consensus: Vec<ConsensusView>,
    pub tenant: String,
    pub demo: bool,
    pub state: ExecutionState,
    pub reason: Option<String>,
    pub decision: Option<Decision>,
    pub risk: Option<Risk>,
    /// A few words for the verdict: "Ready for release".
    pub headline: String,
    /// One sentence on why, or on what happens next.
    pub summary: String,
    pub tone: Tone,
    /// How the permit stands now, if the execution waits or has released and the permit is no longer clear. While it waits,
    /// the three fields above then say so too. Only `show` and `sign` judge this.
    pub now: Option<super::PermitStanding>,
    /// Who recorded the facts that the latest check read, newest first.
    pub recorded: Vec<Recorded>,
    /// Those who typed some of them. If one of these signs, a second person must too.
    pub typed_by: Vec<Person>,
    /// Of the latest check that ended: failed, then unknown, then passing.
    pub findings: Vec<FindingView>,
    pub approvals_required: u32,
    /// Whose signatures must be among them.
    pub capacities: Vec<CapacityView>,
    pub approved_by: Vec<String>,
    pub binding: Option<String>,
    /// The votes that stand.
    pub votes: Vec<SignatureView>,
    /// Who could still sign what is waiting.
    pub signers: Vec<Person>,
    pub too_few_signers: bool,
    pub actions: Actions,
    pub conflict: Option<ConflictView>,
    /// Why the round before this one was voided.
    pub voided: Option<VoidedRound>,
    /// Rejections of this permit, in this execution and earlier ones.
    pub rejections: Vec<SignatureView>,
    /// Each failure of an agent or a source in the latest check, and what was done about it.
    pub incidents: Vec<String>,
    /// An approver's word that an unverified release did not happen.
    pub settlement: Option<SignatureView>,
    pub started_by: Person,
    pub started_at: DateTime<Utc>,
    pub ended_at: Option<DateTime<Utc>>,
    /// When the round or the review runs out.
    pub expires_at: Option<DateTime<Utc>>,
    pub permit: Option<PermitView>,
    pub atmosphere: Option<Atmosphere>,
    /// Of every check, parents before children.
    pub tasks: Vec<TaskView>,
    /// Every capability call with what it returned.
    pub evidence: Vec<EvidenceView>,
    pub history: Vec<HistoryLine>,
    /// The hash of the bundle that it pinned.
    pub bundle: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FindingView {
    pub rule: String,
    /// The rule's name: "Height training".
    pub title: String,
    /// An employee id, or the permit's.
    pub subject: String,
    pub subject_name: Option<String>,
    pub verdict: Verdict,
    pub message: String,
    pub evidence_ids: Vec<String>,
    /// The clause that the rule rests on, if any.
    pub law: Option<String>,
    /// Whether the site set the rule or its figures.
    pub site_rule: bool,
    /// It cites no evidence, or comes from an analyser. It can block, and can never make anything pass.
    pub inference: bool,
    /// Its grounds are someone's health. In a list it then says only that they are not cleared.
    pub health: bool,
    /// Of such a one that does not pass: all that may be said until someone opens it.
    pub closed: Option<String>,
    pub task_id: String,
    pub provenance: Provenance,
    /// Of one that does not pass.
    pub mend: Option<super::Mend>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct Recorded {
    /// "Gas tests", or "Medical exams: Paulo D'Ávila".
    pub what: String,
    /// A person's name, or the source that has it.
    pub by: String,
    /// The last time that they did. Null for a remote source.
    pub at: Option<DateTime<Utc>>,
}

/// Where a finding came from. With its `evidenceIds`, this is all that it rests on.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Provenance {
    /// Who took the task over, or else for whom the check ran.
    pub person: Person,
    pub agent_id: String,
    pub agent_name: String,
    pub agent_version: String,
    /// The bundle's version, and a hash of its settings, helpers and procedures: `1.0.0+3fa2c1d9`.
    pub knowledge_version: String,
    /// The same, of its policies.
    pub policy_version: String,
    /// The version of Aval's own evaluator.
    pub evaluator: u32,
    /// The clock that the rule saw.
    pub at: DateTime<Utc>,
}

/// What the caller may do now. The API checks again when they try.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Actions {
    pub approve: bool,
    pub reject: bool,
    pub resolve: bool,
    /// Signed as `RESOLVE`: after an incident that went to review, every check runs again.
    pub retry: bool,
    /// Signed as `RESOLVE`: an unverified release is declared not to have happened.
    pub settle: bool,
    pub read_back: bool,
    /// These two are of any task that has not ended.
    pub revoke: bool,
    pub take_over: bool,
    pub cancel: bool,
    pub check_again: bool,
    /// Why the caller may not sign what is waiting.
    pub why_not: Option<ApiError>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SignatureView {
    pub by: Person,
    pub meaning: Meaning,
    pub at: DateTime<Utc>,
    pub reason: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ConflictView {
    /// The rule that sends the claims to a person.
    pub rule: String,
    pub claims: Vec<ClaimView>,
    pub resolution: Option<SignatureView>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ClaimView {
    pub task_id: String,
    pub agent_name: String,
    pub message: String,
    pub evidence_ids: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct VoidedRound {
    pub message: String,
    pub changes: Vec<FieldChange>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct FieldChange {
    pub label: String,
    pub before: String,
    pub after: String,
}

/// The permit as the latest check read it. What could not be read is null or empty.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PermitView {
    pub title: Option<String>,
    pub description: Option<String>,
    pub version: Option<i64>,
    /// Kinds of work, in words.
    pub work: Vec<String>,
    pub area: Option<String>,
    pub assets: Vec<String>,
    pub isolation_points: Vec<String>,
    pub gas_points: Vec<String>,
    pub starts_at: Option<DateTime<Utc>>,
    pub ends_at: Option<DateTime<Utc>>,
    /// It is an extension: this is the end that would be signed for.
    pub extend_to: Option<DateTime<Utc>>,
    pub requested_by: Option<String>,
    pub crew: Vec<CrewMember>,
    /// The fields that the bundle has added.
    pub more: Vec<FieldView>,
    /// From the analyses that a vote would bind.
    pub hazards: Vec<crate::Hazard>,
    /// The isolations that a vote would bind, or why there are none, in words.
    pub isolations: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CrewMember {
    pub employee_id: String,
    pub name: Option<String>,
    /// In words.
    pub roles: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Atmosphere {
    /// Those of the execution's own bundle.
    pub gases: Vec<Gas>,
    pub gauges: Vec<Gauge>,
    /// Newest first, with the superseded and the voided.
    pub tests: Vec<GasTestView>,
    /// When the oldest current test stops being fresh, and at which point it was taken.
    pub fresh_until: Option<DateTime<Utc>>,
    pub oldest_point: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct Gas {
    pub name: String,
    pub label: String,
    pub unit: String,
}

impl Gas {
    pub fn of(field: &super::Field, speech: &aval_engine::Speech<'_>) -> Self {
        Self {
            name: field.name.clone(),
            label: speech.label(&field.label),
            unit: field.unit.clone().unwrap_or_default(),
        }
    }
}

/// The worst current reading of one gas, against its limits.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Gauge {
    /// The field of a gas test that holds it.
    pub gas: String,
    pub label: String,
    pub unit: String,
    /// Null if there is no current test, or one lacks this reading.
    pub worst: Option<f64>,
    pub min: Option<f64>,
    pub max: f64,
    /// The limits in words: "under 10".
    pub limits: String,
    /// The rule that judges it, and its verdict on all that it covers.
    pub rule: String,
    pub verdict: Verdict,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GasTestView {
    pub id: Option<String>,
    pub point: Option<String>,
    pub at: Option<DateTime<Utc>>,
    /// By gas.
    #[serde(flatten)]
    #[ts(skip)]
    pub readings: std::collections::BTreeMap<String, Option<f64>>,
    pub current: bool,
    /// Its bad reading still counts, though another test may be the current one.
    pub stands: bool,
    /// Whether a reading was outside the limits.
    pub failed: bool,
    /// The gases that were.
    pub outside: Vec<String>,
    pub voided_because: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TaskView {
    pub task_id: String,
    pub parent_task_id: Option<String>,
    pub agent_id: String,
    pub agent_version: String,
    pub agent_name: String,
    pub task_type: String,
    pub status: TaskStatus,
    pub result: Option<ResultStatus>,
    /// 1 for the first check; each revalidation is another.
    pub check: u32,
    /// The tasks that it waits for: the plan's edges.
    pub after: Vec<String>,
    pub delegation_id: String,
    pub capabilities: Vec<String>,
    pub resources: Vec<String>,
    pub delegation_expires_at: DateTime<Utc>,
    pub revoked: bool,
    /// Null for the root, whose agent the plan names.
    pub found_by: Option<FoundBy>,
    pub input: Value,
    /// Each handoff, refusal and takeover, in words.
    pub handoffs: Vec<String>,
    /// Its agent has handed it to a person.
    pub awaits_person: bool,
    pub cost_micros: u64,
    pub started_at: Option<DateTime<Utc>>,
    pub ended_at: Option<DateTime<Utc>>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct EvidenceView {
    pub evidence_id: String,
    /// Null for the release and its read-back, which the engine itself makes.
    pub task_id: Option<String>,
    pub capability: String,
    /// What was read, in words: "Certificates of Paulo D'Ávila".
    pub title: String,
    pub arguments: Value,
    pub source: Option<String>,
    /// The source is a system that an administrator connected, and gave that name.
    pub connected: bool,
    pub official: bool,
    /// The answer holds health data.
    pub health: bool,
    pub started_at: DateTime<Utc>,
    /// Null while the call is under way.
    pub ended_at: Option<DateTime<Utc>>,
    /// Why there is no answer, or that the source has no such record.
    pub problem: Option<String>,
    /// Why the answer is not to be acted on: it is unofficial, too old or contradicted.
    pub distrust: Option<String>,
    /// The records in words, one list of fields each.
    pub records: Vec<Vec<FieldView>>,
    /// The same as recorded.
    pub data: Value,
    /// `agent.training@1.0.0`.
    pub read_by: Option<String>,
    /// The person, then each agent that the delegation passed through.
    pub on_behalf_of: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct FieldView {
    pub label: String,
    /// Null where the source's value was unreadable.
    pub value: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HistoryLine {
    pub at: DateTime<Utc>,
    /// The event's type in the journal.
    pub event: String,
    pub message: String,
}

impl ExecutionView {
    /// Leaves the verdicts, and puts `why` wherever the grounds are someone's health.
    pub fn withhold_health(&mut self, why: &str) {
        let is_private =
            |is_its: &dyn Fn(&FindingView) -> bool| self.findings.iter().any(|it| it.health && is_its(it));
        for claim in self.conflict.iter_mut().flat_map(|it| &mut it.claims) {
            if is_private(&|it| it.task_id == claim.task_id) {
                claim.message = why.to_owned();
            }
        }
        // A list of people already says no more than who is not cleared.
        for row in
            self.answer.iter_mut().flat_map(|it| &mut it.rows).filter(|it| it.subject == self.permit_id)
        {
            if is_private(&|it| it.subject == row.subject) {
                (row.message, self.summary) = (why.to_owned(), why.to_owned());
                self.history.pop();
            }
        }
        self.findings.iter_mut().filter(|it| it.health).for_each(|it| it.withhold(why));
        self.evidence.iter_mut().filter(|it| it.health).for_each(|it| it.withhold(why));
        self.messages.iter_mut().for_each(|it| it.body = Value::Null);
    }
}

impl EvidenceView {
    pub fn withhold(&mut self, why: &str) {
        (self.records, self.data, self.problem) = (Vec::new(), Value::Null, Some(why.to_owned()));
    }
}

impl FindingView {
    /// Leaves only whom it is about, and its verdict. A rule's name can tell as much as its words.
    pub fn withhold(&mut self, message: &str) {
        (self.rule, self.message) = (Self::WITHHELD.to_owned(), message.to_owned());
        (self.title, self.evidence_ids, self.law, self.site_rule, self.mend, self.closed) =
            Default::default();
    }

    pub const WITHHELD: &str = "person.cleared";

    pub fn passes(&self) -> bool {
        self.verdict == Verdict::Pass
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct CapacityView {
    pub label: String,
    /// Any one of them will do.
    pub names: Vec<String>,
    pub signed: bool,
}
