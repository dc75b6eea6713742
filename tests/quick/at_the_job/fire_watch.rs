use aval_engine::Language;
use aval_protocol::Signal;

use super::replacing::replace;
use super::*;

const WELD: &str = "WP-1003";
/// A line break next to the welding.
const FLANGE: &str = "WP-1005";

fn inspect(by: &str) -> Value {
    json!({ "type": "workPermit.inspect", "id": WELD, "by": by })
}

async fn welding() -> Shift {
    let shift = Shift::on(two_tanks(), 0).await;
    shift.release(WELD).await;
    shift.does(with(accept(WELD), json!({ "by": "EMP-106" }))).await;
    shift
}

#[tokio::test(start_paused = true)]
async fn hot_work_closes_only_after_an_hours_watch_and_the_watchers_inspection() {
    let shift = welding().await;
    shift.cannot(inspect("EMP-108"), "").await;
    shift.cannot(passing(WELD, "EMP-106", "IN"), "confined space").await;
    shift.wait(30).await;
    shift.does(hand_back(WELD)).await;
    assert_eq!(shift.job(WELD).await.signal, Signal::FireWatch);
    shift.wait(59).await;
    shift.cannot(inspect("EMP-108"), "The fire watch stays until").await;
    shift.wait(1).await;
    shift.cannot(close(WELD), "final inspection").await;
    shift.cannot(json!({ "type": "workPermit.cancel", "id": WELD, "reason": "Done" }), "").await;
    shift.cannot(inspect("EMP-106"), "is the fire watch's").await;
    shift.cannot_sign(&["ana"], replace(WELD, "EMP-108", "EMP-107"), "cannot join").await;
    shift.signs(&["ana"], replace(WELD, "EMP-108", "EMP-109")).await;
    shift.does(inspect("EMP-109")).await;
    assert_eq!(shift.job(WELD).await.signal, Signal::Over);
    shift.does(close(WELD)).await;
}

#[tokio::test(start_paused = true)]
async fn a_bad_reading_during_the_fire_watch_raises_the_alarm_and_an_overdue_retest_does_not() {
    let shift = welding().await;
    let alerts = async || {
        shift.site.watch(Language::English).await.unwrap().into_iter().filter(|it| it.cleared_at.is_none())
    };
    shift.does(hand_back(WELD)).await;
    shift.wait(90).await;
    assert_eq!((alerts().await.count(), shift.job(WELD).await.signal), (0, Signal::FireWatch));
    shift.does(shift.gas_test(WELD, &json!("work face"), &json!({ "lel": 35 }), 0)).await;
    let (alert, job) = (alerts().await.next().unwrap(), shift.job(WELD).await);
    assert!(alert.message.contains("35") && alert.message.contains("smoulder"), "{alert:?}");
    assert!(job.signal == Signal::Stop && job.reasons[0].contains("35"), "{:?}", job.reasons);
    shift.refresh(WELD).await;
    assert_eq!((alerts().await.count(), shift.job(WELD).await.signal), (0, Signal::FireWatch));
}

#[tokio::test(start_paused = true)]
async fn hot_work_waits_for_its_fire_watch_to_be_briefed() {
    let shift = Shift::on(two_tanks(), 0).await;
    shift.release(WELD).await;
    shift.does(with(accept(WELD), json!({ "by": "EMP-106", "briefed": ["EMP-106"] }))).await;
    let job = shift.job(WELD).await;
    assert_eq!(
        (job.signal, job.reasons),
        (Signal::NotYet, vec!["Must not work until briefed: Renê Falcão.".into()])
    );
    shift.does(json!({ "type": "briefing.record", "permitId": WELD, "briefed": ["EMP-108"] })).await;
    assert_eq!(shift.job(WELD).await.signal, Signal::GoOn);
}

#[tokio::test(start_paused = true)]
async fn until_the_inspection_it_counts_for_clashes_and_its_watcher_is_not_free() {
    let shift = welding().await;
    let watcher_too = json!({ "crew": [{ "employeeId": "EMP-108", "role": "WORKER" }] });
    shift.does(shift.edit("WP-1006", watcher_too).await).await;
    shift.does(stop(WELD)).await;
    assert_eq!(shift.what_blocks("WP-1006").await, ["crew.free"]);
    // An edit is no way out of the watch.
    for fields in
        [json!({ "work": ["GENERAL"] }), json!({ "crew": [{ "employeeId": "EMP-106", "role": "WORKER" }] })]
    {
        shift.cannot(shift.edit(WELD, fields).await, "keeps a fire watch").await;
    }
    shift.does(hand_back(WELD)).await;
    shift.wait(61).await;
    assert_eq!(shift.what_blocks("WP-1006").await, ["crew.free"]);
    assert_eq!(shift.what_blocks(FLANGE).await, ["simops.clear"]);
    shift.does(inspect("EMP-108")).await;
    shift.release("WP-1006").await;
    shift.release(FLANGE).await;
}
