//! Asking one source: attempts, backoff, and its circuit breakers.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use aval_engine::bundle::Kind;
use aval_engine::{Answer, Bundle, CapabilityId, Cause, Evidence, Failure, Grant};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use tokio::sync::Semaphore;

use super::{Connector, Fault, Order, Reply, Route, pages};
use crate::Clock;
use crate::breaker::Breakers;

const READ_ATTEMPTS: u32 = 3;
const CALL_TIMEOUT: Duration = Duration::from_secs(5);
const FIRST_BACKOFF: Duration = Duration::from_millis(200);
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(10);
const MOST_AT_ONCE: usize = 128;

/// The time for all the pages of a list. A task's deadline is shorter, so this bounds the calls that no task makes.
const LONGEST_LISTING: Duration = Duration::from_secs(60);
const LONGEST_IMPORT: Duration = Duration::from_secs(600);

/// Shorter than the agent's timeout, so that a slow model leads to a doubt and not to a failed task.
const LONGEST_COMPLETION: Duration = Duration::from_secs(20);

fn patience(kind: Kind, order: &Order) -> Duration {
    match kind {
        _ if order.is_long => LONGEST_IMPORT,
        Kind::Model => LONGEST_COMPLETION,
        // In practice the task's deadline ends a call to a remote agent.
        Kind::Agent => LONGEST_IMPORT,
        _ => CALL_TIMEOUT,
    }
}

pub(super) struct SourceCalls {
    pub connector: Arc<dyn Connector>,
    pub breakers: Breakers<CapabilityId>,
    slots: Semaphore,
    clock: Clock,
    jitter: Mutex<StdRng>,
}

impl SourceCalls {
    pub(super) fn new(connector: Arc<dyn Connector>, clock: Clock, seed: u64) -> Self {
        Self {
            connector,
            breakers: Breakers::default(),
            slots: Semaphore::new(MOST_AT_ONCE),
            clock,
            jitter: Mutex::new(StdRng::seed_from_u64(seed)),
        }
    }

    pub(super) async fn ask(&self, bundle: &Bundle, grant: &Grant, order: Order) -> Evidence {
        let query = grant.query();
        let Some(capability) = bundle.capabilities.get(&query.capability) else {
            return Evidence::unanswered(Cause::Denied, self.clock.now());
        };
        let outcome = if order.route != Route::Direct && self.breakers.is_open(&query.capability) {
            Err(Cause::CircuitOpen.into())
        } else {
            let mutates = capability.kind == Kind::Mutation;
            let patience = patience(capability.kind, &order);
            let pages = pages::whole(|page| {
                self.page(bundle, grant, Order { page, ..order.clone() }, capability.kind)
            });
            let outcome = tokio::time::timeout(patience.max(LONGEST_LISTING), pages)
                .await
                .unwrap_or_else(|_| Err(Cause::Timeout.into()));
            // A source that defers a mutation or turns it down is working, so that does not count against its breaker.
            let sound = |fault: &Fault| {
                mutates && matches!(fault.failure.cause, Cause::Refused | Cause::Stale | Cause::Deferred)
            };
            self.breakers.record(&query.capability, outcome.as_ref().err().is_none_or(sound));
            outcome
        };
        let (answer, Reply { revision, as_of, used, .. }) = match outcome {
            Ok(reply) => {
                (reply.body.as_ref().map_or(Answer::NotFound, |body| capability.screen(query, body)), reply)
            }
            Err(Fault { failure, used, .. }) => {
                (Answer::Failed(failure), Reply { used: used.map(|used| *used), ..Reply::default() })
            }
        };
        tracing::debug!(capability = %query.capability, failure = ?answer.failure(), "call");
        Evidence {
            source: Some(self.connector.source()),
            at: self.clock.now(),
            revision,
            as_of,
            second_opinion: None,
            used,
            answer,
        }
    }

    /// Reads one page, and tries again after a transient fault. A mutation is never retried here: the engine
    /// decides that, once it has read back.
    async fn page(&self, bundle: &Bundle, grant: &Grant, order: Order, kind: Kind) -> Result<Reply, Fault> {
        let (mut attempt, mutates) = (1, kind == Kind::Mutation);
        loop {
            // A mutation must leave now, while its grant is good, so it does not queue.
            let slot = if mutates { None } else { Some(self.slots.acquire().await) };
            let outcome =
                tokio::time::timeout(patience(kind, &order), self.connector.call(bundle, grant, &order))
                    .await;
            drop(slot);
            let Fault { failure, retry_after, used } = match outcome {
                Ok(Ok(reply)) => return Ok(reply),
                Ok(Err(fault)) => fault,
                Err(_) => Cause::Timeout.into(),
            };
            if !matches!(failure.cause, Cause::Unavailable | Cause::Timeout)
                || attempt == READ_ATTEMPTS
                || kind.is_outside()
            {
                return Err(Fault { failure, retry_after, used });
            }
            if retry_after > Some(LONGEST_RETRY_AFTER) {
                return Err(Failure { cause: Cause::Busy, ..failure }.into());
            }
            // For a mutation, this gives a request still on its way time to land before it is read back.
            tokio::time::sleep(self.backoff(attempt).max(retry_after.unwrap_or_default())).await;
            if mutates {
                return Err(failure.into());
            }
            attempt += 1;
        }
    }

    fn backoff(&self, attempt: u32) -> Duration {
        let jitter = self.jitter.lock().unwrap_or_else(PoisonError::into_inner).random_range(0.5..1.0);
        (FIRST_BACKOFF * 2_u32.pow(attempt - 1)).mul_f64(jitter)
    }
}
