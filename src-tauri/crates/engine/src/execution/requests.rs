//! What an agent may ask for, and the limits on the whole tree. Passing a limit ends the execution.

use serde_json::{Map, Value};

use super::decide::Turn;
use super::{Caller, Event, TaskSpec};
use crate::bundle::{Agent, Kind};
use crate::cycles::cycle_text;
use crate::{CapabilityId, Hash, Query, Request, Subtask, TaskId};

/// The limit on a call's arguments, a task's input and context, or a message.
pub(super) const LONGEST_PAYLOAD_BYTES: usize = 16 << 10;

/// The name of a limit that was passed, which is the reason that the execution ends with.
pub(super) type Limit = &'static str;

pub(super) fn size_bytes(value: &impl serde::Serialize) -> usize {
    serde_json::to_vec(value).map_or(usize::MAX, |bytes| bytes.len())
}

fn under(count: usize, most: usize, limit: Limit) -> Result<(), Limit> {
    if count <= most { Ok(()) } else { Err(limit) }
}

impl Turn<'_> {
    /// Handles one of an agent's requests, and returns whether it was new, granted or not.
    pub(super) fn request(&mut self, id: &TaskId, request: Request) -> Result<bool, Limit> {
        match request {
            Request::Call { capability, args } => self.call(id, capability, args),
            Request::Delegate(subtask) => self.delegate(id, *subtask),
            Request::Send(message) => self.send_message(id, *message, None).map(|()| true),
        }
    }

    /// Records a new call. Whether the call is allowed is decided later, when it would be sent.
    fn call(&mut self, id: &TaskId, capability: CapabilityId, args: Value) -> Result<bool, Limit> {
        let task = &self.it.tasks[id];
        let mut earlier = task.calls.iter().filter_map(|id| self.it.call(*id));
        if earlier.any(|call| call.query.capability == capability && call.query.args == args) {
            return Ok(false);
        }
        under(size_bytes(&(&capability, &args)), LONGEST_PAYLOAD_BYTES, "PAYLOAD_TOO_LARGE")?;
        let fields = self
            .world
            .bundle
            .agents
            .get(&task.spec.agent)
            .map(|agent| agent.fields_of(&capability))
            .unwrap_or_default();
        self.reserve_and_call(Caller::Task(id.clone()), Query { capability, args, fields }).map(|()| true)
    }

    /// The charge is part of the call's event, so it is spent before the call leaves and outlasts a crash.
    pub(super) fn reserve_and_call(&mut self, caller: Caller, query: Query) -> Result<(), Limit> {
        let (Some(check), limits, bundle) = (self.it.checks.last(), &self.plan.limits, self.world.bundle)
        else {
            return Ok(());
        };
        under(check.calls.len() + 1, limits.max_calls, "TOO_MANY_CALLS")?;
        under(
            check.capabilities.len() + usize::from(!check.capabilities.contains(&query.capability)),
            limits.max_capabilities,
            "TOO_MANY_CAPABILITIES",
        )?;
        let new_record = query.args["id"].as_str().is_some_and(|id| !check.records.contains(id));
        under(check.records.len() + usize::from(new_record), limits.max_resources, "TOO_MANY_RESOURCES")?;
        let is_effect = |id: &CapabilityId| {
            bundle.capabilities.get(id).is_some_and(|capability| capability.kind == Kind::Effect)
        };
        if is_effect(&query.capability) {
            under(
                self.it.calls_of(check).filter(|call| is_effect(&call.query.capability)).count() + 1,
                limits.max_mutations,
                "TOO_MANY_MUTATIONS",
            )?;
        }
        let task = if let Caller::Task(id) = &caller { self.it.tasks.get(id) } else { None };
        let agent = task.and_then(|task| bundle.agents.get(&task.spec.agent));
        let (charge, spent) = (
            bundle.reservation(self.world.tenant, agent, &query),
            task.map(|task| task.spent).unwrap_or_default(),
        );
        if self.repeat_model(&caller, &query) {
            return Ok(());
        }
        if !charge.is_free() {
            self.it.spent.plus(charge).within(self.plan.budget)?;
            agent
                .and_then(|agent| agent.budget)
                .map_or(Ok(()), |budget| spent.plus(charge).within(budget))?;
        }
        self.emit(Event::CapabilityRequested { caller, query, charge });
        Ok(())
    }

    fn delegate(&mut self, id: &TaskId, subtask: Subtask) -> Result<bool, Limit> {
        let (parent, Some(check), limits) = (&self.it.tasks[id], self.it.checks.last(), &self.plan.limits)
        else {
            return Ok(false);
        };
        if parent.denied.contains(&subtask.name) || self.it.tasks.contains_key(&id.child(&subtask.name)) {
            return Ok(false);
        }
        under(check.tasks.len() + check.denials + 1, limits.max_tasks, "TOO_MANY_TASKS")?;
        under(
            size_bytes(&(&subtask.name, &subtask.need, &subtask.input, &subtask.context)),
            LONGEST_PAYLOAD_BYTES,
            "PAYLOAD_TOO_LARGE",
        )?;
        let name = subtask.name.clone();
        let event = match self.child_of(id, subtask) {
            Ok(spec) => {
                under(
                    check.agents.len() + usize::from(!check.agents.contains(&spec.agent)),
                    limits.max_agents,
                    "TOO_MANY_AGENTS",
                )?;
                Event::AgentTaskCreated(spec)
            }
            Err(why) => Event::AgentDelegationDenied { task: id.clone(), name, why },
        };
        self.emit(event);
        Ok(true)
    }

    fn child_of(&self, id: &TaskId, subtask: Subtask) -> Result<TaskSpec, String> {
        let (agent, found_by) = self.world.bundle.discover(&subtask.need)?;
        if subtask.name.is_empty() || subtask.name.contains('/') {
            return Err("a task's name is not empty and has no slash".to_owned());
        }
        // Waiting only for siblings that already exist is what keeps the graph free of cycles.
        let after: Vec<_> = subtask.after.iter().map(|name| id.child(name)).collect();
        if let Some(missing) = after
            .iter()
            .find(|sibling| self.it.tasks.get(*sibling).is_none_or(|t| t.spec.parent.as_ref() != Some(id)))
        {
            return Err(format!("there is no task {missing} to wait for"));
        }
        let input = subtask.input.as_object().cloned().ok_or("a task's input is an object")?;
        let delegation =
            self.it.tasks[id].spec.delegation.narrow(&agent.id, subtask.authority, subtask.expires_at);
        let spec = TaskSpec {
            id: id.child(&subtask.name),
            parent: Some(id.clone()),
            agent: agent.id.clone(),
            agent_version: agent.version.clone(),
            task_type: agent
                .tasks
                .iter()
                .find(|task| **task == subtask.need)
                .or(agent.tasks.first())
                .cloned()
                .unwrap_or_default(),
            found_by: Some(found_by),
            after,
            input,
            context: subtask.context,
            delegation: delegation.map_err(|what| format!("it would widen the delegation: {what}"))?,
        };
        self.fitted(spec, agent)
    }

    /// Checks a task against the agent's contract and the policies, and cuts its context down to what the
    /// agent may see. Every task passes here, whether it is delegated or reassigned.
    pub(super) fn fitted(&self, mut spec: TaskSpec, agent: &Agent) -> Result<TaskSpec, String> {
        let above =
            std::iter::successors(spec.parent.as_ref().and_then(|id| self.it.tasks.get(id)), |task| {
                self.it.tasks.get(task.spec.parent.as_ref()?)
            });
        let above: Vec<_> = above.map(|task| &task.spec.agent).collect();
        if let Some(top) = above.iter().position(|id| **id == agent.id) {
            return Err(format!("it would be a cycle: {}", cycle_text(above[..=top].iter().rev())));
        }
        if !above
            .first()
            .and_then(|id| self.world.bundle.agents.get(*id))
            .is_some_and(|parent| parent.delegates_to.contains(&agent.id))
        {
            return Err(format!("its parent's contract does not name {}", agent.id));
        }
        agent
            .input
            .check(&Value::Object(spec.input.clone()))
            .map_err(|why| format!("its input does not fit the contract: {why}"))?;
        if self.plan.mutation.is_some() && !spec.context.is_empty() {
            return Err("a mutation rests on what agents read, never on what they are told".to_owned());
        }
        let cut = |(name, value): (&String, &Value)| {
            let read = agent
                .reads
                .iter()
                .find(|read| read.given && read.name == *name)
                .ok_or(format!("its contract does not declare `{name}`"))?;
            let query =
                Query { capability: read.capability.clone(), args: Value::Null, fields: read.fields.clone() };
            let allowed = self
                .it
                .person(self.world)
                .and_then(|person| self.world.bundle.grant_read(person, Some(agent), query));
            allowed
                .map(|_| (name.clone(), read.fields.cut(value)))
                .ok_or(format!("no policy lets it see `{name}`"))
        };
        spec.context = spec.context.iter().map(cut).collect::<Result<Map<_, _>, _>>()?;
        Ok(spec)
    }

    /// The same task for another agent, under a delegation narrowed afresh from its parent's.
    pub(super) fn reassigned(&self, id: &TaskId, to: &Agent) -> Result<TaskSpec, String> {
        let old = &self.it.tasks[id].spec;
        let parent = old
            .parent
            .as_ref()
            .and_then(|parent| self.it.tasks.get(parent))
            .ok_or("the root task stays with its supervisor")?;
        if !to.tasks.contains(&old.task_type) || !self.world.tenant.lets_work(to) {
            return Err(format!("{} does not take {}", to.id, old.task_type));
        }
        let authority = self.world.bundle.authority_for(to, old.delegation.authority.resources.clone());
        let delegation = parent.spec.delegation.narrow(&to.id, authority, Some(old.delegation.expires_at));
        let delegation = delegation.map_err(|what| format!("it would widen the delegation: {what}"))?;
        self.fitted(
            TaskSpec { agent: to.id.clone(), agent_version: to.version.clone(), delegation, ..old.clone() },
            to,
        )
    }
}

impl super::Execution {
    pub(super) fn context_hash(&self) -> Hash {
        Hash::of(format!(
            "{}/{}/{}/{}",
            self.origin.tenant,
            self.origin.id,
            self.checks.len(),
            self.origin.bundle
        ))
    }
}
