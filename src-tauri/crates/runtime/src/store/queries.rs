//! Reading the journal and its projections.

use aval_engine::bundle::Files;
use aval_engine::{
    Bundle, Execution, ExecutionId, ExecutionState, Hash, Instant, PublicKey, Tenant, execution, tenant,
};
use chrono::DateTime;
use rusqlite::{Connection, OptionalExtension, Params, Row, params};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::entry::{each_sealed, sealed_hash};
use super::{Entry, Head, StoreError, Stream};

#[derive(Clone, Copy)]
pub struct Db<'a>(pub(super) &'a Connection);

#[derive(Clone, Debug, PartialEq)]
pub struct ExecutionRow {
    pub id: ExecutionId,
    pub subject: String,
    pub state: ExecutionState,
    pub live: bool,
    pub updated_at: Instant,
    pub plan: String,
    pub dead_letters: bool,
}

/// A stream's events with their times, and the number of its last entry.
pub struct History<E> {
    pub events: Vec<(Instant, E)>,
    pub last_seq: u64,
}

impl<E> History<E> {
    fn timed(&self) -> impl Iterator<Item = (Instant, &E)> {
        self.events.iter().map(|(at, event)| (*at, event))
    }
}

fn entry(row: &Row<'_>) -> Result<Entry, StoreError> {
    Entry::read(row.get(0)?, &row.get::<_, String>(1)?, &row.get::<_, String>(2)?, row.get(3)?)
}

impl Db<'_> {
    pub fn each_entry(
        self,
        mut visit: impl FnMut(Entry) -> Result<(), StoreError>,
    ) -> Result<(), StoreError> {
        let mut query = self.0.prepare("SELECT * FROM entries ORDER BY seq")?;
        query.query_and_then([], entry)?.try_for_each(|entry| visit(entry?))
    }

    pub fn last_entry(self) -> Result<Option<Entry>, StoreError> {
        self.0
            .prepare_cached("SELECT * FROM entries ORDER BY seq DESC LIMIT 1")?
            .query_and_then([], entry)?
            .next()
            .transpose()
    }

    /// The last entry, provided that this key signed it as the last.
    pub fn signed_head(self, key: &PublicKey) -> Result<Head, StoreError> {
        let last = self
            .last_entry()?
            .map(|entry| Head { seq: entry.header.seq, hash: entry.hash })
            .unwrap_or_default();
        let signed = self.0.query_row("SELECT seq, hash, signature FROM head", [], |row| {
            Ok((Head { seq: row.get(0)?, hash: Hash(row.get(1)?) }, row.get::<_, Vec<u8>>(2)?))
        });
        match signed.optional()? {
            None if last.seq == 0 => Ok(last),
            Some((head, signature)) if head == last && key.verifies(&head.message(), &signature) => Ok(last),
            Some((head, _)) if head.seq > last.seq => Err(StoreError::damaged(
                last.seq + 1,
                format!("the entries from here to {} are gone", head.seq),
            )),
            _ => Err(StoreError::damaged(
                last.seq,
                "the installation's key did not sign this as the last entry",
            )),
        }
    }

    /// An entry's events, with what was sealed put back.
    pub fn events<E: DeserializeOwned>(self, entry: &Entry) -> Result<Vec<E>, StoreError> {
        let damaged = |what: &dyn ToString| StoreError::damaged(entry.header.seq, what.to_string());
        let mut events: Value = serde_json::from_str(&entry.body).map_err(|error| damaged(&error))?;
        let mut lookup = self.0.prepare_cached("SELECT salt, body FROM sealed WHERE hash = ?")?;
        each_sealed(&mut events, &mut |value| {
            let hash: Hash = serde_json::from_value(value.take()).map_err(|error| damaged(&error))?;
            let found: Option<(Vec<u8>, String)> =
                lookup.query_row([hash.0], |row| row.try_into()).optional()?;
            let (_, body) = found
                .filter(|(salt, body)| sealed_hash(salt, body) == hash)
                .ok_or_else(|| damaged(&"evidence that it names is missing or altered"))?;
            *value = serde_json::from_str(&body)?;
            Ok(())
        })?;
        serde_json::from_value(events).map_err(|error| damaged(&error))
    }

    pub fn history<E: DeserializeOwned>(self, stream: &Stream) -> Result<History<E>, StoreError> {
        let mut query = self.0.prepare_cached("SELECT * FROM entries WHERE stream = ? ORDER BY seq")?;
        let (mut history, mut previous) = (History { events: Vec::new(), last_seq: 0 }, Hash::default());
        for entry in query.query_and_then([stream.to_string()], entry)? {
            let entry = entry?;
            if std::mem::replace(&mut previous, entry.hash) != entry.header.prev_in_stream {
                return Err(StoreError::damaged(
                    entry.header.seq,
                    "it does not follow the entry before it in its stream",
                ));
            }
            history.events.extend(self.events(&entry)?.into_iter().map(|event| (entry.header.at, event)));
            history.last_seq = entry.header.seq;
        }
        Ok(history)
    }

    pub fn tenant(self) -> Result<(Tenant, u64), StoreError> {
        let history = self.history::<tenant::Event>(&Stream::Tenant)?;
        let tenant =
            Tenant::replay(history.timed()).ok_or_else(|| StoreError::damaged(1, "no tenant was created"))?;
        Ok((tenant, history.last_seq))
    }

    pub fn execution(
        self,
        id: &ExecutionId,
    ) -> Result<Option<(Execution, History<execution::Event>)>, StoreError> {
        let history = self.history(&Stream::Execution(id.clone()))?;
        Ok(Execution::replay(history.timed()).map(|execution| (execution, history)))
    }

    pub fn bundle_files(self, hash: Hash) -> Result<Files, StoreError> {
        let text: Option<String> = self
            .0
            .query_row("SELECT files FROM bundles WHERE hash = ?", [hash.0], |row| row.get(0))
            .optional()?;
        let files = text.and_then(|text| serde_json::from_str::<Files>(&text).ok());
        files
            .filter(|files| Hash::of_json(&json!(files)) == hash)
            .ok_or_else(|| StoreError::damaged(1, format!("the bundle {hash} is missing or altered")))
    }

    pub fn bundle(self, hash: Hash) -> Result<Bundle, StoreError> {
        Bundle::load(&self.bundle_files(hash)?).map_err(|problems| {
            let problems: Vec<_> = problems.iter().map(ToString::to_string).collect();
            StoreError::other(format!("the bundle {hash} does not load: {}", problems.join("; ")))
        })
    }

    pub fn live_executions(self) -> Result<Vec<ExecutionRow>, StoreError> {
        self.executions("WHERE live ORDER BY first_seq", [])
    }

    /// Newest first.
    pub fn executions_of(self, subject: &str, limit: usize) -> Result<Vec<ExecutionRow>, StoreError> {
        self.executions("WHERE subject = ? ORDER BY first_seq DESC LIMIT ?", params![subject, limit])
    }

    /// Newest first.
    pub fn with_dead_letters(self, limit: usize) -> Result<Vec<ExecutionRow>, StoreError> {
        self.executions("WHERE dead_letters ORDER BY first_seq DESC LIMIT ?", [limit])
    }

    /// Those that have ended since then, newest first. Of `plan`, only each subject's latest.
    pub fn ended_since(
        self,
        plan: &str,
        since: Instant,
        limit: usize,
    ) -> Result<Vec<ExecutionRow>, StoreError> {
        self.executions(
            "AS e WHERE updated_ms >= ?1 AND NOT live
             AND NOT EXISTS (SELECT 1 FROM executions WHERE subject = e.subject AND first_seq > e.first_seq AND plan = e.plan AND plan = ?3)
             ORDER BY updated_ms DESC LIMIT ?2",
            params![since.timestamp_millis(), limit, plan],
        )
    }

    fn executions(self, clauses: &str, params: impl Params) -> Result<Vec<ExecutionRow>, StoreError> {
        let mut query = self.0.prepare_cached(&format!(
            "SELECT id, subject, state, live, updated_ms, plan, dead_letters FROM executions {clauses}"
        ))?;
        let row = |row: &Row<'_>| {
            Ok(ExecutionRow {
                id: row.get::<_, String>(0)?.into(),
                subject: row.get(1)?,
                state: serde_json::from_value(Value::String(row.get(2)?))?,
                live: row.get(3)?,
                plan: row.get(5)?,
                dead_letters: row.get(6)?,
                updated_at: DateTime::from_timestamp_millis(row.get(4)?).unwrap_or_default(),
            })
        };
        query.query_and_then(params, row)?.collect()
    }
}
