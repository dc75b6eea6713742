//! Bringing a store of format 1, which is not encrypted, to the present one.

use aval_app::{Outcome, blocking};
use aval_runtime::store::refill_file;
use aval_runtime::{Clock, audit};

use crate::folder::TenantFolder;

impl TenantFolder {
    /// Does nothing to a store that needs no migration. Only the holder of the lock may call it.
    pub(crate) async fn migrate(&self) -> Outcome<()> {
        let old = self.locked_reader()?;
        if old.locked_by().await?.is_some() {
            return Ok(());
        }
        let key = self.key_of(&self.tenant().await?).await?;
        if let Some(cluster) = self.cluster.clone() {
            let id = self.id.clone();
            return blocking(move || cluster.migrate(&id, &key)).await;
        }
        let draft = self.draft()?;
        let path = draft.path();
        let copied = old.read(move |old| {
            let fill = |new: aval_runtime::store::Db<'_>| old.each_piece(|piece| new.put_piece(piece));
            refill_file(&path, &key, fill, |tx| audit::take_over(tx, Clock::System.now()))
        });
        copied.await?;
        drop(old);
        self.replace_store(draft, None).await
    }
}
