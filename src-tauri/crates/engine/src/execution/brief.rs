//! What an agent is shown: only what its contract declares and the policies allow.

use std::collections::BTreeSet;

use serde_json::json;

use super::{Call, Caller, Check, Execution, Letter, Task, World};
use crate::bundle::Plan;
use crate::expr::Scope;
use crate::rule_agent::findings_due;
use crate::{Answer, Brief, Fields, Phrase, Query, Reading, TaskId};

impl Execution {
    /// The brief for a task's next step.
    pub fn brief(&self, id: &TaskId, world: World<'_>) -> Option<Brief> {
        self.briefing(self.tasks.get(id)?, None, world)
    }

    /// The brief for responding to a question.
    pub fn brief_to_answer(&self, question: usize, world: World<'_>) -> Option<Brief> {
        self.briefing(
            self.tasks.get(&self.letter(question)?.message.envelope.receiver)?,
            Some(question),
            world,
        )
    }

    fn briefing(&self, task: &Task, answering: Option<usize>, world: World<'_>) -> Option<Brief> {
        let agent = world.bundle.agents.get(&task.spec.agent)?;
        // Another task's verdicts and evidence ids are passed on. Its sentences are not, since they can reveal health.
        let told = |id: &TaskId| {
            let other = self.tasks.get(id).filter(|other| !other.asks_model(world.bundle))?;
            let mut result = other.result.clone()?;
            result.findings.iter_mut().for_each(|finding| finding.says.clear());
            let may_tell = || {
                Some(world.bundle.may_tell(
                    self.person(world)?,
                    world.bundle.agents.get(&other.spec.agent)?,
                    agent,
                ))
            };
            if !result.data.is_empty() && may_tell() != Some(true) {
                result.data.clear();
            }
            Some((id.name().to_owned(), result))
        };
        let peer = |name: &String| {
            let spec = &self.tasks.get(&task.spec.parent.as_ref()?.child(name))?.spec;
            Some((name.clone(), (spec.id.clone(), spec.agent.clone())))
        };
        let reply = |letter: &Letter| {
            let response = letter
                .response
                .and_then(|number| self.letter(number))
                .map(|response| Ok(response.message.body.clone()));
            let outcome =
                response.or(letter.dead.as_ref().map(|why| Err(Phrase::new(format!("dead.{why}")))))?;
            Some((letter.message.envelope.idempotency_key.clone(), outcome))
        };
        Some(Brief {
            task: task.spec.id.clone(),
            agent: agent.id.clone(),
            plan: self.origin.plan.clone(),
            subject: self.origin.subject.clone(),
            input: task.spec.input.clone().into(),
            context: task.spec.context.clone(),
            now: self.check(task.check)?.started_at,
            zone: world.tenant.profile.time_zone,
            connected: world.tenant.connected(),
            readings: self
                .visible_to(task, world)
                .into_iter()
                .filter_map(|(call, fields)| call.reading(fields))
                .collect(),
            results: task
                .spec
                .after
                .iter()
                .chain(&task.children)
                .filter(|_| agent.sees_results)
                .filter_map(told)
                .collect(),
            delegated: task
                .children
                .iter()
                .map(|id| id.name().to_owned())
                .chain(task.denied.iter().cloned())
                .collect(),
            offered: task.offer().is_some(),
            peers: agent.asks.iter().filter_map(|ask| peer(&ask.to)).collect(),
            replies: task.sent.iter().rev().filter_map(|number| reply(self.letter(*number)?)).collect(),
            question: answering.and_then(|number| self.letter(number)).map(|letter| letter.message.clone()),
            stationery: self.stationery(task, answering),
        })
    }

    /// What is due from the agent that the task was for, and the one that stood in for it did not judge.
    pub(super) fn left_out_by_stand_in(
        &self,
        task: &Task,
        world: World<'_>,
    ) -> Option<Vec<(String, String)>> {
        let result = task.result.as_ref().filter(|_| task.falls_back || !task.handoffs.is_empty())?;
        let (first, _) =
            world.bundle.discover(&task.spec.task_type).ok().filter(|(it, _)| it.id != task.spec.agent)?;
        let mut brief = Brief { agent: first.id.clone(), ..self.briefing(task, None, world)? };
        // The stand-in may not have been shown the field that makes a finding due.
        let subject = self.calls_of(self.check(task.check)?).next()?;
        brief.readings.splice(..0, subject.reading(&subject.query.fields));
        let mut due = findings_due(world.bundle, &brief, world.bundle.plans.get(&self.origin.plan)?.moment);
        due.retain(|(rule, subject)| {
            !result.findings.iter().any(|it| (&it.rule, &it.subject) == (rule, subject))
        });
        Some(due)
    }

    /// The calls that a task may see: its own, then those that it is given from the read of the subject and
    /// from earlier tasks.
    pub(super) fn visible_to<'a>(&'a self, task: &'a Task, world: World<'a>) -> Vec<(&'a Call, &'a Fields)> {
        let mut visible: Vec<_> = task
            .calls
            .iter()
            .filter_map(|id| self.call(*id))
            .map(|call| (call, &call.query.fields))
            .collect();
        let (Some(agent), Some(check)) = (world.bundle.agents.get(&task.spec.agent), self.check(task.check))
        else {
            return visible;
        };
        let Some(person) = world.tenant.principal(&check.on_behalf_of) else { return visible };
        let before = self.tasks_before(task);
        for read in
            agent.reads.iter().filter(|read| read.given && !task.spec.context.contains_key(&read.name))
        {
            let query =
                Query { capability: read.capability.clone(), args: json!({}), fields: read.fields.clone() };
            if world.bundle.grant_read(person, Some(agent), query).is_none() {
                continue;
            }
            let given = self.calls_of(check).filter(|call| {
                call.query.capability == read.capability
                    && call.query.fields.covers_all(&read.fields)
                    && match &call.caller {
                        Caller::Task(reader) => {
                            before.contains(reader) && self.tasks[reader].calls.contains(&call.id)
                        }
                        other => *other == Caller::Subject,
                    }
            });
            visible.extend(given.map(|call| (call, &read.fields)));
        }
        visible
    }

    fn tasks_before<'a>(&'a self, task: &'a Task) -> BTreeSet<&'a TaskId> {
        let mut found = BTreeSet::new();
        let mut queue: Vec<_> = task.spec.after.iter().collect();
        while let Some(id) = queue.pop() {
            if let (true, Some(task)) = (found.insert(id), self.tasks.get(id)) {
                queue.extend(task.spec.after.iter().chain(&task.children));
            }
        }
        found
    }

    /// What the plan's own expressions see of a check: to begin with, its subject.
    pub(super) fn plan_scope<'a>(&self, check: &Check, world: World<'a>, plan: &'a Plan) -> Scope<'a> {
        let zone = world.tenant.profile.time_zone;
        let mut scope = Scope::new(
            &plan.library,
            &world.bundle.settings_item,
            &self.origin.subject,
            &self.origin.input,
            check.started_at,
            zone,
        )
        .at(plan.moment);
        if let Some(call) = self.calls_of(check).next() {
            call.show(&plan.subject.name, &mut scope, world);
        }
        scope
    }
}

impl Call {
    fn reading(&self, fields: &Fields) -> Option<Reading> {
        let evidence = self.evidence.as_ref()?;
        Some(Reading {
            id: self.id,
            capability: self.query.capability.clone(),
            args: self.query.args.clone(),
            source: evidence.source.as_ref().map(|source| source.name.clone()),
            answer: match &evidence.answer {
                Answer::Data(data) => Answer::Data(fields.cut(data)),
                other => other.clone(),
            },
        })
    }

    pub(super) fn show(&self, name: &str, scope: &mut Scope<'_>, world: World<'_>) {
        let capability = world.bundle.capabilities.get(&self.query.capability);
        if let (Some(reading), Some(capability)) = (self.reading(&self.query.fields), capability) {
            scope.set_reading(name, &reading, capability.origin());
        }
    }
}
