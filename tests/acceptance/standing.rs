//! No unsafe permit is released: readings, and who may sign for what.

use chrono::{TimeDelta, Utc};
use serde_json::{Value, json};

use crate::support::Installation;
use crate::support::desk::{Desk, demo_desk, gas_test, hours_from_now, says};

fn failing(view: &Value) -> Vec<&str> {
    let wrong = view["findings"].as_array().unwrap().iter().filter(|it| it["verdict"] != "PASS");
    wrong.map(|it| it["rule"].as_str().unwrap()).collect()
}

pub fn accept(permit: &str, by: &str) -> Value {
    json!({ "id": permit, "by": by })
}

pub async fn alerts_of(desk: &Desk, permit: &str) -> String {
    desk.file(permit).await["alerts"].as_array().unwrap().iter().map(|it| it["message"].to_string()).collect()
}

#[tokio::test]
async fn a_lethal_reading_blocks_whatever_the_work_and_reaches_next_door() {
    let (_aval, desk) = demo_desk().await;
    desk.release("WP-1005").await;
    let lethal = gas_test("WP-1005", "flange", json!({ "lel": 100, "h2s": 300 }));
    assert_eq!(desk.stops("gasTest.record", lethal).await, json!(["WP-1005"]));
    desk.cannot("workPermit.accept", accept("WP-1005", "EMP-106"), "300 ppm").await;
    desk.answer_checklist("WP-1005").await;
    assert_eq!(failing(&desk.check("WP-1005").await), ["gas.flammable", "gas.toxic"]);
    assert_eq!(
        desk.file("WP-1005").await["badReadings"].as_object().unwrap().values().next(),
        Some(&json!(["lel", "h2s"]))
    );

    // Cancelling the neighbour sheds nothing, and a good test in its area clears it.
    desk.change("workPermit.cancel", json!({ "id": "WP-1005", "reason": "Gas" })).await;
    assert_eq!(failing(&desk.check("WP-1003").await), ["gas.nearby"]);
    let mut copy = desk.permit("WP-1005").await;
    json_patch::merge(&mut copy, &json!({ "id": "WP-2005", "version": null, "status": "DRAFT" }));
    desk.change("workPermit.save", json!({ "permit": copy })).await;
    desk.change("gasTest.record", gas_test("WP-2005", "Flange", json!({}))).await;
    assert_eq!(desk.check("WP-1003").await["state"], "WAITING_APPROVAL");

    desk.change("gasTest.record", gas_test("WP-1003", "work face", json!({ "h2s": 200 }))).await;
    assert_eq!(failing(&desk.check("WP-1003").await), ["gas.toxic"]);
}

#[tokio::test]
async fn a_reading_next_door_stops_work_in_force_and_editing_its_permit_sheds_nothing() {
    let (_aval, desk) = demo_desk().await;
    desk.release("WP-1003").await;
    desk.release("WP-1004").await;
    assert_eq!(
        desk.stops("gasTest.record", gas_test("WP-1005", "flange", json!({ "lel": 80 }))).await,
        json!(["WP-1003"])
    );
    let edit = async |id: &str, changes: Value| {
        let mut permit = desk.permit(id).await;
        json_patch::merge(&mut permit, &changes);
        desk.change("workPermit.save", json!({ "permit": permit })).await;
    };
    edit("WP-1005", json!({ "areaId": "A-STACK", "assetIds": [], "status": "DRAFT" })).await;
    desk.answer_checklist("WP-1003").await;
    assert_eq!(failing(&desk.check("WP-1003").await), ["gas.nearby"]);
    edit("WP-1006", json!({ "assetIds": ["l 220"] })).await;
    assert!(failing(&desk.check("WP-1006").await).contains(&"gas.flammable"));
}

#[tokio::test]
async fn a_signature_does_not_outlive_a_bad_reading_or_a_rewritten_analysis() {
    let (_aval, desk) = demo_desk().await;
    let bruno = desk.beside("bruno").await;
    let view = desk.sign(&desk.check("WP-1002").await, "APPROVE", "ana").await;
    desk.change("gasTest.record", gas_test("WP-1002", "top", json!({}))).await;
    assert_eq!(bruno.show(&view).await["actions"]["approve"], true);

    let bad = desk.change("gasTest.record", gas_test("WP-1002", "bottom", json!({ "h2s": 150 }))).await;
    let void = json!({ "id": bad, "reason": "x" });
    desk.cannot("gasTest.void", void.clone(), "SEGREGATION_OF_DUTIES").await;
    bruno.change("gasTest.void", void).await;
    let shown = bruno.show(&view).await;
    assert_eq!(
        json!([shown["headline"], shown["tone"], shown["actions"]["approve"]]),
        json!(["It no longer passes", "FAILED", false])
    );
    says(&shown["summary"], "150 ppm");
    says(bruno.inbox().await, "It no longer passes");

    desk.change("gasTest.record", gas_test("WP-1002", "bottom", json!({}))).await;
    assert_eq!(bruno.show(&view).await["headline"], "It has changed since this check");
    let again = desk.sign(&view, "APPROVE", "bruno").await;
    assert_eq!(json!([again["state"], again["approvedBy"]]), json!(["WAITING_REVIEW", []]));
    says(&again["voided"]["changes"][0]["after"], "H₂S: 150");
    says(&again["conflict"]["claims"][0]["message"], "H₂S 150 ppm at “bottom”");

    desk.sign(&view, "RESOLVE", "bruno").await;
    desk.sign(&view, "APPROVE", "ana").await;
    let mut analysis = desk.file("WP-1002").await["analyses"][0].take();
    analysis["hazards"] = json!([{ "hazard": "Sludge", "control": "A paper mask" }]);
    desk.change("riskAnalysis.save", json!({ "analysis": analysis })).await;
    bruno
        .change("riskAnalysis.approve", json!({ "id": "AR-1002", "permitId": "WP-1002", "version": 1 }))
        .await;
    let again = desk.sign(&view, "APPROVE", "bruno").await;
    assert_eq!(again["approvedBy"], json!([]));
    says(&again["voided"]["changes"], "A paper mask");

    // What was known at the release does not stop the work after it.
    desk.release("WP-1002").await;
    desk.change("workPermit.accept", accept("WP-1002", "EMP-101")).await;
    assert_eq!(desk.file("WP-1002").await["now"]["clear"], true);
    desk.change("workPermit.suspend", json!({ "id": "WP-1002", "reason": "Rain" })).await;
    desk.answer_checklist("WP-1002").await;
    assert_eq!(desk.check("WP-1002").await["state"], "WAITING_APPROVAL");
}

#[tokio::test]
async fn a_backdated_reading_counts_from_when_it_was_typed() {
    let (_aval, desk) = demo_desk().await;
    desk.release("WP-1002").await;
    let backdated = json!({ "h2s": 300, "at": hours_from_now(-12), "recordedAt": hours_from_now(-12) });
    assert_eq!(
        desk.stops("gasTest.record", gas_test("WP-1002", "bottom", backdated)).await,
        json!(["WP-1002"])
    );
    says(alerts_of(&desk, "WP-1002").await, "300 ppm");
    let earlier = json!({ "at": Utc::now() - TimeDelta::seconds(90) });
    desk.change("gasTest.record", gas_test("WP-1002", "bottom", earlier)).await;
    desk.answer_checklist("WP-1002").await;
    let view = desk.check("WP-1002").await;
    assert_eq!(failing(&view), ["gas.toxic"]);
    // The later test is the current one, so without `stands` the bad one would read as superseded.
    let tests = view["atmosphere"]["tests"].as_array().unwrap();
    let standing: Vec<_> = tests.iter().filter(|it| it["stands"] == true).collect();
    assert_eq!(json!([standing.len(), standing[0]["h2s"], standing[0]["current"]]), json!([1, 300.0, false]));
}

#[tokio::test]
async fn nobody_releases_alone_on_what_they_typed() {
    let (_aval, desk) = demo_desk().await;
    let (bruno, today) = (desk.beside("bruno").await, Utc::now().date_naive() - TimeDelta::days(1));
    for id in ["900", "901", "902"] {
        let employee = json!({ "id": id, "name": format!("Invented {id}"), "status": "ACTIVE", "authorisations": ["ELECTRICAL"] });
        desk.change("employee.save", json!({ "new": true, "employee": employee })).await;
        desk.change("exam.save", json!({ "exam": { "employeeId": id, "date": today, "result": "FIT" } }))
            .await;
        let course = json!({ "employeeId": id, "course": "NR-10", "completedOn": today, "hours": 40, "kind": "INITIAL" });
        desk.change("training.save", json!({ "training": course })).await;
    }
    let mut permit = desk.permit("WP-1004").await;
    json_patch::merge(
        &mut permit,
        &json!({ "id": "PT-1", "version": null, "crew": [{ "employeeId": "900", "role": "WORKER" }] }),
    );
    desk.change("workPermit.save", json!({ "permit": permit })).await;
    let lock = json!({ "permitId": "PT-1", "point": "qd 3 main", "state": "VERIFIED", "appliedBy": "901", "verifiedBy": "902" });
    desk.change("isolation.save", json!({ "isolation": lock })).await;
    let analysis = json!({ "permitId": "PT-1", "residualRisk": "LOW", "hazards": [{ "hazard": "Shock", "control": "A lock" }] });
    let id = desk.change("riskAnalysis.save", json!({ "analysis": analysis })).await;
    let approve = json!({ "id": id, "permitId": "PT-1", "version": 1 });
    desk.cannot("riskAnalysis.approve", approve.clone(), "Whoever wrote").await;
    bruno.change("riskAnalysis.approve", approve).await;
    desk.answer_checklist("PT-1").await;

    let view = desk.check("PT-1").await;
    assert_eq!(
        json!([view["approvalsRequired"], view["typedBy"][0]["user"], view["typedBy"][1]]),
        json!([1, "ana", null])
    );
    says(&view["recorded"], r#""what":"Exams: Invented 900","by":"Ana Ribeiro""#);
    let alone = desk.sign(&view, "APPROVE", "ana").await;
    assert_eq!(json!([alone["state"], alone["approvalsRequired"]]), json!(["WAITING_APPROVAL", 2]));
    assert_eq!(desk.sign(&desk.check("PT-1").await, "APPROVE", "bruno").await["state"], "COMPLETED");

    // Withdrawing a record is typing too, and so is an import.
    let exam = json!({ "employeeId": "EMP-104", "date": today, "result": "UNFIT" });
    let unfit = bruno.change("exam.save", json!({ "exam": exam })).await;
    desk.change("exam.withdraw", json!({ "id": unfit, "reason": "x" })).await;
    assert_eq!(desk.sign(&desk.check("WP-1001").await, "APPROVE", "ana").await["state"], "WAITING_APPROVAL");
    desk.import("employees", "Matrícula;Nome\nEMP-106;Otávio B. Brandão\n", json!({})).await;
    assert_eq!(desk.sign(&desk.check("WP-1006").await, "APPROVE", "ana").await["state"], "WAITING_APPROVAL");
}

#[tokio::test]
async fn a_signer_must_be_on_file_and_their_number_is_corrected_with_a_second_person() {
    let (aval, desk) = demo_desk().await;
    let user = |args: &[&str]| aval.by("edu", &[&["user"], args].concat());
    user(&["add", "otavio", "--name", "Otávio", "--roles", "approver", "--employee", "106", "--with", "ana"])
        .exited(0);
    let on_file =
        || user(&["list"]).lines().into_iter().find(|it| it["user"] == "otavio").unwrap()["onFile"].take();
    assert_eq!(on_file(), false);
    let (own, other) = (desk.check("WP-1006").await, desk.check("WP-1004").await);
    says(&desk.sign(&other, "APPROVE", "otavio").await["message"], "finds nobody on file");
    assert!(!other["signers"].to_string().contains("otavio"));

    // Putting the bare number on file, as set-up does, makes him no other person.
    let twin = json!({ "id": "106", "name": "Otávio", "status": "ACTIVE" });
    desk.change("employee.save", json!({ "new": true, "employee": twin })).await;
    assert_eq!(desk.sign(&own, "APPROVE", "otavio").await["code"], "SEGREGATION_OF_DUTIES");

    user(&["employee", "otavio", "EMP-106"]).failed(1, "SECOND_NEEDED");
    user(&["employee", "otavio", "2", "--with", "ana"]).failed(2, "INVALID_INPUT");
    user(&["employee", "otavio", "EMP-106", "--with", "ana"]).exited(0);
    assert_eq!(on_file(), true);
    assert_eq!(desk.sign(&own, "APPROVE", "otavio").await["code"], "SEGREGATION_OF_DUTIES");
    assert_eq!(desk.sign(&other, "APPROVE", "otavio").await["state"], "COMPLETED");
}

#[tokio::test]
async fn two_thousand_gas_tests_are_judged_and_watched() {
    let (aval, remote) = Installation::connected();
    let model = remote.site().records["gasTests"]["G-1"].clone();
    let add = |id: String, changes: Value| {
        let mut test = model.clone();
        json_patch::merge(&mut test, &changes);
        remote.site().records["gasTests"][id] = test;
    };
    remote.site().page_size = 500;
    (0..2000).for_each(|n| add(format!("M-{n}"), json!({ "at": Utc::now() - TimeDelta::seconds(300 + n) })));
    let desk = Desk::of(&aval, "ana").await;
    desk.release("WP-1002").await;
    assert_eq!(desk.file("WP-1002").await["now"]["clear"], true);
    add("M-1000".to_owned(), json!({ "co": 400, "at": hours_from_now(-1), "recordedAt": Utc::now() }));
    let status = || remote.site().records["permits"]["WP-1002"]["status"].clone();
    for _ in (0..600).take_while(|_| status() != "SUSPENDED") {
        tokio::time::sleep(std::time::Duration::from_millis(200)).await;
    }
    says(alerts_of(&desk, "WP-1002").await, "400 ppm");
    desk.answer_checklist("WP-1002").await;
    assert_eq!(failing(&desk.check("WP-1002").await), ["gas.toxic"]);
}
