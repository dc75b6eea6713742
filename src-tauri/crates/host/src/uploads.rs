//! A backup on its way in, a part at a time.

use std::fs::{self, File, OpenOptions};
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use aval_app::{Outcome, Problem};
use aval_engine::Phrase;
use aval_protocol::{BackupSource, ErrorCode, Uploaded};
use aval_runtime::keys;

use crate::folder::{DataFolder, at, make_private};

const LARGEST_PART_BYTES: usize = 4 << 20;
const UPLOAD_KEPT_FOR: Duration = Duration::from_secs(3600);

impl DataFolder {
    pub(crate) fn uploaded(&self, upload: &str) -> Outcome<PathBuf> {
        let path = hex::decode(upload).ok().map(|id| self.path.join("uploads").join(hex::encode(id)));
        path.filter(|path| path.is_file()).ok_or(ErrorCode::NotFound.into())
    }

    pub(crate) fn forget_upload(&self, from: &BackupSource) {
        if let BackupSource::Uploaded { upload } = from {
            _ = self.uploaded(upload).map(fs::remove_file);
        }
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
}
