//! A write that waits for the commit of its group.

use tokio::sync::oneshot;

use super::{StoreError, Tx};

pub(super) trait Write: Send {
    /// Returns whether the write succeeded.
    fn run(&mut self, tx: &mut Tx<'_>) -> bool;
    fn finish(self: Box<Self>, committed: Result<(), &StoreError>);
}

pub(super) struct Waiting<T, F> {
    pub write: Option<F>,
    pub outcome: Option<Result<T, StoreError>>,
    pub reply: oneshot::Sender<Result<T, StoreError>>,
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
