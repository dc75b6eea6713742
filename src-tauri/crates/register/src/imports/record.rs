//! The register's record of an import.

use aval_engine::{Instant, UserId};
use aval_protocol::ImportKind;
use serde::{Deserialize, Serialize};

use crate::Kind;

pub(super) const RECORDS_PER_ENTRY: usize = 1000;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Import {
    pub id: String,
    pub kind: Option<ImportKind>,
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

pub(super) fn records_of(kind: ImportKind) -> Kind {
    match kind {
        ImportKind::Employees => Kind::Employees,
        ImportKind::Exams => Kind::Exams,
        ImportKind::Trainings => Kind::Trainings,
    }
}
