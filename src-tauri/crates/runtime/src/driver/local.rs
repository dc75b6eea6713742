//! The capabilities that Aval answers itself. Like any other, each needs a `Grant`.

use aval_engine::bundle::{Capability, Local};
use aval_engine::execution::{Input, Start, World};
use aval_engine::{
    Answer, Bundle, Cause, Evidence, EvidenceId, ExecutionId, Failure, Grant, Hash, Instant, Query, Source,
};
use chrono::TimeDelta;
use serde_json::{Value, json};

use super::DriverError;
use super::core::Core;
use crate::StoreError;
use crate::store::Memory;

/// Thirty days.
const LONGEST_MEMORY_MINUTES: i64 = 43_200;
const LONGEST_KEY_CHARS: usize = 200;

impl Core {
    pub(super) async fn answer_locally(
        &mut self,
        id: ExecutionId,
        call: EvidenceId,
        grant: Grant,
    ) -> Result<(), StoreError> {
        let Some(running) = self.running.get(&id).filter(|_| self.runs(&id)) else { return Ok(()) };
        let (bundle, execution, query) = (running.bundle.clone(), &running.execution, grant.query());
        let asker = execution
            .call(call)
            .filter(|call| call.evidence.is_none())
            .and_then(|call| execution.task_of(call));
        let (Some(task), Some(capability)) = (asker, bundle.capabilities.get(&query.capability)) else {
            return Ok(());
        };
        let (args, now) = (&query.args, self.now);
        let text = |name: &str| args[name].as_str().unwrap_or_default().to_owned();
        // The memory's owner comes from the calling task, so no argument can reach another agent's memory or
        // a person's.
        let (scope, key) = (text("id"), text("key"));
        let owner = match scope.as_str() {
            _ if key.chars().count() > LONGEST_KEY_CHARS => {
                Err(Failure::because(Cause::Denied, "the key is too long"))
            }
            "task" => Ok(format!("{id}/{}/{}", task.spec.id.within_check(), task.spec.agent)),
            "operational" => Ok(task.spec.agent.to_string()),
            _ => Err(Failure::because(Cause::Denied, "an agent has no such memory")),
        };
        let reply = match (capability.local, owner) {
            (Some(Local::Recall | Local::Remember), Err(denied)) => Err(denied),
            (Some(Local::Recall), Ok(owner)) => {
                let found =
                    self.parts.store.reader().read(move |db| db.recall(&scope, &owner, &key, now)).await?;
                Ok(found
                    .into_iter()
                    .map(|value| json!({ "id": args["key"], "scope": args["id"], "value": value }))
                    .collect())
            }
            (Some(Local::Remember), Ok(owner)) => {
                let minutes = args["minutes"].as_i64().unwrap_or(0).clamp(0, LONGEST_MEMORY_MINUTES);
                let memory = Memory {
                    scope,
                    owner,
                    key,
                    value: args["value"].clone(),
                    expires_at: now + TimeDelta::minutes(minutes),
                };
                self.parts.store.write(move |tx| tx.remember(now, &memory)).await?;
                Ok(json!({ "scope": args["id"] }))
            }
            (Some(Local::Consult), _) => Ok(procedures(&bundle, args)),
            // Nothing more to do: views read the notice or the event from the recorded call.
            (Some(Local::Show | Local::Publish), _) => Ok(json!({})),
            (Some(Local::Start), _) => {
                let by = execution
                    .check(task.check)
                    .map_or(&execution.origin.by, |check| &check.on_behalf_of)
                    .clone();
                let start = Start {
                    plan: text("plan"),
                    input: args["input"].clone(),
                    by,
                    asked: None,
                    started_from: Some(id.clone()),
                };
                let may_start = execution.origin.started_from.is_none();
                self.start_for_agent(start, may_start).await?
            }
            (None, _) => Err(Cause::Denied.into()),
        };
        let evidence = evidence(capability, query, reply, now);
        self.inform(&id, Input::Answered { id: call, evidence });
        Ok(())
    }

    /// Starts an execution for an agent. It must be a question, and cannot start another in turn. A repeated
    /// call finds the execution that it started before.
    async fn start_for_agent(
        &mut self,
        start: Start,
        may_start: bool,
    ) -> Result<Result<Value, Failure>, StoreError> {
        let denied = |why| Ok(Err(Failure::because(Cause::Denied, why)));
        let bundle = self.bundles.get(self.tenant.bundle).await?;
        if !may_start || bundle.plans.get(&start.plan).is_none_or(|plan| plan.mutation.is_some()) {
            return denied("an agent may start only a question, and that one may start no other");
        }
        let id = ExecutionId::from(format!(
            "EX-{}",
            hex::encode_upper(&Hash::of_json(&json!([start.started_from, start.plan, start.input])).0[..8])
        ));
        match self.start(&id, start).await {
            Ok(()) => Ok(Ok(json!({ "id": id }))),
            Err(DriverError::Refused(_)) => {
                denied("the person may not start that, or the input does not fit it")
            }
            Err(other) => Err(StoreError::other(other)),
        }
    }
}

fn evidence(capability: &Capability, query: &Query, reply: Result<Value, Failure>, now: Instant) -> Evidence {
    // An agent's memory is not an official source, so no rule can pass on what is recalled from it.
    let source = Source { name: "aval".to_owned(), official: capability.local != Some(Local::Recall) };
    let answer = reply.map_or_else(Answer::Failed, |reply| capability.screen(query, &reply));
    Evidence { source: Some(source), answer, ..Evidence::unanswered(Cause::NotRead, now) }
}

/// Answers a local capability for a check that is being decided again: with the bundle's own procedures, or
/// with a receipt for an effect that is not carried out.
pub(crate) fn unrecorded_answer(world: World<'_>, capability: &Capability, query: &Query) -> Evidence {
    let consults = capability.local == Some(Local::Consult);
    let reply =
        if consults { procedures(world.bundle, &query.args) } else { json!({ "scope": query.args["id"] }) };
    evidence(capability, query, Ok(reply), world.now)
}

/// The procedures in the scope. For each topic, that is the version asked for, or else the newest.
fn procedures(bundle: &Bundle, args: &Value) -> Value {
    let fits = |given: &Value, own: Value| given.is_null() || *given == own;
    let in_scope = || {
        bundle.procedures.iter().filter(|each| {
            args["id"] == each.scope
                && fits(&args["topic"], json!(each.topic))
                && fits(&args["version"], json!(each.version))
        })
    };
    in_scope()
        .filter(|each| in_scope().all(|other| other.topic != each.topic || other.version <= each.version))
        .map(|each| json!(each))
        .collect()
}
