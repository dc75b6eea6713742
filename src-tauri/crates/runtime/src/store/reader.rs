//! Reading a store, off the async threads.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use rusqlite::Connection;

use super::sql::Transaction;
use super::{Database, Db, JOURNAL_TABLES, Purpose, QUERY_TABLES, Sql, StoreError, sqlite};

/// Reads a store and cannot write to it.
#[derive(Clone)]
pub struct Reader {
    /// None for a store in memory.
    database: Option<Arc<dyn Database>>,
    connection: Arc<Mutex<Box<dyn Sql>>>,
    /// Whether reads run on the caller's thread. For a store in memory, that keeps a simulation deterministic.
    inline: bool,
    /// Whether other processes write to the store.
    pub(super) shared: bool,
    /// Readers wait here, and not each on a thread of its own.
    turn: Arc<tokio::sync::Mutex<()>>,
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
        let connection = Arc::new(Mutex::new(connection));
        Self { database: None, connection, inline, shared: false, turn: Arc::default() }
    }

    /// A reader with its own connection, for a long read that would keep this one's other users waiting.
    pub fn another(&self) -> Result<Self, StoreError> {
        let Some(database) = self.database.clone() else { return Ok(self.clone()) };
        Ok(Self { shared: self.shared, ..Self::shared(database)? })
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
        self.with(|db| Transaction::begin(db.0, Purpose::Read).and_then(|_snapshot| read(db))).await
    }

    /// One consistent copy, into a SQLite file that is empty or not yet there, while writing goes on.
    pub async fn copy_to(&self, path: &Path) -> Result<(), StoreError> {
        let path = path.to_str().ok_or_else(|| StoreError::other("the path is not Unicode"))?.to_owned();
        if !self.shared {
            return self.with(move |db| db.run("VACUUM INTO ?", &[&path])).await;
        }
        let copied = self.read(move |db| {
            let file = sqlite::migrated(Connection::open(path)?)?;
            let transaction = Transaction::begin(&file, Purpose::Write)?;
            db.copy_into(Db(&file)).and_then(|()| transaction.commit())
        });
        copied.await
    }

    pub(super) async fn with<T, F>(&self, work: F) -> Result<T, StoreError>
    where
        T: Send + 'static,
        F: FnOnce(Db<'_>) -> Result<T, StoreError> + Send + 'static,
    {
        let connection = Arc::clone(&self.connection);
        let run = move || work(Db(&**connection.lock().unwrap_or_else(PoisonError::into_inner)));
        if self.inline { run() } else { tokio::task::spawn_blocking(run).await.map_err(StoreError::other)? }
    }
}

impl Db<'_> {
    /// Copies every row unchanged into an empty store.
    pub fn copy_into(self, other: Db<'_>) -> Result<(), StoreError> {
        JOURNAL_TABLES.iter().chain(&QUERY_TABLES).try_for_each(|table| {
            self.each(&format!("SELECT * FROM {table}"), &[], |row| {
                let insert = format!("INSERT INTO {table} VALUES ({})", vec!["?"; row.0.len()].join(", "));
                other.0.query(&insert, row.0, &mut |_| Ok(()))
            })
        })
    }
}
