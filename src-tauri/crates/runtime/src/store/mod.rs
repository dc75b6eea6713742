//! One tenant's store: the journal, and the tables that are projected from it.

mod cipher;
mod copying;
mod entry;
mod erasures;
mod error;
mod executions;
mod files;
mod group;
mod measures;
mod memory;
pub(crate) mod packing;
mod piece;
mod proofs;
mod prover;
mod queries;
mod reader;
mod records;
mod refusals;
mod shadow;
mod sharing;
mod showings;
mod sql;
mod sqlite;
mod terms;
mod transaction;
mod transcript;
mod tree;
mod waiting;

use std::path::Path;
use std::sync::{Arc, Mutex};

use aval_engine::{Flaw, PublicKey};
pub use cipher::Cipher;
pub use copying::{refill, refill_file};
use ed25519_dalek::SigningKey;
pub use entry::{Checkpoint, Head, Header, Stream};
pub use erasures::Erasure;
pub use error::{FORMAT, StoreError};
pub(crate) use executions::measures_gained;
pub use executions::{ExecutionRow, Search};
pub use memory::Memory;
pub use piece::Piece;
pub use reader::{Reader, StoreKeys};
pub use records::{Record, RecordsWritten};
pub use refusals::Refused;
use rusqlite::Connection;
pub(crate) use sharing::DecisionLock;
pub use showings::Shown;
pub use sql::{Cell, Database, Db, EachRow, Purpose, QUERY_TABLES, Sql};
pub use sqlite::settle_file;
use std::sync::atomic::Ordering;
pub use terms::Term;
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
        let store = Self::on(sqlite::for_writing(path, &PublicKey::of(&key))?, key, false)?;
        let mut reader = Reader::open(path)?;
        reader.keys = store.writer.keys.clone();
        Ok(Self { quick: reader.quick()?, reader, ..store })
    }

    pub fn in_memory(key: SigningKey) -> Result<Self, StoreError> {
        Self::on(sqlite::with_tables(Connection::open_in_memory()?, &PublicKey::of(&key))?, key, true)
    }

    fn on(connection: Connection, key: SigningKey, inline: bool) -> Result<Self, StoreError> {
        let signed = StoreKeys::of(&key)?.on(&connection, |db| db.to_sign_on_from(&PublicKey::of(&key)))?;
        Ok(Self::over(Reader::over(Box::new(connection), inline).with_key(&key)?, signed, key))
    }

    fn over(writer: Reader, signed: SignedHead, key: SigningKey) -> Self {
        writer.keys.prover.iter().for_each(|it| it.floor.store(signed.head.seq, Ordering::SeqCst));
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
        self.writer.with(|db| db.sql.tidy(false)).await
    }

    /// Writes the file afresh, so that it holds nothing of what was deleted.
    pub async fn purge(&self) -> Result<(), StoreError> {
        self.writer.with(|db| db.sql.tidy(true)).await
    }

    /// What a read has found not to be as it was written, as that changes.
    pub(crate) fn disproofs(&self) -> watch::Sender<Option<Flaw>> {
        self.writer.keys.prover.as_ref().map(|prover| prover.failed.clone()).unwrap_or_default()
    }

    /// The last entry, as it changes.
    pub fn head(&self) -> watch::Receiver<Head> {
        self.head.subscribe()
    }

    /// Takes an earlier entry for the last, once the loss of those after it has been journaled.
    fn fall_back(&self, head: Head) {
        self.writer.keys.prover.iter().for_each(|it| it.floor.store(head.seq, Ordering::SeqCst));
        self.head.send_replace(head);
    }

    fn advance(&self, head: Head) {
        self.writer.keys.prover.iter().for_each(|it| _ = it.floor.fetch_max(head.seq, Ordering::SeqCst));
        self.head.send_if_modified(|known| head.seq > known.seq && std::mem::replace(known, head) != head);
    }
}
