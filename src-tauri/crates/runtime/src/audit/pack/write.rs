//! Writing a pack. Signing one vouches for all that is in it, so all of it is verified first.

use std::collections::BTreeSet;
use std::io::Write;

use aval_engine::execution::{Call, Event};
use aval_engine::{Flaw, Hash, Instant, PublicKey, UserId};
use ed25519_dalek::{Signer, SigningKey};

use super::{Content, FORMAT, LONGEST_LINE_MEBIBYTES, PackRow, message};
use crate::StoreError;
use crate::audit::chain::{self, Chain};
use crate::audit::examine::{Examined, examine};
use crate::audit::{Audit, Progress, Scrutiny, TenantHistory, pipeline};
use crate::store::{Db, Record, Seal, Stream, Transcript, Written, seals_in};

pub struct PackOrder<'a> {
    /// The first entry of each execution, in order.
    pub executions: &'a [u64],
    /// The entries of the records that go with them, in order.
    pub records: &'a [u64],
    /// Whether a record may be in the pack. An entry with any that may not has all of its own withheld.
    pub may_show: &'a dyn Fn(&Record) -> bool,
    pub health: Health,
    pub by: UserId,
    pub at: Instant,
    pub key: &'a SigningKey,
}

/// Whose health data a pack holds.
#[derive(Clone)]
pub enum Health {
    Nobodys,
    /// What was read of that person. Findings come a whole crew at a time, and so are withheld.
    Of(String),
    Everyones,
}

struct Pen<W> {
    out: W,
    prev: Hash,
}

pub fn write_pack(
    db: Db<'_>,
    order: PackOrder<'_>,
    out: impl Write,
    progress: &Progress,
) -> Result<(), StoreError> {
    let mut audit = Audit::default();
    let Chain { tenant_history, parts } =
        chain::follow((db, None), &Scrutiny::default(), &mut audit, progress)?;
    audit.unexplained().cloned().map_or(Ok(()), Err)?;
    let (tenant, key) =
        (tenant_history.latest().ok_or(Flaw::at(1, "flaw.noTenant"))?, PublicKey::of(order.key));
    let PackOrder { executions, records, may_show, health, by: exported_by, at: exported_at, .. } = order;

    let mut pen = Pen { out, prev: Hash::default() };
    let (explained, tenant, head) = (&tenant.explained, tenant.profile.id.clone(), db.signed_head(&key)?);
    let is_whole = matches!(health, Health::Everyones);
    pen.write(Content::AvalPack {
        format: FORMAT,
        tenant,
        key,
        head,
        exported_at,
        exported_by,
        health: is_whole,
    })?;
    tenant_history.files().try_for_each(|files| pen.write(Content::Bundle { files: files.clone() }))?;
    // The tenant's sealed values are left out, since they would let a passphrase be guessed.
    pen.stream(Transcript { seals: Default::default(), ..db.transcript(&Stream::Tenant)? })?;

    progress.plan((executions.len() + records.len()) as u64);
    let chosen =
        parts.iter().filter(|(seq, _)| executions.binary_search(seq).is_ok()).filter_map(|(_, stream)| {
            match stream {
                Stream::Execution(id) => Some(db.transcript(stream).map(|transcript| (id, transcript))),
                _ => None,
            }
        });
    pipeline(
        chosen,
        |(id, mut stream)| {
            let examined = examine(&stream, &tenant_history, false);
            if !is_whole {
                let harmless = harmless(&stream, &examined, &tenant_history, &health);
                stream.seals.retain(|hash, _| harmless.contains(hash));
            }
            (id, stream, examined.fault)
        },
        |(id, stream, fault)| {
            match fault {
                None => pen.stream(stream)?,
                Some(StoreError::Damaged(flaw)) if explained.iter().any(|known| known.seq == flaw.seq) => {
                    pen.write(Content::LeftOut { execution: id.clone() })?
                }
                Some(error) => return Err(error),
            }
            progress.advance(1)
        },
    )?;
    for seq in records {
        match db.records_entry(*seq) {
            Ok(entry) => {
                let mut stored = db.transcript_at(*seq)?;
                if !entry.events.iter().flat_map(|written| &written.records).all(may_show) {
                    stored.seals.clear();
                }
                pen.entries(stored, |header, body| Content::Record { header, body })?;
            }
            Err(StoreError::Damaged(_)) if explained.iter().any(|known| known.seq == Some(*seq)) => {
                pen.write(Content::RecordLeftOut { seq: *seq })?
            }
            Err(error) => return Err(error),
        }
        progress.advance(1)?;
    }
    pen.write(Content::End { signature: order.key.sign(&message(pen.prev)).to_bytes().to_vec() })?;
    pen.out.flush().map_err(StoreError::other)
}

/// The sealed values that are known to say nothing of the health of anyone else. All the others are withheld.
fn harmless(
    stream: &Transcript,
    examined: &Examined,
    tenant_history: &TenantHistory,
    health: &Health,
) -> BTreeSet<Hash> {
    let Some((it, bundle)) =
        examined.execution.as_ref().and_then(|it| Some((it, tenant_history.bundle(it.origin.bundle)?)))
    else {
        return BTreeSet::new();
    };
    let events = examined.history.iter().flat_map(|entry| &entry.events);
    let harmless = events.zip(stream.seals_by_event()).filter(|(event, _)| match event {
        Event::EvidenceRecorded { id, .. } => {
            let is_own = |call: &Call| matches!(health, Health::Of(person) if call.is_about(person, bundle));
            it.call(*id).is_some_and(|call| !call.may_reveal_health(bundle) || is_own(call))
        }
        Event::Labelled { .. } => true,
        Event::AgentTaskCompleted { task, .. } => {
            it.tasks.get(task).is_some_and(|task| !it.may_reveal_health(task, bundle))
        }
        _ => false,
    });
    harmless.flat_map(|(_, seals)| seals).collect()
}

impl<W: Write> Pen<W> {
    fn write(&mut self, content: Content) -> Result<(), StoreError> {
        let mut line = serde_json::to_vec(&PackRow { content, prev: self.prev })?;
        if line.len() > LONGEST_LINE_MEBIBYTES << 20 {
            return Err(StoreError::other(format!(
                "some evidence is larger than the {LONGEST_LINE_MEBIBYTES} MiB that a pack's line may hold"
            )));
        }
        self.prev = Hash::of(&line);
        line.push(b'\n');
        self.out.write_all(&line).map_err(StoreError::other)
    }

    fn stream(&mut self, stream: Transcript) -> Result<(), StoreError> {
        self.entries(stream, |header, body| Content::Entry { header, body })
    }

    fn entries(
        &mut self,
        mut stream: Transcript,
        line: fn(String, String) -> Content,
    ) -> Result<(), StoreError> {
        for Written { header, body, .. } in stream.written {
            let seals: Vec<_> =
                seals_in(&body).filter_map(|(_, hash)| stream.seals.remove_entry(&hash)).collect();
            let erased: Vec<_> =
                seals_in(&body).filter_map(|(_, hash)| stream.restated.remove_entry(&hash)).collect();
            self.write(line(header, body))?;
            erased.into_iter().try_for_each(|(hash, _)| self.write(Content::Erased { hash }))?;
            seals.into_iter().try_for_each(|(hash, Seal { salt, body })| {
                self.write(Content::Sealed { hash, salt, body })
            })?;
        }
        Ok(())
    }
}
