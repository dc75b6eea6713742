//! A site with its own register on a virtual clock. People record, sign and accept through the handlers that a live
//! site uses.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use aval_app::{Caller, Outcome, Site};
use aval_engine::{Execution, ExecutionId, ExecutionState, Instant, Language, Meaning, rule_agent_step};
use aval_protocol::{Changed, Credentials, ErrorCode, JobView};
use aval_register::{DEMO_PASSPHRASE, Register, SiteFile};
use aval_runtime::{Clock, Gateway, Parts, Store};
use aval_test_support::demo::{installation_key, new_tenant_at};
use aval_test_support::{NOW, SHIPPED, site};
use chrono::TimeDelta;
use serde_json::{Value, json};

pub struct Shift {
    pub site: Arc<Site>,
    requests: AtomicU64,
    /// Each with its permit, oldest first.
    checks: Mutex<Vec<(String, ExecutionId)>>,
}

/// The sample site, with a second tank on the first one's inlet. EMP-103 and EMP-105 are workers on both permits, WP-1002
/// and WP-1007. EMP-109 and EMP-110 are on neither, and may enter a space or watch for fire.
pub fn two_tanks() -> Value {
    let mut site = site();
    let mut copy = |kind: &str, from: &str, to: &str, changes: Value| {
        let mut record = site[kind][from].clone();
        json_patch::merge(&mut record, &changes);
        site[kind][to] = record;
    };
    let crew = |attendant: &str| {
        let all = [
            ("EMP-103", "WORKER"),
            ("EMP-105", "WORKER"),
            (attendant, "ATTENDANT"),
            ("EMP-101", "SUPERVISOR"),
        ];
        Vec::from_iter(all.map(|(id, role)| json!({ "employeeId": id, "role": role })))
    };
    let (points, second) = (["TQ-12-IN", "TQ-13-OUT"], json!({ "permitId": "WP-1007" }));
    copy("permits", "WP-1002", "WP-1002", json!({ "crew": crew("EMP-102") }));
    let permit = json!({ "assetIds": ["TQ-13"], "isolationPoints": points, "crew": crew("EMP-104") });
    copy("permits", "WP-1002", "WP-1007", permit);
    copy("assets", "TQ-12", "TQ-13", json!({ "isolationPoints": points, "spaceNumber": "EC-02" }));
    copy("isolations", "I-2", "I-6", json!({ "permitId": "WP-1007", "point": "TQ-13-OUT" }));
    for (kind, from, to) in [
        ("isolations", "I-1", "I-5"),
        ("riskAnalyses", "AR-1002", "AR-1007"),
        ("checklists", "CK-1002", "CK-1007"),
        ("gasTests", "G-1", "G-71"),
        ("gasTests", "G-2", "G-72"),
    ] {
        copy(kind, from, to, second.clone());
    }
    for (id, name) in [("EMP-109", "Nina Prado"), ("EMP-110", "Caio Lopes")] {
        copy("employees", "EMP-103", id, json!({ "name": name }));
        copy("exams", "ASO-103", &format!("ASO-{id}"), json!({ "employeeId": id }));
        copy("trainings", "T-7", &format!("T-FIRE-{id}"), json!({ "employeeId": id }));
    }
    for id in ["EMP-104", "EMP-105", "EMP-109", "EMP-110"] {
        copy("trainings", "T-5", &format!("T-{id}"), json!({ "employeeId": id }));
    }
    site
}

fn credentials(user: &str) -> Credentials {
    Credentials { user: user.to_owned(), passphrase: DEMO_PASSPHRASE.to_owned().into() }
}

async fn open(parts: Parts) -> Arc<Site> {
    let (key, bundle) = (installation_key(), Some(Arc::clone(&SHIPPED)));
    Arc::new(Site::open(parts, &key, bundle, None, Default::default()).await.unwrap())
}

impl Shift {
    /// Its test must pause Tokio's clock.
    pub async fn on(site: Value, seed: u64) -> Self {
        let (store, clock) =
            (Store::in_memory(installation_key()).unwrap(), Clock::starting_at(NOW.parse().unwrap()));
        new_tenant_at(&store, "shift", Arc::clone(&SHIPPED), SiteFile::read(site).unwrap(), clock.now())
            .await;
        let gateway =
            Arc::new(Gateway::new(Arc::new(Register { store: store.clone(), clock }), None, clock, seed));
        let parts = Parts { store, gateway, clock, agents: Arc::new(rule_agent_step) };
        Self { site: open(parts).await, requests: AtomicU64::new(0), checks: Mutex::default() }
    }

    pub async fn restart(&mut self) {
        self.site.driver.stop().await;
        self.site = open(self.site.parts.clone()).await;
    }

    pub fn store(&self) -> &Store {
        &self.site.parts.store
    }

    pub fn minutes_ago(&self, minutes: i64) -> Instant {
        self.site.parts.clock.now() - TimeDelta::minutes(minutes)
    }

    /// Lets time pass, and has the watch look.
    pub async fn wait(&self, minutes: u64) {
        tokio::time::sleep(Duration::from_secs(60 * minutes)).await;
        self.site.watch(Language::English).await.unwrap();
    }

    pub fn caller(&self, user: &str) -> Caller {
        let request = self.requests.fetch_add(1, Ordering::Relaxed).to_string();
        let account = self.site.driver.tenant().accounts[user].clone();
        Caller { account, language: Language::English, request }
    }

    pub async fn send(&self, user: &str, change: Value, signers: &[&str]) -> Outcome<Changed> {
        let (change, signers) =
            (serde_json::from_value(change).unwrap(), signers.iter().copied().map(credentials));
        Box::pin(self.site.change(&self.caller(user), change, None, signers.collect())).await
    }

    /// Whether it was made. It may be refused for what the records say, and for nothing else.
    pub async fn tries(&self, user: &str, change: Value) -> bool {
        let refusal = self.send(user, change, &[]).await.err();
        let code = refusal.as_ref().map(|problem| problem.code);
        assert!(
            matches!(code, None | Some(ErrorCode::Refused | ErrorCode::SegregationOfDuties)),
            "{refusal:?}"
        );
        refusal.is_none()
    }

    /// A sound one, with these readings changed.
    pub fn gas_test(&self, permit: &str, point: &Value, readings: &Value, minutes_ago: i64) -> Value {
        let mut test = json!({
            "permitId": permit, "point": point, "at": self.minutes_ago(minutes_ago), "o2": 20.9, "lel": 0, "h2s": 0,
            "co": 0, "testedBy": "EMP-101", "detectorId": "DG-01", "bumpTestedOn": NOW[..10],
        });
        json_patch::merge(&mut test, readings);
        json!({ "type": "gasTest.record", "test": test })
    }

    pub async fn job(&self, permit: &str) -> JobView {
        Box::pin(self.site.reads(&self.caller("ana")).await.unwrap().job(permit.to_owned())).await.unwrap()
    }

    /// Retests each point, and answers the checklist anew.
    pub async fn refresh(&self, permit: &str) {
        tokio::time::sleep(Duration::from_secs(1)).await;
        let own = self.job(permit).await.permit;
        for point in own.gas_points.iter().flatten() {
            self.tries("carla", self.gas_test(permit, &json!(point), &json!({}), 0)).await;
        }
        let items = SHIPPED.description.items_for(&own.work.unwrap());
        let answers = BTreeMap::from_iter(items.iter().map(|item| (&item.id, "YES")));
        let checklist = json!({ "permitId": permit, "answers": answers });
        self.tries("carla", json!({ "type": "checklist.save", "checklist": checklist })).await;
    }

    pub fn checks(&self) -> Vec<ExecutionId> {
        self.checks.lock().unwrap().iter().map(|(_, id)| id.clone()).collect()
    }

    pub async fn latest_check(&self, permit: &str) -> Option<Execution> {
        let (_, id) = self.checks.lock().unwrap().iter().rfind(|(own, _)| own == permit)?.clone();
        self.store().reader().read(move |db| db.execution(&id)).await.unwrap().map(|(it, _)| it)
    }

    pub async fn under_way(&self, permit: &str) -> Option<Execution> {
        self.latest_check(permit).await.filter(|it| it.ending().is_none())
    }

    /// The next step towards a release: a check, a resolution or a signature.
    pub async fn advance(&self, permit: &str) {
        let caller = self.caller("ana");
        let Some(it) = self.under_way(permit).await else {
            let view = self.site.check(&caller, permit.to_owned(), true, false).await;
            let check = view.ok().map(|view| (permit.to_owned(), view.execution_id.into()));
            return self.checks.lock().unwrap().extend(check);
        };
        let user = if it.voters().any(|user| user.as_str() == "ana") { "bruno" } else { "ana" };
        let meaning =
            if it.state() == ExecutionState::WaitingReview { Meaning::Resolve } else { Meaning::Approve };
        let reason = Some("Seen".to_owned());
        self.site.sign(&caller, it.origin.id, credentials(user), meaning, reason, None).await.unwrap();
        self.site.driver.settle().await.unwrap();
    }

    /// Checks it, and signs for as long as that is asked.
    pub async fn sign_through(&self, permit: &str) {
        self.advance(permit).await;
        while self.under_way(permit).await.is_some() {
            self.advance(permit).await;
        }
    }
}
