use aval_engine::Language;
use aval_protocol::PermitStatus::{Accepted, Suspended};
use aval_protocol::Signal;

use super::*;

#[tokio::test(start_paused = true)]
async fn going_in_takes_an_accepted_permit_and_a_listed_briefed_worker_with_a_lock_who_is_nowhere_else() {
    let shift = Shift::on(two_tanks(), 0).await;
    shift.cannot(passing(TANK, PAULO, "IN"), "accepted").await;
    shift.release(TANK).await;
    shift.does(lock(TANK, PAULO, true)).await;
    shift.cannot(passing(TANK, PAULO, "IN"), "accepted").await;
    assert_eq!(shift.job(TANK).await.signal, Signal::NotYet);
    shift.cannot(with(accept(TANK), json!({ "briefed": ["EMP-109"] })), "crew").await;
    shift.does(with(accept(TANK), json!({ "briefed": [INES, "EMP-102"] }))).await;
    assert_eq!(shift.job(TANK).await.signal, Signal::GoOn);

    shift.cannot(passing(TANK, PAULO, "IN"), "Paulo D'Ávila has not been").await;
    shift.cannot(passing(TANK, INES, "IN"), "Inês Figueiró has no lock").await;
    shift.does(lock(TANK, "EMP-102", true)).await;
    for attendant_or_stranger in ["EMP-102", "EMP-109", "Someone"] {
        shift.cannot(passing(TANK, attendant_or_stranger, "IN"), "worker").await;
    }
    shift.does(json!({ "type": "briefing.record", "permitId": TANK, "briefed": [PAULO] })).await;
    shift.cannot(with(passing(TANK, PAULO, "IN"), json!({ "at": shift.minutes_ago(-5) })), "future").await;
    shift.does(passing(TANK, " emp-103", "IN")).await;
    assert_eq!(shift.inside(TANK).await, [PAULO]);

    shift.start(NEXT_TANK).await;
    for permit in [TANK, NEXT_TANK] {
        shift.cannot(passing(permit, PAULO, "IN"), "already recorded as inside, under WP-1002").await;
    }
    let remark = shift.does(passing(NEXT_TANK, PAULO, "OUT")).await.remark.unwrap();
    assert!(remark.contains("still recorded as inside under WP-1002"), "{remark}");
    assert_eq!(shift.inside(TANK).await, [PAULO]);
}

#[tokio::test(start_paused = true)]
async fn one_person_who_is_sent_into_two_spaces_at_once_gets_into_one() {
    let shift = Shift::at_the_tank().await;
    shift.start(NEXT_TANK).await;
    let into = |permit, person| shift.tries("carla", passing(permit, person, "IN"));
    let (one, other, colleague) = tokio::join!(into(TANK, PAULO), into(NEXT_TANK, PAULO), into(TANK, INES));
    assert!(one != other && colleague);
}

#[tokio::test(start_paused = true)]
async fn a_space_that_has_been_empty_is_tested_at_each_point_before_the_next_entry() {
    let shift = Shift::at_the_tank().await;
    let retest = |point: &str, minutes_ago| shift.gas_test(TANK, &json!(point), &json!({}), minutes_ago);
    for (person, direction) in [(PAULO, "IN"), (INES, "IN"), (PAULO, "OUT"), (PAULO, "IN"), (INES, "OUT")] {
        shift.wait(1).await;
        shift.does(passing(TANK, person, direction)).await;
    }
    shift.wait(3).await;
    shift.does(passing(TANK, PAULO, "OUT")).await;
    shift.wait(1).await;
    shift.cannot(passing(TANK, PAULO, "IN"), "Test the air at “top”").await;
    // Nor does it help to date the entry before the exit, or to type in a test from before it.
    shift
        .cannot(with(passing(TANK, INES, "IN"), json!({ "at": shift.minutes_ago(2) })), "Test the air")
        .await;
    shift.does(retest("top", 0)).await;
    shift.does(retest("bottom", 2)).await;
    shift.cannot(passing(TANK, PAULO, "IN"), "Test the air at “bottom”").await;
    let job = shift.job(TANK).await;
    assert_eq!((job.signal, job.entry_bars.len()), (Signal::GoOn, 1));
    shift.does(retest("bottom", 0)).await;
    shift.does(passing(TANK, PAULO, "IN")).await;
}

#[tokio::test(start_paused = true)]
async fn an_exit_that_arrives_late_never_cancels_a_later_entry() {
    let shift = Shift::at_the_tank().await;
    shift.wait(10).await;
    shift.does(passing(TANK, PAULO, "IN")).await;
    let out =
        |minutes_ago| with(passing(TANK, PAULO, "OUT"), json!({ "at": shift.minutes_ago(minutes_ago) }));
    assert!(shift.does(out(5)).await.remark.unwrap().contains("is still inside"));
    assert_eq!(shift.inside(TANK).await, [PAULO]);
    // A phone whose clock is ahead can still let someone out.
    shift.does(out(-90)).await;
    assert_eq!(shift.inside(TANK).await, [""; 0]);
    shift.refresh(TANK).await;
    shift.does(passing(TANK, PAULO, "IN")).await;
}

#[tokio::test(start_paused = true)]
async fn someone_found_inside_stops_the_work_even_if_they_are_out_before_anyone_looks() {
    let shift = Shift::at_the_tank().await;
    let found = json!({ "type": "entry.record", "permitId": TANK, "name": "A rescuer", "direction": "IN", "found": true });
    assert_eq!(shift.does(found.clone()).await.stopped, [TANK]);
    shift.does(found.clone()).await;
    assert_eq!(shift.inside(TANK).await, ["A rescuer"; 2]);
    shift.does(passing(TANK, "A rescuer", "OUT")).await;
    assert_eq!(shift.what_blocks(TANK).await, ["entry.empty"]);
    shift.does(passing(TANK, "a rescuer", "OUT")).await;
    shift.release(TANK).await;
    shift.does(accept(TANK)).await;

    shift.wait(1).await;
    tokio::join!(shift.does(found), shift.does(passing(TANK, "A rescuer", "OUT")));
    assert_eq!(shift.status(TANK).await, Suspended);
}

#[tokio::test(start_paused = true)]
async fn a_late_retest_bars_entry_to_an_empty_space_and_suspends_one_with_someone_inside() {
    let shift = Shift::at_the_tank().await;
    shift.start(NEXT_TANK).await;
    shift.does(passing(TANK, PAULO, "IN")).await;
    let due = (shift.job(TANK).await.retest_at.unwrap() - shift.minutes_ago(0)).num_minutes() as u64;
    shift.wait(due + 14).await;
    assert_eq!(shift.status(TANK).await, Accepted);
    shift.cannot(passing(TANK, INES, "IN"), "top").await;
    shift.wait(2).await;
    assert_eq!([shift.status(TANK).await, shift.status(NEXT_TANK).await], [Suspended, Accepted]);
    let job = shift.job(TANK).await;
    assert!(
        job.signal == Signal::Stop && job.reasons.concat().contains("15 minutes late"),
        "{:?}",
        job.reasons
    );
    let alerts = shift.site.watch(Language::English).await.unwrap();
    assert!(
        alerts.iter().any(|it| it.permit_id == TANK && it.message.contains("Paulo D'Ávila")),
        "{alerts:?}"
    );

    // A later emergency is not hidden behind it.
    shift.wait(1).await;
    shift.does(with(passing("WP-1001", "A painter", "IN"), json!({ "found": true }))).await;
    assert_eq!(shift.site.watch(Language::English).await.unwrap()[0].permit_id, "WP-1001");

    shift.cannot(passing(NEXT_TANK, INES, "IN"), "top").await;
    shift.refresh(NEXT_TANK).await;
    shift.does(passing(NEXT_TANK, INES, "IN")).await;
}

#[tokio::test(start_paused = true)]
async fn the_end_of_the_permit_suspends_it_only_with_someone_inside() {
    let mut site = two_tanks();
    for permit in [TANK, NEXT_TANK] {
        site["permits"][permit]["endsAt"] = json!("2026-09-10T08:20:00-03:00");
    }
    let shift = Shift::on(site, 0).await;
    shift.start(TANK).await;
    shift.start(NEXT_TANK).await;
    shift.does(passing(TANK, PAULO, "IN")).await;
    shift.wait(19).await;
    assert_eq!(shift.status(TANK).await, Accepted);
    shift.wait(2).await;
    assert_eq!([shift.status(TANK).await, shift.status(NEXT_TANK).await], [Suspended, Accepted]);
    shift.cannot(passing(NEXT_TANK, INES, "IN"), "ended").await;
}

#[tokio::test(start_paused = true)]
async fn only_an_exit_takes_someone_off_the_muster() {
    let shift = Shift::at_the_tank().await;
    shift.does(passing(TANK, PAULO, "IN")).await;
    let still = "Still inside under WP-1002: Paulo D'Ávila";
    shift.cannot(hand_back(TANK), still).await;
    shift.cannot(lock(TANK, PAULO, false), "is inside").await;
    shift.does(stop(TANK)).await;
    let crew = shift.job(TANK).await.permit.crew.unwrap();
    let without = |id: &str| json!({ "crew": Vec::from_iter(crew.iter().filter(|it| it.employee_id.as_deref() != Some(id))) });
    for fields in [without(PAULO), without("EMP-102"), json!({ "gasPoints": ["top"] })] {
        shift.cannot(shift.edit(TANK, fields).await, still).await;
    }
    shift.cannot(hand_back(TANK), still).await;
    shift.does(shift.edit(TANK, without(INES)).await).await;

    // The attendant stays committed while the permit is suspended.
    let borrowed = json!([
        { "employeeId": INES, "role": "WORKER" },
        { "employeeId": "EMP-102", "role": "ATTENDANT" },
        { "employeeId": "EMP-101", "role": "SUPERVISOR" },
    ]);
    shift.does(shift.edit(NEXT_TANK, json!({ "crew": borrowed })).await).await;
    assert_eq!(shift.what_blocks(NEXT_TANK).await, ["crew.free"]);
    shift.does(passing(TANK, PAULO, "OUT")).await;
    shift.release(NEXT_TANK).await;
    shift.does(hand_back(TANK)).await;
    shift.does(close(TANK)).await;

    let stranger = |permit| with(passing(permit, "A stranger", "IN"), json!({ "found": true }));
    shift.does(stranger("WP-1001")).await;
    let cancel = json!({ "type": "workPermit.cancel", "id": "WP-1001", "reason": "Not needed" });
    shift.cannot(cancel, "Still inside").await;
    shift.does(passing("WP-1001", "A stranger", "OUT")).await;
    shift.does(stranger(TANK)).await;
    let muster = shift.site.reads(&shift.caller("ana")).await.unwrap().muster().await.unwrap();
    let inside =
        muster.jobs.iter().flat_map(|job| job.inside.iter().map(|it| (&*job.permit_id, &*it.employee_id)));
    assert_eq!(Vec::from_iter(inside), [(TANK, "A stranger")]);
    assert_eq!(shift.job(TANK).await.signal, Signal::Stop);
}
