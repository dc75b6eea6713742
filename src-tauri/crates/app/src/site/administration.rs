//! What an administrator decides for the whole site.

use aval_engine::tenant::Input;
use aval_protocol::Changes;
use aval_runtime::audit;

use super::{Caller, Site};
use crate::problem::Outcome;

impl Site {
    pub async fn accept_clock(&self, caller: &Caller, reason: String) -> Outcome<Changes> {
        self.driver.administer(Input::AcceptClock { reason, by: caller.account.user.clone() }).await?;
        Ok(self.head())
    }

    /// An altered table must not go on being read once releases resume, so every one is rebuilt.
    pub async fn accept_store(&self, caller: &Caller, reason: String) -> Outcome<Changes> {
        self.driver.tenant().may_accept_store(&reason)?;
        let flaws =
            self.parts.store.write(|tx| audit::rebuild_tables(tx, &audit::Progress::default())).await?.flaws;
        self.driver.administer(Input::AcceptStore { reason, by: caller.account.user.clone(), flaws }).await?;
        Ok(self.head())
    }

    /// The console does the sharing, once the site has allowed and journaled it.
    pub async fn note_sharing(&self, caller: &Caller, listen: Option<String>) -> Outcome<Changes> {
        self.driver.administer(Input::Share { listen, by: caller.account.user.clone() }).await?;
        Ok(self.head())
    }
}
