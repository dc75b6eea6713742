//! The bundle's Cedar policies, and the `Grant` that only they can give.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{LazyLock, Mutex, PoisonError};

use cedar_policy::{
    Authorizer, Context, Decision as CedarDecision, Entities, Entity, EntityId, EntityUid,
    Policy as CedarPolicy, PolicyId, PolicySet, Request, RestrictedExpression, Schema, ValidationMode,
    Validator,
};
use miette::Diagnostic;
use serde_json::{Value, json};

use crate::bundle::load::{Loader, Place};
use crate::bundle::{Agent, Kind};
use crate::{Account, AgentId, Bundle, Query};

const SCHEMA: &str = "policy/schema.cedarschema";
const MOST_REMEMBERED: usize = 4096;

/// What a person may be allowed to do to their tenant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    Check,
    Ask,
    Cancel,
    Read,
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
    /// The agents whose tasks succeeded with nothing against.
    pub endorsed_by: &'a BTreeSet<AgentId>,
}

pub(crate) struct Policy {
    set: PolicySet,
    /// A decision depends on nothing but its question, and a check asks the same few many times.
    decided: Mutex<BTreeMap<Vec<u8>, bool>>,
}

impl Policy {
    /// Cedar skips a policy that fails to evaluate, even a `forbid`, so each is validated here.
    pub(crate) fn load(loader: &mut Loader<'_>) -> Option<Self> {
        fn place<'a>(error: &dyn Diagnostic) -> Place<'a> {
            error
                .labels()
                .and_then(|mut labels| labels.next())
                .map_or(Place::Nowhere, |label| Place::Offset(label.offset()))
        }
        let schema = Schema::from_cedarschema_str(loader.text(SCHEMA)?);
        let (schema, _) = schema.map_err(|error| loader.report(SCHEMA, place(&error), &error)).ok()?;
        let validator = Validator::new(schema);
        let mut all = PolicySet::new();
        for file in loader.named("policy/", ".cedar") {
            let policies = match loader.text(file)?.parse::<PolicySet>() {
                Ok(policies) => policies,
                Err(errors) => {
                    errors.iter().for_each(|error| loader.report(file, place(error), error));
                    continue;
                }
            };
            for error in validator.validate(&policies, ValidationMode::Strict).validation_errors() {
                loader.report(file, place(error), error);
            }
            if policies.templates().next().is_some() {
                loader.report(file, Place::Nowhere, "a template would never apply: write the policy out");
            }
            let renamed =
                |policy: &CedarPolicy| policy.new_id(PolicyId::new(format!("{file}#{}", policy.id())));
            for policy in policies.policies().map(renamed) {
                all.add(policy).unwrap_or_else(|error| loader.report(file, Place::Nowhere, error));
            }
        }
        Some(Self { set: all, decided: Mutex::default() })
    }

    fn permits(&self, question: Question<'_>) -> bool {
        let Question { person, agent, action, resource, context } = &question;
        let asked = (
            &person.user,
            person.enabled,
            &person.roles,
            &person.employee_id,
            agent.map(|agent| &agent.id),
            action,
            resource,
            context,
        );
        let Ok(key) = serde_json::to_vec(&asked) else { return false };
        let decided = || self.decided.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = decided().get(&key) {
            return *known;
        }
        let (permitted, mut decided) = (self.decide(question), decided());
        if decided.len() >= MOST_REMEMBERED {
            decided.clear();
        }
        decided.insert(key, permitted);
        permitted
    }

    /// Anything that goes wrong denies.
    fn decide(&self, question: Question<'_>) -> bool {
        let ask = || {
            let Question { person, agent, action, resource, context } = question;
            if !person.enabled {
                return None;
            }
            let mut attributes = json!({ "roles": person.roles });
            if let Some(id) = person.employee_tag() {
                attributes["employeeId"] = json!(id);
            }
            let user = entity("User", person.user.as_str(), &attributes)?;
            let mut context = pairs(&context)?;
            context.push(("person".to_owned(), RestrictedExpression::new_entity_uid(user.uid())));
            let agent = match agent {
                Some(agent) => Some(entity("Agent", agent.id.as_str(), &json!({ "roles": agent.roles }))?),
                None => None,
            };
            let resource = match resource {
                Resource::Tenant => entity("Tenant", "this", &json!({})),
                Resource::Capability { id, restricted } => {
                    entity("Capability", id, &json!({ "restricted": restricted }))
                }
            }?;
            let principal = agent.as_ref().unwrap_or(&user).uid();
            let context = Context::from_pairs(context).ok()?;
            let request =
                Request::new(principal, uid("Action", action)?, resource.uid(), context, None).ok()?;
            let entities = Entities::from_entities([user, resource].into_iter().chain(agent), None).ok()?;
            let response = Authorizer::new().is_authorized(&request, &self.set, &entities);
            Some(
                response.decision() == CedarDecision::Allow
                    && response.diagnostics().errors().next().is_none(),
            )
        };
        ask() == Some(true)
    }
}

struct Question<'a> {
    person: &'a Account,
    agent: Option<&'a Agent>,
    action: &'a str,
    resource: Resource<'a>,
    context: Value,
}

#[derive(serde::Serialize)]
enum Resource<'a> {
    Tenant,
    Capability { id: &'a str, restricted: bool },
}

impl Bundle {
    pub fn allows(&self, person: &Account, action: Action) -> bool {
        self.on_tenant(person, json!(action).as_str().unwrap_or_default(), json!({}))
    }

    pub fn stands_apart(&self, person: &Account, facts: &Value) -> bool {
        self.on_tenant(person, "standApart", json!({ "facts": facts }))
    }

    fn on_tenant(&self, person: &Account, action: &str, context: Value) -> bool {
        let resource = Resource::Tenant;
        self.policy.permits(Question { person, agent: None, action, resource, context })
    }

    /// Any call but a plan's mutation, by a person or by an agent on their behalf.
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

    /// A person's own change to a record. It is never a plan's mutation, which only votes can allow.
    /// `checked` says that whatever must come first has been found to hold.
    pub fn grant_change(&self, person: &Account, query: Query, checked: bool) -> Option<Grant> {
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
            context: json!({ "checked": checked }),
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

    /// A read that tests a connection. Whoever holds it may report only whether the answer was sound.
    pub fn grant_probe(&self, person: &Account, query: Query) -> Option<Grant> {
        let reads = matches!(self.capabilities.get(&query.capability)?.kind, Kind::Get | Kind::Search);
        (reads && self.allows(person, Action::Administer)).then_some(Grant { query })
    }

    pub(crate) fn allows_mutation(&self, person: &Account, proposal: &Proposal<'_>) -> bool {
        let context = json!({
            "facts": proposal.facts,
            "decision": if proposal.ready { crate::Decision::ReadyForRelease } else { crate::Decision::Blocked },
            "validated": proposal.validated,
            "trusted": proposal.trusted,
            "resolved": proposal.resolved,
            "approvals": proposal.approvals,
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

fn uid(kind: &str, id: &str) -> Option<EntityUid> {
    use cedar_policy::EntityTypeName;

    // Parsing a type's name costs more than a decision does.
    static KINDS: LazyLock<BTreeMap<&str, EntityTypeName>> = LazyLock::new(|| {
        ["User", "Agent", "Tenant", "Capability", "Action"]
            .into_iter()
            .filter_map(|kind| Some((kind, kind.parse().ok()?)))
            .collect()
    });
    Some(EntityUid::from_type_name_and_id(KINDS.get(kind)?.clone(), EntityId::new(id)))
}

fn entity(kind: &str, id: &str, attributes: &Value) -> Option<Entity> {
    Entity::new_with_tags(uid(kind, id)?, pairs(attributes)?, [], []).ok()
}

fn pairs(record: &Value) -> Option<Vec<(String, RestrictedExpression)>> {
    record.as_object()?.iter().map(|(name, value)| Some((name.clone(), expression(value)?))).collect()
}

/// Built by hand because Cedar's JSON reader would take some records for entities.
fn expression(value: &Value) -> Option<RestrictedExpression> {
    match value {
        Value::Null => None,
        Value::Bool(truth) => Some(RestrictedExpression::new_bool(*truth)),
        Value::Number(number) => number.as_i64().map(RestrictedExpression::new_long),
        Value::String(text) => Some(RestrictedExpression::new_string(text.clone())),
        Value::Array(items) => {
            items.iter().map(expression).collect::<Option<Vec<_>>>().map(RestrictedExpression::new_set)
        }
        Value::Object(_) => RestrictedExpression::new_record(pairs(value)?).ok(),
    }
}
