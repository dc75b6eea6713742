//! Verifying a whole store, and rebuilding its query tables. Both are the same walk.

use aval_engine::execution::Measures;
use aval_engine::{Flaw, Phrase};

use super::chain::{self, Chain};
use super::examine::examine;
use super::past::PastRecords;
use super::{Audit, MOST_FLAWS, Progress, Scrutiny, pipeline};
use crate::StoreError;
use crate::store::{Db, Erasure, Head, Memory, RecordsWritten, Shown, Stream, Tx};

pub fn verify(db: Db<'_>, scrutiny: &Scrutiny, progress: &Progress) -> Result<Audit, StoreError> {
    let mut audit = Audit::default();
    let chain = chain::follow((db, None), scrutiny, &mut audit, progress)?;
    let schemas = db.sql.shadow_tables()?;
    let is_vouched_for = db.proving_afresh(|| walk(db, &chain, scrutiny, &mut audit, progress))?;
    let (proofs, rows): (Vec<_>, _) = db
        .flaws_in_tables(&schemas, MOST_FLAWS + 1)?
        .into_iter()
        .partition(|it| it.what.args["table"] == "proofs");
    // Any other damage makes the proofs differ too, which would tell nobody more.
    let is_alone = rows.is_empty() && audit.unexplained().is_none();
    let unproved =
        (!is_vouched_for).then(|| Flaw::elsewhere(Phrase::new("flaw.unproved").with("table", "head")));
    let proofs = if proofs.is_empty() { Vec::from_iter(unproved) } else { proofs };
    let all = db.flaw_in_schema()?.into_iter().chain(rows).chain(proofs.into_iter().filter(|_| is_alone));
    all.for_each(|flaw| audit.note(flaw));
    Ok(audit)
}

/// Fills the query tables afresh from the journal, and says what is wrong with the journal itself.
pub fn rebuild_tables(
    tx: &mut Tx<'_>,
    scrutiny: &Scrutiny,
    progress: &Progress,
) -> Result<Audit, StoreError> {
    let (db, mut audit) = (tx.db, Audit::default());
    let chain = chain::follow((db, Some(tx.head())), scrutiny, &mut audit, progress)?;
    db.sql.empty_tables()?;
    db.proving_afresh(|| walk(db, &chain, scrutiny, &mut audit, progress))?;
    db.flaw_in_schema()?.into_iter().for_each(|flaw| audit.note(flaw));
    Ok(audit)
}

/// Verifies the entries, and projects every undamaged one into query tables that start empty.
fn walk(
    db: Db<'_>,
    Chain { tenant_history, parts }: &Chain,
    scrutiny: &Scrutiny,
    audit: &mut Audit,
    progress: &Progress,
) -> Result<(), StoreError> {
    progress.plan(parts.len() as u64);
    let (mut past, is_witnessed) = (PastRecords::default(), scrutiny.witness.is_some());
    // What was erased must be known before the entries that it was erased from are read.
    let (erasures, others): (Vec<_>, Vec<_>) = parts.iter().partition(|(_, it)| *it == Stream::Erasures);
    for (seq, stream) in erasures.into_iter().chain(others) {
        let counted = |hash| db.project_entry(stream, Head { seq: *seq, hash });
        let projected = match stream {
            Stream::Refusals => db.entry(*seq).and_then(|entry| db.project_refusals(*seq, &entry.events)),
            Stream::Showings => db.entry::<Shown>(*seq).map(drop),
            Stream::Files => db.file(*seq).map(drop),
            Stream::Erasures => db.entry::<Erasure>(*seq).and_then(|entry| {
                counted(entry.hash)
                    .and_then(|()| entry.events.iter().try_for_each(|it| db.project_erasure(it)))
            }),
            Stream::Records => db.entry::<RecordsWritten>(*seq).and_then(|entry| {
                for written in &entry.events {
                    past.add(*seq, entry.header.at, if is_witnessed { &written.records } else { &[] });
                    db.project_records(*seq, &written.records)?;
                }
                counted(entry.hash)
            }),
            Stream::Memory => db.entry::<Memory>(*seq).and_then(|entry| {
                entry.events.iter().try_for_each(|memory| db.project_memory(entry.header.at, memory))
            }),
            Stream::Tenant | Stream::Execution(_) => continue,
        };
        if audit.sound(projected)?.is_none() && *stream == Stream::Records {
            audit.among_records.insert(*seq);
        }
        progress.advance(1)?;
    }
    let mended = if audit.may_have_lost_records() { u64::MAX } else { tenant_history.last_accepted() };
    past.unknown = audit.among_records.first().map(|first| *first..mended);

    let mut totals = Measures::new();
    let executions = parts.iter().map(|(_, stream)| stream).filter(|it| matches!(it, Stream::Execution(_)));
    pipeline(
        executions.map(|stream| db.transcript(stream).map(|transcript| (stream, transcript))),
        |(stream, transcript)| {
            let mut examined = examine(&transcript, tenant_history, scrutiny.deep);
            if let Some(witness) = scrutiny.witness {
                examined.hold_against(&past, witness, tenant_history);
            }
            let entries: Vec<_> = transcript.written.iter().map(|entry| entry.head()).collect();
            (
                stream,
                entries,
                examined.row(),
                examined.terms,
                examined.measures,
                examined.tally,
                examined.fault,
            )
        },
        |(stream, entries, row, terms, measures, tally, fault)| {
            audit.tally.add(tally);
            audit.sound(fault.map_or(Ok(()), Err))?;
            entries.into_iter().try_for_each(|entry| db.project_entry(stream, entry))?;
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
    // A row that any entry names has been told of with that entry.
    if audit.flaws.is_empty() {
        db.misfits(MOST_FLAWS + 1)?.into_iter().for_each(|flaw| audit.note(flaw));
    }
    db.project_measures(&totals)
}
