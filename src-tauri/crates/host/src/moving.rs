//! Taking a tenant out of a data folder for good, so that it never releases in two places. Its store goes to
//! `moving/`, where no process opens it, and that becomes `moved/` once the new home has it.

use std::fs::{self, File};
use std::sync::Arc;

use aval_app::{Outcome, Problem, blocking, without_site};
use aval_engine::{Language, Phrase};
use aval_protocol::ApiError;
use aval_runtime::keys::SigningKey;
use aval_runtime::store::{Reader, settle_file};
use secrecy::SecretString;

use crate::Host;
use crate::folder::{TenantFolder, at, make_private};
use crate::proof::{VerifyOptions, verify_store};
use crate::replacing::sync_folder;

/// A tenant that is being moved. Dropping this leaves the tenant shut here, and [`Host::move_out`] resumes the move.
pub struct Moving {
    pub store: Reader,
    /// The installation's.
    pub key: SigningKey,
    /// All that the tenant has in the keyring, by name.
    pub secrets: Vec<(String, SecretString)>,
    folder: TenantFolder,
    _lock: File,
}

impl Host {
    /// Shuts the tenant here so that it can be moved. Refuses a store that is open elsewhere, or that does not verify.
    pub async fn move_out(&self, tenant: &str) -> Result<Moving, ApiError> {
        Box::pin(self.shut(tenant)).await.map_err(|problem| problem.told(&without_site(Language::English)))
    }

    async fn shut(&self, tenant: &str) -> Outcome<Moving> {
        let begun = self.data.named(tenant).filter(|it| it.moving().may_hold_store() && !it.may_hold_store());
        let folder = begun.map_or_else(|| self.data.existing(Some(tenant)), Ok)?;
        let lock = folder.lock()?.ok_or_else(|| Problem::invalid(Phrase::new("site.inUse")))?;
        let (moving, is_here) = (folder.moving(), folder.may_hold_store());

        let holder = if is_here { &folder } else { &moving };
        holder.migrate().await?;
        let state = holder.tenant().await?;
        let own = folder.secrets(&state.profile.key.id());
        let mut secrets = vec![own.exported().await?];
        for auth in state.connections.iter().flat_map(|connection| connection.auth.clone()) {
            let vault = folder.vault.clone();
            secrets
                .push(blocking(move || vault.get(&auth.secret_name).map(|it| (auth.secret_name, it))).await?);
        }
        if is_here {
            folder.is_not_moving()?;
            let options = VerifyOptions::default();
            let found = verify_store(&folder, &options, Arc::default(), Language::English).await?;
            let unexplained = found.problems.into_iter().find(|it| !it.explained).map(|it| it.message);
            if let Some(why) = found.alarm.or(unexplained) {
                return Err(Problem::refused(Phrase::new("site.unverified").with("why", why)));
            }
            settle_file(&folder.store())?;
            make_private(&moving.path).map_err(at(&moving.path))?;
            shift(&folder, &moving)?;
        }
        Ok(Moving { store: moving.reader().await?, key: own.key().await?, secrets, folder, _lock: lock })
    }
}

/// Moves the store's file. The write-ahead log is empty by now, so the file is the whole store.
fn shift(from: &TenantFolder, to: &TenantFolder) -> std::io::Result<()> {
    fs::rename(from.store(), to.store()).map_err(at(&from.path))?;
    [from, to].into_iter().try_for_each(|folder| sync_folder(&folder.path))
}

impl Moving {
    /// Ends the move, once the new home has the tenant. Returns where the old store is kept.
    pub fn finish(self) -> std::io::Result<std::path::PathBuf> {
        drop(self.store);
        let moved = self.folder.path.join(format!("moved-{}", chrono::Utc::now().format("%Y%m%d-%H%M%SZ")));
        fs::rename(self.folder.moving().path, &moved).map_err(at(&moved)).map(|()| moved)
    }

    /// Puts the store back. Call it only when it is certain that the new home does not have the tenant.
    pub fn call_off(self) -> std::io::Result<()> {
        drop(self.store);
        shift(&self.folder.moving(), &self.folder)?;
        fs::remove_dir_all(self.folder.moving().path)
    }
}
