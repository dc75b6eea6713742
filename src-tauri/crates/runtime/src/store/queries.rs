//! Reading the journal.

use std::collections::BTreeSet;
use std::collections::btree_map::Entry as Slot;

use aval_engine::bundle::Files;
use aval_engine::{Bundle, Execution, ExecutionId, Flaw, Hash, Phrase, PublicKey, Tenant, execution, tenant};
use rusqlite::{ToSql, params};
use serde::de::DeserializeOwned;
use serde_json::json;

use super::transcript::seals_in;
use super::{Db, Entry, Head, Header, History, Seal, SignedHead, StoreError, Stream, Transcript, Written};

const OF_STREAM: &str = "WHERE stream = ? AND seq >= ? ORDER BY seq";

impl Db<'_> {
    fn written(self, clauses: &str, params: &[&dyn ToSql]) -> Result<Vec<Written>, StoreError> {
        self.all(&format!("SELECT seq, header, body FROM entries {clauses}"), params, |row| {
            Ok(Written { seq: row.get(0)?, header: row.text(1), body: row.text(2) })
        })
    }

    fn transcribe(self, clauses: &str, params: &[&dyn ToSql]) -> Result<Transcript, StoreError> {
        let mut all = Transcript { written: self.written(clauses, params)?, ..Transcript::default() };
        for (_, hash) in all.written.iter().flat_map(|entry| seals_in(&entry.body)) {
            if let Slot::Vacant(slot) = all.seals.entry(hash)
                && let Some(seal) =
                    self.one("SELECT salt, body FROM sealed WHERE hash = ?", &[&hash.0], |row| {
                        Ok(Seal { salt: row.get(0)?, body: row.text(1) })
                    })?
            {
                slot.insert(seal);
            }
        }
        Ok(all)
    }

    pub fn transcript(self, stream: &Stream) -> Result<Transcript, StoreError> {
        self.transcribe(OF_STREAM, params![stream.to_string(), i64::MIN])
    }

    /// The stream's entries after `seq`. This does not check that none is missing: only following the chain does.
    pub(crate) fn since<E: DeserializeOwned>(
        self,
        stream: &Stream,
        seq: u64,
    ) -> Result<History<E>, StoreError> {
        let added = self.transcribe(OF_STREAM, params![stream.to_string(), seq + 1])?;
        added.open().collect::<Result<_, _>>().map(History)
    }

    pub fn history<E: DeserializeOwned>(self, stream: &Stream) -> Result<History<E>, StoreError> {
        self.transcript(stream)?.history()
    }

    /// As `history`, but without the sealed values, which are most of a stream's size.
    pub fn outline<E: DeserializeOwned>(self, stream: &Stream) -> Result<History<E>, StoreError> {
        let written = self.written(OF_STREAM, params![stream.to_string(), i64::MIN])?;
        Transcript { written, withholds: true, ..Transcript::default() }.history()
    }

    pub fn entry<E: DeserializeOwned>(self, seq: u64) -> Result<Entry<E>, StoreError> {
        let found = self.transcribe("WHERE seq = ?", &[&seq])?.open().next();
        found.unwrap_or_else(|| Err(Flaw::at(seq, "flaw.gone").with("last", seq).into()))
    }

    /// As `entry`, but without the sealed values.
    pub fn entry_outline<E: DeserializeOwned>(self, seq: u64) -> Result<Entry<E>, StoreError> {
        let written = self.written("WHERE seq = ?", &[&seq])?;
        let found = Transcript { written, withholds: true, ..Transcript::default() }.open().next();
        found.unwrap_or_else(|| Err(Flaw::at(seq, "flaw.gone").with("last", seq).into()))
    }

    /// The numbers of a stream's entries, newest first.
    pub fn entries_in(self, stream: &Stream, before: u64, limit: usize) -> Result<Vec<u64>, StoreError> {
        self.all(
            "SELECT seq FROM entries WHERE stream = ? AND seq < ? ORDER BY seq DESC LIMIT ?",
            params![stream.to_string(), before.min(i64::MAX as u64), limit],
            |row| row.get(0),
        )
    }

    /// The executions that the entries after `after`, up to `upto`, belong to. None if any entry changed the
    /// tenant or the records, which any view may depend on, or is of an unknown stream.
    pub fn executions_between(
        self,
        after: u64,
        upto: u64,
    ) -> Result<Option<BTreeSet<ExecutionId>>, StoreError> {
        let (sql, mut moved) = ("SELECT stream FROM entries WHERE seq > ? AND seq <= ?", BTreeSet::new());
        for stream in self.all(sql, &[&after, &upto], |row| Ok(row.text(0)))? {
            match Stream::try_from(stream) {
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
        self.each("SELECT seq, stream, header FROM entries ORDER BY seq", &[], |row| {
            visit(row.get::<i64>(0)?.try_into().unwrap_or(0), &row.text(1), &row.text(2))
        })
    }

    fn header(self, clauses: &str, params: &[&dyn ToSql]) -> Result<Option<(u64, String)>, StoreError> {
        self.one(&format!("SELECT seq, header FROM entries {clauses}"), params, |row| {
            Ok((row.get(0)?, row.text(1)))
        })
    }

    /// None if there is no entry, or the last cannot be read.
    pub fn last_header(self) -> Result<Option<Header>, StoreError> {
        Ok(self
            .header("ORDER BY seq DESC LIMIT 1", &[])?
            .and_then(|(seq, text)| Header::read(seq, &text).ok()))
    }

    /// The last entry of the journal, or of one stream, whoever wrote it.
    pub fn last(self, stream: Option<&Stream>) -> Result<Head, StoreError> {
        let found = match stream {
            Some(stream) => self.header("WHERE stream = ? ORDER BY seq DESC LIMIT 1", &[&stream.to_string()]),
            None => self.header("ORDER BY seq DESC LIMIT 1", &[]),
        };
        Ok(found?.map(|(seq, text)| Head { seq, hash: Hash::of(text) }).unwrap_or_default())
    }

    /// The size of a SQLite store.
    pub fn size_bytes(self) -> Result<u64, StoreError> {
        let sql = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
        Ok(self.one(sql, &[], |row| row.get(0))?.unwrap_or(0))
    }

    pub fn holds(self, head: Head) -> Result<bool, StoreError> {
        Ok(self.header("WHERE seq = ?", &[&head.seq])?.is_some_and(|(_, text)| Hash::of(text) == head.hash))
    }

    /// None unless the head can be read, and this key signed it.
    pub(super) fn signed(self, key: &PublicKey) -> Result<Option<SignedHead>, StoreError> {
        let row = self.one("SELECT seq, hash, tenant_hash, signature FROM head", &[], |row| {
            Ok(SignedHead::read(row).ok().zip(row.get::<Vec<u8>>(3).ok()))
        });
        Ok(row?.flatten().filter(|(head, signature)| key.verifies(&head.message(), signature)).map(|it| it.0))
    }

    /// The signed head that new entries must follow. Any gap or change before it then stays detectable.
    pub(super) fn to_sign_on_from(self, key: &PublicKey) -> Result<SignedHead, StoreError> {
        Ok(SignedHead { head: self.signed_head(key)?, tenant: self.last(Some(&Stream::Tenant))?.hash })
    }

    /// The head that this key signed last, provided that no entry comes after it and that the tenant's stream
    /// ends where it says. Accounts can then be believed, whatever else may have been changed.
    pub fn signed_head(self, key: &PublicKey) -> Result<Head, StoreError> {
        let (last, tenant) = (self.last(None)?, self.last(Some(&Stream::Tenant))?);
        match self.signed(key)? {
            None if last.seq == 0 => Ok(last),
            None => Err(Flaw::at(last.seq, "flaw.head").into()),
            Some(signed) if signed.head.seq < last.seq => {
                Err(Flaw::at(signed.head.seq + 1, "flaw.added").into())
            }
            Some(signed) if signed.tenant != tenant.hash => {
                Err(Flaw::elsewhere(Phrase::new("flaw.accounts")).into())
            }
            Some(signed) => Ok(signed.head),
        }
    }

    /// A flaw that shows at the journal's end, without following the chain. `checkpoint` is a head that the
    /// journal once had.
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
        let stored =
            self.one("SELECT files FROM bundles WHERE hash = ?", &[&hash.0], |row| Ok(row.text(0)))?;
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
