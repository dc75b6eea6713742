//! Releases that cannot be confirmed, and what is decided after a restart.

use aval_test_support::{act, fault, play, state};
use serde_json::json;

#[test]
fn an_unverified_release_blocks_those_that_clash_across_restarts() {
    let weld = |expect| {
        [
            act("check", "WP-1003", "ana", json!({})),
            act("approve", "WP-1003", "ana", json!({})),
            act("approve", "WP-1003", "bruno", expect),
        ]
    };
    let mut steps = vec![
        fault("workPermit.release", "noEffect", Some(1)),
        act("check", "WP-1005", "ana", json!({})),
        act("approve", "WP-1005", "ana", state("UNVERIFIED")),
        act("cancel", "WP-1005", "ana", json!({ "refused": "NOT_WAITING" })),
        json!({ "do": "restart" }),
        act("check", "WP-1004", "ana", json!({})),
        act("approve", "WP-1004", "ana", state("COMPLETED")),
    ];
    steps.extend(weld(json!({ "state": "BLOCKED", "reason": "CLASHES_WITH_UNVERIFIED" })));
    steps.push(act("resolve", "WP-1005", "carla", json!({ "refused": "SEGREGATION_OF_DUTIES" })));
    steps.push(act("resolve", "WP-1005", "bruno", state("FAILED")));
    steps.extend(weld(json!({ "state": "COMPLETED", "releases": 2 })));
    play(json!(steps));
}

#[test]
fn a_release_is_not_sent_again_once_its_votes_have_run_out() {
    let report = play(json!([
        act("check", "WP-1004", "ana", json!({})),
        { "do": "wait", "minutes": 59.95 },
        fault("workPermit.release", "timeout", Some(1)),
        act("approve", "WP-1004", "ana", json!({ "state": "UNVERIFIED", "releases": 0 })),
    ]));
    let calls = &report.steps[3].execution.as_ref().unwrap().evidence;
    assert_eq!(calls.iter().filter(|call| call.capability == "workPermit.release").count(), 1);
}

#[tokio::test(start_paused = true)]
async fn what_recovery_decides_is_journaled_at_the_time_at_which_it_was_decided() {
    use std::sync::Arc;

    use aval_register::{FaultKind, SimulatedSite};
    use aval_runtime::{Driver, audit};
    use aval_test_support::SHIPPED;
    use aval_test_support::rig::{Rig, release, sample_site};

    let silent = SimulatedSite::new(sample_site());
    silent.inject("workPermit.get".into(), FaultKind::Timeout, None);
    let rig = Rig::start(&SHIPPED, Arc::new(aval_engine::rule_agent_step), |_, _| Arc::new(silent)).await;
    rig.driver.begin("EX".into(), release("WP-1001", "ana"), false).await.unwrap();
    rig.driver.stop().await;

    let again = Driver::start(rig.parts.clone(), None).await.unwrap();
    tokio::time::advance(std::time::Duration::from_millis(5)).await;
    again.read_back_all("any turn".to_owned()).await.unwrap();
    let verified =
        rig.parts.store.reader().read(|db| audit::verify(db, &Default::default(), &Default::default()));
    assert_eq!(verified.await.unwrap().flaws, []);
}
