//! Going on from a journal that may be damaged, without quietly undoing what the damage hides.

use aval_engine::Instant;

use super::{Audit, Progress, Scrutiny, rebuild_tables};
use crate::StoreError;
use crate::store::{Record, Tx};

/// The records that damaged entries may have changed.
pub enum Lost {
    /// Just these, each as the table had it, which the signed head vouches for.
    These(Vec<Record>),
    /// Nothing can tell which.
    Any,
}

/// Rebuilds the query tables of a store that has failed, and says what they now lack.
pub fn rebuild_after_damage(tx: &mut Tx<'_>, scrutiny: &Scrutiny) -> Result<(Audit, Lost), StoreError> {
    let (db, is_known_lost) = (tx.db, tx.db.tenant()?.0.records_lost);
    let (before, orphans) = match db.records_without_entry() {
        Err(StoreError::Damaged(_)) => (db.sum_of_records()?, None),
        orphans => (db.sum_of_records()?, Some(orphans?)),
    };
    let audit = rebuild_tables(tx, scrutiny, &Progress::default())?;
    let is_whole = before
        .map_or(Ok(!audit.may_have_lost_records()), |sum| db.sum_of_records().map(|now| now == Some(sum)))?;
    let lost = match orphans {
        _ if is_known_lost => Lost::Any,
        _ if is_whole => Lost::These(Vec::new()),
        None => Lost::Any,
        Some(orphans) => {
            let mut lost = Vec::new();
            for (record, seq) in orphans {
                let is_back = db.record(&record.kind, &record.id)?.is_some_and(|(_, now)| now == seq);
                lost.extend((!is_back).then_some(record));
            }
            if lost.is_empty() { Lost::Any } else { Lost::These(lost) }
        }
    };
    Ok((audit, lost))
}

/// Makes the query tables of a journal that came from a store of format 1. Damage that nobody has accounted for stops releases.
pub fn take_over(tx: &mut Tx<'_>, now: Instant) -> Result<(), StoreError> {
    let audit = rebuild_tables(tx, &Scrutiny::default(), &Progress::default())?;
    match audit.unexplained() {
        Some(flaw) => tx.doubt(now, flaw.clone().losing_records(audit.may_have_lost_records())),
        None => Ok(()),
    }
}
