//! What the store asks of a database. Its statements are written once, in what SQLite and PostgreSQL have in common.

use rusqlite::ToSql;
/// One value, whichever database holds it.
pub use rusqlite::types::ValueRef as Cell;
use rusqlite::types::{FromSql, ToSqlOutput};

use super::packing::{packed, unpacked};
use super::prover::Proofs;
use super::{Cipher, StoreError};

/// Where one tenant's store is.
pub trait Database: Send + Sync {
    /// Must not wait for a network.
    fn connect(&self) -> Result<Box<dyn Sql>, StoreError>;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Reading, from one snapshot.
    Read,
    /// Writing, with no other writer in any process.
    Write,
    /// Holding the lock on a row, while others read and write.
    Hold,
}

pub type EachRow<'a> = &'a mut dyn FnMut(&[Cell<'_>]) -> Result<(), StoreError>;

/// One connection. Its methods block.
pub trait Sql: Send {
    fn format(&self) -> Result<u32, StoreError>;
    /// Outside a transaction: empties a log that the store has of its own. `thoroughly` also leaves nothing of deleted rows.
    fn tidy(&self, thoroughly: bool) -> Result<(), StoreError>;

    fn begin(&self, purpose: Purpose) -> Result<(), StoreError>;
    fn end(&self, commit: bool) -> Result<(), StoreError>;

    /// Parameters are written `?` or `?1`.
    fn query(&self, sql: &str, params: &[Cell<'_>], each: EachRow<'_>) -> Result<(), StoreError>;

    /// Hides the query tables behind empty ones until the transaction ends. Returns the schema of the real ones,
    /// and that of their shadows.
    fn shadow_tables(&self) -> Result<[String; 2], StoreError>;
    fn empty_tables(&self) -> Result<(), StoreError>;
    /// Whether the schema is as Aval made it. A trigger or a view could change what is read without changing any row.
    fn schema_is_ours(&self) -> Result<bool, StoreError>;
    /// What is wrong with the table's indexes, where the database can tell.
    fn index_fault(&self, table: &str) -> Result<Option<String>, StoreError>;
}

/// A store, inside a transaction.
#[derive(Clone, Copy)]
pub struct Db<'a> {
    pub(crate) sql: &'a dyn Sql,
    pub(super) cipher: &'a Cipher,
    /// None where reads are taken as they come.
    pub(super) proofs: Option<&'a Proofs<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Row<'a>(pub &'a [Cell<'a>], &'a Cipher);

/// A transaction that is rolled back if it is dropped.
pub(super) struct Transaction<'a>(Option<&'a dyn Sql>);

impl<'a> Transaction<'a> {
    pub(super) fn begin(sql: &'a dyn Sql, purpose: Purpose) -> Result<Self, StoreError> {
        sql.begin(purpose).map(|()| Self(Some(sql)))
    }

    pub(super) fn commit(mut self) -> Result<(), StoreError> {
        self.0.iter().try_for_each(|sql| sql.end(true)).map(|()| self.0 = None)
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        _ = self.0.map(|sql| sql.end(false));
    }
}

impl<'a> Row<'a> {
    pub(super) fn get<T: FromSql>(self, column: usize) -> Result<T, StoreError> {
        Ok(T::column_result(self.0[column]).map_err(rusqlite::Error::from)?)
    }

    /// As it is stored, or empty for a number.
    pub(super) fn bytes(self, column: usize) -> &'a [u8] {
        self.0[column].as_bytes().unwrap_or_default()
    }

    /// A column that is not encrypted.
    pub(super) fn plain(self, column: usize) -> String {
        String::from_utf8_lossy(self.bytes(column)).into_owned()
    }

    /// A column of the journal, decrypted. What is unreadable is empty, so that a hash check reports the damage
    /// and reading goes on.
    pub(super) fn unlocked(self, column: usize) -> Vec<u8> {
        self.1.unlock(self.bytes(column).to_vec()).unwrap_or_default()
    }

    /// As `unlocked`, and decompressed.
    pub(super) fn text(self, column: usize) -> String {
        unpacked(self.unlocked(column)).unwrap_or_default()
    }

    /// A column of a query table, decrypted.
    pub(super) fn revealed(self, column: usize) -> Result<String, StoreError> {
        self.1
            .reveal(self.bytes(column))
            .ok_or_else(|| StoreError::Malformed("a row is unreadable".to_owned()))
    }
}

impl<'a> Db<'a> {
    /// What `Row::text` reads back.
    pub(super) fn locked(self, text: &str) -> Result<Vec<u8>, StoreError> {
        self.cipher.lock(packed(text))
    }

    /// What `Row::revealed` reads back.
    pub(super) fn hidden(self, text: &str) -> Result<String, StoreError> {
        self.cipher.hide(text).map(Into::into)
    }

    pub(super) fn each(
        self,
        sql: &str,
        params: &[&dyn ToSql],
        mut visit: impl FnMut(Row<'_>) -> Result<(), StoreError>,
    ) -> Result<(), StoreError> {
        let values = params.iter().map(|param| param.to_sql()).collect::<Result<Vec<_>, _>>()?;
        let cells = values.iter().map(|value| match value {
            ToSqlOutput::Borrowed(cell) => Ok(*cell),
            ToSqlOutput::Owned(value) => Ok(value.into()),
            _ => Err(StoreError::other("a parameter is not a value")),
        });
        self.sql
            .query(sql, &cells.collect::<Result<Vec<_>, _>>()?, &mut |cells| visit(Row(cells, self.cipher)))
    }

    pub(super) fn all<T>(
        self,
        sql: &str,
        params: &[&dyn ToSql],
        read: impl Fn(Row<'_>) -> Result<T, StoreError>,
    ) -> Result<Vec<T>, StoreError> {
        let mut all = Vec::new();
        self.each(sql, params, |row| read(row).map(|one| all.push(one))).map(|()| all)
    }

    /// For a statement that gives at most one row.
    pub(super) fn one<T>(
        self,
        sql: &str,
        params: &[&dyn ToSql],
        read: impl Fn(Row<'_>) -> Result<T, StoreError>,
    ) -> Result<Option<T>, StoreError> {
        let mut one = None;
        self.each(sql, params, |row| read(row).map(|found| one = Some(found))).map(|()| one)
    }

    pub(super) fn run(self, sql: &str, params: &[&dyn ToSql]) -> Result<(), StoreError> {
        self.each(sql, params, |_| Ok(()))
    }
}

pub(super) const JOURNAL_TABLES: [&str; 5] = ["entries", "sealed", "bundles", "head", "storage_key"];

/// Each is a projection, written in the transaction of the entry that changes it.
pub const QUERY_TABLES: [&str; 7] =
    ["executions", "terms", "records", "memory", "measures", "restated", "proofs"];
