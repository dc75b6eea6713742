//! A site in memory, and the steps played on it by the handlers that a live site uses.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use aval_engine::tenant::{Event, KeyRecipe, Profile};
use aval_engine::{Account, Bundle, ExecutionId, Meaning, PublicKey, rule_agent_step};
use aval_protocol::{ApiError, Asked, Call, Credentials, ErrorCode, Language, Request, StepReport};
use aval_register::{SimulatedSite, SiteFile, SiteUser};
use aval_runtime::keys::{self, SigningKey};
use aval_runtime::store::Stream;
use aval_runtime::{Act, Clock, Gateway, Parts, Store};
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::expectation::Expectation;
use super::scenario::{Action, Decision, Scenario, Step, invalid};
use crate::access::Caller;
use crate::new_site::NewSite;
use crate::passphrase::with_key;
use crate::problem::{Outcome, Problem};
use crate::site::Site;
use crate::words::without_site;

/// Nothing simulated is kept or secret, so keys are fixed and cheap, and every run is the same.
pub(crate) const SEED: [u8; 32] = [0; 32];
const RECIPE: KeyRecipe = keys::weakest_recipe([0; 16]);

pub(super) struct Stage {
    site: Site,
    remote: Arc<SimulatedSite>,
    bundle: Arc<Bundle>,
    language: Language,
    calls: u64,
    latest: BTreeMap<String, ExecutionId>,
    last_permit: Option<String>,
}

impl Stage {
    pub(super) async fn set(
        scenario: &Scenario,
        bundle: &Arc<Bundle>,
        language: Language,
    ) -> Result<Self, ApiError> {
        let remote = Arc::new(SimulatedSite::new(scenario.site.clone()));
        let opened = async {
            let (store, clock) =
                (Store::in_memory(SigningKey::from_bytes(&SEED))?, Clock::starting_at(scenario.now));
            let accounts = scenario
                .site
                .users
                .iter()
                .map(|(user, person)| account(user, person))
                .collect::<Outcome<_>>()?;
            NewSite::new(profile(&scenario.site), Arc::clone(bundle), accounts)?
                .write(&store, scenario.now)
                .await?;
            open(store, clock, &remote, bundle).await
        };
        let site = opened.await.map_err(|problem| problem.told(&without_site(language)))?;
        Ok(Self {
            site,
            remote,
            bundle: Arc::clone(bundle),
            language,
            calls: 0,
            latest: BTreeMap::new(),
            last_permit: None,
        })
    }

    pub(super) async fn play(&mut self, step: &Step) -> Result<StepReport, ApiError> {
        let language = self.language;
        let told = move |problem: Problem| problem.told(&without_site(language));
        let (mut subject, mut looked_up) = (None, None);
        let (permit, outcome) = match &step.action {
            Action::Check { permit, by } => (Some(permit), self.check(by, permit).await),
            Action::Ask { text, by } => {
                let outcome = self.ask(by, text).await.map(|asked| match asked {
                    Asked::Execution(view) => subject = Some(view.permit_id),
                    Asked::LookedUp(found) => looked_up = Some(*found),
                });
                (subject.as_ref(), outcome)
            }
            Action::Approve(decision) => {
                (Some(&decision.permit), self.decide(decision, Some(Meaning::Approve)).await)
            }
            Action::Reject(decision) => {
                (Some(&decision.permit), self.decide(decision, Some(Meaning::Reject)).await)
            }
            Action::Resolve(decision) => {
                (Some(&decision.permit), self.decide(decision, Some(Meaning::Resolve)).await)
            }
            Action::Cancel(decision) => (Some(&decision.permit), self.decide(decision, None).await),
            Action::Edit { patch } => {
                let edited = self
                    .remote
                    .edit(&self.bundle.description, &Value::Object(patch.clone()))
                    .map_err(|problem| invalid(format!("patch: {problem}")))?;
                (None, Ok(self.follow(&edited).await.map_err(told)?))
            }
            Action::Fault { capability, kind, times } => {
                if !self.bundle.capabilities.contains_key(capability) {
                    return Err(invalid(format!("fault.capability: there is no capability `{capability}`")));
                }
                self.remote.inject(capability.clone(), *kind, *times);
                (None, Ok(()))
            }
            Action::Wait { minutes } => (None, self.wait(Duration::from_secs_f64(minutes * 60.0)).await),
            Action::Restart {} => (None, self.restart().await),
        };
        let refused = match outcome {
            Err(problem) if matches!(problem.code, ErrorCode::StorageFailed | ErrorCode::Internal) => {
                return Err(told(problem));
            }
            other => other.err().map(|problem| problem.code),
        };
        self.site.driver.settle().await.map_err(|error| told(error.into()))?;

        let plain = Expectation::default();
        let expectation = step.expect.as_ref().unwrap_or(&plain);
        self.last_permit = permit.cloned().or(self.last_permit.take());
        let permit = self
            .last_permit
            .as_ref()
            .filter(|_| permit.is_some() || (expectation.is_about_execution() && looked_up.is_none()));
        let mut report = StepReport {
            step: step.summary.clone(),
            execution: None,
            looked_up,
            refused,
            releases: self.remote.releases(),
            failures: Vec::new(),
        };
        if let Some(id) = permit.and_then(|permit| self.latest.get(permit))
            && let Some(execution) = self.site.load(id).await.map_err(told)?
        {
            report.execution = Some(self.site.view(&execution, None, language).await.map_err(told)?);
        }
        report.failures = expectation.failures(&report).map_err(invalid)?;
        Ok(report)
    }

    async fn check(&mut self, by: &str, permit: &str) -> Outcome<()> {
        let caller = self.sign_in(by).await?;
        let view = self.site.check(&caller, permit.to_owned(), true, false).await?;
        self.latest.insert(view.permit_id, view.execution_id.into());
        Ok(())
    }

    async fn ask(&mut self, by: &str, text: &str) -> Outcome<Asked> {
        let caller = self.sign_in(by).await?;
        let asked = Box::pin(self.site.ask(&caller, text.to_owned(), (true, false), Arc::default())).await?;
        if let Asked::Execution(view) = &asked {
            self.latest.insert(view.permit_id.clone(), view.execution_id.clone().into());
        }
        Ok(asked)
    }

    /// Signs with that meaning, or cancels if there is none.
    async fn decide(
        &mut self,
        Decision { permit, by, reason }: &Decision,
        meaning: Option<Meaning>,
    ) -> Outcome<()> {
        let (caller, id) = (self.sign_in(by).await?, self.latest.get(permit).cloned().unwrap_or_default());
        match meaning {
            Some(meaning) => {
                self.site.sign(&caller, id, credentials(by), meaning, reason.clone(), None).await
            }
            None => self.site.act(&caller, id, Act::Cancel).await,
        }
        .map(drop)
    }

    async fn sign_in(&mut self, user: &str) -> Outcome<Caller> {
        self.calls += 1;
        let token = Some(self.site.sign_in(credentials(user)).await?.token);
        self.site.caller(&Call {
            id: self.calls.to_string(),
            token,
            language: self.language,
            request: Request::Session,
        })
    }

    async fn wait(&self, time: Duration) -> Outcome<()> {
        tokio::time::sleep(time).await;
        Ok(())
    }

    async fn restart(&mut self) -> Outcome<()> {
        self.site.driver.stop().await;
        self.site =
            open(self.site.parts.store.clone(), self.site.parts.clock, &self.remote, &self.bundle).await?;
        Ok(())
    }

    /// Makes the tenant's time zone and accounts what an edit says that they are.
    async fn follow(&mut self, edited: &SiteFile) -> Outcome<()> {
        let tenant = self.site.driver.tenant();
        let (mut events, mut checked) =
            (Vec::new(), aval_engine::Tenant::new(tenant.profile.clone(), tenant.bundle));
        if edited.time_zone != tenant.profile.time_zone {
            events.push(Event::ProfileChanged {
                profile: Profile { time_zone: edited.time_zone, ..tenant.profile.clone() },
            });
        }
        for (user, person) in &edited.users {
            let account = account(user, person)?;
            checked.admit(&self.bundle, &account)?;
            checked.accounts.insert(account.user.clone(), account);
        }
        let removed = tenant.accounts.values().filter(|old| !checked.accounts.contains_key(&old.user));
        let wanted = removed
            .map(|old| Account { enabled: false, ..old.clone() })
            .chain(checked.accounts.values().cloned());
        let changed = wanted.filter(|account| tenant.accounts.get(&account.user) != Some(account));
        events.extend(changed.map(|account| Event::AccountChanged { account, by: None }));
        if events.is_empty() {
            return Ok(());
        }
        let now = self.site.parts.clock.now();
        self.site.parts.store.write(move |tx| tx.append(&Stream::Tenant, None, now, &events)).await?;
        self.restart().await
    }
}

async fn open(
    store: Store,
    clock: Clock,
    remote: &Arc<SimulatedSite>,
    bundle: &Arc<Bundle>,
) -> Outcome<Site> {
    let gateway = Arc::new(Gateway::new(remote.clone(), None, clock, 0));
    let parts = Parts { store, gateway, clock, agents: Arc::new(rule_agent_step) };
    Site::open(
        parts,
        &SigningKey::from_bytes(&SEED),
        Some(Arc::clone(bundle)),
        None,
        CancellationToken::new(),
    )
    .await
}

fn profile(site: &SiteFile) -> Profile {
    let key = PublicKey::of(&SigningKey::from_bytes(&SEED));
    Profile {
        id: site.tenant.as_str().into(),
        name: site.tenant.clone(),
        time_zone: site.time_zone,
        key,
        demo_until: None,
        simulated: true,
    }
}

pub(crate) fn credentials(user: &str) -> Credentials {
    Credentials { user: user.to_owned(), passphrase: user.to_owned().into() }
}

fn account(user: &str, person: &SiteUser) -> Outcome<Account> {
    let key = keys::derive(&RECIPE, &credentials(user).passphrase.0)?;
    Ok(with_key(user, person, (PublicKey::of(&key), RECIPE)))
}

/// The same person, with a key that `credentials` unlocks.
pub(crate) fn stand_in(real: &Account) -> Outcome<Account> {
    let person = SiteUser {
        name: real.name.clone(),
        roles: real.roles.clone(),
        employee_id: real.employee_id.clone(),
    };
    Ok(Account { enabled: real.enabled, ..account(real.user.as_str(), &person)? })
}
