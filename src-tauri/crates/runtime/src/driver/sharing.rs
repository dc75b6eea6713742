//! Driving a tenant together with other processes. What each has in memory is only a copy of the journal. For each
//! turn it takes the decision lock, catches up, and then decides as it would alone, so locks and limits hold across all of
//! them. Any of them takes people's commands, but an execution's agents and calls run only where it has been claimed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use aval_engine::execution::{Event, Input, Phase};
use aval_engine::{Execution, ExecutionId, ExecutionState, Instant, tenant};
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use super::core::Core;
use super::throttle::Throttle;
use super::time::Time;
use super::{Reply, Rest};
use crate::store::{History, Stream};
use crate::{StoreError, keys};

/// A check that has waited longer for a worker starts again, since its clock and its deadlines began with it.
const FRESH_FOR: TimeDelta = TimeDelta::seconds(5);

/// State that is not in the journal, and is stored with the decision lock. If it is lost, limits start
/// afresh, as after a restart.
#[derive(Default, Serialize, Deserialize)]
struct Notes {
    throttle: Throttle,
    runners: BTreeMap<ExecutionId, u64>,
}

/// Why the execution needs no worker now, if so. Waiting for a lock counts, or waiting executions could fill
/// every worker and keep the lock's holder from running.
fn rest(it: &Execution) -> Option<Rest> {
    let pending = it.pending();
    let idle = pending.steps.is_empty() && pending.calls.is_empty() && pending.questions.is_empty();
    let waits = it.state() != ExecutionState::Running || it.phase == Phase::Locking;
    if it.is_live() { (idle && waits).then_some(Rest::Waiting(pending.wake_at)) } else { Some(Rest::Over) }
}

impl Core {
    /// Whether this process runs the execution's agents, calls and timers.
    pub(super) fn runs(&self, id: &ExecutionId) -> bool {
        self.sharing.as_ref().is_none_or(|sharing| sharing.claims.contains_key(id))
    }

    /// Whether someone here waits for what another process will write.
    pub(super) fn awaits_others(&self) -> bool {
        self.running.iter().any(|(id, running)| !running.waiters.is_empty() && !self.runs(id))
    }

    pub(super) async fn take_decision_lock(&mut self) -> Result<(), StoreError> {
        let Some(sharing) = &self.sharing else { return Ok(()) };
        let notes = sharing.decision_lock.take().await?;
        self.catch_up().await?;
        let Some(sharing) = &mut self.sharing else { return Ok(()) };
        let Notes { mut throttle, mut runners } = serde_json::from_str(&notes).unwrap_or_default();
        // A process may have died between ending an execution and freeing its slots in the throttle.
        throttle.keep_only(|id| self.running.contains_key(id));
        runners.retain(|id, _| self.running.contains_key(id));
        let lost = sharing.claims.extract_if(.., |id, (number, _)| {
            self.running.get(id).is_none_or(|it| it.execution.is_live()) && runners.get(id) != Some(number)
        });
        self.touched.extend(lost.map(|(id, _)| id));
        (self.throttle, sharing.runners, sharing.notes) = (throttle, runners, notes);
        Ok(())
    }

    /// Call it only once all that was decided has been committed.
    pub(super) async fn give_up_decision_lock(&mut self) -> Result<(), StoreError> {
        let Some(sharing) = &mut self.sharing else { return Ok(()) };
        let (throttle, runners) = (std::mem::take(&mut self.throttle), std::mem::take(&mut sharing.runners));
        let notes = serde_json::to_string(&Notes { throttle, runners })?;
        sharing.decision_lock.give_up((notes != sharing.notes).then_some(notes)).await
    }

    /// Reads what other processes have written. Any damage is journaled, since a fresh read of the store
    /// would no longer show it.
    pub(super) async fn catch_up(&mut self) -> Result<(), StoreError> {
        let caught = self.read_growth().await;
        if let (Err(StoreError::Damaged(flaw)), now) = (&caught, self.now) {
            let flaw = flaw.clone();
            self.parts.store.write(move |tx| tx.doubt(now, flaw)).await?;
        }
        caught
    }

    async fn read_growth(&mut self) -> Result<(), StoreError> {
        let Some(sharing) = &mut self.sharing else { return Ok(()) };
        let (key, seen) = (self.parts.store.signer(), sharing.seen);
        let known: BTreeMap<_, _> = self.running.iter().map(|(id, it)| (id.clone(), it.span.1)).collect();
        let tenant_seq = self.tenant_seq;
        let read = self.parts.store.reader().read(move |db| {
            let growth = db.growth(&key, seen)?;
            let moved = growth.streams.contains(&Stream::Tenant);
            let tenant = moved.then(|| db.tenant()).transpose()?;
            let news =
                moved.then(|| db.since(&Stream::Tenant, tenant_seq)).transpose()?.map(History::into_events);
            let has = |kind: fn(&tenant::Event) -> bool| news.iter().flatten().any(|(_, event)| kind(event));
            let clock_set = has(|event| matches!(event, tenant::Event::ClockAccepted { .. }));
            // The query tables were rebuilt, so they now list any live execution that was hidden, and no damaged one.
            let rebuilt = has(|event| matches!(event, tenant::Event::StoreAccepted { .. }));
            let (mut added, mut unknown, mut new) = (Vec::new(), BTreeSet::new(), Vec::new());
            for stream in &growth.streams {
                let Stream::Execution(id) = stream else { continue };
                match known.get(id) {
                    Some(last) => added.push((id.clone(), db.since::<Event>(stream, *last)?)),
                    None => _ = unknown.insert(id),
                }
            }
            let live = if rebuilt || !unknown.is_empty() { db.live_executions()? } else { Vec::new() };
            for row in live
                .iter()
                .filter(|row| unknown.contains(&row.id) || (rebuilt && !known.contains_key(&row.id)))
            {
                new.extend(db.execution(&row.id)?.map(|(execution, history)| (execution, history.span())));
            }
            Ok((growth, tenant, added, new, rebuilt.then_some(live), clock_set))
        });
        let (growth, tenant, added, new, rebuilt, clock_set) = read.await?;
        sharing.seen = growth.head;
        if clock_set {
            self.time = Time::resuming(self.parts.clock, Instant::MIN_UTC);
        }
        growth.at.into_iter().for_each(|at| self.time.not_before(at));
        if let Some((mut tenant, seq)) = tenant {
            self.publish.send_replace(Arc::new(tenant.clone()));
            self.tenant_events.iter().for_each(|event| tenant.apply(self.now, event));
            (self.tenant, self.tenant_seq) = (Arc::new(tenant), seq);
        }
        rebuilt.iter().for_each(|live| self.keep_only(live));
        for (id, history) in added {
            let Some(running) = self.running.get_mut(&id) else { continue };
            history.events().for_each(|(at, event)| running.execution.apply(at, event));
            running.span.1 = running.span.1.max(history.span().1);
            self.note_locks(&id);
        }
        for (execution, span) in new {
            let bundle = self.bundles.get(execution.origin.bundle).await?;
            self.adopt(execution, bundle, span, Vec::new());
        }
        Ok(())
    }

    /// Claims the execution for this process, until it needs no worker.
    pub(super) async fn claim(&mut self, id: ExecutionId, reply: Reply<Rest>) {
        let number = async {
            let number = u64::from_le_bytes(keys::random().map_err(StoreError::other)?);
            self.load(&id).await.map(|_| number)
        };
        let (number, running, sharing) = match (number.await, self.running.get_mut(&id), &mut self.sharing) {
            (Ok(number), Some(running), Some(sharing)) => (number, running, sharing),
            (outcome, ..) => return drop(reply.send(outcome.map(|_| Rest::Over).map_err(Into::into))),
        };
        sharing.claims.insert(id.clone(), (number, reply));
        std::mem::take(&mut running.in_flight).values().for_each(|call| call.abort());
        // The execution is recovered as after a crash if an earlier claim never ended, if a mutation may have
        // been sent, or if it has waited too long for a worker.
        let interrupted = sharing.runners.insert(id.clone(), number).is_some()
            || running.execution.intent.is_some()
            || self.now - running.execution.updated_at > FRESH_FOR;
        if interrupted {
            self.inform(&id, Input::Recovered);
        }
        self.inform(&id, Input::Tick);
    }

    /// Ends this process's claim, if the execution needs no worker and all its events are committed.
    pub(super) fn let_rest(&mut self, id: &ExecutionId) {
        let Some(sharing) = self.sharing.as_mut().filter(|it| it.claims.contains_key(id)) else { return };
        let running = self.running.get_mut(id);
        let rest = running.as_ref().map_or(Some(Rest::Over), |running| {
            rest(&running.execution).filter(|_| running.uncommitted.is_empty())
        });
        if let Some(rest) = rest
            && let Some((_, reply)) = sharing.claims.remove(id)
        {
            sharing.runners.remove(id);
            running.into_iter().for_each(|running| running.wake_at = None);
            _ = reply.send(Ok(rest));
        }
    }

    pub(super) fn has_claims(&self) -> bool {
        self.sharing.as_ref().is_none_or(|sharing| !sharing.claims.is_empty())
    }
}
