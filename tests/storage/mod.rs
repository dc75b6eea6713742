//! What every store must do. The quick tests run this on SQLite, and the cluster's on PostgreSQL: each gives a
//! `Place`, which is empty when it is new.

use std::sync::Arc;

use aval_engine::tenant::Input;
use aval_engine::{AgentId, ExecutionState, Instant, Meaning, Phrase, rule_agent_step};
use aval_register::Register;
use aval_runtime::audit::{self, Audit, Progress, Scrutiny};
use aval_runtime::keys::SigningKey;
use aval_runtime::store::{Memory, Reader, Record, RecordsWritten, Search, Stream, Term, Tx, refill_file};
use aval_runtime::{Act, Clock, Driver, Gateway, Parts, Store, StoreError};
use aval_test_support::demo::{bundle, check_of, demo, installation_key, key_of, new_tenant};
use chrono::TimeDelta;
use futures::future::join_all;
use serde_json::{Value, json};

use crate::place::Place;

const AT: Instant = Instant::UNIX_EPOCH;

pub fn parts(store: &Store) -> Parts {
    let (store, clock) = (store.clone(), Clock::System);
    let gateway = Gateway::new(Arc::new(Register { store: store.clone(), clock }), None, clock, 0);
    Parts { store, gateway: Arc::new(gateway), clock, agents: Arc::new(rule_agent_step) }
}

async fn audit_of(reader: &Reader) -> Audit {
    let (reader, deep) = (
        reader.another().unwrap(),
        Scrutiny { deep: true, witness: Some(aval_register::witness), ..Scrutiny::default() },
    );
    reader.read(move |db| audit::verify(db, &deep, &Progress::default())).await.unwrap()
}

/// WP-1001 has been released, WP-1007 is blocked, and WP-1002 waits. Each execution has its permit's id.
async fn with_executions(place: &Place) -> Store {
    let (store, bundle) = (place.open(installation_key()).await.unwrap(), bundle(&[]));
    new_tenant(&store, "site", Arc::clone(&bundle), demo()).await;
    let driver = Driver::start(parts(&store), Some(bundle)).await.unwrap();
    // Where the store is shared, this process is the worker too.
    let work = async |id: &str| driver.run(id.into()).await.unwrap();
    for id in ["WP-1001", "WP-1007", "WP-1002"] {
        tokio::join!(biased; driver.begin(id.into(), check_of(id), true), work(id)).0.unwrap();
    }
    let vote =
        Act::Sign { key: Box::new(key_of("ana")), meaning: Meaning::Approve, reason: None, shown: None };
    let voted = driver.act("WP-1001".into(), "ana".into(), vote, "vote".to_owned());
    assert_eq!(tokio::join!(biased; voted, work("WP-1001")).0.unwrap().state(), ExecutionState::Completed);
    driver.stop().await;
    store
}

#[tokio::test]
async fn of_those_who_append_at_one_version_one_succeeds_and_the_others_leave_nothing() {
    let place = Place::new();
    let store = place.open(installation_key()).await.unwrap();
    let attempt = |number: u32| {
        store.write(move |tx| {
            tx.append(&Stream::Refusals, None, AT, &[number])?;
            tx.append(&Stream::Memory, Some(0), AT, &[number])
        })
    };
    let outcomes = join_all((0..8).map(attempt)).await;
    assert_eq!(outcomes.iter().filter(|it| matches!(it, Err(StoreError::Conflict(_)))).count(), 7);
    let winner = outcomes.iter().position(Result::is_ok).unwrap() as u32;
    drop(store);

    let reopened = place.open(installation_key()).await.unwrap();
    for stream in [Stream::Refusals, Stream::Memory] {
        let history = reopened.reader().read(move |db| db.history::<u32>(&stream)).await.unwrap();
        assert_eq!(history.into_events(), [(AT, winner)]);
    }
    assert_eq!(reopened.head().borrow().seq, 2);
    let foreign = place.open(SigningKey::from_bytes(&[8; 32])).await;
    assert!(matches!(foreign, Err(StoreError::Damaged(_))));
}

/// A screen reads again only when the journal grows, so what it misses then, it goes on missing.
#[tokio::test]
async fn whoever_hears_of_a_change_to_the_site_finds_it_made() {
    let place = Place::new();
    let (store, bundle) = (place.open(installation_key()).await.unwrap(), bundle(&[]));
    new_tenant(&store, "site", Arc::clone(&bundle), demo()).await;
    let driver = Arc::new(Driver::start(parts(&store), Some(bundle)).await.unwrap());
    for agent in ["agent.risk", "agent.training"] {
        let (mut head, follower) = (store.head(), Arc::clone(&driver));
        let heard = tokio::spawn(async move {
            head.changed().await.unwrap();
            follower.refresh().await.unwrap();
            follower.tenant()
        });
        let reason = Some("A wrong limit".to_owned());
        driver
            .administer(Input::DisableAgent { agent: agent.into(), reason, by: "edu".into() })
            .await
            .unwrap();
        assert!(heard.await.unwrap().disabled_agents.contains_key(&AgentId::from(agent)), "{agent}");
    }
}

#[tokio::test]
async fn any_text_comes_back_as_it_was_and_in_the_order_of_its_bytes() {
    let place = Place::new();
    let store = place.open(installation_key()).await.unwrap();
    let mut ids = [
        "a",
        "B",
        "é",
        "_",
        "a\0b",
        "a\u{1}\u{2}",
        "a\u{1}\0",
        "'); DROP TABLE records; --",
        "?1 $1 \\",
        "🔥",
    ];
    // Random enough that no index could compress it to fit.
    let long: String = (0..200).map(|n| aval_engine::Hash::of(n.to_string()).to_string()).collect();
    let record = |id: &str| Record {
        person: None,
        kind: "notes".to_owned(),
        id: id.to_owned(),
        filed_under: "x\0".to_owned(),
        topic: Some(long.clone()),
        body: json!(id),
        before: Value::Null,
    };
    let written = RecordsWritten { why: Phrase::new("why"), by: None, records: ids.map(record).into() };
    let kept = written.records.clone();
    let seq = store.write(move |tx| tx.write_records(AT, &written)).await.unwrap();

    let read = store.reader().read(move |db| {
        let (entry, topic) = (db.entry::<RecordsWritten>(seq)?, db.having(&Term::new("topic", long))?);
        Ok((
            db.records("notes", "x\0")?,
            db.record_versions("notes", "x\0")?,
            db.records("notes", "x")?,
            entry,
            topic,
        ))
    });
    let (bodies, mut versions, none, entry, topic) = read.await.unwrap();
    ids.sort_unstable();
    versions.sort();
    assert_eq!(bodies, ids.map(|id| (json!(id), seq)));
    assert_eq!(versions, ids.map(|id| (id.to_owned(), seq)));
    assert_eq!((none.len(), &entry.events[0].records, topic), (0, &kept, vec![seq]));
}

#[tokio::test]
async fn a_memory_is_replaced_and_runs_out() {
    let place = Place::new();
    let store = place.open(installation_key()).await.unwrap();
    let [scope, owner, key] = ["task", "agent", "key"].map(str::to_owned);
    let first = Memory { scope, owner, key, value: json!(1), expires_at: AT + TimeDelta::hours(1) };
    let second = Memory { value: json!(2), ..first.clone() };
    store.write(move |tx| tx.remember(AT, &first).and_then(|()| tx.remember(AT, &second))).await.unwrap();
    for (owner, minutes, value) in [("agent", 59, Some(json!(2))), ("agent", 60, None), ("other", 0, None)] {
        let recalled =
            store.reader().read(move |db| db.recall("task", owner, "key", AT + TimeDelta::minutes(minutes)));
        assert_eq!(recalled.await.unwrap(), value);
    }
}

#[tokio::test]
async fn executions_are_found_by_every_query() {
    let place = Place::new();
    let store = with_executions(&place).await;
    let checked = store.reader().read(|db| {
        let ids = |rows: Vec<aval_runtime::store::ExecutionRow>| {
            rows.iter().map(|row| row.id.to_string()).collect::<Vec<_>>().join(" ")
        };
        let subject = |id| Term::new("subject", id);
        let (all, any) = (Search::default(), vec![subject("wp-1001"), subject("WP-1002"), subject("\0\"")]);
        let newest = db.search(&all, None, 1)?;
        assert_eq!(ids(db.search(&all, Some(newest[0].first_seq), 9)?), "WP-1007 WP-1001");
        assert_eq!(
            ids(db.search(&Search { terms: vec![any.clone()], ..all.clone() }, None, 9)?),
            "WP-1002 WP-1001"
        );
        let signed = Search { terms: vec![any, vec![Term::new("signer", "ana")]], ..all.clone() };
        assert_eq!(db.matching(&signed)?, db.having(&Term::new("id", "WP-1001"))?);
        let blocked = Search { state: Some(ExecutionState::Blocked), ..all.clone() };
        assert_eq!(ids(db.search(&blocked, None, 9)?), "WP-1007");
        assert_eq!(ids(db.search(&Search { until: Some(AT), ..all }, None, 9)?), "");
        assert_eq!(ids(db.live_executions()?), "WP-1002");
        assert_eq!(ids(db.executions_of("WP-1007", None, 9)?), "WP-1007");
        assert_eq!(ids(db.ended_since("workPermit.release", AT, 9)?), "WP-1001 WP-1007");
        assert_eq!(ids(db.with_dead_letters(9)?), "");
        assert_eq!(db.values_of("subject", 9)?, ["WP-1001", "WP-1002", "WP-1007"]);
        assert_eq!(db.entries_in(&Stream::Tenant, u64::MAX, 9)?, [1]);
        let (first, last) = (newest[0].first_seq, db.last(None)?.seq);
        assert_eq!(db.executions_between(first - 1, first)?, Some(["WP-1002".into()].into()));
        assert_eq!(db.executions_between(0, last)?, None);
        assert_eq!(db.count_records("areas")?, db.records("areas", "")?.len() as u64);
        Ok(db.measures()?.len())
    });
    assert!(checked.await.unwrap() > 0);
}

#[tokio::test]
async fn a_read_fails_on_a_row_that_was_edited_added_deleted_or_put_back() {
    let place = Place::new();
    let store = place.open(installation_key()).await.unwrap();
    let write = async |id: &str, result: &str| {
        let (kind, filed_under) = ("exams".to_owned(), "E-1".to_owned());
        let records =
            vec![Record { kind, id: id.to_owned(), filed_under, body: json!(result), ..Record::default() }];
        store
            .write(move |tx| {
                tx.write_records(AT, &RecordsWritten { why: Phrase::new("why"), by: None, records })
            })
            .await
            .unwrap()
    };
    let keep = |name| {
        place.alter(&format!(
            "CREATE TABLE {name} AS SELECT * FROM records; CREATE TABLE {name}_proofs AS SELECT * FROM proofs"
        ))
    };
    let put_back = |name| {
        format!(
            "DELETE FROM records; INSERT INTO records SELECT * FROM {name}; DELETE FROM proofs; INSERT INTO proofs SELECT * FROM {name}_proofs"
        )
    };
    write("first", "FIT").await;
    keep("older");
    write("second", "UNFIT").await;
    keep("sound");
    let read = async || {
        let fresh = place.open(installation_key()).await.unwrap();
        fresh.reader().read(|db| db.records("exams", "E-1")).await
    };
    for change in [
        "UPDATE records SET body = (SELECT body FROM older)".to_owned(),
        "UPDATE records SET filed_under = id WHERE seq = 2".to_owned(),
        "INSERT INTO records SELECT kind, filed_under, filed_under, 3, body FROM older".to_owned(),
        "DELETE FROM records WHERE seq = 2".to_owned(),
        "DELETE FROM records; DELETE FROM proofs".to_owned(),
        put_back("older"),
    ] {
        assert_eq!(read().await.unwrap(), [(json!("FIT"), 1), (json!("UNFIT"), 2)]);
        place.alter(&change);
        assert!(matches!(read().await, Err(StoreError::Damaged(_))), "{change}");
        place.alter(&put_back("sound"));
    }
}

#[tokio::test]
async fn it_verifies_and_so_does_its_copy_until_it_is_altered() {
    let (place, folder) = (Place::new(), tempfile::tempdir().unwrap());
    let store = with_executions(&place).await;
    let copy = folder.path().join("copy");
    let rebuild =
        |tx: &mut Tx<'_>| audit::rebuild_tables(tx, &Scrutiny::default(), &Progress::default()).map(drop);
    let to = copy.clone();
    let copied = store.reader().read(move |old| {
        refill_file(&to, &installation_key(), |new| old.each_piece(|it| new.put_piece(it)), rebuild)
    });
    copied.await.unwrap();
    for reader in [store.reader(), &Reader::open(&copy).unwrap().with_key(&installation_key()).unwrap()] {
        let Audit { flaws, tally, head, .. } = audit_of(reader).await;
        assert_eq!(
            (flaws, tally.releases, tally.redecided, head),
            (vec![], 1, 4, store.head().borrow().hash)
        );
    }

    let codes = async || {
        Vec::from_iter(audit_of(store.reader()).await.flaws.into_iter().map(|flaw| json!(flaw.what)))
    };
    place.alter("UPDATE executions SET state = 'COMPLETED' WHERE id = 'WP-1007'");
    assert_eq!(
        codes().await,
        [json!(Phrase::new("flaw.table").with("table", "executions").with("row", "WP-1007"))]
    );
    store.write(rebuild).await.unwrap();
    assert_eq!(codes().await, [Value::Null; 0]);

    place.alter("CREATE VIEW shown AS SELECT 1");
    assert_eq!(codes().await, [json!(Phrase::new("flaw.schema"))]);
    place.alter("UPDATE entries SET body = (SELECT body FROM entries WHERE seq = 4) WHERE seq = 3");
    let first = audit_of(store.reader()).await.flaws.remove(0);
    assert_eq!((first.seq, first.what), (Some(3), Phrase::new("flaw.body")));
}
