//! What a plan does about a failing task, and the limits on all tasks together. Time here is simulated.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use aval_engine::{Brief, Bundle, Execution, ExecutionState, Health, Step, rule_agent_step};
use aval_protocol::{ExecutionView, Language};
use aval_test_support::rig::{Rig, release};
use aval_test_support::{act, edit, edited_bundle, fault, play, play_with, root, state};
use serde_json::{Value, json};

const TRAINING_STEP: &str = "task = \"training.validate\"\nonFailure = [\"fallback\", \"partial\"]";

/// In these steps WP-1006 has one person, whose certificates only the training agent reads.
fn on_failure(responses: &str, mut steps: Value) -> ExecutionView {
    let crew = ["WORKER", "FIRE_WATCH"].map(|role| json!({ "employeeId": "EMP-108", "role": role }));
    steps.as_array_mut().unwrap().insert(0, edit(json!({ "permits": { "WP-1006": { "crew": crew } } })));
    let bundle = edited_bundle(&[(
        "plans/release.toml",
        TRAINING_STEP,
        &format!("task = \"training.validate\"\nonFailure = {responses}"),
    )]);
    play_with(Some(bundle.path()), Language::English, steps).steps.pop().unwrap().execution.unwrap()
}

fn check(expect: Value) -> Value {
    act("check", "WP-1004", "ana", expect)
}

#[test]
fn a_call_gets_three_attempts() {
    play(json!([
        fault("exam.search", "timeout", Some(2)),
        check(state("WAITING_APPROVAL")),
        fault("exam.search", "error", Some(3)),
        check(state("BLOCKED"))
    ]));
}

#[test]
fn retry_backs_off_and_asks_again_only_for_what_failed() {
    let twice = r#"["retry", "retry"]"#;
    let view = on_failure(
        twice,
        json!([
            fault("training.search", "error", Some(6)),
            act("check", "WP-1006", "ana", state("WAITING_APPROVAL"))
        ]),
    );
    let calls: Vec<_> =
        view.evidence.iter().filter(|call| call.task_id.as_deref() == Some("1/training")).collect();
    assert_eq!(
        calls.iter().map(|call| &call.capability).collect::<Vec<_>>(),
        ["area.search", "employee.get", "training.search", "training.search", "training.search"]
    );
    let pause =
        |index: usize| (calls[index + 1].started_at - calls[index].ended_at.unwrap()).num_milliseconds();
    assert!((500..1010).contains(&pause(2)) && (1000..2010).contains(&pause(3)), "{} {}", pause(2), pause(3));
    assert_eq!(
        on_failure(
            twice,
            json!([
                fault("training.search", "error", None),
                act("check", "WP-1006", "ana", state("BLOCKED"))
            ])
        )
        .incidents
        .len(),
        3
    );
}

#[test]
fn abort_ends_the_execution_and_cancels_the_other_tasks() {
    let steps = json!([
        fault("exam.search", "timeout", None),
        fault("training.search", "error", None),
        check(json!({ "state": "FAILED", "reason": "TASK_ABORTED" }))
    ]);
    let view = on_failure(r#"["abort"]"#, steps);
    assert_eq!(
        json!(view.tasks.iter().find(|task| task.task_id == "1/employee").unwrap().status),
        "CANCELLED"
    );
}

#[test]
fn review_lets_an_approver_try_again_and_never_approve() {
    on_failure(
        r#"["review"]"#,
        json!([
            fault("training.search", "error", Some(3)),
            act("check", "WP-1006", "ana", json!({ "state": "WAITING_REVIEW", "decision": "BLOCKED" })),
            act("approve", "WP-1006", "bruno", json!({ "refused": "NOT_WAITING" })),
            { "do": "restart" },
            act("resolve", "WP-1006", "bruno", json!({ "state": "WAITING_APPROVAL", "approvedBy": [] })),
            fault("training.search", "error", Some(3)),
            act("approve", "WP-1006", "bruno", json!({ "state": "BLOCKED", "releases": 0 })),
            fault("training.search", "error", None),
            edit(json!({ "areas": { "A-PUMPS": { "alarm": true } } })),
            act("check", "WP-1006", "ana", state("BLOCKED")),
        ]),
    );
}

#[test]
fn a_task_past_its_deadline_reports_on_what_it_has() {
    let bundle = edited_bundle(&[("agents/risk.toml", "timeoutSeconds = 25", "timeoutSeconds = 2")]);
    let findings = json!([{ "rule": "isolation.verified", "verdict": "UNKNOWN" }, { "rule": "area.noAlarm", "verdict": "PASS" }]);
    let steps = json!([fault("isolation.search", "timeout", None), check(json!({ "findings": findings }))]);
    let view = play_with(Some(bundle.path()), Language::English, steps).steps.remove(1).execution.unwrap();
    assert_eq!((view.ended_at.unwrap() - view.started_at).num_seconds(), 2);
}

#[test]
fn a_circuit_opens_after_five_failed_calls_and_closes_once_rested() {
    let mut steps = vec![fault("isolation.search", "error", Some(15))];
    steps.extend((0..6).map(|_| check(state("BLOCKED"))));
    steps.extend([json!({ "do": "wait", "minutes": 0.5 }), check(state("WAITING_APPROVAL"))]);
    let report = play(json!(steps));
    let resting = |index: usize| {
        report.steps[index].execution.as_ref().unwrap().findings[0].message.contains("failed repeatedly")
    };
    assert_eq!((resting(5), resting(6)), (false, true));
}

async fn rig(
    edits: &[(&str, &str, &str)],
    agents: impl Fn(&Bundle, &Brief) -> Step + Send + Sync + 'static,
) -> Rig {
    Rig::on(edited_bundle(edits).path(), agents).await
}

async fn check_as(rig: &Rig, id: usize, permit: &str) -> Execution {
    rig.driver.begin(id.to_string().into(), release(permit, "ana"), true).await.unwrap()
}

#[tokio::test(start_paused = true)]
async fn a_failing_agent_is_replaced_only_by_its_registered_fallback() {
    let spare = std::fs::read_to_string(root().join("src-tauri/bundle/agents/training.toml"))
        .unwrap()
        .replace("agent.training", "agent.spare");
    let present = [
        ("agents/spare.toml", "", spare.as_str()),
        ("agents/supervisor.toml", "\"agent.risk\",", "\"agent.risk\", \"agent.spare\","),
    ];
    let registered = [
        present[0],
        present[1],
        ("agents/enquirer.toml", "\"agent.monitor\"", "\"agent.monitor\", \"agent.spare\""),
        ("agents/training.toml", "subjects =", "fallback = \"agent.spare\"\nsubjects ="),
    ];
    let tries = Arc::new(AtomicUsize::new(0));
    let broken = |tries: Arc<AtomicUsize>| {
        move |bundle: &Bundle, brief: &Brief| match brief.agent.as_str() {
            "agent.training" => Step::Fail(format!("BROKEN_{}", tries.fetch_add(1, Ordering::Relaxed))),
            _ => rule_agent_step(bundle, brief),
        }
    };
    let other_task = spare.replace("training.validate", "training.other");
    let unregistered = [("agents/spare.toml", "", other_task.as_str()), present[1]];
    assert_eq!(
        rig(&unregistered, broken(Arc::default())).await.check("WP-1004").await.state(),
        ExecutionState::Blocked
    );

    let rig = rig(&registered, broken(Arc::clone(&tries))).await;
    for id in 0..7 {
        let execution = check_as(&rig, id, "WP-1004").await;
        assert_eq!(
            (execution.state(), execution.tasks["1/training"].spec.agent.as_str()),
            (ExecutionState::WaitingApproval, "agent.spare")
        );
    }
    assert_eq!(
        (tries.load(Ordering::Relaxed), rig.driver.health(&"agent.training".into())),
        (5, Health::Unavailable)
    );
}

#[tokio::test(start_paused = true)]
async fn concurrent_tasks_are_limited_per_agent_and_per_tenant() {
    for (file, old, watched) in [
        ("agents/risk.toml", "concurrentTasks = 128", "agent.risk"),
        ("bundle.toml", "concurrentTasks = 512", "agent."),
    ] {
        let peak = Arc::new(Mutex::new((std::collections::BTreeSet::new(), 0)));
        let counts = Arc::clone(&peak);
        let rig = rig(&[(file, old, "concurrentTasks = 2")], move |bundle, brief| {
            let (step, (now, most)) = (rule_agent_step(bundle, brief), &mut *counts.lock().unwrap());
            if brief.agent.as_str().starts_with(watched)
                && !bundle.agents[&brief.agent].capabilities().is_empty()
            {
                let task = format!("{} {}", brief.subject, brief.task);
                _ = if matches!(step, Step::Ask(_)) { now.insert(task) } else { now.remove(&task) };
                *most = now.len().max(*most);
            }
            step
        })
        .await;
        let permits = ["WP-1001", "WP-1002", "WP-1003", "WP-1004", "WP-1005"];
        let all = futures::future::join_all(permits.iter().map(|permit| rig.check(permit))).await;
        assert!(all.iter().all(|execution| execution.state() == ExecutionState::WaitingApproval));
        assert_eq!(*peak.lock().unwrap(), (Default::default(), 2), "{file}");
    }
}

#[tokio::test(start_paused = true)]
async fn work_past_a_rate_limit_waits_and_past_its_deadline_blocks() {
    for (file, old, new, seconds) in [
        ("agents/risk.toml", "callsPerMinute = 600000", "callsPerMinute = 5", Some(24)),
        ("bundle.toml", "tasksPerMinute = 600000", "tasksPerMinute = 9", Some(0)),
        ("bundle.toml", "tasksPerMinute = 600000", "tasksPerMinute = 1", None),
    ] {
        let execution = rig(&[(file, old, new)], rule_agent_step).await.check("WP-1004").await;
        let took = (execution.updated_at - execution.started_at).num_seconds();
        assert_eq!((execution.state() == ExecutionState::WaitingApproval).then_some(took), seconds, "{new}");
    }
}
