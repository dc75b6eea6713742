//! Losing each kind of process.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::sync::mpsc;
use std::time::Duration;

use aval_host::Cluster as _;
use aval_register::{SiteFile, copies, copy_id};
use aval_runtime::store::{Reader, RecordsWritten, Stream};
use aval_test_support::demo::{bundle, demo};
use aval_test_support::remote::{Conduct, Remote};
use futures::future::join_all;
use serde_json::{Value, json};

use crate::support::desk::Desk;
use crate::support::{Cluster, PATIENCE, Process, eventually};

const TENANTS: [(&str, u64); 3] = [("north", 167), ("south", 167), ("west", 166)];
/// For each tenant, so many people work at once, each in an area of their own.
const LANES: u64 = 3;

fn with_copies(count: u64) -> SiteFile {
    let mut site = json!(copies(&demo(), &aval_test_support::SHIPPED.description, 0..count));
    let area = |number| format!("AREA-{}", number % LANES);
    (0..count).for_each(|number| site["permits"][copy_id(number)]["areaId"] = json!(area(number)));
    let own = |lane| (area(lane), json!({ "name": area(lane), "adjacent": [], "alarm": false }));
    site["areas"] = (0..LANES).map(own).collect();
    site["employees"]["EMP-001"] = json!(demo())["employees"]["EMP-001"].take();
    SiteFile::read(site).unwrap()
}

/// As an officer would: whatever a fault has blocked is checked again. Each acknowledged vote goes into `votes`.
async fn release(desk: &Desk, permit: &str, votes: &RefCell<Vec<(Desk, Value)>>) {
    let mut it = desk.check(permit).await;
    eventually(permit, async || {
        match it["state"].as_str().unwrap() {
            "COMPLETED" => return Some(()),
            "WAITING_APPROVAL" => {
                it = desk.vote(&it).await;
                votes.borrow_mut().push((desk.clone(), it.clone()));
            }
            "UNVERIFIED" => {
                it = desk.call(json!({ "type": "readBack", "execution": it["executionId"] })).await
            }
            _ => it = desk.check(permit).await,
        }
        it = desk.at_rest(it.take()).await;
        (it["state"] == "COMPLETED").then_some(())
    })
    .await;
    for change in [
        json!({ "type": "workPermit.suspend", "id": permit, "reason": "The work is over" }),
        json!({ "type": "workPermit.handBack", "id": permit, "complete": true }),
        json!({ "type": "workPermit.close", "id": permit }),
    ] {
        assert_eq!(desk.call(json!({ "type": "change", "change": change })).await["id"], permit);
    }
}

async fn lose(mut process: Process) -> Process {
    let lost = tokio::task::spawn_blocking(|| {
        process.kill();
        std::thread::sleep(Duration::from_secs(1));
        process.revive();
        process
    });
    lost.await.unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn over_500_releases_killing_each_process_in_turn_loses_no_vote_and_releases_nothing_twice() {
    let cluster = Cluster::start();
    for (tenant, count) in TENANTS {
        cluster.add(tenant, bundle(&[]), with_copies(count)).await;
    }
    let (temporal, api) = (cluster.temporal(), cluster.api());
    let [worker, _survivor] = [cluster.worker(8), cluster.worker(8)];
    let (done, votes, database) = (Cell::new(0), RefCell::new(Vec::new()), cluster.database());
    let verify = TENANTS.map(|(tenant, _)| cluster.command(&["verify", tenant]));

    let lane = async |(tenant, count), lane| {
        let desk = Desk::sign_in(&api.url, tenant, "ana").await;
        for number in (lane..count).step_by(LANES as usize) {
            release(&desk, &copy_id(number), &votes).await;
            done.set(done.get() + 1);
        }
    };
    let lanes = TENANTS.into_iter().flat_map(|tenant| (0..LANES).map(move |number| (tenant, number)));
    let killing = async {
        let mut revived = Vec::new();
        for (after, process) in
            [50, 150, 250, 350].into_iter().zip([worker, api.process, temporal, cluster.postgres])
        {
            while done.get() < after {
                tokio::time::sleep(Duration::from_millis(37)).await;
            }
            assert!(done.get() < 450, "too little is left to disturb");
            revived.push(lose(process).await);
        }
        revived
    };
    let (_, _revived) = tokio::join!(join_all(lanes.map(|(tenant, number)| lane(tenant, number))), killing);

    let votes = votes.into_inner();
    assert!(votes.len() >= 500);
    for (desk, acknowledged) in &votes {
        let cast = |view: &Value| {
            view["history"].as_array().unwrap().iter().filter(|it| it["event"] == "VoteCast").count()
        };
        assert!((1..=cast(&desk.show(acknowledged).await)).contains(&cast(acknowledged)), "{acknowledged}");
    }
    for ((tenant, count), mut verify) in TENANTS.into_iter().zip(verify) {
        let reader = Reader::shared(database.database(tenant))
            .unwrap()
            .with_key(&aval_test_support::demo::installation_key())
            .unwrap();
        let history = reader.read(|db| db.history::<RecordsWritten>(&Stream::Records)).await.unwrap();
        let mut releases = BTreeMap::new();
        for record in history.events().flat_map(|(_, written)| &written.records) {
            if record.kind == "permits" && record.body["status"] == "RELEASED" {
                *releases.entry(record.id.clone()).or_insert(0) += 1;
            }
        }
        assert_eq!(releases, (0..count).map(|number| (copy_id(number), 1)).collect());
        let verified = verify.output().unwrap();
        assert!(verified.status.success(), "{verified:?}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_release_whose_worker_dies_as_it_is_sent_is_read_back_by_another_and_not_sent_again() {
    let (cluster, remote) = (Cluster::start(), Remote::start());
    cluster.add("north", bundle(&[]), demo()).await;
    let (_temporal, api) = (cluster.temporal(), cluster.api());
    let mut worker = cluster.worker(4);
    Desk::sign_in(&api.url, "north", "edu").await.connect(&remote.url, json!({ "type": "none" })).await;
    let ana = Desk::sign_in(&api.url, "north", "ana").await;
    let checked = ana.check("WP-1001").await;

    let (reached, sent) = mpsc::channel();
    remote.site().careless = true;
    remote.on("/release", move |_| reached.send(()).map_or(Conduct::Serve, |()| Conduct::ServeAndHang));
    let killing = tokio::task::spawn_blocking(move || sent.recv_timeout(PATIENCE).map(|()| worker.kill()));
    let replacing = async { killing.await.unwrap().map(|()| cluster.worker(4)).unwrap() };
    let (released, _worker) = tokio::join!(ana.approve(&checked), replacing);
    assert_eq!((&released["state"], remote.seen("/release").len()), (&json!("COMPLETED"), 1));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_vote_that_temporal_never_heard_of_is_acted_on_and_timers_outlive_its_database() {
    let cluster = Cluster::start();
    cluster.add("north", bundle(&[("settings.toml", "roundMinutes = 60", "roundMinutes = 1")]), demo()).await;
    let (mut temporal, mut api) = (cluster.temporal(), cluster.api());
    let mut worker = cluster.worker(4);
    let ana = Desk::sign_in(&api.url, "north", "ana").await;
    let (neglected, checked) = (ana.check("WP-1004").await, ana.check("WP-1001").await);
    // Its workflow sleeps, so only the outbox can wake it in time.
    let workflow = format!("north/{}", checked["executionId"].as_str().unwrap());
    let history = || cluster.ask_temporal(&["workflow", "show", "--workflow-id", &workflow]).to_string();
    eventually("a timer", async || history().contains("TIMER_STARTED").then_some(())).await;

    temporal.kill();
    let committed =
        eventually("the vote", async || (ana.show(&checked).await["state"] == "RUNNING").then_some(()));
    tokio::select! { () = committed => {}, early = ana.vote(&checked) => panic!("{early}") }
    api.process.kill();
    worker.kill();
    [&mut temporal, &mut api.process, &mut worker].into_iter().for_each(Process::revive);
    let released = ana.at_rest(ana.show(&checked).await).await;
    assert_eq!((&released["state"], &released["approvedBy"]), (&json!("COMPLETED"), &json!(["ana"])));

    temporal.kill();
    let files = std::fs::read_dir(cluster.path("")).unwrap().map(|file| file.unwrap().path());
    files
        .filter(|file| file.to_string_lossy().contains("temporal.db"))
        .for_each(|file| std::fs::remove_file(file).unwrap());
    temporal.revive();
    let state =
        format!("SELECT state FROM executions WHERE id = '{}'", neglected["executionId"].as_str().unwrap());
    eventually("its expiry", async || (cluster.sql("north", &state) == ["EXPIRED"]).then_some(())).await;
}
