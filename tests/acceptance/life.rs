//! A permit from its form to its closing, in the built-in register.

use serde_json::{Value, json};

use crate::packs::text_of;
use crate::support::Installation;
use crate::support::desk::{Desk, change, demo_desk, gas_test, hours_from_now, says};

pub fn painting() -> Value {
    json!({
        "title": "Painting", "status": "REQUESTED", "work": ["GENERAL"], "areaId": "A-YARD", "assetIds": ["GATE-1"],
        "startsAt": hours_from_now(0), "endsAt": hours_from_now(4), "requestedBy": "EMP-003",
        "crew": [{ "employeeId": "EMP-106", "role": "WORKER" }],
    })
}

/// With an approved analysis.
pub async fn requested(desk: &Desk, permit: Value) -> String {
    let id = desk.change("workPermit.save", json!({ "permit": permit })).await;
    let analysis = desk
        .change("riskAnalysis.save", json!({ "analysis": { "permitId": id, "residualRisk": "LOW", "hazards": [{ "hazard": "Fumes", "control": "Open air" }] } }))
        .await;
    desk.beside("bruno")
        .await
        .change("riskAnalysis.approve", json!({ "id": analysis, "permitId": id, "version": 1 }))
        .await;
    id
}

async fn edited(desk: &Desk, id: &str, changes: Value) -> Value {
    let mut permit = desk.permit(id).await;
    json_patch::merge(&mut permit, &changes);
    json!({ "permit": permit })
}

#[tokio::test]
async fn a_permit_goes_through_its_life_and_each_step_is_on_its_timeline() {
    let (aval, desk) = demo_desk().await;
    let id = &requested(&desk, painting()).await;
    let (only, accept) = (json!({ "id": id }), json!({ "id": id, "by": "EMP-106" }));
    desk.cannot(
        "workPermit.save",
        edited(&desk, id, json!({ "status": "RELEASED" })).await,
        "Signatures release it",
    )
    .await;
    desk.cannot("workPermit.accept", accept.clone(), "is requested").await;
    desk.release(id).await;

    desk.cannot("workPermit.save", edited(&desk, id, json!({ "title": "Welding" })).await, "is released")
        .await;
    desk.cannot("workPermit.accept", json!({ "id": id, "by": "EMP-103" }), "not on the crew").await;
    desk.change("workPermit.accept", accept.clone()).await;
    desk.cannot("workPermit.cancel", json!({ "id": id, "reason": "Rain" }), "has started").await;
    desk.change("workPermit.handOver", json!({ "id": id, "to": "EMP-002", "note": "Half is done" })).await;
    desk.cannot("workPermit.suspend", json!({ "id": id, "reason": " " }), "Reason").await;
    aval.by("bruno", &["suspend", id, "--reason", "Lightning"]).exited(0);
    says(&desk.file(id).await["notes"][1]["message"], "over to Bruno Tavares: Half is done");

    desk.cannot("workPermit.save", edited(&desk, id, json!({ "assetIds": [] })).await, "Work has started")
        .await;
    let others =
        json!({ "crew": (["EMP-106", "EMP-103"].map(|id| json!({ "employeeId": id, "role": "WORKER" }))) });
    desk.cannot("workPermit.save", edited(&desk, id, others).await, "new crew needs a new permit").await;
    let outdated = edited(&desk, id, json!({ "title": "Sanding" })).await;
    desk.change(
        "workPermit.save",
        edited(&desk, id, json!({ "title": "Second coat", "status": "REQUESTED" })).await,
    )
    .await;
    desk.cannot("workPermit.save", outdated, "changed meanwhile").await;
    assert_eq!(desk.permit(id).await["status"], "SUSPENDED");
    desk.release(id).await;
    desk.change("workPermit.accept", accept).await;
    desk.cannot("workPermit.close", only.clone(), "is accepted").await;
    desk.change("workPermit.handBack", json!({ "id": id, "complete": false })).await;

    desk.cannot("workPermit.close", only.clone(), "GATE-1").await;
    let heir = requested(&desk, painting()).await;
    desk.release(&heir).await;
    desk.cannot("workPermit.close", only.clone(), "GATE-1").await;
    desk.change("workPermit.accept", json!({ "id": heir, "by": "EMP-106" })).await;
    desk.change("workPermit.close", only).await;
    let closed = desk.permit(id).await;
    assert_eq!((&closed["status"], &closed["version"]), (&json!("CLOSED"), &json!(10)));

    let story = desk.timeline(id).await;
    for words in [
        "Bruno Tavares approved the risk analysis",
        "Otávio Brandão accepted the permit",
        "over to Bruno Tavares: Half is done",
        "Bruno Tavares suspended the permit: Lightning",
        r#""before":"Painting","after":"Second coat""#,
        "closed the permit",
    ] {
        says(&story, words);
    }
    aval.run(&["audit", "verify", "--deep"]).exited(0);
}

#[tokio::test]
async fn changes_are_authorised_happen_once_and_never_release() {
    let (aval, desk) = demo_desk().await;
    for user in ["dora", "edu"] {
        desk.beside(user)
            .await
            .cannot("workPermit.save", json!({ "permit": painting() }), "NOT_PERMITTED")
            .await;
    }
    assert_eq!(aval.events("refusals").len(), 2);
    says(desk.try_to(change("workPermit.release", json!({ "id": "WP-1001" }))).await, "INVALID_INPUT");

    let save = change("workPermit.save", json!({ "permit": painting() }));
    let first = desk.server.call("same", Some(&desk.token), save.clone()).await;
    assert_eq!(desk.server.call("same", Some(&desk.token), save).await, first);
    let id = first["id"].as_str().unwrap();

    let analysis = desk
        .change(
            "riskAnalysis.save",
            json!({ "analysis": { "permitId": id, "residualRisk": "LOW", "status": "APPROVED" } }),
        )
        .await;
    let status = async || desk.file(id).await["analyses"][0]["status"].take();
    let approve = |version| json!({ "id": analysis, "permitId": id, "version": version });
    assert_eq!(status().await, "DRAFT");
    desk.beside("carla").await.cannot("riskAnalysis.approve", approve(1), "SEGREGATION_OF_DUTIES").await;
    let bruno = desk.beside("bruno").await;
    bruno.change("riskAnalysis.approve", approve(1)).await;

    desk.change(
        "riskAnalysis.save",
        json!({ "analysis": { "id": analysis, "permitId": id, "residualRisk": "MEDIUM" } }),
    )
    .await;
    assert_eq!(status().await, "DRAFT");
    bruno.cannot("riskAnalysis.approve", approve(1), "changed meanwhile").await;
    bruno.change("riskAnalysis.approve", approve(2)).await;
    desk.change("workPermit.save", edited(&desk, id, json!({ "work": ["HEIGHT"] })).await).await;
    assert_eq!(status().await, "DRAFT");
}

#[tokio::test]
async fn accepting_needs_gas_isolations_and_alarms_to_pass_now() {
    let (_aval, desk) = demo_desk().await;
    desk.release("WP-1002").await;
    let accept = json!({ "id": "WP-1002", "by": "EMP-101" });

    let bad = desk.change("gasTest.record", gas_test("WP-1002", "TOP", json!({ "h2s": 20 }))).await;
    desk.cannot("workPermit.accept", accept.clone(), "20 ppm at “top”").await;
    desk.cannot("gasTest.record", gas_test("WP-1002", "top", json!({ "id": bad })), "never edited").await;
    desk.change("gasTest.record", gas_test("WP-1002", "top", json!({}))).await;

    desk.change("area.setAlarm", json!({ "id": "A-PUMPS", "alarm": true, "reason": "" })).await;
    desk.cannot("workPermit.accept", accept.clone(), "alarm in Casa de bombas").await;
    desk.change("area.setAlarm", json!({ "id": "A-PUMPS", "alarm": false, "reason": "A drill" })).await;

    let isolation = |state, verifier| json!({ "isolation": { "permitId": "WP-1002", "point": "TQ-12-IN", "state": state, "appliedBy": "EMP-107", "verifiedBy": verifier } });
    desk.cannot("isolation.save", isolation("REMOVED", "EMP-101"), "stays until these are closed: WP-1002")
        .await;
    desk.change("isolation.reportRemoved", json!({ "point": "TQ-12-IN", "reason": "Lock cut" })).await;
    desk.cannot("workPermit.accept", accept.clone(), "TQ-12-IN is not isolated").await;
    desk.cannot("isolation.save", isolation("VERIFIED", "EMP-107"), "Someone other").await;
    desk.change("isolation.save", isolation("VERIFIED", "EMP-101")).await;

    desk.answer_checklist("WP-1002").await;
    desk.cannot("workPermit.accept", accept.clone(), "is suspended").await;
    desk.release("WP-1002").await;
    desk.change("workPermit.accept", accept).await;
    assert_eq!(desk.permit("WP-1002").await["status"], "ACCEPTED");
}

#[tokio::test]
async fn an_extension_is_in_force_only_once_signed_and_adds_at_most_a_shift() {
    let (_aval, desk) = demo_desk().await;
    desk.release("WP-1002").await;
    let first_end = desk.permit("WP-1002").await["endsAt"].take();
    let extend = async |hours| {
        desk.change("workPermit.extend", json!({ "id": "WP-1002", "endsAt": hours_from_now(hours) })).await;
        desk.check("WP-1002").await
    };
    says(&extend(22).await["findings"][0]["message"], "at most one shift");
    assert_eq!(extend(20).await["state"], "WAITING_APPROVAL");
    assert_eq!(desk.permit("WP-1002").await["endsAt"], first_end);

    let signed = desk.release("WP-1002").await;
    let extended = desk.permit("WP-1002").await;
    assert_eq!(
        (&extended["endsAt"], &extended["status"]),
        (&signed["permit"]["extendTo"], &json!("RELEASED"))
    );
    says(&extend(25).await["findings"][0]["message"], "at most 24 hours in all");
}

#[tokio::test]
async fn suspending_cancels_what_waits_and_a_paper_permit_is_never_released_by_its_form() {
    let (_aval, desk) = demo_desk().await;
    let waiting = desk.check("WP-1003").await["executionId"].take();
    desk.change(
        "workPermit.recordPaper",
        json!({ "id": "WP-1003", "form": "17", "signedBy": "Ana and Bruno" }),
    )
    .await;
    let state = async |id: &Value| desk.ask(json!({ "type": "show", "execution": id })).await["state"].take();
    assert_eq!(
        (state(&waiting).await, desk.permit("WP-1003").await["status"].take()),
        (json!("CANCELLED"), json!("SUSPENDED"))
    );
    assert_eq!(desk.check("WP-1005").await["findings"][0]["rule"], "simops.clear");

    desk.answer_checklist("WP-1003").await;
    let waiting = desk.check("WP-1003").await["executionId"].take();
    desk.change("workPermit.suspend", json!({ "id": "WP-1003", "reason": "Wind" })).await;
    assert_eq!(state(&waiting).await, "CANCELLED");
}

#[tokio::test]
async fn another_systems_records_are_changed_there_and_a_suspension_is_read_back() {
    use crate::support::remote::reply;
    let (aval, remote) = Installation::connected();
    let desk = Desk::of(&aval, "ana").await;
    desk.release("WP-1004").await;
    desk.cannot("workPermit.save", json!({ "permit": painting() }), "kept in Plant").await;
    desk.cannot("gasTest.record", gas_test("WP-1002", "top", json!({})), "kept in Plant").await;
    let may: Vec<String> = serde_json::from_value(desk.file("WP-1004").await["may"].take()).unwrap();
    let of_the_system = ["workPermit.", "gasTest.", "isolation.", "riskAnalysis.", "print"];
    let may: Vec<_> = may.iter().filter(|it| of_the_system.iter().any(|kind| it.starts_with(kind))).collect();
    assert_eq!(may, ["workPermit.suspend", "print"]);

    remote.site().records["permits"]["WP-1004"]["crew"][0]["employeeId"] = json!("EMP-106");
    std::fs::write(aval.path("it.pdf"), desk.export(json!({ "type": "permit", "permit": "WP-1004" })).await)
        .unwrap();
    let printed = text_of(&aval.path("it.pdf"));
    ["NOT CLEAR", "was not released in Aval"].iter().for_each(|words| says(&printed, words));

    let suspend = json!({ "id": "WP-1004", "reason": "Smoke" });
    remote.on("/suspend", |_| reply(axum::Json(json!({ "id": "WP-1004", "status": "SUSPENDED" }))));
    desk.cannot("workPermit.suspend", suspend.clone(), "NOT confirmed").await;
    remote.behave();
    desk.change("workPermit.suspend", suspend).await;
    assert_eq!(remote.seen("/suspend")[1].body, r#"{"reason":"Smoke"}"#);
    says(desk.timeline("WP-1004").await, "shows the permit suspended");
}

#[tokio::test]
async fn no_order_of_edits_hides_a_reading_a_removed_lock_or_an_absence() {
    use chrono::{DurationRound, TimeDelta};
    let (_aval, desk) = demo_desk().await;
    let point = desk.permit("WP-1003").await["gasPoints"][0].take();
    desk.change("gasTest.record", gas_test("WP-1003", point.as_str().unwrap(), json!({}))).await;
    let sound: aval_engine::Instant =
        serde_json::from_value(desk.file("WP-1003").await["gasTests"][0]["at"].take()).unwrap();
    let typed = json!({ "lel": 60, "at": sound.duration_trunc(TimeDelta::minutes(1)).unwrap() });
    desk.change("gasTest.record", gas_test("WP-1003", point.as_str().unwrap(), typed)).await;
    assert_eq!(desk.check("WP-1003").await["findings"][0]["rule"], "gas.flammable");

    let lock = json!({ "isolation": { "permitId": "WP-1004", "point": "QD-3-MAIN", "state": "VERIFIED", "appliedBy": "EMP-107", "verifiedBy": "EMP-101" } });
    desk.change("workPermit.save", edited(&desk, "WP-1004", json!({ "isolationPoints": [] })).await).await;
    assert_eq!(desk.file("WP-1004").await["isolations"][0]["state"], "PLANNED");
    desk.cannot("isolation.save", lock, "does not list").await;

    let person = async || desk.ask(json!({ "type": "person", "id": "EMP-104" })).await["employee"].take();
    let (shown, absences) =
        (person().await, json!([{ "from": "2020-01-01", "to": "2020-04-01", "sick": true }]));
    let save = |more: Value, was: &Value| {
        let mut employee = json!({ "id": "EMP-104", "name": "Rafael", "status": "ACTIVE" });
        json_patch::merge(&mut employee, &more);
        json!({ "new": false, "employee": employee, "was": was })
    };
    desk.change("employee.save", save(json!({ "absences": absences }), &shown)).await;
    desk.cannot("employee.save", save(json!({ "absences": [] }), &shown), "changed meanwhile").await;
    desk.change("employee.save", save(json!({}), &person().await)).await;
    assert_eq!(
        [&person().await["absences"], &person().await["authorisations"]],
        [&absences, &shown["authorisations"]]
    );
}
