//! The registry of agents, and how they have done.

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::{Health, MessageView, Risk};

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Registry {
    /// Of the bundle in force: its name, version and hash.
    pub bundle: String,
    pub bundle_version: String,
    pub bundle_hash: String,
    pub agents: Vec<AgentView>,
    pub costs: Costs,
    /// Of the latest executions that have any, newest first.
    pub dead_letters: Vec<DeadLetter>,
    pub may_disable: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AgentView {
    pub agent_id: String,
    pub name: String,
    pub version: String,
    pub description: String,
    /// Of `SUPERVISOR`, `SPECIALIST`, `VALIDATOR`, `ANALYZER`, `DECISION`, `EXECUTOR` and `MONITOR`.
    pub roles: Vec<String>,
    /// In the bundle: `DRAFT`, `ACTIVE`, `DEPRECATED` or `DISABLED`.
    pub status: String,
    pub risk_level: Risk,
    /// `DISABLED` if the bundle or an administrator says so; else the worst of its own and its sources'.
    pub health: Health,
    /// Why an administrator disabled it.
    pub disabled_because: Option<String>,
    pub contract: Contract,
    pub measures: Measures,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Contract {
    pub tasks: Vec<String>,
    pub domains: Vec<String>,
    pub capabilities: Vec<String>,
    /// Every field that it may see.
    pub context: Vec<ContextField>,
    pub knowledge_scopes: Vec<String>,
    pub delegates_to: Vec<String>,
    pub hands_off_to: Vec<String>,
    pub fallback: Option<String>,
    /// Topics.
    pub asks: Vec<String>,
    pub answers: Vec<String>,
    pub timeout_seconds: u32,
    pub input_schema: Value,
    pub output_schema: Value,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct ContextField {
    /// In words: "Medical exams".
    pub record: String,
    pub field: String,
    /// `PUBLIC`, `INTERNAL`, `CONFIDENTIAL` or `RESTRICTED`.
    pub sensitivity: String,
}

/// Totals over every execution. Each check gives an agent a task, and a release has two checks or more. None of them grants an agent anything.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Measures {
    pub tasks: u64,
    /// It reported in time, whatever its verdicts. Over the `tasks` for which it was not `disabled`, this is its reliability.
    pub succeeded: u64,
    pub failed: u64,
    pub disabled: u64,
    pub timed_out: u64,
    /// A source or another agent did not answer it.
    pub short_of_data: u64,
    /// The tasks that it worked on to their end.
    pub timed: u64,
    /// Summed: divide by `timed`.
    pub latency_ms: u64,
    pub calls: u64,
    pub llm_calls: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub cost_micros: u64,
    pub handoffs: u64,
    pub fallbacks: u64,
    pub conflicts: u64,
    pub findings: u64,
    /// Findings that cite evidence, all of it trusted.
    pub well_evidenced: u64,
    /// Findings that the validator did not bear out.
    pub disputed: u64,
    /// Results thrown out for citing evidence that it never read.
    pub bad_references: u64,
    /// Tasks that a person took over, or whose passing result a person rejected.
    pub corrected: u64,
}

/// In millionths of the site's currency. Each list leaves out what cost nothing.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Costs {
    pub tenant_micros: u64,
    pub by_agent: Vec<Cost>,
    pub by_task: Vec<Cost>,
    pub by_workflow: Vec<Cost>,
    pub by_operation: Vec<Cost>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct Cost {
    pub name: String,
    pub micros: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DeadLetter {
    pub execution_id: String,
    pub at: DateTime<Utc>,
    pub message: MessageView,
}
