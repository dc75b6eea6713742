//! What a store, which may be damaged, recorded after a backup was made.

use aval_engine::bundle::Files;
use aval_engine::tenant::Event;
use aval_engine::{Flaw, Hash, PublicKey};

use super::Lost;
use crate::StoreError;
use crate::store::{Db, Head, Header, RecordsWritten, Shown, Stream};

#[derive(Default)]
pub struct Later {
    /// The changes to the tenant that outlast a restore, oldest first.
    pub events: Vec<Event>,
    pub bundles: Vec<Files>,
    /// Oldest first.
    pub records: Vec<RecordsWritten>,
    pub showings: Vec<Shown>,
    pub executions: usize,
    /// Entries that are gone, or that may have changed records and cannot be believed.
    pub unreadable: u64,
    /// What they, or entries that an older copy lacks, may have changed.
    pub lost: Option<Lost>,
}

/// All after the entry `fork` that the key vouches for, through the chain or through the proofs. `backup` is the number of
/// the backup's last entry, and `known` the last change to the records that was seen, if the backup lacks it.
pub fn later_than(
    db: Db<'_>,
    (fork, backup): (u64, u64),
    known: Option<Head>,
    key: &PublicKey,
) -> Result<Later, StoreError> {
    let (signed, mut later) = (db.signed_head(key)?, Later::default());
    let changes = db.history::<Event>(&Stream::Tenant)?.0.into_iter().filter(|it| it.header.seq > fork);
    later.events.extend(changes.flat_map(|it| it.events).filter(Event::outlasts_a_restore));
    later.bundles.extend(db.bundle_hashes()?.into_iter().flat_map(|hash| db.bundle_files(hash)));

    let (mut linked, mut of_records, mut of_showings) = (signed.hash, Vec::new(), Vec::new());
    later.unreadable = signed.seq.saturating_sub(fork);
    let walked = db.each_header(true, |seq, _, text| {
        if let Some(header) = Header::read(seq, text).ok().filter(|_| seq > fork) {
            let is_linked = Hash::of(text) == linked;
            linked = if is_linked { header.prev } else { linked };
            match header.stream {
                Stream::Records => of_records.push((seq, is_linked)),
                Stream::Showings if is_linked => of_showings.push(seq),
                Stream::Execution(_) if header.prev_in_stream == Hash::default() => later.executions += 1,
                _ => {}
            }
            later.unreadable = later.unreadable.saturating_sub(u64::from(header.stream != Stream::Records));
        }
        Ok(())
    });
    walked.or_else(|error| if error.is_corruption() { Ok(()) } else { Err(error) })?;
    for (seq, is_linked) in of_records.into_iter().rev() {
        match if is_linked { db.entry(seq) } else { db.records_entry(seq) } {
            Ok(entry) if is_linked || db.has_proofs() => {
                later.records.extend(entry.events);
                later.unreadable = later.unreadable.saturating_sub(1);
            }
            Err(error) if !error.is_damage() => return Err(error),
            _ => {}
        }
    }
    for entry in of_showings.into_iter().rev().flat_map(|seq| db.entry::<Shown>(seq)) {
        later
            .showings
            .extend(entry.events.into_iter().map(|it| Shown { at: it.at.or(Some(entry.header.at)), ..it }));
    }
    let (tenant, _) = db.tenant()?;
    let lacks = |flaw: &Flaw| flaw.rolled_back_from().is_some_and(|seq| seq > backup);
    // An entry that is only damaged is still within the signed head, and the table says what it changed.
    let is_gone =
        |known: Head| known.seq > signed.seq || (later.unreadable == 0 && !db.holds(known).unwrap_or(false));
    if known.is_some_and(is_gone) || (tenant.records_lost && tenant.store_failed.as_ref().is_some_and(lacks))
    {
        later.lost = Some(Lost::Any);
    } else if later.unreadable > 0 {
        later.lost = Some(match db.records_without_entry() {
            Ok(all) => Lost::These(all.into_iter().filter(|(_, seq)| *seq > fork).map(|it| it.0).collect()),
            Err(error) if error.is_damage() => Lost::Any,
            Err(error) => return Err(error),
        });
    }
    Ok(later)
}
