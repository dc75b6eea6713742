//! The watch on open permits.

use std::time::Duration;

use chrono::{TimeDelta, Utc};
use serde_json::{Value, json};

use crate::support::Installation;
use crate::support::desk::{Desk, demo_desk, gas_test, says};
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
async fn each_danger_raises_one_alert_and_the_watch_never_acts() {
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
    assert!(raised.iter().all(|alert| alert["maySuspend"] == true && alert["tone"] == "FAILED"));
    assert_eq!(desk.permit("WP-1002").await["status"], "RELEASED");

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
    desk.release("WP-1005").await;
    for reading in [json!({ "h2s": 80 }), json!({ "h2s": null })] {
        desk.change("gasTest.record", gas_test("WP-1005", "flange", reading)).await;
        assert_eq!(desk.file("WP-1005").await["alerts"][0].get("clearedAt"), Some(&Value::Null));
    }
    says(desk.timeline("WP-1002").await, "Ana Ribeiro acknowledged the alert: Alarm nearby");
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
