//! A bundle's way into force and back. In the demo, Edu is the developer, and Ana and Bruno are approvers.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::desk::{Desk, change, gas_test, says};
use crate::support::{Installation, Ran, edited_bundle, root};

const ALL_THREE: &str = "security,evaluation,production";
/// Shorter than any of the demo's permits, and long enough for the cases'.
const SHORT_SHIFT: [&str; 2] = ["--set", "shiftHours=2"];
/// It changes no critical agent.
const REWORDING: (&str, &str, &str) = ("messages/en.toml", "\"Rescue plan\"", "\"Plan of rescue\"");

fn bundle(aval: &Installation, user: &str, args: &[&str]) -> Ran {
    aval.by(user, &[&["bundle"], args].concat())
}

fn folder(draft: &TempDir) -> [&str; 1] {
    [draft.path().to_str().unwrap()]
}

fn proposal(aval: &Installation, what: &[&str]) -> Value {
    bundle(aval, "edu", &[&["propose", "--reason", "As agreed"], what].concat()).exited(0)
}

/// Its hash.
fn propose(aval: &Installation, what: &[&str]) -> String {
    proposal(aval, what)["hash"].as_str().unwrap().to_owned()
}

/// The stage that a move leaves it at.
#[track_caller]
fn stage(aval: &Installation, user: &str, args: &[&str]) -> Value {
    bundle(aval, user, args).exited(0)["stage"].take()
}

fn approved(aval: &Installation, what: &[&str]) -> String {
    let hash = propose(aval, what);
    assert_eq!(stage(aval, "edu", &["evaluate", &hash]), "EVALUATING");
    assert_eq!(stage(aval, "bruno", &["certify", &hash, ALL_THREE]), "APPROVED");
    hash
}

/// The store verifies, and so does its pack, by the verifier that was written from the manual.
pub fn assert_provable(aval: &Installation) {
    aval.run(&["audit", "verify", "--deep"]).exited(0);
    let pack = aval.path("pack.jsonl");
    aval.by("dora", &["audit", "export", pack.to_str().unwrap()]).exited(0);
    let ran = Ran::of(aval.program("python3").arg(root().join("tests/verifier/verify_pack.py")).arg(pack));
    assert_eq!(ran.status, 0, "{ran:?}");
}

#[test]
fn activating_takes_an_evaluation_three_certifications_and_another_person() {
    let aval = Installation::demo();
    aval.by("edu", &["user", "roles", "ana", "officer,approver,developer"]).exited(0);
    bundle(&aval, "bruno", &["propose", "--set", "shiftHours=2", "--reason", "No"])
        .failed(1, "NOT_PERMITTED");
    let proposed = bundle(&aval, "ana", &["propose", "--set", "shiftHours=2", "--reason", "Heat"]).exited(0);
    let hash = proposed["hash"].as_str().unwrap();
    bundle(&aval, "bruno", &["certify", hash, ALL_THREE]).failed(1, "NOT_WAITING");
    bundle(&aval, "bruno", &["activate", hash]).failed(1, "NOT_WAITING");

    assert_eq!(stage(&aval, "ana", &["evaluate", hash]), "EVALUATING");
    bundle(&aval, "ana", &["certify", hash, "security"]).failed(1, "SEGREGATION_OF_DUTIES");
    assert_eq!(stage(&aval, "edu", &["certify", hash, "security,evaluation"]), "EVALUATING");
    bundle(&aval, "edu", &["certify", hash, "production"]).failed(1, "NOT_PERMITTED");
    bundle(&aval, "bruno", &["activate", hash]).failed(1, "NOT_WAITING");

    assert_eq!(stage(&aval, "bruno", &["certify", hash, "production"]), "APPROVED");
    bundle(&aval, "ana", &["activate", hash]).failed(1, "SEGREGATION_OF_DUTIES");
    bundle(&aval, "edu", &["activate", hash]).failed(1, "NOT_PERMITTED");
    assert_eq!(stage(&aval, "bruno", &["activate", hash]), "ACTIVE");
    let settings = bundle(&aval, "dora", &["settings"]).lines();
    let months = settings.iter().find(|setting| setting["path"] == "courses.NR-35.months").unwrap();
    assert_eq!(months["basis"], "NR-35 35.4");
    assert_eq!(settings.iter().find(|setting| setting["path"] == "shiftHours").unwrap()["value"], 2);
}

#[test]
fn a_case_that_fails_or_a_kind_that_is_missing_fails_the_evaluation() {
    let aval = Installation::demo();
    let failed = |what: &[&str]| {
        let hash = propose(&aval, what);
        let mut file = bundle(&aval, "edu", &["evaluate", &hash]).exited(1);
        assert_eq!(file["stage"], "TESTING");
        bundle(&aval, "bruno", &["activate", &hash]).failed(1, "NOT_WAITING");
        let cases = file["evaluation"]["cases"].as_array().unwrap();
        let failing: Vec<_> =
            cases.iter().filter(|case| case["failures"] != json!([])).map(|case| &case["file"]).collect();
        (json!(failing), file["evaluation"]["lacking"].take())
    };
    let lax = edited_bundle(&[("helpers.toml", "t.o2 >= settings.gas.o2Min", "t.o2 >= 18")]);
    assert_eq!(failed(&folder(&lax)), (json!(["cases/knowledge.json"]), json!([])));

    let draft = edited_bundle(&[]);
    std::fs::remove_file(draft.path().join("cases/security.json")).unwrap();
    assert_eq!(failed(&folder(&draft)), (json!([]), json!(["security"])));
}

#[test]
fn a_canary_decides_nothing_and_activating_ends_what_waits() {
    let aval = Installation::demo();
    aval.check("WP-1004");
    let hash = approved(&aval, &SHORT_SHIFT);
    assert_eq!(stage(&aval, "edu", &["canary", &hash]), "CANARY");
    let waiting = aval.by("ana", &["check", "WP-1001"]).exited(0);
    assert_eq!(waiting["state"], "WAITING_APPROVAL");
    assert_ne!(waiting["bundle"], hash);
    let file = bundle(&aval, "bruno", &["show", &hash]).exited(0);
    assert_eq!((&file["canary"]["compared"], &file["canary"]["nowBlocked"]), (&json!(1), &json!(1)));
    assert_eq!(file["examples"][0]["executionId"], waiting["executionId"]);
    assert_eq!(file["examples"][0]["after"]["findings"][0]["rule"], "permit.window");

    assert_eq!(stage(&aval, "bruno", &["activate", &hash]), "ACTIVE");
    let id = waiting["executionId"].as_str().unwrap();
    aval.by("ana", &["approve", id]).failed(1, "NOT_WAITING");
    assert_eq!(aval.by("ana", &["show", id]).lines()[0]["reason"], "BUNDLE_REPLACED");
    let later = aval.by("ana", &["check", "WP-1004"]).exited(1);
    assert_eq!((&later["decision"], &later["bundle"]), (&json!("BLOCKED"), &json!(hash)));
    assert_provable(&aval);
}

#[test]
fn rolling_back_is_one_step_and_ends_what_waits_under_the_bundle_taken_back() {
    let (aval, draft) = (Installation::demo(), edited_bundle(&[REWORDING]));
    let hash = propose(&aval, &folder(&draft));
    assert_eq!(stage(&aval, "edu", &["evaluate", &hash]), "APPROVED");
    assert_eq!(stage(&aval, "bruno", &["activate", &hash]), "ACTIVE");
    let waiting = aval.check("WP-1001");

    // Here the shipped bundle is the earlier one, which as a draft could not be gone back to.
    bundle(&aval, "edu", &["propose", "--shipped", "--reason", "Again"]).failed(2, "INVALID_INPUT");
    bundle(&aval, "edu", &["rollback", "--reason", "Unclear"]).failed(1, "NOT_PERMITTED");
    let back = bundle(&aval, "bruno", &["rollback", "--reason", "Unclear"]).exited(0);
    let ended = aval.by("ana", &["show", &waiting]).lines().remove(0);
    assert_eq!((&ended["state"], &ended["reason"]), (&json!("EXPIRED"), &json!("BUNDLE_WITHDRAWN")));

    assert_eq!(aval.by("ana", &["check", "WP-1001"]).exited(0)["bundle"], back["hash"]);
    assert_ne!(back["hash"], hash);
    bundle(&aval, "bruno", &["activate", &hash]).failed(1, "NOT_WAITING");
    says(aval.by("dora", &["activity"]).stdout, "rolled back");
    assert_provable(&aval);
}

#[test]
fn an_approval_lapses_with_its_certifier_or_with_the_bundle_that_it_was_judged_against() {
    let (aval, draft) = (Installation::demo(), edited_bundle(&[REWORDING]));
    let (stale, other) = (approved(&aval, &SHORT_SHIFT), propose(&aval, &folder(&draft)));
    aval.by("edu", &["user", "roles", "bruno", "officer"]).exited(0);
    says(bundle(&aval, "ana", &["activate", &stale]).failed(2, "INVALID_INPUT"), "bruno");

    assert_eq!(stage(&aval, "edu", &["evaluate", &other]), "APPROVED");
    assert_eq!(stage(&aval, "ana", &["activate", &other]), "ACTIVE");
    bundle(&aval, "ana", &["activate", &stale]).failed(1, "NOT_WAITING");
    let file = bundle(&aval, "ana", &["show", &stale]).exited(0);
    assert_eq!(
        json!([file["stage"], file["evaluation"], file["certifications"]]),
        json!(["DRAFT", null, []])
    );
}

#[test]
fn no_figure_can_be_proposed_past_its_bound() {
    let aval = Installation::demo();
    let refused = |what: &[&str]| {
        bundle(&aval, "edu", &[&["propose", "--reason", "Why not"], what].concat()).failed(2, "INVALID_INPUT")
    };
    for (setting, bound) in [
        ("confinedSpaceHours=100", "24"),
        ("shiftHours=1000", "16"),
        ("shiftHours=0", "1"),
        ("gas.o2Min=18", "19.5"),
        ("gas.h2sMax=100", "8"),
        ("courses.NR-33.months=13", "12"),
        ("courses.NR-35.hours=4", "8"),
        ("courses.NR-35.inPersonForAllFrom=2030-01-01", "2027-07-16"),
    ] {
        says(refused(&["--set", setting]), &format!("allowed is {bound}."));
    }
    let own_bounds = edited_bundle(&[
        ("settings.toml", "confinedSpaceHours = 24", "confinedSpaceHours = 100"),
        ("settings.schema.json", "\"minimum\": 1, \"maximum\": 24,", "\"minimum\": 1,"),
    ]);
    says(refused(&folder(&own_bounds)), "allowed is 24.");
    propose(&aval, &["--set", "confinedSpaceHours=16", "--set", "gas.h2sMax=5"]);
}

#[test]
fn activating_lists_the_permits_that_it_would_stop_and_then_stops_them() {
    let aval = Installation::demo();
    aval.by("ana", &["approve", &aval.check("WP-1004")]).exited(0);
    let hash = approved(&aval, &SHORT_SHIFT);
    let listed = |user| bundle(&aval, user, &["show", &hash]).exited(0)["wouldStop"].take();
    says(&listed("bruno")[0]["why"], "more than one shift of 2 hours");
    assert_eq!(listed("edu"), json!([{ "permitId": "WP-1004", "title": null, "why": null }]));
    let activated = bundle(&aval, "bruno", &["activate", &hash]);
    says(&activated.stderr, "suspends WP-1004");
    assert_eq!(activated.exited(0)["stopped"], json!(["WP-1004"]));
}

#[tokio::test]
async fn an_officer_whom_the_sites_policy_keeps_from_reading_gets_the_verdict_without_the_evidence() {
    let aval = Installation::demo();
    let blind = r#"forbid (principal, action == Action::"read", resource)
        when { principal has employeeId && principal.employeeId == "EMP-3" };
        // `audit` is"#;
    let hash = approved(&aval, &folder(&edited_bundle(&[("policy/roles.cedar", "// `audit` is", blind)])));
    stage(&aval, "bruno", &["activate", &hash]);
    let ana = Desk::of(&aval, "ana").await;
    let carla = ana.beside("carla").await;
    ana.release("WP-1002").await;
    ana.change("gasTest.record", gas_test("WP-1002", "top", json!({ "o2": 20.1 }))).await;

    let accept = json!({ "id": "WP-1002", "by": "EMP-101" });
    ana.cannot("workPermit.accept", accept.clone(), "20.1%").await;
    let refused = carla.try_to(change("workPermit.accept", accept.clone())).await;
    says(&refused, "cannot be accepted");
    assert!(!refused.to_string().contains("20.1"), "{refused}");
    ana.change("gasTest.record", gas_test("WP-1002", "top", json!({}))).await;
    carla.change("workPermit.accept", accept).await;
}

#[test]
fn a_developer_is_not_told_which_permits_a_rule_would_stop_on_grounds_of_health() {
    let (aval, day) = (Installation::demo(), crate::support::health::day);
    aval.edit_person("EMP-107", &json!({ "absences": [{ "from": day(29), "to": day(20), "sick": true }] }));
    aval.by("bruno", &["approve", &aval.check("WP-1004")]).exited(0);
    let active = "employee == null || employee.status == 'ACTIVE'";
    let probe = format!("({active}) && (employee == null || employee.absences.all(a, daysAway(a) < 6))");
    let probing = edited_bundle(&[("agents/employee.toml", active, &probe)]);
    let hash = approved(&aval, &folder(&probing));
    let listed =
        |user| bundle(&aval, user, &["show", &hash]).exited(0)["wouldStop"].as_array().unwrap().len();
    assert_eq!(["bruno", "edu"].map(listed), [1, 0]);
}
