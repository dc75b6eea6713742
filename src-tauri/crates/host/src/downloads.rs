//! Files that leave through the API, a part at a time. No client ever names a path.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use aval_app::Outcome;
use aval_engine::UserId;
use aval_protocol::{Bytes, ErrorCode, FilePart};
use aval_runtime::keys;

const PART_BYTES: u64 = 4 << 20;
const KEPT_FOR: Duration = Duration::from_secs(600);

pub(crate) struct Downloads {
    /// Where the temporary files go. The folder is as private as the store.
    folder: PathBuf,
    waiting: Mutex<BTreeMap<(UserId, String), Waiting>>,
}

struct Waiting {
    name: String,
    file: File,
    since: Instant,
}

impl Downloads {
    pub(crate) fn new(folder: PathBuf) -> Self {
        Self { folder, waiting: Mutex::default() }
    }

    /// Has `write` fill a file and return the name to save it under, then returns the first part. The file
    /// has no name on disk, so it is deleted when it is dropped or the process ends.
    pub(crate) async fn make<F>(&self, user: UserId, write: impl FnOnce(File) -> F) -> Outcome<FilePart>
    where
        F: Future<Output = Outcome<String>>,
    {
        let file = tempfile::tempfile_in(&self.folder)?;
        let name = write(file.try_clone()?).await?;
        self.offer(&user, &name, file)
    }

    /// Offers a file for download, and returns its first part.
    pub(crate) fn offer(&self, user: &UserId, name: &str, mut file: File) -> Outcome<FilePart> {
        file.seek(SeekFrom::Start(0))?;
        self.next_part(user, Waiting { name: name.to_owned(), file, since: Instant::now() })
    }

    pub(crate) fn fetch(&self, user: &UserId, more: &str) -> Outcome<FilePart> {
        let waiting = self
            .waiting
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .remove(&(user.clone(), more.to_owned()));
        self.next_part(user, waiting.ok_or(ErrorCode::NotFound)?)
    }

    fn next_part(&self, user: &UserId, Waiting { name, mut file, .. }: Waiting) -> Outcome<FilePart> {
        let (size_bytes, mut data) = (file.metadata()?.len(), Vec::new());
        (&file).take(PART_BYTES).read_to_end(&mut data)?;
        let more =
            (file.stream_position()? < size_bytes).then(keys::random::<16>).transpose()?.map(hex::encode);
        let mut waiting = self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        waiting.retain(|_, each| each.since.elapsed() < KEPT_FOR);
        waiting.extend(
            more.clone().map(|more| {
                ((user.clone(), more), Waiting { name: name.clone(), file, since: Instant::now() })
            }),
        );
        Ok(FilePart::of(&name, size_bytes, Bytes(data.into()), more))
    }
}
