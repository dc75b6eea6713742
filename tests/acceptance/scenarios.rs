//! The sample scenarios, through `aval simulate`.

use serde_json::json;

use crate::support::{Installation, NOW, Ran, act, files, fixture, site, state};

#[test]
fn every_scenario_passes_and_no_private_field_reaches_a_log_or_an_output() {
    assert!(site().to_string().contains("PRIVATE-"));
    let ran =
        Ran::of(Installation::empty().command(&["simulate", &fixture("scenarios")]).env("AVAL_LOG", "trace"));
    let reports = ran.lines();
    let failed: Vec<_> =
        reports.iter().filter(|report| report["passed"] != true).map(|report| &report["scenario"]).collect();
    assert_eq!((ran.status, failed), (0, Vec::new()));
    assert_eq!(reports.len(), files(fixture("scenarios")).count() - 1);
    assert!(ran.stderr.contains("exam.search"), "the log is on");
    assert!(!ran.stdout.contains("PRIVATE-") && !ran.stderr.contains("PRIVATE-"));
}

#[test]
fn a_failed_expectation_exits_1_and_says_what_differed() {
    let aval = Installation::empty();
    let finding = json!({ "findings": [{ "rule": "exam.valid", "subject": "EMP-104", "verdict": "FAIL" }] });
    let steps =
        [act("check", "WP-1001", "ana", state("BLOCKED")), act("approve", "WP-1001", "dora", finding)];
    std::fs::write(aval.path("s.json"), json!({ "site": site(), "now": NOW, "steps": steps }).to_string())
        .unwrap();
    let ran = Ran::of(&mut aval.for_a_person(&["simulate", aval.path("s.json").to_str().unwrap()]));
    assert_eq!(ran.status, 1);
    for words in [
        "steps[0]: check WP-1001 by ana",
        r#"state: expected "BLOCKED", found "WAITING_APPROVAL""#,
        "steps[1]: approve WP-1001 by dora",
        r#"refused: expected null, found "NOT_PERMITTED""#,
        r#"found "PASS": "Fit to 02/03/2027""#,
    ] {
        assert!(ran.stdout.contains(words), "{}", ran.stdout);
    }
    assert!(!aval.path("data").exists(), "a simulation needs no store");
}
