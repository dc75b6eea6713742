//! A release bundle: the agents, plans, rules, policies and settings that an execution pins.

mod after_release;
mod agent;
mod bounds;
mod capability;
mod checklist;
mod concept;
mod described;
mod description;
mod format_1;
mod load;
mod loader;
mod moment;
mod needed;
mod notes;
mod plan;
mod record_kind;
mod review;
mod schema;
mod schemas;
mod shape;
mod sheet_words;
mod slot;
mod vocabulary;

use std::collections::BTreeMap;
use std::num::{NonZeroU32, NonZeroU64, NonZeroUsize};

pub use agent::{Agent, Model, Read, Remote, Requirement, Role, Rule, Status};
pub use bounds::Overstep;
pub use capability::{Capability, Kind, Local};
pub use checklist::{ChecklistItem, Checklists};
pub use concept::Concept;
pub(crate) use concept::named_in;
pub use description::Description;
pub use loader::{Files, Problem};
pub(crate) use loader::{Loader, Place};
pub use moment::{InForce, Moment, Moments};
pub use plan::{Answering, Claim, Conflict, Consensus, Limits, Method, Mutation, OnFailure, Plan, PlanStep};
pub use record_kind::{CONFIRMED_BY, Choice, Field, GasLimits, Holds, Owner, RecordKind, UNREAD};
pub use schema::Schema;
use schemars::JsonSchema;
pub use schemas::file_schemas;
use serde::{Deserialize, Serialize};
use serde_json::Value;
pub use shape::Sensitivity;
pub use sheet_words::{SheetWords, Table};
pub(crate) use slot::Slot;
pub use vocabulary::{Course, CrewRoles, DateOrder, Vocabulary, WorkLists};

use crate::expr::Item;
use crate::policy::Policy;
use crate::{AgentId, CapabilityId, Hash, Language, Messages};

/// The newest format of bundle that this version reads.
pub const FORMAT: u32 = 2;

pub struct Bundle {
    pub hash: Hash,
    pub files: Files,
    /// The hash of the settings, vocabulary, helpers and procedures.
    pub knowledge_hash: Hash,
    pub policy_hash: Hash,
    pub manifest: Manifest,
    pub settings: Value,
    pub capabilities: BTreeMap<CapabilityId, Capability>,
    pub agents: BTreeMap<AgentId, Agent>,
    pub plans: BTreeMap<String, Plan>,
    pub messages: BTreeMap<Language, Messages>,
    pub procedures: Vec<Procedure>,
    pub description: std::sync::Arc<Description>,
    settings_schema: Value,
    pub(crate) policy: Policy,
    pub(crate) settings_item: Item,
}

impl Bundle {
    /// Whether its format is one whose rules are known to let unsafe work through. It is still read, to explain
    /// the past, and releases nothing more.
    pub fn is_outdated(&self) -> bool {
        self.manifest.format < 2
    }

    fn labels(&self) -> Vec<Option<&String>> {
        let of_field = |field: &'_ Field| {
            [field.label.clone()]
                .into_iter()
                .chain(field.choices.iter().map(|it| it.label.clone()))
                .collect::<Vec<_>>()
        };
        let keys: Vec<_> = self.description.every_field().flat_map(of_field).collect();
        self.messages.values().flat_map(|own| keys.iter().map(|key| own.words.get(key))).collect()
    }

    /// The agents of HIGH or CRITICAL risk that may behave differently under this bundle than under `from`. A
    /// change to a shared file, other than messages, counts for all of them. So does one to a field's or a value's
    /// label, since that decides what people record.
    pub fn critical_changes(&self, from: &Self) -> std::collections::BTreeSet<String> {
        let differing = self
            .files
            .keys()
            .chain(from.files.keys())
            .filter(|file| self.files.get(*file) != from.files.get(*file));
        let (own, shared): (Vec<_>, Vec<_>) = differing.partition(|file| file.starts_with("agents/"));
        let shared =
            shared.iter().any(|file| !file.starts_with("messages/")) || self.labels() != from.labels();
        let critical = self
            .agents
            .values()
            .chain(from.agents.values())
            .filter(|agent| agent.risk_level >= crate::Risk::High);
        critical
            .filter(|agent| shared || own.contains(&&agent.file))
            .map(|agent| agent.id.to_string())
            .collect()
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    pub format: u32,
    pub name: String,
    pub version: String,
    pub roles: Vec<String>,
    pub limits: TenantLimits,
}

/// Over all of a tenant's executions. A task past one of these waits, up to its deadline.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct TenantLimits {
    pub concurrent_tasks: NonZeroUsize,
    pub tasks_per_minute: NonZeroU32,
    pub cost_micros_per_hour: NonZeroU64,
}

/// A piece of knowledge.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Procedure {
    pub id: String,
    pub scope: String,
    pub topic: String,
    pub version: u32,
    /// The code of its text, among the messages.
    pub says: String,
}
