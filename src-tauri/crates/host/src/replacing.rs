//! Putting a draft store in a site's place. One rename does it, so a crash leaves the old store whole, or the new.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use aval_app::{Outcome, blocking};
use aval_engine::PublicKey;
use aval_runtime::keys::SigningKey;
use aval_runtime::store::{Checkpoint, Reader, settle_file};
use tempfile::TempDir;

use crate::folder::{TenantFolder, at, make_private};

/// How the name of an unfinished file or folder begins. Format 1 left the last two behind, unencrypted.
const UNFINISHED: [&str; 3] = [".draft-", ".tmp", ".unfinished-"];

/// A store in the making. It is deleted when this is dropped.
pub(crate) struct Draft(TempDir);

impl Draft {
    pub(crate) fn path(&self) -> PathBuf {
        self.0.path().join("store")
    }

    pub(crate) fn reader(&self, key: &SigningKey) -> Outcome<Reader> {
        Ok(Reader::open(&self.path())?.with_key(key)?)
    }
}

/// Makes a rename last, where the system allows.
pub(crate) fn sync_folder(path: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(path)?.sync_all() } else { Ok(()) }
}

fn unless_absent(done: io::Result<()>) -> io::Result<()> {
    done.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

impl TenantFolder {
    pub(crate) fn draft(&self) -> Outcome<Draft> {
        Ok(Draft(TempDir::with_prefix_in(UNFINISHED[0], &self.path).map_err(at(&self.path))?))
    }

    /// Deletes what a process that was killed left unfinished. Only the holder of the lock may call it.
    pub(crate) fn sweep_drafts(&self) {
        for entry in fs::read_dir(&self.path).into_iter().flatten().flatten() {
            if UNFINISHED.iter().any(|start| entry.file_name().to_string_lossy().starts_with(start)) {
                _ = fs::remove_dir_all(entry.path()).or_else(|_| fs::remove_file(entry.path()));
            }
        }
    }

    /// Makes a draft with a new key the site's store, and returns its checkpoint. The key is saved first.
    pub(crate) async fn put_in_place(
        &self,
        draft: Draft,
        key: &SigningKey,
        aside: Option<PathBuf>,
    ) -> Outcome<Checkpoint> {
        self.is_not_moving()?;
        let secrets = self.secrets(&PublicKey::of(key).id());
        let checkpoint = draft.reader(key)?.read(|db| db.checkpoint()).await?;
        secrets.keep_key(key).await?;
        secrets.keep_checkpoint(checkpoint).await?;
        self.replace_store(draft, aside).await?;
        self.clear_alarm().await;
        Ok(checkpoint)
    }

    /// A copy of the old store is kept in the folder `aside`, if one is given.
    pub(crate) async fn replace_store(&self, draft: Draft, aside: Option<PathBuf>) -> Outcome<()> {
        let (folder, store) = (self.path.clone(), self.store());
        let [log, index] = ["store.sqlite-wal", "store.sqlite-shm"].map(|name| folder.join(name));
        blocking(move || -> Outcome<()> {
            // The old log must go before the new store comes, so all that it holds must first be in the old file.
            if let Some(Err(error)) = store.exists().then(|| settle_file(&store))
                && !error.is_corruption()
            {
                return Err(error.into());
            }
            if let Some(aside) = aside {
                let copy = draft.0.path().join("replaced");
                make_private(&copy)?;
                for file in [&store, &log] {
                    let to = copy.join(file.file_name().unwrap_or_default());
                    unless_absent(
                        fs::copy(file, &to).and_then(|_| File::options().append(true).open(to)?.sync_all()),
                    )
                    .map_err(at(file))?;
                }
                sync_folder(&copy).and_then(|()| fs::rename(copy, &aside)).map_err(at(&aside))?;
            }
            [log, index]
                .iter()
                .try_for_each(|file| unless_absent(fs::remove_file(file)).map_err(at(file)))?;
            Ok(fs::rename(draft.path(), store).and_then(|()| sync_folder(&folder)).map_err(at(&folder))?)
        })
        .await
    }
}
