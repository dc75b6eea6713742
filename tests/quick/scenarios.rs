//! The sample scenarios.

use std::path::Path;

use aval_protocol::Language;
use aval_test_support::{files, fixture, simulator};

/// An untranslated code shows as itself, and a slot with no argument as `?`.
#[test]
fn every_scenario_passes_and_each_of_its_sentences_is_whole_in_portuguese() {
    let simulator = simulator(None, Language::Portuguese);
    let read = |path: &Path| std::fs::read_to_string(path).map_err(|error| error.to_string());
    for file in files(fixture("scenarios")).filter(|file| !file.ends_with("site.json")) {
        let report = simulator.play(&file, &read).unwrap();
        assert!(
            report.passed,
            "{}: {:#?}",
            file.display(),
            report.steps.iter().map(|step| &step.failures).collect::<Vec<_>>()
        );
        for view in report.steps.into_iter().filter_map(|step| step.execution) {
            let disagrees = view.findings.iter().any(|finding| finding.rule == "validation.agrees");
            assert!(!disagrees, "{}: the validator reads the rules another way", file.display());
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
