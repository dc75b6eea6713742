//! Authority handed down from a person. It only narrows.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::{AgentId, CapabilityId, Instant};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Authority {
    /// Whom the holder may delegate to.
    pub agents: BTreeSet<AgentId>,
    pub capabilities: BTreeSet<CapabilityId>,
    /// `kind:id` for one record, or `kind` alone for all of that kind.
    pub resources: BTreeSet<String>,
}

impl Authority {
    pub fn reaches(&self, resource: &str) -> bool {
        self.resources.contains(resource)
            || resource.split_once(':').is_some_and(|(kind, _)| self.resources.contains(kind))
    }
}

/// Each task holds exactly one, which goes by the task's id.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Delegation {
    #[serde(flatten)]
    pub authority: Authority,
    /// How many more times the delegation may be handed down.
    pub depth: u32,
    pub expires_at: Instant,
}

impl Delegation {
    /// The narrower delegation for `agent`. The error names what the request would have widened.
    pub fn narrow(&self, agent: &AgentId, asked: Authority, until: Option<Instant>) -> Result<Self, String> {
        let held = &self.authority;
        let depth = self.depth.checked_sub(1).ok_or("depth")?;
        if let Some(agent) = asked.agents.iter().chain([agent]).find(|a| !held.agents.contains(*a)) {
            return Err(format!("agent {agent}"));
        }
        if let Some(capability) = asked.capabilities.difference(&held.capabilities).next() {
            return Err(format!("capability {capability}"));
        }
        if let Some(resource) = asked.resources.iter().find(|r| !held.reaches(r)) {
            return Err(format!("resource {resource}"));
        }
        let expires_at = Some(until.unwrap_or(self.expires_at))
            .filter(|until| *until <= self.expires_at)
            .ok_or("expiry")?;
        Ok(Self { authority: asked, depth, expires_at })
    }
}
