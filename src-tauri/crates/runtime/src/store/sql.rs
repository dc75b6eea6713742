//! What the store asks of a database. Its statements are written once, in what SQLite and PostgreSQL have in common.

use rusqlite::ToSql;
/// One value, whichever database holds it.
pub use rusqlite::types::ValueRef as Cell;
use rusqlite::types::{FromSql, ToSqlOutput};

use super::StoreError;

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
pub struct Db<'a>(pub(crate) &'a dyn Sql);

#[derive(Clone, Copy)]
pub(super) struct Row<'a>(pub &'a [Cell<'a>]);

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

impl Row<'_> {
    pub(super) fn get<T: FromSql>(self, column: usize) -> Result<T, StoreError> {
        Ok(T::column_result(self.0[column]).map_err(rusqlite::Error::from)?)
    }

    /// The column's text, decompressed. Unreadable bytes give an empty text, so that a hash check reports the
    /// damage and reading goes on.
    pub(super) fn text(self, column: usize) -> String {
        super::packing::unpacked(self.0[column]).unwrap_or_default()
    }
}

impl<'a> Db<'a> {
    /// For a caller that has already begun a transaction.
    pub fn on(sql: &'a dyn Sql) -> Self {
        Self(sql)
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
        self.0.query(sql, &cells.collect::<Result<Vec<_>, _>>()?, &mut |cells| visit(Row(cells)))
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

pub(super) const JOURNAL_TABLES: [&str; 4] = ["entries", "sealed", "bundles", "head"];

/// Each is a projection, written in the transaction of the entry that changes it.
pub const QUERY_TABLES: [&str; 5] = ["executions", "terms", "records", "memory", "measures"];
