//! Remote systems, over real HTTP.

use std::io::Write;
use std::process::Stdio;

use axum::Json;
use axum::http::StatusCode;
use serde_json::{Value, json};

use crate::support::decrypting::contents;
use crate::support::remote::{Remote, Seen, reply};
use crate::support::{Installation, Ran, files, fixture, root};

pub fn connect_with_secret(aval: &Installation, args: &[&str], secret: &str) -> Ran {
    let mut child = aval
        .command(&[&["connect", "--token-stdin", "--as", "edu"], args].concat())
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    writeln!(child.stdin.take().unwrap(), "{secret}").unwrap();
    child.wait_with_output().unwrap().into()
}

/// The verdict and message of a blocked permit's finding.
#[track_caller]
pub fn blocked_by(aval: &Installation, permit: &str, rule: &str) -> String {
    let view = aval.by("ana", &["check", permit]).exited(1);
    let finding = view["findings"]
        .as_array()
        .unwrap()
        .iter()
        .find(|finding| finding["rule"] == rule)
        .unwrap_or_else(|| panic!("{}", view["findings"]));
    format!("{} {}", finding["verdict"].as_str().unwrap(), finding["message"].as_str().unwrap())
}

fn holds(aval: &Installation, folder: &str, secret: &str) -> bool {
    files(aval.path(folder)).any(|file| contents(file).contains(secret))
}

#[test]
fn a_release_through_a_server_of_the_site_api() {
    let (aval, remote) = (Installation::demo(), Remote::start());
    aval.by("ana", &["connect", &remote.url]).failed(1, "NOT_PERMITTED");
    connect_with_secret(&aval, &[&remote.url], "s3cret-token").exited(0);
    let id = &aval.check("WP-1002");
    aval.by("ana", &["approve", id]).exited(0);
    let last = Ran::of(aval.command(&["approve", id, "--as", "bruno"]).env("AVAL_LOG", "trace"));
    assert_eq!((&last.exited(0)["state"], remote.site().releases), (&json!("COMPLETED"), 1));

    let (all, [release]) = (remote.seen(""), <[_; 1]>::try_from(remote.seen("/release")).unwrap());
    assert_eq!(
        [&release.method, release.header("if-match"), release.header("idempotency-key")],
        ["POST", "\"1\"", &format!("{id}-1")]
    );
    assert_eq!(
        serde_json::from_str::<Value>(&release.body).unwrap(),
        json!({ "executionId": id, "approvedBy": ["ana", "bruno"] })
    );
    assert_eq!(all.last().unwrap().target, "/permits/WP-1002");
    assert!(
        all.iter().any(|seen| seen.target == "/permits?status=RELEASED,ACCEPTED,SUSPENDED,HANDED_BACK")
            && !remote.seen("/areas?cursor=a%2Bb%20%26c%3D6").is_empty()
    );
    for seen in &all {
        assert_eq!(
            (seen.header("authorization"), seen.header("traceparent").len()),
            ("Bearer s3cret-token", 55)
        );
    }
    // Three checks read the exam: the first, the last, and between the votes one that is not the execution's own.
    let in_trace = |seen: &&Seen| seen.header("traceparent")[..36] == release.header("traceparent")[..36];
    assert_eq!(
        remote.seen("/EMP-103/exams").iter().map(|seen| in_trace(&seen)).collect::<Vec<_>>(),
        [true, false, true]
    );
    assert!(
        all.iter().any(|seen| seen.target == "/permits?status=REQUESTED"),
        "a hint is for the register alone"
    );
    assert!(remote.site().records.to_string().contains("PRIVATE-"));
    for secret in ["s3cret-token", "PRIVATE-"] {
        assert!(
            !holds(&aval, "data", secret) && !last.stdout.contains(secret) && !last.stderr.contains(secret),
            "{secret}"
        );
    }
    assert!(holds(&aval, "keys", "s3cret-token"));
    aval.by("edu", &["disconnect", remote.url.trim_start_matches("http://")]).exited(0);
    assert!(!holds(&aval, "keys", "s3cret-token"));
}

#[test]
fn what_cannot_be_connected() {
    let aval = Installation::demo();
    std::fs::write(aval.path("m.toml"), "[\"training.search\"]\npath = \"/x/{id}\"\n[\"training.search\".fields]\nid = \"itt.id\"\nhorus = \"1\"").unwrap();
    for (args, words) in [
        (&["http://lms.example.test"][..], "allow plain HTTP"),
        (&["http://127.0.0.1.example.test"], "allow plain HTTP"),
        (&["https://rui:pw@lms.example.test"], "no user name"),
        (&["file:///tmp"], "not an address"),
        (&["https://lms.example.test", "--capability", "training"], "training.search"),
        (&["https://lms.example.test", "--fallback", "--capability", "workPermit.search"], "cannot be asked"),
        (
            &["https://lms.example.test", "--mapping", aval.path("m.toml").to_str().unwrap()],
            "mapping:4: nothing here is called `itt`",
        ),
    ] {
        let message = aval.by("edu", &[&["connect"], args].concat()).failed(2, "INVALID_INPUT");
        assert!(message.contains(words), "{message}");
    }
    connect_with_secret(&aval, &["https://lms.example.test"], "a\nb").failed(2, "INVALID_INPUT");
    // Connecting calls nothing.
    assert_eq!(
        aval.by("edu", &["connect", "http://lms.example.test", "--allow-http"]).exited(0)["connections"][0]["allowHttp"],
        true
    );
}

#[test]
fn an_id_stays_one_step_of_a_path() {
    let (aval, remote) = Installation::connected();
    assert_eq!(aval.by("ana", &["check", "../areas?x=ç#/"]).exited(1)["reason"], "NOT_FOUND");
    assert_eq!(aval.by("ana", &["check", ".."]).exited(1)["state"], "BLOCKED");
    assert_eq!(remote.seen("")[0].target, "/permits/..%2Fareas%3Fx%3D%C3%A7%23%2F");
    assert!(remote.seen("").iter().all(|seen| !seen.target.starts_with("/?") && seen.target != "/"));
}

#[test]
fn a_permit_is_not_read_in_one_system_and_released_in_another() {
    let (aval, remote) = (Installation::demo(), Remote::start());
    aval.by("edu", &["connect", &remote.url, "--capability", "workPermit.get"]).exited(0);
    assert!(blocked_by(&aval, "WP-1004", "plan.conclusion").contains("different systems"));
    aval.by("edu", &["connect", &remote.url, "--capability", "workPermit.release"]).exited(0);
    assert!(blocked_by(&aval, "WP-1004", "plan.conclusion").contains("workPermit.search and"));
    aval.by("edu", &["connect", &remote.url, "--capability", "workPermit.search"]).exited(0);
    for (age, status) in [("1", 1), ("0", 0)] {
        remote.on("/permits?", move |_| reply(([("age", age)], Json(json!({ "items": [], "next": null })))));
        aval.by("ana", &["check", "WP-1004"]).exited(status);
    }
    aval.by("ana", &["approve", &aval.check("WP-1004")]).exited(0);
    assert_eq!(remote.site().releases, 1);
}

#[test]
fn a_training_system_with_an_api_of_its_own() {
    let (aval, lms, mapping) = (Installation::demo(), Remote::start(), fixture("mappings/training.toml"));
    assert!(
        std::fs::read_to_string(root().join("docs/connections.md"))
            .unwrap()
            .contains(&std::fs::read_to_string(&mapping).unwrap())
    );
    aval.by("edu", &["connect", &lms.url, "--name", "Academy", "--mapping", &mapping]).exited(0);
    let serve = |patch: Value, age_hours: i64| {
        let now = chrono::Utc::now();
        let mut course = json!({
            "number": 7, "learner": { "badge": "EMP-107" }, "code": "ELEC-BASIC", "finishedAt": now - chrono::TimeDelta::days(30),
            "minutes": 2400, "recurrent": false, "mode": "classroom", "grade": "PRIVATE-GRADE",
        });
        json_patch::merge(&mut course, &patch);
        lms.on("/v2/learners/EMP-107/courses?state=done", move |seen| {
            let (results, next) = if seen.target.ends_with("&page=2") { (json!([course]), json!(null)) } else { (json!([]), json!(2)) };
            reply(Json(json!({ "results": results, "nextPage": next, "exportedAt": now - chrono::TimeDelta::hours(age_hours) })))
        });
    };
    serve(json!({}), 3);
    aval.by("ana", &["approve", &aval.check("WP-1004")]).exited(0);
    assert!(!holds(&aval, "data", "PRIVATE-"));
    for (patch, age_hours, rule, words) in [
        (json!({ "minutes": 2399 }), 3, "training.electrical", "FAIL"),
        (json!({ "expiresAt": "never" }), 3, "training.electrical", "UNKNOWN “Valid until” cannot be read"),
        (json!({ "learner": { "badge": "EMP-106" } }), 3, "training.electrical", "another person"),
        (json!({}), 25, "trust.evidence", "not recent enough"),
    ] {
        serve(patch, age_hours);
        let found = blocked_by(&aval, "WP-1004", rule);
        assert!(found.contains(words), "{found}");
    }
}

#[test]
fn unofficial_old_or_contradicted_evidence_is_not_trusted() {
    let (aval, remote) = (Installation::demo(), Remote::start());
    let connect = |more: &[&str]| {
        aval.by(
            "edu",
            &[&["connect", &remote.url, "--name", "Other", "--capability", "area.search"], more].concat(),
        )
        .exited(0)
    };
    let distrusted = |words: &str| assert!(blocked_by(&aval, "WP-1004", "trust.evidence").contains(words));
    connect(&["--unofficial"]);
    distrusted("Other, which is not an official source");

    connect(&[]);
    let substation =
        json!({ "items": [{ "id": "A-SUB", "name": "Sub", "adjacent": [], "alarm": false }], "next": null });
    remote.on("/areas", move |_| reply(([("age", "31")], Json(substation.clone()))));
    distrusted("not recent enough");

    connect(&["--cross-check"]);
    remote.behave();
    let id = &aval.check("WP-1004");
    remote.site().records["areas"]["A-SUB"]["alarm"] = json!(true);
    assert_eq!(aval.by("ana", &["approve", id]).exited(1)["state"], "BLOCKED");
    distrusted("differ from those of Other");
    remote.on("/areas", |_| reply(StatusCode::FORBIDDEN));
    distrusted("could not be cross-checked");
}

#[test]
fn a_source_that_agrees_blocks_nothing_though_the_register_narrows_its_own_answers() {
    let (aval, remote) = (Installation::demo(), Remote::start());
    let lists = ["--capability", "area.search", "--capability", "workPermit.search"];
    aval.by("edu", &[&["connect", &remote.url, "--cross-check"], &lists[..]].concat()).exited(0);
    aval.check("WP-1004");
    assert!(!remote.seen("/areas").is_empty() && !remote.seen("/permits").is_empty());
}

#[test]
fn a_registered_fallback_answers_when_the_primary_fails_and_the_incident_is_in_the_inbox() {
    let ((aval, primary), backup) = (Installation::connected(), Remote::start());
    aval.by("edu", &["connect", &backup.url, "--fallback", "--name", "Backup"]).exited(0);
    aval.check("WP-1004");
    assert!(backup.seen("").is_empty());

    primary.on("/trainings", |_| reply(StatusCode::SERVICE_UNAVAILABLE));
    let id = &aval.check("WP-1004");
    assert_eq!(
        backup.seen("").iter().map(|seen| &seen.target).collect::<Vec<_>>(),
        ["/employees/EMP-107/trainings"; 2],
        "for the crew, and for whoever isolated"
    );
    let alert = &aval.by("bruno", &["inbox"]).lines()[0];
    assert!(
        alert["section"] == "ALERTS"
            && alert["message"].as_str().unwrap().ends_with("(HTTP 503). Its fallback was asked."),
        "{alert}"
    );
    assert_eq!(aval.by("ana", &["approve", id]).exited(0)["state"], "COMPLETED");
    assert_eq!((primary.site().releases, backup.site().releases), (1, 0));
}

#[test]
fn the_connection_test_reports_each_capability_and_no_record() {
    let (aval, remote) = Installation::connected();
    remote.on("/areas", |_| reply("<html>"));
    remote.site().records["exams"]["ASO-107"]["result"] = json!("APTO");
    let ran = aval.by("edu", &["connections", "--test", "Plant", "--employee", "EMP-107"]);
    let outcome = |capability: &str| {
        ran.lines().into_iter().find(|probe| probe["capability"] == capability).unwrap()["outcome"].take()
    };
    let outcomes = ["training.search", "area.search", "exam.search", "workPermit.release"].map(outcome);
    assert_eq!((ran.status, json!(outcomes)), (1, json!(["WORKS", "FAILS", "DOUBTFUL", "NOT_TRIED"])));
    assert!(!ran.stdout.contains("Lúcia") && remote.seen("/release").is_empty());
}
