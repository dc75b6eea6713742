//! An edit never overwrites one that its author did not see, and an act happens once.

use serde_json::{Value, json};

use crate::support::desk::{change, demo_desk, gas_test, says};

#[tokio::test]
async fn of_two_edits_of_one_version_the_later_is_refused() {
    let (_aval, desk) = demo_desk().await;
    let file = desk.file("WP-1004").await;
    let (analysis, isolation) = (&file["analyses"][0], &file["isolations"][0]);
    let area = desk.ask(json!({ "type": "areas" })).await[0].take();
    let exam = desk.ask(json!({ "type": "person", "id": "EMP-105" })).await["exams"][0].take();
    for (kind, name, seen, field, values) in [
        ("riskAnalysis.save", "analysis", analysis, "residualRisk", ["HIGH", "MEDIUM"]),
        ("isolation.save", "isolation", isolation, "verifiedBy", ["EMP-102", "EMP-103"]),
        ("area.save", "area", &area, "name", ["North", "South"]),
        ("exam.save", "exam", &exam, "result", ["UNFIT", "FIT"]),
    ] {
        let edit = |value: &str| {
            let mut args = json!({ name: seen });
            args[name][field] = json!(value);
            if seen["version"].is_null() {
                args["was"] = seen.clone();
            }
            change(kind, args)
        };
        desk.ask(edit(values[0])).await;
        let late = desk.try_to(edit(values[1])).await;
        assert_eq!(json!([late["code"], late["reason"]]), json!(["REFUSED", "CHANGED"]), "{kind}");
    }
    assert_eq!(desk.file("WP-1004").await["analyses"][0]["residualRisk"], "HIGH");

    let edu = desk.beside("edu").await;
    let roles =
        |roles| json!({ "type": "changeAccount", "user": "dora", "roles": roles, "was": ["auditor"] });
    edu.ask(roles(json!(["auditor", "developer"]))).await;
    assert_eq!(edu.try_to(roles(json!(["developer"]))).await["reason"], "CHANGED");
}

#[tokio::test]
async fn a_form_is_saved_once_and_so_is_a_backup() {
    let (_aval, desk) = demo_desk().await;
    let sent = async |mut request: Value| {
        request["once"] = json!("form");
        desk.try_to(request).await
    };
    let permit = |title: &str| change("workPermit.save", json!({ "permit": { "title": title } }));
    let (first, again) = (sent(permit("Paint")).await, sent(permit("Paint")).await);
    assert_eq!(json!([first["id"], again["id"]]), json!(["PT-0014", "PT-0014"]));
    let edited = sent(permit("Paint the rail")).await;
    assert_eq!(edited["reason"], "ALREADY_DONE");
    says(&edited["message"], "PT-0014");
    assert_eq!(desk.change("workPermit.save", json!({ "permit": { "title": "Another" } })).await, "PT-0015");

    let test = |changes| change("gasTest.record", gas_test("WP-1003", "work face", changes));
    assert_eq!(
        sent(test(json!({ "testedBy": "EMP-999" }))).await["code"],
        "REFUSED",
        "a refusal spends nothing"
    );
    let (one, two) = tokio::join!(sent(test(json!({}))), sent(test(json!({}))));
    assert!(one["id"].is_string() && one["id"] == two["id"], "{one} {two}");
    assert_eq!(desk.file("WP-1003").await["gasTests"].as_array().unwrap().len(), 2);

    let edu = desk.beside("edu").await;
    let back_up = async |call| edu.server.call(call, Some(&edu.token), json!({ "type": "backUpNow" })).await;
    back_up("twice").await;
    assert_eq!(back_up("twice").await["kept"].as_array().unwrap().len(), 1);
    assert_eq!(back_up("another").await["kept"].as_array().unwrap().len(), 2);
}
