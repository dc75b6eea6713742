use aval_protocol::PermitStatus::{Accepted, Suspended};

use super::*;

pub fn replace(permit: &str, leaves: &str, joins: &str) -> Value {
    json!({ "type": "workPermit.replace", "id": permit, "leaves": leaves, "joins": joins })
}

#[tokio::test(start_paused = true)]
async fn a_newcomer_is_checked_and_signed_for_and_then_briefed_and_hangs_a_lock() {
    let shift = Shift::at_the_tank().await;
    shift.does(passing(TANK, INES, "IN")).await;
    shift.does(passing(TANK, PAULO, "IN")).await;
    let nina = replace(TANK, PAULO, "EMP-109");
    shift.cannot_sign(&["ana"], nina.clone(), "Still inside").await;
    shift.does(passing(TANK, PAULO, "OUT")).await;
    shift.cannot(nina.clone(), "One approver").await;
    for (untrained_unknown_or_attending, words) in
        [("EMP-106", "NR-33"), ("EMP-999", "cannot join"), ("EMP-102", "cannot join")]
    {
        shift.cannot_sign(&["ana"], replace(TANK, PAULO, untrained_unknown_or_attending), words).await;
    }
    shift.cannot_sign(&["joao"], nina.clone(), "cannot").await;
    shift.signs(&["ana"], nina).await;

    shift.wait(1).await;
    assert_eq!(shift.status(TANK).await, Accepted);
    shift.cannot(passing(TANK, PAULO, "IN"), "worker").await;
    shift.cannot(passing(TANK, "EMP-109", "IN"), "has not been").await;
    shift.does(json!({ "type": "briefing.record", "permitId": TANK, "briefed": ["EMP-109"] })).await;
    shift.cannot(passing(TANK, "EMP-109", "IN"), "no lock").await;
    shift.does(lock(TANK, "EMP-109", true)).await;
    shift.does(passing(TANK, "EMP-109", "IN")).await;
    shift.does(lock(TANK, PAULO, false)).await;

    // The watch follows the new crew.
    let unfit = json!({ "employeeId": "EMP-109", "date": "2026-09-10", "result": "UNFIT" });
    shift.does(json!({ "type": "exam.save", "exam": unfit })).await;
    assert_eq!(shift.status(TANK).await, Suspended);
}

#[tokio::test(start_paused = true)]
async fn an_attendant_is_replaced_only_by_one_whom_the_permit_lists() {
    let mut site = two_tanks();
    let relief = json!({ "employeeId": "EMP-110", "role": "ATTENDANT" });
    site["permits"][TANK]["crew"].as_array_mut().unwrap().push(relief);
    let shift = Shift::on(site, 0).await;
    shift.start(TANK).await;
    shift.does(passing(TANK, PAULO, "IN")).await;
    for unlisted_or_a_worker in ["EMP-109", INES] {
        shift.cannot_sign(&["ana"], replace(TANK, "EMP-102", unlisted_or_a_worker), "already lists").await;
    }
    shift.signs(&["ana"], replace(TANK, "EMP-102", "EMP-110")).await;
    let attendants = shift.job(TANK).await.crew.into_iter().filter(|it| it.is_attendant);
    assert_eq!(Vec::from_iter(attendants.map(|it| it.employee_id)), ["EMP-110"]);
}

#[tokio::test(start_paused = true)]
async fn nobody_clears_a_newcomer_alone_or_joins_a_crew_that_they_signed_for() {
    let shift = Shift::at_the_tank().await;
    for person in ["EMP-001", "EMP-106"] {
        let course = json!({
            "employeeId": person, "course": "NR-33", "completedOn": "2026-08-01", "hours": 16, "kind": "INITIAL",
            "delivery": "IN_PERSON",
        });
        let exam = json!({ "employeeId": person, "date": "2026-09-01", "result": "FIT", "fitFor": ["CONFINED_SPACE"] });
        shift.does(json!({ "type": "training.save", "training": course })).await;
        shift.does(json!({ "type": "exam.save", "exam": exam })).await;
    }
    shift.cannot_sign(&["bruno"], replace(TANK, PAULO, "EMP-001"), "cannot join its crew").await;
    shift.cannot_sign(&["carla"], replace(TANK, PAULO, "EMP-106"), "").await;
    shift.signs(&["bruno"], replace(TANK, PAULO, "EMP-106")).await;
}
