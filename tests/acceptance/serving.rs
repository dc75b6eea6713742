//! A server at work: following it, watching over it, stopping it and killing it.

use std::io::Write;
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::support::Installation;
use crate::support::desk::{demo_desk, says};
use crate::support::server::{Server, approve, sent};

fn after(seq: &Value) -> Value {
    json!({ "type": "changes", "afterSeq": seq })
}

async fn metrics(server: &Server) -> String {
    server.get("/metrics").send().await.unwrap().text().await.unwrap()
}

async fn until_scraped(server: &Server, line: &str) {
    for _ in 0..600 {
        if metrics(server).await.contains(line) {
            return;
        }
        tokio::time::sleep(std::time::Duration::from_millis(100)).await;
    }
    panic!("never: {line}");
}

#[tokio::test]
async fn a_cursor_says_what_was_missed_and_each_viewer_gets_their_own_view_of_it() {
    let (_aval, ana) = demo_desk().await;
    let (bruno, dora) = (ana.beside("bruno").await, ana.beside("dora").await);
    let id = ana.check("WP-1002").await["executionId"].take();
    let start = bruno.ask(after(&json!(0))).await;
    assert_eq!(start["executions"], Value::Null);

    let mut stalled = TcpStream::connect(ana.server.address()).unwrap();
    write!(stalled, "POST /api HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: 9\r\n\r\n{{").unwrap();
    let (woken, _) =
        tokio::join!(bruno.ask(after(&start["seq"])), ana.ask(approve(id.as_str().unwrap(), "ana")));
    assert_eq!(woken["executions"], json!([id]));

    // Asked together, so that they share what can be shared.
    let seen = [&ana, &bruno, &dora].map(async |desk| {
        let (view, inbox) = tokio::join!(
            desk.ask(json!({ "type": "show", "execution": id })),
            desk.ask(json!({ "type": "inbox", "limit": 50 }))
        );
        let line = inbox["items"].as_array().unwrap().iter().find(|item| item["executionId"] == id).unwrap();
        json!([view["approvedBy"], view["actions"]["approve"], line["section"]])
    });
    let (waits, needed) = (json!([["ana"], false, "WAITING"]), json!([["ana"], true, "NEEDS_YOU"]));
    assert_eq!(futures::future::join_all(seen).await, [waits.clone(), needed, waits]);

    let other = ana.check("WP-1007").await["executionId"].take();
    let missed = bruno.ask(after(&start["seq"])).await;
    assert!(
        missed["executions"] == json!([id, other]) || missed["executions"] == json!([other, id]),
        "{missed}"
    );
    ana.change("area.setAlarm", json!({ "id": "A-ROOF", "alarm": true, "reason": "Smoke" })).await;
    for cursor in [&missed["seq"], &json!(u32::MAX)] {
        assert_eq!(bruno.ask(after(cursor)).await["executions"], Value::Null);
    }
}

#[tokio::test]
async fn a_killed_server_loses_no_acknowledged_vote_and_its_clients_go_on_with_their_sign_ins() {
    let aval = Installation::demo();
    let id = aval.check("WP-1002");
    let server = aval.serve();
    let (ana, bruno) = (server.token("demo", "ana").await, server.token("demo", "bruno").await);
    let cursor = server.call("0", Some(&bruno), after(&json!(0))).await["seq"].take();
    assert_eq!(server.call("1", Some(&ana), approve(&id, "ana")).await["approvedBy"], json!(["ana"]));
    drop(server);

    let server = aval.serve();
    let caught_up = server.call("2", Some(&bruno), after(&cursor)).await;
    assert_eq!(caught_up["executions"], json!([id]));
    // Killed again as soon as the last vote is in the journal, while the release is being made.
    let last_vote = tokio::spawn(server.post("/api", "3", Some(&bruno), approve(&id, "bruno")).send());
    server.call("4", Some(&ana), after(&caught_up["seq"])).await;
    drop(server);
    _ = last_vote.await;

    let released = aval.serve().call("3", Some(&bruno), approve(&id, "bruno")).await;
    assert_eq!(
        (&released["state"], &released["approvedBy"]),
        (&json!("COMPLETED"), &json!(["ana", "bruno"])),
        "{released}"
    );
    aval.run(&["audit", "verify", "--deep"]).exited(0);
}

#[tokio::test]
async fn stopping_answers_those_who_wait_and_leaves_the_store_whole_in_one_file() {
    let aval = Installation::demo();
    let server = aval.serve();
    let ana = server.token("demo", "ana").await;
    server.call("1", Some(&ana), json!({ "type": "check", "permit": "WP-1001", "wait": true })).await;
    let cursor = server.call("2", Some(&ana), after(&json!(0))).await["seq"].take();
    let waiting = tokio::spawn(sent(server.post("/api", "3", Some(&ana), after(&cursor))));
    until_scraped(&server, "aval_followers 1").await;

    assert_eq!(tokio::task::spawn_blocking(|| server.stop()).await.unwrap(), Some(0));
    let (status, error) = waiting.await.unwrap();
    assert_eq!((status, &error["code"]), (503, &json!("UNREACHABLE")));
    assert_eq!(aval.store().with_extension("sqlite-wal").metadata().map_or(0, |log| log.len()), 0);
}

#[tokio::test]
async fn health_and_metrics_show_a_site_that_cannot_be_opened() {
    let aval = Installation::demo();
    aval.add_site("north");
    let server = aval.serve();
    assert_eq!(server.get("/healthz").send().await.unwrap().text().await.unwrap(), r#"{"status":"ok"}"#);
    server.call("1", None, json!({ "type": "accounts" })).await;
    says(metrics(&server).await, r#"aval_call_errors_total{code="SIGNED_OUT"} 1"#);
    drop(server);

    std::fs::remove_file(aval.path("keys")).unwrap();
    let server = Server::start(
        aval.command(&["serve", "--listen", "127.0.0.1:0"]).env("AVAL_METRICS_TOKEN", "for scraping"),
    );
    assert_eq!(server.get("/healthz").send().await.unwrap().status(), 503);
    assert_eq!(server.get("/metrics").bearer_auth("another").send().await.unwrap().status(), 403);
    let scraped =
        server.get("/metrics").bearer_auth("for scraping").send().await.unwrap().text().await.unwrap();
    says(&scraped, r#"aval_site_open{site="north"} 0"#);
    says(&scraped, r#"aval_site_releasing{site="demo"} 1"#);
    assert_eq!(Installation::empty().serve().get("/healthz").send().await.unwrap().status(), 503);
}

#[tokio::test]
async fn health_shows_a_site_whose_folder_has_gone() {
    let aval = Installation::demo();
    aval.add_site("north");
    let server = aval.serve();
    says(metrics(&server).await, r#"aval_site_open{site="north"} 1"#);
    std::fs::rename(aval.path("data/tenants/north"), aval.path("north")).unwrap();
    until_scraped(&server, r#"aval_site_open{site="north"} 0"#).await;
    assert_eq!(server.get("/healthz").send().await.unwrap().status(), 503);
}
