//! A preview is a check that is in no journal: the same engine, agents, policies and gateway, for showing what the rules
//! make of the records just now. It only makes free reads, and nothing can be signed on it.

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

/// Any number of previews at one moment. No question is put to a source twice.
pub struct Previews<'a> {
    gateway: &'a Gateway,
    tenant: &'a Tenant,
    bundle: &'a Bundle,
    by: &'a UserId,
    now: Instant,
    asked: Mutex<BTreeMap<String, Arc<OnceCell<Evidence>>>>,
}

impl<'a> Previews<'a> {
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
            let answers = calls.into_iter().map(async |(id, grant)| (id, self.answer(grant, assumed).await));
            for (id, evidence) in join_all(answers.collect::<Vec<_>>()).await {
                check.answer(id, evidence);
            }
        }
        Some(check.execution)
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
