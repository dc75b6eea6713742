//! Listening, and stopping.

use std::collections::BTreeMap;
use std::io;
use std::net::{IpAddr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use aval_host::Host;
use axum::Extension;
use axum_server::Handle;
use axum_server::accept::NoDelayAcceptor;
use axum_server::tls_rustls::RustlsAcceptor;
use tokio::sync::Semaphore;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tower::Layer;

use crate::callers::{Callers, network_of};
use crate::metrics::Metrics;
use crate::state::{App, Options, Peer, Transport};

/// High, because a whole site may be behind one address.
const MOST_CONNECTIONS_PER_ADDRESS: usize = 1024;
const PATIENCE_WITH_FIRST_REQUEST: Duration = Duration::from_secs(10);
/// Also how long an idle connection is kept.
const PATIENCE_WITH_HEADERS: Duration = Duration::from_secs(75);
const PATIENCE_WHEN_STOPPING: Duration = Duration::from_secs(10);
const MOST_FILES_AT_ONCE: usize = 2;

pub struct Server {
    address: SocketAddr,
    app: Arc<App>,
    handle: Handle<SocketAddr>,
    task: JoinHandle<io::Result<()>>,
}

impl Server {
    /// Call it inside a Tokio runtime. [`Host::run_in_background`] must be running, since the server reports
    /// the health that it finds.
    pub fn start(listener: TcpListener, host: Arc<Host>, options: Options) -> io::Result<Self> {
        let (address, handle) = (listener.local_addr()?, Handle::new());
        let tls = match &options.transport {
            Transport::Tls(certificate) => Some(RustlsAcceptor::new(certificate.config())),
            _ => None,
        };
        let app = Arc::new(App {
            host,
            options,
            callers: Callers::default(),
            metrics: Metrics::new(),
            files: Semaphore::new(MOST_FILES_AT_ONCE),
            calls: TaskTracker::new(),
            stopping: CancellationToken::new(),
        });
        let (router, guard, mut open) = (crate::routes::router(&app), Arc::clone(&app), BTreeMap::new());
        let admit = tower::service_fn(move |peer: SocketAddr| {
            let peer = counted(&mut open, &guard.options.transport, peer.ip().to_canonical());
            std::future::ready(peer.map(|peer| Extension(peer).layer(router.clone())))
        });
        let mut server = axum_server::from_tcp(listener)?
            .handle(handle.clone())
            .first_request_timeout(PATIENCE_WITH_FIRST_REQUEST);
        server.http_builder().http1().header_read_timeout(PATIENCE_WITH_HEADERS);
        server.http_builder().http2().keep_alive_interval(PATIENCE_WITH_HEADERS);
        let task = match tls {
            Some(tls) => tokio::spawn(server.acceptor(tls.acceptor(NoDelayAcceptor)).serve(admit)),
            None => tokio::spawn(server.acceptor(NoDelayAcceptor).serve(admit)),
        };
        Ok(Self { address, app, handle, task })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub fn url(&self) -> String {
        format!("{}://{}", if self.fingerprint().is_some() { "https" } else { "http" }, self.address)
    }

    pub fn fingerprint(&self) -> Option<&str> {
        match &self.app.options.transport {
            Transport::Tls(certificate) => Some(certificate.fingerprint()),
            _ => None,
        }
    }

    /// The lines to print when the server starts.
    pub fn announcement(&self) -> Vec<String> {
        let fingerprint =
            self.fingerprint().map(|digits| format!("The certificate's fingerprint is {digits}"));
        [format!("Listening on {}", self.url())].into_iter().chain(fingerprint).collect()
    }

    /// Takes no new call, and returns when those under way have ended.
    pub async fn stop(self) -> io::Result<()> {
        self.app.stopping.cancel();
        self.app.calls.close();
        self.app.calls.wait().await;
        self.handle.graceful_shutdown(Some(PATIENCE_WHEN_STOPPING));
        self.task.await?
    }
}

fn counted(
    open: &mut BTreeMap<IpAddr, Arc<Semaphore>>,
    transport: &Transport,
    address: IpAddr,
) -> io::Result<Peer> {
    if !transport.protects(address) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    open.retain(|_, room| Arc::strong_count(room) > 1);
    let most =
        if transport.is_proxy(address) { Semaphore::MAX_PERMITS } else { MOST_CONNECTIONS_PER_ADDRESS };
    let room = open.entry(network_of(address)).or_insert_with(|| Arc::new(Semaphore::new(most)));
    Ok(Peer { address, _counted: Arc::new(Arc::clone(room).try_acquire_owned().map_err(io::Error::other)?) })
}
