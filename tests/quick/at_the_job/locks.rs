use aval_protocol::Signal;

use super::*;

fn removal(permit: &str, point: &str) -> Value {
    json!({ "type": "isolation.save", "isolation": { "permitId": permit, "point": point, "state": "REMOVED" } })
}

#[tokio::test(start_paused = true)]
async fn an_isolation_stays_until_every_lock_is_off_and_every_permit_on_it_is_finished() {
    let shift = Shift::at_the_tank().await;
    shift.release(NEXT_TANK).await;
    shift.does(hand_back(TANK)).await;
    shift.does(close(TANK)).await;
    shift.cannot(removal(TANK, "TQ-12-OUT"), "Paulo D'Ávila, Inês Figueiró").await;
    shift.does(lock(TANK, PAULO, false)).await;
    shift.cannot(removal(NEXT_TANK, "tq 12 in"), "under WP-1002: Inês Figueiró").await;
    assert_eq!(shift.job(NEXT_TANK).await.locks.len(), 1);
    shift.does(lock(TANK, INES, false)).await;
    shift.does(removal(TANK, "TQ-12-OUT")).await;
    shift.cannot(removal(TANK, "TQ-12-IN"), NEXT_TANK).await;
    shift.does(json!({ "type": "workPermit.cancel", "id": NEXT_TANK, "reason": "Not needed" })).await;
    shift.does(removal(TANK, "TQ-12-IN")).await;
}

#[tokio::test(start_paused = true)]
async fn a_permit_that_was_never_released_shares_an_isolation_and_loses_it_with_its_removal() {
    let mut site = two_tanks();
    site["isolations"].as_object_mut().unwrap().remove("I-5");
    let shift = Shift::on(site, 0).await;
    let share = json!({ "type": "isolation.share", "permitId": NEXT_TANK });
    assert_eq!(shift.what_blocks(NEXT_TANK).await, ["isolation.verified"]);
    shift.start(TANK).await;
    shift.does(share.clone()).await;
    shift.refresh(NEXT_TANK).await;
    shift.advance(NEXT_TANK).await;
    assert!(shift.under_way(NEXT_TANK).await.is_some());

    for change in [hand_back(TANK), lock(TANK, PAULO, false), lock(TANK, INES, false), close(TANK)] {
        shift.does(change).await;
    }
    shift.does(removal(TANK, "TQ-12-IN")).await;
    assert_eq!(shift.what_blocks(NEXT_TANK).await, ["isolation.verified"]);
    shift.cannot(share, "No other unfinished permit").await;
}

#[tokio::test(start_paused = true)]
async fn a_lock_holds_its_points_on_the_permit_and_stays_on_while_its_owner_is_behind_them() {
    let shift = Shift::at_the_tank().await;
    shift.start(NEXT_TANK).await;
    shift.does(passing(NEXT_TANK, PAULO, "IN")).await;
    shift.cannot(lock(TANK, PAULO, false), "is inside").await;
    shift.cannot(lock(TANK, "EMP-109", true), "crew").await;

    shift.does(lock("WP-1004", "EMP-107", true)).await;
    shift.cannot(shift.edit("WP-1004", json!({ "isolationPoints": [] })).await, "A lock is on").await;
}

#[tokio::test(start_paused = true)]
async fn the_lock_of_someone_absent_takes_two_approvers_and_a_reason() {
    let shift = Shift::at_the_tank().await;
    let remove =
        |reason| json!({ "type": "lock.remove", "permitId": TANK, "employeeId": INES, "reason": reason });
    shift.does(passing(TANK, INES, "IN")).await;
    shift.cannot_sign(&["ana", "bruno"], remove("She went home"), "is inside").await;
    shift.does(passing(TANK, INES, "OUT")).await;
    let away = json!({ "id": INES, "name": "Inês Figueiró", "status": "ON_LEAVE" });
    shift.does(json!({ "type": "employee.save", "employee": away, "new": false })).await;
    shift.cannot(lock(TANK, INES, false), "two approvers and a reason").await;

    for (signers, words) in [
        (&[][..], "Two approvers"),
        (&["ana"], "Two approvers"),
        (&["ana", "ana"], "two different people"),
        (&["ana", "dora"], "Your roles do not allow"),
    ] {
        shift.cannot_sign(signers, remove("She went home"), words).await;
    }
    shift.cannot_sign(&["ana", "bruno"], remove(" "), "Reason").await;
    shift.signs(&["ana", "bruno"], remove("She went home")).await;
    assert_eq!(Vec::from_iter(shift.job(TANK).await.locks.iter().map(|it| &it.employee_id)), [PAULO]);
}

#[tokio::test(start_paused = true)]
async fn work_outside_a_space_does_not_go_on_with_no_lock_on() {
    let shift = Shift::on(two_tanks(), 0).await;
    shift.release("WP-1004").await;
    shift.does(with(accept("WP-1004"), json!({ "by": "EMP-107" }))).await;
    let job = shift.job("WP-1004").await;
    assert!(
        job.signal == Signal::NotYet && job.reasons[0].contains("lock is on: Lúcia"),
        "{:?}",
        job.reasons
    );
    shift.does(lock("WP-1004", "EMP-107", true)).await;
    let job = shift.job("WP-1004").await;
    assert_eq!((job.signal, job.reasons.len()), (Signal::GoOn, 0));
}
