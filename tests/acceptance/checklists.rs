//! Checklists through a permit's life, and what a copy of a permit leaves behind.

use serde_json::{Value, json};

use crate::support::desk::{Desk, demo_desk, hours_from_now, says};

async fn problems(desk: &Desk, permit: &str) -> String {
    let view = desk.check(permit).await;
    let wrong = view["findings"].as_array().unwrap().iter().filter(|it| it["verdict"] != "PASS");
    wrong.map(|it| format!("{} {}\n", it["rule"], it["message"])).collect()
}

#[tokio::test]
async fn a_no_stops_the_work_and_the_list_is_answered_again_before_it_goes_on() {
    let (_aval, desk) = demo_desk().await;
    desk.release("WP-1002").await;
    let no = json!({ "checklist": { "permitId": "WP-1002", "answers": { "spaceVentilated": "NO" } } });
    assert_eq!(desk.stops("checklist.save", no).await, json!(["WP-1002"]));
    let id = desk.file("WP-1002").await["records"]["checklists"][0]["id"].take();
    desk.cannot("checklist.withdraw", json!({ "id": id, "reason": "Mistyped" }), "NOT_PERMITTED").await;
    says(problems(&desk, "WP-1002").await, "Answered no");
    desk.answer_checklist("WP-1002").await;
    desk.release("WP-1002").await;

    desk.change("workPermit.suspend", json!({ "id": "WP-1002", "reason": "Storm" })).await;
    says(problems(&desk, "WP-1002").await, "has not been answered since the suspension");
}

#[tokio::test]
async fn a_signature_binds_the_answers_and_nobody_chooses_their_time_or_author() {
    let (_aval, desk) = demo_desk().await;
    let signed = desk.sign(&desk.check("WP-1002").await, "APPROVE", "ana").await;
    let other = desk.answers("WP-1002", json!({ "spaceLamps": "NOT_APPLICABLE" })).await;
    for (field, value) in [("at", hours_from_now(3)), ("answeredBy", json!("EMP-002"))] {
        let mut forged = other.clone();
        forged["checklist"][field] = value;
        desk.cannot("checklist.save", forged, "REFUSED").await;
    }
    desk.change("checklist.save", other).await;
    let after = desk.sign(&signed, "APPROVE", "bruno").await;
    assert_eq!(json!([after["state"], after["approvedBy"]]), json!(["WAITING_APPROVAL", []]));
    let all = desk.file("WP-1002").await["records"]["checklists"].take();
    let saved = all.as_array().unwrap().iter().find(|it| it["answers"]["spaceLamps"] != "YES").unwrap();
    assert_eq!(saved["answeredBy"], "EMP-001");

    let odd = |answers: Value| json!({ "checklist": { "permitId": "WP-1002", "answers": answers } });
    desk.cannot("checklist.save", odd(json!({ "spaceLamps": "MAYBE" })), "INVALID_INPUT").await;
    desk.change("checklist.save", odd(json!({ "spaceLamps": "YES" }))).await;
    says(problems(&desk, "WP-1002").await, "Not answered");
}

#[tokio::test]
async fn a_copy_has_no_answers_tests_isolations_or_approvals() {
    let (_aval, desk) = demo_desk().await;
    let mut permit = desk.permit("WP-1002").await;
    json_patch::merge(&mut permit, &json!({ "id": null, "version": null }));
    let copy = desk.change("workPermit.save", json!({ "permit": permit, "copyOf": "WP-1002" })).await;
    let file = desk.file(&copy).await;
    assert_eq!(
        json!([file["records"]["checklists"], file["gasTests"], file["isolations"]]),
        json!([[], [], []])
    );
    let analysis = &file["analyses"][0];
    assert_eq!(json!([analysis["status"], analysis["approvedBy"]]), json!(["DRAFT", null]));
    assert_eq!(analysis["hazards"], desk.file("WP-1002").await["analyses"][0]["hazards"]);
    says(problems(&desk, &copy).await, "The checklist has not been answered");
}

#[tokio::test]
async fn handing_a_scaffold_back_records_whether_it_may_be_used() {
    let (_aval, desk) = demo_desk().await;
    desk.answer_checklist("WP-1012").await;
    desk.release("WP-1012").await;
    desk.change("workPermit.accept", json!({ "id": "WP-1012", "by": "EMP-105" })).await;
    let back = |fields: Value| json!({ "id": "WP-1012", "complete": true, "fields": fields });
    desk.cannot("workPermit.handBack", back(json!({ "depth": 1 })), "INVALID_INPUT").await;
    let left = json!({ "scaffoldLeft": "RELEASED_FOR_USE", "scaffoldCheckedBy": "The site's engineer" });
    desk.change("workPermit.handBack", back(left)).await;
    assert_eq!(desk.permit("WP-1012").await["scaffoldLeft"], "RELEASED_FOR_USE");
}
