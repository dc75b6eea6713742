//! The board, the pre-check and the People screen, none of which authorises anything.

use serde_json::{Value, json};

use crate::support::desk::{demo_desk, hours_from_now, says};

fn messages(findings: &Value) -> Vec<&str> {
    findings.as_array().unwrap().iter().map(|finding| finding["message"].as_str().unwrap()).collect()
}

#[tokio::test]
async fn a_day_is_prechecked_with_its_clashes_and_nothing_is_journaled() {
    let (aval, desk) = demo_desk().await;
    let mut tomorrow = desk.permit("WP-1002").await;
    json_patch::merge(
        &mut tomorrow,
        &json!({ "id": "PT-9", "version": null, "startsAt": hours_from_now(48), "endsAt": hours_from_now(50) }),
    );
    desk.change("workPermit.save", json!({ "permit": tomorrow })).await;
    let head = aval.run(&["audit", "verify"]).exited(0)["head"].take();

    let today = aval.by("dora", &["board", "--precheck"]).lines();
    let verdicts: Vec<_> =
        today.iter().map(|permit| permit["precheck"]["verdict"].as_str().unwrap()).collect();
    assert_eq!(verdicts, [&["PASS"; 6][..], &["FAIL", "UNKNOWN"], &["PASS"; 5]].concat());
    let clashing: Vec<_> =
        today.iter().filter(|permit| permit["clashes"] != json!([])).map(|permit| &permit["id"]).collect();
    assert_eq!(clashing, ["WP-1003", "WP-1005"]);
    assert_eq!(
        today[6]["precheck"]["crew"][0]["problems"][0]["mend"],
        json!({ "form": "training", "course": "NR-35" })
    );

    let day = (chrono::Utc::now() + chrono::TimeDelta::hours(49))
        .with_timezone(&chrono_tz::America::Sao_Paulo)
        .date_naive();
    let later = aval.by("dora", &["board", "--precheck", "--day", &day.to_string()]).exited(0);
    says(messages(&later["precheck"]["due"]).concat(), "There is no gas test");
    says(messages(&later["precheck"]["due"]).concat(), "The permit starts at");
    let problems = messages(&later["precheck"]["problems"]).concat();
    says(&problems, "no approved risk analysis");
    assert!(!problems.contains("gas") && !problems.contains("starts at"), "{problems}");

    let crew = ["EMP-104", "EMP-106", "EMP-999"].map(|id| json!({ "employeeId": id, "role": "WORKER" }));
    let tried =
        desk.ask(json!({ "type": "tryPermit", "permit": { "work": ["HEIGHT"], "areaId": "A-YARD", "crew": crew } })).await;
    let cleared: Vec<_> = tried["crew"].as_array().unwrap().iter().map(|person| &person["verdict"]).collect();
    assert_eq!(cleared, ["PASS", "FAIL", "FAIL"]);
    assert_eq!(aval.run(&["audit", "verify"]).exited(0)["head"], head);
    aval.by("edu", &["board"]).failed(1, "NOT_PERMITTED");
}

#[tokio::test]
async fn mending_a_persons_record_clears_them_and_exported_text_stays_text() {
    let (aval, desk) = demo_desk().await;
    let blocked = desk.check("WP-1007").await;
    let (person, today) =
        (blocked["findings"][0]["subject"].as_str().unwrap(), chrono::Utc::now().date_naive());
    assert_eq!(desk.standing("vitor assuncao").await[..3], ["VALID", "INVALID", "NONE"]);
    says(aval.by("dora", &["people", "--expiring"]).stdout, person);

    let certificate = |days| {
        json!({ "training": {
        "employeeId": person, "course": "nr 35", "completedOn": today - chrono::Days::new(2), "hours": 8, "kind": "REFRESHER",
        "delivery": "IN_PERSON", "validUntil": today + chrono::Days::new(days),
    } })
    };
    let first = desk.change("training.save", certificate(5)).await;
    assert_eq!(desk.standing(person).await[1], "EXPIRING");
    assert_eq!(desk.check("WP-1007").await["decision"], "READY_FOR_RELEASE");
    desk.change("training.withdraw", json!({ "id": first, "reason": "Someone else's" })).await;
    assert_eq!(desk.check("WP-1007").await["decision"], "BLOCKED");

    let hire = |id: &str, employer: &str| json!({ "new": true, "employee": { "id": id, "name": "=cmd|'/c calc'!A1", "employer": employer, "status": "ACTIVE" } });
    assert_eq!(desk.change("employee.save", hire("007", "Acme")).await, "ACME/007");
    assert_eq!(desk.change("employee.save", hire("007", "Beta")).await, "BETA/007");
    desk.cannot("employee.save", hire("7", "ACME"), "already that of").await;
    let table = String::from_utf8(desk.export(json!({ "type": "people", "format": "csv" })).await).unwrap();
    says(&table, "\"ACME/007\",\"'=cmd|");
    says(
        String::from_utf8(desk.export(json!({ "type": "board", "format": "csv" })).await).unwrap(),
        "WP-1005 is planned nearby",
    );
}
