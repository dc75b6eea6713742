//! Reading a store, off the async threads.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use ed25519_dalek::SigningKey;

use super::prover::Prover;
use super::sql::Transaction;
use super::{Cipher, Database, Db, Purpose, Sql, StoreError, sqlite};

/// Reads a store and cannot write to it. Until it is given the key, it can read only a store of format 1.
#[derive(Clone)]
pub struct Reader {
    /// None for a store in memory.
    database: Option<Arc<dyn Database>>,
    connection: Arc<Mutex<Box<dyn Sql>>>,
    pub(super) keys: StoreKeys,
    /// Whether reads run on the caller's thread. For a store in memory, that keeps a simulation deterministic.
    inline: bool,
    /// Whether other processes write to the store.
    pub(super) shared: bool,
    /// Readers wait here, and not each on a thread of its own.
    turn: Arc<tokio::sync::Mutex<()>>,
}

/// What decrypts a store and proves its rows. The default does neither.
#[derive(Clone, Default)]
pub struct StoreKeys {
    cipher: Cipher,
    pub(super) prover: Option<Arc<Prover>>,
}

impl StoreKeys {
    pub fn of(installation: &SigningKey) -> Result<Self, StoreError> {
        Ok(Self { cipher: Cipher::of(installation)?, prover: Some(Arc::new(Prover::of(installation)?)) })
    }

    /// For one transaction, which `work` or its caller begins.
    pub fn on<T>(&self, sql: &dyn Sql, work: impl FnOnce(Db<'_>) -> T) -> T {
        let proofs = self.prover.as_deref().map(Prover::begin);
        work(Db { sql, cipher: &self.cipher, proofs: proofs.as_ref() })
    }
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self, StoreError> {
        Ok(Self { shared: false, ..Self::shared(Arc::new(sqlite::File(path.to_owned())))? })
    }

    pub fn shared(database: Arc<dyn Database>) -> Result<Self, StoreError> {
        let connection = database.connect()?;
        Ok(Self { database: Some(database), shared: true, ..Self::over(connection, false) })
    }

    pub(super) fn over(connection: Box<dyn Sql>, inline: bool) -> Self {
        let (connection, (keys, turn)) = (Arc::new(Mutex::new(connection)), Default::default());
        Self { database: None, connection, keys, inline, shared: false, turn }
    }

    pub fn with_key(self, installation: &SigningKey) -> Result<Self, StoreError> {
        Ok(Self { keys: StoreKeys::of(installation)?, ..self })
    }

    /// The fingerprint of the key that opens the store. None for format 1, which needs none.
    pub async fn locked_by(&self) -> Result<Option<String>, StoreError> {
        let read = self.read(|db| {
            if db.sql.format()? < 2 {
                return Ok(None);
            }
            match db.all("SELECT signer FROM storage_key", &[], |row| row.get(0))?.as_mut_slice() {
                [signer] => Ok(Some(std::mem::take(signer))),
                _ => Err(StoreError::Malformed("it does not name one key".to_owned())),
            }
        });
        read.await
    }

    /// A reader with its own connection, for a long read that would keep this one's other users waiting.
    pub fn another(&self) -> Result<Self, StoreError> {
        let Some(database) = self.database.clone() else { return Ok(self.clone()) };
        Ok(Self { shared: self.shared, keys: self.keys.clone(), ..Self::shared(database)? })
    }

    /// A reader for looking records up by key. With a SQLite file it runs on the caller's thread, which is
    /// quicker than handing the work to another.
    pub fn quick(&self) -> Result<Self, StoreError> {
        Ok(Self { inline: !self.shared, ..self.another()? })
    }

    /// Runs `read` on one consistent snapshot.
    pub async fn read<T, F>(&self, read: F) -> Result<T, StoreError>
    where
        T: Send + 'static,
        F: FnOnce(Db<'_>) -> Result<T, StoreError> + Send + 'static,
    {
        let _turn = if self.inline { None } else { Some(self.turn.lock().await) };
        self.with(|db| Transaction::begin(db.sql, Purpose::Read).and_then(|_snapshot| read(db))).await
    }

    pub(super) async fn with<T, F>(&self, work: F) -> Result<T, StoreError>
    where
        T: Send + 'static,
        F: FnOnce(Db<'_>) -> Result<T, StoreError> + Send + 'static,
    {
        let (connection, keys) = (Arc::clone(&self.connection), self.keys.clone());
        let run = move || keys.on(&**connection.lock().unwrap_or_else(PoisonError::into_inner), work);
        if self.inline { run() } else { tokio::task::spawn_blocking(run).await.map_err(StoreError::other)? }
    }
}
