//! Stopping work, wherever its permit is kept. A person and the watch do it in the same way.

use super::Caller;
use super::reads::Reads;
use crate::keeping::{SUSPEND, can_suspend, kept_by, kept_elsewhere};
use crate::problem::{Outcome, Problem};
use aval_engine::execution::PAUSES_AFTER_DEFERRAL;
use aval_engine::{Account, Answer, Cause, Duty, Failure, Phrase, Query};
use aval_protocol::{Changed, ErrorCode};
use aval_runtime::{Order, Route};
use serde_json::json;

/// About four seconds' worth. Any longer, and people must be told to stop the work themselves.
const MOST_PAUSES: usize = 4;

impl Reads<'_> {
    pub(super) async fn suspend(&self, caller: &Caller, id: &str, reason: &str) -> Outcome<Changed> {
        let query = self.query(SUSPEND, json!({ "id": id, "reason": reason }));
        if self.suspends_elsewhere()? {
            self.site.driver.stop_subject(id.to_owned()).await?;
            return self.suspend_elsewhere(caller, query, id, reason).await;
        }
        let changed = self.made(self.send(caller, query, false, Order::default()).await)?;
        self.site.driver.stop_subject(id.to_owned()).await?;
        Ok(changed)
    }

    pub(super) fn keeps_permits(&self) -> bool {
        kept_by(&self.tenant, SUSPEND).is_none()
    }

    fn suspends_elsewhere(&self) -> Outcome<bool> {
        match (can_suspend(&self.tenant), kept_by(&self.tenant, SUSPEND)) {
            (true, _) => Ok(self.tenant.connection(&SUSPEND.into(), Duty::Primary).is_some()),
            (false, Some(system)) => Err(kept_elsewhere(system)),
            (false, None) => Err(Problem::refused(Phrase::new("no.suspendsApart"))),
        }
    }

    /// Suspends a permit in the remote system that keeps it. Only reading back says whether that worked, and
    /// the attempt goes on the permit's timeline either way.
    async fn suspend_elsewhere(
        &self,
        caller: &Caller,
        query: Query,
        id: &str,
        reason: &str,
    ) -> Outcome<Changed> {
        aval_engine::tenant::require_reason(reason)?;
        self.note(id, Phrase::new("why.suspensionSent").with("reason", reason.trim())).await?;
        let sent = self.send(caller, query, false, Order::default()).await;
        let read = self.query("workPermit.get", json!({ "id": id }));
        let is_deferred = sent.failure().is_some_and(|failure| failure.cause == Cause::Deferred);
        let pauses = PAUSES_AFTER_DEFERRAL.into_iter().take(if is_deferred { MOST_PAUSES } else { 0 });
        let mut after = Answer::default();
        for pause in [None].into_iter().chain(pauses.map(Some)) {
            let grant = self
                .bundle
                .grant_read(Account::system(), None, read.clone())
                .or_else(|| self.bundle.grant_read(&self.account, None, read.clone()))
                .ok_or(ErrorCode::NotPermitted)?;
            let order = Order { route: Route::Direct, pause, ..Order::default() };
            after = self.site.parts.gateway.call(&self.tenant, &self.bundle, grant, order).await.answer;
            if after.data().is_some_and(|permit| permit["status"] == "SUSPENDED") {
                self.note(id, Phrase::new("why.suspensionConfirmed")).await?;
                return Ok(Changed { id: id.to_owned(), remark: None, stopped: Vec::new() });
            }
        }
        let cause = sent.failure().or(after.failure()).map_or(Phrase::new("no.unchanged"), Failure::phrase);
        let doubt = Phrase::new("no.suspensionUnconfirmed").with("cause", cause);
        self.note(id, doubt.clone()).await?;
        Err(Problem::refused(doubt))
    }
}
