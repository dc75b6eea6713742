//! What is checked before the register records an entry or a lock.

use std::sync::Arc;

use aval_engine::bundle::Moment;
use aval_engine::{Cause, Phrase, Query};
use aval_protocol::{Changed, Direction, EmployeeStatus, RecordChange};
use aval_register::Enclosed;
use aval_runtime::Order;
use chrono::TimeDelta;
use futures::future::join_all;
use serde_json::Value;

use super::reads::BRIEF_PATIENCE;
use super::watch::Round;
use super::{Caller, Reads};
use crate::problem::{Outcome, Problem};

/// A crew goes in together, and each entry changes what the others' checks read.
const ENTRY_ATTEMPTS: usize = 12;

impl Reads<'_> {
    pub(super) async fn change_job(
        &self,
        caller: &Caller,
        (change, query): (&RecordChange, &Query),
        (enclosed, order): (Enclosed, Order),
    ) -> Outcome<Changed> {
        let (id, people) = change.at_the_job().unwrap_or_default();
        let (id, own) = (id.trim(), self.site.own_reads(self.language).await?);
        let names = people.iter().map(|id| tokio::time::timeout(BRIEF_PATIENCE, own.name_of(id.trim())));
        let names = join_all(names.collect::<Vec<_>>()).await;
        let enclosed = Enclosed { names: names.into_iter().flatten().flatten().collect(), ..enclosed };
        let permit = match change {
            RecordChange::RecordEntry { direction: Direction::In, found: None | Some(false), .. } => {
                return self.enter(caller, (id, query), (enclosed, order)).await;
            }
            // Who is inside must be recorded even while the permit's source does not answer.
            RecordChange::RecordEntry { .. } => {
                let read = tokio::time::timeout(BRIEF_PATIENCE, self.permit_if_answered(id)).await;
                read.unwrap_or(Ok(Value::Null))?
            }
            RecordChange::RecordLock { employee_id, on: false, .. } => {
                let owner = own.brief(employee_id.trim()).await?;
                if owner.is_some_and(|it| it.status != Some(EmployeeStatus::Active)) {
                    return Err(Problem::refused(Phrase::new("no.ownerAway")));
                }
                self.permit_as_it_is(id).await?
            }
            _ => self.permit_as_it_is(id).await?,
        };
        let file = Some(Arc::new(Enclosed { permit, ..enclosed }) as _);
        self.made(self.send(caller, query.clone(), false, Order { file, ..order }).await)
    }

    /// The permit must be clear, and pass the rules of an entry. The register records it only while nothing that those
    /// read has changed, and itself says what is wrong with a permit that is not accepted.
    async fn enter(
        &self,
        caller: &Caller,
        (id, query): (&str, &Query),
        (enclosed, order): (Enclosed, Order),
    ) -> Outcome<Changed> {
        self.require_no_halt()?;
        for _ in 0..ENTRY_ATTEMPTS {
            let own = Reads { is_discreet: self.is_limited(), ..self.site.own_reads(self.language).await? };
            let judge = own.judge(None, TimeDelta::zero()).await?;
            let (_, in_force) = Box::pin(judge.afresh(id, Moment::InForce)).await?;
            let (_, at_entry) = Box::pin(judge.afresh(id, Moment::Entry)).await?;
            let mut bars = own.standing(&in_force, &own.charges(id, &in_force).await?).problems;
            if bars.is_empty() {
                bars = own.what_fails(&at_entry);
            }
            if in_force.permit.is_null() {
                self.permit_as_it_is(id).await?;
            }
            if !bars.is_empty() && in_force.permit["status"].as_str().is_none_or(|it| it == "ACCEPTED") {
                // Time alone may have brought this about, with nobody watching.
                self.site.watch_round(Round::Patient, Some(id), self.language).await?;
                return Err(Problem::refused(Phrase::new("no.entry").with("why", bars.join(" "))));
            }
            let file = Some(Arc::new(Enclosed { permit: in_force.permit, ..enclosed.clone() }) as _);
            let grounds = in_force.grounds.into_iter().chain(at_entry.grounds).collect();
            let order = Order { file, grounds, once: order.once, ..Order::default() };
            let answer = self.send(caller, query.clone(), true, order).await;
            if answer.failure().is_none_or(|failure| failure.cause != Cause::Stale) {
                return self.made(answer);
            }
        }
        Err(Problem::refused(Phrase::new("no.changed")))
    }
}
