//! What must hold across API nodes and workers, and what Temporal is told.

use std::time::Duration;

use aval_runtime::backup;
use aval_test_support::demo::{bundle, demo};
use aval_test_support::remote::{Conduct, Remote};
use base64::prelude::*;
use serde_json::{Value, json};

use crate::support::desk::Desk;
use crate::support::{Cluster, eventually};

#[tokio::test(flavor = "multi_thread")]
async fn of_two_clashing_permits_signed_at_two_nodes_one_is_released() {
    let (cluster, remote) = (Cluster::start(), Remote::start());
    cluster.add("north", bundle(&[]), demo()).await;
    let (_temporal, nodes) = (cluster.temporal(), [cluster.api(), cluster.api()]);
    let _workers = [cluster.worker(1), cluster.worker(1)];
    Desk::sign_in(&nodes[0].url, "north", "edu").await.connect(&remote.url, json!({ "type": "none" })).await;
    let (ana, bruno) = (
        Desk::sign_in(&nodes[0].url, "north", "ana").await,
        Desk::sign_in(&nodes[1].url, "north", "bruno").await,
    );
    let (weld, paint) = (ana.check("WP-1003").await, bruno.check("WP-1005").await);
    assert_eq!(ana.approve(&weld).await["state"], "WAITING_APPROVAL");

    // Without the lock, each would have read that the other is not released.
    remote.on("/release", |_| Conduct::Delay(Duration::from_secs(3)));
    let (weld, paint) = tokio::join!(bruno.approve(&weld), ana.approve(&paint));
    let mut states = [&weld, &paint].map(|it| it["state"].as_str().unwrap());
    states.sort_unstable();
    assert_eq!((states, remote.site().releases), (["BLOCKED", "COMPLETED"], 1));
}

#[tokio::test(flavor = "multi_thread")]
async fn what_is_done_at_one_api_node_holds_at_once_at_the_other() {
    let cluster = Cluster::start();
    cluster.add("north", bundle(&[]), demo()).await;
    let (_temporal, mut nodes) = (cluster.temporal(), [cluster.api(), cluster.api()]);
    let mut worker = cluster.worker(4);
    let at_both = async |user| {
        let here = Desk::sign_in(&nodes[0].url, "north", user).await;
        let mut there = here.clone();
        there.url.clone_from(&nodes[1].url);
        (here, there)
    };
    let ((ana, ana_there), (edu, _), (_, carla_there)) =
        (at_both("ana").await, at_both("edu").await, at_both("carla").await);

    let changes = async |after: &Value| {
        ana_there.call(json!({ "type": "changes", "afterSeq": after })).await["seq"].take()
    };
    let before = changes(&json!(0)).await;
    let (after, checked) = tokio::join!(changes(&before), ana.check("WP-1001"));
    assert!(after.as_u64() > before.as_u64());
    let inbox = ana_there.call(json!({ "type": "inbox", "limit": 50 })).await;
    assert!(inbox.to_string().contains(checked["executionId"].as_str().unwrap()));

    let session = json!({ "type": "session" });
    assert_eq!(carla_there.call(session.clone()).await["account"]["user"], "carla");
    edu.call(json!({ "type": "endSignIns", "user": "carla" })).await;
    assert_eq!(carla_there.call(session.clone()).await["code"], "SIGNED_OUT");
    ana.call(json!({ "type": "signOut" })).await;
    assert_eq!(ana_there.call(session).await["code"], "SIGNED_OUT");

    assert_eq!(edu.call(json!({ "type": "backUpNow" })).await["code"], "REFUSED");
    let copy = edu.call(json!({ "type": "export", "what": { "type": "backup" } })).await;
    let (copy, mut rows) = (BASE64_STANDARD.decode(copy["data"].as_str().unwrap()).unwrap(), String::new());
    let mut copy = &copy[..];
    backup::Label::read(&mut copy).unwrap();
    let opened = backup::open(copy, &[aval_test_support::demo::installation_key()]).unwrap().unwrap();
    opened
        .each_piece(|piece| serde_json::to_string(&piece).map(|it| rows += &it).map_err(Into::into))
        .unwrap();
    assert!(rows.contains(checked["executionId"].as_str().unwrap()));
    assert_eq!([worker.stop(), nodes[0].process.stop()], [Some(0); 2]);
}

/// Every value under that key, however deep.
fn under<'a>(key: &str, value: &'a Value) -> Vec<&'a Value> {
    match value {
        Value::Array(items) => items.iter().flat_map(|item| under(key, item)).collect(),
        Value::Object(fields) => fields
            .iter()
            .flat_map(|(name, value)| if name == key { vec![value] } else { under(key, value) })
            .collect(),
        _ => Vec::new(),
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn temporal_is_told_ids_and_numbers_and_its_workflow_ends_with_the_execution() {
    let cluster = Cluster::start();
    cluster.add("north", bundle(&[]), demo()).await;
    let (_temporal, api) = (cluster.temporal(), cluster.api());
    let _worker = cluster.worker(4);
    let ana = Desk::sign_in(&api.url, "north", "ana").await;
    let id = ana.approve(&ana.check("WP-1001").await).await["executionId"].take();
    let workflow = format!("north/{}", id.as_str().unwrap());

    let history = eventually("the workflow's end", async || {
        let history = cluster.ask_temporal(&["workflow", "show", "--workflow-id", &workflow]);
        (!under("workflowExecutionCompletedEventAttributes", &history).is_empty()).then_some(history)
    });
    let history = history.await;
    let decoded = |data: &Value| {
        serde_json::from_slice(&BASE64_STANDARD.decode(data.as_str().unwrap()).unwrap()).unwrap()
    };
    let payloads = under("payloads", &history).into_iter().flat_map(|payloads| under("data", payloads));
    let (ids, rest): (Vec<Value>, _) =
        payloads.map(decoded).partition(|it| *it == json!({ "tenant": "north", "execution": id }));
    assert!(ids.len() >= 3, "{history}");
    for told in rest {
        assert!(
            told.is_u64()
                || told == "never"
                || told == "whenNudged"
                || told == json!({ "inMs": told["inMs"].as_u64() }),
            "{told}"
        );
    }
}
