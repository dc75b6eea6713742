//! Writes that wait together are committed together, so that they share one flush to the disk.

use std::sync::PoisonError;

use rusqlite::{Connection, TransactionBehavior};
use tokio::sync::oneshot;

use super::{Db, Store, StoreError, Tx};

pub(super) trait Write: Send {
    /// Whether it succeeded.
    fn run(&mut self, tx: &mut Tx<'_>) -> bool;
    fn finish(self: Box<Self>, committed: Result<(), &StoreError>);
}

struct Waiting<T, F> {
    write: Option<F>,
    outcome: Option<Result<T, StoreError>>,
    reply: oneshot::Sender<Result<T, StoreError>>,
}

impl<T: Send, F: FnOnce(&mut Tx<'_>) -> Result<T, StoreError> + Send> Write for Waiting<T, F> {
    fn run(&mut self, tx: &mut Tx<'_>) -> bool {
        self.outcome = self.write.take().map(|write| write(tx));
        matches!(self.outcome, Some(Ok(_)))
    }

    fn finish(self: Box<Self>, committed: Result<(), &StoreError>) {
        let outcome = match (self.outcome, committed) {
            (Some(own @ Err(_)), _) | (Some(own), Ok(())) => own,
            (_, Err(StoreError::Damaged(flaw))) => Err(flaw.clone().into()),
            (_, Err(error)) => Err(StoreError::other(error)),
            (None, Ok(())) => Err(StoreError::Stopped),
        };
        _ = self.reply.send(outcome);
    }
}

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
        // The first commits all that have joined it by the time that the connection is free.
        if is_first {
            let turn = self.writer.with(move |connection| {
                let mut group =
                    std::mem::take(&mut *store.waiting.lock().unwrap_or_else(PoisonError::into_inner));
                let committed = store.commit(connection, &mut group);
                group.into_iter().for_each(|write| write.finish(committed.as_ref().copied()));
                Ok(())
            });
            turn.await?;
        }
        outcome.await.map_err(StoreError::other)?
    }

    fn commit(&self, connection: &mut Connection, group: &mut [Box<dyn Write>]) -> Result<(), StoreError> {
        let mut signed = self.signed.lock().unwrap_or_else(PoisonError::into_inner);
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let mut tx = Tx::begin(Db(&transaction), *signed)?;
        if let [only] = group {
            if !only.run(&mut tx) {
                return Ok(());
            }
        } else {
            group.iter_mut().try_for_each(|write| tx.apart(|tx| write.run(tx)))?;
        }
        let last = tx.sign(&self.key)?;
        transaction.commit()?;
        *signed = last;
        self.head.send_if_modified(|known| std::mem::replace(known, last.head) != last.head);
        Ok(())
    }
}
