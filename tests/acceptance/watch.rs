//! The watch on open permits.

use std::time::Duration;

use chrono::{TimeDelta, Utc};
use serde_json::{Value, json};

use crate::support::Installation;
use crate::support::Ran;
use crate::support::desk::{Desk, demo_desk, gas_test, says};
use crate::support::remote::Conduct;
use crate::support::remote::reply;

async fn alerts(desk: &Desk) -> Vec<Value> {
    desk.ask(json!({ "type": "inbox", "limit": 1 })).await["alerts"].as_array().unwrap().clone()
}

/// Nothing in Aval changes meanwhile, so only the server's own rounds can raise it.
async fn eventually(desk: &Desk, title: &str) -> Value {
    for _ in 0..600 {
        if let Some(alert) = alerts(desk).await.into_iter().find(|alert| alert["title"] == title) {
            return alert;
        }
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
    panic!("no alert “{title}”");
}

#[tokio::test]
async fn each_danger_raises_one_alert_and_the_first_stops_the_work() {
    let (aval, desk) = demo_desk().await;
    desk.release("WP-1002").await;
    desk.change("area.setAlarm", json!({ "id": "A-SUB", "alarm": true, "reason": "Far away" })).await;
    desk.change("gasTest.record", gas_test("WP-1003", "work", json!({ "lel": 50 }))).await;
    assert_eq!(alerts(&desk).await, [] as [Value; 0]);

    desk.change("area.setAlarm", json!({ "id": "A-PUMPS", "alarm": true, "reason": "Leak" })).await;
    desk.change("gasTest.record", gas_test("WP-1002", "manhole", json!({ "o2": 18 }))).await;
    desk.change("isolation.reportRemoved", json!({ "point": "TQ-12-OUT", "reason": "Lock cut" })).await;
    let raised = alerts(&desk).await;
    let titles: Vec<_> = raised.iter().map(|alert| alert["title"].as_str().unwrap()).collect();
    assert_eq!(titles, ["Isolation", "Gas reading", "Alarm nearby"]);
    assert!(raised.iter().all(|alert| alert["maySuspend"] == false && alert["tone"] == "FAILED"));
    assert_eq!(desk.permit("WP-1002").await["status"], "SUSPENDED");
    says(
        &desk.file("WP-1002").await["notes"][0]["message"],
        "Aval suspended the permit: There is an alarm in Casa de bombas: “Leak”",
    );

    // An alert goes only when its cause has and someone has seen it, and a worse reading must be seen again.
    desk.cannot("alert.acknowledge", json!({ "id": "none" }), "not on file").await;
    desk.change("alert.acknowledge", json!({ "id": raised[1]["id"] })).await;
    desk.change("area.setAlarm", json!({ "id": "A-PUMPS", "alarm": false, "reason": "Sealed" })).await;
    assert_eq!(alerts(&desk).await.len(), 3);
    desk.change("alert.acknowledge", json!({ "id": raised[2]["id"] })).await;
    desk.change("gasTest.record", gas_test("WP-1002", "manhole", json!({ "o2": 15 }))).await;
    let left = alerts(&desk).await;
    assert_eq!((left.len(), &left[0]["acknowledgedBy"]), (2, &Value::Null));

    let journaled =
        aval.events("records").iter().filter(|event| event["why"]["code"] == "why.alert.raised").count();
    assert_eq!(journaled, 4);
    desk.change("gasTest.record", gas_test("WP-1003", "work", json!({}))).await;
    desk.release("WP-1005").await;
    for reading in [json!({ "h2s": 80 }), json!({ "h2s": null })] {
        desk.change("gasTest.record", gas_test("WP-1005", "flange", reading)).await;
        assert_eq!(desk.file("WP-1005").await["alerts"][0].get("clearedAt"), Some(&Value::Null));
    }
    says(desk.timeline("WP-1002").await, "Ana Ribeiro acknowledged the alert: Alarms");
    says(desk.server.call("a", None, json!({ "type": "attend", "tenant": "demo" })).await, "NOT_PERMITTED");
}

#[tokio::test]
async fn a_server_notices_by_itself_what_is_overdue_and_what_it_cannot_see() {
    let (aval, remote) = Installation::connected();
    let permit = json!({ "status": "ACCEPTED", "endsAt": Utc::now() - TimeDelta::minutes(1) });
    json_patch::merge(&mut remote.site().records["permits"]["WP-1004"], &permit);
    let desk = Desk::of(&aval, "ana").await;
    assert_eq!(eventually(&desk, "Overdue").await["permitId"], "WP-1004");

    remote.on("/permits", |_| reply(axum::http::StatusCode::FORBIDDEN));
    assert_eq!(eventually(&desk, "The watch cannot see").await["tone"], "UNKNOWN");
    assert_eq!(eventually(&desk, "Overdue").await["clearedAt"], Value::Null);
    assert!(remote.seen("").iter().all(|seen| seen.method == "GET"));
}

#[tokio::test]
async fn an_acknowledged_alert_is_raised_again_by_the_same_reading_or_by_an_alarm_set_again() {
    let (_aval, desk) = demo_desk().await;
    desk.release("WP-1002").await;
    let alarm = |alarm| ("area.setAlarm", json!({ "id": "A-TANKS", "alarm": alarm, "reason": "Leak" }));
    let reading = ("gasTest.record", gas_test("WP-1002", "top", json!({ "h2s": 30 })));
    for changes in [vec![reading.clone()], vec![reading], vec![alarm(true)], vec![alarm(false), alarm(true)]]
    {
        for (kind, args) in changes {
            desk.change(kind, args).await;
        }
        let unseen: Vec<_> =
            alerts(&desk).await.into_iter().filter(|it| it["acknowledgedBy"].is_null()).collect();
        assert_eq!(unseen.len(), 1, "{unseen:?}");
        desk.change("alert.acknowledge", json!({ "id": unseen[0]["id"] })).await;
    }
}

/// The hung call is still open when the other permit's alert is there, which no clock is needed to see.
#[tokio::test]
async fn a_source_that_hangs_keeps_no_permit_from_being_stopped() {
    let (aval, remote) = Installation::connected();
    let desk = Desk::of(&aval, "ana").await;
    for permit in ["WP-1001", "WP-1002", "WP-1004"] {
        desk.release(permit).await;
    }
    remote.on("", |seen| {
        if ["/WP-1001/", "/EMP-103/exams"].iter().any(|it| seen.target.contains(it)) {
            Conduct::Hang
        } else {
            Conduct::Serve
        }
    });
    remote.site().records["areas"]["A-SUB"]["alarm"] = json!(true);
    remote.site().records["gasTests"]["G-1"]["h2s"] = json!(90);
    assert_eq!(eventually(&desk, "Alarm nearby").await["permitId"], "WP-1004");
    assert_eq!(eventually(&desk, "Gas reading").await["permitId"], "WP-1002");
    assert!(alerts(&desk).await.iter().all(|alert| alert["title"] != "The watch cannot see"));
    eventually(&desk, "The watch cannot see").await;
    let status = |permit: &str| remote.site().records["permits"][permit]["status"].clone();
    assert_eq!(["WP-1001", "WP-1002", "WP-1004"].map(status), ["RELEASED", "SUSPENDED", "SUSPENDED"]);
    says(desk.timeline("WP-1004").await, "shows the permit suspended");
}

#[tokio::test]
async fn a_permit_that_cannot_be_suspended_says_so_and_is_never_printed_as_clear() {
    let (aval, remote) = Installation::connected();
    let desk = Desk::of(&aval, "ana").await;
    let released = desk.release("WP-1002").await;
    remote.on("/suspend", |_| reply(axum::http::StatusCode::FORBIDDEN));
    remote.site().records["exams"]["ASO-103"]["result"] = json!("UNFIT");
    says(&eventually(&desk, "Not suspended").await["message"], "stop the work in person");
    let board = desk.ask(json!({ "type": "board", "precheck": false })).await;
    let row = board["permits"].as_array().unwrap().iter().find(|it| it["id"] == "WP-1002").unwrap();
    for now in [&row["now"], &desk.file("WP-1002").await["now"], &desk.show(&released).await["now"]] {
        assert_eq!((&now["clear"], &now["tone"]), (&json!(false), &json!("FAILED")));
    }
    let path = aval.path("permit.pdf");
    std::fs::write(&path, desk.export(json!({ "type": "permit", "permit": "WP-1002" })).await).unwrap();
    let text = Ran::of(aval.program("pdftotext").arg(path).arg("-")).stdout;
    says(&text, "NOT CLEAR");
    assert!(!text.contains("column."), "{text}");
    says(&text, "Paulo D'Ávila (EMP-103) is no longer cleared");
    let told = format!("{text} {} {}", json!(alerts(&desk).await), remote.seen("/suspend")[0].body);
    assert!(!told.contains("unfit") && !told.contains("exam") && !text.contains("Passes"), "{told}");
}
