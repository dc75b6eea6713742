//! A backup's file, of either format, before anything in it is believed.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use aval_app::{Outcome, Problem};
use aval_engine::Phrase;
use aval_engine::tenant::{Schedule, is_handle};
use aval_protocol::{BackupSource, ErrorCode};
use aval_runtime::StoreError;
use aval_runtime::backup::Label;
use aval_runtime::store::Reader;

use crate::backups::BackupFolder;
use crate::folder::DataFolder;

pub(crate) enum BackupFile {
    /// A backup of format 1, or a store that a restore put aside.
    Store(Reader),
    Locked(Label, BufReader<File>),
}

pub(crate) fn unfit(cause: impl serde::Serialize) -> Problem {
    Problem::invalid(Phrase::new("backup.unfit").with("cause", cause))
}

/// What is wrong with a backup is bad input, and no fault of the store.
pub(crate) fn as_unfit(error: StoreError) -> Problem {
    match error {
        StoreError::Damaged(flaw) => unfit(flaw.phrase()),
        error if error.is_corruption() => unfit(error.to_string()),
        other => other.into(),
    }
}

impl DataFolder {
    /// The file, and the id of the site that it says it is of.
    pub(crate) async fn open_backup(&self, from: &BackupSource) -> Outcome<(BackupFile, String)> {
        let (file, id) = match from {
            BackupSource::Uploaded { upload } => self.open_file(&self.uploaded(upload)?).await?,
            BackupSource::Kept { tenant, name } => {
                let folder = self.existing(Some(tenant))?;
                let place = BackupFolder::of(
                    &folder,
                    folder.tenant().await.map_or_else(|_| Schedule::default(), |it| it.backups),
                );
                let kept = place
                    .kept()
                    .into_iter()
                    .find(|backup| backup.name == *name)
                    .ok_or(ErrorCode::NotFound)?;
                Some(self.open_file(&place.path.join(kept.name)).await?)
                    .filter(|(_, id)| id == tenant)
                    .ok_or_else(|| unfit(name))?
            }
        };
        if is_handle(&id) { Ok((file, id)) } else { Err(unfit(id)) }
    }

    async fn open_file(&self, path: &Path) -> Outcome<(BackupFile, String)> {
        let mut file = BufReader::new(File::open(path)?);
        if !file.fill_buf()?.starts_with(b"SQLite format 3") {
            let label = Label::read(&mut file).map_err(as_unfit)?;
            let id = label.tenant.to_string();
            return Ok((BackupFile::Locked(label, file), id));
        }
        let mut store = Reader::open(path).map_err(as_unfit)?;
        if let Some(signer) = store.locked_by().await.map_err(as_unfit)? {
            let mut key = None;
            for folder in self.tenants()? {
                key = key.or(folder.secrets(&signer).key().await.ok());
            }
            store = store.with_key(&key.ok_or_else(|| unfit(Phrase::new("backup.bareStore")))?)?;
        }
        let (tenant, _) = store.read(|db| db.tenant()).await.map_err(as_unfit)?;
        Ok((BackupFile::Store(store), tenant.profile.id.to_string()))
    }
}
