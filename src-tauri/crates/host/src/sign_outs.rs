//! Sign-ins that their holders have ended before their time. They are kept as records, since the tenant's stream is
//! read whole and people sign out every day.

use aval_app::{Claim, Outcome, Problem, SignIn};
use aval_engine::{Instant, Phrase, UserId};
use aval_protocol::Call;
use aval_runtime::store::{Reader, Record, RecordsWritten};
use aval_runtime::{Store, StoreError};
use serde_json::{Value, json};

use crate::folder::TenantFolder;

const KIND: &str = "signOuts";

pub(crate) async fn cover(folder: &TenantFolder, store: &Reader, call: &Call) -> Outcome<bool> {
    let Ok(id) = Claim::of(call).map(|claim| claim.sign_in.id) else { return Ok(false) };
    match store.read(move |db| db.record(KIND, &id)).await {
        // A damaged table stops releases. It must not lock out the administrator who could rebuild it.
        Err(StoreError::Damaged(flaw)) => {
            if folder.alarm().await?.is_none() && folder.tenant().await?.is_news(&flaw) {
                folder.raise_alarm(&flaw).await.map_err(Problem::internal)?;
            }
            Ok(false)
        }
        found => Ok(found?.is_some()),
    }
}

pub(crate) async fn add(
    store: &Store,
    SignIn { id, until }: SignIn,
    by: UserId,
    now: Instant,
) -> Outcome<()> {
    let record = Record {
        person: None,
        kind: KIND.to_owned(),
        filed_under: until.date_naive().to_string(),
        topic: None,
        body: json!((&id, until)),
        before: Value::Null,
        id,
    };
    let written = RecordsWritten { why: Phrase::new("why.signedOut"), by: Some(by), records: vec![record] };
    Ok(store.write(move |tx| tx.write_records(now, &written).map(drop)).await?)
}
