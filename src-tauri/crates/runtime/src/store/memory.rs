//! What agents and conversations remember: one table, in which each row has an owner and an expiry.

use aval_engine::Instant;
use rusqlite::{ToSql, params};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::sql::Row;
use super::{Db, StoreError, Stream, Tx};

const COLUMNS: &str = "scope, owner, key, value, expires_ms";
const OF_KEY: &str = "WHERE scope = ? AND owner = ? AND key = ?";

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename = "Remembered", rename_all = "camelCase")]
pub struct Memory {
    /// `conversation`, `task` or `operational`.
    pub scope: String,
    /// The person, the task or the agent. Nobody else can recall the value.
    pub owner: String,
    pub key: String,
    #[serde(rename = "sealed")]
    pub value: Value,
    pub expires_at: Instant,
}

impl Tx<'_> {
    pub fn remember(&mut self, at: Instant, memory: &Memory) -> Result<(), StoreError> {
        self.append(&Stream::Memory, None, at, &[memory])?;
        self.db.project_memory(at, memory)
    }
}

impl Db<'_> {
    pub(crate) fn project_memory(self, at: Instant, memory: &Memory) -> Result<(), StoreError> {
        let Memory { scope, owner, key, value, expires_at } = memory;
        let (owner, key) = (self.hidden(owner)?, self.hidden(key)?);
        let counting = |sql: &str, params: &[&dyn ToSql], signed: fn(u128) -> u128| {
            let read =
                |row: Row<'_>| Ok(([0, 1, 2].map(|column| row.plain(column)), self.tag_of_memory(row)?));
            let rows = self.all(&format!("{sql} RETURNING {COLUMNS}"), params, read)?;
            rows.iter().try_for_each(|([scope, owner, key], tag)| {
                self.count_in(("memory", &[scope, owner, key]), signed(*tag))
            })
        };
        counting(&format!("DELETE FROM memory {OF_KEY}"), params![scope, owner, key], u128::wrapping_neg)?;
        counting(
            "INSERT INTO memory VALUES (?, ?, ?, ?, ?)",
            params![scope, owner, key, self.hidden(&value.to_string())?, expires_at.timestamp_millis()],
            |tag| tag,
        )?;
        counting("DELETE FROM memory WHERE expires_ms <= ?", &[&at.timestamp_millis()], u128::wrapping_neg)
    }

    fn tag_of_memory(self, row: Row<'_>) -> Result<u128, StoreError> {
        self.tag(&[row.bytes(0), row.bytes(1), row.bytes(2), row.bytes(3), &row.get::<i64>(4)?.to_be_bytes()])
    }

    pub fn recall(
        self,
        scope: &str,
        owner: &str,
        key: &str,
        now: Instant,
    ) -> Result<Option<Value>, StoreError> {
        let (owner, key) = (self.hidden(owner)?, self.hidden(key)?);
        let read = |row: Row<'_>| Ok((self.tag_of_memory(row)?, (row.revealed(3)?, row.get::<i64>(4)?)));
        let mut found = self.proved(("memory", &[scope, &owner, &key]), || {
            self.all(&format!("SELECT {COLUMNS} FROM memory {OF_KEY}"), params![scope, owner, key], read)
        })?;
        let kept = found.pop().filter(|(_, expires_ms)| *expires_ms > now.timestamp_millis());
        Ok(kept.map(|(value, _)| serde_json::from_str(&value)).transpose()?)
    }
}
