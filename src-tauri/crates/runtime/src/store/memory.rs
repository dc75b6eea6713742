//! What agents and conversations remember: one table, in which each row has an owner and an expiry.

use aval_engine::Instant;
use rusqlite::params;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Db, StoreError, Stream, Tx};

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
        self.run(
            "INSERT INTO memory VALUES (?1, ?2, ?3, ?4, ?5)
             ON CONFLICT (scope, owner, key) DO UPDATE SET value = ?4, expires_ms = ?5",
            params![scope, owner, key, value.to_string(), expires_at.timestamp_millis()],
        )?;
        self.run("DELETE FROM memory WHERE expires_ms <= ?", &[&at.timestamp_millis()])
    }

    pub fn recall(
        self,
        scope: &str,
        owner: &str,
        key: &str,
        now: Instant,
    ) -> Result<Option<Value>, StoreError> {
        self.one(
            "SELECT value FROM memory WHERE scope = ? AND owner = ? AND key = ? AND expires_ms > ?",
            params![scope, owner, key, now.timestamp_millis()],
            |row| Ok(serde_json::from_str(&row.get::<String>(0)?)?),
        )
    }
}
