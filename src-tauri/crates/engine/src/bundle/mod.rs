//! A release bundle: the agents, plans, rules, policies and settings that an execution pins.

mod agent;
mod capability;
pub(crate) mod load;
mod plan;
mod review;
mod shape;

use std::collections::BTreeMap;
use std::fmt;
use std::num::{NonZeroU32, NonZeroUsize};

use serde::Deserialize;
use serde_json::Value;

pub use agent::{Agent, Read, Requirement, Role, Rule};
pub use capability::{Capability, Kind};
pub use plan::{Claim, Conflict, Limits, Mutation, OnFailure, Plan, PlanStep};

use crate::expr::Item;
use crate::policy::Policy;
use crate::{AgentId, CapabilityId, Hash, Language, Messages};

/// The newest format of bundle that this version reads.
pub const FORMAT: u32 = 1;

/// A bundle's text, by path from its folder.
pub type Files = BTreeMap<String, String>;

pub struct Bundle {
    pub hash: Hash,
    pub files: Files,
    pub manifest: Manifest,
    pub settings: Value,
    pub capabilities: BTreeMap<CapabilityId, Capability>,
    pub agents: BTreeMap<AgentId, Agent>,
    pub plans: BTreeMap<String, Plan>,
    pub messages: BTreeMap<Language, Messages>,
    pub(crate) policy: Policy,
    pub(crate) settings_item: Item,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    pub format: u32,
    pub name: String,
    pub version: String,
    pub roles: Vec<String>,
    pub limits: TenantLimits,
}

/// Over all of a tenant's executions. A task past one of these waits, up to its deadline.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct TenantLimits {
    pub concurrent_tasks: NonZeroUsize,
    pub tasks_per_minute: NonZeroU32,
}

impl Bundle {
    /// The agent that is registered for exactly this type of task.
    pub fn agent_for(&self, task_type: &str) -> Option<&Agent> {
        let stands_in =
            |agent: &Agent| self.agents.values().any(|other| other.fallback.as_ref() == Some(&agent.id));
        self.agents
            .values()
            .find(|agent| agent.tasks.iter().any(|task| task == task_type) && !stands_in(agent))
    }
}

/// One thing wrong with a bundle, and where.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    pub file: String,
    pub line: Option<usize>,
    pub message: String,
}

impl Problem {
    pub(crate) fn at(file: &str, text: &str, offset: Option<usize>, message: String) -> Self {
        let line = offset.map(|offset| text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1);
        Self { file: file.to_owned(), line, message }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.message),
            None => write!(f, "{}: {}", self.file, self.message),
        }
    }
}
