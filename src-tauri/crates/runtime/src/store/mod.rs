//! One tenant's SQLite file: the journal, and the tables that are projected from it.

mod entry;
mod measures;
mod memory;
mod queries;
mod records;
mod transaction;

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use ed25519_dalek::SigningKey;
use rusqlite::{Connection, OpenFlags, TransactionBehavior};
use rusqlite_migration::{M, Migrations};
use tokio::sync::watch;

pub use entry::{Entry, Head, Header, Stream};
pub use memory::Memory;
pub use queries::{Db, ExecutionRow, History};
pub use records::Record;
pub use transaction::Tx;

/// The newest format of store, and of journal entry, that this version reads.
pub const FORMAT: u32 = 1;

const MIGRATIONS: [M<'static>; FORMAT as usize] = [M::up(include_str!("schema.sql"))];

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("the store has format {0}, and this version of Aval reads up to {FORMAT}")]
    TooNew(u32),
    #[error("the journal is damaged at entry {seq}: {what}")]
    Damaged { seq: u64, what: String },
    #[error("the stream {0} was written by someone else")]
    Conflict(String),
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error("{0}")]
    Other(String),
}

impl StoreError {
    pub(crate) fn damaged(seq: u64, what: impl ToString) -> Self {
        Self::Damaged { seq, what: what.to_string() }
    }

    pub fn other(error: impl ToString) -> Self {
        Self::Other(error.to_string())
    }
}

impl From<serde_json::Error> for StoreError {
    fn from(error: serde_json::Error) -> Self {
        Self::other(error)
    }
}

/// Reads a store and cannot write to it.
#[derive(Clone)]
pub struct Reader {
    connection: Arc<Mutex<Connection>>,
    /// A store in memory is used on the caller's thread, which keeps a simulation in one order.
    in_memory: bool,
}

#[derive(Clone)]
pub struct Store {
    reader: Reader,
    writer: Reader,
    key: Arc<SigningKey>,
    head: watch::Sender<u64>,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self, StoreError> {
        let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        connection.busy_timeout(Duration::from_secs(5))?;
        match connection.pragma_query_value(None, "user_version", |row| row.get(0))? {
            format if format > FORMAT => Err(StoreError::TooNew(format)),
            _ => Ok(Self { connection: Arc::new(Mutex::new(connection)), in_memory: false }),
        }
    }

    /// Runs `read` on one consistent snapshot.
    pub async fn read<T, F>(&self, read: F) -> Result<T, StoreError>
    where
        T: Send + 'static,
        F: FnOnce(Db<'_>) -> Result<T, StoreError> + Send + 'static,
    {
        self.with(|connection| read(Db(&*connection.transaction()?))).await
    }

    async fn with<T, F>(&self, work: F) -> Result<T, StoreError>
    where
        T: Send + 'static,
        F: FnOnce(&mut Connection) -> Result<T, StoreError> + Send + 'static,
    {
        let connection = Arc::clone(&self.connection);
        let run = move || work(&mut connection.lock().unwrap_or_else(PoisonError::into_inner));
        if self.in_memory {
            run()
        } else {
            tokio::task::spawn_blocking(run).await.map_err(StoreError::other)?
        }
    }
}

impl Store {
    /// Opens the file for writing, making it if need be. `key` signs the journal's head.
    pub fn open(path: &Path, key: SigningKey) -> Result<Self, StoreError> {
        if path.exists() {
            Reader::open(path)?;
        }
        let connection = Connection::open(path)?;
        connection.busy_timeout(Duration::from_secs(5))?;
        connection.pragma_update(None, "journal_mode", "WAL")?;
        connection.pragma_update(None, "synchronous", "FULL")?;
        let mut store = Self::over(connection, key, false)?;
        store.reader = Reader::open(path)?;
        Ok(store)
    }

    pub fn in_memory(key: SigningKey) -> Result<Self, StoreError> {
        Self::over(Connection::open_in_memory()?, key, true)
    }

    fn over(mut connection: Connection, key: SigningKey, in_memory: bool) -> Result<Self, StoreError> {
        Migrations::from_slice(&MIGRATIONS).to_latest(&mut connection).map_err(StoreError::other)?;
        connection.set_prepared_statement_cache_capacity(64);
        // Signing a new head would vouch for whatever came before it.
        let seq = Db(&connection).signed_head(&aval_engine::PublicKey::of(&key))?.seq;
        let writer = Reader { connection: Arc::new(Mutex::new(connection)), in_memory };
        Ok(Self { reader: writer.clone(), writer, key: Arc::new(key), head: watch::Sender::new(seq) })
    }

    pub fn reader(&self) -> &Reader {
        &self.reader
    }

    /// All that `write` does reaches the disk together, or none of it does.
    pub async fn write<T, F>(&self, write: F) -> Result<T, StoreError>
    where
        T: Send + 'static,
        F: FnOnce(&mut Tx<'_>) -> Result<T, StoreError> + Send + 'static,
    {
        let (key, head) = (Arc::clone(&self.key), self.head.clone());
        let commit = move |connection: &mut Connection| {
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let mut tx = Tx::begin(Db(&transaction))?;
            let value = write(&mut tx)?;
            let seq = tx.sign(&key)?;
            transaction.commit()?;
            head.send_if_modified(|known| std::mem::replace(known, seq) != seq);
            Ok(value)
        };
        self.writer.with(commit).await
    }

    /// Moves the write-ahead log into the file, so that the file alone is the whole store.
    pub async fn checkpoint(&self) -> Result<(), StoreError> {
        self.writer.with(|connection| Ok(connection.pragma_update(None, "wal_checkpoint", "TRUNCATE")?)).await
    }

    /// The number of the last entry, as it changes.
    pub fn head(&self) -> watch::Receiver<u64> {
        self.head.subscribe()
    }
}
