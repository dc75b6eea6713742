//! The process that holds a tenant's lock: it alone writes to the store, and only once a call needs it to.

use std::fs::File;
use std::sync::Arc;

use aval_engine::tenant::{Input, Schedule};
use aval_engine::{Action, ExecutionId, Phrase};
use aval_runtime::{Rest, Vault};
use tokio::sync::{Mutex, OnceCell, RwLock, RwLockWriteGuard};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::DEMO;
use super::backups::{Shelf, sound_copy};
use super::creation::{create_demo, create_site};
use super::folder::TenantFolder;
use super::live::Live;
use super::proof::{VerifyOptions, verify_store};
use super::restore::Candidate;
use super::secrets::Secrets;
use super::sign_outs;
use super::socket::Socket;
use crate::access::Claim;
use crate::desk::{self, Desk, Visit};
use crate::problem::{Outcome, Problem};
use crate::protocol::{Backups, Call, ErrorCode, Request, Response, SiteView};
use crate::views::site_view;

pub(super) struct Owner {
    folder: TenantFolder,
    vault: Vault,
    lock: File,
    /// Whoever replaces the store writes here.
    open: RwLock<Open>,
    /// Until the site is open and can journal failures, passphrases are tried one at a time.
    door: Mutex<()>,
    restoring: Mutex<()>,
    leaving: CancellationToken,
    calls: TaskTracker,
}

/// Each is opened by the first call that needs it.
#[derive(Default)]
struct Open {
    desk: OnceCell<Desk>,
    live: OnceCell<Live>,
}

impl Owner {
    /// None if another process has the lock.
    pub(super) fn take(folder: &TenantFolder, vault: &Vault) -> Outcome<Option<Arc<Self>>> {
        let Some(lock) = folder.lock()? else { return Ok(None) };
        let socket = Socket::listen(folder)?;
        let (open, door, restoring, leaving, calls) = Default::default();
        let owner = Arc::new(Self {
            folder: folder.clone(),
            vault: folder.vault(vault),
            lock,
            open,
            door,
            restoring,
            leaving,
            calls,
        });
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
            .track_future(Box::pin(self.answer(call)))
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
                let _closed = self.closed().await;
                if reset || !self.folder.may_hold_store() {
                    create_demo(&self.folder, &self.vault).await?;
                }
            }
            Request::CreateSite { name, time_zone, admin, people, areas, .. } => {
                // With a store in place it only refuses, and the open site is left alone.
                let _closed = if self.folder.may_hold_store() { None } else { Some(self.closed().await) };
                let people = [admin].into_iter().chain(people).collect();
                let code = create_site(&self.folder, &self.vault, (&name, &time_zone), people, areas).await?;
                return Ok(Response::Site(SiteView {
                    recovery_code: Some(code),
                    ..site_view(&self.folder.tenant().await?)
                }));
            }
            Request::Restore { from, admin } => {
                let _turn = self.restoring.lock().await;
                let candidate = Candidate::of(&self.folder, &self.vault, &from, &admin).await?;
                let _closed = self.closed().await;
                return candidate
                    .restore(&self.folder, &self.vault, call.language)
                    .await
                    .map(Response::Restored);
            }
            _ => return Box::pin(self.route(&*self.open.read().await, call)).await,
        }
        Ok(Response::Site(site_view(&self.folder.tenant().await?)))
    }

    async fn desk<'a>(&self, open: &'a Open) -> Outcome<&'a Desk> {
        let opened = async {
            let key =
                Secrets::of(&self.folder, &self.vault, &self.folder.tenant().await?.profile).key().await?;
            Desk::open(self.folder.reader()?, key, self.folder.path.clone())
        };
        open.desk.get_or_try_init(|| opened).await
    }

    async fn live<'a>(&self, open: &'a Open) -> Outcome<&'a Live> {
        let desk = self.desk(open).await?;
        let opened = || Box::pin(Live::open(&self.folder, &self.vault, desk, self.leaving.child_token()));
        let live = open.live.get_or_try_init(opened).await?;
        live.site.driver.refresh().await?;
        live.heed_alarm(&self.folder).await.map(|()| live)
    }

    pub(super) async fn run(&self, execution: ExecutionId) -> Outcome<Rest> {
        Ok(self.live(&*self.open.read().await).await?.site.driver.run(execution).await?)
    }

    async fn route(&self, open: &Open, call: Call) -> Outcome<Response> {
        let (desk, live) = (self.desk(open).await?, || self.live(open));
        if let Request::SignIn { credentials, .. } = &call.request {
            let _turn = self.door.lock().await;
            if !open.live.initialized()
                && let Some(session) = desk.sign_in(credentials.clone()).await?
            {
                return Ok(Response::Session(session));
            }
            return Box::pin(live().await?.site.answer(call)).await;
        }
        if sign_outs::cover(&desk.quick, &call).await? {
            return Err(ErrorCode::SignedOut.into());
        }
        if let Some((actions, execution)) = desk::needs(&call.request) {
            let visit = match desk.admit(&call, actions, execution).await? {
                Ok(visit) => visit,
                Err(refused) => return Err(live().await?.site.record(refused).await),
            };
            let (deep, head) = match call.request {
                Request::Verify { deep, head } => (deep, head),
                request if actions == [Action::Administer] => {
                    return self.about_backups(desk, live().await?, visit, request).await;
                }
                request => return desk.answer(visit, request).await,
            };
            let (options, meter) =
                (VerifyOptions { deep, head, signer: None }, desk.jobs.begin(&visit.caller));
            let verification =
                verify_store(&self.folder, &self.vault, &options, meter, call.language).await?;
            if verification.alarm.is_some() {
                // If the store is too damaged to open, it releases nothing as it is.
                _ = live().await;
            }
            return Ok(Response::Verification(verification));
        }
        let (live, accepts, language) =
            (live().await?, matches!(call.request, Request::AcceptStore { .. }), call.language);
        match &call.request {
            Request::Export { what } => {
                return live.site.export(&call, what, &desk.spool).await.map(Response::FilePart);
            }
            Request::SignOut => {
                let (site, by) = (&live.site, live.site.caller(&call)?.account.user);
                sign_outs::add(&site.parts.store, Claim::of(&call)?.sign_in, by, site.parts.clock.now())
                    .await?;
                return Ok(Response::Changes(site.head()));
            }
            Request::Releases
            | Request::Release { .. }
            | Request::Propose { .. }
            | Request::MoveBundle { .. } => return Box::pin(live.site.about_bundles(call, desk)).await,
            // The demo holds nothing worth keeping, and a cluster's nodes keep nothing.
            Request::Attend { .. } if self.folder.id != DEMO && self.folder.cluster.is_none() => {
                live.archivist.start_if_due(self.shelf(live), live.site.closing.clone())
            }
            _ => {}
        }
        let mut response = Box::pin(live.site.answer(call)).await?;
        if let Response::Inbox(inbox) = &mut response {
            inbox.warnings.extend(live.archivist.warning(language));
        }
        if accepts {
            live.keep_checkpoint().await;
        }
        Ok(response)
    }

    fn shelf(&self, live: &Live) -> Shelf {
        Shelf::of(&self.folder, live.site.driver.tenant().backups.clone())
    }

    async fn about_backups(
        &self,
        desk: &Desk,
        live: &Live,
        visit: Visit,
        request: Request,
    ) -> Outcome<Response> {
        let (meter, by) = (desk.jobs.begin(&visit.caller), visit.caller.account.user);
        match request {
            Request::Export { .. } => {
                let copy = sound_copy(&self.folder, &self.folder.path, meter).await?;
                let name = Shelf::name(&self.folder, live.site.parts.clock.now());
                return desk.spool.offer(&by, &name, copy.into_file()).map(Response::FilePart);
            }
            Request::Backups if self.folder.cluster.is_some() => {
                return Ok(Response::Backups(Backups { in_cluster: true, ..Backups::default() }));
            }
            _ if self.folder.cluster.is_some() => {
                return Err(Problem { code: ErrorCode::Refused, phrase: Phrase::new("backup.cluster") });
            }
            Request::BackUpNow => live.archivist.back_up(&self.shelf(live), meter).await?,
            Request::ScheduleBackups { every_hours, keep, folder } => {
                let folder = folder.map_or(visit.tenant.backups.folder, |folder| {
                    Some(folder.trim().to_owned()).filter(|it| !it.is_empty())
                });
                let schedule = Schedule { every_hours, keep, folder };
                Shelf::of(&self.folder, schedule.clone()).test()?;
                live.site.driver.administer(Input::ScheduleBackups { schedule, by }).await?;
                live.archivist.forget_failure();
            }
            _ => {}
        }
        Ok(Response::Backups(live.archivist.view(&self.shelf(live), visit.caller.language)))
    }

    /// Lets the site finish its work and closes it. Nothing opens it again while the guard is held.
    async fn closed(&self) -> RwLockWriteGuard<'_, Open> {
        self.hurry().await;
        let mut open = self.open.write().await;
        let Open { desk, live } = std::mem::take(&mut *open);
        drop(desk);
        if let Some(live) = live.into_inner() {
            live.close().await;
        }
        open
    }

    /// Ends the calls that only wait or read, however long they would have taken.
    async fn hurry(&self) {
        self.open.read().await.live.get().into_iter().for_each(|live| live.site.stop_polls());
        self.stop_jobs().await;
    }

    pub(super) async fn stop_jobs(&self) {
        self.open.read().await.desk.get().into_iter().for_each(|desk| desk.jobs.stop_all());
    }

    pub(super) async fn close(&self) {
        self.leaving.cancel();
        self.calls.close();
        self.calls.wait().await;
        drop(self.closed().await);
        _ = self.lock.unlock();
    }
}
