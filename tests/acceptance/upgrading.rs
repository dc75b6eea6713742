//! A site of format 1 meets this version.

use std::fs;

use aval_test_support::{fixture, load};
use serde_json::{Value, json};

use crate::support::Installation;
use crate::support::desk::{Desk, change, gas_test, hours_from_now, says};

/// What Aval has proposed.
fn offer(aval: &Installation) -> Value {
    let all = aval.by("bruno", &["bundle", "list"]).lines();
    assert_eq!(json!([all[0]["proposedBy"], all[0]["stage"]]), json!(["Aval", "EVALUATING"]));
    aval.by("bruno", &["bundle", "show", all[0]["hash"].as_str().unwrap()]).exited(0)
}

fn activate(aval: &Installation, offer: &Value) -> Value {
    let hash = offer["hash"].as_str().unwrap();
    aval.by("bruno", &["bundle", "certify", hash, "security,evaluation,production"]).exited(0);
    aval.by("bruno", &["bundle", "activate", hash]).exited(0)
}

/// A sound electrical permit for today, whenever the site was made.
async fn electrical(desk: &Desk, crew: &[&str]) -> String {
    let day = chrono::Utc::now().date_naive() - chrono::TimeDelta::days(1);
    for person in ["EMP-107", "EMP-205"] {
        desk.change("exam.save", json!({ "exam": { "employeeId": person, "date": day, "result": "FIT" } }))
            .await;
        let course = json!({ "employeeId": person, "course": "NR-10", "completedOn": day, "hours": 40, "kind": "INITIAL" });
        desk.change("training.save", json!({ "training": course })).await;
    }
    let permit = json!({
        "title": "Panel", "status": "REQUESTED", "work": ["ELECTRICAL"], "areaId": "A-STACK", "isolationPoints": ["Q-9"],
        "assetIds": ["Q-9"],
        "startsAt": hours_from_now(0), "endsAt": hours_from_now(2), "requestedBy": "EMP-003",
        "crew": crew.iter().map(|id| json!({ "employeeId": id, "role": "WORKER" })).collect::<Vec<_>>(),
    });
    let id = desk.change("workPermit.save", json!({ "permit": permit })).await;
    let lock = json!({ "permitId": id, "point": "Q-9", "state": "VERIFIED", "appliedBy": "EMP-107", "verifiedBy": "EMP-101" });
    desk.change("isolation.save", json!({ "isolation": lock })).await;
    let analysis = json!({ "permitId": id, "residualRisk": "LOW", "hazards": [{ "hazard": "Shock", "control": "A lock" }] });
    desk.change("riskAnalysis.save", json!({ "analysis": analysis })).await;
    desk.approve_analysis(&id).await;
    id
}

/// What the upgrade asks of a site for such a permit: its equipment on file and confirmed, and its checklist.
async fn caught_up(desk: &Desk, id: String) -> String {
    let asset = json!({ "id": "Q-9", "name": "Panel", "areaId": "A-STACK", "confinedSpace": false, "isolationPoints": ["Q-9"] });
    if desk.try_to(change("asset.save", json!({ "asset": asset, "new": true }))).await["code"].is_null() {
        let was = crate::plant::thing(desk, "assets", "Q-9").await;
        desk.beside("bruno").await.change("asset.confirm", json!({ "id": "Q-9", "was": was })).await;
    }
    desk.answer_checklist(&id).await;
    id
}

/// The rules of format 1 know no detector.
fn old_gas_test(reading: Value) -> Value {
    let mut test = gas_test("WP-1002", "top", reading);
    test["test"].as_object_mut().unwrap().remove("detectorId");
    test
}

#[tokio::test]
async fn an_old_site_releases_nothing_until_one_approver_activates_what_aval_proposes() {
    let aval = Installation::of_format("1");
    let desk = Desk::of(&aval, "ana").await;
    let permit = electrical(&desk, &["EMP-107"]).await;
    let blocked = desk.check(&permit).await;
    assert_eq!(json!([blocked["state"], blocked["reason"]]), json!(["BLOCKED", "OUTDATED_BUNDLE"]));
    says(&blocked["summary"], "An approver activates the new ones");

    let offered = offer(&aval);
    assert_eq!(desk.inbox().await["upgrade"]["bundle"], offered["hash"]);
    assert_eq!(offered["hash"], aval_test_support::SHIPPED.hash.to_string());
    activate(&aval, &offered);
    assert_eq!(desk.inbox().await["upgrade"], Value::Null);
    assert_eq!(desk.check(&permit).await["findings"][0]["rule"], "checklist.complete");
    desk.release(&caught_up(&desk, permit).await).await;

    says(
        aval.by("bruno", &["bundle", "rollback", "--reason", "As it was"]).failed(2, "INVALID_INPUT"),
        "format 1",
    );
    let old = fixture("formats/1/bundle");
    says(
        aval.by("edu", &["bundle", "propose", &old, "--reason", "As it was"]).failed(2, "INVALID_INPUT"),
        "format 1",
    );
    crate::lifecycle::assert_provable(&aval);
}

#[tokio::test]
async fn permits_in_force_are_watched_meanwhile_and_one_that_lacks_a_new_record_is_only_alerted() {
    let aval = Installation::of_format("1/tutorial");
    let desk = Desk::of(&aval, "ana").await;
    let offered = offer(&aval);
    says(&desk.file("WP-1005").await["alerts"], "names no hazard");
    says(&desk.file("WP-1005").await["alerts"], "There is no gas test");
    // Hot work at 5% of the LEL was allowed.
    let would_stop: Vec<_> =
        offered["wouldStop"].as_array().unwrap().iter().map(|it| &it["permitId"]).collect();
    assert_eq!(json!([would_stop, desk.permit("WP-1003").await["status"]]), json!([["WP-1003"], "RELEASED"]));
    assert_eq!(desk.stops("gasTest.record", old_gas_test(json!({ "co": 90 }))).await, json!(["WP-1002"]));

    assert_eq!(activate(&aval, &offered)["stopped"], json!(["WP-1003"]));
    assert_eq!(desk.permit("WP-1005").await["status"], "RELEASED");
    assert_eq!(desk.file("WP-1005").await["now"]["clear"], false);
}

#[tokio::test]
async fn retiring_the_offer_leaves_the_watch_on() {
    let aval = Installation::of_format("1/tutorial");
    let desk = Desk::of(&aval, "ana").await;
    let offered = offer(&aval);
    aval.by("edu", &["bundle", "retire", offered["hash"].as_str().unwrap(), "--reason", "Not now"]).exited(0);
    assert_eq!(desk.inbox().await["upgrade"], Value::Null);
    assert_eq!(desk.stops("gasTest.record", old_gas_test(json!({ "h2s": 500 }))).await, json!(["WP-1002"]));
    drop(desk);
    assert_eq!(offer(&aval)["hash"], offered["hash"]);
}

#[tokio::test]
async fn the_sites_own_rule_policy_case_and_settings_are_kept() {
    let aval = Installation::of_format("1/tutorial");
    let offered = offer(&aval);
    assert_eq!(
        offered["leftOut"],
        json!([
            "agents/risk.toml: rule › gas.toxic › applies",
            "settings.toml: confinedSpaceHours = 100 → 24"
        ])
    );
    let setting = |path: &str| {
        offered["settings"].as_array().unwrap().iter().find(|it| it["path"] == path).unwrap()["value"].clone()
    };
    assert_eq!(
        json!(["roundMinutes", "confinedSpaceHours", "gas.retestMinutes"].map(setting)),
        json!([45, 24, 60])
    );
    says(&offered["evaluation"]["cases"], "cases/not-alone.json");
    activate(&aval, &offered);

    let desk = Desk::of(&aval, "ana").await;
    let alone = desk.check(&caught_up(&desk, electrical(&desk, &["EMP-107"]).await).await).await;
    assert_eq!(alone["findings"][0]["message"], "Electrical work takes two people. Add one.");
    desk.release(&caught_up(&desk, electrical(&desk, &["EMP-107", "EMP-205"]).await).await).await;
    let folder = aval.path("exported");
    aval.run(&["bundle", "export", folder.to_str().unwrap()]).exited(0);
    let files = &load(&folder).files;
    says(&files["policy/release.cedar"], "// Lifting takes two here.");
    says(&files["policy/release.cedar"], "typedBy");
    says(&files["agents/compliance.toml"], "# A kind of work that records.schema.json does not list");
}

#[tokio::test]
async fn the_sites_own_gas_work_and_fields_are_kept_though_format_1_gave_them_no_labels() {
    let aval = Installation::of_format("1/own-fields");
    let offered = offer(&aval);
    assert_eq!(offered["leftOut"], json!(["records.schema.json: $defs › Exam › properties › result › enum"]));
    activate(&aval, &offered);

    let desk = Desk::of(&aval, "ana").await;
    let id = electrical(&desk, &["EMP-107"]).await;
    let mut permit = desk.permit(&id).await;
    (permit["work"], permit["depth"]) = (json!(["ELECTRICAL", "EXCAVATION"]), json!(1));
    desk.change("workPermit.save", json!({ "permit": permit })).await;
    desk.approve_analysis(&id).await;
    assert_eq!(desk.release(&caught_up(&desk, id).await).await["permit"]["work"][1], "excavation");

    // As under format 1, a value that only another system can give is refused, and not dropped.
    let crew = json!([{ "employeeId": "EMP-107", "role": "WORKER", "badge": "7" }]);
    for (kind, args) in [
        ("gasTest.record", gas_test("WP-1002", "top", json!({ "benzene": 50 }))),
        ("area.save", json!({ "area": { "id": "A-SUB", "name": "Substation", "zone": "ZONE_1" } })),
        ("workPermit.save", json!({ "permit": { "title": "Trench", "crew": crew } })),
    ] {
        desk.cannot(kind, args, "only another system").await;
    }

    // Only another system could give the site's gas, and its own rule still judges what it gives.
    let [folder, scenario] = ["exported", "benzene.json"].map(|name| aval.path(name).display().to_string());
    aval.run(&["bundle", "export", &folder]).exited(0);
    let steps = [(1.0, "PASS"), (1.1, "FAIL")].map(|(ppm, verdict)| {
        let test = json!({
            "permitId": "WP-1005", "point": "flange", "at": "2026-09-10T07:55:00-03:00", "benzene": ppm, "testedBy": "EMP-101",
        });
        let findings = json!([{ "rule": "gas.benzene", "subject": "WP-1005", "verdict": verdict }]);
        [
            json!({ "do": "edit", "patch": { "gasTests": { "G-90": test } } }),
            json!({ "do": "check", "permit": "WP-1005", "by": "ana", "expect": { "findings": findings } }),
        ]
    });
    let played = json!({
        "about": "Benzene", "site": fixture("scenarios/site.json"), "now": "2026-09-10T08:00:00-03:00", "steps": steps.concat(),
    });
    fs::write(&scenario, played.to_string()).unwrap();
    let ran = aval.run(&["simulate", &scenario, "--bundle", &folder]);
    assert_eq!(ran.status, 0, "{}", ran.stdout);
}

#[tokio::test]
async fn work_that_needed_gas_tests_under_the_sites_own_rules_still_does() {
    let aval = Installation::of_format("1/own-work");
    activate(&aval, &offer(&aval));
    let desk = Desk::of(&aval, "ana").await;
    let id = electrical(&desk, &["EMP-107"]).await;
    for (own, state) in [("EXCAVATION", "BLOCKED"), ("PAINTING", "BLOCKED"), ("GENERAL", "WAITING_APPROVAL")]
    {
        let mut permit = desk.permit(&id).await;
        permit["work"] = json!(["ELECTRICAL", own]);
        desk.change("workPermit.save", json!({ "permit": permit })).await;
        desk.approve_analysis(&id).await;
        let view = desk.check(&caught_up(&desk, id.clone()).await).await;
        assert_eq!(view["state"], state, "{own}");
        let mut findings = view["findings"].as_array().unwrap().iter();
        assert_eq!(findings.any(|it| it["rule"] == "gas.fresh"), state == "BLOCKED", "{own}");
    }
}

#[tokio::test]
async fn where_the_merge_fails_the_shipped_bundle_is_offered_with_the_sites_settings() {
    let aval = Installation::of_format("1/unmergeable");
    let offered = offer(&aval);
    assert_eq!(
        offered["leftOut"],
        json!(["agents/risk.toml: rule › gas.inside", "agents/validator.toml: rule › gas.inside"])
    );
    says(&offered["settings"], r#""value":45"#);
    activate(&aval, &offered);
    let desk = Desk::of(&aval, "ana").await;
    desk.release(&caught_up(&desk, electrical(&desk, &["EMP-107"]).await).await).await;
}

#[tokio::test]
async fn an_analysis_that_its_author_approved_before_the_upgrade_releases_nothing() {
    let aval = Installation::of_format("1/unmergeable");
    activate(&aval, &offer(&aval));
    let desk = Desk::of(&aval, "ana").await;
    for (permit, verdict) in [("WP-1001", "FAIL"), ("WP-1004", "PASS")] {
        let view = desk.check(permit).await;
        let found = view["findings"].as_array().unwrap().iter().find(|it| it["rule"] == "risk.analysis");
        assert_eq!(found.unwrap()["verdict"], verdict, "{permit}");
    }
    aval.run(&["audit", "verify", "--deep"]).exited(0);
}

#[test]
fn an_old_bundle_still_checks_and_simulates_as_it_did() {
    let (aval, old) = (Installation::empty(), fixture("formats/1/bundle"));
    aval.run(&["bundle", "check", &old]).exited(0);
    assert_eq!(aval.run(&["simulate", &format!("{old}/cases"), "--bundle", &old]).status, 0);
    let mut site: Value = serde_json::from_slice(&fs::read(fixture("scenarios/site.json")).unwrap()).unwrap();
    json_patch::merge(&mut site, &json!({ "assets": null, "detectors": null, "checklists": null }));
    fs::write(aval.path("site.json"), site.to_string()).unwrap();
    fs::create_dir(aval.path("standing")).unwrap();
    let lethal = aval.path("standing/lethal.json").display().to_string();
    fs::copy(fixture("scenarios/standing/line-break-in-gas.json"), &lethal).unwrap();
    says(
        aval.run(&["simulate", &lethal, "--bundle", &old]).stdout,
        r#"expected \"BLOCKED\", found \"WAITING_APPROVAL\""#,
    );
}
