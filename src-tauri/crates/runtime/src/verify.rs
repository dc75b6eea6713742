//! Checks that a journal is as it was written: its chain, its sealed evidence, and its signatures.

use std::collections::BTreeMap;

use aval_engine::execution::Event;
use aval_engine::{Execution, ExecutionId, Hash, Instant, Tenant, tenant};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::StoreError;
use crate::store::{Db, Entry, Head, Stream};

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Verification {
    pub tenant: String,
    pub intact: bool,
    /// How many were found sound.
    pub entries: u64,
    pub signatures: u64,
    /// The hash of the last sound entry.
    pub head: String,
    /// The first thing found wrong.
    pub problem: Option<Tampering>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Tampering {
    pub seq: u64,
    pub message: String,
}

pub fn verify(db: Db<'_>, tenant: &str) -> Result<Verification, StoreError> {
    let mut walk = Walk {
        db,
        head: Head::default(),
        streams: BTreeMap::new(),
        tenant: None,
        live: BTreeMap::new(),
        signatures: 0,
    };
    let outcome = db.each_entry(|entry| walk.visit(&entry)).and_then(|()| {
        let tenant = walk.tenant.as_ref().ok_or_else(|| StoreError::damaged(1, "the journal is empty"))?;
        db.bundle_files(tenant.bundle)?;
        db.signed_head(&tenant.profile.key)
    });
    let problem = match outcome {
        Ok(_) => None,
        Err(StoreError::Damaged { seq, what }) => Some(Tampering { seq, message: what }),
        Err(other) => return Err(other),
    };
    let Walk { head, signatures, .. } = walk;
    Ok(Verification {
        tenant: tenant.to_owned(),
        intact: problem.is_none(),
        entries: head.seq,
        signatures,
        head: head.hash.to_string(),
        problem,
    })
}

struct Walk<'a> {
    db: Db<'a>,
    head: Head,
    streams: BTreeMap<Stream, Hash>,
    tenant: Option<Tenant>,
    live: BTreeMap<ExecutionId, Execution>,
    signatures: u64,
}

impl Walk<'_> {
    fn visit(&mut self, entry: &Entry) -> Result<(), StoreError> {
        let header = &entry.header;
        let damaged = |what: &str| StoreError::damaged(header.seq, what);
        if header.seq != self.head.seq + 1 {
            return Err(StoreError::damaged(self.head.seq + 1, "the entry is gone"));
        }
        let in_stream = self.streams.insert(header.stream.clone(), entry.hash).unwrap_or_default();
        if header.prev != self.head.hash || header.prev_in_stream != in_stream {
            return Err(damaged("it does not follow the entry before it, so one of the two was changed"));
        }
        match &header.stream {
            Stream::Tenant => {
                for event in self.db.events::<tenant::Event>(entry)? {
                    match &mut self.tenant {
                        Some(tenant) => tenant.apply(header.at, &event),
                        None => self.tenant = Tenant::replay([(header.at, &event)]),
                    }
                }
            }
            Stream::Execution(id) => {
                for event in self.db.events::<Event>(entry)? {
                    self.execution_event(id, header.at, &event).map_err(damaged)?;
                }
                if self.live.get(id).is_some_and(|execution| !execution.is_live()) {
                    self.live.remove(id);
                }
            }
            Stream::Refusals | Stream::Records | Stream::Memory => _ = self.db.events::<Value>(entry)?,
        }
        self.head = Head { seq: header.seq, hash: entry.hash };
        Ok(())
    }

    fn execution_event(&mut self, id: &ExecutionId, at: Instant, event: &Event) -> Result<(), &'static str> {
        let Some(execution) = self.live.get_mut(id) else {
            let started = Execution::replay([(at, event)]).filter(|execution| execution.origin.id == *id);
            self.live.insert(id.clone(), started.ok_or("it belongs to no execution that was under way")?);
            return Ok(());
        };
        if let Some(signed) = event.signed() {
            let account = self.tenant.as_ref().and_then(|tenant| tenant.accounts.get(signed.user()));
            if !account.is_some_and(|account| signed.is_by(&account.key)) {
                return Err("a signature is not that of the person it names");
            }
            let round = execution.round.as_ref().ok_or("a signature was given with no round open")?;
            let conclusion = execution.check(round.check).and_then(|check| check.conclusion.as_ref());
            if conclusion
                .map(|conclusion| execution.binding(round.number, conclusion, round.resolution.as_ref()))
                != Some(signed.statement.binding)
            {
                return Err("a signature was given for something else");
            }
            self.signatures += 1;
        }
        execution.apply(at, event);
        Ok(())
    }
}
