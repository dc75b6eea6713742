//! Writes that wait together are committed together, so that they share one flush to the disk.

use std::sync::PoisonError;

use aval_engine::Instant;
use tokio::sync::oneshot;

use super::sql::Transaction;
use super::waiting::{Waiting, Write};
use super::{Db, Purpose, Store, StoreError, Tx};

impl Store {
    /// All that `write` does reaches the disk together, or none of it does. It returns only after that.
    pub async fn write<T, F>(&self, write: F) -> Result<T, StoreError>
    where
        T: Send + 'static,
        F: FnOnce(&mut Tx<'_>) -> Result<T, StoreError> + Send + 'static,
    {
        let ((reply, outcome), store) = (oneshot::channel(), self.clone());
        let waiting = Box::new(Waiting { write: Some(write), outcome: None, reply });
        let is_first = {
            let mut group = self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
            group.push(waiting);
            group.len() == 1
        };
        // The first write of a group commits all that have joined by the time that the connection is free.
        if is_first {
            let turn = self.writer.with(move |db| {
                let mut group =
                    std::mem::take(&mut *store.waiting.lock().unwrap_or_else(PoisonError::into_inner));
                let committed = store.commit(db, &mut group);
                group.into_iter().for_each(|write| write.finish(committed.as_ref().copied()));
                Ok(())
            });
            turn.await?;
        }
        outcome.await.map_err(StoreError::other)?
    }

    fn commit(&self, db: Db<'_>, group: &mut [Box<dyn Write>]) -> Result<(), StoreError> {
        let mut signed = self.signed.lock().unwrap_or_else(PoisonError::into_inner);
        let transaction = Transaction::begin(db.sql, Purpose::Write)?;
        let mut lost = None;
        if self.is_shared() {
            let known = *self.head.borrow();
            (*signed, lost) = db.signed_since(&self.signer(), known)?;
        }
        let mut tx = Tx::begin(db, *signed)?;
        if let Some(flaw) = lost {
            // The journal has lost entries, and perhaps only this process knows. So it journals that before
            // anything else.
            tx.doubt(Instant::UNIX_EPOCH, flaw.clone())?;
            let last = tx.sign(&self.key)?;
            transaction.commit()?;
            self.fall_back(last.head);
            return Err(flaw.into());
        }
        if let [only] = group {
            if !only.run(&mut tx) {
                return Ok(());
            }
        } else {
            group.iter_mut().try_for_each(|write| tx.apart(|tx| write.run(tx)))?;
        }
        let on_commit = std::mem::take(&mut tx.on_commit);
        let last = tx.sign(&self.key)?;
        transaction.commit()?;
        *signed = last;
        on_commit.into_iter().for_each(|follow| follow());
        self.advance(last.head);
        Ok(())
    }
}
