//! Sign-ins that their holders have ended before their time. They are kept as records, since the tenant's stream is
//! read whole and people sign out every day.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use aval_engine::{Instant, Phrase, UserId};
use aval_runtime::Store;
use aval_runtime::store::{Reader, Record, RecordsWritten};
use chrono::TimeDelta;
use serde_json::{Value, json};

use crate::access::{Claim, SignIn};
use crate::problem::Outcome;
use crate::protocol::Call;

const KIND: &str = "signOuts";

/// Each with when it would have ended anyway.
pub(super) struct SignOuts(Mutex<BTreeMap<String, Instant>>);

/// They are filed by the day on which they end, so that only two days' are ever read.
fn filing(until: Instant) -> String {
    until.date_naive().to_string()
}

impl SignOuts {
    /// A table that cannot be read must not keep out the administrator who would have it rebuilt.
    pub(super) async fn read(store: &Reader, now: Instant) -> Self {
        let read = store.read(move |db| {
            let days = [now, now + TimeDelta::days(1)].map(|day| db.records(KIND, &filing(day)));
            Ok(days.into_iter().collect::<Result<Vec<_>, _>>()?.concat())
        });
        let records = read.await.inspect_err(|error| tracing::warn!(%error, "sign-outs could not be read"));
        let ended = records.into_iter().flatten().filter_map(|(body, _)| serde_json::from_value(body).ok());
        Self(Mutex::new(ended.collect()))
    }

    pub(super) fn cover(&self, call: &Call) -> bool {
        Claim::of(call).is_ok_and(|claim| {
            self.0.lock().unwrap_or_else(PoisonError::into_inner).contains_key(&claim.sign_in.id)
        })
    }

    pub(super) async fn add(
        &self,
        store: &Store,
        SignIn { id, until }: SignIn,
        by: UserId,
        now: Instant,
    ) -> Outcome<()> {
        let record = Record {
            kind: KIND.to_owned(),
            id: id.clone(),
            filed_under: filing(until),
            topic: None,
            body: json!((&id, until)),
            before: Value::Null,
        };
        {
            let mut ended = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            ended.retain(|_, until| now < *until);
            ended.insert(id, until);
        }
        let written =
            RecordsWritten { why: Phrase::new("why.signedOut"), by: Some(by), records: vec![record] };
        Ok(store.write(move |tx| tx.write_records(now, &written).map(drop)).await?)
    }
}
