//! Measures, costs, dead letters and spans, and that none of them crosses tenants.

use aval_engine::{Request, Step, rule_agent_step};
use axum::http::StatusCode;
use serde_json::{Value, json};

use crate::accounts::INIT;
use crate::support::remote::{Remote, reply};
use crate::support::rig::Rig;
use crate::support::{Installation, Ran, edited_bundle};

fn agent(registry: &Value, id: &str) -> Value {
    registry["agents"].as_array().unwrap().iter().find(|agent| agent["agentId"] == id).unwrap().clone()
}

#[test]
fn the_registry_shows_contracts_measures_and_dead_letters_of_its_own_tenant_only() {
    let (aval, remote) = Installation::connected();
    aval.by("ana", &["approve", &aval.check("WP-1004")]).exited(0);
    aval.by("ana", &["reject", &aval.check("WP-1009"), "--reason", "No"]).exited(0);
    remote.on("/trainings", |_| reply(StatusCode::FORBIDDEN));
    let asked = aval.by("ana", &["ask", "is EMP-104's NR-35 valid?"]).exited(1);
    aval.by("ana", &["ask", "is EMP-104's training valid?"]).failed(2, "AMBIGUOUS");

    aval.by("ana", &["agents", "--disable", "agent.risk", "--reason", "Mine"]).failed(1, "NOT_PERMITTED");
    let registry =
        aval.by("edu", &["agents", "--disable", "agent.risk", "--reason", "A wrong limit"]).exited(0);
    let (risk, training) =
        (agent(&registry, "agent.risk"), agent(&registry, "agent.training")["measures"].take());
    let counts = ["tasks", "succeeded", "calls", "conflicts", "corrected", "disputed"]
        .map(|measure| risk["measures"][measure].clone());
    assert_eq!((json!(counts), &risk["health"]), (json!([3, 3, 21, 1, 1, 0]), &json!("DISABLED")));
    assert_eq!(training["findings"].as_u64().unwrap() - training["wellEvidenced"].as_u64().unwrap(), 1);
    let restricted = |id| agent(&registry, id)["contract"]["context"].to_string().contains("RESTRICTED");
    assert_eq!(["agent.employee", "agent.training"].map(restricted), [true, false]);
    assert_eq!(
        (registry["deadLetters"].as_array().unwrap().len(), &registry["deadLetters"][0]["executionId"]),
        (2, &asked["executionId"])
    );
    assert!(!registry.to_string().contains("EMP-104"));

    aval.run(&INIT).exited(0);
    aval.by("rita", &["--tenant", "acme", "user", "add", "ana", "--name", "Ana", "--roles", "officer"])
        .exited(0);
    let elsewhere = |args: &[&str]| aval.by("ana", &[&["--tenant", "acme"], args].concat());
    let other = elsewhere(&["agents"]).exited(0);
    assert_eq!(
        (
            &agent(&other, "agent.risk")["health"],
            &agent(&other, "agent.risk")["measures"]["tasks"],
            &other["deadLetters"]
        ),
        (&json!("HEALTHY"), &json!(0), &json!([]))
    );
    elsewhere(&["show", asked["executionId"].as_str().unwrap()]).failed(1, "NOT_FOUND");
    assert!(
        elsewhere(&["ask", "NR-35"]).failed(2, "AMBIGUOUS").starts_with("Which person"),
        "the demo's conversation is not this site's"
    );
    assert_eq!(elsewhere(&["check", "WP-1001"]).exited(1)["reason"], "NOT_FOUND");
    assert_eq!(
        agent(
            &aval.by("edu", &["--tenant", "demo", "agents", "--enable", "agent.risk"]).exited(0),
            "agent.risk"
        )["health"],
        "HEALTHY"
    );
}

#[tokio::test(start_paused = true)]
async fn cost_adds_up_by_agent_task_workflow_and_operation() {
    let bundle = edited_bundle(&[(
        "capabilities.toml",
        "[\"employee.get\"]",
        "[\"employee.get\"]\ncost = { micros = 5, llmCalls = 1 }",
    )]);
    let rig = Rig::on(bundle.path(), |bundle, brief| match rule_agent_step(bundle, brief) {
        // Asking twice for the same thing is one call, and one charge.
        Step::Ask(requests) => Step::Ask(
            requests
                .iter()
                .chain(requests.iter().filter(|r| matches!(r, Request::Call { .. })))
                .cloned()
                .collect(),
        ),
        other => other,
    })
    .await;
    rig.check("WP-1004").await;
    rig.approve("WP-1004", "ana").await.unwrap();
    let totals = rig.parts.store.reader().read(|db| db.measures()).await.unwrap();
    let costs = totals
        .iter()
        .filter(|((_, _, measure), _)| measure == "costMicros")
        .map(|((by, name, _), micros)| format!("{by} {name} {micros}"));
    let expected = "agent agent.employee 10, agent agent.field 20, agent agent.training 10, operation employee.get 40, task employee.validate 10, task field.validate 20, task training.validate 10, workflow workPermit.release 40";
    assert_eq!(costs.collect::<Vec<_>>().join(", "), expected);
}

#[test]
fn spans_are_exported_only_when_asked_and_hold_no_evidence() {
    let (aval, collector) = (Installation::demo(), Remote::start());
    collector.on("", |_| reply(StatusCode::OK));
    Ran::of(
        aval.command(&["check", "WP-1004", "--as", "ana"]).env("OTEL_EXPORTER_OTLP_ENDPOINT", &collector.url),
    )
    .exited(0);
    let exported: String = collector.seen("/v1/traces").into_iter().map(|seen| seen.body).collect();
    for words in [
        "invoke_workflow workPermit.release",
        "invoke_agent agent.validator",
        "execute_tool exam.search",
        "gen_ai.agent.version",
        "aval.delegation.id",
    ] {
        assert!(exported.contains(words), "{words}");
    }
    assert!(!exported.contains("EMP-107") && !exported.contains("Lúcia"));
    collector.site().seen.clear();
    let mut off = aval.command(&["check", "WP-1004", "--as", "ana"]);
    Ran::of(off.env("OTEL_EXPORTER_OTLP_ENDPOINT", &collector.url).env("OTEL_SDK_DISABLED", "true"))
        .exited(0);
    assert!(collector.seen("").is_empty());
}

#[test]
fn a_source_is_sent_the_trace_and_the_span_that_are_exported_as_the_standard_variables_say() {
    let ((aval, plant), collector) = (Installation::connected(), Remote::start());
    collector.on("", |_| reply(StatusCode::OK));
    let traced = |args: &[&str]| {
        let variables = [
            ("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", format!("{}/own/path", collector.url)),
            ("OTEL_EXPORTER_OTLP_HEADERS", "x-team=safety,authorization=Basic%20abc".to_owned()),
            ("OTEL_SERVICE_NAME", "permits-north".to_owned()),
        ];
        Ran::of(aval.command(&[args, &["--as", "ana"]].concat()).envs(variables)).exited(0)
    };
    let view = traced(&["check", "WP-1004"]);
    traced(&["approve", view["executionId"].as_str().unwrap()]);

    let exports = collector.seen("");
    for export in &exports {
        assert_eq!(
            [&export.target, export.header("x-team"), export.header("authorization")],
            ["/own/path", "safety", "Basic abc"]
        );
        assert!(export.body.contains("permits-north"));
    }
    let exported: String = exports.iter().map(|export| hex::encode(&export.bytes)).collect();
    let [first, release] =
        [&plant.seen("")[0], &plant.seen("/release")[0]].map(|seen| seen.header("traceparent").to_owned());
    assert_eq!(first[..36], release[..36]);
    for parent in [first, release] {
        // In protobuf, a span's own id follows that of its trace as field 2, of 8 bytes.
        assert!(exported.contains(&format!("{}1208{}", &parent[3..35], &parent[36..52])), "{parent}");
    }
}
