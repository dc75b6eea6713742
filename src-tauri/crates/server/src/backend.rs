//! Where a console's calls go: to its own store, which it may share, or to a server that it has joined.

use std::io::{self};
use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::Arc;

use aval_host::{Host, refusal};
use aval_protocol::{
    ApiError, Call, Changes, ErrorCode, Language, Link, LinkKind, Request, Response, Session, SiteView,
};
use serde::{Deserialize, Serialize};
use tokio::sync::{Mutex, watch};

use crate::private_file::keep;
use crate::remote::{Address, Remote};
use crate::sharing::{Share, Shared};

/// What lasts from one start to the next. A console joins or shares, and never both.
#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
enum Kept {
    Own,
    Joined(Address),
    Sharing(Share),
}

#[derive(Clone)]
enum Destination {
    Own,
    Joined(Remote),
    /// The saved link could not be read, for this reason. The console does not fall back on its own store,
    /// which may be an outdated copy.
    Unknown(String),
}

pub struct Backend {
    host: Arc<Host>,
    destination: watch::Sender<Destination>,
    /// The server that shares a site, if any. The mutex is held while the link changes.
    shared: Mutex<Option<Shared>>,
}

fn kept_in(host: &Host) -> PathBuf {
    host.data_folder().join("console.json")
}

impl Backend {
    /// Restores the link that the console last saved. Call it inside a Tokio runtime.
    pub fn open(host: Arc<Host>) -> Self {
        let kept = match std::fs::read(kept_in(&host)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Kept::Own),
            read => read.and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)),
        };
        let unknown = |why: &dyn std::fmt::Display| {
            Destination::Unknown(format!("{}: {why}", kept_in(&host).display()))
        };
        let (destination, shared) = match kept {
            Ok(Kept::Own) => (Destination::Own, None),
            Ok(Kept::Sharing(share)) => {
                let listener = TcpListener::bind(share.listen);
                (Destination::Own, Some(Shared::start(&host, share, listener)))
            }
            Ok(Kept::Joined(address)) => (
                Remote::new(&address, Language::English)
                    .map_or_else(|why| unknown(&why), Destination::Joined),
                None,
            ),
            Err(why) => (unknown(&why), None),
        };
        Self { host, destination: watch::Sender::new(destination), shared: Mutex::new(shared) }
    }

    pub async fn call(&self, call: Call) -> Response {
        let destination = self.destination.borrow().clone();
        let answer = match (&call.request, destination) {
            (Request::Link | Request::Join { .. } | Request::Leave, _)
            | (Request::Share { .. } | Request::Unshare, Destination::Own) => {
                Box::pin(self.about_link(call)).await.map(Response::Link)
            }
            (_, Destination::Own) => Ok(self.host.call(call).await),
            (_, Destination::Joined(remote)) => remote.call(&call).await,
            (_, Destination::Unknown(why)) => {
                Err(refusal(ErrorCode::Unreachable, "settings", why, call.language))
            }
        };
        answer.unwrap_or_else(Response::Error)
    }

    /// Stops sharing until the next start, and closes the host.
    pub async fn close(&self) {
        self.host.stop_jobs().await;
        if let Some(shared) = self.shared.lock().await.take() {
            shared.stop().await;
        }
        self.host.close().await;
    }

    async fn about_link(&self, call: Call) -> Result<Link, ApiError> {
        let (mut shared, language) = (self.shared.lock().await, call.language);
        let invalid = |sentence, value: &str| refusal(ErrorCode::InvalidInput, sentence, value, language);
        let save = |kept: Kept| {
            let saved = keep(&kept_in(&self.host), serde_json::json!(kept).to_string().as_bytes());
            saved.map_err(|error| refusal(ErrorCode::StorageFailed, "settings", error, language))
        };
        let serving = shared.as_ref().filter(|it| it.server.is_ok()).map(|it| it.share.tenant.clone());
        match (&call.request, serving) {
            (Request::Join { .. } | Request::Share { .. }, Some(tenant)) => {
                return Err(invalid("sharing", &tenant));
            }
            (Request::Join { url, fingerprint }, None) => {
                let address = Address { url: url.clone(), fingerprint: fingerprint.clone() };
                let remote = Remote::new(&address, language)?;
                Vec::<SiteView>::try_from(
                    remote.call(&Call { token: None, request: Request::Sites, ..call }).await?,
                )?;
                save(Kept::Joined(address))?;
                *shared = None;
                self.destination.send_replace(Destination::Joined(remote));
            }
            (Request::Leave, _) if shared.is_none() => {
                save(Kept::Own)?;
                self.destination.send_replace(Destination::Own);
            }
            (Request::Share { listen }, None) => {
                let listen = listen.trim().parse().map_err(|_| invalid("badListen", listen))?;
                let tenant = self.site_of(&call).await?;
                // The port is bound first, so that sharing is never journaled when the port is unavailable.
                let listener = TcpListener::bind(listen)
                    .map_err(|error| invalid("cannotListen", &format!("{listen}: {error}")))?;
                Changes::try_from(self.host.call(call).await)?;
                save(Kept::Sharing(
                    shared
                        .insert(Shared::start(&self.host, Share { tenant, listen }, Ok(listener)))
                        .share
                        .clone(),
                ))?;
            }
            (Request::Unshare, serving) => {
                let own = self.site_of(&call).await?;
                serving
                    .filter(|tenant| *tenant != own)
                    .map_or(Ok(()), |other| Err(invalid("sharing", &other)))?;
                Changes::try_from(self.host.call(call).await)?;
                save(Kept::Own)?;
                if let Some(shared) = shared.take() {
                    shared.stop().await;
                }
            }
            _ => {}
        }
        let (kind, server) = match &*self.destination.borrow() {
            Destination::Own => (LinkKind::Own, None),
            Destination::Joined(remote) => {
                (LinkKind::Joined, Some(remote.url.origin().ascii_serialization()))
            }
            Destination::Unknown(_) => (LinkKind::Joined, None),
        };
        Ok(Link {
            kind,
            server,
            may_set_up: kind == LinkKind::Own,
            sharing: shared.as_ref().map(Shared::view),
        })
    }

    async fn site_of(&self, call: &Call) -> Result<String, ApiError> {
        Ok(Session::try_from(self.host.call(Call { request: Request::Session, ..call.clone() }).await)?
            .site
            .tenant)
    }
}
