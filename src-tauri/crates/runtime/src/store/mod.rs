//! One tenant's store: the journal, and the tables that are projected from it.

mod entry;
mod error;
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
mod waiting;

use std::path::Path;
use std::sync::{Arc, Mutex};

use aval_engine::PublicKey;
use ed25519_dalek::SigningKey;
pub use entry::{Head, Header, Stream};
pub use error::{FORMAT, StoreError};
pub(crate) use executions::measures_gained;
pub use executions::{ExecutionRow, Search, Term};
pub use memory::Memory;
pub use reader::Reader;
pub use records::{Record, RecordsWritten};
pub use refusals::Refused;
use rusqlite::Connection;
pub(crate) use sharing::DecisionLock;
pub use sql::{Cell, Database, Db, EachRow, Purpose, QUERY_TABLES, Sql};
use tokio::sync::watch;
pub use transaction::Tx;
pub(crate) use transcript::seals_in;
pub use transcript::{Entry, History, Seal, Transcript, Written};

use self::entry::SignedHead;
use self::sql::JOURNAL_TABLES;

#[derive(Clone)]
pub struct Store {
    reader: Reader,
    quick: Reader,
    writer: Reader,
    key: Arc<SigningKey>,
    head: watch::Sender<Head>,
    /// The head that this process last signed, or found signed. Only the writer touches it.
    signed: Arc<Mutex<SignedHead>>,
    waiting: Arc<Mutex<Vec<Box<dyn waiting::Write>>>>,
}

impl Store {
    /// Opens the file for writing, making it if need be. `key` signs the journal's head.
    pub fn open(path: &Path, key: SigningKey) -> Result<Self, StoreError> {
        Self::take_over(path, &PublicKey::of(&key), key)
    }

    /// As `open`, for a store that `signer` signed last. The next entry must record the new key.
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
