//! Carrying out the erasures that have been ordered. Each step is journaled, so one that is cut short is taken up again.

use std::sync::Arc;

use aval_engine::{Bundle, Instant};
use aval_register::without_person;
use aval_runtime::Store;
use aval_runtime::audit::{self, Progress, Scrutiny};
use aval_runtime::store::{Db, Erasure};

use crate::problem::Outcome;

pub async fn finish_erasures(store: &Store, bundle: &Bundle, now: Instant) -> Outcome<()> {
    let counts = |db: Db<'_>| Ok((db.tenant()?.0.erased.len(), db.erasures_done()?));
    let (ordered, (restated, purged)) = store.reader().read(counts).await?;
    for number in restated..ordered {
        let description = Arc::clone(&bundle.description);
        let restate = store.write(move |tx| {
            // Another process may have done it meanwhile.
            if tx.db.erasures_done()?.0 > number {
                return Ok(());
            }
            let texts = without_person(tx.db, &description, &tx.db.tenant()?.0.erased[number].2)?;
            tx.restate(now, number, texts)?;
            // Tables that were made from a damaged journal would quietly lack what the damage hides.
            let audit = audit::rebuild_tables(tx, &Scrutiny::default(), &Progress::default())?;
            audit.unexplained().map_or(Ok(()), |flaw| Err(flaw.clone().into()))
        });
        restate.await?;
    }
    if purged < ordered {
        store.purge().await?;
        store.write(move |tx| tx.note_erasure(now, &Erasure::Purged { upto: ordered })).await?;
    }
    Ok(())
}
