//! The process that holds a tenant's lock: it alone writes to the store.

use std::fs::{File, TryLockError};
use std::sync::Arc;
use std::time::Duration;

use aval_engine::rule_agent_step;
use aval_register::Register;
use aval_runtime::{Clock, Dial, Gateway, Http, Parts, Store, Vault, keys};
use tokio::sync::{OnceCell, RwLock, RwLockWriteGuard};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::creation::{create_demo, create_site, installation_key};
use super::folder::{TenantFolder, at};
use super::socket::Socket;
use crate::problem::{Outcome, Problem};
use crate::protocol::{Call, ErrorCode, Request, Response};
use crate::site::Site;
use crate::views::site_view;

/// What a crash interrupted is finished first, but a silent source must not keep people out for long.
const PATIENCE_WITH_RECOVERY: Duration = Duration::from_secs(20);

pub(super) struct Owner {
    folder: TenantFolder,
    vault: Vault,
    lock: File,
    /// Opened by the first call that needs it. Whoever replaces the store writes here.
    site: RwLock<OnceCell<Site>>,
    leaving: CancellationToken,
    calls: TaskTracker,
}

impl Owner {
    /// None if another process has the lock.
    pub(super) fn take(folder: &TenantFolder, vault: &Vault) -> Outcome<Option<Arc<Self>>> {
        let path = folder.path.join("lock");
        let lock = File::create(&path).map_err(at(&path))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => return Ok(None),
            Err(TryLockError::Error(error)) => return Err(at(&path)(error).into()),
            Ok(()) => {}
        }
        let socket = Socket::listen(folder)?;
        let (site, leaving, calls) = Default::default();
        let owner =
            Arc::new(Self { folder: folder.clone(), vault: vault.clone(), lock, site, leaving, calls });
        owner.calls.spawn(Arc::clone(&owner).serve(socket));
        Ok(Some(owner))
    }

    async fn serve(self: Arc<Self>, socket: Socket) {
        while let Some(client) = self.leaving.run_until_cancelled(socket.accept()).await {
            let owner = Arc::clone(&self);
            self.calls.spawn(async move { client.answer(|call| owner.call(call)).await });
        }
    }

    pub(super) async fn call(&self, call: Call) -> Response {
        let language = call.language;
        self.calls
            .track_future(self.answer(call))
            .await
            .unwrap_or_else(|problem| Response::Error(problem.told(language)))
    }

    async fn answer(&self, call: Call) -> Outcome<Response> {
        match call.request {
            Request::StartDemo { reset: false } if self.folder.may_hold_store() => {}
            Request::StartDemo { reset } => {
                // A damaged demo may be thrown away, but a newer version's is not ours to.
                if let Err(newer @ Problem { code: ErrorCode::StoreTooNew, .. }) = self.folder.reader() {
                    return Err(newer);
                }
                let _closed = self.closed_site().await;
                if reset || !self.folder.may_hold_store() {
                    create_demo(&self.folder, &self.vault).await?;
                }
            }
            Request::CreateSite { name, time_zone, admin, .. } => {
                // With a store in place it only refuses, and the open site is left alone.
                let _closed =
                    if self.folder.may_hold_store() { None } else { Some(self.closed_site().await) };
                create_site(&self.folder, &self.vault, &name, &time_zone, admin).await?;
            }
            _ => return self.site.read().await.get_or_try_init(|| self.open()).await?.answer(call).await,
        }
        Ok(Response::Site(site_view(&self.folder.tenant().await?)))
    }

    async fn open(&self) -> Outcome<Site> {
        let key = installation_key(&self.folder, &self.vault, &self.folder.tenant().await?.profile).await?;
        let (store, clock) = (Store::open(&self.folder.store(), key.clone())?, Clock::System);
        let register = Arc::new(Register { store: store.clone(), clock });
        let vault = self.vault.clone();
        let dial: Dial = Box::new(move |connection| Arc::new(Http::new(connection, &vault)));
        let gateway =
            Arc::new(Gateway::new(register, Some(dial), clock, u64::from_le_bytes(keys::random()?)));
        let parts = Parts { store, gateway, clock, agents: Arc::new(rule_agent_step) };
        let site =
            Site::open(parts, &key, None, Some(self.vault.clone()), self.leaving.child_token()).await?;
        tokio::time::timeout(PATIENCE_WITH_RECOVERY, site.driver.settle()).await.unwrap_or(Ok(()))?;
        Ok(site)
    }

    /// Lets the site finish its work and closes it. Nothing opens it again while the guard is held.
    async fn closed_site(&self) -> RwLockWriteGuard<'_, OnceCell<Site>> {
        if let Some(site) = self.site.read().await.get() {
            site.stop_polls();
        }
        let mut place = self.site.write().await;
        if let Some(site) = place.take() {
            // If the store has failed, whoever opens it next takes the work up.
            _ = site.driver.settle().await;
            site.driver.stop().await;
            _ = site.parts.store.checkpoint().await;
        }
        place
    }

    pub(super) async fn close(&self) {
        self.leaving.cancel();
        self.calls.close();
        self.calls.wait().await;
        drop(self.closed_site().await);
        _ = self.lock.unlock();
    }
}
