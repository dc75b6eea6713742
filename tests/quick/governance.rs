//! The registry, handoffs, consensus and side doors, each reached from a bundle alone.

use aval_engine::{ExecutionState, Verdict, rule_agent_step};
use aval_protocol::{ExecutionView, Language};
use aval_runtime::{Act, DriverError};
use aval_test_support::rig::{Rig, release, sample_site};
use aval_test_support::team::{steps, team};
use aval_test_support::{SHIPPED, act, play_with, state, try_load};
use serde_json::{Value, json};
use tempfile::TempDir;

pub fn checked(bundle: &TempDir, expect: Value) -> ExecutionView {
    play_with(Some(bundle.path()), Language::English, json!([act("check", "WP-1004", "ana", expect)]))
        .steps
        .remove(0)
        .execution
        .unwrap()
}

#[track_caller]
fn refused(bundle: TempDir, words: &str) {
    let message = try_load(bundle.path()).err().expect(words);
    assert!(message.contains(words), "{message}");
}

#[test]
fn an_agent_is_found_by_task_domain_capability_and_then_concept() {
    let reader = "[[read]]\nname = \"all\"\ncapability = \"employee.search\"\nfields = []\n";
    let needs = ["a", "audit", "employee.search", "aso"].iter().enumerate();
    let plan: String =
        needs.map(|(n, need)| format!("[[step]]\nname = \"n{n}\"\ntask = \"{need}\"\n")).collect();
    let agents = [
        ("a", "status = \"DEPRECATED\"\ndomains = [\"audit\"]"),
        ("b", "domains = [\"audit\"]"),
        ("c", reader),
    ];
    let view = checked(&team(&agents, &plan, &[]), json!({}));
    let found = view
        .tasks
        .iter()
        .filter(|task| task.task_id.starts_with("1/n"))
        .map(|task| format!("{} {} {:?}", task.task_id, task.agent_id, task.found_by.unwrap()));
    let expected = [
        "1/n0 agent.a Task",
        "1/n1 agent.b Domain",
        "1/n2 agent.c Capability",
        "1/n3 agent.employee Concept",
    ];
    assert_eq!(found.collect::<std::collections::BTreeSet<_>>(), expected.map(str::to_owned).into());
    refused(team(&[("a", ""), ("b", "tasks = [\"a\"]")], &steps(&["a"]), &[]), "both agent.a and agent.b");
    refused(team(&[("a", "status = \"DRAFT\"")], &steps(&["a"]), &[]), "no agent takes `a`");
}

#[test]
fn inputs_and_outputs_are_held_to_their_schemas() {
    let typed = "input = { required = [\"n\"], properties = { n = { type = \"integer\" } } }\noutput = { properties = { n = { maximum = 5 } } }\n[data]\nn = \"input.n\"";
    for (input, outcome) in [("5", "WAITING_APPROVAL"), ("'five'", "BLOCKED"), ("6", "BLOCKED")] {
        checked(
            &team(&[("a", typed)], &format!("{}input = \"{{'n': {input}}}\"", steps(&["a"])), &[]),
            state(outcome),
        );
    }
    refused(
        team(&[("a", "input = { \"$ref\" = \"https://schemas.example.test/a.json\" }")], "", &[]),
        "a.toml:8",
    );
}

const GIVES_UP: &str = "[handOff]\nwhen = \"true\"\nreason = \"not mine\"";

#[test]
fn a_handoff_is_verified_afresh_refused_and_reassigned() {
    let first = format!("handsOffTo = [\"agent.b\", \"agent.c\", \"agent.d\"]\n{GIVES_UP}");
    let agents = [
        ("a", first.as_str()),
        ("b", "tasks = [\"a\"]\naccepts = \"false\""),
        ("c", "tasks = [\"a\"]\ninput = { required = [\"more\"] }"),
        ("d", "tasks = [\"a\"]"),
    ];
    let view = checked(&team(&agents, &steps(&["a"]), &[]), state("WAITING_APPROVAL"));
    let task = view.tasks.iter().find(|task| task.task_id == "1/a").unwrap();
    assert_eq!((task.agent_id.as_str(), task.handoffs.len()), ("agent.d", 3));
    assert!(
        task.handoffs[0].contains("does not accept")
            && task.handoffs[1].contains("input does not fit")
            && task.handoffs[2].ends_with("agent.d: not mine.")
    );

    let passes_on = |to: &str| format!("tasks = [\"a\"]\nhandsOffTo = [\"agent.{to}\"]\n{GIVES_UP}");
    let view = checked(
        &team(&[("a", &passes_on("b")), ("b", &passes_on("c")), ("c", &passes_on("b"))], &steps(&["a"]), &[]),
        state("BLOCKED"),
    );
    assert!(view.history.iter().any(|line| line.message.contains("has been there before")));
}

#[tokio::test(start_paused = true)]
async fn a_person_takes_a_task_over_under_policy_and_cannot_make_it_pass() {
    for (roles, verdict, outcome) in [
        ("SPECIALIST", Verdict::Pass, ExecutionState::Blocked),
        ("SPECIALIST", Verdict::Fail, ExecutionState::Blocked),
        ("ANALYZER", Verdict::Fail, ExecutionState::Blocked),
        ("ANALYZER", Verdict::Pass, ExecutionState::WaitingApproval),
    ] {
        let bundle = team(
            &[("a", &format!("roles = [\"{roles}\"]\nhandsOffTo = [\"person\"]\n{GIVES_UP}"))],
            &steps(&["a"]),
            &[],
        );
        let rig = Rig::on(bundle.path(), rule_agent_step).await;
        assert_eq!(rig.check("WP-1004").await.state(), ExecutionState::WaitingReview);
        let take = async |by: &str, request: &str| {
            let act = Act::TakeOver { task: "1/a".into(), verdict, reason: "I looked".to_owned() };
            rig.driver
                .act("WP-1004".into(), by.into(), act, request.to_owned())
                .await
                .map(|execution| execution.state())
                .map_err(|error| match error {
                    DriverError::Refused(refusal) => format!("{refusal:?}"),
                    other => panic!("{other}"),
                })
        };
        assert_eq!(
            [take("dora", "1").await, take("carla", "2").await],
            ["NotPermitted", "SegregationOfDuties"].map(|code| Err(code.to_owned()))
        );
        assert_eq!(
            [take("bruno", "3").await, take("bruno", "3").await],
            [Ok(outcome), Ok(outcome)],
            "{roles} {verdict:?}"
        );
        assert_eq!(take("ana", "4").await, Err("NotWaiting".to_owned()));
    }
}

#[test]
fn a_task_that_no_person_takes_blocks_in_the_end() {
    let bundle = team(&[("a", &format!("handsOffTo = [\"person\"]\n{GIVES_UP}"))], &steps(&["a"]), &[]);
    let wait =
        |minutes: f64, expected| json!({ "do": "wait", "minutes": minutes, "expect": state(expected) });
    let steps = json!([act("check", "WP-1004", "ana", json!({})), { "do": "restart" }, wait(1.9, "WAITING_REVIEW"), wait(0.2, "BLOCKED")]);
    play_with(Some(bundle.path()), Language::English, steps);
}

#[test]
fn consensus_can_raise_a_conflict_and_never_release() {
    let voter = |vote: &str| format!("roles = [\"ANALYZER\"]\noutput = {{}}\n[data]\nlooks = \"'{vote}'\"");
    let (odd, fine) = (voter("odd"), voter("fine"));
    let with = |method: &str, edits: &[(&str, &str, &str)]| {
        let plan = format!(
            "{}[[consensus]]\nid = \"look\"\nfield = \"looks\"\nmethod = {method}\n",
            steps(&["a", "b", "c"])
        );
        team(&[("a", &odd), ("b", &fine), ("c", &fine)], &plan, edits)
    };
    let conflict = [("plans/release.toml", "results.risk.data.risk == 'HIGH'", "consensus.look == 'odd'")];
    let view = checked(&with("{ weighted = { a = 5, b = 3, c = 1 } }", &conflict), state("WAITING_REVIEW"));
    assert_eq!(view.consensus[0].message, "On look, 5 of 9 say odd.");
    let majority = "{ majority = [\"a\", \"b\", \"c\"] }";
    assert_eq!(
        checked(&with(majority, &conflict), state("WAITING_APPROVAL")).consensus[0].message,
        "On look, 2 of 3 say fine."
    );
    checked(&with("{ weighted = { a = 1, b = 1 } }", &conflict), state("BLOCKED"));

    refused(with("{ majority = [\"risk\", \"compliance\", \"a\"] }", &[]), "only agents of LOW risk");
    for (old, new) in [
        ("risk = \"results.risk.data.risk\"", "risk = \"consensus.look\""),
        ("work = \"permit.work\"", "work = \"[consensus.look]\""),
    ] {
        refused(with(majority, &[("plans/release.toml", old, new)]), "nothing is released by one");
    }
}

#[test]
fn an_analysers_findings_are_inferences_and_decide_nothing() {
    let analyser =
        "roles = [\"ANALYZER\"]\n[[rule]]\nid = \"hunch\"\nsite = true\nrequire = [{ that = \"false\" }]";
    let hunch = json!([{ "rule": "hunch", "verdict": "FAIL", "inference": true }]);
    checked(
        &team(&[("a", analyser)], &steps(&["a"]), &[]),
        json!({ "state": "WAITING_APPROVAL", "findings": hunch }),
    );
}

#[test]
fn policy_can_require_a_named_agent_and_a_quorum() {
    let policy = "forbid (principal, action == Action::\"mutate\", resource) unless { context.endorsedBy.contains(\"agent.a\") && context.approvals >= 3 };";
    let edits = [("policy/more.cedar", "", policy)];
    checked(
        &team(&[("a", "")], "", &edits),
        json!({ "state": "BLOCKED", "findings": [{ "rule": "plan.conclusion", "verdict": "FAIL" }] }),
    );
    let vote = |by, expected| act("approve", "WP-1004", by, state(expected));
    let votes = json!([
        act("check", "WP-1004", "ana", json!({ "approvalsRequired": 3 })),
        vote("ana", "WAITING_APPROVAL"),
        vote("joao", "WAITING_APPROVAL"),
        vote("bruno", "COMPLETED")
    ]);
    play_with(Some(team(&[("a", "")], &steps(&["a"]), &edits).path()), Language::English, votes);
}

/// What came of one agent's effects and reads, in order.
fn attempted(roles: &str, body: &str) -> Vec<String> {
    let reach = "['workflows', 'screen', 'events', 'memory']";
    let edits = [("plans/release.toml", "theCrew() + [", &*format!("theCrew() + {reach} + ["))];
    let bundle = team(
        &[("a", &format!("roles = [\"{roles}\"]\n{body}"))],
        &format!("{}resources = \"{reach}\"", steps(&["a"])),
        &edits,
    );
    let calls = checked(&bundle, json!({}))
        .evidence
        .into_iter()
        .filter(|call| call.task_id.as_deref() == Some("1/a"));
    calls.map(|call| call.problem.unwrap_or(call.data.to_string())).collect()
}

fn effect(capability: &str, args: &str) -> String {
    format!("[[effect]]\ncapability = \"{capability}\"\nargs = \"{args}\"\n")
}

#[test]
fn the_screen_events_and_workflows_are_reached_only_as_registered() {
    let question = effect(
        "workflow.start",
        "{'plan': 'training.status', 'input': {'employee': 'EMP-107', 'course': 'NR-10', 'day': today()}}",
    );
    let event = effect("event.publish", "{'says': say('event.certificateEnding')}");
    for (roles, body, outcome) in [
        ("EXECUTOR", question.clone(), "{\"id\":\"EX-"),
        ("SPECIALIST", question, "no policy permits it"),
        (
            "EXECUTOR",
            effect("workflow.start", "{'plan': 'workPermit.release', 'input': {'permit': 'WP-1001'}}"),
            "only a question",
        ),
        ("MONITOR", event.clone(), "{}"),
        ("EXECUTOR", event, "no policy permits it"),
        (
            "SPECIALIST",
            effect("screen.show", "{'command': 'click', 'says': say('procedure.renewFire')}"),
            "do not fit",
        ),
        (
            "SPECIALIST",
            effect("screen.show", "{'command': 'notice', 'says': {'code': 'headline.Completed'}}"),
            "do not fit",
        ),
        (
            "SPECIALIST",
            effect("memory.remember", "{'id': 'conversation', 'key': 'ask', 'value': '', 'minutes': 1}"),
            "no such memory",
        ),
    ] {
        let outcomes = attempted(roles, &body);
        assert!(outcomes.len() == 1 && outcomes[0].contains(outcome), "{body}: {outcomes:?}");
    }
}

#[test]
fn memory_is_private_to_its_task_or_agent_and_is_never_evidence() {
    let diarist = |scope: &str| {
        let recall = format!(
            "[[read]]\nname = \"m\"\ncapability = \"memory.recall\"\nargs = \"{{'id': '{scope}', 'key': 'k'}}\"\nfields = [\"value\"]\n"
        );
        recall
            + &effect(
                "memory.remember",
                &format!("{{'id': '{scope}', 'key': 'k', 'value': 'v', 'minutes': 5}}"),
            )
    };
    let reach = ("plans/release.toml", "theCrew() + [", "theCrew() + ['memory', ");
    let plan: String = ["a", "b", "c"].map(|name| steps(&[name]) + "resources = \"['memory']\"\n").concat();
    let (task, operational) = (diarist("task"), diarist("operational"));
    let only_reads = operational.split("[[effect]]").next().unwrap();
    let bundle = team(&[("a", &task), ("b", &operational), ("c", only_reads)], &plan, &[reach]);
    let (check, approve) =
        (act("check", "WP-1002", "ana", json!({})), |by| act("approve", "WP-1002", by, json!({})));
    let report = play_with(
        Some(bundle.path()),
        Language::English,
        json!([check, check, approve("ana"), approve("bruno")]),
    );
    let recalls = report.steps[3]
        .execution
        .as_ref()
        .unwrap()
        .evidence
        .iter()
        .filter(|call| call.capability == "memory.recall" && call.data != json!([]));
    let recalls: std::collections::BTreeSet<_> =
        recalls.map(|call| (call.task_id.as_deref().unwrap(), call.official)).collect();
    assert_eq!(recalls, [("1/b", false), ("2/a", false), ("2/b", false)].into());
}

#[tokio::test(start_paused = true)]
async fn a_task_taken_over_clears_nobody() {
    let site = std::sync::Arc::new(aval_register::SimulatedSite::new(sample_site()));
    site.inject("training.search".into(), aval_register::FaultKind::Timeout, Some(1));
    let rig = Rig::start(&SHIPPED, std::sync::Arc::new(rule_agent_step), |_, _| site).await;
    let input = json!({ "work": "LIFTING", "day": "2026-09-10" });
    let question =
        aval_engine::execution::Start { plan: "workforce.cleared".to_owned(), input, ..release("", "ana") };
    rig.driver.begin("Q".into(), question, false).await.unwrap();
    tokio::time::sleep(std::time::Duration::from_secs(1)).await;
    let act = Act::TakeOver {
        task: "1/training:EMP-001".into(),
        verdict: Verdict::Fail,
        reason: "Not trained".to_owned(),
    };
    let execution = rig.driver.act("Q".into(), "bruno".into(), act, "1".to_owned()).await.unwrap();
    assert!(
        execution.state() == ExecutionState::Blocked && execution.concluded().unwrap().1.answer.is_none()
    );
}
