//! The built-in site system. Its records are a projection of the tenant's journal.

use async_trait::async_trait;
use aval_engine::{Bundle, Cause, Failure, Grant, Instant, Phrase, Query, Source};
use aval_runtime::store::{Db, Record, RecordsWritten, Tx};
use aval_runtime::{Clock, Connector, Fault, Order, Reply, Store, StoreError};
use serde_json::Value;

use crate::SiteFile;
use crate::capabilities::{Kind, Operation, released};

pub struct Register {
    pub store: Store,
    pub clock: Clock,
}

/// Writes a site's records into the register.
pub fn seed(tx: &mut Tx<'_>, at: Instant, site: &SiteFile) -> Result<(), StoreError> {
    let records = Kind::ALL
        .into_iter()
        .flat_map(|kind| site.select(kind, |_, _| true).map(move |(id, body)| record(kind, id, body)));
    tx.write_records(
        at,
        &RecordsWritten { why: Phrase::new("why.seeded"), by: None, records: records.collect() },
    )
    .map(drop)
}

/// Of employees or of areas, each id with its name.
pub fn names(db: Db<'_>, kind: Kind) -> Result<Vec<(String, String)>, StoreError> {
    let named = |(record, _): (Value, u64)| {
        Some((record["id"].as_str()?.to_owned(), record["name"].as_str()?.to_owned()))
    };
    Ok(db.records(kind.name(), "")?.into_iter().filter_map(named).collect())
}

fn record(kind: Kind, id: &str, body: Value) -> Record {
    Record {
        kind: kind.name().to_owned(),
        id: id.to_owned(),
        filed_under: kind.filed_under(&body).to_owned(),
        topic: kind.permit_of(&body).map(str::to_owned),
        body,
    }
}

#[async_trait]
impl Connector for Register {
    fn source(&self) -> Source {
        Source { name: "register".to_owned(), official: true }
    }

    async fn call(&self, _: &Bundle, grant: &Grant, order: &Order) -> Result<Reply, Fault> {
        let query = grant.query().clone();
        let outcome = if let Operation::Release(id) = Operation::of(&query)? {
            let (id, order, now) = (id.to_owned(), order.clone(), self.clock.now());
            self.store.write(move |tx| release(tx, now, &id, &query, &order)).await
        } else {
            self.store.reader().read(move |db| read(db, &query)).await
        };
        Ok(outcome.map_err(|error| Failure::because(Cause::Unavailable, error.to_string()))??)
    }
}

/// Any write that changes an answer changes how many records it has, or brings a newer one.
fn read(db: Db<'_>, query: &Query) -> Result<Result<Reply, Failure>, StoreError> {
    let (found, many) = match Operation::of(query) {
        Ok(Operation::Get(kind, id)) => (db.record(kind.name(), id)?.into_iter().collect(), false),
        Ok(Operation::Search(kind, keys)) => (
            keys.into_iter().map(|key| db.records(kind.name(), key)).collect::<Result<Vec<_>, _>>()?.concat(),
            true,
        ),
        _ => return Ok(Err(Cause::Refused.into())),
    };
    let revision = format!("{}@{}", found.len(), found.iter().map(|(_, seq)| *seq).max().unwrap_or(0));
    let mut bodies = found.into_iter().map(|(body, _)| body);
    Ok(Ok(Reply {
        body: if many { Some(bodies.collect()) } else { bodies.next() },
        revision: Some(revision),
        ..Reply::default()
    }))
}

/// In one transaction with the test that nothing it rests on has changed.
fn release(
    tx: &mut Tx<'_>,
    now: Instant,
    id: &str,
    query: &Query,
    order: &Order,
) -> Result<Result<Reply, Failure>, StoreError> {
    for ground in &order.grounds {
        if read(tx.db, &ground.query)?.ok().and_then(|reply| reply.revision).as_ref()
            != Some(&ground.revision)
        {
            return Ok(Err(Cause::Stale.into()));
        }
    }
    let permit =
        match released(tx.db.record(Kind::Permits.name(), id)?.map(|(permit, _)| permit), &query.args) {
            Ok(permit) => permit,
            Err(refused) => return Ok(Err(refused)),
        };
    let why = Phrase::new("why.released").with("execution", &query.args["executionId"]);
    tx.write_records(
        now,
        &RecordsWritten { why, by: None, records: vec![record(Kind::Permits, id, permit.clone())] },
    )?;
    Ok(Ok(Reply { body: Some(permit), ..Reply::default() }))
}
