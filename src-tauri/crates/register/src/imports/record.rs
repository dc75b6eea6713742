//! The register's record of an import, and of a row that it could not read.

use aval_engine::bundle::{RecordKind, UNREAD};
use aval_engine::{Instant, UserId};
use aval_runtime::store::{Db, Record};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::kind::{Kind, filing};
use crate::ledger::{Verdict, record, stored};

pub(crate) const RECORDS_PER_ENTRY: usize = 1000;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Import {
    pub id: String,
    pub kind: Option<String>,
    pub name: String,
    pub at: Instant,
    pub by: UserId,
    pub undone_by: Option<UserId>,
    pub added: usize,
    pub updated: usize,
    pub left_out: usize,
}

/// The topic by which an import's records are found, to undo it.
pub(super) fn topic(import: &str) -> String {
    format!("import {import}")
}

/// A record with nothing but its owner. It stands for a row that could not be read, and no rule can pass it.
pub(crate) fn marker(db: Db<'_>, kind: &RecordKind, owner: &str, ending: &str) -> Verdict<Record> {
    let id = format!("{}{UNREAD}{ending}", filing(kind.of, owner));
    let before = stored(db, Kind::Plain(kind), &id)?.unwrap_or_default();
    Ok(record(Kind::Plain(kind), &id, json!({ "id": id, kind.owner_field(): owner }), before))
}
