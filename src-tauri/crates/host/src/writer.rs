//! A store that is open for writing. No engine runs behind it, so opening it resumes no work.

use std::sync::Arc;
use std::time::Duration;

use aval_app::Outcome;
use aval_engine::PublicKey;
use aval_runtime::keys::SigningKey;
use aval_runtime::store::Checkpoint;
use aval_runtime::{Clock, Store};
use tokio::sync::Mutex;
use tokio_util::task::AbortOnDropHandle;

use crate::folder::TenantFolder;
use crate::secrets::Secrets;

const BETWEEN_CHECKPOINTS: Duration = Duration::from_secs(2);

pub(crate) struct Writer {
    pub store: Store,
    keeper: Arc<Keeper>,
    _keeping: AbortOnDropHandle<()>,
}

/// Keeps the checkpoint close behind the journal.
struct Keeper {
    store: Store,
    secrets: Secrets,
    kept: Mutex<Option<Checkpoint>>,
}

impl Writer {
    /// Any flaw that is known is journaled before anything else, since what follows may be a release.
    pub(crate) async fn open(folder: &TenantFolder, key: &SigningKey) -> Outcome<Self> {
        let (signer, store) = (PublicKey::of(key), folder.writer(key.clone()).await?);
        let secrets = folder.secrets(&signer.id());
        let (found, alarm) = (secrets.checkpoint().await?, folder.alarm().await?);
        let (checkpoint, forged) = (found.clone().unwrap_or_default(), found.err());
        let news = store.reader().read(move |db| {
            let (tenant, _) = db.tenant()?;
            let flaws =
                db.flaws_at_end(db.signed_head(&signer)?, checkpoint)?.into_iter().chain(forged).chain(alarm);
            Ok(Vec::from_iter(flaws.filter(|flaw| tenant.is_news(flaw))))
        });
        // The last to be journaled is the one that people are shown.
        let news = news.await?;
        if !news.is_empty() {
            store
                .write(|tx| news.into_iter().rev().try_for_each(|flaw| tx.doubt(Clock::System.now(), flaw)))
                .await?;
        }
        let keeper = Arc::new(Keeper { store: store.clone(), secrets, kept: Mutex::new(checkpoint) });
        if checkpoint.is_none() {
            keeper.keep().await;
        }
        Ok(Self {
            store,
            _keeping: AbortOnDropHandle::new(tokio::spawn(Arc::clone(&keeper).follow())),
            keeper,
        })
    }

    pub(crate) async fn keep_checkpoint(&self) {
        self.keeper.keep().await;
    }

    pub(crate) async fn close(self) {
        self.keeper.keep().await;
        _ = self.store.checkpoint().await;
    }
}

impl Keeper {
    async fn follow(self: Arc<Self>) {
        let mut head = self.store.head();
        head.mark_changed();
        while head.changed().await.is_ok() {
            tokio::time::sleep(BETWEEN_CHECKPOINTS).await;
            self.keep().await;
        }
    }

    /// A checkpoint that the store lacks stays until that is accounted for, since it may be the only proof.
    async fn keep(&self) {
        let mut kept = self.kept.lock().await;
        let (old, signer) = (*kept, self.store.signer());
        let newer = self.store.reader().read(move |db| {
            let is_whole = db.flaws_at_end(db.signed_head(&signer)?, old)?.is_empty();
            Ok(Some(db.checkpoint()?).filter(|new| is_whole && old != Some(*new)))
        });
        let saved = async {
            let Some(new) = newer.await? else { return Ok(()) };
            self.secrets.keep_checkpoint(new).await.map(|()| *kept = Some(new))
        };
        if let Err(problem) = saved.await {
            tracing::warn!(?problem, "the checkpoint stays behind");
        }
    }
}
