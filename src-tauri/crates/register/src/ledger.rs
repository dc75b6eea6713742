//! One change to the register as it is worked out: what it reads, and what it would write. Nothing is written
//! unless the whole change is accepted.

use aval_engine::bundle::Description;
use aval_engine::{Duty, Instant, Phrase, Tenant, UserId};
use aval_import::plain;
use aval_runtime::StoreError;
use aval_runtime::audit::Progress;
use aval_runtime::store::{Db, Record, RecordsWritten, Tx};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::Kind;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub(crate) const LONGEST_NAME_CHARS: usize = 200;
pub(crate) const LONGEST_TEXT_CHARS: usize = 2000;

#[derive(Debug)]
pub enum Denial {
    /// The records do not allow it, or the input makes no sense.
    Refused(Phrase),
    Store(StoreError),
}

pub type Verdict<T> = Result<T, Denial>;

impl Denial {
    /// For a write that nobody could have asked otherwise, so that none of it is committed.
    pub fn into_fault(self) -> StoreError {
        match self {
            Self::Refused(why) => StoreError::Other(why.code),
            Self::Store(error) => error,
        }
    }
}

impl From<StoreError> for Denial {
    fn from(error: StoreError) -> Self {
        Self::Store(error)
    }
}

impl From<Phrase> for Denial {
    fn from(why: Phrase) -> Self {
        Self::Refused(why)
    }
}

pub(crate) fn no(code: &str) -> Phrase {
    Phrase::new(format!("no.{code}"))
}

pub(crate) fn require(holds: bool, why: Phrase) -> Verdict<()> {
    if holds { Ok(()) } else { Err(why.into()) }
}

/// Refuses an edit whose author was shown something other than what is stored.
pub(crate) fn as_shown(
    description: &Description,
    kind: Kind<'_>,
    stored: &impl Serialize,
    was: Option<impl Serialize>,
) -> Verdict<()> {
    // Merging drops the fields that are null.
    let shown = |record: Value| {
        let mut fields = Value::Null;
        json_patch::merge(&mut fields, &record);
        fields
    };
    require(
        was.is_none_or(|was| shown(json!(was)) == shown(description.screen(kind.name(), &plain(stored)))),
        no("changed"),
    )
}

pub(crate) fn only_known(args: &Map<String, Value>, known: &[&str]) -> Verdict<()> {
    let other = args.keys().find(|name| !known.contains(&name.as_str()));
    require(other.is_none(), no("unknownField").with("field", other).with("known", known))
}

/// A field that must be there.
pub(crate) fn given<T>(value: Option<T>, field: &str) -> Verdict<T> {
    Ok(value.ok_or_else(|| no("blank").with("field", field))?)
}

/// The text trimmed, or None if it is blank. A text that is too long is refused.
pub(crate) fn trimmed(text: Option<&str>, field: &str, most: usize) -> Verdict<Option<String>> {
    let text = text.map(str::trim).filter(|text| !text.is_empty());
    require(
        text.is_none_or(|text| text.chars().count() <= most),
        no("long").with("field", field).with("most", most),
    )?;
    Ok(text.map(str::to_owned))
}

/// For what goes with a change, such as its reason.
pub(crate) fn optional(text: Option<&str>, field: &str) -> Verdict<Option<String>> {
    trimmed(
        text,
        field,
        if ["reason", "note"].contains(&field) { LONGEST_TEXT_CHARS } else { LONGEST_NAME_CHARS },
    )
}

pub(crate) fn filled(text: Option<&str>, field: &str) -> Verdict<String> {
    given(optional(text, field)?, field)
}

/// Reads a record into `T`. A field of `T`'s own that does not fit is left out, and so counts as missing.
pub fn typed<T: DeserializeOwned + Default>(record: &Value) -> T {
    T::deserialize(record).unwrap_or_else(|_| {
        let readable = record
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(name, value)| T::deserialize(json!({ *name: value })).is_ok());
        T::deserialize(Value::Object(
            readable.map(|(name, value)| (name.clone(), value.clone())).collect::<Map<_, _>>(),
        ))
        .unwrap_or_default()
    })
}

/// An edit to what a bundle adds to an area, such as who has authority over it, can clear work, so its author must be found.
fn reclassified(kind: Kind<'_>, id: &str, body: &Value, before: &Value) -> Option<String> {
    let added = |area: &Value| typed::<aval_protocol::Area>(area).more;
    (matches!(kind, Kind::Areas) && !before.is_null() && added(body) != added(before))
        .then(|| crate::kind::thing(kind.name(), id))
}

pub(crate) fn record(kind: Kind<'_>, id: &str, body: Value, before: Value) -> Record {
    Record {
        kind: kind.name().to_owned(),
        id: id.to_owned(),
        filed_under: kind.filed_under(&body),
        topic: kind.permit_of(&body).or(kind.permit_of(&before)).map(str::to_owned),
        person: kind
            .holder_of(&body)
            .or(kind.holder_of(&before))
            .or_else(|| reclassified(kind, id, &body, &before)),
        body,
        before,
    }
}

/// Whether the register, and no other system, keeps the records that this capability reads.
pub(crate) fn keeps(tenant: &Tenant, read_by: &str) -> bool {
    tenant.connection(&read_by.into(), Duty::Primary).is_none()
}

/// The record as it stands, unless it was withdrawn.
pub fn stored(db: Db<'_>, kind: Kind<'_>, id: &str) -> Result<Option<Value>, StoreError> {
    Ok(db.record(kind.name(), id)?.map(|(body, _)| body).filter(|body| !body.is_null()))
}

pub fn filed<T: DeserializeOwned + Default>(
    db: Db<'_>,
    kind: Kind<'_>,
    under: &str,
) -> Result<Vec<T>, StoreError> {
    Ok(db.records(kind.name(), under)?.iter().map(|(body, _)| typed(body)).collect())
}

/// What goes with a change that the register cannot tell for itself, since another system may keep it.
#[derive(Clone, Default)]
pub struct Enclosed {
    /// To undo an import: the people and the areas that an open permit names, which are never taken off the file.
    pub at_work: BTreeSet<String>,
    /// The permit that a record is being added to.
    pub permit: Value,
    /// The contractor that a permit's requester works for, or whose record is only being submitted.
    pub firm: Option<String>,
    /// Of those whom a change at the job is about and who are on file, by id.
    pub names: BTreeMap<String, String>,
    /// The names of the approvers who have signed it.
    pub signers: Vec<String>,
}

static NOTHING: Enclosed = Enclosed {
    at_work: BTreeSet::new(),
    permit: Value::Null,
    firm: None,
    names: BTreeMap::new(),
    signers: Vec::new(),
};

pub(crate) struct Ledger<'a> {
    pub db: Db<'a>,
    pub tenant: &'a Tenant,
    pub now: Instant,
    pub by: Option<UserId>,
    /// An id for a new record, which is the same if the call is repeated.
    pub fresh_id: String,
    pub enclosed: &'a Enclosed,
    /// Follows an import as it is written, and can stop it.
    pub meter: Arc<Progress>,
    pending: Vec<RecordsWritten>,
}

impl<'a> Ledger<'a> {
    pub(crate) fn new(
        db: Db<'a>,
        tenant: &'a Tenant,
        now: Instant,
        by: Option<UserId>,
        fresh_id: String,
    ) -> Self {
        Self { db, tenant, now, by, fresh_id, enclosed: &NOTHING, meter: Arc::default(), pending: Vec::new() }
    }

    pub(crate) fn today(&self) -> chrono::NaiveDate {
        self.now.with_timezone(&self.tenant.profile.time_zone).date_naive()
    }

    pub(crate) fn get<T: DeserializeOwned + Default>(&self, kind: Kind<'_>, id: &str) -> Verdict<T> {
        let found = stored(self.db, kind, id)?;
        Ok(typed(
            &found
                .ok_or_else(|| no("absent").with("kind", format!("kind.{}", kind.name())).with("id", id))?,
        ))
    }

    /// The employee id of whoever makes the change.
    pub(crate) fn own_id(&self) -> Option<String> {
        self.tenant.accounts.get(self.by.as_ref()?)?.employee_id.clone()
    }

    /// The id of someone who is on file.
    pub(crate) fn person(&self, id: Option<&str>, field: &str) -> Verdict<String> {
        let id = filled(id, field)?;
        self.on_file(Kind::Employees, "employee.get", &id).map(|()| id)
    }

    /// Checks that the record exists, unless another system keeps that kind. Then the rules check it before
    /// any release.
    pub(crate) fn on_file(&self, kind: Kind<'_>, read_by: &str, id: &str) -> Verdict<()> {
        if keeps(self.tenant, read_by) { self.get::<Value>(kind, id).map(drop) } else { Ok(()) }
    }

    /// Adds a record to what will be written, unless it is unchanged. A null body withdraws the record.
    pub(crate) fn put(
        &mut self,
        kind: Kind<'_>,
        id: &str,
        body: &impl Serialize,
        why: Phrase,
    ) -> Verdict<()> {
        let (body, before) = (plain(body), stored(self.db, kind, id)?.unwrap_or_default());
        if body != before {
            self.put_all(vec![record(kind, id, body, before)], why);
        }
        Ok(())
    }

    /// Adds records that will be written as one journal entry.
    pub(crate) fn put_all(&mut self, records: Vec<Record>, why: Phrase) {
        self.pending.push(RecordsWritten { why, by: self.by.clone(), records });
    }

    /// Keeps the receipt in the last entry, if anything is to be written.
    pub(crate) fn sign_off(&mut self, key: &str, receipt: &Value) {
        if let Some(last) = self.pending.last_mut() {
            last.records.push(record(Kind::Receipts, key, receipt.clone(), Value::Null));
        }
    }

    pub(crate) fn write(self, tx: &mut Tx<'_>) -> Result<(), StoreError> {
        self.pending.into_iter().try_for_each(|written| {
            tx.write_records(self.now, &written)?;
            // Reading the rows was the first half of the work.
            self.meter.advance(written.records.len() as u64 / 2)
        })
    }
}

/// The id of the record that was changed, and anything more that the person should know.
pub(crate) type Done = (String, Option<Phrase>);

/// Empty where the record has none.
pub(crate) fn text<'a>(record: &'a Value, field: &str) -> &'a str {
    record[field].as_str().unwrap_or_default()
}

pub(crate) fn why(what: &str) -> Phrase {
    Phrase::new(format!("why.{what}"))
}
