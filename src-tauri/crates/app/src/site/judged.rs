//! What the watch keeps between rounds: its judgements, and its attempts to suspend.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use aval_engine::bundle::Moment;
use aval_engine::{Hash, Instant, Phrase, Tenant};
use aval_runtime::Ground;
use serde_json::Value;
use tokio::sync::OnceCell;

use crate::views::Told;

pub(super) struct Judgement {
    pub at: Instant,
    /// Null if it could not be read.
    pub permit: Value,
    pub findings: Vec<Told>,
    /// The check came to a conclusion.
    pub is_whole: bool,
    pub conflicts: Vec<String>,
    /// Of a release that could be signed: the hashes of the permit and of the other records that a vote binds.
    pub binds: Option<(Hash, Option<Hash>)>,
    pub names: BTreeMap<String, String>,
    /// What the rules have to tell the crew, as phrases.
    pub notices: Vec<Value>,
    /// When its oldest gas test grows too old.
    pub retest_at: Option<Instant>,
    /// Some connection was not waited for.
    pub is_cut_short: bool,
    pub tenant: Arc<Tenant>,
    pub until: Instant,
    pub is_polled: bool,
    pub grounds: Vec<Ground>,
    /// The last entry of the records at which the grounds were known to hold.
    pub held_at: AtomicU64,
}

#[derive(Default)]
pub(super) struct Judgements(Mutex<BTreeMap<(String, Moment), Arc<Judgement>>>);

impl Judgements {
    pub(super) fn all(&self) -> MutexGuard<'_, BTreeMap<(String, Moment), Arc<Judgement>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The latest attempt to suspend each permit: the permit's version, when it began, and how it ended.
#[derive(Default)]
pub(super) struct Suspensions(pub Mutex<BTreeMap<String, Attempt>>);
pub(super) type Attempt = (Value, Instant, Arc<OnceCell<Result<(), Phrase>>>);
