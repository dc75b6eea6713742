//! A console that serves one of its sites, under a certificate of its own making.

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;

use aval_host::{Host, Served};
use aval_protocol::Sharing;
use serde::{Deserialize, Serialize};

use crate::private_file::keep;
use crate::{Certificate, Options, Server, Transport};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Share {
    pub tenant: String,
    pub listen: SocketAddr,
}

pub(crate) struct Shared {
    pub share: Share,
    /// The server and its certificate's fingerprint, or why it could not start.
    pub server: io::Result<(Server, String)>,
}

impl Shared {
    pub(crate) fn start(host: &Arc<Host>, share: Share, listener: io::Result<TcpListener>) -> Self {
        let server = listener.and_then(|listener| {
            let certificate = certificate(host)?;
            let (fingerprint, transport) =
                (certificate.fingerprint().to_owned(), Transport::Tls(certificate));
            let served = Served { named: vec![share.tenant.clone()], ..Served::default() };
            let options = Options { transport, served, screens: None, metrics_token: None };
            Ok((Server::start(listener, Arc::clone(host), options)?, fingerprint))
        });
        // The port that was really bound is kept, so that consoles which have joined find it again next time.
        let listen = server.as_ref().map_or(share.listen, |(server, _)| server.address());
        Self { share: Share { listen, ..share }, server }
    }

    pub(crate) fn view(&self) -> Sharing {
        let Share { tenant, listen } = self.share.clone();
        let (urls, fingerprint, problem) = match &self.server {
            Ok((_, fingerprint)) => (urls(listen), fingerprint.clone(), None),
            Err(error) => (Vec::new(), String::new(), Some(format!("{listen}: {error}"))),
        };
        Sharing { tenant, listen: listen.to_string(), urls, fingerprint, problem }
    }

    pub(crate) async fn stop(self) {
        if let Ok((server, _)) = self.server {
            _ = server.stop().await;
        }
    }
}

/// The console's self-signed certificate. It is made once, so that its fingerprint stays the same.
fn certificate(host: &Host) -> io::Result<Certificate> {
    let path = host.data_folder().join("sharing.pem");
    if !path.try_exists()? {
        let made = rcgen::generate_simple_self_signed(["localhost".to_owned()]).map_err(io::Error::other)?;
        keep(&path, (made.cert.pem() + &made.signing_key.serialize_pem()).as_bytes())?;
    }
    let pem = std::fs::read(&path)?;
    Certificate::read(&pem, &pem).map_err(|error| io::Error::other(format!("{}: {error}", path.display())))
}

fn urls(listen: SocketAddr) -> Vec<String> {
    let addresses = if listen.ip().is_unspecified() {
        let all = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
        let reachable = all.filter(|it| !it.is_loopback() && !it.is_link_local()).map(|it| it.ip());
        reachable.filter(|address| address.is_ipv4() || listen.is_ipv6()).collect()
    } else {
        vec![listen.ip()]
    };
    addresses
        .into_iter()
        .map(|address| format!("https://{}", SocketAddr::new(address, listen.port())))
        .collect()
}
