//! Finding who does what was asked: by the exact task, then the domain, a capability, and the concept graph.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::bundle::{Agent, Status};
use crate::plain::plain;
use crate::{Authority, Bundle};

/// In the order in which they are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum FoundBy {
    Task,
    Domain,
    Capability,
    Concept,
    /// Of a request in words alone.
    Model,
}

/// A text, with what the concept graph makes of it.
struct Need<'a> {
    text: String,
    /// The concepts that the text names, and every broader one.
    reached: BTreeSet<&'a str>,
}

impl<'a> Need<'a> {
    fn new(bundle: &'a Bundle, text: &str) -> Self {
        let mut words: Vec<_> = bundle
            .description
            .concepts
            .iter()
            .flat_map(|(id, c)| c.words.iter().map(move |word| (plain(word), id.as_str())))
            .collect();
        // The longest first, so that a name does not also count as a shorter one within it.
        words.sort_by_key(|(word, _)| std::cmp::Reverse(word.len()));
        let (text, mut named) = (plain(text), BTreeSet::new());
        let mut rest = text.clone();
        for (word, id) in words {
            if rest.contains(&word) {
                rest = rest.replace(&word, " | ");
                named.insert(id);
            }
        }
        let (mut reached, mut queue) = (BTreeSet::new(), Vec::from_iter(named.iter().copied()));
        while let Some(id) = queue.pop() {
            if reached.insert(id) {
                queue.extend(
                    bundle
                        .description
                        .concepts
                        .get(id)
                        .into_iter()
                        .flat_map(|concept| &concept.broader)
                        .map(String::as_str),
                );
            }
        }
        Self { text, reached }
    }

    /// The first tier of discovery at which the text matches these domains or capabilities.
    fn meets(&self, domains: &[String], capabilities: &BTreeSet<crate::CapabilityId>) -> Option<FoundBy> {
        let says = |term: &str| self.text.contains(&plain(term));
        let tiers = [
            (FoundBy::Domain, domains.iter().any(|domain| says(domain))),
            (FoundBy::Capability, capabilities.iter().any(|id| says(id.as_str()))),
            (FoundBy::Concept, domains.iter().any(|domain| self.reached.contains(domain.as_str()))),
        ];
        tiers.into_iter().find(|(_, hit)| *hit).map(|(tier, _)| tier)
    }
}

impl Bundle {
    /// The one agent that meets a need. An agent that stands in for another is never found, and a deprecated
    /// one only by its exact task.
    pub fn discover(&self, need: &str) -> Result<(&Agent, FoundBy), String> {
        let stands_in =
            |agent: &Agent| self.agents.values().any(|other| other.stand_ins().any(|id| *id == agent.id));
        let listed = || self.agents.values().filter(|agent| agent.status.works());
        let exact = listed().filter(|agent| agent.tasks.iter().any(|task| task == need) && !stands_in(agent));
        let mut found: Vec<_> = exact.map(|agent| (agent, FoundBy::Task)).collect();
        if found.is_empty() {
            let (need, active) = (
                Need::new(self, need),
                listed().filter(|agent| agent.status == Status::Active && !stands_in(agent)),
            );
            found.extend(
                active.filter_map(|agent| Some((agent, need.meets(&agent.domains, &agent.capabilities())?))),
            );
        }
        found.sort_by_key(|(_, tier)| *tier);
        match found[..] {
            [] => Err(format!("no agent takes `{need}`")),
            [(one, tier), (other, same), ..] if tier == same => {
                Err(format!("both {} and {} take `{need}`", one.id, other.id))
            }
            [first, ..] => Ok(first),
        }
    }

    /// What an agent needs for its own work, and for all that it may hand down.
    pub fn authority_for(&self, agent: &Agent, resources: BTreeSet<String>) -> Authority {
        let mut authority =
            Authority { agents: BTreeSet::new(), capabilities: agent.capabilities(), resources };
        let mut queue = Vec::from_iter(&agent.delegates_to);
        while let Some(id) = queue.pop() {
            if let (true, Some(below)) = (authority.agents.insert(id.clone()), self.agents.get(id)) {
                authority.capabilities.extend(below.capabilities());
                queue.extend(&below.delegates_to);
            }
        }
        authority
    }
}
