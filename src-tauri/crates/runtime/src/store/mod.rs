//! One tenant's store: the journal, and the tables that are projected from it.

mod entry;
mod executions;
mod group;
mod measures;
mod memory;
mod packing;
mod queries;
mod reader;
mod records;
mod refusals;
mod shadow;
mod sharing;
mod sql;
mod sqlite;
mod transaction;
mod transcript;

use std::path::Path;
use std::sync::{Arc, Mutex};

use aval_engine::{Flaw, PublicKey};
use ed25519_dalek::SigningKey;
use rusqlite::Connection;
use tokio::sync::watch;

use self::entry::SignedHead;
pub use entry::{Head, Header, Stream};
pub(crate) use executions::measures_gained;
pub use executions::{ExecutionRow, Search, Term};
pub use memory::Memory;
pub use reader::Reader;
pub use records::{Record, RecordsWritten};
pub use refusals::Refused;
pub(crate) use sharing::Floor;
pub use sql::{Cell, Database, Db, EachRow, Purpose, Sql};
pub use transaction::Tx;
pub(crate) use transcript::seals_in;
pub use transcript::{Entry, History, Seal, Transcript, Written};

/// The newest format of store, and of journal entry, that this version reads.
pub const FORMAT: u32 = 1;

const JOURNAL_TABLES: [&str; 4] = ["entries", "sealed", "bundles", "head"];
/// Each is a projection, written in the transaction of the entry that changes it.
pub const QUERY_TABLES: [&str; 5] = ["executions", "terms", "records", "memory", "measures"];

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("the store has format {0}, and this version of Aval reads up to {FORMAT}")]
    TooNew(u32),
    #[error("the store is damaged: {0:?}")]
    Damaged(Flaw),
    #[error("it was asked to stop")]
    Stopped,
    #[error("the stream {0} was written by someone else")]
    Conflict(String),
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    /// Another database's tables are not as Aval left them.
    #[error("{0}")]
    Malformed(String),
    #[error("{0}")]
    Other(String),
}

impl StoreError {
    /// The store is not as Aval left it, as opposed to out of reach.
    pub fn is_corruption(&self) -> bool {
        use rusqlite::ErrorCode::{DatabaseCorrupt, NotADatabase, Unknown};
        matches!(self, Self::Malformed(_))
            || matches!(self, Self::Sqlite(error) if error.sqlite_error_code().is_none_or(|code| matches!(code, DatabaseCorrupt | NotADatabase | Unknown)))
    }

    pub fn other(error: impl ToString) -> Self {
        Self::Other(error.to_string())
    }
}

impl From<Flaw> for StoreError {
    fn from(flaw: Flaw) -> Self {
        Self::Damaged(flaw)
    }
}

impl From<serde_json::Error> for StoreError {
    fn from(error: serde_json::Error) -> Self {
        Self::other(error)
    }
}

#[derive(Clone)]
pub struct Store {
    reader: Reader,
    quick: Reader,
    writer: Reader,
    key: Arc<SigningKey>,
    head: watch::Sender<Head>,
    /// What this process has signed, or found signed. Only the writer touches it.
    signed: Arc<Mutex<SignedHead>>,
    waiting: Arc<Mutex<Vec<Box<dyn group::Write>>>>,
}

impl Store {
    /// Opens the file for writing, making it if need be. `key` signs the journal's head.
    pub fn open(path: &Path, key: SigningKey) -> Result<Self, StoreError> {
        Self::take_over(path, &PublicKey::of(&key), key)
    }

    /// The same, for a store that another key signed last. Its next entry must name the new one.
    pub fn take_over(path: &Path, signer: &PublicKey, key: SigningKey) -> Result<Self, StoreError> {
        let store = Self::on(sqlite::for_writing(path)?, signer, key, false)?;
        let reader = Reader::open(path)?;
        Ok(Self { quick: reader.quick()?, reader, ..store })
    }

    pub fn in_memory(key: SigningKey) -> Result<Self, StoreError> {
        Self::on(sqlite::migrated(Connection::open_in_memory()?)?, &PublicKey::of(&key), key, true)
    }

    fn on(
        connection: Connection,
        signer: &PublicKey,
        key: SigningKey,
        inline: bool,
    ) -> Result<Self, StoreError> {
        let signed = Db(&connection).to_sign_on_from(signer)?;
        Ok(Self::over(Reader::over(Box::new(connection), inline), signed, key))
    }

    fn over(writer: Reader, signed: SignedHead, key: SigningKey) -> Self {
        Self {
            reader: writer.clone(),
            quick: writer.clone(),
            writer,
            key: Arc::new(key),
            head: watch::Sender::new(signed.head),
            signed: Arc::new(Mutex::new(signed)),
            waiting: Arc::default(),
        }
    }

    pub fn signer(&self) -> PublicKey {
        PublicKey::of(&self.key)
    }

    pub fn reader(&self) -> &Reader {
        &self.reader
    }

    /// See [`Reader::quick`].
    pub fn quick(&self) -> &Reader {
        &self.quick
    }

    /// Moves the write-ahead log into the file, so that the file alone is the whole store.
    pub async fn checkpoint(&self) -> Result<(), StoreError> {
        if self.is_shared() {
            return Ok(());
        }
        let busy = self.writer.with(|db| db.one("PRAGMA wal_checkpoint(TRUNCATE)", &[], |row| row.get(0)));
        match busy.await? {
            Some(false) => Ok(()),
            _ => Err(StoreError::other("another process is still reading it")),
        }
    }

    /// The last entry, as it changes.
    pub fn head(&self) -> watch::Receiver<Head> {
        self.head.subscribe()
    }

    fn advance(&self, head: Head) {
        self.head.send_if_modified(|known| head.seq > known.seq && std::mem::replace(known, head) != head);
    }
}
