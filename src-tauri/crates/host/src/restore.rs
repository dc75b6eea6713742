//! Putting a backup in a site's place. A backup holds no key, so the site gets a new one, which its journal names.

use std::fs::{self, File, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use aval_app::{Outcome, Problem, blocking, check_passphrase, site_view, speech};
use aval_engine::tenant::{Event, Profile, Schedule, is_handle};
use aval_engine::{Action, Hash, Phrase, PublicKey, Tenant, UserId};
use aval_protocol::{Area, BackupSource, Credentials, ErrorCode, Language, Restored, Uploaded};
use aval_register::{Kind, filed};
use aval_runtime::keys::{self, SigningKey};
use aval_runtime::store::{Db, Entry, Head, Reader, Stream};
use aval_runtime::{Clock, Store, StoreError, Vault};
use tempfile::TempDir;

use crate::backups::{BackupFolder, verified};
use crate::creation::put_in_place;
use crate::folder::{DataFolder, TenantFolder, at, make_private};
use crate::owner::Owner;
use crate::secrets::Secrets;

const LARGEST_PART_BYTES: usize = 4 << 20;
const UPLOAD_KEPT_FOR: Duration = Duration::from_secs(3600);
/// Slows down guessing, since a restore has no open journal to count wrong passphrases in.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(2);

/// A verified copy of a backup, which an administrator has asked to restore.
pub(crate) struct Candidate {
    workshop: TempDir,
    source: Option<PathBuf>,
    tenant: Tenant,
    by: UserId,
    /// The key of the site that is being replaced, if its signature still covers that site's accounts.
    vouching: Option<PublicKey>,
}

impl DataFolder {
    fn uploaded(&self, upload: &str) -> Outcome<PathBuf> {
        let path = hex::decode(upload).ok().map(|id| self.path.join("uploads").join(hex::encode(id)));
        path.filter(|path| path.is_file()).ok_or(ErrorCode::NotFound.into())
    }

    /// Appends a part to an upload. The file is in the data folder, where whichever process owns the site can find it.
    pub(crate) fn upload(&self, upload: Option<&str>, part: &[u8]) -> Outcome<Uploaded> {
        if part.len() > LARGEST_PART_BYTES {
            return Err(Problem::invalid(Phrase::new("backup.part").with("most", LARGEST_PART_BYTES >> 20)));
        }
        let upload = upload.map_or_else(|| self.begin_upload(), |upload| Ok(upload.to_owned()))?;
        OpenOptions::new().append(true).open(self.uploaded(&upload)?)?.write_all(part)?;
        Ok(Uploaded { upload })
    }

    fn begin_upload(&self) -> Outcome<String> {
        let (folder, upload) = (self.path.join("uploads"), hex::encode(keys::random::<16>()?));
        make_private(&folder).map_err(at(&folder))?;
        for entry in fs::read_dir(&folder)?.flatten() {
            if entry.metadata()?.modified()?.elapsed().is_ok_and(|idle| idle > UPLOAD_KEPT_FOR) {
                _ = fs::remove_file(entry.path());
            }
        }
        File::create_new(folder.join(&upload)).map(|_| upload).map_err(|error| at(&folder)(error).into())
    }

    /// The folder of the site that the backup is of.
    pub(crate) async fn home_of(&self, from: &BackupSource) -> Outcome<TenantFolder> {
        match from {
            BackupSource::Kept { tenant, .. } => self.existing(Some(tenant)),
            BackupSource::Uploaded { upload } => {
                let id = tenant_in(&self.uploaded(upload)?).await?.profile.id;
                self.make(Some(id.as_str()).filter(|id| is_handle(id)).ok_or_else(|| unfit(id.as_str()))?)
            }
        }
    }
}

fn unfit(cause: impl serde::Serialize) -> Problem {
    Problem::invalid(Phrase::new("backup.unfit").with("cause", cause))
}

async fn tenant_in(backup: &Path) -> Outcome<Tenant> {
    match async { Reader::open(backup)?.read(|db| db.tenant()).await }.await {
        Err(StoreError::Damaged(flaw)) => Err(unfit(flaw.phrase())),
        Err(error) if error.is_corruption() => Err(unfit(error.to_string())),
        other => Ok(other?.0),
    }
}

/// The site's key, if this machine has it and it has signed the accounts as they stand.
async fn vouched_for(folder: &TenantFolder, vault: &Vault, present: Option<&Tenant>) -> Option<PublicKey> {
    let (profile, bundle) = (&present?.profile, present?.bundle);
    let key = PublicKey::of(&Secrets::of(folder, vault, profile).key().await.ok()?);
    folder
        .reader()
        .ok()?
        .read(move |db| db.signed_head(&key).and(db.bundle_files(bundle)))
        .await
        .ok()
        .map(|_| key)
}

/// What a restore must not roll back: the entries of the tenant's stream, for their changes to accounts, and
/// the areas that have an alarm.
async fn outlasting(
    folder: &TenantFolder,
    vouching: Option<PublicKey>,
) -> Outcome<(Vec<Entry<Event>>, Vec<Area>)> {
    let Some(key) = vouching else { return Ok(Default::default()) };
    let read = move |db: Db<'_>| {
        let entries = db.signed_head(&key).and_then(|_| db.history::<Event>(&Stream::Tenant))?.0;
        Ok((entries, filed::<Area>(db, Kind::Areas, "").unwrap_or_default()))
    };
    let (entries, mut areas) = folder.reader()?.read(read).await?;
    areas.retain(|area| area.alarm == Some(true));
    Ok((entries, areas))
}

/// The hash of a store's first entry. That entry names the site's first key, so the hash identifies the site.
async fn first_entry(store: &Path) -> Outcome<Hash> {
    Ok(Reader::open(store)?.read(|db| db.entry::<Event>(1)).await?.hash)
}

/// The user, if the credentials are an administrator's by that store's own accounts and policies.
async fn administers(store: &Path, tenant: &Tenant, admin: &Credentials) -> Outcome<Option<UserId>> {
    let Some((account, _)) = check_passphrase(tenant, admin.clone()).await? else { return Ok(None) };
    let hash = tenant.bundle;
    let bundle = Reader::open(store)?.read(move |db| db.bundle(hash)).await?;
    Ok(bundle.allows(&account, Action::Administer).then_some(account.user))
}

impl Owner {
    pub(crate) async fn restore(
        &self,
        from: BackupSource,
        admin: Credentials,
        language: Language,
    ) -> Outcome<Restored> {
        let _turn = self.restoring.lock().await;
        let candidate = Candidate::of(&self.folder, &self.vault, &from, &admin).await?;
        let _closed = self.closed().await;
        candidate.restore(&self.folder, &self.vault, language).await
    }
}

impl Candidate {
    pub(crate) async fn of(
        folder: &TenantFolder,
        vault: &Vault,
        from: &BackupSource,
        admin: &Credentials,
    ) -> Outcome<Self> {
        let present = match folder.tenant().await {
            Err(newer @ Problem { code: ErrorCode::StoreTooNew, .. }) => return Err(newer),
            other => other.ok(),
        };
        let (path, is_upload) = match from {
            BackupSource::Uploaded { upload } => (folder.data().uploaded(upload)?, true),
            BackupSource::Kept { name, .. } => {
                let place = BackupFolder::of(
                    folder,
                    present.as_ref().map_or_else(Schedule::default, |it| it.backups.clone()),
                );
                let kept = place
                    .kept()
                    .into_iter()
                    .find(|backup| backup.name == *name)
                    .ok_or(ErrorCode::NotFound)?;
                (place.path.join(kept.name), false)
            }
        };
        let workshop = tempfile::tempdir_in(&folder.path).map_err(at(&folder.path))?;
        let (draft, copied) = (workshop.path().join("store"), path.clone());
        let to = draft.clone();
        blocking(move || std::io::copy(&mut File::open(copied)?, &mut File::create(to)?)).await?;
        let tenant = tenant_in(&draft).await?;
        if tenant.profile.id.as_str() != folder.id {
            return Err(unfit(tenant.profile.id));
        }
        match verified(&draft, Default::default()).await {
            Err(Problem { code: ErrorCode::StorageFailed, phrase }) => return Err(unfit(phrase)),
            other => drop(other?),
        }

        if present.is_some() && first_entry(&folder.store()).await.ok() != Some(first_entry(&draft).await?) {
            return Err(Problem::invalid(
                Phrase::new("backup.otherSite").with("folder", folder.path.display().to_string()),
            ));
        }
        let vouching = vouched_for(folder, vault, present.as_ref()).await;
        // A store too damaged to name its administrators may be replaced only by a backup whose key this machine has.
        if present.is_none()
            && folder.may_hold_store()
            && Secrets::of(folder, vault, &tenant.profile).key().await.is_err()
        {
            return Err(Problem::invalid(
                Phrase::new("backup.foreign").with("folder", folder.path.display().to_string()),
            ));
        }
        let by = match present.filter(|_| vouching.is_some()) {
            Some(present) => administers(&folder.store(), &present, admin).await?,
            None => administers(&draft, &tenant, admin).await?,
        };
        let Some(by) = by else {
            tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
            return Err(Problem {
                code: ErrorCode::AuthenticationFailed,
                phrase: Phrase::new("backup.notAdmin"),
            });
        };
        Ok(Self { workshop, source: is_upload.then_some(path), tenant, by, vouching })
    }

    /// The site must be closed. The store that it had is moved aside, and never deleted.
    pub(crate) async fn restore(
        self,
        folder: &TenantFolder,
        vault: &Vault,
        language: Language,
    ) -> Outcome<Restored> {
        let Self { workshop, source, tenant, by, vouching } = self;
        let (entries, alarmed) = outlasting(folder, vouching).await?;
        let (replaced, now) = (folder.tenant().await.ok(), Clock::System.now());
        let abandoned =
            async { folder.reader().ok()?.read(|db| db.last(None)).await.ok() }.await.map(|head| head.hash);
        let (draft, key) = (workshop.path().join("store"), SigningKey::from_bytes(&keys::random()?));
        let profile = Profile { key: PublicKey::of(&key), ..tenant.profile.clone() };
        let store = Store::take_over(&draft, &tenant.profile.key, key.clone())?;
        let mut events = vec![Event::Restored { key: profile.key, abandoned, by: by.clone() }];
        let written = store.write(move |tx| {
            for entry in entries {
                if !tx.db.holds(Head { seq: entry.header.seq, hash: entry.hash })? {
                    events.extend(entry.events.into_iter().filter(Event::is_about_accounts));
                }
            }
            let made = tx.db.last_header()?.map_or(now, |last| last.at);
            tx.append(&Stream::Tenant, None, now.max(made), &events)?;
            Ok(aval_register::restored(tx, now, by, &alarmed).map(|suspended| (made, suspended)))
        });
        let ((made, suspended), head) = (written.await??, *store.head().borrow());

        let aside = folder
            .may_hold_store()
            .then(|| folder.path.join(format!("replaced-{}", now.format("%Y%m%d-%H%M%S%3fZ"))));
        put_in_place(folder, &Secrets::of(folder, vault, &profile), &key, (store, &draft), aside.as_deref())
            .await?;
        // The older keys stay in the keyring. Giving them the new checkpoint keeps any store that they signed
        // from passing for the present one.
        for old in replaced.iter().chain([&tenant]).map(|old| Secrets::of(folder, vault, &old.profile)) {
            if matches!(old.checkpoint().await, Ok(Some(_))) {
                old.keep_checkpoint(head).await?;
            }
        }
        source.into_iter().for_each(|upload| _ = fs::remove_file(upload));

        let guarded: Vec<_> =
            tenant.connections.iter().filter(|each| each.auth.is_some()).map(|each| &each.name).collect();
        let remarks = [
            Some(
                Phrase::new(if vouching.is_some() { "restored.lostButAccounts" } else { "restored.lost" })
                    .with("at", made),
            ),
            (!suspended.is_empty()).then(|| Phrase::new("restored.suspended").with("permits", suspended)),
            replaced.iter().any(|old| old.bundle != tenant.bundle).then(|| Phrase::new("restored.rules")),
            Some(Phrase::new("restored.key").with("signer", profile.key.id())),
            aside.map(|aside| Phrase::new("restored.aside").with("folder", aside.display().to_string())),
            (!guarded.is_empty()).then(|| Phrase::new("restored.secrets").with("names", guarded)),
        ];
        let speech = speech(language, profile.time_zone, None);
        Ok(Restored {
            site: site_view(&folder.tenant().await?),
            remarks: remarks.iter().flatten().map(|remark| speech.say(remark)).collect(),
        })
    }
}
