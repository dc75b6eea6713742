//! A backup that has been opened and verified, for someone who may restore it.

use std::time::Duration;

use aval_app::{Outcome, Problem, blocking, check_passphrase, hash_of_code, key_of_code, user_named};
use aval_engine::{Action, Bundle, Hash, Phrase, PublicKey, Tenant, UserId};
use aval_protocol::{BackupFacts, BackupSource, Credentials, ErrorCode};
use aval_runtime::audit::{self, Progress, Scrutiny};
use aval_runtime::keys::{self, SigningKey};
use aval_runtime::store::{Db, Tx, refill_file};
use aval_runtime::{StoreError, backup};
use secrecy::ExposeSecret;

use crate::backup_file::{BackupFile, as_unfit};
use crate::folder::{DataFolder, TenantFolder};
use crate::replacing::Draft;

/// Slows down guessing, since a restore has no open journal to count wrong passphrases in.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(2);

pub(crate) struct Candidate {
    /// The backup's journal, encrypted under `key`, which has signed nothing yet.
    pub draft: Draft,
    pub key: SigningKey,
    pub tenant: Tenant,
    /// None for whoever has the recovery code.
    pub by: Option<UserId>,
    /// The key of the site that is being replaced, if its signature still covers that site's accounts.
    pub vouching: Option<PublicKey>,
}

/// A store's accounts and policies, with the hash of its first entry, which identifies the site.
struct Accounts {
    tenant: Tenant,
    bundle: Bundle,
    first: Hash,
}

impl Accounts {
    fn of(db: Db<'_>) -> Result<Self, StoreError> {
        let (tenant, _) = db.tenant()?;
        Ok(Self { bundle: db.bundle(tenant.bundle)?, first: db.head_at(1)?.hash, tenant })
    }

    /// Who restores, if the secret is an administrator's passphrase or the recovery code.
    async fn admit(&self, admin: &Credentials) -> Outcome<Option<Option<UserId>>> {
        if self.tenant.knows_code(hash_of_code(admin.passphrase.0.expose_secret())).is_ok() {
            return Ok(Some(None));
        }
        let proved = check_passphrase(&self.tenant, admin.clone()).await?;
        Ok(proved
            .filter(|(account, _)| self.bundle.allows(account, Action::Administer))
            .map(|(it, _)| Some(it.user)))
    }
}

/// The accounts of the site that is here, if this machine has its key and that has signed them as they stand.
async fn vouched_for(folder: &TenantFolder) -> Option<Accounts> {
    let reader = folder.reader().await.ok()?;
    let accounts = reader.read(Accounts::of).await.ok()?;
    let key = PublicKey::of(&folder.key_of(&accounts.tenant).await.ok()?);
    reader.read(move |db| db.signed_head(&key)).await.ok().map(|_| accounts)
}

async fn refused(code: &str) -> Problem {
    tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
    Problem { code: ErrorCode::AuthenticationFailed, phrase: Phrase::new(code) }
}

impl DataFolder {
    pub(crate) async fn examine_backup(&self, from: BackupSource) -> Outcome<BackupFacts> {
        let (_, tenant) = self.open_backup(&from).await.inspect_err(|_| self.forget_upload(&from))?;
        let present = async { vouched_for(&self.existing(Some(&tenant)).ok()?).await };
        Ok(BackupFacts { by_present_accounts: present.await.is_some(), tenant })
    }
}

impl Candidate {
    pub(crate) async fn of(folder: &TenantFolder, from: &BackupSource, admin: &Credentials) -> Outcome<Self> {
        if let Err(newer @ StoreError::TooNew(_)) = folder.locked_reader() {
            return Err(newer.into());
        }
        let (draft, key, present) =
            (folder.draft()?, SigningKey::from_bytes(&keys::random()?), vouched_for(folder).await);
        let Some(backup) =
            unpack(folder, folder.data().open_backup(from).await?.0, admin, (&draft, key.clone())).await?
        else {
            return Err(refused("backup.locked").await);
        };
        let elsewhere =
            |code| Problem::invalid(Phrase::new(code).with("folder", folder.path.display().to_string()));
        let first =
            async { folder.reader().await.ok()?.read(|db| db.tenant().and(db.head_at(1))).await.ok() }.await;
        if backup.tenant.profile.id.as_str() != folder.id || first.is_some_and(|it| it.hash != backup.first) {
            return Err(elsewhere("backup.otherSite"));
        }
        // A store too damaged to say which site it is may be replaced only by a backup whose key this machine has.
        let is_ours = folder.key_of(&backup.tenant).await.is_ok();
        let is_locked_alike = async { folder.locked_reader().ok()?.locked_by().await.ok()? }.await
            == Some(backup.tenant.profile.key.id());
        if first.is_none() && folder.may_hold_store() && !is_ours && !is_locked_alike {
            return Err(elsewhere("backup.foreign"));
        }
        let Some(by) = present.as_ref().unwrap_or(&backup).admit(admin).await? else {
            return Err(
                refused(if present.is_some() { "backup.notAdminNow" } else { "backup.notAdmin" }).await
            );
        };
        Ok(Self { draft, key, tenant: backup.tenant, by, vouching: present.map(|it| it.tenant.profile.key) })
    }
}

/// Fills the draft, and verifies it. None if neither the secret nor a key on this machine opens the backup.
async fn unpack(
    folder: &TenantFolder,
    file: BackupFile,
    admin: &Credentials,
    (draft, key): (&Draft, SigningKey),
) -> Outcome<Option<Accounts>> {
    let verify = |tx: &mut Tx<'_>| {
        let audit = audit::rebuild_tables(tx, &Scrutiny::default(), &Progress::default())?;
        audit.unexplained().map_or_else(|| Accounts::of(tx.db).map(Some), |flaw| Err(flaw.clone().into()))
    };
    let (path, admin) = (draft.path(), admin.clone());
    match file {
        BackupFile::Store(store) => {
            let copied = store.read(move |old| {
                refill_file(&path, &key, |new| old.each_piece(|it| new.put_piece(it)), verify)
            });
            copied.await.map_err(as_unfit)
        }
        BackupFile::Locked(label, file) => {
            let mut openers = Vec::from_iter(folder.secrets(&label.signer).key().await.ok());
            blocking(move || {
                let secret = &admin.passphrase.0;
                openers.push(key_of_code(secret.expose_secret()));
                openers.extend(
                    label
                        .recipe_of(&user_named(&admin.user))
                        .map(|it| keys::derive(it, secret))
                        .transpose()?,
                );
                let Some(rows) = backup::open(file, &openers).map_err(as_unfit)? else { return Ok(None) };
                refill_file(&path, &key, |new| rows.each_piece(|it| new.put_piece(it)), verify)
                    .map_err(as_unfit)
            })
            .await
        }
    }
}
