//! A store in a SQLite file, or in memory.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::types::ToSqlOutput;
use rusqlite::{Connection, OpenFlags, OptionalExtension, params_from_iter};
use rusqlite_migration::{M, Migrations};

use super::{Cell, Database, EachRow, FORMAT, Purpose, QUERY_TABLES, Sql, StoreError};

const TABLES_SQL: &str = include_str!("tables.sql");
const PATIENCE_WITH_LOCKS: Duration = Duration::from_secs(5);
const STATEMENTS_KEPT: usize = 64;

/// A SQLite file whose connections only read.
pub(super) struct File(pub PathBuf);

impl Database for File {
    fn connect(&self) -> Result<Box<dyn Sql>, StoreError> {
        let connection = Connection::open_with_flags(&self.0, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        connection.busy_timeout(PATIENCE_WITH_LOCKS)?;
        connection.set_prepared_statement_cache_capacity(STATEMENTS_KEPT);
        match connection.pragma_query_value(None, "user_version", |row| row.get(0))? {
            format if format > FORMAT => Err(StoreError::TooNew(format)),
            _ => Ok(Box::new(connection)),
        }
    }
}

/// Opens the file for writing, and makes it if need be.
pub(super) fn for_writing(path: &Path) -> Result<Connection, StoreError> {
    if path.exists() {
        File(path.to_owned()).connect()?;
    }
    let connection = Connection::open(path)?;
    connection.busy_timeout(PATIENCE_WITH_LOCKS)?;
    connection.pragma_update(None, "journal_mode", "WAL")?;
    connection.pragma_update(None, "synchronous", "FULL")?;
    migrated(connection)
}

pub(super) fn migrated(mut connection: Connection) -> Result<Connection, StoreError> {
    let steps: [_; FORMAT as usize] = [
        M::up(concat!(include_str!("schema.sql"), include_str!("tables.sql"))),
        // The tables stay. The new number keeps an older Aval, which would take the new votes for forged, away.
        M::up(""),
    ];
    Migrations::from_slice(&steps).to_latest(&mut connection).map_err(StoreError::other)?;
    connection.set_prepared_statement_cache_capacity(STATEMENTS_KEPT);
    Ok(connection)
}

impl Sql for Connection {
    fn begin(&self, purpose: Purpose) -> Result<(), StoreError> {
        let sql = if purpose == Purpose::Read { "BEGIN" } else { "BEGIN IMMEDIATE" };
        self.query(sql, &[], &mut |_| Ok(()))
    }

    fn end(&self, commit: bool) -> Result<(), StoreError> {
        self.query(if commit { "COMMIT" } else { "ROLLBACK" }, &[], &mut |_| Ok(()))
    }

    fn query(&self, sql: &str, params: &[Cell<'_>], each: EachRow<'_>) -> Result<(), StoreError> {
        let mut statement = self.prepare_cached(sql)?;
        let columns = statement.column_count();
        let mut rows =
            statement.query(params_from_iter(params.iter().copied().map(ToSqlOutput::Borrowed)))?;
        while let Some(row) = rows.next()? {
            each(&(0..columns).map(|column| row.get_ref(column)).collect::<Result<Vec<_>, _>>()?)?;
        }
        Ok(())
    }

    fn shadow_tables(&self) -> Result<[String; 2], StoreError> {
        for rest in
            TABLES_SQL.split(';').filter_map(|statement| statement.trim().strip_prefix("CREATE TABLE"))
        {
            self.execute_batch(&format!("CREATE TEMP TABLE {rest}"))?;
        }
        Ok(["main", "temp"].map(str::to_owned))
    }

    /// Drops the tables and makes them again, which also removes any trigger or index that was added to them.
    fn empty_tables(&self) -> Result<(), StoreError> {
        QUERY_TABLES
            .iter()
            .try_for_each(|table| self.execute_batch(&format!("DROP TABLE IF EXISTS {table}")))?;
        Ok(self.execute_batch(TABLES_SQL)?)
    }

    fn schema_is_ours(&self) -> Result<bool, StoreError> {
        let listed = |connection: &Self| {
            let sql = "SELECT group_concat(sql, ';' ORDER BY name) FROM main.sqlite_schema WHERE name NOT LIKE 'sqlite_%'";
            connection.query_row(sql, [], |row| row.get::<_, Option<String>>(0))
        };
        Ok(listed(self)? == listed(&migrated(Self::open_in_memory()?)?)?)
    }

    fn index_fault(&self, table: &str) -> Result<Option<String>, StoreError> {
        let sql =
            format!("SELECT * FROM main.pragma_integrity_check('{table}') WHERE integrity_check != 'ok'");
        Ok(self.query_row(&sql, [], |row| row.get(0)).optional()?)
    }
}
