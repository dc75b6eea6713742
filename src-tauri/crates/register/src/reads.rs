//! Answering a read from the store, and telling later whether its answer still holds.

use aval_engine::Instant;
use aval_engine::bundle::Description;
use aval_engine::{Cause, Failure, Query};
use aval_runtime::store::Db;
use aval_runtime::{Ground, Reply, StoreError};

use serde_json::Value;

use crate::capabilities::Operation;
use crate::lookup::Records;
use crate::{Kind, history, tested};

/// An answer's revision: how many records it has, and the newest one's entry. Any write that changes the
/// answer changes one of the two.
fn revision(seqs: impl ExactSizeIterator<Item = u64>) -> String {
    format!("{}@{}", seqs.len(), seqs.max().unwrap_or(0))
}

pub(crate) fn read(
    db: Db<'_>,
    description: &Description,
    query: &Query,
    now: Instant,
) -> Result<Result<Reply, Failure>, StoreError> {
    let unrevised = |body| Ok(Reply { body: Some(body), ..Reply::default() });
    match Operation::of(description, query) {
        // These two have no revision: they change only together with a record that has one.
        Ok(Operation::Authorship) => history::authorship(db, description, &query.args, now).map(unrevised),
        Ok(Operation::Releases) => history::releases(db, &query.args).map(unrevised),
        _ => read_records(db, description, query, now),
    }
}

pub(crate) fn read_records(
    records: impl Records,
    description: &Description,
    query: &Query,
    now: Instant,
) -> Result<Result<Reply, Failure>, StoreError> {
    let (found, many) = match Operation::of(description, query) {
        Ok(Operation::Get(kind, id)) => {
            (records.one(kind, id)?.into_iter().filter(|(body, _)| !body.is_null()).collect(), false)
        }
        Ok(Operation::Only(kind, id)) => {
            (records.one(kind, id)?.into_iter().filter(|(body, _)| !body.is_null()).collect(), true)
        }
        Ok(Operation::Search(kind, keys)) => {
            let lists =
                keys.into_iter().map(|key| records.under(kind, &key)).collect::<Result<Vec<_>, _>>()?;
            (lists.into_iter().flatten().collect::<Vec<_>>(), true)
        }
        Ok(Operation::Tested) => (tested::permits(records, now)?, true),
        _ => return Ok(Err(Cause::Refused.into())),
    };
    let revision = Some(revision(found.iter().map(|(_, seq)| *seq)));
    let mut bodies = found.into_iter().map(|(body, _)| body);
    Ok(Ok(Reply {
        body: if many { Some(bodies.collect()) } else { bodies.next() },
        revision,
        ..Reply::default()
    }))
}

/// Whether a read would still give the same answer. On a busy site the list of open permits changes all the
/// time, so in that list a changed permit counts only if its lock keys overlap the mutation's.
pub fn still_holds(
    db: Db<'_>,
    description: &Description,
    ground: &Ground,
    now: Instant,
) -> Result<bool, StoreError> {
    let (kind, listed) = match Operation::of(description, &ground.query) {
        Ok(Operation::Search(kind, keys)) => (
            kind,
            keys.into_iter()
                .map(|key| db.record_versions(kind.name(), &key))
                .collect::<Result<Vec<_>, _>>()?
                .concat(),
        ),
        Ok(Operation::Tested) => {
            let version =
                |(permit, seq): (Value, u64)| (permit["id"].as_str().unwrap_or_default().to_owned(), seq);
            (Kind::Permits, tested::permits(db, now)?.into_iter().map(version).collect())
        }
        _ => {
            return Ok(read(db, description, &ground.query, now)?
                .is_ok_and(|reply| reply.revision.as_ref() == Some(&ground.revision)));
        }
    };
    if revision(listed.iter().map(|(_, seq)| *seq)) == ground.revision {
        return Ok(true);
    }
    let newest = ground.revision.split_once('@').and_then(|(_, seq)| seq.parse::<u64>().ok());
    let Some(((then, reach), newest)) = ground.others.as_ref().zip(newest) else { return Ok(false) };
    let written = listed.iter().filter(|(_, seq)| *seq > newest).map(|(id, _)| id);
    for id in written.chain(then.iter().filter(|id| listed.iter().all(|(still, _)| still != *id))) {
        if db.record(kind.name(), id)?.is_none_or(|(other, _)| reach.covers(&other)) {
            return Ok(false);
        }
    }
    Ok(true)
}
