//! Releasing, with each command in a process of its own.

use aval_register::demo_site;
use chrono::TimeDelta;
use serde_json::json;

use crate::support::decrypting::contents;
use crate::support::{Installation, Ran, act, files, state};

fn releases(aval: &Installation) -> usize {
    aval.events("records").iter().filter(|event| event["why"]["code"] == "why.released").count()
}

#[test]
fn two_people_release_a_permit_once_and_no_passphrase_is_kept() {
    let aval = Installation::demo();
    let id = &aval.check("WP-1002");
    let first = aval.by("ana", &["approve", id]).exited(0);
    assert_eq!((&first["state"], &first["approvalsRequired"]), (&json!("WAITING_APPROVAL"), &json!(2)));
    aval.by("ana", &["approve", id]).failed(1, "ALREADY_VOTED");
    aval.by("bruno", &["approve", id, "--binding", "00"]).failed(1, "BINDING_CHANGED");
    let last = aval.by("bruno", &["approve", id, "--binding", first["binding"].as_str().unwrap()]).exited(0);
    assert_eq!((&last["state"], &last["approvedBy"]), (&json!("COMPLETED"), &json!(["ana", "bruno"])));
    aval.by("bruno", &["approve", id]).failed(1, "NOT_WAITING");
    assert_eq!(aval.by("ana", &["check", "WP-1002"]).exited(1)["findings"][0]["rule"], "permit.status");
    assert_eq!(releases(&aval), 1);

    let refusals: Vec<_> = aval.events("refusals").iter().map(|event| event["refusal"].clone()).collect();
    assert_eq!(refusals, ["ALREADY_VOTED", "BINDING_CHANGED", "NOT_WAITING"]);
    assert_eq!(aval.run(&["audit", "verify"]).exited(0)["signatures"], 2);
    for file in files(aval.0.path()) {
        let text = contents(&file);
        assert!(!text.contains("aval-demo"), "{file:?}");
    }
}

#[test]
fn racing_final_approvals_release_once() {
    let aval = Installation::demo();
    let id = &aval.check("WP-1004");
    let ran = aval.together(&[
        &["approve", id, "--as", "ana"],
        &["approve", id, "--as", "bruno"],
        &["approve", id, "--as", "joao"],
    ]);
    let (won, lost): (Vec<_>, Vec<_>) = ran.iter().partition(|ran| ran.status == 0);
    assert_eq!((won.len(), releases(&aval)), (1, 1), "{ran:#?}");
    lost.iter().for_each(|ran| _ = ran.failed(1, "NOT_WAITING"));
}

#[test]
fn of_two_clashing_permits_approved_at_once_one_is_released() {
    let aval = Installation::demo();
    let (welding, line_break) = (&aval.check("WP-1003"), &aval.check("WP-1005"));
    aval.by("ana", &["approve", welding]).exited(0);
    let ran =
        aval.together(&[&["approve", welding, "--as", "bruno"], &["approve", line_break, "--as", "ana"]]);
    let mut states: Vec<_> = ran.iter().map(|ran| ran.lines()[0]["state"].to_string()).collect();
    states.sort();
    assert_eq!((states.join(" "), releases(&aval)), (r#""BLOCKED" "COMPLETED""#.to_owned(), 1));
}

#[tokio::test]
async fn commands_go_through_an_open_process_and_take_over_when_it_dies() {
    let aval = Installation::demo();
    let server = aval.serve();
    let token = server.token("demo", "dora").await;
    let changes = async |after: &serde_json::Value| {
        server.call("c", Some(&token), json!({ "type": "changes", "afterSeq": after })).await["seq"].take()
    };
    let before = changes(&json!(0)).await;
    let id = &aval.check("WP-1002");
    aval.by("ana", &["approve", id]).exited(0);
    assert!(changes(&before).await.as_u64() > before.as_u64());
    drop(server);
    assert_eq!(aval.by("bruno", &["approve", id]).exited(0)["state"], "COMPLETED");
}

#[tokio::test]
async fn a_call_repeated_under_its_id_happens_once() {
    let aval = Installation::demo();
    let server = aval.serve();
    let token = server.token("demo", "ana").await;
    let check = json!({ "type": "check", "permit": "WP-1002", "wait": true });
    let first = server.call("1", Some(&token), check.clone()).await;
    drop(server);
    let server = aval.serve();
    assert_eq!(server.call("1", Some(&token), check).await, first);
    let sign = json!({ "type": "sign", "execution": first["executionId"], "meaning": "APPROVE", "signer": { "user": "ana", "passphrase": "aval-demo" } });
    for _ in 0..2 {
        assert_eq!(server.call("2", Some(&token), sign.clone()).await["approvedBy"], json!(["ana"]));
    }
}

#[test]
fn the_other_decisions_and_the_inbox() {
    let aval = Installation::demo();
    let (conflict, plain) = (&aval.check("WP-1009"), &aval.check("WP-1001"));
    aval.by("ana", &["check", "WP-1007"]).exited(1);
    let section = |user: &str, permit: &str| {
        aval.by(user, &["inbox"]).lines().into_iter().find(|item| item["permitId"] == permit).unwrap()["section"].take()
    };
    let sections = [
        section("bruno", "WP-1001"),
        section("carla", "WP-1001"),
        section("dora", "WP-1007"),
        section("ana", "WP-1002"),
    ];
    assert_eq!(sections, ["NEEDS_YOU", "WAITING", "BLOCKED", "NOT_CHECKED"]);
    assert_eq!(aval.by("edu", &["inbox"]).stdout, "");
    aval.by("edu", &["show", plain]).failed(1, "NOT_PERMITTED");

    aval.by("ana", &["resolve", conflict, "--reason", " "]).failed(2, "INVALID_INPUT");
    assert_eq!(
        aval.by("ana", &["resolve", conflict, "--reason", "Extra watch"]).exited(0)["state"],
        "WAITING_APPROVAL"
    );
    let rejected = Ran::of(&mut aval.for_a_person(&[
        "reject",
        conflict,
        "--reason",
        "No\nReleased.\u{1b}[2J",
        "--as",
        "bruno",
    ]));
    assert_eq!(rejected.status, 0);
    assert!(rejected.stdout.contains("Rejected by Bruno Tavares: “No Released. [2J”"), "{rejected:?}");
    assert_eq!(aval.by("ana", &["cancel", plain]).exited(0)["state"], "CANCELLED");
    let shown = Ran::of(&mut aval.for_a_person(&["show", plain, "--as", "dora", "--lang", "pt-BR"]));
    assert!(
        ["DEMO", "Cancelada", "      training.search EMP-104"]
            .iter()
            .all(|words| shown.stdout.contains(words)),
        "{shown:?}"
    );

    aval.run(&["demo"]).exited(0);
    aval.by("dora", &["show", plain]).exited(1);
    aval.run(&["demo", "--reset"]).exited(0);
    aval.by("dora", &["show", plain]).failed(1, "NOT_FOUND");
}

#[test]
fn the_demo_is_ready_at_any_hour_of_any_year() {
    let aval = Installation::empty();
    let midnight: aval_engine::Instant = "2027-02-28T00:00:30-03:00".parse().unwrap();
    for (index, (days, minutes)) in
        [(0, 0), (0, -1), (0, 930), (140, 600), (366, 1080), (1500, 300)].into_iter().enumerate()
    {
        let now = midnight + TimeDelta::days(days) + TimeDelta::minutes(minutes);
        let expected = |number: usize| {
            state(["WAITING_APPROVAL", "BLOCKED", "BLOCKED", "WAITING_REVIEW"][number - number.min(1006)])
        };
        let mut steps = vec![json!({ "do": "wait", "minutes": index * 5 })];
        steps.extend(
            (1001..=1009).map(|number: usize| act("check", &format!("WP-{number}"), "ana", expected(number))),
        );
        let scenario = json!({ "site": demo_site(now).unwrap().0, "now": now, "steps": steps });
        std::fs::write(aval.path(&format!("{index}.json")), scenario.to_string()).unwrap();
    }
    let ran = Ran::of(&mut aval.for_a_person(&["simulate", aval.0.path().to_str().unwrap()]));
    assert!(ran.stdout.contains("6 of 6"), "{}", ran.stdout);
}
