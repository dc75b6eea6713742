//! Reading the journal.

use std::collections::BTreeSet;

use aval_engine::bundle::Files;
use aval_engine::{
    Bundle, Execution, ExecutionId, Flaw, Hash, Instant, Phrase, PublicKey, Tenant, execution, tenant,
};
use rusqlite::{ToSql, params};
use serde::de::DeserializeOwned;
use serde_json::json;

use super::transcript::seals_in;
use super::{
    Checkpoint, Db, Entry, Head, Header, History, RecordsWritten, Seal, SignedHead, StoreError, Stream,
    Transcript, Written,
};

const OF_STREAM: &str = "WHERE stream = ? AND seq >= ? ORDER BY seq";

fn only<E: DeserializeOwned>(seq: u64, transcript: &Transcript) -> Result<Entry<E>, StoreError> {
    transcript.open().next().unwrap_or_else(|| Err(Flaw::at(seq, "flaw.gone").with("last", seq).into()))
}

impl Db<'_> {
    fn written(self, clauses: &str, params: &[&dyn ToSql]) -> Result<Vec<Written>, StoreError> {
        self.all(&format!("SELECT seq, header, body FROM entries {clauses}"), params, |row| {
            Ok(Written { seq: row.get(0)?, header: row.text(1), body: row.text(2) })
        })
    }

    /// Counts an entry among what reads are proved against. The tenant's stream needs no counting, since the head
    /// names its last entry.
    pub(crate) fn project_entry(self, stream: &Stream, entry: Head) -> Result<(), StoreError> {
        let group = match stream {
            Stream::Execution(_) => stream.to_string(),
            Stream::Records | Stream::Erasures => entry.seq.to_string(),
            Stream::Tenant | Stream::Refusals | Stream::Memory | Stream::Showings | Stream::Files => {
                return Ok(());
            }
        };
        self.count_in(("entries", &[&group]), self.tag(&[&entry.hash.0])?)
    }

    /// Whether the tree holds that entry of the records, or of the erasures.
    pub(crate) fn vouches_for(self, entry: Head) -> Result<bool, StoreError> {
        Ok(self.sum_of(("entries", &[&entry.seq.to_string()]))? == Some(self.tag(&[&entry.hash.0])?))
    }

    fn proved_entries(
        self,
        group: &str,
        clauses: &str,
        params: &[&dyn ToSql],
    ) -> Result<Vec<Written>, StoreError> {
        let tagged = |entry: Written| Ok((self.tag(&[&entry.head().hash.0])?, entry));
        self.proved(("entries", &[group]), || {
            self.written(clauses, params)?.into_iter().map(tagged).collect()
        })
    }

    /// A whole stream that nothing was taken from or added to.
    fn whole(self, stream: &Stream) -> Result<Vec<Written>, StoreError> {
        let name = stream.to_string();
        let params = params![name, i64::MIN];
        if matches!(stream, Stream::Execution(_)) {
            return self.proved_entries(&name, OF_STREAM, params);
        }
        self.written(OF_STREAM, params)
    }

    pub(super) fn seal(self, hash: Hash) -> Result<Option<Seal>, StoreError> {
        self.one("SELECT salt, body FROM sealed WHERE hash = ?", &[&hash.0], |row| {
            Ok(Seal { salt: row.unlocked(0), body: row.text(1) })
        })
    }

    fn transcribe(self, written: Vec<Written>) -> Result<Transcript, StoreError> {
        let mut all = Transcript { written, ..Transcript::default() };
        for hash in BTreeSet::from_iter(all.written.iter().flat_map(|it| seals_in(&it.body)).map(|it| it.1)) {
            match self.seal(hash)? {
                Some(seal) => _ = all.seals.insert(hash, seal),
                None => all.restated.extend(self.substitute(hash)?.map(|(_, body)| (hash, body))),
            }
        }
        Ok(all)
    }

    /// A stream as it is stored, with nothing proved.
    pub fn transcript(self, stream: &Stream) -> Result<Transcript, StoreError> {
        self.transcribe(self.written(OF_STREAM, params![stream.to_string(), i64::MIN])?)
    }

    /// As `transcript`, for one entry.
    pub fn transcript_at(self, seq: u64) -> Result<Transcript, StoreError> {
        self.transcribe(self.written("WHERE seq = ?", &[&seq])?)
    }

    /// The stream's entries after `seq`. This does not check that none is missing: only following the chain does.
    pub(crate) fn since<E: DeserializeOwned>(
        self,
        stream: &Stream,
        seq: u64,
    ) -> Result<History<E>, StoreError> {
        let added = self.transcribe(self.written(OF_STREAM, params![stream.to_string(), seq + 1])?)?;
        added.open().collect::<Result<_, _>>().map(History)
    }

    pub fn history<E: DeserializeOwned>(self, stream: &Stream) -> Result<History<E>, StoreError> {
        self.transcribe(self.whole(stream)?)?.history()
    }

    /// As `history`, but without the sealed values, which are most of a stream's size.
    pub fn outline<E: DeserializeOwned>(self, stream: &Stream) -> Result<History<E>, StoreError> {
        Transcript { written: self.whole(stream)?, withholds: true, ..Transcript::default() }.history()
    }

    /// An entry that fits its own hashes. Nothing more is proved of it.
    pub fn entry<E: DeserializeOwned>(self, seq: u64) -> Result<Entry<E>, StoreError> {
        only(seq, &self.transcript_at(seq)?)
    }

    /// An entry of the records, proved.
    pub fn records_entry(self, seq: u64) -> Result<Entry<RecordsWritten>, StoreError> {
        let written = self.proved_entries(&seq.to_string(), "WHERE seq = ?", &[&seq])?;
        self.or_disproved(only(seq, &self.transcribe(written)?))
    }

    /// As `records_entry`, but without the records themselves.
    pub fn records_outline<E: DeserializeOwned>(self, seq: u64) -> Result<Entry<E>, StoreError> {
        let written = self.proved_entries(&seq.to_string(), "WHERE seq = ?", &[&seq])?;
        self.or_disproved(only(seq, &Transcript { written, withholds: true, ..Transcript::default() }))
    }

    fn or_disproved<T>(self, read: Result<T, StoreError>) -> Result<T, StoreError> {
        read.map_err(|error| if let StoreError::Damaged(flaw) = error { self.disproved(flaw) } else { error })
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
        for stream in self.all(sql, &[&after, &upto], |row| Ok(row.plain(0)))? {
            match Stream::try_from(stream) {
                Ok(Stream::Execution(id)) => _ = moved.insert(id),
                Ok(Stream::Refusals | Stream::Memory | Stream::Showings | Stream::Files) => {}
                Ok(Stream::Tenant | Stream::Records | Stream::Erasures) | Err(_) => return Ok(None),
            }
        }
        Ok(Some(moved))
    }

    /// Each header as it is stored, with the number and the stream that it is filed under.
    pub(crate) fn each_header(
        self,
        newest_first: bool,
        mut visit: impl FnMut(u64, &str, &str) -> Result<(), StoreError>,
    ) -> Result<(), StoreError> {
        let order = if newest_first { "DESC" } else { "ASC" };
        self.each(&format!("SELECT seq, stream, header FROM entries ORDER BY seq {order}"), &[], |row| {
            visit(row.get::<i64>(0)?.try_into().unwrap_or(0), &row.plain(1), &row.text(2))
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

    /// The time of that entry, or of the nearest before it whose header can be read.
    pub fn time_near(self, seq: u64) -> Result<Instant, StoreError> {
        let earlier = self.written("WHERE seq <= ? ORDER BY seq DESC LIMIT 20", &[&seq])?;
        Ok(earlier
            .iter()
            .find_map(|it| Header::read(it.seq, &it.header).ok())
            .map(|it| it.at)
            .unwrap_or_default())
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

    pub fn head_at(self, seq: u64) -> Result<Head, StoreError> {
        Ok(Head {
            seq,
            hash: self.header("WHERE seq = ?", &[&seq])?.map(|(_, text)| Hash::of(text)).unwrap_or_default(),
        })
    }

    pub fn holds(self, head: Head) -> Result<bool, StoreError> {
        Ok(self.header("WHERE seq = ?", &[&head.seq])?.is_some_and(|(_, text)| Hash::of(text) == head.hash))
    }

    /// None unless there is one head, it can be read, and this key signed it.
    pub(super) fn signed(self, key: &PublicKey) -> Result<Option<SignedHead>, StoreError> {
        let mut rows = self.all("SELECT seq, hash, tenant_hash, signature FROM head", &[], |row| {
            Ok(SignedHead::read(row).ok().zip(row.get::<Vec<u8>>(3).ok()))
        })?;
        let row = rows.pop().flatten().filter(|_| rows.is_empty());
        Ok(row.filter(|(head, signature)| key.verifies(&head.message(), signature)).map(|it| it.0))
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

    /// The flaws that show at the journal's end, without following the chain.
    pub fn flaws_at_end(self, signed: Head, checkpoint: Option<Checkpoint>) -> Result<Vec<Flaw>, StoreError> {
        let last = self.last(None)?;
        let cut = if last.seq < signed.seq {
            Some(Flaw::at(last.seq + 1, "flaw.gone").with("last", signed.seq))
        } else {
            (last != signed).then(|| Flaw::at(last.seq, "flaw.header"))
        };
        let older = checkpoint.map(|known| self.lacks(signed, known)).transpose()?.flatten();
        Ok(cut.into_iter().chain(older).collect())
    }

    /// A flaw if this is a copy from before that checkpoint, unless that was accounted for afterwards. An entry that is
    /// gone or unreadable is damage of another kind, which following the chain finds.
    pub fn lacks(self, signed: Head, known: Checkpoint) -> Result<Option<Flaw>, StoreError> {
        let in_its_place = self.header("WHERE seq = ?", &[&known.head.seq])?;
        let is_other = |(seq, text): (u64, String)| {
            Header::read(seq, &text).is_ok() && Hash::of(text) != known.head.hash
        };
        if signed.seq >= known.head.seq && !in_its_place.is_some_and(is_other) {
            return Ok(None);
        }
        let accepted_at = self.tenant().ok().and_then(|(tenant, _)| tenant.rollback_accepted_at);
        let is_accepted = accepted_at.zip(known.at).is_some_and(|(accepted, made)| made < accepted);
        let has_records = match known.records {
            Some(last) => last.seq == 0 || self.holds(last)?,
            None => false,
        };
        Ok((!is_accepted).then(|| Flaw::rolled_back(known.head.seq, !has_records)))
    }

    pub fn checkpoint(self) -> Result<Checkpoint, StoreError> {
        let (at, records) = (self.last_header()?.map(|last| last.at), self.last(Some(&Stream::Records))?);
        Ok(Checkpoint { head: self.last(None)?, at, records: Some(records) })
    }

    pub fn tenant(self) -> Result<(Tenant, u64), StoreError> {
        let history = self.history::<tenant::Event>(&Stream::Tenant)?;
        let tenant = Tenant::replay(history.events()).ok_or(Flaw::at(1, "flaw.noTenant"))?;
        if !self.names_as_last_of_tenant(history.0.last().map(|last| last.hash))? {
            return Err(Flaw::elsewhere(Phrase::new("flaw.accounts")).into());
        }
        Ok((tenant, history.span().1))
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

    pub fn bundle_hashes(self) -> Result<Vec<Hash>, StoreError> {
        self.all("SELECT hash FROM bundles", &[], |row| Ok(Hash(row.get(0)?)))
    }

    pub fn bundle(self, hash: Hash) -> Result<Bundle, StoreError> {
        Bundle::load(&self.bundle_files(hash)?).map_err(|problems| {
            let problems: Vec<_> = problems.iter().map(ToString::to_string).collect();
            StoreError::other(format!("the bundle {hash} does not load: {}", problems.join("; ")))
        })
    }
}
