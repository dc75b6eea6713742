//! A plan's file: its tasks as a graph, and what follows when they find nothing wrong.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::expr::{Expr, Helpers, Library};
use crate::{AgentId, CapabilityId, Duty, Tenant};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    pub id: String,
    pub supervisor: AgentId,
    pub task: String,
    pub subject: Subject,
    pub limits: Limits,
    pub(crate) resources: Expr,
    pub(crate) risk: Expr,
    /// Sorted on loading so that each follows those it waits for.
    #[serde(rename = "step")]
    pub steps: Vec<PlanStep>,
    #[serde(default)]
    pub(crate) facts: BTreeMap<String, Expr>,
    #[serde(default, rename = "conflict")]
    pub conflicts: Vec<Conflict>,
    pub mutation: Mutation,
    #[serde(default)]
    pub(crate) helpers: Helpers,
    #[serde(skip)]
    pub(crate) library: Library,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Subject {
    pub name: String,
    pub capability: CapabilityId,
}

/// For each check.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Limits {
    pub max_depth: u32,
    pub max_tasks: usize,
    pub max_calls: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct PlanStep {
    pub name: String,
    pub task: String,
    #[serde(default)]
    pub after: Vec<String>,
    pub(crate) resources: Option<Expr>,
    /// Once these are used up, it reports on what it has.
    #[serde(default)]
    pub on_failure: Vec<OnFailure>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum OnFailure {
    Retry,
    Fallback,
    Partial,
    /// As `Partial`, and then an approver may have the check run again.
    Review,
    Abort,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Conflict {
    /// Also the code of the phrase that states it.
    pub id: String,
    pub(crate) when: Expr,
    pub claims: Vec<Claim>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    pub step: String,
    pub(crate) says: Expr,
    /// The step's rules whose evidence backs the claim; by default, all of them.
    #[serde(default)]
    pub rules: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Mutation {
    pub capability: CapabilityId,
    pub(crate) args: Expr,
    pub(crate) round_minutes: Expr,
    pub send_within_seconds: u32,
    pub(crate) holds: Expr,
    pub(crate) avoids: Expr,
    pub(crate) confirms: Expr,
    pub(crate) overtaken: Expr,
    pub changes: Vec<String>,
}

impl Plan {
    /// Otherwise reading back would ask a system that was never written to.
    pub(crate) fn reads_where_it_writes(&self, tenant: &Tenant) -> bool {
        let address =
            |capability| tenant.connection(capability, Duty::Primary).map(|connection| &connection.url);
        address(&self.subject.capability) == address(&self.mutation.capability)
    }
}
