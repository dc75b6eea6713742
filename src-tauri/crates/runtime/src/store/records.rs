//! The documents of a system that keeps its records in the store.

use aval_engine::{Instant, Phrase, UserId};
use rusqlite::{Row, params};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Db, StoreError, Stream, Term, Tx};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    pub kind: String,
    pub id: String,
    /// The one key, besides its id, that it can be found by.
    pub filed_under: String,
    /// What its history is looked up under.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub topic: Option<String>,
    #[serde(rename = "sealed")]
    pub body: Value,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type")]
pub struct RecordsWritten {
    pub why: Phrase,
    pub by: Option<UserId>,
    pub records: Vec<Record>,
}

impl Tx<'_> {
    /// Journals the records, then makes them the current ones.
    pub fn write_records(&mut self, at: Instant, written: &RecordsWritten) -> Result<u64, StoreError> {
        let seq = self.append(&Stream::Records, None, at, &[written])?;
        self.db.project_records(seq, &written.records).map(|()| seq)
    }
}

/// A record's body, and the number of the entry that wrote it.
fn written(row: &Row<'_>) -> Result<(Value, u64), StoreError> {
    Ok((serde_json::from_str(&row.get::<_, String>(0)?)?, row.get(1)?))
}

impl Db<'_> {
    pub(crate) fn project_records(self, seq: u64, records: &[Record]) -> Result<(), StoreError> {
        let mut replace = self.0.prepare_cached("REPLACE INTO records VALUES (?, ?, ?, ?, ?)")?;
        for Record { kind, id, filed_under, body, .. } in records {
            replace.execute(params![kind, id, filed_under, seq, body.to_string()])?;
        }
        self.project_terms(
            seq,
            records.iter().flat_map(|record| &record.topic).map(|topic| Term::new("topic", topic)),
        )
    }

    pub fn record(self, kind: &str, id: &str) -> Result<Option<(Value, u64)>, StoreError> {
        let mut query = self.0.prepare_cached("SELECT body, seq FROM records WHERE kind = ? AND id = ?")?;
        query.query_and_then([kind, id], written)?.next().transpose()
    }

    pub fn records(self, kind: &str, filed_under: &str) -> Result<Vec<(Value, u64)>, StoreError> {
        let mut query = self.0.prepare_cached(
            "SELECT body, seq FROM records INDEXED BY records_by_filing WHERE kind = ? AND filed_under = ? ORDER BY id",
        )?;
        query.query_and_then([kind, filed_under], written)?.collect()
    }
}
