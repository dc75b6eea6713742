//! An agent's file: its contract, what it reads, and its rules.

use std::collections::{BTreeMap, BTreeSet};
use std::num::{NonZeroU32, NonZeroUsize};
use std::sync::OnceLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{InForce, Moments};
use super::{PlanStep, Schema};
use crate::expr::{Expr, Helpers, Library};
use crate::{AgentId, CapabilityId, Charge, Fields, Risk};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Role {
    Supervisor,
    Specialist,
    Validator,
    /// Its findings are inferences: they can raise a conflict, and count neither for nor against.
    Analyzer,
    Decision,
    Executor,
    Monitor,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Status {
    Draft,
    #[default]
    Active,
    Deprecated,
    Disabled,
}

impl Status {
    pub fn works(self) -> bool {
        matches!(self, Self::Active | Self::Deprecated)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Agent {
    pub id: AgentId,
    pub version: String,
    pub description: String,
    pub roles: Vec<Role>,
    pub tasks: Vec<String>,
    #[serde(default)]
    pub domains: Vec<String>,
    #[serde(default)]
    pub status: Status,
    pub risk_level: Risk,
    #[serde(default)]
    pub input: Schema,
    /// Of its result's data.
    #[serde(default)]
    pub output: Schema,
    /// For each of its tasks, within the plan's.
    pub budget: Option<Charge>,
    #[serde(default)]
    pub knowledge_scopes: Vec<String>,
    /// In the order in which they are tried. The last may be `person`.
    #[serde(default)]
    pub hands_off_to: Vec<AgentId>,
    pub(crate) hand_off: Option<HandOff>,
    /// Whether it takes a task that is handed to it.
    pub(crate) accepts: Option<Expr>,
    #[serde(default, rename = "ask")]
    pub asks: Vec<Ask>,
    #[serde(default)]
    pub answers: BTreeMap<String, Topic>,
    #[serde(default, rename = "effect")]
    pub effects: Vec<Effect>,
    /// Its own subtasks.
    #[serde(default, rename = "step")]
    pub steps: Vec<PlanStep>,
    pub timeout_seconds: u32,
    /// The only agent that may take over its tasks.
    pub fallback: Option<AgentId>,
    pub concurrent_tasks: Option<NonZeroUsize>,
    pub calls_per_minute: Option<NonZeroU32>,
    #[serde(default)]
    pub delegates_to: BTreeSet<AgentId>,
    #[serde(default)]
    pub sees_results: bool,
    /// The ids that reads and rules marked `each` are repeated for.
    pub(crate) subjects: Option<Expr>,
    #[serde(default, rename = "read")]
    pub reads: Vec<Read>,
    #[serde(default, rename = "rule")]
    pub rules: Vec<Rule>,
    /// The result's data. An entry that ends in a doubt is left out.
    #[serde(default)]
    pub(crate) data: BTreeMap<String, Expr>,
    #[serde(default)]
    pub(crate) helpers: Helpers,
    pub model: Option<Model>,
    pub remote: Option<Remote>,
    #[serde(skip)]
    pub(crate) library: Library,
    #[serde(skip)]
    pub(crate) file: String,
}

/// One question to a language model, once the agent has read what it reads.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Model {
    /// The variable that holds the reply.
    pub name: String,
    pub capability: CapabilityId,
    pub instructions: String,
    /// All that the model is shown.
    pub(crate) input: Expr,
    pub reply: Schema,
    pub max_input_tokens: u64,
    pub max_output_tokens: u64,
}

/// An A2A agent that judges this agent's rules, from what this agent reads.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Remote {
    pub capability: CapabilityId,
    /// Its card must offer this.
    pub skill: String,
    /// The keys of settings.toml that it is told.
    #[serde(default)]
    pub settings: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Read {
    /// The variable that holds the answer.
    pub name: String,
    pub capability: CapabilityId,
    pub fields: Fields,
    /// By default the subject's id, for a capability that takes one.
    pub(crate) args: Option<Expr>,
    #[serde(default)]
    pub each: bool,
    /// A list of ids. It is then read for each `item`, and the answers are joined in one list.
    pub(crate) over: Option<Expr>,
    /// Taken from what the check has already read, with no call.
    #[serde(default)]
    pub given: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct HandOff {
    pub(crate) when: Expr,
    pub reason: String,
}

/// A question to a sibling task.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Ask {
    /// The variable that holds the response.
    pub name: String,
    pub to: String,
    pub topic: String,
    pub(crate) body: Expr,
}

/// A question that it answers, from what it has read.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Topic {
    pub question: Schema,
    pub response: Schema,
    /// Whose reads the reply needs, among those made for each subject.
    pub(crate) subject: Option<Expr>,
    pub(crate) reply: Expr,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Effect {
    pub capability: CapabilityId,
    pub(crate) when: Option<Expr>,
    pub(crate) args: Expr,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub id: String,
    #[serde(default)]
    pub each: bool,
    /// The ids that it is judged for, if they are not its agent's.
    pub(crate) subjects: Option<Expr>,
    #[serde(default)]
    pub at: Moments,
    pub law: Option<String>,
    #[serde(default)]
    pub site: bool,
    pub(crate) applies: Option<Expr>,
    #[serde(default)]
    pub require: Vec<Requirement>,
    pub(crate) pass: Option<Expr>,
    /// Worked out when it is first asked.
    #[serde(skip)]
    pub(crate) reads_health: OnceLock<bool>,
}

/// `that` must hold, wherever `when` does, for every item of `in`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Requirement {
    #[serde(rename = "for")]
    pub(crate) variable: Option<String>,
    #[serde(rename = "in")]
    pub(crate) items: Option<Expr>,
    pub(crate) when: Option<Expr>,
    pub(crate) that: Expr,
    #[serde(rename = "else")]
    pub(crate) otherwise: Option<Expr>,
    #[serde(default, rename = "inForce")]
    pub(crate) in_force: InForce,
}

impl Agent {
    pub fn is(&self, role: Role) -> bool {
        self.roles.contains(&role)
    }

    pub fn rule(&self, id: &str) -> Option<&Rule> {
        self.rules.iter().find(|rule| rule.id == id)
    }

    /// The capabilities that the agent calls itself.
    pub fn capabilities(&self) -> BTreeSet<CapabilityId> {
        let reads = self.reads.iter().filter(|read| !read.given).map(|read| &read.capability);
        reads
            .chain(self.effects.iter().map(|effect| &effect.capability))
            .chain(self.outside())
            .cloned()
            .collect()
    }

    /// The capability by which the agent reaches a model or a remote agent.
    pub fn outside(&self) -> Option<&CapabilityId> {
        self.model
            .as_ref()
            .map(|model| &model.capability)
            .or(self.remote.as_ref().map(|remote| &remote.capability))
    }

    /// The agents that may take over this agent's tasks, as a fallback or by a handoff.
    pub(crate) fn stand_ins(&self) -> impl Iterator<Item = &AgentId> {
        self.fallback.iter().chain(&self.hands_off_to).filter(|id| id.as_str() != crate::PERSON)
    }

    /// The fields that the agent declares for its own calls of a capability.
    pub(crate) fn fields_of(&self, capability: &CapabilityId) -> Fields {
        let own = self.reads.iter().filter(|read| !read.given && read.capability == *capability);
        let reply = (self.outside() == Some(capability)).then(|| "reply".to_owned());
        own.flat_map(|read| read.fields.0.iter().cloned()).chain(reply).collect()
    }
}
