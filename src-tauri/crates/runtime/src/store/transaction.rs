//! Writing to the journal and its projections.

use aval_engine::{Bundle, Execution, Hash, Instant};
use ed25519_dalek::{Signer, SigningKey};
use rusqlite::{OptionalExtension, params};
use serde::Serialize;
use serde_json::json;

use super::entry::{each_sealed, sealed_hash};
use super::{Db, ExecutionRow, FORMAT, Head, Header, StoreError, Stream};
use crate::keys;

pub struct Tx<'a> {
    pub db: Db<'a>,
    began: Head,
    head: Head,
    salt_key: [u8; 32],
}

impl<'a> Tx<'a> {
    pub(super) fn begin(db: Db<'a>) -> Result<Self, StoreError> {
        let mut query = db.0.prepare_cached("SELECT seq, hash, salt_key FROM head")?;
        let row = query
            .query_row([], |row| Ok((Head { seq: row.get(0)?, hash: Hash(row.get(1)?) }, row.get(2)?)))
            .optional()?;
        let (head, salt_key) = match row {
            Some(found) => found,
            None => (Head::default(), keys::random().map_err(StoreError::other)?),
        };
        Ok(Self { db, began: head, head, salt_key })
    }

    /// Appends one entry, and returns its number. With `after`, that must be the number of the
    /// stream's last entry, or 0 for a new stream.
    pub fn append(
        &mut self,
        stream: &Stream,
        after: Option<u64>,
        at: Instant,
        events: &[impl Serialize],
    ) -> Result<u64, StoreError> {
        let name = stream.to_string();
        let mut last = self
            .db
            .0
            .prepare_cached("SELECT seq, header FROM entries WHERE stream = ? ORDER BY seq DESC LIMIT 1")?;
        let last = last.query_row([&name], |row| {
            Ok(Head { seq: row.get(0)?, hash: Hash::of(row.get_ref(1)?.as_bytes()?) })
        });
        let last = last.optional()?.unwrap_or_default();
        if after.is_some_and(|expected| expected != last.seq) {
            return Err(StoreError::Conflict(name));
        }
        let mut events = serde_json::to_value(events)?;
        each_sealed(&mut events, &mut |value| {
            *value = json!(self.seal(&value.to_string())?);
            Ok(())
        })?;
        let body = events.to_string();
        let seq = self.head.seq + 1;
        let header = Header {
            format: FORMAT,
            seq,
            stream: stream.clone(),
            at,
            body_hash: Hash::of(&body),
            prev: self.head.hash,
            prev_in_stream: last.hash,
        };
        let header = serde_json::to_string(&header)?;
        self.db
            .0
            .prepare_cached("INSERT INTO entries VALUES (?, ?, ?, ?)")?
            .execute(params![seq, name, header, body])?;
        self.head = Head { seq, hash: Hash::of(header) };
        Ok(seq)
    }

    /// The salt comes from the body, so that equal bodies are stored once, and from a secret, so that
    /// a withheld body cannot be guessed from its hash.
    fn seal(&self, body: &str) -> Result<Hash, StoreError> {
        let salt = keys::mac(&self.salt_key, body.as_bytes());
        let hash = sealed_hash(&salt, body);
        self.db
            .0
            .prepare_cached("INSERT OR IGNORE INTO sealed VALUES (?, ?, ?)")?
            .execute(params![hash.0, salt, body])?;
        Ok(hash)
    }

    pub fn keep_bundle(&self, bundle: &Bundle) -> Result<(), StoreError> {
        let files = serde_json::to_string(&bundle.files)?;
        self.db.0.execute("INSERT OR IGNORE INTO bundles VALUES (?, ?)", params![bundle.hash.0, files])?;
        Ok(())
    }

    pub(crate) fn project(&self, row: &ExecutionRow, seq: u64) -> Result<(), StoreError> {
        let mut upsert = self.db.0.prepare_cached(
            "INSERT INTO executions VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
             ON CONFLICT DO UPDATE SET state = ?3, live = ?4, updated_ms = ?6, dead_letters = ?8",
        )?;
        let state = json!(row.state);
        upsert.execute(params![
            row.id.as_str(),
            row.subject,
            state.as_str(),
            row.live,
            seq,
            row.updated_at.timestamp_millis(),
            row.plan,
            row.dead_letters
        ])?;
        Ok(())
    }

    pub(super) fn sign(self, key: &SigningKey) -> Result<u64, StoreError> {
        let Head { seq, hash } = self.head;
        if self.head != self.began {
            let signature = key.sign(&self.head.message()).to_bytes();
            let mut replace = self.db.0.prepare_cached("REPLACE INTO head VALUES (1, ?, ?, ?, ?)")?;
            replace.execute(params![self.salt_key, seq, hash.0, signature])?;
        }
        Ok(seq)
    }
}

impl From<&Execution> for ExecutionRow {
    fn from(execution: &Execution) -> Self {
        Self {
            id: execution.origin.id.clone(),
            subject: execution.origin.subject.clone(),
            state: execution.state(),
            live: execution.is_live(),
            updated_at: execution.updated_at,
            plan: execution.origin.plan.clone(),
            dead_letters: execution.letters.iter().any(|letter| letter.dead.is_some()),
        }
    }
}
