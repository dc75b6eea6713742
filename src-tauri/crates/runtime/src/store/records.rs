//! The documents of a system that keeps its records in the store.

use std::collections::{BTreeMap, BTreeSet};

use aval_engine::{Instant, Phrase, UserId};
use rusqlite::{ToSql, params};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::proofs::Group;
use super::sql::Row;
use super::{Db, StoreError, Stream, Term, Tx};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    pub kind: String,
    pub id: String,
    /// The one key, besides its id, that the record can be found by.
    pub filed_under: String,
    /// The term under which the record's history is looked up, such as its permit's id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub topic: Option<String>,
    /// Whose record it is, usually a person's, so that those who have changed their records can be found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub person: Option<String>,
    /// Null once the record has been withdrawn.
    pub body: Value,
    /// The previous body, or null for a new record.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub before: Value,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type")]
pub struct RecordsWritten {
    #[serde(with = "Why")]
    pub why: Phrase,
    pub by: Option<UserId>,
    #[serde(rename = "sealed")]
    pub records: Vec<Record>,
}

/// What people typed is sealed, since it may name someone who is later erased. Format 1 did not seal it.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Phrase")]
struct Why {
    code: String,
    #[serde(rename = "sealed", alias = "args", default, skip_serializing_if = "BTreeMap::is_empty")]
    args: BTreeMap<String, Value>,
}

impl Tx<'_> {
    /// Journals the records, then makes them the current ones.
    pub fn write_records(&mut self, at: Instant, written: &RecordsWritten) -> Result<u64, StoreError> {
        let seq = self.append(&Stream::Records, None, self.time(at)?, &[written])?;
        self.db.project_records(seq, &written.records).map(|()| seq)
    }
}

const COLUMNS: &str = "kind, id, filed_under, seq, body";
const EVERY_RECORD: Group<'static> = ("records", &[]);

/// A row of the table, with its body still encrypted.
struct Stored {
    kind: String,
    id: String,
    filed_under: String,
    seq: u64,
    body: Vec<u8>,
}

impl Db<'_> {
    fn stored(
        self,
        group: Group<'_>,
        clauses: &str,
        params: &[&dyn ToSql],
    ) -> Result<Vec<Stored>, StoreError> {
        let read = |row: Row<'_>| {
            let (kind, id, filed_under) = (row.plain(0), row.revealed(1)?, row.revealed(2)?);
            let it = Stored { kind, id, filed_under, seq: row.get(3)?, body: row.bytes(4).to_vec() };
            Ok((self.tag_of_record(&it)?, it))
        };
        self.proved(group, || self.all(&format!("SELECT {COLUMNS} FROM records {clauses}"), params, read))
    }

    fn tag_of_record(self, Stored { kind, id, filed_under, seq, body }: &Stored) -> Result<u128, StoreError> {
        self.tag(&[kind.as_bytes(), id.as_bytes(), filed_under.as_bytes(), &seq.to_be_bytes(), body])
    }

    /// Puts a row in each group that it is read in, or takes it out.
    fn count_record(self, row: &Stored, signed: fn(u128) -> u128) -> Result<(), StoreError> {
        let tag = signed(self.tag_of_record(row)?);
        self.count_in(("records", &["one", &row.kind, &row.id]), tag)?;
        self.count_in(("records", &["filed", &row.kind, &row.filed_under]), tag)?;
        self.count_in(EVERY_RECORD, tag)
    }

    fn stored_one(self, kind: &str, id: &str) -> Result<Option<Stored>, StoreError> {
        let group: Group<'_> = ("records", &["one", kind, id]);
        Ok(self.stored(group, "WHERE kind = ? AND id = ?", &[&kind, &self.hidden(id)?])?.pop())
    }

    fn stored_under(self, kind: &str, filed_under: &str) -> Result<Vec<Stored>, StoreError> {
        let clauses = "INDEXED BY records_by_filing WHERE kind = ? AND filed_under = ?";
        self.stored(("records", &["filed", kind, filed_under]), clauses, &[&kind, &self.hidden(filed_under)?])
    }

    fn body_of(self, row: &Stored) -> Result<Value, StoreError> {
        let body = self.cipher.reveal(&row.body).and_then(|text| serde_json::from_str(&text).ok());
        body.ok_or_else(|| StoreError::Malformed("a record is unreadable".to_owned()))
    }

    pub(crate) fn project_records(self, seq: u64, records: &[Record]) -> Result<(), StoreError> {
        let put = "INSERT INTO records VALUES (?1, ?2, ?3, ?4, ?5)
                   ON CONFLICT (kind, id) DO UPDATE SET filed_under = ?3, seq = ?4, body = ?5";
        for Record { kind, id, filed_under, body, .. } in records {
            if self.sum_of(("records", &["one", kind, id]))? != Some(0)
                && let Some(old) = self.stored_one(kind, id)?
            {
                self.count_record(&old, u128::wrapping_neg)?;
            }
            let body = self.hidden(&body.to_string())?;
            self.run(put, params![kind, self.hidden(id)?, self.hidden(filed_under)?, seq, body])?;
            let (kind, id, filed_under) = (kind.clone(), id.clone(), filed_under.clone());
            self.count_record(&Stored { kind, id, filed_under, seq, body: body.into() }, |tag| tag)?;
        }
        let topics: BTreeSet<_> = records.iter().flat_map(|record| &record.topic).collect();
        let people =
            records.iter().flat_map(|record| &record.person).map(|person| Term::new("recordOf", person));
        let terms: BTreeSet<_> =
            topics.into_iter().map(|topic| Term::new("topic", topic)).chain(people).collect();
        self.project_terms(seq, terms)
    }

    pub fn record(self, kind: &str, id: &str) -> Result<Option<(Value, u64)>, StoreError> {
        self.stored_one(kind, id)?.map(|row| Ok((self.body_of(&row)?, row.seq))).transpose()
    }

    pub fn count_records(self, kind: &str) -> Result<u64, StoreError> {
        Ok(self.one("SELECT count(*) FROM records WHERE kind = ?", &[&kind], |row| row.get(0))?.unwrap_or(0))
    }

    /// Every key that a record of that kind is filed under.
    pub fn filings(self, kind: &str) -> Result<Vec<String>, StoreError> {
        let sql = "SELECT DISTINCT filed_under FROM records WHERE kind = ?";
        Ok(BTreeSet::from_iter(self.all(sql, &[&kind], |row| row.revealed(0))?).into_iter().collect())
    }

    pub fn records(self, kind: &str, filed_under: &str) -> Result<Vec<(Value, u64)>, StoreError> {
        let mut all = Vec::new();
        self.each_record(kind, filed_under, |body, seq| all.push((body, seq))).map(|()| all)
    }

    /// The id of each record under that key, and the number of the entry that wrote it.
    pub fn record_versions(self, kind: &str, filed_under: &str) -> Result<Vec<(String, u64)>, StoreError> {
        Ok(self.stored_under(kind, filed_under)?.into_iter().map(|row| (row.id, row.seq)).collect())
    }

    pub fn each_record(
        self,
        kind: &str,
        filed_under: &str,
        mut visit: impl FnMut(Value, u64),
    ) -> Result<(), StoreError> {
        let mut rows = self.stored_under(kind, filed_under)?;
        rows.sort_unstable_by(|a, b| a.id.cmp(&b.id));
        rows.into_iter().try_for_each(|row| self.body_of(&row).map(|body| visit(body, row.seq)))
    }

    /// What stands for all the records as they are. None if the tree cannot say.
    pub(crate) fn sum_of_records(self) -> Result<Option<u128>, StoreError> {
        self.sum_of(EVERY_RECORD)
    }

    /// The records whose last entry cannot be read, as the table still has them. It fails unless the whole table is proved.
    pub(crate) fn records_without_entry(self) -> Result<Vec<(Record, u64)>, StoreError> {
        let (mut is_damaged, mut found) = (BTreeMap::new(), Vec::new());
        for row in self.stored(EVERY_RECORD, "", &[])? {
            if *is_damaged.entry(row.seq).or_insert_with(|| self.records_entry(row.seq).is_err()) {
                let (body, Stored { kind, id, filed_under, seq, .. }) = (self.body_of(&row)?, row);
                found.push((Record { kind, id, filed_under, body, ..Record::default() }, seq));
            }
        }
        Ok(found)
    }
}
