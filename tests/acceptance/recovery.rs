//! A release happens once, whatever fails: the process, the network, the disk or the clock.

use std::sync::mpsc;
use std::time::Duration;

use aval_runtime::store::Stream;
use axum::http::StatusCode;
use serde_json::{Value, json};

use crate::support::remote::{Conduct, reply};
use crate::support::{Installation, Ran};

/// Only so that a hang ends.
const PATIENCE: Duration = Duration::from_secs(120);

#[test]
fn a_process_killed_at_each_stage_of_a_release_loses_no_vote_and_releases_once() {
    // The request to kill it at, which of those, and whether the server first does what it asks.
    let at_requests = [
        ("/permits/WP-1002", 1, false),
        ("/gas-tests", 1, false),
        ("/areas?cursor", 3, false),
        ("/release", 1, false),
        ("/release", 1, true),
        ("/permits/WP-1002", 2, false),
    ];
    let stages = at_requests.map(|stage| (stage, None));
    // And at moments that no request marks, such as inside a commit.
    let moments =
        [0, 10, 25, 45, 70, 100].map(|ms| (("/permits/WP-1002", 1, false), Some(Duration::from_millis(ms))));
    for ((part, mut nth, serves), later) in stages.into_iter().chain(moments) {
        let (aval, remote) = Installation::connected();
        remote.site().careless = true;
        let id = &aval.check("WP-1002");
        aval.by("ana", &["approve", id]).exited(0);

        let (reached, stage) = mpsc::channel();
        remote.on(part, move |seen| {
            let counts = part != "/permits/WP-1002" || seen.target == part;
            nth -= i32::from(counts);
            match (counts && nth == 0).then(|| reached.send(())) {
                Some(_) if serves => Conduct::ServeAndHang,
                Some(_) if later.is_none() => Conduct::Hang,
                _ => Conduct::Serve,
            }
        });
        let mut approval = aval.command(&["approve", id, "--as", "bruno"]).spawn().unwrap();
        stage.recv_timeout(PATIENCE).unwrap();
        std::thread::sleep(later.unwrap_or_default());
        approval.kill().unwrap();
        approval.wait().unwrap();
        remote.behave();

        let resumed = aval.together(&[&["resume"], &["resume"]]);
        assert!(resumed.iter().all(|ran| ran.status == 0), "{part}: {resumed:?}");
        let mut view = aval.by("dora", &["show", id]).exited(0);
        if view["state"] == "WAITING_APPROVAL" {
            // His vote was never acknowledged, and nothing may have been sent on it.
            assert_eq!((&view["approvedBy"], remote.seen("/release").len()), (&json!(["ana"]), 0), "{part}");
            view = aval.by("bruno", &["approve", id]).exited(0);
        }
        assert_eq!(
            (&view["state"], &view["approvedBy"], remote.site().releases),
            (&json!("COMPLETED"), &json!(["ana", "bruno"]), 1),
            "{part}"
        );
        aval.run(&["audit", "verify"]).exited(0);
    }
}

#[test]
fn what_each_answer_to_a_release_leads_to() {
    let (aval, remote) = Installation::connected();
    for (status, outcome, reason, sent) in [
        (412, "FAILED", "REFUSED", 1),
        (409, "FAILED", "REFUSED", 1),
        (200, "UNVERIFIED", "READ_BACK_UNCHANGED", 1),
        (301, "FAILED", "REFUSED", 1),
        (503, "UNVERIFIED", "READ_BACK_UNCHANGED", 3),
        (429, "UNVERIFIED", "READ_BACK_UNCHANGED", 1),
    ] {
        let headers = [
            ("location", "/permits/WP-1004/release?again"),
            ("retry-after", if status == 429 { "600" } else { "0" }),
        ];
        remote.on("/release", move |_| reply((StatusCode::from_u16(status).unwrap(), headers)));
        let id = &aval.check("WP-1004");
        remote.site().seen.clear();
        let view = aval.by("ana", &["approve", id]).exited(1);
        assert_eq!(
            (&view["state"], &view["reason"], remote.seen("/release").len()),
            (&json!(outcome), &json!(reason), sent),
            "{status}"
        );
        let seen = remote.seen("");
        assert!(
            seen.windows(2).all(|pair| pair[0].method == "GET" || pair[1].target == "/permits/WP-1004"),
            "each is read back"
        );
        assert!(
            remote.seen("/release").iter().all(|seen| seen.header("idempotency-key") == format!("{id}-1"))
        );
        if outcome == "UNVERIFIED" {
            assert_eq!(
                aval.by("bruno", &["resolve", id, "--reason", "Looked it up"]).exited(0)["reason"],
                "SETTLED"
            );
        }
    }
    aval.run(&["audit", "verify"]).exited(0);
}

#[test]
fn an_unverified_release_is_loud_until_reading_back_settles_it() {
    let (aval, remote) = Installation::connected();
    remote.on("/release", |_| reply(StatusCode::OK));
    let id = &aval.check("WP-1005");
    aval.by("ana", &["approve", id]).exited(1);
    assert_eq!(aval.by("dora", &["inbox"]).lines()[0]["section"], "ALERTS");
    assert_eq!(aval.run(&["resume"]).exited(1)["state"], "UNVERIFIED");
    aval.by("dora", &["read-back", id]).failed(1, "NOT_PERMITTED");
    aval.by("edu", &["connect", "https://other.example.test", "--name", "Plant"]).failed(2, "INVALID_INPUT");
    aval.by("edu", &["connect", &remote.url, "--name", "Plant"]).exited(0);

    let landed = remote.seen("/release").remove(0);
    remote.site().serve(&landed);
    assert_eq!(aval.by("bruno", &["read-back", id]).exited(0)["state"], "COMPLETED");
    aval.by("bruno", &["read-back", id]).failed(1, "NOT_WAITING");

    let id = &aval.check("WP-1004");
    aval.by("ana", &["approve", id]).exited(1);
    json_patch::merge(
        &mut remote.site().records["permits"]["WP-1004"],
        &json!({ "version": 2, "status": "RELEASED", "title": "Another job" }),
    );
    assert_eq!(aval.by("ana", &["read-back", id]).exited(1)["reason"], "READ_BACK_DIFFERS");
    remote.site().records["permits"]["WP-1004"]["status"] = json!("CANCELLED");
    assert_eq!(aval.run(&["resume"]).exited(0)["reason"], "OVERTAKEN");
    assert_eq!(remote.seen("/release").len(), 2);
}

#[test]
fn a_full_disk_stops_the_work_and_the_store_stays_sound() {
    let aval = Installation::demo();
    let id = &aval.check("WP-1004");
    let mut stopped = 0;
    // In blocks of 512 bytes, from too few to open the store to enough for the whole release.
    for blocks in (0..2000).step_by(24) {
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" approve {id} --as ana --json");
        let ran = Ran::of(aval.program("sh").args(["-c", &script, env!("CARGO_BIN_EXE_aval")]));
        aval.run(&["audit", "verify"]).exited(0);
        if ran.status != 3 {
            break;
        }
        assert!(ran.failed(3, "STORAGE_FAILED").contains("the work has stopped"));
        stopped += 1;
    }
    assert!(stopped > 2);
    assert_eq!(aval.by("ana", &["show", id]).exited(0)["state"], "COMPLETED");
    assert_eq!(aval.events("records").len(), Installation::demo().events("records").len() + 1, "one release");
}

#[tokio::test]
async fn a_clock_behind_the_journal_stops_releases_until_an_administrator_records_why() {
    let aval = Installation::demo();
    let (first, second) = (&aval.check("WP-1004"), &aval.check("WP-1001"));
    aval.by("edu", &["accept-clock", "--reason", "None"]).failed(2, "INVALID_INPUT");
    let keys: Value =
        serde_json::from_slice(&std::fs::read(aval.store().with_file_name("demo-keys.json")).unwrap())
            .unwrap();
    let seed = hex::decode(keys.as_object().unwrap().values().next().unwrap().as_str().unwrap()).unwrap();
    let store = aval_runtime::Store::open(&aval.store(), seed[..].try_into().unwrap()).unwrap();
    let ahead = chrono::Utc::now() + chrono::TimeDelta::minutes(20);
    store.write(move |tx| tx.append(&Stream::Refusals, None, ahead, &[(); 0])).await.unwrap();
    drop(store);

    assert_eq!(aval.by("ana", &["approve", first]).exited(1)["reason"], "CLOCK_BEHIND");
    assert!(aval.by("edu", &["inbox"]).stderr.contains("Releases are stopped"));
    aval.by("ana", &["accept-clock", "--reason", "Mine"]).failed(1, "NOT_PERMITTED");
    aval.by("edu", &["accept-clock", "--reason", "The battery was flat"]).exited(0);
    assert_eq!(aval.by("ana", &["show", second]).exited(1)["reason"], "CLOCK_RESET");
    assert_eq!(aval.by("ana", &["approve", &aval.check("WP-1004")]).exited(0)["state"], "COMPLETED");
}
