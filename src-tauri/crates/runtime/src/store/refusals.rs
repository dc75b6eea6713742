//! What people were not allowed to do.

use aval_engine::tenant::Refusal;
use aval_engine::{Action, Instant, UserId};
use serde::{Deserialize, Serialize};

use super::{Db, StoreError, Stream, Term, Tx};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type")]
pub struct Refused {
    /// None for a name that has no account: it could be a passphrase typed in the wrong box.
    pub user: Option<UserId>,
    /// None for signing in.
    pub action: Option<Action>,
    pub target: Option<String>,
    pub refusal: Refusal,
}

impl Tx<'_> {
    pub(crate) fn refuse(&mut self, at: Instant, refusals: &[Refused]) -> Result<(), StoreError> {
        let seq = self.append(&Stream::Refusals, None, at, refusals)?;
        self.db.project_refusals(seq, refusals)
    }
}

impl Db<'_> {
    pub(crate) fn project_refusals(self, seq: u64, refusals: &[Refused]) -> Result<(), StoreError> {
        self.project_terms(
            seq,
            refusals.iter().flat_map(|refused| &refused.target).map(|target| Term::new("refused", target)),
        )
    }
}
