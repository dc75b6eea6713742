//! Rehearsing a release on the live sources.

use std::sync::Arc;

use aval_engine::tenant::{Event, Profile};
use aval_engine::{Account, Action, Bundle, Phrase, PublicKey, Tenant};
use aval_protocol::{BundleChoice, Credentials, ErrorCode, ExecutionState, ExecutionView, Meaning};
use aval_register::Rehearsed;
use aval_runtime::keys::SigningKey;
use aval_runtime::{Parts, Store};
use tokio_util::sync::CancellationToken;

use super::{Caller, Site};
use crate::new_site::NewSite;
use crate::problem::{Outcome, Problem};
use crate::simulator::{SEED, credentials, stand_in};

/// Enough for a review, the most approvals that a policy can ask for, and a round that is voided.
const MOST_SIGNATURES: usize = 20;

impl Site {
    /// A whole release, signed by stand-ins for whoever could sign it, in a store that is thrown away.
    pub async fn rehearse(
        &self,
        caller: &Caller,
        permit: String,
        choice: BundleChoice,
    ) -> Outcome<ExecutionView> {
        let reads = self.reads(caller).await?;
        let bundle = self.chosen(choice).await?;
        // Otherwise a draft could have the site's credentials fetch any path, or keep any field.
        if !bundle.reads_no_further_than(&reads.bundle) {
            return Err(Problem::refused(Phrase::new("rehearsal.otherCapabilities")));
        }
        reads.record("workPermit.get", &permit).await?;
        reads
            .note(&permit, Phrase::new("why.rehearsed").with("bundle", &bundle.hash.to_string()[..12]))
            .await?;

        let stage = self.stage(&reads.tenant, &bundle).await?;
        let played = stage.play(caller, permit, &bundle, reads.speech().word("rehearsal.reason")).await;
        stage.driver.stop().await;
        Ok(ExecutionView { actions: Default::default(), ..played? })
    }

    async fn play(
        &self,
        caller: &Caller,
        permit: String,
        bundle: &Bundle,
        reason: String,
    ) -> Outcome<ExecutionView> {
        let officer = self
            .driver
            .tenant()
            .accounts
            .values()
            .filter(|it| bundle.allows(it, Action::Check))
            .max_by_key(|it| it.user == caller.account.user)
            .cloned();
        let acting = |account: Account, step: usize| Caller {
            account,
            language: caller.language,
            request: step.to_string(),
        };
        let officer = officer.ok_or(ErrorCode::NotPermitted)?;
        let mut view = self.check(&acting(officer.clone(), 0), permit, true, false).await?;
        for step in 1..=MOST_SIGNATURES {
            let (meaning, reason) = match view.state {
                ExecutionState::WaitingReview => (Meaning::Resolve, Some(reason.clone())),
                ExecutionState::WaitingApproval => (Meaning::Approve, None),
                _ => break,
            };
            let Some(signer) = self.next_signer(&view).await? else { break };
            view = self
                .sign(&acting(officer.clone(), step), view.execution_id.into(), signer, meaning, reason, None)
                .await?;
        }
        Ok(view)
    }

    async fn next_signer(&self, view: &ExecutionView) -> Outcome<Option<Credentials>> {
        let tenant = self.driver.tenant();
        for person in &view.signers {
            if self.is_on_file(&tenant.accounts[person.user.as_str()]).await? == Some(true) {
                return Ok(Some(credentials(&person.user)));
            }
        }
        Ok(None)
    }

    /// A copy of the site in memory, with keys that anyone can derive. It has no model, because nothing would
    /// record the cost.
    async fn stage(&self, live: &Tenant, bundle: &Arc<Bundle>) -> Outcome<Self> {
        let key = SigningKey::from_bytes(&SEED);
        let accounts = live.accounts.values().map(stand_in).collect::<Outcome<_>>()?;
        let mut new_site = NewSite::new(
            Profile { key: PublicKey::of(&key), ..live.profile.clone() },
            Arc::clone(bundle),
            accounts,
        )?;
        // Only the bundle in force may choose what a remote agent is told under the site's credential.
        let is_agent =
            |id| bundle.capabilities.get(id).is_some_and(|it| it.kind == aval_engine::bundle::Kind::Agent);
        let connections = live
            .connections
            .iter()
            .filter(|each| {
                each.model.is_none()
                    && (bundle.hash == live.bundle || !each.capabilities.iter().any(is_agent))
            })
            .cloned()
            .collect();
        new_site.events.push(Event::ConnectionsChanged { connections, by: Default::default() });
        let disabled = live.disabled_agents.clone().into_iter();
        new_site.events.extend(disabled.map(|(agent, why)| Event::AgentDisabled {
            agent,
            reason: Some(why),
            by: Default::default(),
        }));
        let store = Store::in_memory(key.clone())?;
        new_site.write(&store, self.parts.clock.now()).await?;
        let gateway = Arc::new(self.parts.gateway.under(Arc::new(Rehearsed::default())));
        let parts = Parts { store, gateway, ..self.parts.clone() };
        let stage = Self::open(parts, &key, Some(Arc::clone(bundle)), None, CancellationToken::new()).await?;
        Ok(Self { is_rehearsal: true, ..stage })
    }
}
