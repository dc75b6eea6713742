//! One tenant's SQLite file: the journal, and the tables that are projected from it.

mod entry;
mod executions;
mod group;
mod measures;
mod memory;
mod packing;
mod queries;
mod records;
mod refusals;
mod shadow;
mod transaction;
mod transcript;

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use aval_engine::{Flaw, PublicKey};
use ed25519_dalek::SigningKey;
use rusqlite::{Connection, OpenFlags};
use rusqlite_migration::{M, Migrations};
use tokio::sync::watch;

use self::entry::SignedHead;
pub use entry::{Head, Header, Stream};
pub(crate) use executions::measures_gained;
pub use executions::{ExecutionRow, Search, Term};
pub use memory::Memory;
pub use queries::Db;
pub use records::{Record, RecordsWritten};
pub use refusals::Refused;
pub use transaction::Tx;
pub(crate) use transcript::seals_in;
pub use transcript::{Entry, History, Seal, Transcript, Written};

/// The newest format of store, and of journal entry, that this version reads.
pub const FORMAT: u32 = 1;

/// The query tables. Each is a projection, written in the transaction of the entry that changes it.
const TABLES_SQL: &str = include_str!("tables.sql");

fn migrate(connection: &mut Connection) -> Result<(), StoreError> {
    let steps: [_; FORMAT as usize] =
        [M::up(concat!(include_str!("schema.sql"), include_str!("tables.sql")))];
    Migrations::from_slice(&steps).to_latest(connection).map_err(StoreError::other)
}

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
    #[error("{0}")]
    Other(String),
}

impl StoreError {
    /// The file is not as Aval left it, as opposed to out of reach.
    pub fn is_corruption(&self) -> bool {
        use rusqlite::ErrorCode::{DatabaseCorrupt, NotADatabase, Unknown};
        matches!(self, Self::Sqlite(error) if error.sqlite_error_code().is_none_or(|code| matches!(code, DatabaseCorrupt | NotADatabase | Unknown)))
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

/// Reads a store and cannot write to it.
#[derive(Clone)]
pub struct Reader {
    connection: Arc<Mutex<Connection>>,
    /// Used on the caller's thread. For a store in memory, that keeps a simulation in one order.
    inline: bool,
    /// Readers wait here, and not each on a thread of its own.
    turn: Arc<tokio::sync::Mutex<()>>,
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

impl Reader {
    pub fn open(path: &Path) -> Result<Self, StoreError> {
        let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        connection.busy_timeout(Duration::from_secs(5))?;
        connection.set_prepared_statement_cache_capacity(64);
        match connection.pragma_query_value(None, "user_version", |row| row.get(0))? {
            format if format > FORMAT => Err(StoreError::TooNew(format)),
            _ => Ok(Self::over(connection, false)),
        }
    }

    fn over(connection: Connection, inline: bool) -> Self {
        Self { connection: Arc::new(Mutex::new(connection)), inline, turn: Arc::default() }
    }

    /// For a long read, which would keep this one's other users waiting.
    pub fn another(&self) -> Result<Self, StoreError> {
        let path = self.connection.lock().unwrap_or_else(PoisonError::into_inner).path().map(str::to_owned);
        path.filter(|_| !self.inline).map_or_else(|| Ok(self.clone()), |path| Self::open(Path::new(&path)))
    }

    /// Runs `read` on one consistent snapshot.
    pub async fn read<T, F>(&self, read: F) -> Result<T, StoreError>
    where
        T: Send + 'static,
        F: FnOnce(Db<'_>) -> Result<T, StoreError> + Send + 'static,
    {
        let _turn = if self.inline { None } else { Some(self.turn.lock().await) };
        self.with(|connection| read(Db(&*connection.transaction()?))).await
    }

    /// One consistent copy, into a file that is empty or not yet there, while writing goes on.
    pub async fn copy_to(&self, path: &Path) -> Result<(), StoreError> {
        let path = path.to_str().ok_or_else(|| StoreError::other("the path is not Unicode"))?.to_owned();
        self.with(move |connection| Ok(connection.execute("VACUUM INTO ?", [path]).map(drop)?)).await
    }

    async fn with<T, F>(&self, work: F) -> Result<T, StoreError>
    where
        T: Send + 'static,
        F: FnOnce(&mut Connection) -> Result<T, StoreError> + Send + 'static,
    {
        let connection = Arc::clone(&self.connection);
        let run = move || work(&mut connection.lock().unwrap_or_else(PoisonError::into_inner));
        if self.inline { run() } else { tokio::task::spawn_blocking(run).await.map_err(StoreError::other)? }
    }
}

impl Store {
    /// Opens the file for writing, making it if need be. `key` signs the journal's head.
    pub fn open(path: &Path, key: SigningKey) -> Result<Self, StoreError> {
        Self::take_over(path, &PublicKey::of(&key), key)
    }

    /// The same, for a store that another key signed last. Its next entry must name the new one.
    pub fn take_over(path: &Path, signer: &PublicKey, key: SigningKey) -> Result<Self, StoreError> {
        if path.exists() {
            Reader::open(path)?;
        }
        let connection = Connection::open(path)?;
        connection.busy_timeout(Duration::from_secs(5))?;
        connection.pragma_update(None, "journal_mode", "WAL")?;
        connection.pragma_update(None, "synchronous", "FULL")?;

        let mut store = Self::over(connection, signer, key, false)?;
        store.reader = Reader::open(path)?;
        store.quick = Reader { inline: true, ..Reader::open(path)? };
        Ok(store)
    }

    pub fn in_memory(key: SigningKey) -> Result<Self, StoreError> {
        Self::over(Connection::open_in_memory()?, &PublicKey::of(&key), key, true)
    }

    fn over(
        mut connection: Connection,
        signer: &PublicKey,
        key: SigningKey,
        in_memory: bool,
    ) -> Result<Self, StoreError> {
        migrate(&mut connection)?;
        connection.set_prepared_statement_cache_capacity(64);
        // New entries follow what was signed, so a gap or a change before them stays for all to see.
        let head = Db(&connection).signed_head(signer)?;
        let signed = Arc::new(Mutex::new(SignedHead {
            head,
            tenant: Db(&connection).last(Some(&Stream::Tenant))?.hash,
        }));
        let writer = Reader::over(connection, in_memory);
        Ok(Self {
            reader: writer.clone(),
            quick: writer.clone(),
            writer,
            key: Arc::new(key),
            head: watch::Sender::new(head),
            signed,
            waiting: Arc::default(),
        })
    }

    pub fn reader(&self) -> &Reader {
        &self.reader
    }

    /// For looking records up by key, which takes less time than handing the work to another thread.
    pub fn quick(&self) -> &Reader {
        &self.quick
    }

    /// Moves the write-ahead log into the file, so that the file alone is the whole store.
    pub async fn checkpoint(&self) -> Result<(), StoreError> {
        self.writer.with(|connection| Ok(connection.pragma_update(None, "wal_checkpoint", "TRUNCATE")?)).await
    }

    /// The last entry, as it changes.
    pub fn head(&self) -> watch::Receiver<Head> {
        self.head.subscribe()
    }
}
