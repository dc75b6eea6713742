//! `aval-cluster move`, and `verify`.

use std::sync::Arc;

use aval_host::{Host, VerifyOptions};
use aval_protocol::{Call, Language};
use aval_register::DEMO_PASSPHRASE;
use aval_runtime::Store;
use aval_runtime::store::{Reader, Stream};
use aval_test_support::demo::{bundle, demo, installation_key};
use aval_test_support::remote::Remote;
use serde_json::{Value, json};

use crate::support::desk::{Desk, with_bruno};
use crate::support::{Cluster, eventually};

const TOKEN: &str = "the-plants-own-token";

/// The site on its own machine.
fn host(cluster: &Cluster) -> Host {
    Host::new(Some(cluster.path("data")), Some(cluster.path("keys")))
}

async fn ask(host: &Host, user: &str, request: Value) -> Value {
    let send = async |token: Option<String>, request: Value| {
        let id = aval_engine::Hash::of_json(&request).to_string();
        let call = Call {
            id,
            token,
            language: Language::English,
            request: serde_json::from_value(request).unwrap(),
        };
        json!(Box::pin(host.call(call)).await)["value"].take()
    };
    let credentials = json!({ "user": user, "passphrase": DEMO_PASSPHRASE });
    let session =
        send(None, json!({ "type": "signIn", "tenant": "north", "credentials": credentials })).await;
    let Some(token) = session["token"].as_str() else { return session };
    send(Some(token.to_owned()), request).await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_site_moves_whole_with_its_secrets_and_a_vote_and_is_shut_where_it_was() {
    let (cluster, remote) = (Cluster::start(), Remote::start());
    cluster.new_tenant("north", bundle(&[]), demo()).await;
    let old = host(&cluster);
    let auth = json!({ "type": "bearer", "token": TOKEN });
    let connection = json!({ "url": remote.url, "capabilities": [], "duty": "PRIMARY", "official": true, "allowHttp": false, "auth": auth });
    ask(&old, "edu", json!({ "type": "connect", "connection": connection, "second": with_bruno() })).await;
    let checked = ask(&old, "ana", json!({ "type": "check", "permit": "WP-1002", "wait": true })).await;
    let signer = json!({ "user": "ana", "passphrase": DEMO_PASSPHRASE });
    ask(&old, "ana", json!({ "type": "sign", "execution": checked["executionId"], "meaning": "APPROVE", "signer": signer }))
        .await;
    assert!(cluster.exits(2, &["move", "north"]).contains("Another Aval process has this site open"));
    old.close().await;
    let options = VerifyOptions::default();
    let head =
        old.verify(Some("north"), None, &options, Arc::default(), Language::English).await.unwrap().head;

    assert!(cluster.exits(0, &["move", "north"]).contains(&head));
    assert!(
        cluster
            .exits(0, &["verify", "north", "--deep"])
            .contains(&format!("1 signatures, 0 releases. The head is {head}"))
    );
    assert_eq!(ask(&host(&cluster), "ana", json!({ "type": "session" })).await["code"], "INVALID_INPUT");
    cluster.exits(2, &["move", "north"]);

    std::fs::remove_file(cluster.path("keys")).unwrap();
    let (_temporal, api) = (cluster.temporal(), cluster.api());
    let _worker = cluster.worker(4);
    let released = Desk::sign_in(&api.url, "north", "bruno").await.approve(&checked).await;
    assert_eq!(
        (&released["state"], &released["approvedBy"]),
        (&json!("COMPLETED"), &json!(["ana", "bruno"]))
    );
    assert_eq!(remote.seen("/release")[0].header("authorization"), format!("Bearer {TOKEN}"));
    cluster.exits(0, &["verify", "north", "--deep", "--head", &head]);

    let kept = cluster.sql("north", "SELECT encode(secret, 'escape') FROM safe").concat();
    assert!(
        !kept.is_empty()
            && !kept.contains(TOKEN)
            && !kept.contains(&hex::encode(installation_key().as_bytes()))
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_move_that_fails_leaves_the_site_where_it_was_and_one_that_was_cut_short_can_be_finished() {
    let cluster = Cluster::start();
    cluster.new_tenant("north", bundle(&[]), demo()).await;
    let store = cluster.path("data/tenants/north/store.sqlite");
    cluster.sql("north", "CREATE ROLE guest LOGIN PASSWORD 'guest'");
    let guest = format!("postgres://guest:guest@{}", cluster.url.split_once('@').unwrap().1);
    assert!(cluster.exits(2, &["move", "north", "--database", &guest]).contains("works where it was"));
    assert!(store.exists());

    // Cut short before the cluster has it, and then after.
    drop(host(&cluster).move_out("north").await.unwrap());
    assert!(!store.exists());
    let admin = json!({ "user": "rita", "name": "Rita", "roles": ["admin"], "passphrase": "a long enough passphrase" });
    let twin = json!({ "type": "createSite", "tenant": "north", "name": "N", "timeZone": "UTC", "admin": admin, "people": [], "areas": [] });
    let (other, twin) = (host(&cluster), serde_json::from_value(twin).unwrap());
    let refused = Box::pin(other.call(Call {
        id: "1".to_owned(),
        token: None,
        language: Language::English,
        request: twin,
    }))
    .await;
    assert!(json!(refused).to_string().contains("was cut short"), "{refused:?}");
    other.close().await;
    let kept = cluster.exits(0, &["move", "north"]);
    let kept = kept.split_once("is in /").unwrap().1.split_once(". Do not").unwrap().0;
    std::fs::rename(format!("/{kept}"), store.with_file_name("moving")).unwrap();
    cluster.exits(0, &["move", "north"]);
    cluster.exits(0, &["verify", "north"]);

    cluster.new_tenant("north", bundle(&[]), demo()).await;
    assert!(cluster.exits(2, &["move", "north"]).contains("another site of that name"));
    assert!(store.exists());

    let other = cluster.path("other-key").display().to_string();
    cluster.exits(0, &["key", &other]);
    cluster.exits(2, &["key", &other]);
    assert!(cluster.exits(2, &["worker", "--key", &other]).contains("not the key that north was moved"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_failed_verification_stops_releases_until_an_administrator_records_why() {
    let cluster = Cluster::start();
    cluster.add("north", bundle(&[]), demo()).await;
    let (_temporal, api) = (cluster.temporal(), cluster.api());
    let _worker = cluster.worker(4);
    let [ana, edu] =
        [Desk::sign_in(&api.url, "north", "ana").await, Desk::sign_in(&api.url, "north", "edu").await];
    let checked = ana.check("WP-1001").await;

    cluster.sql("north", "DELETE FROM records WHERE kind = 'permits'");
    assert!(cluster.exits(1, &["verify", "north"]).contains("permits WP-1004"));
    assert_eq!(ana.approve(&checked).await["state"], "BLOCKED");

    edu.call(json!({ "type": "acceptStore", "reason": "A row was deleted by hand" })).await;
    assert_eq!(ana.approve(&ana.check("WP-1004").await).await["state"], "COMPLETED");
    cluster.exits(0, &["verify", "north"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_database_of_each_format_opens_whole() {
    for format in 1..=aval_runtime::store::FORMAT {
        let cluster = Cluster::start();
        let folder = format!("{}/../../../fixtures/formats/{format}", env!("CARGO_MANIFEST_DIR"));
        let read = |name| std::fs::read_to_string(format!("{folder}/{name}")).unwrap();
        std::fs::write(cluster.path("key"), read("cluster.key")).unwrap();
        cluster.sql("demo", &read("postgres.sql"));

        let pack = std::path::PathBuf::from(format!("{folder}/pack.jsonl"));
        let packed = host(&cluster)
            .verify(None, Some(&pack), &VerifyOptions::default(), Arc::default(), Language::English)
            .await
            .unwrap();
        let counts = format!("{} signatures, {} releases", packed.signatures, packed.releases);
        assert!(cluster.exits(0, &["verify", "demo", "--deep"]).contains(&counts));
        let api = cluster.api();
        let dora = Desk::sign_in(&api.url, "demo", "dora").await;
        let permit = dora.call(json!({ "type": "timeline", "permit": "WP-1002" })).await;
        assert!(permit.to_string().contains("Bruno Tavares"), "{permit}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_store_is_not_moved_while_a_reader_keeps_its_last_entries_in_the_log() {
    let cluster = Cluster::start();
    cluster.new_tenant("north", bundle(&[]), demo()).await;
    let path = cluster.path("data/tenants/north/store.sqlite");
    let store = Store::open(&path, installation_key()).unwrap();
    let ((begun, reading), (finish, finished)) =
        (tokio::sync::oneshot::channel(), std::sync::mpsc::channel::<()>());
    let auditor = Reader::open(&path).unwrap();
    let audit = tokio::spawn(async move {
        auditor.read(move |db| db.last(None).map(|_| (begun.send(()), finished.recv()))).await.map(drop)
    });
    reading.await.unwrap();
    store.write(|tx| tx.append(&Stream::Refusals, None, chrono::Utc::now(), &[(); 0])).await.unwrap();
    let head = store.head().borrow().hash.to_string();
    drop(store);

    assert!(cluster.exits(2, &["move", "north"]).contains("still reading"));
    drop(finish);
    audit.await.unwrap().unwrap();
    assert!(cluster.exits(0, &["move", "north"]).contains(&head));
}

#[tokio::test(flavor = "multi_thread")]
async fn damage_to_the_accounts_stops_nodes_that_had_read_them_before() {
    let (cluster, remote) = (Cluster::start(), Remote::start());
    cluster.add("north", bundle(&[]), demo()).await;
    let (_temporal, api) = (cluster.temporal(), cluster.api());
    let _worker = cluster.worker(4);
    Desk::sign_in(&api.url, "north", "edu").await.connect(&remote.url, json!({ "type": "none" })).await;
    Desk::sign_in(&api.url, "north", "ana").await.check("WP-1001").await;

    cluster.sql("north", "UPDATE entries SET body = '[]' WHERE seq = 1");
    cluster.exits(1, &["verify", "north"]);
    let stops = "SELECT count(*) > 2 FROM entries WHERE stream = 'tenant'";
    eventually("a stop", async || (cluster.sql("north", stops) == ["t"]).then_some(())).await;
}
