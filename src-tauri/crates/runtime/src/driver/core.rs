//! The driver's loop. A turn takes every input that is ready and commits their events together.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use aval_engine::execution::{Event, Holder, Input, World};
use aval_engine::tenant::{self, Refusal};
use aval_engine::{
    AgentId, Bundle, Evidence, EvidenceId, Execution, ExecutionId, ExecutionState, Grant, Instant, Tenant,
};
use tokio::sync::{mpsc, watch};
use tokio::task::{AbortHandle, JoinError, JoinSet};

use super::bundles::Bundles;
use super::claims::Sharing;
use super::spans::Spans;
use super::throttle::Throttle;
use super::time::Time;
use super::{Command, DriverError, Parts, Refused, Reply, Shared};
use crate::StoreError;
use crate::breaker::Breakers;
use crate::store::ExecutionRow;

const MOST_INPUTS_PER_TURN: usize = 512;

/// The longest sleep between turns, so that deadlines are noticed soon after a machine wakes from suspension.
const LONGEST_NAP: Duration = Duration::from_secs(10);

pub(super) type Answered = (ExecutionId, EvidenceId, Evidence);

/// A reply that waits for the commit, and is told how it went.
type HeldReply = Box<dyn FnOnce(Result<(), DriverError>) + Send + Sync>;

/// An execution in memory.
pub(super) struct Running {
    pub execution: Execution,
    pub bundle: Arc<Bundle>,
    /// The numbers of the execution's first and last entries, or zeros before it has any.
    pub span: (u64, u64),
    pub uncommitted: Vec<Event>,
    pub in_flight: BTreeMap<EvidenceId, AbortHandle>,
    pub wake_at: Option<Instant>,
    pub spans: Spans,
    /// Callers who wait for the execution. Each is answered after the next commit, or with `true` once the
    /// execution stops running.
    pub waiters: Vec<(bool, Reply<Execution>)>,
}

pub(super) struct Core {
    pub parts: Parts,
    pub bundles: Bundles,
    /// Never earlier than the journal's last entry.
    pub now: Instant,
    pub time: Time,
    pub throttle: Throttle,
    pub agent_breakers: Arc<Breakers<AgentId>>,
    pub tenant: Arc<Tenant>,
    pub running: BTreeMap<ExecutionId, Running>,
    pub holders: BTreeMap<ExecutionId, Holder>,
    pub locks_changed: bool,
    pub touched: BTreeSet<ExecutionId>,
    pub calls: JoinSet<Answered>,
    /// Granted calls that Aval answers itself.
    pub local_calls: BTreeMap<(ExecutionId, EvidenceId), Grant>,
    pub tenant_events: Vec<tenant::Event>,
    pub refusals: Vec<Refused>,
    pub replies: Vec<HeldReply>,
    pub settlers: Vec<Reply<()>>,
    pub tenant_seq: u64,
    pub publish: watch::Sender<Arc<Tenant>>,
    /// None if no other process writes to the store.
    pub sharing: Option<Sharing>,
}

impl Core {
    pub(super) async fn recover(shared: Shared) -> Result<Self, StoreError> {
        let Shared { parts, bundles, agent_breakers, tenant: publish } = shared;
        let signer = parts.store.is_shared().then(|| parts.store.signer());
        let read = parts.store.reader().read(move |db| {
            let seen = signer.map(|key| db.signed_head(&key)).transpose()?;
            // If they cannot be proved, that stops releases. The site must still open, or nobody could mend it.
            let live = match db.live_executions() {
                Err(StoreError::Damaged(_)) => Vec::new(),
                live => live?,
            };
            Ok((db.tenant()?, db.last_header()?, live, seen))
        });
        let ((tenant, tenant_seq), last, live, seen) = read.await?;
        let sharing = seen
            .map(|seen| parts.store.decision_lock().map(|decision_lock| Sharing::new(decision_lock, seen)))
            .transpose()?;
        let tenant = Arc::new(tenant);
        publish.send_replace(Arc::clone(&tenant));
        let now = last.map_or(Instant::MIN_UTC, |header| header.at);
        let mut core = Self {
            now,
            time: Time::resuming(parts.clock, now),
            throttle: Throttle::default(),
            agent_breakers,
            parts,
            bundles,
            tenant,
            running: BTreeMap::new(),
            holders: BTreeMap::new(),
            locks_changed: false,
            touched: BTreeSet::new(),
            calls: JoinSet::new(),
            local_calls: BTreeMap::new(),
            tenant_events: Vec::new(),
            refusals: Vec::new(),
            replies: Vec::new(),
            settlers: Vec::new(),
            tenant_seq,
            publish,
            sharing,
        };
        core.read_clock();
        // Every lock must be known before anything is decided.
        core.load_all(&live).await?;
        core.heed_disproof();
        core.take_up(&live);
        Ok(core)
    }

    /// Recovers these executions. In a shared store that is left to whoever claims each one, since another
    /// process may be running it.
    pub(super) fn take_up(&mut self, rows: &[ExecutionRow]) {
        if self.sharing.is_none() {
            rows.iter().for_each(|row| self.inform(&row.id, Input::Recovered));
        }
    }

    pub(super) fn keep_only(&mut self, rows: &[ExecutionRow]) {
        let listed: BTreeSet<_> = rows.iter().map(|row| &row.id).collect();
        self.running.retain(|id, _| listed.contains(id));
        self.holders.retain(|id, _| listed.contains(id));
    }

    /// Loads these executions. A damaged one may have held locks, so it stops every release.
    pub(super) async fn load_all(&mut self, rows: &[ExecutionRow]) -> Result<(), StoreError> {
        for row in rows {
            match self.load(&row.id).await {
                Err(StoreError::Damaged(flaw)) if self.tenant.store_failed.is_none() => {
                    self.change_tenant(tenant::Event::StoreFailed { flaw })
                }
                Ok(_) | Err(StoreError::Damaged(_)) => {}
                Err(other) => return Err(other),
            }
        }
        Ok(())
    }

    /// Brings an execution into memory, and says whether it exists.
    pub(super) async fn load(&mut self, id: &ExecutionId) -> Result<bool, StoreError> {
        if !self.running.contains_key(id) {
            let wanted = id.clone();
            let Some((execution, history)) =
                self.parts.store.reader().read(move |db| db.execution(&wanted)).await?
            else {
                return Ok(false);
            };
            let bundle = self.bundles.get(execution.origin.bundle).await?;
            self.adopt(execution, bundle, history.span(), Vec::new());
        }
        Ok(true)
    }

    pub(super) fn adopt(
        &mut self,
        execution: Execution,
        bundle: Arc<Bundle>,
        span: (u64, u64),
        uncommitted: Vec<Event>,
    ) {
        let id = execution.origin.id.clone();
        self.holders.extend(execution.holder().map(|holder| (id.clone(), holder)));
        self.touched.insert(id.clone());
        self.running.insert(
            id,
            Running {
                execution,
                bundle,
                span,
                uncommitted,
                in_flight: BTreeMap::new(),
                wake_at: None,
                spans: Spans::default(),
                waiters: Vec::new(),
            },
        );
    }

    pub(super) fn world<'a>(&'a self, bundle: &'a Bundle) -> World<'a> {
        World { now: self.now, tenant: &self.tenant, bundle, holders: &self.holders }
    }

    pub(super) fn decide(&mut self, id: &ExecutionId, input: Input) -> Result<(), Refusal> {
        let running = self.running.get_mut(id).ok_or(Refusal::NotFound)?;
        let world =
            World { now: self.now, tenant: &self.tenant, bundle: &running.bundle, holders: &self.holders };
        let events = running.execution.decide(input, world)?;
        running.spans.follow(&running.execution, &events);
        running.uncommitted.extend(events);
        self.note_locks(id);
        Ok(())
    }

    /// Updates the holders of locks. Call it after any change to that execution.
    pub(super) fn note_locks(&mut self, id: &ExecutionId) {
        let holder = self.running.get(id).and_then(|running| running.execution.holder());
        if holder.as_ref() != self.holders.get(id) {
            self.locks_changed = true;
            self.holders.remove(id);
            self.holders.extend(holder.map(|holder| (id.clone(), holder)));
        }
        self.touched.insert(id.clone());
    }

    /// Decides an input that comes from no person, so a refusal is dropped.
    pub(super) fn inform(&mut self, id: &ExecutionId, input: Input) {
        _ = self.decide(id, input);
    }

    pub(super) fn read_clock(&mut self) {
        let (now, behind) = self.time.read();
        self.now = now;
        if let Some(clock) = behind.filter(|_| self.tenant.clock_behind.is_none()) {
            self.change_tenant(tenant::Event::ClockFellBehind { clock });
        }
    }

    /// Stops releases if a read has met a row that is not as it was written.
    pub(super) fn heed_disproof(&mut self) {
        let mut found = None;
        self.parts.store.disproofs().send_if_modified(|flaw| {
            found = flaw.take();
            false
        });
        if let Some(flaw) = found.filter(|_| self.tenant.store_failed.is_none()) {
            self.change_tenant(tenant::Event::StoreFailed { flaw });
        }
    }

    pub(super) fn change_tenant(&mut self, event: tenant::Event) {
        Arc::make_mut(&mut self.tenant).apply(self.now, &event);
        self.tenant_events.push(event);
    }

    /// The executions that are running, or have events to commit.
    pub(super) fn unsettled(&self) -> Vec<ExecutionId> {
        let busy = |running: &Running| {
            running.execution.state() == ExecutionState::Running || !running.uncommitted.is_empty()
        };
        self.running.iter().filter(|(_, running)| busy(running)).map(|(id, _)| id.clone()).collect()
    }

    /// Returns when the driver's handle is gone, or the store fails. `command` is the next to be obeyed.
    pub(super) async fn run(
        &mut self,
        command: &mut Option<Command>,
        inbox: &mut mpsc::Receiver<Command>,
    ) -> Result<(), StoreError> {
        let (mut answer, mut head) = (None, self.parts.store.head());
        let mut disproofs = self.parts.store.disproofs().subscribe();
        loop {
            self.take_decision_lock().await?;
            self.commit_what_is_left().await?;
            self.read_clock();
            self.heed_disproof();
            // The journal must show whether a vote came before a change of roles or after it. So such a change
            // opens its turn, and its entry is the turn's first.
            if let Some(change) = command.take_if(|command| command.changes_tenant()) {
                self.obey(change).await;
            }
            let due =
                self.running.iter().filter(|(_, running)| running.wake_at.is_some_and(|at| at <= self.now));
            for id in due.map(|(id, _)| id.clone()).collect::<Vec<_>>() {
                self.inform(&id, Input::Tick);
            }
            for _ in 0..MOST_INPUTS_PER_TURN {
                if let Some(answer) = answer.take().or_else(|| self.calls.try_join_next()) {
                    self.answered(answer)?;
                } else if let Some(next) = command.take().or_else(|| inbox.try_recv().ok()) {
                    if next.changes_tenant() {
                        *command = Some(next);
                        break;
                    }
                    self.obey(next).await;
                } else {
                    break;
                }
            }
            while let Some(((id, call), grant)) = self.local_calls.pop_first() {
                self.answer_locally(id, call, grant).await?;
            }
            self.end_turn().await?;
            self.commit_what_is_left().await?;
            self.give_up_decision_lock().await?;

            while command.is_none()
                && answer.is_none()
                && self.touched.is_empty()
                && self.local_calls.is_empty()
                && self.tenant_events.is_empty()
            {
                let seen = self.sharing.as_ref().map_or(u64::MAX, |sharing| sharing.seen.seq);
                let grown = async { _ = head.wait_for(|head| head.seq > seen).await };
                let wake_at = self.running.values().filter_map(|running| running.wake_at).min();
                let nap =
                    wake_at.map(|at| (at - self.time.read().0).to_std().unwrap_or_default().min(LONGEST_NAP));
                tokio::select! {
                    biased;
                    Some(joined) = self.calls.join_next() => answer = Some(joined),
                    received = inbox.recv() => match received {
                        Some(received) => *command = Some(received),
                        None => return Ok(()),
                    },
                    Ok(()) = disproofs.changed() => break,
                    () = tokio::time::sleep(nap.unwrap_or_default()), if nap.is_some() => break,
                    () = grown, if self.awaits_others() => {
                        if self.has_claims() {
                            break;
                        }
                        // This process has nothing to decide, so it catches up without taking the decision lock.
                        self.catch_up().await?;
                        let touched = std::mem::take(&mut self.touched);
                        self.finish_turn(touched);
                    }
                }
            }
        }
    }

    fn answered(&mut self, answer: Result<Answered, JoinError>) -> Result<(), StoreError> {
        match answer {
            Ok((execution, ..)) if !self.runs(&execution) => {}
            Ok((execution, id, evidence)) => self.inform(&execution, Input::Answered { id, evidence }),
            Err(error) if error.is_panic() => return Err(StoreError::other(error)),
            Err(_aborted) => {}
        }
        Ok(())
    }

    pub(super) fn fail(mut self, error: &DriverError) {
        self.replies.drain(..).for_each(|reply| reply(Err(error.clone())));
        self.sharing.into_iter().for_each(|sharing| sharing.fail(error));
        self.settlers.drain(..).for_each(|reply| _ = reply.send(Err(error.clone())));
        for (_, reply) in self.running.into_values().flat_map(|running| running.waiters) {
            _ = reply.send(Err(error.clone()));
        }
    }
}
