//! Cancelling an execution while its calls are on their way.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;

use crate::support::Installation;
use crate::support::remote::Conduct;

#[tokio::test]
async fn cancelling_reaches_every_task_and_aborts_its_requests() {
    let (aval, remote) = Installation::connected();
    remote.on("/employees/", |_| Conduct::Hang);
    let server = aval.serve();
    let token = server.token("demo", "ana").await;
    let started =
        server.call("1", Some(&token), json!({ "type": "check", "permit": "WP-1001", "wait": false })).await;
    let until_waiting = async |count: usize| {
        for _ in 0..6000 {
            if Arc::strong_count(&remote.site().waiting) == count + 1
                && remote.seen("/employees/").len() >= 12
            {
                return;
            }
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        panic!("the server never had {count} requests waiting");
    };
    until_waiting(12).await;
    let cancelled = server
        .call("2", Some(&token), json!({ "type": "cancel", "execution": started["executionId"] }))
        .await;
    let sent = remote.seen("/employees/").len();
    until_waiting(0).await;
    assert_eq!(remote.seen("/employees/").len(), sent, "left running, they would have been tried again");
    let unfinished = ["1", "1/employee", "1/training", "1/decision", "1/validator"];
    assert!(
        cancelled["tasks"]
            .as_array()
            .unwrap()
            .iter()
            .all(|task| !unfinished.iter().any(|id| task["taskId"] == *id) || task["status"] == "CANCELLED")
    );
}
