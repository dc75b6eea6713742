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

    /// Accounts for a failed store. Every query table is rebuilt first, so that an altered one is not read
    /// once releases resume.
    pub async fn accept_store(&self, caller: &Caller, reason: String) -> Outcome<Changes> {
        self.driver.tenant().may_accept_store(&reason)?;
        let flaws =
            self.parts.store.write(|tx| audit::rebuild_tables(tx, &audit::Progress::default())).await?.flaws;
        self.driver.administer(Input::AcceptStore { reason, by: caller.account.user.clone(), flaws }).await?;
        Ok(self.head())
    }

    /// Authorises and journals the start or end of sharing. The console does the sharing itself.
    pub async fn note_sharing(&self, caller: &Caller, listen: Option<String>) -> Outcome<Changes> {
        self.driver.administer(Input::Share { listen, by: caller.account.user.clone() }).await?;
        Ok(self.head())
    }
}
