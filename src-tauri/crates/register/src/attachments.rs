//! Files that go with a record. The record of each has its SHA-256, and names the entry that holds its content.

use aval_engine::bundle::{Description, Owner};
use aval_engine::{Hash, Instant, UserId};
use aval_protocol::{AttachedTo, Attachment, Bytes};
use aval_runtime::StoreError;
use aval_runtime::store::{Db, Tx};
use serde::{Deserialize, Serialize};

use crate::Kind;
use crate::kind::holder;
use crate::ledger::{Ledger, Verdict, filed, filled, no, require, why};

const MOST_ON_A_RECORD: usize = 20;
/// How each kind of file begins, and its ending.
const KINDS: [(&[u8], &str); 3] =
    [(b"%PDF-", "pdf"), (b"\x89PNG\r\n\x1a\n", "png"), (b"\xff\xd8\xff", "jpg")];

/// Goes with `attachment.add`, once its record has been found.
pub struct Upload {
    pub to: AttachedTo,
    pub name: String,
    pub data: Bytes,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Attached {
    pub id: String,
    pub name: String,
    pub to: AttachedTo,
    pub size_bytes: u64,
    pub sha256: String,
    pub by: UserId,
    pub at: Instant,
    /// It stays health data, whatever a later bundle says of its kind.
    pub health: bool,
    pub entry: u64,
    holder: String,
    /// These put it on a permit's timeline, and among what is erased with a person.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub permit_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub employee_id: Option<String>,
}

/// Whose records are of that kind. None if nothing can be attached to one.
pub fn owner_of(description: &Description, plural: &str) -> Option<Owner> {
    let plain = description.plain().find(|it| it.plural == plural).and_then(|it| it.of);
    plain.or((plural == Kind::Permits.name()).then_some(Owner::Permit))
}

/// Oldest first.
pub fn of(db: Db<'_>, of: Owner, owner: &str) -> Result<Vec<Attached>, StoreError> {
    let mut all: Vec<Attached> = filed(db, Kind::Attachments, &holder(of, owner))?;
    all.sort_by_key(|it| it.entry);
    Ok(all)
}

pub fn content(db: Db<'_>, it: &Attached) -> Result<Vec<u8>, StoreError> {
    let data = db.file(it.entry)?;
    if Hash::of(&data).to_string() != it.sha256 {
        return Err(StoreError::Malformed("an attachment is not the file that was attached".to_owned()));
    }
    Ok(data)
}

pub(crate) fn add(
    tx: &mut Tx<'_>,
    ledger: &mut Ledger<'_>,
    description: &Description,
    sent: &Upload,
) -> Verdict<String> {
    let Upload { to, name, data: Bytes(data) } = sent;
    require(
        data.len() <= Attachment::MOST_BYTES,
        no("fileTooLarge").with("most", Attachment::MOST_MEGABYTES),
    )?;
    let (_, ending) =
        KINDS.iter().find(|(start, _)| data.starts_with(start)).ok_or_else(|| no("fileKind"))?;
    let name = filled(Some(name), "name")?;
    // It will be the name of a file on someone's disk.
    let name = name.rsplit(['/', '\\']).next().unwrap_or_default();
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let whose = owner_of(description, &to.kind).ok_or_else(|| no("unknownKind").with("type", &to.kind))?;

    let (sha256, mut others) = (Hash::of(data).to_string(), of(ledger.db, whose, &to.owner)?);
    others.retain(|it| it.to.kind == to.kind && it.to.record == to.record);
    // So sending a file again, after an answer that was lost, adds nothing.
    if let Some(same) = others.iter().find(|it| it.sha256 == sha256) {
        return Ok(same.id.clone());
    }
    require(
        others.len() < MOST_ON_A_RECORD,
        no("many").with("field", "kind.attachments").with("most", MOST_ON_A_RECORD),
    )?;

    let (id, owner) = (format!("AT-{}", ledger.fresh_id), |of| (whose == of).then(|| to.owner.clone()));
    let attached = Attached {
        name: format!("{stem}.{ending}"),
        to: to.clone(),
        size_bytes: data.len() as u64,
        sha256,
        by: ledger.by.clone().unwrap_or_default(),
        at: ledger.now,
        health: description.kind(&to.kind).is_some_and(|it| it.plain && it.holds_health()),
        entry: tx.keep_file(ledger.now, &id, data)?,
        holder: holder(whose, &to.owner),
        permit_id: owner(Owner::Permit),
        employee_id: owner(Owner::Person),
        id: id.clone(),
    };
    ledger.put(Kind::Attachments, &id, &attached, why("made")).map(|()| id)
}

pub(crate) fn withdraw(ledger: &mut Ledger<'_>, id: String, reason: &str) -> Verdict<String> {
    ledger.get::<Attached>(Kind::Attachments, &id)?;
    let said = why("withdrawn").with("reason", filled(Some(reason), "reason")?);
    ledger.put(Kind::Attachments, &id, &serde_json::Value::Null, said).map(|()| id)
}
