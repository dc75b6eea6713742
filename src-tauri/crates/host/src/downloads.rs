//! Files that leave through the API, a part at a time. No client ever names a path.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use aval_app::{Outcome, Problem};
use aval_engine::UserId;
use aval_protocol::{Bytes, ErrorCode, FilePart};
use aval_runtime::keys;
use aval_runtime::store::Cipher;

const PART_BYTES: usize = 4 << 20;
const KEPT_FOR: Duration = Duration::from_secs(600);

pub(crate) struct Downloads {
    /// Where the temporary files go.
    folder: PathBuf,
    waiting: Mutex<BTreeMap<(UserId, String), Waiting>>,
}

struct Waiting {
    name: String,
    spool: Spool,
    next: usize,
    since: Instant,
}

/// A file on its way out. Each whole part goes to a file with no name, under a key that only this process ever has.
#[derive(Clone)]
pub(crate) struct Spool(Arc<Mutex<Parts>>);

struct Parts {
    file: File,
    cipher: Cipher,
    /// The length of each part in the file.
    lengths: Vec<usize>,
    last: Vec<u8>,
}

impl Spool {
    fn parts(&self) -> MutexGuard<'_, Parts> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let parts = &mut *self.parts();
        if parts.last.len() == PART_BYTES {
            let locked = parts.cipher.lock(std::mem::take(&mut parts.last)).map_err(io::Error::other)?;
            parts.file.write_all(&locked)?;
            parts.lengths.push(locked.len());
        }
        let taken = bytes.len().min(PART_BYTES - parts.last.len());
        parts.last.write(&bytes[..taken])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Parts {
    fn take(&mut self, number: usize) -> Outcome<Vec<u8>> {
        let Some(length) = self.lengths.get(number) else { return Ok(self.last.clone()) };
        let mut locked = vec![0; *length];
        self.file.seek(SeekFrom::Start(self.lengths[..number].iter().sum::<usize>() as u64))?;
        self.file.read_exact(&mut locked)?;
        self.cipher.unlock(locked).ok_or_else(|| Problem::internal("a temporary file was altered"))
    }
}

impl Downloads {
    pub(crate) fn new(folder: PathBuf) -> Self {
        Self { folder, waiting: Mutex::default() }
    }

    /// Has `write` fill a file and return the name to save it under, then returns the first part.
    pub(crate) async fn make<F>(&self, user: UserId, write: impl FnOnce(Spool) -> F) -> Outcome<FilePart>
    where
        F: Future<Output = Outcome<String>>,
    {
        let (file, cipher) = (tempfile::tempfile_in(&self.folder)?, Cipher::new(&keys::random()?)?);
        let spool =
            Spool(Arc::new(Mutex::new(Parts { file, cipher, lengths: Vec::new(), last: Vec::new() })));
        let name = write(spool.clone()).await?;
        self.next_part(&user, Waiting { name, spool, next: 0, since: Instant::now() })
    }

    pub(crate) fn fetch(&self, user: &UserId, more: &str) -> Outcome<FilePart> {
        let waiting = self
            .waiting
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .remove(&(user.clone(), more.to_owned()));
        self.next_part(user, waiting.ok_or(ErrorCode::NotFound)?)
    }

    fn next_part(&self, user: &UserId, Waiting { name, spool, next, .. }: Waiting) -> Outcome<FilePart> {
        let mut parts = spool.parts();
        let (size_bytes, data) = (parts.lengths.len() * PART_BYTES + parts.last.len(), parts.take(next)?);
        let more = (next < parts.lengths.len()).then(keys::random::<16>).transpose()?.map(hex::encode);
        let rest =
            Waiting { name: name.clone(), spool: spool.clone(), next: next + 1, since: Instant::now() };
        let mut waiting = self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        waiting.retain(|_, each| each.since.elapsed() < KEPT_FOR);
        waiting.extend(more.clone().map(|more| ((user.clone(), more), rest)));
        Ok(FilePart::of(&name, size_bytes as u64, Bytes(data.into()), more))
    }
}
