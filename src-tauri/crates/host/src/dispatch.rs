//! A call at the process that owns its site: who is calling, whether they may, and then its handler.

use aval_app::{Outcome, Problem, without_site};
use aval_engine::{Account, Bundle, Phrase, Speech, Tenant};
use aval_protocol::{Call, ErrorCode, Export, Request, Response};
use aval_runtime::Clock;

use crate::owner::{Open, Owner};
use crate::route::{AtOwner, Handler, ReadOnly, ReadWrite, Route, Verifier};
use crate::{requests, showings, sign_outs};

/// Whom a response goes to.
struct Recipient<'a> {
    account: Account,
    bundle: &'a Bundle,
    is_unconfirmed: bool,
}

impl<'a> Recipient<'a> {
    fn of(account: &Account, tenant: &Tenant, bundle: &'a Bundle) -> Self {
        let is_unconfirmed = tenant.awaits_confirmation(bundle, &account.user, Clock::System.now());
        Self { account: account.clone(), bundle, is_unconfirmed }
    }
}

impl Owner {
    pub(crate) async fn call(&self, call: Call) -> Response {
        told(self.calls.track_future(Box::pin(self.dispatch(&call))).await, &without_site(call.language))
    }

    async fn dispatch(&self, call: &Call) -> Outcome<Response> {
        let Route(_, handler) = requests::route(call.request.clone());
        match handler {
            Handler::Folder(_) => {
                Err(Problem::internal("a request about the data folder was sent to a site"))
            }
            Handler::Owner(_, handle) => handle(AtOwner { owner: self, call }).await,
            Handler::ReadOnly(who, handle) => {
                let open = &*self.open.read().await;
                let queries = self.signed_in(open, call).await?;
                let viewer = queries.viewer(call).await?;
                if let Some(refused) =
                    who.refusal(&viewer.caller.account, &viewer.bundle, &queries.reader).await?
                {
                    return Err(self.live(open).await?.site.record(refused).await);
                }
                let (zone, bundle) = (viewer.tenant.profile.time_zone, viewer.bundle.clone());
                let to = Recipient::of(&viewer.caller.account, &viewer.tenant, &bundle);
                let (downloads, verifier) = (&open.downloads, Verifier::new(self, open));
                let outcome = handle(ReadOnly { queries, viewer, downloads, verifier }).await;
                let outcome = self.journaled(open, call, outcome, to).await;
                Ok(told(outcome, &aval_app::speech(call.language, zone, Some(&bundle))))
            }
            Handler::ReadWrite(who, handle) => {
                let open = &*self.open.read().await;
                let (queries, live) = (self.signed_in(open, call).await?, self.live(open).await?);
                let (site, caller) = (&*live.site, &live.site.caller(call)?);
                let reads = &site.reads(caller).await?;
                if let Some(refused) = who.refusal(&caller.account, &reads.bundle, &queries.reader).await? {
                    return Err(site.record(refused).await);
                }
                let (downloads, writer) = (&open.downloads, self.writer(open, queries).await?);
                let outcome =
                    handle(ReadWrite { call, caller, reads, site, live, writer, queries, downloads }).await;
                let to = Recipient::of(&caller.account, &reads.tenant, &reads.bundle);
                Ok(told(self.journaled(open, call, outcome, to).await, &reads.speech()))
            }
        }
    }

    /// The response, once the journal says who was shown any health data in it.
    async fn journaled(
        &self,
        open: &Open,
        call: &Call,
        outcome: Outcome<Response>,
        to: Recipient<'_>,
    ) -> Outcome<Response> {
        let mut response = outcome?;
        let Some(shown) = showings::shown_by(&call.request, &response, &to.account, to.bundle) else {
            return Ok(response);
        };
        let without = |response, why| {
            showings::without_health(&call.request, response, &without_site(call.language).word(why))
        };
        // A backup is encrypted, and must never wait.
        let is_backup = matches!(call.request, Request::Export { what: Export::Backup });
        if !is_backup && to.is_unconfirmed {
            let why = "shown.unconfirmed";
            response = without(response, why)
                .ok_or(Problem { code: ErrorCode::NotPermitted, phrase: Phrase::new(why) })?;
            // Which rows an import takes can still tell what is on file, so that is journaled.
            if !matches!(response, Response::ImportReport(_)) {
                return Ok(response);
            }
        }
        let noted = async {
            let writer = self.writer(open, self.queries(open).await?).await?;
            open.showings.note(&writer.store, call.token.clone(), shown).await
        };
        match noted.await {
            Ok(()) => Ok(response),
            Err(problem) => without(response, "shown.unjournaled").ok_or(problem),
        }
    }

    /// Refuses a token that has been signed out.
    async fn signed_in<'a>(&self, open: &'a Open, call: &Call) -> Outcome<&'a aval_app::Queries> {
        let queries = self.queries(open).await?;
        if sign_outs::cover(&self.folder, &queries.quick, call).await? {
            Err(ErrorCode::SignedOut.into())
        } else {
            Ok(queries)
        }
    }
}

fn told(outcome: Outcome<Response>, speech: &Speech<'_>) -> Response {
    outcome.unwrap_or_else(|problem| Response::Error(problem.told(speech)))
}
