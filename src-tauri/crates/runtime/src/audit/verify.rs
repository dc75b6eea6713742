//! Verifying a whole store, and rebuilding its query tables. Both are the same walk.

use aval_engine::execution::Measures;

use super::chain::{self, Chain};
use super::examine::examine;
use super::{Audit, Progress, Scrutiny, pipeline};
use crate::StoreError;
use crate::store::{Db, Head, Memory, RecordsWritten, Stream, Tx};

/// `checkpoint` is a head that the journal once had, which an older copy would lack.
pub fn verify(
    db: Db<'_>,
    scrutiny: &Scrutiny,
    checkpoint: Option<Head>,
    progress: &Progress,
) -> Result<Audit, StoreError> {
    let schemas = db.0.shadow_tables()?;
    let mut audit = walk(db, scrutiny, checkpoint, progress)?;
    db.flaw_in_schema()?.into_iter().chain(db.flaws_in_tables(&schemas)?).for_each(|flaw| audit.note(flaw));
    Ok(audit)
}

/// Fills the query tables afresh from the journal, and says what is wrong with the journal itself.
pub fn rebuild_tables(tx: &mut Tx<'_>, progress: &Progress) -> Result<Audit, StoreError> {
    tx.db.0.empty_tables()?;
    let mut audit = walk(tx.db, &Scrutiny { deep: true, expected: None }, None, progress)?;
    tx.db.flaw_in_schema()?.into_iter().for_each(|flaw| audit.note(flaw));
    Ok(audit)
}

/// Verifies the journal, and projects every undamaged entry into query tables that start empty.
fn walk(
    db: Db<'_>,
    scrutiny: &Scrutiny,
    checkpoint: Option<Head>,
    progress: &Progress,
) -> Result<Audit, StoreError> {
    let mut audit = Audit::default();
    let Chain { tenant_history, parts } = chain::follow(db, scrutiny, checkpoint, &mut audit, progress)?;
    progress.plan(parts.len() as u64);
    for (seq, stream) in &parts {
        let projected = match stream {
            Stream::Refusals => db.entry(*seq).and_then(|entry| db.project_refusals(*seq, &entry.events)),
            Stream::Records => db.entry::<RecordsWritten>(*seq).and_then(|entry| {
                entry.events.iter().try_for_each(|written| db.project_records(*seq, &written.records))
            }),
            Stream::Memory => db.entry::<Memory>(*seq).and_then(|entry| {
                entry.events.iter().try_for_each(|memory| db.project_memory(entry.header.at, memory))
            }),
            Stream::Tenant | Stream::Execution(_) => continue,
        };
        audit.sound(projected)?;
        progress.advance(1)?;
    }

    let mut totals = Measures::new();
    pipeline(
        parts
            .iter()
            .filter(|(_, stream)| matches!(stream, Stream::Execution(_)))
            .map(|(_, stream)| db.transcript(stream)),
        |stream| {
            let examined = examine(&stream, &tenant_history, scrutiny.deep);
            (examined.row(), examined.terms, examined.measures, examined.tally, examined.fault)
        },
        |(row, terms, measures, tally, fault)| {
            audit.tally.add(tally);
            audit.sound(fault.map_or(Ok(()), Err))?;
            if let Some(row) = row {
                db.project_execution(&row)?;
                db.project_terms(row.first_seq, terms)?;
            }
            for (key, amount) in measures.into_iter().flatten() {
                let total = totals.entry(key).or_default();
                *total = total.saturating_add(amount);
            }
            progress.advance(1)
        },
    )?;
    db.project_measures(&totals)?;
    Ok(audit)
}
