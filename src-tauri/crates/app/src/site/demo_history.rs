//! The demo's past: jobs that are requested, released and worked through the real handlers, on a clock that is set back.

use std::collections::BTreeMap;
use std::sync::Arc;

use aval_engine::{Bundle, ExecutionState, Instant, Language, Meaning, rule_agent_step};
use aval_protocol::{Credentials, JobView};
use aval_register::{DEMO_PASSPHRASE, PastJob, Register, SiteFile, seed};
use aval_runtime::keys::SigningKey;
use aval_runtime::{Act, Clock, Gateway, Parts, Store};
use chrono::TimeDelta;
use serde_json::{Value, json};

use super::{Caller, Site};
use crate::problem::{Outcome, Problem};

const OFFICER: &str = "carla";
const SIGNERS: [&str; 2] = ["ana", "bruno"];
/// Those inside come out before a retest is due.
const LONGEST_STAY: TimeDelta = TimeDelta::minutes(30);

struct Past {
    store: Store,
    key: SigningKey,
    bundle: Arc<Bundle>,
    site: Arc<Site>,
    /// Each signer's, since deriving one is slow.
    keys: BTreeMap<String, SigningKey>,
    calls: u64,
}

/// Plays the jobs in turn. The store has the site's people and plant, and nothing later than the first job.
pub(crate) async fn play_history(
    store: &Store,
    key: &SigningKey,
    bundle: Arc<Bundle>,
    now: Instant,
) -> Outcome<()> {
    let jobs = PastJob::all().map_err(Problem::internal)?;
    let site = open(store, key, &bundle, now - PastJob::SITE_AGE).await?;
    let mut past =
        Past { store: store.clone(), key: key.clone(), bundle, site, keys: BTreeMap::new(), calls: 0 };
    for job in &jobs {
        Box::pin(past.play(job, now - TimeDelta::hours(job.hours_ago))).await?;
    }
    past.site.driver.stop().await;
    Ok(())
}

async fn open(store: &Store, key: &SigningKey, bundle: &Arc<Bundle>, at: Instant) -> Outcome<Arc<Site>> {
    let clock = Clock::starting_at(at);
    let gateway = Arc::new(Gateway::new(Arc::new(Register { store: store.clone(), clock }), None, clock, 0));
    let parts = Parts { store: store.clone(), gateway, clock, agents: Arc::new(rule_agent_step) };
    Ok(Arc::new(Site::open(parts, key, Some(Arc::clone(bundle)), None, Default::default()).await?))
}

impl Past {
    async fn go_to(&mut self, at: Instant) -> Outcome<()> {
        self.site.driver.stop().await;
        let at = at.max(self.site.parts.clock.now());
        self.site = open(&self.store, &self.key, &self.bundle, at).await?;
        Ok(())
    }

    fn officer(&mut self) -> Outcome<Caller> {
        let account = self.site.driver.tenant().accounts.get(OFFICER).cloned();
        self.calls += 1;
        let account = account.ok_or_else(|| Problem::internal("the demo lacks its officer"))?;
        Ok(Caller { account, language: Language::Portuguese, request: format!("history {}", self.calls) })
    }

    async fn seed(&self, records: SiteFile) -> Outcome<()> {
        let (description, now) = (Arc::clone(&self.bundle.description), self.site.parts.clock.now());
        Ok(self.store.write(move |tx| seed(tx, &description, now, &records)).await?)
    }

    async fn change(&mut self, change: Value) -> Outcome<()> {
        let (caller, change) = (self.officer()?, serde_json::from_value(change).map_err(Problem::internal)?);
        Box::pin(self.site.change(&caller, change, None, Vec::new())).await.map(drop)
    }

    async fn job(&self, id: &str) -> Outcome<JobView> {
        Box::pin(self.site.own_reads(Language::English).await?.job_view(id)).await
    }

    async fn release(&mut self, job: &PastJob) -> Outcome<()> {
        let caller = self.officer()?;
        let view = self.site.check(&caller, job.id.clone(), true, false).await?;
        let (id, mut state) = (view.execution_id.as_str(), view.state);
        for user in job.signers.iter().map(String::as_str).chain(SIGNERS) {
            if state != ExecutionState::WaitingApproval {
                break;
            }
            if !self.keys.contains_key(user) {
                let credentials =
                    Credentials { user: user.to_owned(), passphrase: DEMO_PASSPHRASE.to_owned().into() };
                self.keys.insert(user.to_owned(), self.site.authenticate(credentials).await?.1);
            }
            let key = Box::new(self.keys[user].clone());
            let act = Act::Sign { key, meaning: Meaning::Approve, reason: None, shown: None };
            state = self.site.driver.act(id.into(), user.into(), act, format!("{id} {user}")).await?.state();
        }
        Ok(())
    }

    /// Of each worker in turn, with these fields added.
    async fn for_workers(&mut self, view: &JobView, change: Value) -> Outcome<()> {
        for worker in view.crew.iter().filter(|it| it.is_worker) {
            let mut change = change.clone();
            (change["permitId"], change["employeeId"]) = (json!(view.permit.id), json!(worker.employee_id));
            self.change(change).await?;
        }
        Ok(())
    }

    async fn play(&mut self, job: &PastJob, requested_at: Instant) -> Outcome<()> {
        let (id, began) = (&job.id, requested_at + TimeDelta::minutes(job.waited));
        let part = |wanted: &dyn Fn(&str) -> bool| {
            job.records(&self.bundle.description, began, wanted).map_err(Problem::internal)
        };
        let is_late = |kind: &str| job.lacked.as_deref() == Some(kind);
        let (permit, rest) =
            (part(&|kind| kind == "permits")?, part(&|kind| kind != "permits" && !is_late(kind))?);
        let lacking = part(&is_late)?;
        self.go_to(requested_at).await?;
        self.seed(permit).await?;
        self.go_to(began).await?;
        self.seed(rest).await?;
        if job.lacked.is_some() {
            self.release(job).await?;
            self.seed(lacking).await?;
        }
        self.release(job).await?;

        let view = self.job(id).await?;
        let is_isolated = view.permit.isolation_points.as_ref().is_some_and(|points| !points.is_empty());
        let by = view.crew.last().map(|it| &it.employee_id);
        self.change(json!({ "type": "workPermit.accept", "id": id, "by": by })).await?;
        if is_isolated {
            self.for_workers(&view, json!({ "type": "lock.record", "on": true })).await?;
        }
        if view.is_entered {
            self.for_workers(&view, json!({ "type": "entry.record", "direction": "IN" })).await?;
        }
        match job.lasted {
            Some(minutes) => self.finish(job, &view, (began, began + TimeDelta::minutes(minutes))).await,
            None => Ok(()),
        }
    }

    async fn finish(
        &mut self,
        job: &PastJob,
        view: &JobView,
        (began, ended): (Instant, Instant),
    ) -> Outcome<()> {
        let id = &job.id;
        self.go_to(if view.is_entered { ended.min(began + LONGEST_STAY) } else { ended }).await?;
        if let Some((reading, usual)) = job.reading.clone().zip(view.gas_tests.first()) {
            let mut test = aval_protocol::GasTest { id: None, at: None, ..usual.clone() };
            test.more.extend(reading);
            self.change(json!({ "type": "gasTest.record", "test": test })).await?;
        }
        if view.is_entered {
            self.for_workers(view, json!({ "type": "entry.record", "direction": "OUT" })).await?;
            self.go_to(ended).await?;
        }
        if let Some(reason) = &job.stop {
            self.change(json!({ "type": "workPermit.suspend", "id": id, "reason": reason })).await?;
        }
        let alerts = self.site.watch(Language::Portuguese).await?;
        self.change(json!({ "type": "workPermit.handBack", "id": id, "complete": true })).await?;
        for alert in alerts {
            self.change(json!({ "type": "alert.acknowledge", "id": alert.id })).await?;
        }
        let view = self.job(id).await?;
        if view.crew.iter().any(|it| it.has_lock_on) {
            self.for_workers(&view, json!({ "type": "lock.record", "on": false })).await?;
        }
        if let Some(watch) = &view.fire_watch {
            self.go_to(watch.until + TimeDelta::minutes(2)).await?;
            let by = view.crew.iter().find(|it| it.is_fire_watch).map(|it| &it.employee_id);
            self.change(json!({ "type": "workPermit.inspect", "id": id, "by": by })).await?;
        }
        self.change(json!({ "type": "workPermit.close", "id": id })).await
    }
}
