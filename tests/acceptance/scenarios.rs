//! The sample scenarios, through `aval simulate`.

use aval_api::protocol::Language;
use aval_api::simulate::Simulator;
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

/// An untranslated code shows as itself, and a slot with no argument as `?`.
#[test]
fn every_sentence_of_every_scenario_is_whole_in_portuguese() {
    let simulator = Simulator::new(None, Language::Portuguese).unwrap();
    for file in Simulator::find(fixture("scenarios").as_ref()).unwrap() {
        for view in simulator.run(&file).unwrap().steps.into_iter().filter_map(|step| step.execution) {
            let findings = view.findings.into_iter().flat_map(|finding| [finding.title, finding.message]);
            for sentence in findings
                .chain(view.history.into_iter().map(|line| line.message))
                .chain([view.headline, view.summary])
            {
                let is_code = |word: &str| {
                    word.split_once('.').is_some_and(|(_, rest)| rest.starts_with(char::is_alphabetic))
                };
                let broken = sentence.contains(['?', '{'])
                    || sentence.split(' ').any(is_code)
                    || sentence.contains("avaliar a regra");
                assert!(!broken, "{}: {sentence}", file.display());
            }
        }
    }
}
