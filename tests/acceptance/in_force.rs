//! No unsafe permit is accepted, or stays in force.

use chrono::{TimeDelta, Utc};
use serde_json::{Value, json};

use crate::standing::{accept, alerts_of};
use crate::support::Installation;
use crate::support::desk::{Desk, change, demo_desk, gas_test, hours_from_now, says};

fn dismiss(id: &str, name: &str) -> Value {
    json!({ "new": false, "employee": { "id": id, "name": name, "status": "TERMINATED" } })
}

#[tokio::test]
async fn an_entrant_who_is_no_longer_cleared_stops_the_work() {
    let today = Utc::now().with_timezone(&chrono_tz::America::Sao_Paulo).date_naive();
    for (kind, args) in [
        ("exam.save", json!({ "exam": { "employeeId": "EMP-103", "date": today, "result": "UNFIT" } })),
        (
            "employee.save",
            json!({ "new": false, "employee": { "id": "EMP-103", "name": "Paulo D'Ávila", "status": "TERMINATED" } }),
        ),
        ("training.withdraw", json!({ "id": "T-5", "reason": "Forged" })),
    ] {
        // On the command line, with no console open.
        let aval = Installation::demo();
        let id = aval.check("WP-1002");
        ["ana", "bruno"].iter().for_each(|user| _ = aval.by(user, &["approve", &id]).exited(0));
        let make = |kind, args| aval.by("carla", &["change", &change(kind, args)["change"].to_string()]);
        let changed = make(kind, args).exited(0);
        assert_eq!(changed["stopped"], json!(["WP-1002"]), "{kind}");
        says(&changed["remark"], "Suspended because of this: WP-1002");
        says(aval.by("ana", &["inbox"]).stderr, "Paulo D'Ávila");
        make("workPermit.accept", accept("WP-1002", "EMP-101")).failed(1, "REFUSED");
        aval.by("ana", &["print", "WP-1002", "--out", aval.path("it.pdf").to_str().unwrap()]).exited(0);
        let printed = crate::packs::text_of(&aval.path("it.pdf"));
        assert!(printed.contains("SUSPENDED: it permits no work") && !printed.contains("nfit"), "{printed}");
        says(&aval.by("ana", &["show", &id]).lines()[0]["now"]["headline"], "now suspended");
        aval.run(&["audit", "verify", "--deep"]).exited(0);
    }
}

#[tokio::test]
async fn an_import_stops_work_and_undoing_one_removes_nobody_who_is_on_an_open_permit() {
    let (_aval, desk) = demo_desk().await;
    let added = desk.import("employees", "Matrícula;Nome\n501;Lia Prado\n502;Rui Prado\n", json!({})).await;
    let mut permit = desk.permit("WP-1006").await;
    permit["crew"] = json!([{ "employeeId": "501", "role": "WORKER" }]);
    desk.change("workPermit.save", json!({ "permit": permit })).await;
    desk.change("workPermit.recordPaper", json!({ "id": "WP-1006", "form": "3", "signedBy": "Bruno" })).await;
    let undone = desk.ask(change("import.undo", json!({ "id": added["importId"] }))).await;
    says(&undone["remark"], "stay on file: 501");
    let found =
        async |id| desk.try_to(json!({ "type": "person", "id": id })).await["employee"]["name"].take();
    assert_eq!([found("501").await, found("502").await], [json!("Lia Prado"), Value::Null]);

    desk.release("WP-1004").await;
    let dismissed = desk
        .import("employees", "Matrícula;Nome;Situação\nEMP-107;Lúcia Magalhães;Demitido\n", json!({}))
        .await;
    assert_eq!(dismissed["stopped"], json!(["WP-1004"]));
}

#[tokio::test]
async fn nobody_accepts_under_an_alert_and_a_handover_needs_it_acknowledged() {
    let (_aval, desk) = demo_desk().await;
    desk.release("WP-1002").await;
    let odd = gas_test("WP-1002", "top", json!({ "o2": 20.1 }));
    assert_eq!(desk.stops("gasTest.record", odd.clone()).await, json!([]));
    desk.cannot("workPermit.accept", accept("WP-1002", "EMP-101"), "no cause is recorded").await;
    let line = |inbox: &Value| {
        inbox["items"].as_array().unwrap().iter().find(|it| it["permitId"] == "WP-1002").unwrap()["tone"]
            .clone()
    };
    assert_eq!(line(&desk.inbox().await), "FAILED");
    desk.change("gasTest.record", gas_test("WP-1002", "top", json!({}))).await;
    desk.change("workPermit.accept", accept("WP-1002", "EMP-101")).await;

    // The attendant may retest, and an extension that is only asked for is not judged.
    assert_eq!(
        desk.stops("gasTest.record", gas_test("WP-1002", "top", json!({ "testedBy": "EMP-102" }))).await,
        json!([])
    );
    assert_eq!(
        desk.stops("workPermit.extend", json!({ "id": "WP-1002", "endsAt": hours_from_now(24 * 400) })).await,
        json!([])
    );
    assert_eq!(desk.file("WP-1002").await["now"]["clear"], true);

    desk.change("gasTest.record", odd).await;
    let to = |person| json!({ "id": "WP-1002", "to": person, "note": "Night shift" });
    desk.cannot("workPermit.handOver", to("EMP-002"), "No NR-33 supervisor certificate").await;
    desk.cannot("workPermit.handOver", to("EMP-999"), "not on file").await;
    desk.cannot("workPermit.handOver", to("EMP-204"), "first acknowledge").await;
    desk.change("alert.acknowledge", json!({ "id": desk.file("WP-1002").await["alerts"][0]["id"] })).await;
    desk.change("workPermit.handOver", to("EMP-204")).await;
    desk.change("workPermit.handBack", json!({ "id": "WP-1002", "complete": true })).await;
}

#[tokio::test]
async fn a_permit_that_was_extended_and_then_suspended_is_released_again() {
    let (_aval, desk) = demo_desk().await;
    desk.release("WP-1004").await;
    desk.change("workPermit.extend", json!({ "id": "WP-1004", "endsAt": hours_from_now(15) })).await;
    desk.release("WP-1004").await;
    desk.change("workPermit.suspend", json!({ "id": "WP-1004", "reason": "Rain" })).await;
    desk.resume("WP-1004").await;
}

#[tokio::test]
async fn whoever_took_a_permit_over_is_watched_until_it_stops() {
    let (_aval, desk) = demo_desk().await;
    let uncertify = (
        "training.withdraw",
        json!({ "id": desk.ask(json!({ "type": "person", "id": "EMP-204" })).await["trainings"][0]["id"], "reason": "Forged" }),
    );
    for (permit, crew, holder, (kind, args)) in [
        ("WP-1002", "EMP-101", "EMP-204", uncertify),
        // It needs no supervisor, so its holder needs no exam.
        ("WP-1004", "EMP-107", "EMP-003", ("employee.save", dismiss("EMP-003", "Carla Menezes"))),
    ] {
        desk.release(permit).await;
        desk.change("workPermit.accept", accept(permit, crew)).await;
        let handover = json!({ "id": permit, "to": holder, "note": "Night shift" });
        assert_eq!(desk.stops("workPermit.handOver", handover).await, json!([]));
        assert_eq!(desk.file(permit).await["now"]["clear"], true);
        desk.export(json!({ "type": "permit", "permit": permit })).await;
        assert_eq!(desk.stops(kind, args).await, json!([permit]));
        says(alerts_of(&desk, permit).await, "Suspended: stop the work.");
        desk.resume(permit).await;
        desk.change("workPermit.accept", accept(permit, crew)).await;
    }
}

#[tokio::test]
async fn a_permit_that_could_not_be_accepted_is_not_shown_as_clear() {
    let (_aval, desk) = demo_desk().await;
    desk.release("WP-1002").await;
    assert_eq!(desk.stops("employee.save", dismiss("EMP-107", "Lúcia Magalhães")).await, json!([]));
    let now = desk.file("WP-1002").await["now"].take();
    assert_eq!(json!([now["clear"], now["headline"]]), json!([false, "It cannot be accepted now"]));
    says(&now["problems"], "Lúcia Magalhães");
    desk.cannot("workPermit.accept", accept("WP-1002", "EMP-101"), "Lúcia Magalhães").await;
}

#[tokio::test]
async fn a_conflict_that_arises_in_force_raises_an_alert_and_one_that_was_resolved_does_not() {
    let (aval, remote) = Installation::connected();
    let desk = Desk::of(&aval, "ana").await;
    desk.release("WP-1009").await;
    assert_eq!(desk.file("WP-1009").await["now"]["clear"], true);
    remote.site().records["permits"]["WP-1009"]["description"] = json!("Entrar no tanque e soldar");
    let now = desk.file("WP-1009").await["now"].take();
    assert_eq!(now["clear"], false);
    says(&now["problems"], "No approver has accepted");
    assert_eq!(now["problems"].as_array().unwrap().len(), 1);
}

#[test]
fn releasing_an_extension_clears_the_alert_that_it_mends() {
    let aval = Installation::demo();
    let make =
        |kind, args| aval.by("carla", &["change", &change(kind, args)["change"].to_string()]).exited(0);
    let release = || aval.by("ana", &["approve", &aval.check("WP-1004")]).exited(0);
    let alerts = || {
        let rows = aval.by("ana", &["board"]).lines();
        rows.into_iter().find(|row| row["id"] == "WP-1004").unwrap()["alerts"].take()
    };
    let ends = Utc::now() + TimeDelta::seconds(20);
    let permit = json!({
        "id": "WP-1004", "version": 1, "title": "Troca de disjuntor", "status": "REQUESTED", "work": ["ELECTRICAL"],
        "areaId": "A-SUB", "assetIds": ["QD-3"], "isolationPoints": ["QD-3-MAIN"], "startsAt": hours_from_now(-1),
        "endsAt": ends, "requestedBy": "EMP-003", "crew": [{ "employeeId": "EMP-107", "role": "WORKER" }],
    });
    make("workPermit.save", json!({ "permit": permit }));
    release();
    std::thread::sleep((ends - Utc::now()).to_std().unwrap_or_default());
    make("workPermit.extend", json!({ "id": "WP-1004", "endsAt": hours_from_now(2) }));
    assert_eq!(alerts()[0]["title"], "Overdue");
    release();
    assert_eq!(alerts(), json!([]));
}
