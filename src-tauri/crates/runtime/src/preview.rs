//! A preview is a check that is in no journal: the same engine, agents, policies and gateway, for showing what the rules
//! make of the records just now. It changes nothing and asks no model, and nothing can be signed on it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use aval_engine::bundle::Kind;
use aval_engine::execution::{Origin, World};
use aval_engine::{Answer, Bundle, Cause, Evidence, Execution, Grant, Instant, Source, Tenant, UserId};
use futures::future::join_all;
use serde_json::json;
use tokio::sync::OnceCell;

use crate::unjournaled::Unjournaled;
use crate::{Gateway, Order};
use serde_json::Value;
use std::time::Duration;

/// Any number of previews at one moment. No question is put to a source twice.
pub struct Previews<'a> {
    gateway: &'a Gateway,
    tenant: &'a Tenant,
    bundle: &'a Bundle,
    by: &'a UserId,
    now: Instant,
    asked: Mutex<BTreeMap<String, Arc<OnceCell<Evidence>>>>,
    /// Whether remote agents, and reads that cost, are asked too.
    pub thorough: bool,
    /// How long a connection may take to answer, if not as long as it usually may.
    pub patience: Option<Duration>,
}

impl<'a> Previews<'a> {
    pub fn new(
        gateway: &'a Gateway,
        tenant: &'a Tenant,
        bundle: &'a Bundle,
        by: &'a UserId,
        now: Instant,
    ) -> Self {
        Self { gateway, tenant, bundle, by, now, asked: Mutex::default(), thorough: false, patience: None }
    }

    /// One check of the plan, as far as it gets without a person. Each capability in `assumed` gives that
    /// answer, whatever it is asked. None if the bundle has no such plan.
    pub async fn at(&self, plan: &str, subject: &str, assumed: &[(&str, Answer)]) -> Option<Execution> {
        self.with_input(plan, subject, json!({}), assumed).await
    }

    /// As `at`, for a plan whose input has more than its subject.
    pub async fn with_input(
        &self,
        plan: &str,
        subject: &str,
        mut input: Value,
        assumed: &[(&str, Answer)],
    ) -> Option<Execution> {
        input[&self.bundle.plans.get(plan)?.subject.input] = json!(subject);
        let origin = Origin {
            id: "preview".into(),
            tenant: self.tenant.profile.id.clone(),
            plan: plan.to_owned(),
            subject: subject.to_owned(),
            bundle: self.bundle.hash,
            by: self.by.clone(),
            input,
            asked: None,
            started_from: None,
        };
        let world =
            World { now: self.now, tenant: self.tenant, bundle: self.bundle, holders: &BTreeMap::new() };
        let mut check = Unjournaled::start(&origin, self.by, world)?;
        while let Some(calls) = check.next_calls() {
            let (it, world) = (&check.execution, check.world);
            let answers = calls.into_iter().map(async |(id, grant)| {
                let order = Order {
                    referral: it.call(id).and_then(|call| it.referral(call, world)),
                    ..Order::default()
                };
                (id, self.answer(grant, order, assumed).await)
            });
            let answers = join_all(answers.collect::<Vec<_>>()).await;
            for (id, evidence) in answers {
                check.answer(id, evidence);
            }
        }
        Some(check.execution)
    }

    async fn answer(&self, grant: Grant, order: Order, assumed: &[(&str, Answer)]) -> Evidence {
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
            let is_read = it.reads_records();
            if self.thorough { is_read || it.kind == Kind::Agent } else { is_read && it.cost.is_free() }
        }) {
            return unread;
        }
        // A remote agent's answer is about its own task, so it is not shared.
        if order.referral.is_some() {
            return self.call(grant, order).await;
        }
        let place = Arc::clone(
            self.asked
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .entry(json!(query).to_string())
                .or_default(),
        );
        place.get_or_init(|| self.call(grant, order)).await.clone()
    }

    async fn call(&self, grant: Grant, order: Order) -> Evidence {
        let connection =
            self.tenant.connections.iter().find(|it| it.capabilities.contains(&grant.query().capability));
        let call = self.gateway.call(self.tenant, self.bundle, grant, order);
        let Some((patience, connection)) = self.patience.zip(connection) else { return call.await };
        let silent = |_| Evidence {
            source: Some(connection.source()),
            ..Evidence::unanswered(Cause::Timeout, self.now)
        };
        tokio::time::timeout(patience, call).await.unwrap_or_else(silent)
    }
}
