//! A store in a SQLite file, or in memory.

use std::path::{Path, PathBuf};
use std::time::Duration;

use aval_engine::PublicKey;
use rusqlite::types::ToSqlOutput;
use rusqlite::{Connection, OpenFlags, OptionalExtension, params_from_iter};

use super::{Cell, Database, EachRow, FORMAT, Purpose, QUERY_TABLES, Sql, StoreError};

const TABLES_SQL: &str = include_str!("tables.sql");
const SCHEMA_SQL: &str = concat!(include_str!("schema.sql"), include_str!("tables.sql"));
const PATIENCE_WITH_LOCKS: Duration = Duration::from_secs(5);
const STATEMENTS_KEPT: usize = 64;

/// A SQLite file whose connections only read.
pub(super) struct File(pub PathBuf);

impl Database for File {
    fn connect(&self) -> Result<Box<dyn Sql>, StoreError> {
        let connection = Connection::open_with_flags(&self.0, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        connection.busy_timeout(PATIENCE_WITH_LOCKS)?;
        connection.set_prepared_statement_cache_capacity(STATEMENTS_KEPT);
        match format_of(&connection)? {
            format if format > FORMAT => Err(StoreError::TooNew(format)),
            _ => Ok(Box::new(connection)),
        }
    }
}

fn format_of(connection: &Connection) -> Result<u32, StoreError> {
    Ok(connection.pragma_query_value(None, "user_version", |row| row.get(0))?)
}

/// Opens the file for writing, and makes it if need be.
pub(super) fn for_writing(path: &Path, key: &PublicKey) -> Result<Connection, StoreError> {
    if path.exists() {
        File(path.to_owned()).connect()?;
    }
    let connection = durable(Connection::open(path)?)?;
    connection.pragma_update(None, "journal_mode", "WAL")?;
    with_tables(connection, key)
}

fn durable(connection: Connection) -> Result<Connection, StoreError> {
    connection.busy_timeout(PATIENCE_WITH_LOCKS)?;
    connection.pragma_update(None, "synchronous", "FULL")?;
    // On macOS a plain `fsync` leaves a commit in the drive's cache. Other systems ignore this.
    connection.pragma_update(None, "fullfsync", true)?;
    Ok(connection)
}

pub(super) fn with_tables(mut connection: Connection, key: &PublicKey) -> Result<Connection, StoreError> {
    match format_of(&connection)? {
        0 => {
            let making = connection.transaction()?;
            making.execute_batch(SCHEMA_SQL)?;
            making.execute("INSERT INTO storage_key VALUES (?)", [key.id()])?;
            making.pragma_update(None, "user_version", FORMAT)?;
            making.commit()?;
        }
        FORMAT => {}
        older => return Err(StoreError::other(format!("a store of format {older} is only ever read"))),
    }
    connection.set_prepared_statement_cache_capacity(STATEMENTS_KEPT);
    Ok(connection)
}

/// Moves the write-ahead log into the file, so that the file alone is the whole store.
pub fn settle_file(path: &Path) -> Result<(), StoreError> {
    empty_log(&durable(Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?)?)
}

fn empty_log(connection: &Connection) -> Result<(), StoreError> {
    let is_busy = connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
    if is_busy { Err(StoreError::other("another process is still reading it")) } else { Ok(()) }
}

impl Sql for Connection {
    fn format(&self) -> Result<u32, StoreError> {
        format_of(self)
    }

    fn tidy(&self, thoroughly: bool) -> Result<(), StoreError> {
        if thoroughly {
            self.execute_batch("VACUUM")?;
        }
        empty_log(self)
    }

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
        let ours = Self::open_in_memory()?;
        ours.execute_batch(SCHEMA_SQL)?;
        Ok(listed(self)? == listed(&ours)?)
    }

    fn index_fault(&self, table: &str) -> Result<Option<String>, StoreError> {
        let sql =
            format!("SELECT * FROM main.pragma_integrity_check('{table}') WHERE integrity_check != 'ok'");
        Ok(self.query_row(&sql, [], |row| row.get(0)).optional()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Only the connection that writes knows how it flushes, so no test from outside can see this.
    #[test]
    fn a_commit_is_flushed_past_the_drives_cache() {
        let (folder, key) = (tempfile::tempdir().unwrap(), crate::keys::SigningKey::from_bytes(&[7; 32]));
        let connection = for_writing(&folder.path().join("store.sqlite"), &PublicKey::of(&key)).unwrap();
        let setting = |name| connection.pragma_query_value(None, name, |row| row.get::<_, u8>(0)).unwrap();
        assert_eq!(["synchronous", "fullfsync"].map(setting), [2, 1]);
    }
}
