//! Seeing through a store's compression, as the manual says that it can be done.

use std::path::Path;

use rusqlite::{Connection, OpenFlags};
use zstd::bulk::Decompressor;

const DICTIONARY: &[u8] = include_bytes!("../../../src-tauri/crates/runtime/src/store/dictionary-1.txt");
const TABLES: [&str; 2] = ["entries", "sealed"];

fn packed(database: &Connection, table: &str) -> rusqlite::Result<Vec<(i64, String)>> {
    let (mut unpacker, sql) = (
        Decompressor::with_dictionary(DICTIONARY).unwrap(),
        format!("SELECT rowid, body FROM {table} WHERE typeof(body) = 'blob'"),
    );
    let mut text = |frame: Vec<u8>| String::from_utf8(unpacker.decompress(&frame, 1 << 22).unwrap()).unwrap();
    database.prepare(&sql)?.query_map([], |row| Ok((row.get(0)?, text(row.get(1)?))))?.collect()
}

/// With every body stored as text, which means the same to Aval, so that SQL can find and alter it.
pub fn open_as_text(store: &Path) -> Connection {
    let mut database = Connection::open(store).unwrap();
    let rewrite = database.transaction_with_behavior(rusqlite::TransactionBehavior::Immediate).unwrap();
    for table in TABLES {
        for row in packed(&rewrite, table).unwrap_or_default() {
            rewrite.execute(&format!("UPDATE {table} SET body = ?2 WHERE rowid = ?1"), row).unwrap();
        }
    }
    rewrite.commit().unwrap();
    database
}

/// All that could be learnt from a file, to search for what must not be there.
pub fn contents(file: impl AsRef<Path>) -> String {
    let mut text = String::from_utf8_lossy(&std::fs::read(&file).unwrap()).into_owned();
    if text.starts_with("SQLite format 3") {
        // A writer would remove the log when it closed, and that is still to be searched.
        let database = Connection::open_with_flags(file, OpenFlags::SQLITE_OPEN_READ_ONLY).unwrap();
        text.extend(TABLES.iter().flat_map(|table| packed(&database, table).unwrap()).map(|(_, body)| body));
        assert!(text.contains("TenantCreated"));
    }
    text
}
