//! What the gateway asks of a system that answers capabilities.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use aval_engine::execution::{Call, Reach, Referral};
use aval_engine::{Answer, Bundle, Charge, Execution, Failure, Grant, Instant, Query, Source, UserId};
use chrono::TimeDelta;
use opentelemetry::TraceId;
use serde_json::Value;

#[async_trait]
pub trait Connector: Send + Sync {
    fn source(&self) -> Source;

    /// One attempt at one page.
    async fn call(&self, bundle: &Bundle, grant: &Grant, order: &Order) -> Result<Reply, Fault>;

    /// Of the built-in source: adds to another source's records the fields that it keeps for them.
    async fn supplement(&self, _: &Bundle, _: &Query, _records: &mut Value) -> Result<(), Failure> {
        Ok(())
    }
}

/// Takes every mutation in place of the sources, and shows it in what they answer afterwards.
pub trait Overlay: Send + Sync {
    fn take(&self, query: &Query) -> Answer;
    fn cover(&self, query: &Query, answer: Answer) -> Answer;
}

/// What goes with a call, beside its arguments.
#[derive(Clone, Default)]
pub struct Order {
    pub route: Route,
    /// The same for all of an execution's calls.
    pub trace: Option<TraceId>,
    /// The address of the page that is wanted, if not the first.
    pub page: Option<String>,
    /// How long to wait before asking.
    pub pause: Option<TimeDelta>,
    /// For a mutation: the same for each attempt.
    pub idempotency_key: Option<String>,
    /// For a person's own change: its key is a form's, under which no other content may be saved.
    pub once: bool,
    /// For a mutation: the reads that it rests on, from the source that it goes to.
    pub grounds: Vec<Ground>,
    /// For a person's own change: who they are, and any file that goes with it, in the connector's own form.
    pub by: Option<UserId>,
    pub file: Option<Arc<dyn std::any::Any + Send + Sync>>,
    /// The change may take minutes, as an import does.
    pub is_long: bool,
    /// For a remote agent.
    pub referral: Option<Referral>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Route {
    #[default]
    Usual,
    Fallback,
    /// To the primary source alone, even with its circuit open: for a mutation, and for reading it back.
    Direct,
}

#[derive(Clone)]
pub struct Ground {
    pub query: Query,
    pub revision: String,
    /// For a list of other subjects: the ids that were in it, and which subjects matter to the mutation.
    pub others: Option<(Vec<String>, Arc<Reach>)>,
}

impl Ground {
    /// The reads of the execution's latest check, from sources that can tell whether they still hold. With no
    /// `reach`, any change to any of them matters.
    pub fn all_of(execution: &Execution, reach: Option<Reach>) -> Vec<Self> {
        let reach = reach.map(Arc::new);
        let ground = |read: &Call| {
            let evidence = read.evidence.as_ref()?;
            let ids = || {
                evidence
                    .answer
                    .data()?
                    .as_array()?
                    .iter()
                    .map(|it| it["id"].as_str().map(str::to_owned))
                    .collect::<Option<_>>()
            };
            let reach = reach.clone().filter(|reach| reach.sifts(&read.query.capability));
            let others = reach.and_then(|reach| Some((ids()?, reach)));
            Some(Self { query: read.query.clone(), revision: evidence.revision.clone()?, others })
        };
        execution.grounds().filter_map(ground).collect()
    }
}

/// A source's reply before it is screened. It goes no further than the gateway.
#[derive(Default)]
pub struct Reply {
    /// None if the source has no such record.
    pub body: Option<Value>,
    pub paging: Paging,
    pub revision: Option<String>,
    pub as_of: Option<Instant>,
    pub size_bytes: usize,
    pub used: Option<Charge>,
}

/// What a page says of the rest of its list.
#[derive(Default)]
pub struct Paging {
    /// The address of the page after this one.
    pub next: Option<String>,
    /// Whether `next` was worked out by counting, so that there may be no such page.
    pub is_counted: bool,
    /// How many records the whole list has.
    pub total: Option<usize>,
    /// It has at least this many, by a figure that may count only this page.
    pub fewest: usize,
    /// Whether the page is declared to be only a part.
    pub is_partial: bool,
}

#[derive(Debug)]
pub struct Fault {
    pub failure: Failure,
    pub retry_after: Option<Duration>,
    pub used: Option<Box<Charge>>,
}

impl<T: Into<Failure>> From<T> for Fault {
    fn from(failure: T) -> Self {
        Self { failure: failure.into(), retry_after: None, used: None }
    }
}
