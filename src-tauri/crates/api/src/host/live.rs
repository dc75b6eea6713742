//! A site that is open for writing, with what only its host can do for it.

use std::sync::Arc;
use std::time::Duration;

use aval_engine::bundle::Kind;
use aval_engine::rule_agent_step;
use aval_engine::tenant::{Event, Input};
use aval_register::Register;
use aval_runtime::store::{Head, Stream};
use aval_runtime::{Clock, Dial, Gateway, Http, LanguageModel, Parts, RemoteAgent, Store, Vault, keys};
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use super::backups::Archivist;
use super::folder::TenantFolder;
use super::secrets::Secrets;
use crate::desk::Desk;
use crate::problem::Outcome;
use crate::site::Site;

/// What a crash interrupted is finished first, but a silent source must not keep people out for long.
const PATIENCE_WITH_RECOVERY: Duration = Duration::from_secs(20);
const BETWEEN_CHECKPOINTS: Duration = Duration::from_secs(2);

pub(super) struct Live {
    pub site: Arc<Site>,
    pub archivist: Arc<Archivist>,
    keeper: Arc<Keeper>,
    _chores: Vec<AbortOnDropHandle<()>>,
}

/// Keeps the keyring's checkpoint close behind the journal.
struct Keeper {
    site: Arc<Site>,
    secrets: Secrets,
    kept: Mutex<Option<Head>>,
}

impl Live {
    pub(super) async fn open(
        folder: &TenantFolder,
        vault: &Vault,
        desk: &Desk,
        closing: CancellationToken,
    ) -> Outcome<Self> {
        let (tenant, bundle) = desk.tenant().await?;
        let secrets = Secrets::of(folder, vault, &tenant.profile);
        let (store, clock, checkpoint) =
            (Store::open(&folder.store(), desk.key.clone())?, Clock::System, secrets.checkpoint().await?);

        // Before the driver starts, since it may have a release to finish.
        let signed = *store.head().borrow();
        let flaw =
            store.reader().read(move |db| db.flaw_at_end(signed, checkpoint)).await?.or(folder.alarm()?);
        if let Some(flaw) = flaw.filter(|_| tenant.store_failed.is_none()) {
            let failed = store.write(move |tx| {
                let at = tx.db.last_header()?.map_or(clock.now(), |last| last.at.max(clock.now()));
                tx.append(&Stream::Tenant, None, at, &[Event::StoreFailed { flaw }])
            });
            failed.await?;
        }

        let (register, dialled) = (Arc::new(Register { store: store.clone(), clock }), vault.clone());
        let key = desk.key.clone();
        let dial: Dial = Box::new(move |connection, kind| match kind {
            Kind::Model => Arc::new(LanguageModel::new(connection, &dialled)),
            Kind::Agent => Arc::new(RemoteAgent::new(connection, &dialled, &key)),
            _ => Arc::new(Http::new(connection, &dialled)),
        });
        let gateway =
            Arc::new(Gateway::new(register, Some(dial), clock, u64::from_le_bytes(keys::random()?)));
        let parts = Parts { store, gateway, clock, agents: Arc::new(rule_agent_step) };
        let site = Arc::new(Site::open(parts, &desk.key, Some(bundle), Some(vault.clone()), closing).await?);
        tokio::time::timeout(PATIENCE_WITH_RECOVERY, site.driver.settle()).await.unwrap_or(Ok(()))?;

        let keeper = Arc::new(Keeper { site: Arc::clone(&site), secrets, kept: Mutex::new(checkpoint) });
        let chores = [tokio::spawn(Arc::clone(&keeper).follow())];
        Ok(Self {
            site,
            archivist: Arc::default(),
            keeper,
            _chores: chores.map(AbortOnDropHandle::new).into(),
        })
    }

    /// Journals a failure that a verification has left in the folder.
    pub(super) async fn heed_alarm(&self, folder: &TenantFolder) -> Outcome<()> {
        if let Some(flaw) = folder.alarm()? {
            self.site.driver.administer(Input::DoubtStore { flaw }).await?;
            folder.clear_alarm();
        }
        Ok(())
    }

    pub(super) async fn keep_checkpoint(&self) {
        self.keeper.keep().await;
    }

    pub(super) async fn close(self) {
        // If the store has failed, whoever opens it next takes the work up.
        _ = self.site.driver.settle().await;
        self.site.driver.stop().await;
        self.keeper.keep().await;
        _ = self.site.parts.store.checkpoint().await;
    }
}

impl Keeper {
    async fn follow(self: Arc<Self>) {
        let mut head = self.site.parts.store.head();
        while head.changed().await.is_ok() {
            tokio::time::sleep(BETWEEN_CHECKPOINTS).await;
            self.keep().await;
        }
    }

    /// While the store is in doubt the old checkpoint stays, since it may be all that shows why.
    async fn keep(&self) {
        let mut kept = self.kept.lock().await;
        let head = *self.site.parts.store.head().borrow();
        if *kept != Some(head) && self.site.driver.tenant().store_failed.is_none() {
            match self.secrets.keep_checkpoint(head).await {
                Ok(()) => *kept = Some(head),
                Err(problem) => tracing::warn!(?problem, "the keyring's checkpoint stays behind"),
            }
        }
    }
}
