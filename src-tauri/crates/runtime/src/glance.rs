//! A check that is in no journal: the same engine, agents, policies and gateway, for showing what the rules
//! make of the records just now. It only makes free reads, and nothing can be signed on it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use aval_engine::bundle::Kind;
use aval_engine::execution::{Input, Origin, Pending, World};
use aval_engine::{
    Answer, Bundle, Cause, Evidence, Execution, Grant, Instant, Source, Step, Tenant, UserId, rule_agent_step,
};
use futures::future::join_all;
use serde_json::json;
use tokio::sync::OnceCell;

use crate::{Gateway, Order};

/// Any number of glances at one moment. No question is put to a source twice.
pub struct Glances<'a> {
    gateway: &'a Gateway,
    tenant: &'a Tenant,
    bundle: &'a Bundle,
    by: &'a UserId,
    now: Instant,
    asked: Mutex<BTreeMap<String, Arc<OnceCell<Evidence>>>>,
}

/// The next step of each agent that can take one, and the response to one question.
pub(crate) fn agents_inputs(it: &Execution, pending: &Pending, world: World<'_>) -> Vec<Input> {
    let step = |task| {
        let step = rule_agent_step(world.bundle, &it.brief(task, world)?);
        Some(Input::Stepped { task: task.clone(), attempt: it.tasks.get(task)?.attempt, step })
    };
    let reply = |question: &usize| {
        let brief = it.brief_to_answer(*question, world)?;
        let works = world.tenant.lets_work(world.bundle.agents.get(&brief.agent)?);
        let step =
            if works { rule_agent_step(world.bundle, &brief) } else { Step::Fail("DISABLED".to_owned()) };
        Some(Input::Replied { question: *question, step })
    };
    pending.steps.iter().filter_map(step).chain(pending.questions.iter().find_map(reply)).collect()
}

impl<'a> Glances<'a> {
    pub fn new(
        gateway: &'a Gateway,
        tenant: &'a Tenant,
        bundle: &'a Bundle,
        by: &'a UserId,
        now: Instant,
    ) -> Self {
        Self { gateway, tenant, bundle, by, now, asked: Mutex::default() }
    }

    /// One check of the plan, as far as it gets without a person. Each capability in `assumed` gives that
    /// answer, whatever it is asked. None if the bundle has no such plan.
    pub async fn at(&self, plan: &str, subject: &str, assumed: &[(&str, Answer)]) -> Option<Execution> {
        let input = json!({ &self.bundle.plans.get(plan)?.subject.input: subject });
        let origin = Origin {
            id: "glance".into(),
            tenant: self.tenant.profile.id.clone(),
            plan: plan.to_owned(),
            subject: subject.to_owned(),
            bundle: self.bundle.hash,
            by: self.by.clone(),
            input,
            asked: None,
            started_from: None,
        };
        let mut world =
            World { now: self.now, tenant: self.tenant, bundle: self.bundle, holders: &BTreeMap::new() };
        let mut it = Execution::unrecorded(&origin, self.by, world)?;
        while it.concluded().is_none() && it.ending().is_none() {
            let pending = it.pending();
            let mut inputs = agents_inputs(&it, &pending, world);
            let answers =
                pending.calls.iter().map(|id| (*id, it.grant(*id, world))).map(async |(id, grant)| {
                    let evidence = match grant {
                        Ok(grant) => self.answer(grant, assumed).await,
                        Err(denied) => Evidence::unanswered(denied, self.now),
                    };
                    Input::Answered { id, evidence }
                });
            inputs.extend(join_all(answers.collect::<Vec<_>>()).await);
            if inputs.is_empty() {
                // Nobody can take over a task that nobody sees, so it runs out of time.
                let Some(later) = pending.wake_at.filter(|at| *at > world.now) else { break };
                world.now = later;
                inputs.push(Input::Tick);
            }
            inputs.into_iter().for_each(|input| _ = it.decide(input, world));
        }
        Some(it)
    }

    async fn answer(&self, grant: Grant, assumed: &[(&str, Answer)]) -> Evidence {
        let (query, unread) = (grant.query(), Evidence::unanswered(Cause::NotRead, self.now));
        if let Some((_, answer)) =
            assumed.iter().find(|(capability, _)| *capability == query.capability.as_str())
        {
            let answer =
                answer.data().map_or_else(|| answer.clone(), |data| Answer::Data(query.fields.cut(data)));
            return Evidence {
                source: Some(Source { name: "aval".to_owned(), official: true }),
                answer,
                ..unread
            };
        }
        let capability = self.bundle.capabilities.get(&query.capability);
        if !capability.is_some_and(|it| {
            matches!(it.kind, Kind::Get | Kind::Search) && it.local.is_none() && it.cost.is_free()
        }) {
            return unread;
        }
        let place = Arc::clone(
            self.asked
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .entry(json!(query).to_string())
                .or_default(),
        );
        place
            .get_or_init(|| self.gateway.call(self.tenant, self.bundle, grant, Order::default()))
            .await
            .clone()
    }
}
