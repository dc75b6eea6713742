//! Invariants 9 to 11: late results, bounds and budgets, pinning and revocation.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use async_trait::async_trait;
use aval_engine::execution::{Event, Input, World};
use aval_engine::{Bundle, ExecutionState, Grant, Source, Step, TaskStatus, rule_agent_step, tenant};
use aval_protocol::Language;
use aval_register::{FaultKind, SimulatedSite};
use aval_runtime::{Act, Connector, Driver, Fault, Order, Reply, Store};
use aval_test_support::rig::{Rig, release, sample_site};
use aval_test_support::team::{steps, team};
use aval_test_support::{SHIPPED, act, edited_bundle, fault, load, play, play_with, state};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::governance::checked;

#[tokio::test(start_paused = true)]
async fn i9_a_mutation_happens_once_is_believed_only_when_read_back_and_a_late_result_changes_nothing() {
    let rig = Rig::with_agents(rule_agent_step).await;
    rig.check("WP-1004").await;
    let mut execution = rig.approve("WP-1004", "ana").await.unwrap();
    let (before, tenant) = (execution.clone(), rig.driver.tenant());
    let world =
        World { now: rig.parts.clock.now(), tenant: &tenant, bundle: &SHIPPED, holders: &Default::default() };
    let answers = before
        .calls
        .iter()
        .map(|call| Input::Answered { id: call.id, evidence: call.evidence.clone().unwrap() });
    let steps = before.tasks.keys().map(|task| Input::Stepped {
        task: task.clone(),
        attempt: 0,
        step: Step::Fail("LATE".to_owned()),
    });
    for input in answers.chain(steps).chain([
        Input::Tick,
        Input::Recovered,
        Input::Superseded { reason: "SUPERSEDED" },
        Input::Replied { question: 1, step: Step::Fail("LATE".to_owned()) },
    ]) {
        assert_eq!(execution.decide(input, world), Ok(Vec::new()));
    }
    assert!(execution == before && execution.state() == ExecutionState::Completed);

    let approve = |kind, expect| {
        json!([
            act("check", "WP-1004", "ana", json!({})),
            fault("workPermit.release", kind, None),
            act("approve", "WP-1004", "ana", expect)
        ])
    };
    tokio::task::spawn_blocking(move || {
        play(approve("lostReply", json!({ "state": "COMPLETED", "releases": 1 })));
        play(approve("noEffect", json!({ "state": "UNVERIFIED", "releases": 0 })));
    })
    .await
    .unwrap();
}

#[test]
fn i10_every_limit_ends_the_execution() {
    let plan = "plans/release.toml";
    for (old, new, reason) in [
        ("maxTasks = 32", "maxTasks = 6", "TOO_MANY_TASKS"),
        ("maxAgents = 16", "maxAgents = 6", "TOO_MANY_AGENTS"),
        ("maxCalls = 2000", "maxCalls = 11", "TOO_MANY_CALLS"),
        ("maxCapabilities = 24", "maxCapabilities = 8", "TOO_MANY_CAPABILITIES"),
        ("maxResources = 1000", "maxResources = 1", "TOO_MANY_RESOURCES"),
    ] {
        checked(&edited_bundle(&[(plan, old, new)]), json!({ "state": "FAILED", "reason": reason }));
    }
    let shows =
        |says: &str| format!("[[effect]]\ncapability = \"screen.show\"\nargs = \"{{'says': {says}}}\"");
    checked(
        &team(&[("a", &shows("''"))], &steps(&["a"]), &[(plan, "maxMutations = 8", "maxMutations = 0")]),
        json!({ "reason": "TOO_MANY_MUTATIONS" }),
    );
    checked(
        &team(
            &[("a", &shows(&format!("[1, 2, 3, 4, 5, 6, 7, 8, 9, 10].map(n, '{}')", "x".repeat(1700))))],
            &steps(&["a"]),
            &[],
        ),
        json!({ "reason": "PAYLOAD_TOO_LARGE" }),
    );

    let slow = json!([
        fault("exam.search", "error", Some(2)),
        fault("area.search", "timeout", None),
        act("check", "WP-1004", "ana", state("BLOCKED"))
    ]);
    let narrow = edited_bundle(&[
        (plan, "maxSeconds = 120", "maxSeconds = 3"),
        (plan, "concurrentAgents = 8", "concurrentAgents = 1"),
    ]);
    let view = play_with(Some(narrow.path()), Language::English, slow).steps.remove(2).execution.unwrap();
    let task = |id: &str| view.tasks.iter().find(|task| task.task_id == id).unwrap();
    assert_eq!(
        ((view.ended_at.unwrap() - view.started_at).num_seconds(), task("1/risk").started_at),
        (3, task("1/employee").ended_at)
    );
}

fn priced(cost: &str) -> (&'static str, &'static str, String) {
    ("capabilities.toml", "[\"exam.search\"]", format!("[\"exam.search\"]\ncost = {cost}"))
}

#[test]
fn i10_a_budget_is_for_the_whole_execution_and_outlasts_a_restart() {
    for (cost, reason) in
        [("{ micros = 200000 }", "COST_BUDGET_EXHAUSTED"), ("{ llmCalls = 2 }", "LLM_CALL_BUDGET_EXHAUSTED")]
    {
        let (file, old, new) = priced(cost);
        let steps = json!([act("check", "WP-1001", "ana", state("WAITING_APPROVAL")), { "do": "restart" }, act("approve", "WP-1001", "ana", json!({ "reason": reason, "releases": 0 }))]);
        play_with(Some(edited_bundle(&[(file, old, &new)]).path()), Language::English, steps);
    }
    let (file, old, new) = priced("{ micros = 7 }");
    checked(
        &edited_bundle(&[
            (file, old, &new),
            ("agents/employee.toml", "subjects =", "budget = { micros = 6 }\nsubjects ="),
        ]),
        json!({ "reason": "COST_BUDGET_EXHAUSTED" }),
    );
    let hourly = edited_bundle(&[
        (file, old, &new),
        ("bundle.toml", "costMicrosPerHour = 100000000", "costMicrosPerHour = 10"),
    ]);
    let check = |expected| act("check", "WP-1004", "ana", state(expected));
    play_with(
        Some(hourly.path()),
        Language::English,
        json!([check("WAITING_APPROVAL"), check("BLOCKED"), { "do": "wait", "minutes": 30 }, check("WAITING_APPROVAL")]),
    );
}

/// Counts what it is asked to spend, and fails unless the journal on disk has already reserved it.
struct Metered {
    site: SimulatedSite,
    store: Store,
    spent: Arc<AtomicU64>,
    overdrawn: Arc<AtomicU64>,
}

#[async_trait]
impl Connector for Metered {
    fn source(&self) -> Source {
        self.site.source()
    }

    async fn call(&self, bundle: &Bundle, grant: &Grant, order: &Order) -> Result<Reply, Fault> {
        let cost = bundle.capabilities[&grant.query().capability].cost.micros;
        let spent = self.spent.fetch_add(cost, Ordering::Relaxed) + cost;
        let reserved = self
            .store
            .reader()
            .read(|db| db.execution(&"X".into()))
            .await
            .unwrap()
            .map_or(0, |(execution, _)| execution.spent.micros);
        self.overdrawn.fetch_max(spent.saturating_sub(reserved), Ordering::Relaxed);
        tokio::time::sleep(Duration::from_millis(100)).await;
        self.site.call(bundle, grant, order).await
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn i10_parallel_spending_is_reserved_first_and_never_passes_the_budget(
        costs in proptest::array::uniform4(0..100_u64), budget in 0..2500_u64, crashes in proptest::collection::vec(0..300_u64, 0..3),
    ) {
        let mut bundle = Bundle::load(&SHIPPED.files).unwrap();
        for (capability, cost) in ["exam.search", "employee.get", "area.search", "workPermit.get"].into_iter().zip(costs) {
            bundle.capabilities.get_mut(capability).unwrap().cost.micros = cost;
        }
        bundle.plans.get_mut("workPermit.release").unwrap().budget.micros = budget;
        let (bundle, spent, overdrawn) = (Arc::new(bundle), Arc::<AtomicU64>::default(), Arc::<AtomicU64>::default());
        let execution = tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap().block_on(async {
            let meter = |store: &Store| Metered { site: SimulatedSite::new(sample_site()), store: store.clone(), spent: spent.clone(), overdrawn: overdrawn.clone() };
            let mut rig = Rig::start(&bundle, Arc::new(rule_agent_step), |store, _| Arc::new(meter(store))).await;
            rig.driver.begin("X".into(), release("WP-1001", "ana"), false).await.unwrap();
            for after_ms in &crashes {
                tokio::time::sleep(Duration::from_millis(*after_ms)).await;
                rig.driver.stop().await;
                rig.driver = Driver::start(rig.parts.clone(), Some(bundle.clone())).await.unwrap();
            }
            rig.driver.begin("X".into(), release("WP-1001", "ana"), true).await.unwrap()
        });
        let one_check = 3 * costs[0] + 6 * costs[1] + 2 * costs[2] + costs[3];
        prop_assert!(overdrawn.load(Ordering::Relaxed) == 0 && spent.load(Ordering::Relaxed) <= execution.spent.micros && execution.spent.micros <= budget);
        match execution.ending() {
            None => prop_assert!(execution.spent.micros >= one_check),
            Some(ending) => prop_assert!(ending.reason.as_deref() == Some("COST_BUDGET_EXHAUSTED") && one_check * (crashes.len() as u64 + 1) > budget),
        }
    }
}

#[tokio::test(start_paused = true)]
async fn i11_versions_are_pinned_and_a_revocation_applies_at_once() {
    let mut rig = Rig::with_agents(rule_agent_step).await;
    rig.check("WP-1004").await;
    rig.check("WP-1005").await;
    // The process comes back with a stricter bundle built in.
    let newer = edited_bundle(&[
        ("settings.toml", "shiftHours = 12", "shiftHours = 1"),
        ("agents/risk.toml", "version = \"2.0.0\"", "version = \"3.0.0\""),
    ]);
    rig.driver.stop().await;
    rig.driver = Driver::start(rig.parts.clone(), Some(load(newer.path()))).await.unwrap();
    let pinned = rig.approve("WP-1004", "ana").await.unwrap();
    assert_eq!(
        (pinned.state(), pinned.tasks["2/risk"].spec.agent_version.as_str()),
        (ExecutionState::Completed, "2.0.0")
    );

    let disable = tenant::Input::DisableAgent {
        agent: "agent.risk".into(),
        reason: Some("A wrong limit".to_owned()),
        by: "edu".into(),
    };
    rig.driver.administer(disable).await.unwrap();
    let stopped = rig.approve("WP-1005", "ana").await.unwrap();
    assert_eq!(
        (stopped.state(), stopped.tasks["2/risk"].failure.as_deref(), stopped.tasks["2/risk"].calls.len()),
        (ExecutionState::Blocked, Some("DISABLED"), 0)
    );
}

#[tokio::test(start_paused = true)]
async fn i11_revoking_a_delegation_revokes_its_descendants() {
    let reader = "[[read]]\nname = \"r\"\ncapability = \"employee.search\"\nfields = []";
    let reach = "resources = \"['employees']\"";
    let parent = format!("delegatesTo = [\"agent.b\"]\n{}{reach}", steps(&["b"]));
    let bundle = team(
        &[("a", &parent), ("b", reader)],
        &(steps(&["a"]) + reach),
        &[("plans/release.toml", "theCrew() + [", "theCrew() + ['employees', ")],
    );
    let site = Arc::new(SimulatedSite::new(sample_site()));
    site.inject("employee.search".into(), FaultKind::Timeout, None);
    let rig = Rig::start(&load(bundle.path()), Arc::new(rule_agent_step), |_, _| site).await;
    rig.driver.begin("X".into(), release("WP-1004", "ana"), false).await.unwrap();
    tokio::time::sleep(Duration::from_secs(1)).await;
    let revoke = async |by: &str| {
        rig.driver.act("X".into(), by.into(), Act::Revoke { task: "1/a".into() }, by.to_owned()).await
    };
    assert!(revoke("dora").await.is_err());
    let execution = revoke("bruno").await.unwrap();
    let revoked: Vec<_> = execution
        .tasks
        .values()
        .filter(|task| task.revoked)
        .map(|task| (task.spec.id.as_str(), task.status()))
        .collect();
    assert_eq!(
        (execution.state(), revoked),
        (ExecutionState::Blocked, vec![("1/a", TaskStatus::Cancelled), ("1/a/b", TaskStatus::Cancelled)])
    );
    assert_eq!((execution.updated_at - execution.started_at).num_seconds(), 1);
    assert!(rig.events("X").await.iter().any(|event| matches!(event, Event::DelegationRevoked { .. })));
}
