//! What the bundle's policies are asked, and the `Grant` that only they can give.

mod cedar;

use std::collections::BTreeSet;

use serde_json::{Value, json};

pub(crate) use self::cedar::Policy;
use self::cedar::{Question, Resource};
use crate::UserId;
use crate::bundle::Mutation;
use crate::bundle::{Agent, Kind};
use crate::{Account, AgentId, Bundle, Query};

/// The most people that a policy can ask to sign.
pub(crate) const MOST_APPROVALS: usize = 8;

/// What a person may be allowed to do to their tenant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    Check,
    Ask,
    Cancel,
    Read,
    /// Seeing what is their own, for someone who may not read.
    ReadOwn,
    Approve,
    Reject,
    Resolve,
    ReadBack,
    TakeOver,
    SeeAgents,
    SeeActivity,
    Audit,
    Verify,
    Compare,
    Administer,
    Simulate,
    Propose,
    /// Starting a canary, or withdrawing a proposal.
    Shadow,
    CertifySecurity,
    CertifyEvaluation,
    Activate,
    /// These two are only named in refusals. Each change is a capability of its own.
    Change,
    MoveBundle,
}

/// How a person stands to a record. The policies are told each tie that holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Tie {
    /// They requested the permit that it belongs to.
    Requester,
    Crew,
    /// It is about someone who works for the same contractor.
    Firm,
    /// It is one of the plant's things, and is not yet on file.
    New,
}

impl Tie {
    /// For asking whether a person's roles could ever allow something.
    pub const ALL: &[Self] = &[Self::Requester, Self::Crew, Self::Firm, Self::New];
}

/// Leave to make one call. Its field is private, so only this module can make one:
///
/// ```compile_fail
/// fn forge(query: aval_engine::Query) -> aval_engine::Grant {
///     aval_engine::Grant { query }
/// }
/// ```
#[derive(Debug)]
pub struct Grant {
    query: Query,
}

impl Grant {
    pub fn query(&self) -> &Query {
        &self.query
    }
}

/// What the policies are told when a mutation is proposed.
pub(crate) struct Proposal<'a> {
    pub capability: &'a str,
    pub facts: &'a Value,
    pub ready: bool,
    pub validated: bool,
    pub trusted: bool,
    pub resolved: bool,
    pub approvals: usize,
    pub signers: Vec<&'a UserId>,
    /// The agents whose tasks succeeded with every finding passing.
    pub endorsed_by: &'a BTreeSet<AgentId>,
}

impl Bundle {
    pub fn allows(&self, person: &Account, action: Action) -> bool {
        let context = if action == Action::ReadOwn { json!({ "ties": Tie::ALL }) } else { json!({}) };
        self.on_tenant(person, json!(action).as_str().unwrap_or_default(), context)
    }

    /// Whether someone who may not read may see a record that they have these ties to.
    pub fn shows_as_own(&self, person: &Account, ties: &[Tie]) -> bool {
        self.on_tenant(person, "readOwn", json!({ "ties": ties }))
    }

    pub fn stands_apart(&self, person: &Account, facts: &Value) -> bool {
        self.on_tenant(person, "standApart", json!({ "facts": facts }))
    }

    fn on_tenant(&self, person: &Account, action: &str, context: Value) -> bool {
        let resource = Resource::Tenant;
        self.policy.permits(Question { person, agent: None, action, resource, context })
    }

    /// Grants any call but a mutation, by a person or by an agent on their behalf.
    pub fn grant_read(&self, person: &Account, agent: Option<&Agent>, query: Query) -> Option<Grant> {
        let capability = self.capabilities.get(&query.capability).filter(|c| c.kind != Kind::Mutation)?;
        let resource = Resource::Capability {
            id: query.capability.as_str(),
            restricted: capability.is_restricted(&query.fields),
        };
        self.policy
            .permits(Question { person, agent, action: "call", resource, context: json!({}) })
            .then_some(Grant { query })
    }

    /// Grants a person's own change to a record, but never a plan's mutation, which only votes can allow.
    /// `checked` tells the policies that any check which the change needs first has passed.
    pub fn grant_change(&self, person: &Account, query: Query, checked: bool, ties: &[Tie]) -> Option<Grant> {
        self.capabilities.get(&query.capability).filter(|capability| capability.kind == Kind::Mutation)?;
        let planned = self
            .plans
            .values()
            .flat_map(|plan| &plan.mutation)
            .any(|mutation| mutation.capability == query.capability);
        let resource = Resource::Capability { id: query.capability.as_str(), restricted: false };
        let question = Question {
            person,
            agent: None,
            action: "change",
            resource,
            context: json!({ "checked": checked, "ties": ties }),
        };
        (!planned && self.policy.permits(question)).then_some(Grant { query })
    }

    /// Whether one agent's words may reach another. Whatever an agent that reads RESTRICTED fields says is
    /// taken to be RESTRICTED too.
    pub(crate) fn may_tell(&self, person: &Account, teller: &Agent, hearer: &Agent) -> bool {
        let restricted = self.reads_restricted(teller);
        let resource = Resource::Capability { id: "agent.message", restricted };
        self.policy.permits(Question {
            person,
            agent: Some(hearer),
            action: "call",
            resource,
            context: json!({}),
        })
    }

    pub(crate) fn reads_restricted(&self, agent: &Agent) -> bool {
        agent.reads.iter().any(|read| {
            self.capabilities.get(&read.capability).is_some_and(|c| c.is_restricted(&read.fields))
        })
    }

    /// Grants a read that tests a connection. The caller may report only whether the answer was sound, never
    /// its content.
    pub fn grant_probe(&self, person: &Account, query: Query) -> Option<Grant> {
        let reads = matches!(self.capabilities.get(&query.capability)?.kind, Kind::Get | Kind::Search);
        (reads && self.allows(person, Action::Administer)).then_some(Grant { query })
    }

    /// The fewest approvals that would allow a sound mutation, if these people were among those who gave them. Never
    /// fewer than one: no policy can release without a person.
    pub(crate) fn fewest_approvals(
        &self,
        person: &Account,
        mutation: &Mutation,
        facts: &Value,
        endorsed_by: &BTreeSet<AgentId>,
        signers: Vec<&UserId>,
    ) -> Option<usize> {
        let capability = mutation.capability.as_str();
        let mut proposal = Proposal {
            capability,
            facts,
            ready: true,
            validated: true,
            trusted: true,
            resolved: true,
            approvals: 0,
            signers,
            endorsed_by,
        };
        (1..=MOST_APPROVALS).find(|approvals| {
            proposal.approvals = *approvals;
            self.allows_mutation(person, &proposal)
        })
    }

    pub(crate) fn allows_mutation(&self, person: &Account, proposal: &Proposal<'_>) -> bool {
        let context = json!({
            "facts": proposal.facts,
            "decision": if proposal.ready { crate::Decision::ReadyForRelease } else { crate::Decision::Blocked },
            "validated": proposal.validated,
            "trusted": proposal.trusted,
            "resolved": proposal.resolved,
            "approvals": proposal.approvals,
            "signers": proposal.signers,
            "endorsedBy": proposal.endorsed_by,
        });
        let resource = Resource::Capability { id: proposal.capability, restricted: false };
        self.policy.permits(Question { person, agent: None, action: "mutate", resource, context })
    }

    pub(crate) fn grant_mutation(
        &self,
        person: &Account,
        proposal: &Proposal<'_>,
        query: Query,
    ) -> Option<Grant> {
        (query.capability.as_str() == proposal.capability && self.allows_mutation(person, proposal))
            .then_some(Grant { query })
    }
}
