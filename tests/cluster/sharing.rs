//! Two drivers on one tenant, and what the database itself refuses them.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use aval_engine::tenant::Input;
use aval_engine::{Bundle, Execution, ExecutionState, Phrase, rule_agent_step};
use aval_host::Cluster as _;
use aval_register::{FaultKind, SimulatedSite};
use aval_runtime::store::{Purpose, Stream};
use aval_runtime::{Clock, Driver, Gateway, Parts, Rest, Store, StoreError};
use aval_test_support::demo::{bundle, check_of, demo, installation_key, new_tenant};

use crate::place::Place;
use crate::storage::parts;
use crate::support::{blocking, eventually};

/// Each as a process of its own would have it.
async fn two_stores(place: &Place, bundle: Arc<Bundle>) -> [Store; 2] {
    let first = place.open(installation_key()).await.unwrap();
    new_tenant(&first, "site", bundle, demo()).await;
    [first, place.open(installation_key()).await.unwrap()]
}

/// Appends an entry, and returns its number.
async fn refuse(store: &Store) -> u64 {
    store.write(|tx| tx.append(&Stream::Refusals, None, Clock::System.now(), &[(); 0])).await.unwrap();
    store.reader().read(|db| db.last(None)).await.unwrap().seq
}

async fn stored(store: &Store, id: &'static str) -> Execution {
    store.reader().read(move |db| db.execution(&id.into())).await.unwrap().unwrap().0
}

#[tokio::test]
async fn a_rate_that_one_worker_has_used_up_holds_the_other_back() {
    let place = Place::new();
    let slow = bundle(&[("bundle.toml", "tasksPerMinute = 600000", "tasksPerMinute = 1")]);
    let mut steps = Vec::new();
    for (store, id) in two_stores(&place, slow).await.iter().zip(["WP-1001", "WP-1004"]) {
        let count = Arc::new(AtomicUsize::new(0));
        let counter = Arc::clone(&count);
        let agents = Arc::new(move |bundle: &Bundle, brief: &_| {
            counter.fetch_add(1, Relaxed);
            rule_agent_step(bundle, brief)
        });
        let driver = Driver::start(Parts { agents, ..parts(store) }, None).await.unwrap();
        driver.begin(id.into(), check_of(id), false).await.unwrap();
        // The turn that plans its first task also offers it, and the next begins when that one's notes are kept.
        let planned =
            eventually("a task", async || (!stored(store, id).await.tasks.is_empty()).then_some(()));
        tokio::select! { () = planned => {}, rest = driver.run(id.into()) => panic!("{rest:?}") }
        for _ in 0..2 {
            driver.stop_subject("none".to_owned()).await.unwrap();
        }
        steps.push(count.load(Relaxed));
    }
    assert_eq!(steps, [1, 0]);
}

#[tokio::test]
async fn a_worker_that_was_given_up_for_dead_loses_its_execution_and_changes_nothing() {
    let place = Place::new();
    let [first, second] = two_stores(&place, bundle(&[])).await;
    let silent = SimulatedSite::new(demo());
    silent.inject("training.search".into(), FaultKind::Timeout, None);
    let gateway = Arc::new(Gateway::new(Arc::new(silent), None, Clock::System, 0));
    let stalled = Driver::start(Parts { gateway, ..parts(&first) }, None).await.unwrap();
    let other = Driver::start(parts(&second), None).await.unwrap();

    other.begin("EX".into(), check_of("WP-1001"), false).await.unwrap();
    let takes_over = async {
        eventually("a task", async || (stored(&second, "EX").await.tasks.len() > 1).then_some(())).await;
        let rest = other.run("EX".into()).await.unwrap();
        let then = stored(&second, "EX").await;
        stalled.stop_subject("none".to_owned()).await.unwrap();
        (rest, then)
    };
    let (lost, (rest, then)) = tokio::join!(stalled.run("EX".into()), takes_over);
    assert!(lost.is_err());
    assert_eq!(rest, Rest::Waiting(Some(then.round.as_ref().unwrap().until)));
    assert_eq!((then.state(), then.checks.len()), (ExecutionState::WaitingApproval, 2));
    assert!(stored(&first, "EX").await == then);
}

#[tokio::test]
async fn a_database_that_has_lost_commits_stops_releases_on_every_node() {
    let place = Place::new();
    let [witness, _] = two_stores(&place, bundle(&[])).await;
    place.alter("CREATE TABLE public.older AS TABLE head");
    let lost = refuse(&witness).await;
    place.alter(&format!(
        "DELETE FROM entries WHERE seq = {lost}; DELETE FROM head; INSERT INTO head TABLE public.older"
    ));

    let newcomer = Driver::start(parts(&place.open(installation_key()).await.unwrap()), None).await.unwrap();
    assert_eq!(newcomer.tenant().halt(), None);
    assert!(matches!(witness.refresh().await, Err(StoreError::Damaged(_))));
    newcomer.refresh().await.unwrap();
    let flaw = newcomer.tenant().store_failed.clone().unwrap();
    assert_eq!(flaw.what, aval_engine::Flaw::rolled_back(lost, true).what);
}

#[tokio::test]
async fn an_entry_that_was_changed_before_a_node_read_it_stops_releases() {
    let place = Place::new();
    let [first, second] = two_stores(&place, bundle(&[])).await;
    let follower = Driver::start(parts(&second), None).await.unwrap();
    follower.refresh().await.unwrap();
    let (changed, _) = (refuse(&first).await, refuse(&first).await);
    place.alter(&format!("UPDATE entries SET header = header || '\\x00' WHERE seq = {changed}"));
    follower.stop_subject("none".to_owned()).await.unwrap_err();
    follower.refresh().await.unwrap();
    assert_eq!(follower.tenant().store_failed.as_ref().unwrap().what, Phrase::new("flaw.header"));
}

#[test]
fn a_tenant_can_reach_no_other_and_cannot_rewrite_its_own_journal() {
    let place = Place::new();
    place.postgres.install("other", &installation_key(), None, &[]).unwrap();
    let others_role =
        place.cluster.sql("site", "SELECT rolname FROM pg_roles WHERE rolname LIKE 'aval_other%'").concat();
    let attempt = |sql: &str| {
        let connection = place.postgres.database("site").connect().unwrap();
        connection.begin(Purpose::Write).unwrap();
        let outcome = connection.query(sql, &[], &mut |_| Ok(()));
        connection.end(false).unwrap();
        outcome.map_err(|error| error.to_string())
    };
    assert_eq!(attempt("SELECT seq FROM aval_site.entries"), Ok(()));
    for sql in [
        "SELECT seq FROM aval_other.entries",
        "SELECT name FROM aval_other.safe",
        "DELETE FROM aval_other.records",
        &format!("SET ROLE {others_role}"),
        "SET ROLE aval",
        "UPDATE entries SET header = ''",
        "DELETE FROM entries",
        "UPDATE sealed SET body = ''",
        "DELETE FROM storage_key",
        "TRUNCATE entries",
        "CREATE TABLE more ()",
    ] {
        assert!(attempt(sql).is_err_and(|why| why.contains("permission denied")), "{sql}");
    }
}

#[tokio::test]
async fn a_newer_store_is_refused() {
    let place = Place::new();
    place.alter("UPDATE store SET format = format + 1");
    assert!(matches!(place.open(installation_key()).await, Err(StoreError::TooNew(3))));
    let vault = place.postgres.vault("site");
    assert!(blocking(|| vault.get("any")).unwrap_err().to_string().contains("format 3"));
}

#[tokio::test]
async fn a_node_whose_clock_is_behind_another_stops_releases_until_that_is_accepted_anywhere() {
    let place = Place::new();
    let [first, second] = two_stores(&place, bundle(&[])).await;
    let (here, there) = (
        Driver::start(parts(&first), None).await.unwrap(),
        Driver::start(parts(&second), None).await.unwrap(),
    );
    let ahead = Clock::System.now() + chrono::TimeDelta::minutes(20);
    first.write(move |tx| tx.append(&Stream::Refusals, None, ahead, &[(); 0])).await.unwrap();
    let halts = async |driver: &Driver| {
        driver.stop_subject("none".to_owned()).await.unwrap();
        driver.tenant().halt()
    };
    assert_eq!([halts(&here).await, halts(&there).await], [Some("CLOCK_BEHIND"); 2]);

    here.administer(Input::AcceptClock { reason: "The battery was flat".to_owned(), by: "edu".into() })
        .await
        .unwrap();
    assert_eq!([halts(&there).await, halts(&here).await], [None; 2]);
}
