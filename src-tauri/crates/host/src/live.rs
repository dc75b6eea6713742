//! A site that is open for writing, with what only its host can do for it.

use std::sync::Arc;
use std::time::Duration;

use aval_app::{Outcome, Queries, Site};
use aval_engine::bundle::Kind;
use aval_engine::rule_agent_step;
use aval_engine::tenant::Input;
use aval_register::Register;
use aval_runtime::store::Head;
use aval_runtime::{Clock, Dial, Gateway, Http, LanguageModel, Parts, RemoteAgent, Vault, keys};
use tokio::sync::{Mutex, watch};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use crate::backups::{BackupFolder, BackupMaker};
use crate::bundle_folder::shipped;
use crate::folder::TenantFolder;
use crate::secrets::Secrets;

/// What a crash interrupted is finished first, but a silent source must not keep people out for long.
const PATIENCE_WITH_RECOVERY: Duration = Duration::from_secs(20);
const BETWEEN_CHECKPOINTS: Duration = Duration::from_secs(2);

pub(crate) struct Live {
    pub site: Arc<Site>,
    pub folder: TenantFolder,
    pub backups: Arc<BackupMaker>,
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
    pub(crate) async fn open(
        folder: &TenantFolder,
        vault: &Vault,
        queries: &Queries,
        closing: CancellationToken,
    ) -> Outcome<Self> {
        let (tenant, bundle) = queries.tenant().await?;
        let secrets = Secrets::of(folder, vault, &tenant.profile);
        let (store, clock, checkpoint) =
            (folder.writer(queries.key.clone()).await?, Clock::System, secrets.checkpoint().await?);

        // Any flaw is journaled before the driver starts, since the driver may have a release to finish.
        let signer = store.signer();
        let at_end = store.reader().read(move |db| db.flaw_at_end(db.signed_head(&signer)?, checkpoint));
        if let Some(flaw) = at_end.await?.or(folder.alarm().await?).filter(|_| tenant.store_failed.is_none())
        {
            store.write(move |tx| tx.doubt(clock.now(), flaw)).await?;
        }

        let (register, dialled) = (Arc::new(Register { store: store.clone(), clock }), vault.clone());
        let key = queries.key.clone();
        let dial: Dial = Box::new(move |connection, kind| match kind {
            Kind::Model => Arc::new(LanguageModel::new(connection, &dialled)),
            Kind::Agent => Arc::new(RemoteAgent::new(connection, &dialled, &key)),
            _ => Arc::new(Http::new(connection, &dialled)),
        });
        let gateway =
            Arc::new(Gateway::new(register, Some(dial), clock, u64::from_le_bytes(keys::random()?)));
        let parts = Parts { store, gateway, clock, agents: Arc::new(rule_agent_step) };
        let site =
            Arc::new(Site::open(parts, &queries.key, Some(bundle), Some(vault.clone()), closing).await?);
        tokio::time::timeout(PATIENCE_WITH_RECOVERY, site.driver.settle()).await.unwrap_or(Ok(()))?;

        // A site that cannot be offered the new rules must still open, so that work can be stopped in it.
        if let Err(problem) = async { site.offer_upgrade(shipped()?, queries).await }.await {
            tracing::warn!(?problem, "the shipped bundle could not be proposed");
        }
        let keeper = Arc::new(Keeper { site: Arc::clone(&site), secrets, kept: Mutex::new(checkpoint) });
        let changes = folder.cluster.as_ref().map(|cluster| cluster.changes(&folder.id));
        let chores = [tokio::spawn(Arc::clone(&keeper).follow())]
            .into_iter()
            .chain(changes.map(|changes| tokio::spawn(follow_others(Arc::clone(&site), changes))));
        let _chores = chores.map(AbortOnDropHandle::new).collect();
        Ok(Self { site, folder: folder.clone(), backups: Arc::default(), keeper, _chores })
    }

    pub(crate) fn backup_folder(&self) -> BackupFolder {
        BackupFolder::of(&self.folder, self.site.driver.tenant().backups.clone())
    }

    /// Journals a failure that a verification has left in the folder.
    pub(crate) async fn heed_alarm(&self) -> Outcome<()> {
        if let Some(flaw) = self.folder.alarm().await? {
            self.site.driver.administer(Input::DoubtStore { flaw }).await?;
            self.folder.clear_alarm().await;
        }
        Ok(())
    }

    pub(crate) async fn keep_checkpoint(&self) {
        self.keeper.keep().await;
    }

    pub(crate) async fn close(self) {
        // If the store has failed, whoever opens it next takes the work up.
        _ = self.site.driver.settle().await;
        self.site.driver.stop().await;
        self.keeper.keep().await;
        _ = self.site.parts.store.checkpoint().await;
    }
}

/// Wakes whoever waits for an entry that another process writes.
async fn follow_others(site: Arc<Site>, mut changes: watch::Receiver<()>) {
    loop {
        if let Err(error) = site.driver.refresh().await {
            tracing::debug!(%error, "the journal cannot be followed");
        }
        if changes.changed().await.is_err() {
            return;
        }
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

    /// Saves the journal's head as the checkpoint. While the store is in doubt the old checkpoint stays,
    /// since it may be the only proof of the fault.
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
