//! Reading the journal.

use std::collections::BTreeSet;
use std::collections::btree_map::Entry as Slot;

use aval_engine::bundle::Files;
use aval_engine::{Bundle, Execution, ExecutionId, Flaw, Hash, Phrase, PublicKey, Tenant, execution, tenant};
use rusqlite::{Connection, OptionalExtension, Params, Row, params};
use serde::de::DeserializeOwned;
use serde_json::json;

use super::transcript::seals_in;
use super::{Entry, Head, Header, History, Seal, SignedHead, StoreError, Stream, Transcript, Written};

#[derive(Clone, Copy)]
pub struct Db<'a>(pub(crate) &'a Connection);

impl Db<'_> {
    fn written(self, clauses: &str, params: impl Params) -> Result<Vec<Written>, StoreError> {
        let mut entries =
            self.0.prepare_cached(&format!("SELECT seq, header, body FROM entries {clauses}"))?;
        let written =
            |row: &Row<'_>| Ok(Written { seq: row.get(0)?, header: text(row, 1)?, body: text(row, 2)? });
        Ok(entries.query_map(params, written)?.collect::<Result<_, _>>()?)
    }

    fn transcribe(self, clauses: &str, params: impl Params) -> Result<Transcript, StoreError> {
        let mut all = Transcript { written: self.written(clauses, params)?, ..Transcript::default() };
        let mut lookup = self.0.prepare_cached("SELECT salt, body FROM sealed WHERE hash = ?")?;
        for (_, hash) in all.written.iter().flat_map(|entry| seals_in(&entry.body)) {
            if let Slot::Vacant(slot) = all.seals.entry(hash)
                && let Some(seal) = lookup
                    .query_row([hash.0], |row| Ok(Seal { salt: row.get(0)?, body: text(row, 1)? }))
                    .optional()?
            {
                slot.insert(seal);
            }
        }
        Ok(all)
    }

    pub fn transcript(self, stream: &Stream) -> Result<Transcript, StoreError> {
        self.transcribe("WHERE stream = ? ORDER BY seq", [stream.to_string()])
    }

    pub fn history<E: DeserializeOwned>(self, stream: &Stream) -> Result<History<E>, StoreError> {
        self.transcript(stream)?.history()
    }

    /// The same with all that is sealed left blank, which is most of its size.
    pub fn outline<E: DeserializeOwned>(self, stream: &Stream) -> Result<History<E>, StoreError> {
        let written = self.written("WHERE stream = ? ORDER BY seq", [stream.to_string()])?;
        Transcript { written, withholds: true, ..Transcript::default() }.history()
    }

    pub fn entry<E: DeserializeOwned>(self, seq: u64) -> Result<Entry<E>, StoreError> {
        let found = self.transcribe("WHERE seq = ?", [seq])?.open().next();
        found.unwrap_or_else(|| Err(Flaw::at(seq, "flaw.gone").with("last", seq).into()))
    }

    /// The numbers of a stream's entries, newest first.
    pub fn entries_in(self, stream: &Stream, before: u64, limit: usize) -> Result<Vec<u64>, StoreError> {
        let mut query = self.0.prepare_cached(
            "SELECT seq FROM entries WHERE stream = ? AND seq < ? ORDER BY seq DESC LIMIT ?",
        )?;
        let found = query
            .query_map(params![stream.to_string(), before.min(i64::MAX as u64), limit], |row| row.get(0))?;
        Ok(found.collect::<Result<_, _>>()?)
    }

    /// The executions that entries after `after`, up to `upto`, belong to. None if any belongs to something
    /// that other views rest on, or cannot be placed.
    pub fn executions_between(
        self,
        after: u64,
        upto: u64,
    ) -> Result<Option<BTreeSet<ExecutionId>>, StoreError> {
        let mut query = self.0.prepare_cached("SELECT stream FROM entries WHERE seq > ? AND seq <= ?")?;
        let mut moved = BTreeSet::new();
        for stream in query.query_map([after, upto], |row| text(row, 0))? {
            match Stream::try_from(stream?) {
                Ok(Stream::Execution(id)) => _ = moved.insert(id),
                Ok(Stream::Refusals | Stream::Memory) => {}
                Ok(Stream::Tenant | Stream::Records) | Err(_) => return Ok(None),
            }
        }
        Ok(Some(moved))
    }

    /// Each header as it is stored, with the number and the stream that it is filed under.
    pub(crate) fn each_header(
        self,
        mut visit: impl FnMut(u64, &str, &str) -> Result<(), StoreError>,
    ) -> Result<(), StoreError> {
        let mut query = self.0.prepare("SELECT max(seq, 0), stream, header FROM entries ORDER BY seq")?;
        query.query_and_then([], |row| visit(row.get(0)?, &text(row, 1)?, &text(row, 2)?))?.collect()
    }

    fn header(self, clauses: &str, params: impl Params) -> Result<Option<(u64, String)>, StoreError> {
        let mut query = self.0.prepare_cached(&format!("SELECT seq, header FROM entries {clauses}"))?;
        Ok(query.query_row(params, |row| Ok((row.get(0)?, text(row, 1)?))).optional()?)
    }

    /// None if there is no entry, or the last cannot be read.
    pub fn last_header(self) -> Result<Option<Header>, StoreError> {
        Ok(self
            .header("ORDER BY seq DESC LIMIT 1", [])?
            .and_then(|(seq, text)| Header::read(seq, &text).ok()))
    }

    /// The last entry of the journal, or of one stream, whoever wrote it.
    pub fn last(self, stream: Option<&Stream>) -> Result<Head, StoreError> {
        let found = match stream {
            Some(stream) => self.header("WHERE stream = ? ORDER BY seq DESC LIMIT 1", [stream.to_string()]),
            None => self.header("ORDER BY seq DESC LIMIT 1", []),
        };
        Ok(found?.map(|(seq, text)| Head { seq, hash: Hash::of(text) }).unwrap_or_default())
    }

    pub fn size_bytes(self) -> Result<u64, StoreError> {
        Ok(self.0.query_row(
            "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
            [],
            |row| row.get(0),
        )?)
    }

    pub fn holds(self, head: Head) -> Result<bool, StoreError> {
        Ok(self.header("WHERE seq = ?", [head.seq])?.is_some_and(|(_, text)| Hash::of(text) == head.hash))
    }

    /// What this key signed last, provided that the tenant's stream ends where it says and that nothing
    /// comes after it. Accounts can then be believed, whatever else may have been changed.
    pub fn signed_head(self, key: &PublicKey) -> Result<Head, StoreError> {
        let (last, tenant) = (self.last(None)?, self.last(Some(&Stream::Tenant))?);
        let row = self.0.query_row("SELECT seq, hash, tenant_hash, signature FROM head", [], |row| {
            let head = Head { seq: row.get(0)?, hash: Hash(row.get(1)?) };
            Ok((SignedHead { head, tenant: Hash(row.get(2)?) }, row.get::<_, Vec<u8>>(3)?))
        });
        let signed = match row {
            Err(error @ rusqlite::Error::SqliteFailure(..)) => return Err(error.into()),
            other => other.ok().filter(|(signed, signature)| key.verifies(&signed.message(), signature)),
        };
        match signed {
            None if last.seq == 0 => Ok(last),
            None => Err(Flaw::at(last.seq, "flaw.head").into()),
            Some((signed, _)) if signed.head.seq < last.seq => {
                Err(Flaw::at(signed.head.seq + 1, "flaw.added").into())
            }
            Some((signed, _)) if signed.tenant != tenant.hash => {
                Err(Flaw::elsewhere(Phrase::new("flaw.accounts")).into())
            }
            Some((signed, _)) => Ok(signed.head),
        }
    }

    /// What can be seen at the journal's end alone. `checkpoint` is a head that it once had.
    pub fn flaw_at_end(self, signed: Head, checkpoint: Option<Head>) -> Result<Option<Flaw>, StoreError> {
        let last = self.last(None)?;
        Ok(match checkpoint {
            _ if last.seq < signed.seq => Some(Flaw::at(last.seq + 1, "flaw.gone").with("last", signed.seq)),
            _ if last != signed => Some(Flaw::at(last.seq, "flaw.header")),
            Some(known) if !self.holds(known)? => {
                Some(Flaw::elsewhere(Phrase::new("flaw.rolledBack").with("known", known.seq)))
            }
            _ => None,
        })
    }

    pub fn tenant(self) -> Result<(Tenant, u64), StoreError> {
        let history = self.history::<tenant::Event>(&Stream::Tenant)?;
        Ok((Tenant::replay(history.events()).ok_or(Flaw::at(1, "flaw.noTenant"))?, history.span().1))
    }

    pub fn execution(
        self,
        id: &ExecutionId,
    ) -> Result<Option<(Execution, History<execution::Event>)>, StoreError> {
        let history = self.history(&Stream::Execution(id.clone()))?;
        Ok(Execution::replay(history.events()).map(|execution| (execution, history)))
    }

    pub fn bundle_files(self, hash: Hash) -> Result<Files, StoreError> {
        let stored = self
            .0
            .query_row("SELECT files FROM bundles WHERE hash = ?", [hash.0], |row| text(row, 0))
            .optional()?;
        let files = stored.and_then(|text| serde_json::from_str::<Files>(&text).ok());
        let altered = || Flaw::elsewhere(Phrase::new("flaw.bundle").with("hash", hash)).into();
        files.filter(|files| Hash::of_json(&json!(files)) == hash).ok_or_else(altered)
    }

    pub fn bundle(self, hash: Hash) -> Result<Bundle, StoreError> {
        Bundle::load(&self.bundle_files(hash)?).map_err(|problems| {
            let problems: Vec<_> = problems.iter().map(ToString::to_string).collect();
            StoreError::other(format!("the bundle {hash} does not load: {}", problems.join("; ")))
        })
    }
}

/// Bytes that are no longer text are damage for a hash to find, and no reason to stop looking.
fn text(row: &Row<'_>, column: usize) -> rusqlite::Result<String> {
    Ok(super::packing::unpacked(row.get_ref(column)?).unwrap_or_default())
}
