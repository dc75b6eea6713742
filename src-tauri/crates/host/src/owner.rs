//! The process that holds a tenant's lock: it alone writes to the store, and only once a call needs it to.

use std::fs::File;
use std::sync::Arc;

use aval_app::{Outcome, Queries, finish_erasures};
use aval_engine::ExecutionId;
use aval_protocol::{AlertView, Credentials, Language, RecoveryCode, Resumed, Secret, Session};
use aval_runtime::{Clock, Rest};
use tokio::sync::{Mutex, OnceCell, RwLock, RwLockWriteGuard};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::downloads::Downloads;
use crate::folder::{DEMO, TenantFolder};
use crate::live::Live;
use crate::showings::Showings;
use crate::socket::Socket;
use crate::writer::Writer;

pub(crate) struct Owner {
    pub folder: TenantFolder,
    lock: File,
    /// Taken when the owner leaves.
    socket: Mutex<Option<Arc<Socket>>>,
    /// Each call holds a read lock on this. Whoever replaces the store takes the write lock.
    pub open: RwLock<Open>,
    /// Until the site is open and can journal failures, passphrases are tried one at a time.
    sign_in_queue: Mutex<()>,
    pub restoring: Mutex<()>,
    leaving: CancellationToken,
    pub calls: TaskTracker,
}

pub(crate) struct Open {
    pub downloads: Downloads,
    pub showings: Showings,
    /// This and the two that follow are each opened by the first call that needs them.
    queries: OnceCell<Queries>,
    writer: OnceCell<Writer>,
    live: OnceCell<Live>,
}

impl Open {
    fn new(folder: &TenantFolder) -> Self {
        Self {
            downloads: Downloads::new(folder.path.clone()),
            queries: OnceCell::new(),
            showings: Showings::default(),
            writer: OnceCell::new(),
            live: OnceCell::new(),
        }
    }
}

impl Owner {
    /// None if another process has the lock.
    pub(crate) fn take(folder: &TenantFolder) -> Outcome<Option<Arc<Self>>> {
        let Some(lock) = folder.lock()? else { return Ok(None) };
        let socket = Arc::new(Socket::listen(folder)?);
        folder.sweep_drafts();
        let (sign_in_queue, restoring, leaving, calls) = Default::default();
        let owner = Arc::new(Self {
            folder: folder.clone(),
            socket: Mutex::new(Some(Arc::clone(&socket))),
            lock,
            open: RwLock::new(Open::new(folder)),
            sign_in_queue,
            restoring,
            leaving,
            calls,
        });
        owner.calls.spawn(Arc::clone(&owner).serve(socket));
        Ok(Some(owner))
    }

    async fn serve(self: Arc<Self>, socket: Arc<Socket>) {
        while let Some(client) = self.leaving.run_until_cancelled(socket.accept()).await {
            let owner = Arc::clone(&self);
            self.calls.spawn(async move { client.answer(|call| owner.call(call)).await });
        }
    }

    pub(crate) async fn queries<'a>(&self, open: &'a Open) -> Outcome<&'a Queries> {
        let opened = async {
            self.folder.migrate().await?;
            let reader = self.folder.reader().await?;
            let (tenant, _) = reader.read(|db| db.tenant()).await?;
            let queries = Queries::open(reader, self.folder.key_of(&tenant).await?)?;
            // A site in which an erasure cannot be finished must still open, so that it can be mended.
            if let Err(problem) = self.finish_erasures(open, &queries, tenant.erased.len()).await {
                tracing::warn!(?problem, "an erasure is not finished");
            }
            Ok(queries)
        };
        open.queries.get_or_try_init(|| Box::pin(opened)).await
    }

    async fn finish_erasures(&self, open: &Open, queries: &Queries, ordered: usize) -> Outcome<()> {
        if ordered > 0 && queries.reader.read(|db| db.erasures_done()).await?.1 < ordered {
            let store = &self.writer(open, queries).await?.store;
            finish_erasures(store, &queries.tenant().await?.1, Clock::System.now()).await?;
        }
        Ok(())
    }

    pub(crate) async fn writer<'a>(&self, open: &'a Open, queries: &Queries) -> Outcome<&'a Writer> {
        open.writer.get_or_try_init(|| Writer::open(&self.folder, &queries.key)).await
    }

    pub(crate) async fn live<'a>(&self, open: &'a Open) -> Outcome<&'a Live> {
        let queries = self.queries(open).await?;
        let store = &self.writer(open, queries).await?.store;
        let opened =
            || Box::pin(Live::open(&self.folder, store.clone(), queries, self.leaving.child_token()));
        let live = open.live.get_or_try_init(opened).await?;
        live.site.driver.refresh().await?;
        live.heed_alarm().await.map(|()| live)
    }

    pub(crate) async fn run(&self, execution: ExecutionId) -> Outcome<Rest> {
        Ok(self.live(&*self.open.read().await).await?.site.driver.run(execution).await?)
    }

    /// A sign-in that has nothing to journal does not open the site for writing, so that an auditor who only
    /// reads resumes no work.
    pub(crate) async fn sign_in(&self, credentials: Credentials) -> Outcome<Session> {
        let open = &*self.open.read().await;
        let (queries, _turn) = (self.queries(open).await?, self.sign_in_queue.lock().await);
        if !open.live.initialized()
            && let Some(session) = queries.sign_in(credentials.clone()).await?
        {
            return Ok(session);
        }
        self.live(open).await?.site.sign_in(credentials).await
    }

    pub(crate) async fn recover(
        &self,
        code: Secret,
        user: String,
        passphrase: Secret,
    ) -> Outcome<RecoveryCode> {
        self.live(&*self.open.read().await).await?.site.recover(code, &user, passphrase).await
    }

    pub(crate) async fn resume(&self, request: String) -> Outcome<Vec<Resumed>> {
        self.live(&*self.open.read().await).await?.site.resume(request).await
    }

    /// One round of background work: a backup if one is due, and the watch.
    pub(crate) async fn attend(&self, language: Language) -> Outcome<Vec<AlertView>> {
        let open = self.open.read().await;
        let live = self.live(&open).await?;
        // The demo is not worth backing up, and a cluster's nodes make no backups.
        if self.folder.id != DEMO && self.folder.cluster.is_none() {
            live.backups.start_if_due(live.backup_folder(), live.site.closing.clone());
        }
        live.site.watch(language).await
    }

    /// Lets the site finish its work and closes it. Nothing opens it again while the guard is held.
    pub(crate) async fn closed(&self) -> RwLockWriteGuard<'_, Open> {
        self.hurry().await;
        let mut open = self.open.write().await;
        let Open { queries, writer, live, .. } = std::mem::replace(&mut *open, Open::new(&self.folder));
        drop(queries);
        if let Some(live) = live.into_inner() {
            live.close().await;
        }
        if let Some(writer) = writer.into_inner() {
            writer.close().await;
        }
        open
    }

    /// Ends the calls that only wait or read, however long they would have taken.
    async fn hurry(&self) {
        self.open.read().await.live.get().into_iter().for_each(|live| live.site.stop_polls());
        self.stop_jobs().await;
    }

    pub(crate) async fn stop_jobs(&self) {
        self.open.read().await.queries.get().into_iter().for_each(|queries| queries.jobs.stop_all());
    }

    pub(crate) async fn close(&self) {
        self.leaving.cancel();
        self.calls.close();
        let socket = self.socket.lock().await.take();
        let turn_away = async {
            while let Some(socket) = &socket {
                socket.accept().await.turn_away().await;
            }
            std::future::pending().await
        };
        let finish = async {
            self.calls.wait().await;
            drop(self.closed().await);
        };
        tokio::select! { () = finish => {}, () = turn_away => {} }
        drop(socket);
        _ = self.lock.unlock();
    }
}
