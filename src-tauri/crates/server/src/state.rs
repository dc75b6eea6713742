//! How a server is set up, and what its requests share.

use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::Arc;

use aval_host::{Host, Served};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::Certificate;
use crate::callers::Callers;
use crate::metrics::Metrics;

/// What keeps passphrases from crossing a network in the clear.
pub enum Transport {
    Loopback,
    Tls(Certificate),
    /// Proxies at these addresses end TLS.
    Proxies(Vec<IpAddr>),
}

impl Transport {
    pub(crate) fn is_proxy(&self, peer: IpAddr) -> bool {
        matches!(self, Self::Proxies(proxies) if proxies.contains(&peer))
    }

    /// Whether what `peer` sends has been encrypted, or has never left this machine.
    pub(crate) fn protects(&self, peer: IpAddr) -> bool {
        matches!(self, Self::Tls(_)) || peer.is_loopback() || self.is_proxy(peer)
    }
}

pub struct Options {
    pub transport: Transport,
    pub served: Served,
    /// Screens to serve in place of those built in.
    pub screens: Option<PathBuf>,
    /// The bearer token for `/metrics`. With none, `/metrics` is open on plain loopback and closed elsewhere.
    pub metrics_token: Option<String>,
}

impl Options {
    /// With the built-in screens, and `AVAL_METRICS_TOKEN`.
    pub fn from_environment(transport: Transport, served: Served) -> Self {
        let metrics_token = std::env::var("AVAL_METRICS_TOKEN").ok().filter(|token| !token.is_empty());
        Self { transport, served, screens: None, metrics_token }
    }
}

/// What every request shares.
pub(crate) struct App {
    pub host: Arc<Host>,
    pub options: Options,
    pub callers: Callers,
    pub metrics: Metrics,
    pub files: Semaphore,
    pub calls: TaskTracker,
    pub stopping: CancellationToken,
}

/// The other end of a connection. It counts against its address's limit on connections until this is dropped.
#[derive(Clone)]
pub(crate) struct Peer {
    pub address: IpAddr,
    pub _counted: Arc<OwnedSemaphorePermit>,
}
