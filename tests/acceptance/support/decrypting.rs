//! A store as someone with its storage key, and no other, can read and alter it.

use std::path::{Path, PathBuf};

use aval_runtime::keys::SigningKey;
use aval_runtime::store::Cipher;
use rusqlite::types::Value;
use rusqlite::{Connection, OpenFlags, params_from_iter};
use zstd::bulk::Decompressor;

const DICTIONARY: &[u8] = include_bytes!("../../../src-tauri/crates/runtime/src/store/dictionary-1.txt");
const FRAME: [u8; 4] = zstd::zstd_safe::MAGICNUMBER.to_le_bytes();
const LOCKED: [&str; 4] = ["entries.header", "entries.body", "sealed.body", "bundles.files"];
const HIDDEN: &str = "executions.subject executions.started_by executions.title executions.signers terms.term
    records.id records.filed_under records.body memory.owner memory.key memory.value";

type Row = Vec<Value>;

/// A copy of every table in the clear. Whatever is changed in it is encrypted and written back when it is dropped.
pub struct Decrypted {
    copy: Connection,
    store: PathBuf,
    cipher: Cipher,
    tables: Vec<Table>,
}

struct Table {
    name: String,
    columns: Vec<String>,
    /// Each as it is in the clear, and as it is stored.
    rows: Vec<(Row, Row)>,
}

pub fn rows(database: &Connection, sql: &str) -> Vec<Row> {
    let mut statement = database.prepare(sql).unwrap();
    let columns = statement.column_count();
    statement
        .query_map([], |row| (0..columns).map(|it| row.get(it)).collect())
        .unwrap()
        .map(Result::unwrap)
        .collect()
}

fn texts(database: &Connection, sql: &str) -> Vec<String> {
    database.prepare(sql).unwrap().query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

/// The installation's key, from a key file beside the store or above it. None for format 1.
pub fn key_of_store(store: &Path) -> Option<SigningKey> {
    let database = Connection::open_with_flags(store, OpenFlags::SQLITE_OPEN_READ_ONLY).unwrap();
    let signer: String = database.query_row("SELECT signer FROM storage_key", [], |row| row.get(0)).ok()?;
    let files = store
        .ancestors()
        .flat_map(|folder| ["demo-keys.json", "keys"].map(|name| std::fs::read(folder.join(name))));
    let mut secrets = files
        .flatten()
        .flat_map(|it| serde_json::from_slice::<std::collections::BTreeMap<String, String>>(&it))
        .flatten();
    let (_, seed) = secrets.find(|(name, _)| name.ends_with(&signer)).unwrap();
    SigningKey::try_from(&hex::decode(seed).unwrap()[..]).ok()
}

fn unpacked(bytes: &[u8]) -> Option<Vec<u8>> {
    let frame = &bytes[..zstd::zstd_safe::find_frame_compressed_size(bytes).ok()?];
    Decompressor::with_dictionary(DICTIONARY).unwrap().decompress(frame, 1 << 25).ok()
}

/// A term's kind is not encrypted.
fn split<'a>(column: &str, text: &'a str) -> (&'a str, &'a str) {
    text.split_at(text.find(':').filter(|_| column == "terms.term").map_or(0, |at| at + 1))
}

fn in_the_clear(cipher: &Cipher, column: &str, stored: &Value) -> Option<Value> {
    Some(match stored {
        Value::Blob(bytes) if LOCKED.contains(&column) => {
            let bytes = cipher.unlock(bytes.clone())?;
            Value::Text(String::from_utf8(unpacked(&bytes).unwrap_or(bytes)).ok()?)
        }
        Value::Text(text) if HIDDEN.split_whitespace().any(|it| it == column) => {
            let (kind, value) = split(column, text);
            Value::Text(kind.to_owned() + &cipher.reveal(value.as_bytes())?)
        }
        _ => None?,
    })
}

fn encrypted(cipher: &Cipher, column: &str, value: Value) -> Value {
    match value {
        Value::Text(text) if LOCKED.contains(&column) => Value::Blob(cipher.lock(text.into()).unwrap()),
        Value::Text(text) if HIDDEN.split_whitespace().any(|it| it == column) => {
            let (kind, value) = split(column, &text);
            Value::Text(kind.to_owned() + &cipher.hide(value).unwrap())
        }
        other => other,
    }
}

fn insert(database: &Connection, table: &str, row: &Row) {
    let sql = format!("INSERT INTO {table} VALUES ({})", vec!["?"; row.len()].join(", "));
    database.execute(&sql, params_from_iter(row)).unwrap();
}

impl Decrypted {
    pub fn of(store: &Path) -> Self {
        let cipher = key_of_store(store).map(|key| Cipher::of(&key).unwrap()).unwrap_or_default();
        // A writer would remove the log when it closed.
        let mut stored = Connection::open_with_flags(store, OpenFlags::SQLITE_OPEN_READ_ONLY).unwrap();
        let (stored, copy) = (stored.transaction().unwrap(), Connection::open_in_memory().unwrap());
        let table = |name: String| {
            let columns = texts(&stored, &format!("SELECT name FROM pragma_table_info('{name}')"));
            copy.execute(&format!("CREATE TABLE {name} ({})", columns.join(", ")), []).unwrap();
            let columns = Vec::from_iter(columns.iter().map(|column| format!("{name}.{column}")));
            let both = |row: Row| {
                let clear = columns
                    .iter()
                    .zip(&row)
                    .map(|(column, it)| in_the_clear(&cipher, column, it).unwrap_or_else(|| it.clone()));
                (clear.collect(), row)
            };
            let rows = Vec::from_iter(rows(&stored, &format!("SELECT * FROM {name}")).into_iter().map(both));
            rows.iter().for_each(|(clear, _)| insert(&copy, &name, clear));
            Table { name, columns, rows }
        };
        let tables = texts(&stored, "SELECT name FROM sqlite_schema WHERE type = 'table'")
            .into_iter()
            .map(table)
            .collect();
        Self { copy, store: store.to_owned(), cipher, tables }
    }

    /// Every row of every table, in the clear.
    pub fn tables(&self) -> impl Iterator<Item = (&str, Vec<&Row>)> {
        self.tables.iter().map(|it| (it.name.as_str(), it.rows.iter().map(|(clear, _)| clear).collect()))
    }

    pub fn set_rows(&self, table: &str, rows: &[Row]) {
        self.execute(&format!("DELETE FROM {table}"), []).unwrap();
        rows.iter().for_each(|row| insert(self, table, row));
    }
}

impl std::ops::Deref for Decrypted {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.copy
    }
}

impl Drop for Decrypted {
    fn drop(&mut self) {
        if self.total_changes() as usize == self.tables.iter().map(|it| it.rows.len()).sum::<usize>() {
            return;
        }
        let mut stored = Connection::open(&self.store).unwrap();
        let stored = stored.transaction_with_behavior(rusqlite::TransactionBehavior::Immediate).unwrap();
        stored.execute_batch("PRAGMA ignore_check_constraints = ON").unwrap();
        for Table { name, columns, rows: before } in &self.tables {
            let now = rows(self, &format!("SELECT * FROM {name}"));
            let delete = format!("DELETE FROM {name} WHERE {} IS ?", columns.join(" IS ? AND "));
            for (_, gone) in before.iter().filter(|(clear, _)| !now.contains(clear)) {
                assert_eq!(stored.execute(&delete, params_from_iter(gone)), Ok(1));
            }
            for new in now.into_iter().filter(|row| before.iter().all(|(clear, _)| clear != row)) {
                insert(
                    &stored,
                    name,
                    &columns
                        .iter()
                        .zip(new)
                        .map(|(column, it)| encrypted(&self.cipher, column, it))
                        .collect(),
                );
            }
        }
        stored.commit().unwrap();
    }
}

/// All that could be learnt from a file with no key: its bytes, and every Zstandard frame among them.
pub fn without_a_key(file: impl AsRef<Path>) -> String {
    let bytes = std::fs::read(file).unwrap();
    let frames = (0..bytes.len())
        .filter(|at| bytes[*at..].starts_with(&FRAME))
        .filter_map(|at| unpacked(&bytes[at..]));
    frames.chain([bytes.clone()]).map(|it| String::from_utf8_lossy(&it).into_owned()).collect()
}

/// All that could be learnt from a file with the storage key, to search for what must not be there.
pub fn contents(file: impl AsRef<Path>) -> String {
    let mut text = without_a_key(&file);
    if text.contains("SQLite format 3") && file.as_ref().extension().is_some_and(|it| it == "sqlite") {
        let store = Decrypted::of(file.as_ref());
        let values = store.tables().flat_map(|(_, rows)| rows).flatten();
        text.extend(
            values.filter_map(|it| if let Value::Text(text) = it { Some(text.as_str()) } else { None }),
        );
        assert!(text.contains("TenantCreated"));
    }
    text
}
