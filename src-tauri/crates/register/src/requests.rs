//! Which permits each person has requested, so that their finished ones are found without reading everyone's.

use aval_protocol::Permit;
use aval_runtime::StoreError;
use aval_runtime::store::Db;
use serde_json::json;

use crate::Kind;
use crate::ledger::{Ledger, Verdict, why};

pub(crate) fn note(ledger: &mut Ledger<'_>, permit: &Permit) -> Verdict<()> {
    let id = permit.id.as_deref().unwrap_or_default();
    ledger.put(Kind::Requests, id, &json!({ "id": id, "requestedBy": permit.requested_by }), why("made"))
}

/// The ids of their latest.
pub fn requested_by(db: Db<'_>, person: &str, most: usize) -> Result<Vec<String>, StoreError> {
    let mut all = db.record_versions(Kind::Requests.name(), person)?;
    all.sort_by_key(|(_, seq)| std::cmp::Reverse(*seq));
    Ok(all.into_iter().take(most).map(|(id, _)| id).collect())
}
