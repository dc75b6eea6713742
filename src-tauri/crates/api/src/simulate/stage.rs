//! A site in memory, and the steps played on it through the API.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use aval_engine::tenant::{Event, KeyRecipe, Profile};
use aval_engine::{Account, Bundle, ExecutionId, Meaning, PublicKey, rule_agent_step};
use aval_register::{SimulatedSite, SiteFile, SiteUser};
use aval_runtime::keys::{self, SigningKey};
use aval_runtime::store::Stream;
use aval_runtime::{Clock, Gateway, Parts, Store};
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::expectation::Expectation;
use super::scenario::{Action, Decision, Scenario, Step};
use super::{StepReport, invalid};
use crate::problem::{Outcome, Problem};
use crate::protocol::{ApiError, Call, Credentials, ErrorCode, ExecutionView, Language, Request, Response};
use crate::site::{Founding, Site, with_key};

/// Nothing simulated is kept or secret, so keys are fixed and cheap, and every run is the same.
pub(crate) const SEED: [u8; 32] = [0; 32];
const RECIPE: KeyRecipe = KeyRecipe { salt: [0; 16], memory_kib: 8, passes: 1 };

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
        let found = async {
            let (store, clock) =
                (Store::in_memory(SigningKey::from_bytes(&SEED))?, Clock::starting_at(scenario.now));
            let accounts = scenario
                .site
                .users
                .iter()
                .map(|(user, person)| account(user, person))
                .collect::<Outcome<_>>()?;
            Founding::new(profile(&scenario.site), Arc::clone(bundle), accounts)?
                .write(&store, scenario.now)
                .await?;
            open(store, clock, &remote, bundle).await
        };
        let site = found.await.map_err(|problem| problem.told(language))?;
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
        let told = move |problem: Problem| problem.told(language);
        let asked;
        let (permit, outcome) = match &step.action {
            Action::Check { permit, by } => (
                Some(permit),
                self.begin(by, Request::Check { permit: permit.clone(), wait: true }).await.map(drop),
            ),
            Action::Ask { text, by } => {
                asked = self
                    .begin(by, Request::Ask { text: text.clone(), wait: true })
                    .await
                    .map_err(|problem| problem.code);
                (asked.as_ref().ok(), asked.as_ref().map(drop).map_err(|code| Problem::from(*code)))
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
                    .edit(&Value::Object(patch.clone()))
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
        let permit =
            self.last_permit.as_ref().filter(|_| permit.is_some() || expectation.is_about_execution());
        let mut report = StepReport {
            step: step.summary.clone(),
            execution: None,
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

    /// Returns what the execution is about.
    async fn begin(&mut self, by: &str, request: Request) -> Outcome<String> {
        let view =
            Box::<ExecutionView>::try_from(self.call_as(by, request).await?).map_err(Problem::internal)?;
        self.latest.insert(view.permit_id.clone(), view.execution_id.into());
        Ok(view.permit_id)
    }

    /// Signs with that meaning, or with none cancels.
    async fn decide(
        &mut self,
        Decision { permit, by, reason }: &Decision,
        meaning: Option<Meaning>,
    ) -> Outcome<()> {
        let execution = self.latest.get(permit).map(ToString::to_string).unwrap_or_default();
        let request = match meaning {
            Some(meaning) => Request::Sign {
                execution,
                meaning,
                reason: reason.clone(),
                binding: None,
                signer: credentials(by),
            },
            None => Request::Cancel { execution },
        };
        self.call_as(by, request).await.map(drop)
    }

    async fn call_as(&mut self, user: &str, request: Request) -> Outcome<Response> {
        self.calls += 1;
        let call =
            |token, request| Call { id: self.calls.to_string(), token, language: self.language, request };
        match self
            .site
            .answer(call(None, Request::SignIn { tenant: None, credentials: credentials(user) }))
            .await?
        {
            Response::Session(session) => self.site.answer(call(Some(session.token), request)).await,
            other => Ok(other),
        }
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
