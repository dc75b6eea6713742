//! Starting, signing, cancelling and showing executions.

use std::collections::{BTreeMap, BTreeSet};

use aval_engine::execution::Start;
use aval_engine::tenant::Refusal;
use aval_engine::{Account, Action, Execution, ExecutionId, ExecutionState, Language, Meaning, Phrase};
use aval_protocol::{Credentials, ErrorCode, ExecutionView, PermitStanding, Resumed, Tone};
use aval_register::{Kind, stored};
use aval_runtime::store::Stream;
use aval_runtime::{Act, DriverError, StoreError, keys};
use serde_json::json;

use super::judgement::SHOWN_FOR;
use super::reads::BRIEF_PATIENCE;
use super::verdicts::summary;
use super::{Caller, Site};
use crate::keeping::kept_by;
use crate::problem::{Outcome, Problem, unless_damaged};
use crate::views::{Past, Scene, person, text};
use crate::words::without_site;
use aval_engine::execution::World;
use aval_register::RELEASE_PLAN;

impl Site {
    pub async fn check(
        &self,
        caller: &Caller,
        permit: String,
        wait: bool,
        keep_signatures: bool,
    ) -> Outcome<ExecutionView> {
        if keep_signatures
            && self.bundle().await?.allows(&caller.account, Action::Check)
            && let Some((_, names)) = self.signed_check(&permit).await?
        {
            let phrase = Phrase::new("check.signed").with("permit", permit).with("names", names);
            return Err(Problem { code: ErrorCode::Signed, phrase });
        }
        let (plan, input, by) =
            (RELEASE_PLAN.to_owned(), json!({ "permit": permit }), caller.account.user.clone());
        self.begin(caller, Start { plan, input, by, asked: None, started_from: None }, wait).await
    }

    /// The permit's waiting check, with the names of those who have signed it, if anyone has.
    pub(super) async fn signed_check(&self, permit: &str) -> Outcome<Option<(ExecutionId, Vec<String>)>> {
        Ok(self.waiting_checks(Some(permit)).await?.into_values().find(|(_, names)| !names.is_empty()))
    }

    /// By permit, each check that has come to a round of signatures and not ended, with the names of those who have signed it.
    pub(super) async fn waiting_checks(
        &self,
        only: Option<&str>,
    ) -> Outcome<BTreeMap<String, (ExecutionId, Vec<String>)>> {
        let (only, tenant) = (only.map(str::to_owned), self.driver.tenant());
        let read = self.parts.store.reader().read(move |db| {
            let (mut live, mut waiting) = (db.live_executions()?, BTreeMap::new());
            live.retain(|it| it.plan == RELEASE_PLAN && only.as_ref().is_none_or(|only| it.subject == *only));
            for row in live {
                let Some((it, _)) = db.execution(&row.id)? else { continue };
                let Some(round) = it.round.as_ref().filter(|_| it.ending().is_none()) else { continue };
                let signers =
                    BTreeSet::from_iter(it.voters().chain(round.resolution.iter().map(|it| it.user())));
                let names = signers.into_iter().map(|user| person(&tenant, user).name).collect();
                waiting.insert(row.subject, (row.id, names));
            }
            Ok(waiting)
        });
        Ok(read.await?)
    }

    pub(super) async fn begin(&self, caller: &Caller, start: Start, wait: bool) -> Outcome<ExecutionView> {
        let id = self.execution_id(&caller.request, &start);
        self.shown_to(caller, self.driver.begin(id, start, wait).await?).await
    }

    /// The id is derived from the request, so that a repeat of the request finds the execution that it started.
    pub(super) fn execution_id(&self, request: &str, start: &Start) -> ExecutionId {
        let digest = keys::mac(
            &self.tokens.0,
            format!("execution:{request}:{}:{}", start.plan, start.input).as_bytes(),
        );
        format!("EX-{}", hex::encode_upper(&digest[..8])).into()
    }

    pub async fn show(&self, caller: &Caller, id: ExecutionId) -> Outcome<ExecutionView> {
        let read = async {
            let Some(execution) = self.load(&id).await? else { return Ok(None) };
            self.view(&execution, None, caller.language).await.map(|view| Some((execution, view)))
        };
        let found = self.common.views.get(&self.driver, (id.clone(), caller.language), read).await?;
        let Some((execution, view)) = &*found else {
            return Err(self.refuse(caller, Action::Read, id.as_str(), Refusal::NotFound).await);
        };
        self.require(caller, Action::Read, id.as_str()).await?;
        let (tenant, bundle) = (self.driver.tenant(), self.driver.bundle(execution.origin.bundle).await?);
        let unlinked = self.unlinked(execution).await?;
        let scene = Scene::new(execution, &tenant, &bundle, self.parts.clock.now(), caller.language)
            .with_unlinked(unlinked);
        let view = ExecutionView { actions: scene.actions(&caller.account), ..view.clone() };
        self.as_it_stands(execution, view, caller.language).await
    }

    /// Adds how the permit stands now, so that a past verdict never stands in for it.
    async fn as_it_stands(
        &self,
        it: &Execution,
        mut view: ExecutionView,
        language: Language,
    ) -> Outcome<ExecutionView> {
        if self.driver.tenant().profile.simulated || it.terms().is_none() {
            return Ok(view);
        }
        let own = self.own_reads(language).await?;
        view.now = match Box::pin(own.judge(Some(BRIEF_PATIENCE), SHOWN_FOR).await?.execution(it)).await {
            Err(problem @ Problem { code: ErrorCode::StorageFailed, .. }) => {
                let (headline, problems) =
                    (own.speech().word("now.unknown"), vec![problem.told(&own.speech()).message]);
                Some(PermitStanding { clear: false, headline, problems, tone: Tone::Unknown, at: own.now })
            }
            judged => judged?.filter(|now| !now.clear),
        };
        if let Some(now) = view.now.as_ref().filter(|_| it.ending().is_none()) {
            (view.headline, view.summary, view.tone) =
                (now.headline.clone(), summary(now, &own.speech()), now.tone);
            // A source that is only slow may yet answer the last check, which waits longer for it.
            if now.tone != Tone::Unknown {
                (view.actions.approve, view.actions.resolve) = (false, false);
                view.actions.check_again = view.actions.cancel;
            }
        }
        Ok(view)
    }

    pub async fn sign(
        &self,
        caller: &Caller,
        id: ExecutionId,
        signer: Credentials,
        meaning: Meaning,
        reason: Option<String>,
        shown: Option<String>,
    ) -> Outcome<ExecutionView> {
        let (signer, key) = self.authenticate(signer).await?;
        if signer.user != caller.account.user {
            // The answer goes to whoever is signed in on that screen, so they must be allowed to read it.
            self.require(caller, Action::Read, id.as_str()).await?;
        }
        if meaning != Meaning::Reject {
            self.require_linked(caller, &id, &signer, meaning).await?;
        }
        let reason = reason.map(|reason| reason.trim().to_owned()).filter(|reason| !reason.is_empty());
        let request = format!("{}:{meaning:?}:{}", caller.request, signer.user);
        let act = Act::Sign { key: Box::new(key), meaning, reason, shown };
        let it = match self.driver.act(id.clone(), signer.user, act, request.clone()).await {
            Err(DriverError::Store(error)) => return self.after_fault(caller, &id, &request, &error).await,
            acted => acted?,
        };
        if it.state() == ExecutionState::Completed {
            Box::pin(self.watch_after_release(&it.origin.subject, caller.language)).await;
        }
        let view = self.view(&it, Some(&caller.account), caller.language).await?;
        if it.ending().is_some() { Ok(view) } else { self.as_it_stands(&it, view, caller.language).await }
    }

    /// A signer who is not on file cannot be told from the crew. Any refusal that comes before that is the engine's.
    async fn require_linked(
        &self,
        caller: &Caller,
        id: &ExecutionId,
        signer: &Account,
        meaning: Meaning,
    ) -> Outcome<()> {
        if self.bundle().await?.is_outdated() {
            return Ok(());
        }
        let why = match self.is_on_file(signer).await? {
            Some(true) => return Ok(()),
            Some(false) => Problem::unlinked(),
            None => Problem::not_apart("no.linkUnknown"),
        };
        let Some(it) = self.load(id).await?.filter(|it| it.terms().is_some() || it.round.is_none()) else {
            return Ok(());
        };
        let (tenant, bundle) = (self.driver.tenant(), self.driver.bundle(it.origin.bundle).await?);
        let world = World {
            now: self.parts.clock.now(),
            tenant: &tenant,
            bundle: &bundle,
            holders: &Default::default(),
        };
        let signing = Caller { account: signer.clone(), ..caller.clone() };
        match it.may_sign(world, &signer.user, meaning) {
            Err(refusal @ (Refusal::NotPermitted | Refusal::NotWaiting)) => {
                Err(self.refuse(&signing, meaning.into(), id.as_str(), refusal).await)
            }
            _ => Err(self.refuse_as_not_apart(&signing, meaning.into(), id.as_str(), why).await),
        }
    }

    pub async fn act(&self, caller: &Caller, id: ExecutionId, act: Act) -> Outcome<ExecutionView> {
        match self.driver.act(id.clone(), caller.account.user.clone(), act, caller.request.clone()).await {
            Err(DriverError::Store(error)) => self.after_fault(caller, &id, &caller.request, &error).await,
            acted => self.shown_to(caller, acted?).await,
        }
    }

    /// The store failed while a request was acted on. If the request is in the journal, it will be carried through once
    /// the store works again. So only the journal can say what the person must be told.
    async fn after_fault(
        &self,
        caller: &Caller,
        id: &ExecutionId,
        request: &str,
        error: &StoreError,
    ) -> Outcome<ExecutionView> {
        let Problem { code, phrase: why } = error.into();
        let told = |code: &str| Phrase::new(code).with("why", &why);
        match self.load(id).await {
            Ok(Some(it)) if it.requests.contains(request) => {
                let view = self.shown_to(caller, it).await;
                let view = view
                    .map_err(|_| Problem { code: ErrorCode::Unreachable, phrase: told("fault.recorded") })?;
                let is_unfinished = view.state == ExecutionState::Running;
                let summary = if is_unfinished {
                    without_site(caller.language).say(&told("fault.recorded"))
                } else {
                    view.summary.clone()
                };
                Ok(ExecutionView {
                    summary,
                    tone: if is_unfinished { Tone::Unknown } else { view.tone },
                    ..view
                })
            }
            Ok(_) => Err(Problem { code, phrase: told("fault.notRecorded") }),
            Err(_) if error.is_damage() => Err(Problem { code, phrase: why }),
            Err(_) => Err(Problem { code: ErrorCode::Unreachable, phrase: told("fault.unknown") }),
        }
    }

    /// Waits for the work that opening the site resumed, and reads back every unverified mutation. It reports
    /// only the state of each execution.
    pub async fn resume(&self, request: String) -> Outcome<Vec<Resumed>> {
        self.driver.settle().await?;
        let mut ids = BTreeSet::from_iter(self.driver.read_back_all(request).await?);
        ids.extend(self.driver.interrupted().iter().cloned());
        self.driver.settle().await?;
        let mut resumed = Vec::new();
        for id in ids {
            resumed.extend(self.load(&id).await?.map(|execution| Resumed {
                execution_id: id.to_string(),
                state: execution.state(),
                reason: execution.ending().and_then(|ending| ending.reason.clone()),
                permit_id: execution.origin.subject,
            }));
        }
        Ok(resumed)
    }

    pub(crate) async fn load(&self, id: &ExecutionId) -> Outcome<Option<Execution>> {
        let id = id.clone();
        Ok(self.parts.store.reader().read(move |db| db.execution(&id)).await?.map(|(execution, _)| execution))
    }

    async fn shown_to(&self, caller: &Caller, execution: Execution) -> Outcome<ExecutionView> {
        self.view(&execution, Some(&caller.account), caller.language).await
    }

    pub(crate) async fn view(
        &self,
        execution: &Execution,
        viewer: Option<&Account>,
        language: Language,
    ) -> Outcome<ExecutionView> {
        let origin = execution.origin.clone();
        let requester =
            execution.checks.last().and_then(|check| text(&execution.subject_of(check)?["requestedBy"]));
        let requester = requester.filter(|_| kept_by(&self.driver.tenant(), "employee").is_none());
        let read = self.parts.store.reader().read(move |db| {
            Ok((
                unless_damaged(requester.map(|id| stored(db, Kind::Employees, &id)).transpose())?.flatten(),
                db.outline(&Stream::Execution(origin.id.clone()))?.into_events(),
                unless_damaged(Past::earlier_rejections(db, &origin))?,
            ))
        });
        let (requester, events, earlier) = read.await?;
        let past = Past { events, rejections: execution.rejection.iter().cloned().chain(earlier).collect() };
        let (tenant, bundle) = (self.driver.tenant(), self.driver.bundle(execution.origin.bundle).await?);
        let unlinked = self.unlinked(execution).await?;
        Ok(Scene::new(execution, &tenant, &bundle, self.parts.clock.now(), language)
            .with_unlinked(unlinked)
            .knowing(requester.as_ref())
            .view(viewer, &past))
    }
}
