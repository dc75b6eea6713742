//! A plan's file: its tasks as a graph, and what follows when they find nothing wrong.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Moment, Moments};
use super::{Schema, Slot};
use crate::expr::{Expr, Helpers, Library, Scope};
use crate::{AgentId, CapabilityId, Charge, Fields, Phrase, Risk};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    pub id: String,
    pub supervisor: AgentId,
    pub task: String,
    pub subject: Subject,
    pub input: Schema,
    #[serde(default)]
    pub domains: Vec<String>,
    /// How each input is found in a request. With none, the plan cannot be asked for in words.
    #[serde(default, rename = "slot")]
    pub(crate) slots: BTreeMap<String, Slot>,
    /// For the whole execution: every check, across restarts. By default, nothing that costs.
    #[serde(default)]
    pub budget: Charge,
    #[serde(default)]
    pub consensus: Vec<Consensus>,
    pub answer: Option<Answering>,
    pub limits: Limits,
    pub(crate) resources: Expr,
    pub(crate) risk: Option<Expr>,
    /// Sorted on loading so that each follows those it waits for.
    #[serde(rename = "step")]
    pub steps: Vec<PlanStep>,
    #[serde(default)]
    pub(crate) facts: BTreeMap<String, Expr>,
    /// Lists of text that its executions can be searched by. `title` is shown instead.
    #[serde(default)]
    pub(crate) labels: BTreeMap<String, Expr>,
    #[serde(default, rename = "conflict")]
    pub conflicts: Vec<Conflict>,
    pub mutation: Option<Mutation>,
    /// The id under which it runs at each moment after its mutation.
    #[serde(default)]
    pub(crate) moments: BTreeMap<Moment, String>,
    #[serde(skip)]
    pub moment: Option<Moment>,
    #[serde(default)]
    pub(crate) helpers: Helpers,
    #[serde(skip)]
    pub(crate) library: Library,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Subject {
    pub name: String,
    pub capability: CapabilityId,
    /// The input that says what the execution is about.
    pub input: String,
    /// By default, all of them.
    pub fields: Option<Fields>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Answering {
    /// The rules whose findings it is about. By default, all that its agents judge.
    pub rules: Option<BTreeSet<String>>,
    pub(crate) about: Expr,
    pub(crate) verdict: Expr,
    /// Whether the question is the other way round, such as "has it expired?". Yes and no then change places.
    pub(crate) opposite: Option<Expr>,
    pub(crate) says: Expr,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Consensus {
    pub id: String,
    /// Of each voter's data.
    pub field: String,
    pub method: Method,
}

/// The voters are steps.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Method {
    Weighted(BTreeMap<String, u32>),
    Majority(BTreeSet<String>),
}

/// For each check.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Limits {
    pub max_depth: u32,
    pub max_tasks: usize,
    pub max_calls: usize,
    pub max_agents: usize,
    pub max_capabilities: usize,
    /// The different ids that calls ask about.
    pub max_resources: usize,
    /// Calls of effects. The plan's own mutation is apart, and there is never more than one.
    pub max_mutations: usize,
    pub max_messages: usize,
    pub max_seconds: u32,
    pub concurrent_tasks: NonZeroUsize,
    pub concurrent_agents: NonZeroUsize,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct PlanStep {
    pub name: String,
    pub task: String,
    #[serde(default)]
    pub after: Vec<String>,
    #[serde(default)]
    pub at: Moments,
    /// The step is left out unless an administrator has connected this capability.
    pub if_connected: Option<CapabilityId>,
    /// A list of ids. There is then one task for each `item`, named `step:item`.
    pub(crate) each: Option<Expr>,
    pub(crate) resources: Option<Expr>,
    pub(crate) input: Option<Expr>,
    /// Shared with the task, in place of what its `given` reads of those names would hold.
    #[serde(default)]
    pub(crate) context: BTreeMap<String, Expr>,
    /// Once these are used up, it reports on what it has.
    #[serde(default)]
    pub on_failure: Vec<OnFailure>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum OnFailure {
    Retry,
    Fallback,
    Partial,
    /// As `Partial`, and then an approver may have the check run again.
    Review,
    Abort,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Conflict {
    /// Also the code of the phrase that states it.
    pub id: String,
    pub(crate) when: Option<Expr>,
    /// It also holds if some finding of this step fails. That is the only say that a model has.
    pub when_fails: Option<String>,
    pub claims: Vec<Claim>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    pub step: String,
    /// By default, what the first of its findings that does not pass says.
    pub(crate) says: Option<Expr>,
    /// The step's rules whose evidence backs the claim; by default, all of them.
    #[serde(default)]
    pub rules: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Mutation {
    pub capability: CapabilityId,
    pub(crate) args: Expr,
    pub(crate) round_minutes: Expr,
    /// What a vote binds beside the subject: lists of records, by name.
    #[serde(default)]
    pub(crate) binds: BTreeMap<String, Expr>,
    /// By name: lists of employee ids. One of the signers must be on each list that is not empty.
    #[serde(default)]
    pub(crate) capacities: BTreeMap<String, Expr>,
    pub send_within_seconds: u32,
    /// Reads that must come from the system that is written to, as the subject must.
    pub read_alongside: Vec<CapabilityId>,
    pub(crate) holds: Expr,
    pub(crate) avoids: Expr,
    pub(crate) confirms: Expr,
    pub(crate) overtaken: Expr,
    pub changes: Vec<String>,
}

impl Plan {
    pub fn takes(&self, input: &str) -> bool {
        self.input.source["properties"].get(input).is_some()
    }

    /// Whether its question is the other way round, which only its input can say.
    pub fn asks_opposite(&self, input: &Value) -> bool {
        let mut scope = Scope::bare(&self.library);
        scope.set("input", input);
        self.answer.as_ref().and_then(|it| scope.eval(it.opposite.as_ref()?).ok()).unwrap_or(false)
    }

    /// Whether a person can start this plan, by a request in words or by checking a permit.
    pub fn can_be_asked_for(&self) -> bool {
        !self.slots.is_empty() || self.mutation.is_some()
    }

    /// What the policies are told. A fact that cannot be worked out is left out.
    pub(crate) fn facts_in(&self, scope: &Scope<'_>, risk: Option<Risk>) -> Value {
        let known = self
            .facts
            .iter()
            .filter_map(|(name, expr)| Some((name.clone(), scope.eval::<Value>(expr).ok()?)));
        Value::Object(known.chain(risk.map(|risk| ("risk".to_owned(), json!(risk)))).collect())
    }
}

impl PlanStep {
    /// The name of each of the step's tasks, with the item that the task is for.
    pub(crate) fn tasks(
        &self,
        scope: &Scope<'_>,
        connected: &BTreeSet<CapabilityId>,
    ) -> Result<Vec<(String, Option<String>)>, Phrase> {
        if self.if_connected.as_ref().is_some_and(|needed| !connected.contains(needed)) {
            return Ok(Vec::new());
        }
        let Some(each) = &self.each else { return Ok(vec![(self.name.clone(), None)]) };
        let named = |item: String| {
            (format!("{}:{}", self.name, item.replace('%', "%25").replace('/', "%2F")), Some(item))
        };
        Ok(scope.eval::<Vec<String>>(each)?.into_iter().map(named).collect())
    }

    /// The name of the step that a task of this name is for.
    pub(crate) fn named(task: &str) -> &str {
        task.split_once(':').map_or(task, |(step, _)| step)
    }
}
