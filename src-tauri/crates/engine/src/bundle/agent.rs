//! An agent's file: its contract, what it reads, and its rules.

use std::collections::{BTreeMap, BTreeSet};
use std::num::{NonZeroU32, NonZeroUsize};

use serde::{Deserialize, Serialize};

use crate::expr::{Expr, Helpers, Library};
use crate::{AgentId, CapabilityId, Fields};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Role {
    Supervisor,
    Specialist,
    Validator,
    Decision,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Agent {
    pub id: AgentId,
    pub version: String,
    pub description: String,
    pub roles: Vec<Role>,
    pub tasks: Vec<String>,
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
    pub(crate) output: BTreeMap<String, Expr>,
    #[serde(default)]
    pub(crate) helpers: Helpers,
    #[serde(skip)]
    pub(crate) library: Library,
}

#[derive(Deserialize)]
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
    /// Taken from what the check has already read, with no call.
    #[serde(default)]
    pub given: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub id: String,
    #[serde(default)]
    pub each: bool,
    pub law: Option<String>,
    #[serde(default)]
    pub site: bool,
    pub(crate) applies: Option<Expr>,
    #[serde(default)]
    pub require: Vec<Requirement>,
    pub(crate) pass: Option<Expr>,
}

/// `that` must hold, wherever `when` does, for every item of `in`.
#[derive(Deserialize)]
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
}

impl Agent {
    pub fn is(&self, role: Role) -> bool {
        self.roles.contains(&role)
    }

    pub fn rule(&self, id: &str) -> Option<&Rule> {
        self.rules.iter().find(|rule| rule.id == id)
    }

    /// The capabilities that it calls itself.
    pub fn capabilities(&self) -> BTreeSet<CapabilityId> {
        self.reads.iter().filter(|read| !read.given).map(|read| read.capability.clone()).collect()
    }

    /// The fields that it declares for its own calls of a capability.
    pub(crate) fn fields_of(&self, capability: &CapabilityId) -> Fields {
        let own = self.reads.iter().filter(|read| !read.given && read.capability == *capability);
        own.flat_map(|read| read.fields.0.iter().cloned()).collect()
    }
}
