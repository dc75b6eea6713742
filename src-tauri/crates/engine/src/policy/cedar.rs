//! Loading a bundle's Cedar policies, and putting one question to them.

use std::collections::BTreeMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use cedar_policy::{
    Authorizer, Context, Decision as CedarDecision, Entities, Entity, EntityId, EntityUid,
    Policy as CedarPolicy, PolicyId, PolicySet, Request, RestrictedExpression, Schema, ValidationMode,
    Validator,
};
use miette::Diagnostic;
use serde_json::{Value, json};

use crate::Account;
use crate::bundle::{Agent, Loader, Place};

const SCHEMA: &str = "policy/schema.cedarschema";

const STACK_BYTES: usize = 1 << 20;
const MOST_REMEMBERED: usize = 4096;

pub(crate) struct Policy {
    set: PolicySet,
    /// A cache of decisions. Each depends only on its question, and a check asks the same few many times.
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

    pub(super) fn permits(&self, question: Question<'_>) -> bool {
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
                if let Some(number) = crate::ids::id_number(&id) {
                    attributes["idNumber"] = json!(number);
                }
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
        // Cedar gives up where little stack is left, which would deny whatever a deep caller asks, even to stop work.
        stacker::maybe_grow(STACK_BYTES, 2 * STACK_BYTES, ask) == Some(true)
    }
}

pub(super) struct Question<'a> {
    pub person: &'a Account,
    pub agent: Option<&'a Agent>,
    pub action: &'a str,
    pub resource: Resource<'a>,
    pub context: Value,
}

#[derive(serde::Serialize)]
pub(super) enum Resource<'a> {
    Tenant,
    Capability { id: &'a str, restricted: bool },
}

fn uid(kind: &str, id: &str) -> Option<EntityUid> {
    use cedar_policy::EntityTypeName;

    // Parsed once, because parsing a type's name costs more than a decision does.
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
