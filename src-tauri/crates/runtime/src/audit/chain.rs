//! One pass over every header: nothing is missing, each follows the one before, and the last is signed.

use aval_engine::{Flaw, Hash};

use super::{Audit, Progress, Scrutiny, TenantHistory};
use crate::StoreError;
use crate::store::{Db, Head, Header, Stream};

pub(super) struct Chain {
    pub tenant_history: TenantHistory,
    /// Each execution's first entry, and every entry of the streams that are too long to read whole.
    pub parts: Vec<(u64, Stream)>,
}

/// Checks the chain of headers. `checkpoint` is a head that the journal once had, and must still contain.
pub(super) fn follow(
    db: Db<'_>,
    scrutiny: &Scrutiny,
    checkpoint: Option<Head>,
    audit: &mut Audit,
    progress: &Progress,
) -> Result<Chain, StoreError> {
    let (mut last, mut parts, mut unmet) = (Head::default(), Vec::new(), scrutiny.unmet());
    db.each_header(|seq, stream, text| {
        let head = Head { seq, hash: Hash::of(text) };
        match audit.sound(Header::read(seq, text))? {
            Some(header) if header.stream.to_string() != stream => audit.note(Flaw::at(seq, "flaw.misfiled")),
            Some(header) => {
                if seq == last.seq + 1 && header.prev != last.hash {
                    audit.note(Flaw::at(last.seq.max(1), "flaw.header"));
                }
                match header.stream {
                    Stream::Execution(_) if header.prev_in_stream != Hash::default() => {}
                    Stream::Tenant => {}
                    stream => parts.push((seq, stream)),
                }
            }
            None => {}
        }
        if seq > last.seq + 1 {
            audit.note(Flaw::at(last.seq + 1, "flaw.gone").with("last", seq - 1));
        }
        unmet.take_if(|_| scrutiny.expects(head.hash));
        audit.tally.entries += 1;
        last = head;
        progress.advance(0)
    })?;

    let mut tenant_history = TenantHistory::default();
    audit.sound(tenant_history.follow(&db.transcript(&Stream::Tenant)?))?;
    for (hash, seq) in tenant_history.pinned() {
        match db.bundle_files(hash) {
            Err(StoreError::Damaged(flaw)) => audit.note(Flaw { seq: Some(seq), ..flaw }),
            files => tenant_history.keep(hash, files?),
        }
    }
    if let Some(tenant) = tenant_history.latest()
        && let Some(signed) = audit.sound(db.signed_head(&tenant.profile.key))?
    {
        db.flaw_at_end(signed, checkpoint)?.into_iter().for_each(|flaw| audit.note(flaw));
    }
    unmet.into_iter().for_each(|flaw| audit.note(flaw));
    (audit.head, audit.tenant) = (last.hash, tenant_history.latest().cloned());
    Ok(Chain { tenant_history, parts })
}
