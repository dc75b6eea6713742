//! The only way to a capability. It takes a `Grant`, calls a connector, and screens the reply.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use async_trait::async_trait;
use aval_engine::bundle::Kind;
use aval_engine::{Answer, Bundle, Cause, Evidence, Failure, Grant, Query, Source};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use crate::Clock;

const READ_ATTEMPTS: u32 = 3;
const CALL_TIMEOUT: Duration = Duration::from_secs(5);
const FIRST_BACKOFF: Duration = Duration::from_millis(200);

/// A system that answers capabilities.
#[async_trait]
pub trait Connector: Send + Sync {
    fn source(&self) -> Source;

    async fn call(&self, grant: &Grant, order: &Order) -> Result<Reply, Fault>;
}

/// What goes with a call, beside its arguments.
#[derive(Clone, Debug, Default)]
pub struct Order {
    /// For a mutation: the same for each attempt.
    pub idempotency_key: Option<String>,
    /// For a mutation: the reads that it rests on.
    pub grounds: Vec<Ground>,
}

#[derive(Clone, Debug)]
pub struct Ground {
    pub query: Query,
    pub revision: String,
}

/// As the source gave it. It goes no further than the gateway.
pub struct Reply {
    /// None if the source has no such record.
    pub body: Option<Value>,
    pub revision: Option<String>,
}

#[derive(Debug)]
pub struct Fault {
    pub failure: Failure,
}

impl<T: Into<Failure>> From<T> for Fault {
    fn from(failure: T) -> Self {
        Self { failure: failure.into() }
    }
}

pub struct Gateway {
    connector: Arc<dyn Connector>,
    clock: Clock,
    jitter: Mutex<StdRng>,
}

impl Gateway {
    pub fn new(connector: Arc<dyn Connector>, clock: Clock, seed: u64) -> Self {
        Self { connector, clock, jitter: Mutex::new(StdRng::seed_from_u64(seed)) }
    }

    /// A read is tried again after a passing fault. A mutation never is: that is for the engine to
    /// decide, once it has read back.
    pub async fn call(&self, bundle: &Bundle, grant: Grant, order: Order) -> Evidence {
        let query = grant.query();
        let Some(capability) = bundle.capabilities.get(&query.capability) else {
            return Evidence::unanswered(Cause::Denied, self.clock.now());
        };
        let mutates = capability.kind == Kind::Mutation;
        let mut attempt = 1;
        let outcome = loop {
            let outcome = tokio::time::timeout(CALL_TIMEOUT, self.connector.call(&grant, &order)).await;
            let outcome = outcome.unwrap_or_else(|_| Err(Cause::Timeout.into()));
            let passing = outcome
                .as_ref()
                .is_err_and(|fault| matches!(fault.failure.cause, Cause::Unavailable | Cause::Timeout));
            if !passing || attempt == READ_ATTEMPTS {
                break outcome;
            }
            // For a mutation, this gives a request still on its way time to land before it is read back.
            tokio::time::sleep(self.backoff(attempt)).await;
            if mutates {
                break outcome;
            }
            attempt += 1;
        };
        let (answer, revision) = match outcome {
            Ok(Reply { body: Some(body), revision }) => (capability.screen(query, &body), revision),
            Ok(Reply { body: None, revision }) => (Answer::NotFound, revision),
            Err(fault) => (Answer::Failed(fault.failure), None),
        };
        tracing::debug!(capability = %query.capability, attempt, failure = ?answer.failure(), "call");
        Evidence { source: Some(self.connector.source()), at: self.clock.now(), revision, answer }
    }

    fn backoff(&self, attempt: u32) -> Duration {
        let jitter = self.jitter.lock().unwrap_or_else(PoisonError::into_inner).random_range(0.5..1.0);
        (FIRST_BACKOFF * 2_u32.pow(attempt - 1)).mul_f64(jitter)
    }
}
