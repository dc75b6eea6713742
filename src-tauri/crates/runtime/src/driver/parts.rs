//! What a driver works with.

use std::sync::Arc;

use aval_engine::{AgentId, Brief, Bundle, Step, Tenant};
use tokio::sync::watch;

use super::Bundles;
use crate::breaker::Breakers;
use crate::{Clock, Gateway, Store};

/// Runs one step of whichever agent a brief is for. Steps of different executions run at once, in no set order.
pub type AgentHost = Arc<dyn Fn(&Bundle, &Brief) -> Step + Send + Sync>;

#[derive(Clone)]
pub struct Parts {
    pub store: Store,
    pub gateway: Arc<Gateway>,
    pub clock: Clock,
    pub agents: AgentHost,
}

/// The parts of a driver that are kept when it recovers from a failure of the store.
#[derive(Clone)]
pub(super) struct Shared {
    pub parts: Parts,
    pub bundles: Bundles,
    pub agent_breakers: Arc<Breakers<AgentId>>,
    pub tenant: watch::Sender<Arc<Tenant>>,
}
