//! The whole database goes back in time while no node is there to see it.

use aval_test_support::demo::{bundle, demo};
use serde_json::json;

use crate::support::Cluster;
use crate::support::desk::Desk;

#[tokio::test(flavor = "multi_thread")]
async fn a_database_that_is_rolled_back_while_every_node_restarts_stops_releases() {
    let cluster = Cluster::start();
    cluster.add("north", bundle(&[]), demo()).await;
    let each_table = |statement: &str| {
        let tables = cluster.sql("north", "SELECT tablename FROM pg_tables WHERE schemaname = 'aval_north'");
        cluster.sql(
            "north",
            &String::from_iter(tables.iter().map(|table| statement.replace("TABLE_NAME", table))),
        );
    };
    let mut api = cluster.api();
    let ana = Desk::sign_in(&api.url, "north", "ana").await;
    each_table("CREATE TABLE public.older_TABLE_NAME AS TABLE TABLE_NAME;");
    let alarm = json!({ "type": "area.setAlarm", "id": "A-SUB", "alarm": true, "reason": "Smoke" });
    assert_eq!(ana.call(json!({ "type": "change", "change": alarm })).await["id"], "A-SUB");
    assert_eq!(api.process.stop(), Some(0));

    each_table("DELETE FROM TABLE_NAME; INSERT INTO TABLE_NAME TABLE public.older_TABLE_NAME;");
    api.process.revive();
    let stopped = async || ana.call(json!({ "type": "inbox", "limit": 1 })).await["storeAlarm"].take();
    assert!(stopped().await.to_string().contains("rolled back"));

    // The alarm is gone with the entry, so whether there is one is no longer known.
    let edu = Desk::sign_in(&api.url, "north", "edu").await;
    edu.call(json!({ "type": "acceptStore", "reason": "The database was restored" })).await;
    let areas = ana.call(json!({ "type": "areas" })).await;
    assert!(
        stopped().await.is_null() && areas.as_array().unwrap().iter().all(|area| area["alarm"].is_null()),
        "{areas}"
    );
    assert_eq!(api.process.stop(), Some(0));
    cluster.exits(0, &["verify", "north"]);

    let kept = aval_test_support::files(cluster.path(".local/share/aval-cluster")).next().unwrap();
    std::fs::write(&kept, std::fs::read_to_string(&kept).unwrap().replacen("\"seq\":", "\"seq\":1", 1))
        .unwrap();
    assert!(cluster.exits(1, &["verify", "north"]).contains("did not sign this node's checkpoint"));
}
