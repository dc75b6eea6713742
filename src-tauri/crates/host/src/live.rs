//! A site that is open for writing, with what only its host can do for it.

use std::sync::Arc;
use std::time::Duration;

use aval_app::{Outcome, Queries, Site};
use aval_engine::bundle::Kind;
use aval_engine::rule_agent_step;
use aval_engine::tenant::Input;
use aval_register::Register;
use aval_runtime::{Clock, Dial, Gateway, Http, LanguageModel, Parts, RemoteAgent, Store, keys};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use crate::backups::{BackupFolder, BackupMaker};
use crate::bundle_folder::shipped_beside;
use crate::folder::TenantFolder;

/// What a crash interrupted is finished first, but a silent source must not keep people out for long.
const PATIENCE_WITH_RECOVERY: Duration = Duration::from_secs(20);

pub(crate) struct Live {
    pub site: Arc<Site>,
    pub folder: TenantFolder,
    pub backups: Arc<BackupMaker>,
    _following: Option<AbortOnDropHandle<()>>,
}

impl Live {
    pub(crate) async fn open(
        folder: &TenantFolder,
        store: Store,
        queries: &Queries,
        closing: CancellationToken,
    ) -> Outcome<Self> {
        let ((_, bundle), clock, vault) = (queries.tenant().await?, Clock::System, &folder.vault);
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
        let site = Arc::new(
            Site::open(parts, &queries.key, Some(Arc::clone(&bundle)), Some(vault.clone()), closing).await?,
        );
        tokio::time::timeout(PATIENCE_WITH_RECOVERY, site.driver.settle()).await.unwrap_or(Ok(()))?;

        // A site that cannot be offered the new rules must still open, so that work can be stopped in it.
        if let Err(problem) = async { site.offer_upgrade(shipped_beside(bundle)?, queries).await }.await {
            tracing::warn!(?problem, "the shipped bundle could not be proposed");
        }
        let changes = folder.cluster.as_ref().map(|cluster| cluster.changes(&folder.id));
        let following = changes.map(|changes| tokio::spawn(follow_others(Arc::clone(&site), changes)));
        Ok(Self {
            site,
            folder: folder.clone(),
            backups: Arc::default(),
            _following: following.map(AbortOnDropHandle::new),
        })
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

    pub(crate) async fn close(self) {
        // If the store has failed, whoever opens it next takes the work up.
        _ = self.site.driver.settle().await;
        self.site.driver.stop().await;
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
