//! One pass over every header: nothing is missing, each follows the one before, and the last is signed.

use std::collections::BTreeSet;

use aval_engine::{Flaw, Hash};

use super::{Audit, Progress, Scrutiny, TenantHistory};
use crate::StoreError;
use crate::store::{Db, Head, Header, Stream};

pub(super) struct Chain {
    pub tenant_history: TenantHistory,
    /// Each execution's first entry, and every entry of the streams that are too long to read whole.
    pub parts: Vec<(u64, Stream)>,
}

/// `writing` is the head of the transaction that `db` is in, if that writes. It may have entries that are yet to be signed.
pub(super) fn follow(
    (db, writing): (Db<'_>, Option<Head>),
    scrutiny: &Scrutiny,
    audit: &mut Audit,
    progress: &Progress,
) -> Result<Chain, StoreError> {
    let (mut last, mut parts, mut unmet) = (Head::default(), Vec::new(), scrutiny.unmet());
    db.each_header(false, |seq, stream, text| {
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

    let (mut tenant_history, mut signed) = (TenantHistory::default(), None);
    let mut is_broken = !audit.flaws.is_empty();
    audit.sound(tenant_history.follow(&db.transcript(&Stream::Tenant)?))?;
    if let Some(tenant) = tenant_history.latest() {
        signed = audit.sound(
            writing.map_or_else(|| db.signed_head(&tenant.profile.key), |head| db.tenant().map(|_| head)),
        )?;
    }
    for flaw in signed.map(|it| db.flaws_at_end(it, scrutiny.checkpoint)).transpose()?.into_iter().flatten() {
        is_broken |= flaw.seq.is_some();
        audit.note(flaw);
    }
    if let Some((signed, tenant)) = signed.zip(tenant_history.latest()).filter(|_| is_broken) {
        let sure =
            [signed.hash, db.last(Some(&Stream::Tenant))?.hash].into_iter().chain(tenant.anchors.clone());
        let unlinked = unlinked(db, sure.collect(), audit)?;
        parts.retain(|(seq, _)| !unlinked.contains(seq));
    }
    audit.among_records.extend(audit.flaws.iter().filter_map(|flaw| flaw.seq));

    for (hash, seq) in tenant_history.pinned() {
        match db.bundle_files(hash) {
            Err(StoreError::Damaged(flaw)) => audit.note(Flaw { seq: Some(seq), ..flaw }),
            files => tenant_history.keep(hash, files?),
        }
    }
    let proposed = tenant_history.latest().into_iter().flat_map(|tenant| tenant.rollouts.all.keys());
    for hash in proposed.filter(|hash| !tenant_history.pinned().contains_key(hash)) {
        audit.sound(db.bundle_files(*hash))?;
    }
    audit.unmet.extend(unmet);
    audit.had_checkpoint = scrutiny.checkpoint.is_some();
    (audit.head, audit.tenant) = (last.hash, tenant_history.latest().cloned());
    Ok(Chain { tenant_history, parts })
}

/// The entries of the records and the erasures that nothing signed leads to. A break in the chain shows only where it
/// is, and any number of the entries before it could have been written anew to fit one another.
fn unlinked(db: Db<'_>, mut sure: BTreeSet<Hash>, audit: &mut Audit) -> Result<BTreeSet<u64>, StoreError> {
    let mut headers = Vec::new();
    db.each_header(true, |seq, _, text| {
        let links = |it: Header| {
            (matches!(it.stream, Stream::Records | Stream::Erasures), [it.prev, it.prev_in_stream])
        };
        headers
            .extend(Header::read(seq, text).ok().map(|it| (Head { seq, hash: Hash::of(text) }, links(it))));
        Ok(())
    })?;
    let mut unlinked = BTreeSet::new();
    for (entry, (matters, earlier)) in headers {
        if sure.remove(&entry.hash) {
            sure.extend(earlier);
        } else if matters && db.vouches_for(entry)? {
            audit.anchors.push(entry.hash);
            sure.extend(earlier);
        } else if matters {
            audit.note(Flaw::at(entry.seq, "flaw.unlinked"));
            unlinked.insert(entry.seq);
        }
    }
    Ok(unlinked)
}
