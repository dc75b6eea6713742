//! The job after its release, as the command line, the field, other systems and managers meet it.

use axum::http::StatusCode;
use serde_json::{Value, json};

use crate::packs::text_of;
use crate::support::Installation;
use crate::support::desk::{Desk, demo_desk, gas_test, says};
use crate::support::installation::PASSPHRASE;
use crate::support::remote::reply;

const TANK: &str = "WP-1002";

fn passing(person: &str, direction: &str) -> Value {
    json!({ "permitId": TANK, "employeeId": person, "direction": direction })
}

fn found(name: &str) -> Value {
    json!({ "permitId": TANK, "name": name, "direction": "IN", "found": true })
}

fn lock(person: &str, on: bool) -> Value {
    json!({ "permitId": TANK, "employeeId": person, "on": on })
}

/// The exit status, and each line's permit and person.
fn muster(aval: &Installation) -> Value {
    let ran = aval.by("ana", &["muster"]);
    json!([
        ran.status,
        Vec::from_iter(ran.lines().iter().map(|it| json!([it["permitId"], it["employeeId"]])))
    ])
}

async fn job(desk: &Desk) -> Value {
    desk.ask(json!({ "type": "job", "permit": TANK })).await
}

fn pdf(aval: &Installation, command: &str) -> String {
    let path = aval.path("report.pdf");
    aval.by("ana", &[command, "--out", path.to_str().unwrap()]).exited(0);
    text_of(&path)
}

#[tokio::test]
async fn the_muster_and_the_handover_name_who_is_inside_and_a_restore_makes_that_not_known() {
    let (aval, desk) = demo_desk().await;
    assert_eq!(muster(&aval), json!([0, []]));
    desk.release(TANK).await;
    aval.change("workPermit.accept", json!({ "id": TANK, "by": "EMP-101" }));
    aval.change("lock.record", lock("EMP-103", true));
    let backup = aval.path("site.avalbackup").display().to_string();
    aval.by("edu", &["backup", &backup]).exited(0);
    aval.change("entry.record", passing("EMP-103", "IN"));
    assert_eq!(muster(&aval), json!([0, [[TANK, "EMP-103"]]]));
    assert!(aval.by("dora", &["muster"]).exited(0)["since"].is_string());

    desk.change("gasTest.record", gas_test(TANK, "top", json!({ "h2s": 40 }))).await;
    says(&desk.file(TANK).await["alerts"], "Inside: Paulo D'Ávila");
    let (listed, handover) = (pdf(&aval, "muster"), pdf(&aval, "handover"));
    for words in ["Inside a confined space: 1", "Paulo D'Ávila", "Márcia Araújo", "Parque de tanques"] {
        says(&listed, words);
    }
    for words in
        ["Paulo D'Ávila", "Suspended", "TQ-12-IN", "Locks that are on", "40 ppm", "Takes the shift over"]
    {
        says(&handover, words);
    }

    aval.by("edu", &["restore", &backup]).exited(0);
    let desk = desk.beside("ana").await;
    assert_eq!(muster(&aval)[0], 1);
    says(pdf(&aval, "muster"), "NOT KNOWN who is inside");
    // An entry that the backup lacks is kept all the same.
    says(muster(&aval), "EMP-103");
    desk.change("entry.record", passing("EMP-103", "OUT")).await;
    let hand_back = json!({ "id": TANK, "complete": true });
    desk.cannot("workPermit.handBack", hand_back, "not known who is inside").await;
    desk.change("entry.count", json!({ "permitId": TANK, "inside": ["EMP-103"] })).await;
    assert_eq!(muster(&aval), json!([0, [[TANK, "EMP-103"]]]));
    desk.cannot("entry.count", json!({ "permitId": TANK, "inside": [] }), "nothing to count").await;
    aval.run(&["audit", "verify", "--deep"]).exited(0);
}

#[tokio::test]
async fn a_space_that_another_system_keeps_is_counted_first_and_lets_people_out_while_that_is_down() {
    let (aval, remote) = Installation::connected();
    let desk = Desk::of(&aval, "ana").await;
    desk.release(TANK).await;
    remote.site().records["permits"][TANK]["status"] = json!("ACCEPTED");
    assert_eq!(muster(&aval)[0], 1);
    desk.change("briefing.record", json!({ "permitId": TANK, "briefed": ["EMP-103"] })).await;
    desk.change("lock.record", lock("EMP-103", true)).await;
    desk.cannot("entry.record", passing("EMP-103", "IN"), "not known who is inside").await;
    desk.change("entry.count", json!({ "permitId": TANK, "inside": ["EMP-103"] })).await;
    assert_eq!(job(&desk).await["signal"], "GO_ON");

    remote.on("/permits", |_| reply(StatusCode::FORBIDDEN));
    desk.change("entry.record", found("A rescuer")).await;
    assert_eq!(muster(&aval), json!([1, [[TANK, "EMP-103"], [TANK, "A rescuer"]]]));
    let cut_off = job(&desk).await;
    assert_eq!((&cut_off["signal"], cut_off["inside"].as_array().unwrap().len()), (&json!("STOP"), 2));
    for person in ["EMP-103", "A rescuer"] {
        desk.change("entry.record", passing(person, "OUT")).await;
    }
    desk.cannot("entry.record", passing("EMP-103", "IN"), "").await;

    // The rescuer came and went while the permit could not be suspended.
    remote.behave();
    drop(desk);
    let desk = Desk::of(&aval, "ana").await;
    desk.cannot("entry.record", passing("EMP-103", "IN"), "found inside").await;
    assert_eq!(remote.site().records["permits"][TANK]["status"], "SUSPENDED");
}

#[tokio::test]
async fn a_site_that_has_yet_to_activate_the_new_rules_keeps_a_muster() {
    let aval = Installation::of_format("1/tutorial");
    says(&job(&Desk::of(&aval, "ana").await).await["may"], "entry.record");
    assert_eq!(aval.change("entry.record", found("A rescuer"))["stopped"], json!([TANK]));
    assert_eq!(muster(&aval), json!([0, [[TANK, "A rescuer"]]]));
    aval.change("entry.record", passing("A rescuer", "OUT"));
    assert_eq!(muster(&aval), json!([0, []]));
    aval.run(&["audit", "verify", "--deep"]).exited(0);
}

#[tokio::test]
async fn someone_in_the_field_keeps_their_own_job_and_takes_off_only_their_own_lock() {
    let (aval, ana) = demo_desk().await;
    let davi = ana.beside("davi").await;
    assert_eq!(davi.try_to(json!({ "type": "job", "permit": TANK })).await["code"], "NOT_FOUND");
    davi.cannot("entry.record", found("A stranger"), "").await;
    assert_eq!(davi.try_to(json!({ "type": "muster" })).await["code"], "NOT_PERMITTED");

    let course = json!({
        "employeeId": "MONTEC/2", "course": "NR-33", "completedOn": crate::support::health::day(30), "hours": 16,
        "kind": "INITIAL", "delivery": "IN_PERSON",
    });
    ana.beside("carla").await.change("training.save", json!({ "training": course })).await;
    let mut permit = ana.permit(TANK).await;
    permit["crew"][1] = json!({ "employeeId": "MONTEC/2", "role": "ATTENDANT" });
    ana.change("workPermit.save", json!({ "permit": permit })).await;
    ana.resume(TANK).await;
    davi.change("workPermit.accept", json!({ "id": TANK, "by": "MONTEC/2" })).await;
    for person in ["EMP-103", "MONTEC/2"] {
        davi.change("lock.record", lock(person, true)).await;
    }
    davi.change("entry.record", passing("EMP-103", "IN")).await;
    assert_eq!(job(&davi).await["inside"][0]["name"], "Paulo D'Ávila");

    // Why the work stopped is not the crew's to know, when that is someone's health.
    aval.examine("EMP-103", 0, "UNFIT");
    let stopped = job(&davi).await;
    assert!(
        stopped["signal"] == "STOP" && !stopped.to_string().to_lowercase().contains("unfit"),
        "{stopped}"
    );
    davi.change("entry.record", passing("EMP-103", "OUT")).await;
    davi.cannot("lock.record", lock("EMP-103", false), "Only its owner").await;
    davi.change("lock.record", lock("MONTEC/2", false)).await;

    let remove =
        json!({ "type": "lock.remove", "permitId": TANK, "employeeId": "EMP-103", "reason": "In hospital" });
    let mut both = aval.command(&["change", &remove.to_string(), "--as", "ana", "--with", "bruno"]);
    crate::support::Ran::of(both.env("AVAL_SECOND_PASSPHRASE", PASSPHRASE)).exited(0);
    says(ana.timeline(TANK).await, "signed by Ana Ribeiro, Bruno Tavares: In hospital");
}

#[tokio::test]
async fn the_figures_count_what_happened_and_name_the_permits_behind_each() {
    let (aval, desk) = demo_desk().await;
    desk.change("gasTest.record", gas_test(TANK, "top", json!({ "co": 90 }))).await;
    assert_eq!(desk.check(TANK).await["state"], "BLOCKED");
    desk.change("gasTest.record", gas_test(TANK, "top", json!({}))).await;
    for permit in [TANK, "WP-1004"] {
        desk.release(permit).await;
    }
    desk.change("gasTest.record", gas_test(TANK, "top", json!({ "h2s": 40 }))).await;
    desk.change("workPermit.suspend", json!({ "id": "WP-1004", "reason": "=Rain" })).await;
    desk.resume("WP-1004").await;

    let [from, to] = [1, 0].map(|days_ago| crate::support::health::day(days_ago).to_string());
    let figures = aval.by("dora", &["report", "--from", &from, "--to", &to]).exited(0);
    let bars = |id: &str| {
        let chart = figures["charts"].as_array().unwrap().iter().find(|it| it["id"] == id).unwrap();
        let bars = chart["bars"].as_array().unwrap().iter().filter(|it| it["count"] != 0);
        json!(Vec::from_iter(bars.map(|it| json!([it["label"], it["count"], it["permits"]]))))
    };
    assert_eq!(bars("work"), json!([["Confined space", 1, [TANK]], ["Electrical work", 1, ["WP-1004"]]]));
    assert_eq!(bars("firm"), json!([["The site's own", 2, [TANK, "WP-1004"]]]));
    assert_eq!(bars("timeToRelease"), json!([["Under 30 minutes", 2, [TANK, "WP-1004"]]]));
    assert_eq!(
        bars("suspensions"),
        json!([["Gas reading", 1, [TANK]], ["Stopped by a person", 1, ["WP-1004"]]])
    );
    assert_eq!(bars("badReadings"), json!([["CO", 1, [TANK]], ["H₂S", 1, [TANK]]]));
    says(bars("blocks"), r#"["Toxic gas",1,["WP-1002"]]"#);
    assert_eq!(bars("late"), json!([]));

    let sheet = aval.path("figures.csv");
    aval.by("dora", &["report", "--from", &from, "--to", &to, "--out", sheet.to_str().unwrap()]).exited(0);
    says(std::fs::read_to_string(sheet).unwrap(), r#""Permits by work","Electrical work","1","WP-1004""#);
    let long_ago = aval.by("dora", &["report", "--month", "2020-02"]).exited(0);
    assert_eq!(json!([long_ago["to"], long_ago["charts"][0]["bars"]]), json!(["2020-02-29", []]));
    aval.by("dora", &["report", "--from", &to, "--to", &from]).failed(2, "INVALID_INPUT");
}

#[test]
fn the_demos_history_has_a_job_under_way_and_something_for_every_chart() {
    let aval = Installation::empty();
    aval.run(&["demo", "--history"]).exited(0);
    assert_eq!(muster(&aval), json!([0, [["WP-1000", "EMP-401"], ["WP-1000", "EMP-402"]]]));
    let [from, to] = [60, 0].map(|days_ago| crate::support::health::day(days_ago).to_string());
    let figures = aval.by("ana", &["report", "--from", &from, "--to", &to]).exited(0);
    figures["charts"]
        .as_array()
        .unwrap()
        .iter()
        .for_each(|chart| assert_ne!(chart["bars"], json!([]), "{chart}"));
    aval.run(&["audit", "verify", "--deep"]).exited(0);
    // The tutorial's permits are as they were.
    aval.check(TANK);
}
