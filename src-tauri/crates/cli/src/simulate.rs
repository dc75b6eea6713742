//! `simulate`.

use std::path::{Path, PathBuf};

use aval_api::protocol::{ApiError, Language};
use aval_api::simulate::{Report, Simulator};

use crate::output::{Output, Status};

/// A malformed scenario is reported and the others still run.
pub fn run(
    paths: &[PathBuf],
    bundle: Option<&Path>,
    language: Language,
    output: Output,
) -> Result<Status, ApiError> {
    let simulator = Simulator::new(bundle, language)?;
    let files = paths.iter().map(|path| Simulator::find(path)).collect::<Result<Vec<_>, _>>()?.concat();
    let run = |file: &PathBuf| match simulator.run(file) {
        Ok(report) => {
            output.result(&report, || lines(&report));
            Status::yes_if(report.passed)
        }
        Err(error) => output.error(&error),
    };
    let statuses: Vec<_> = files.iter().map(run).collect();
    if !output.json {
        let passed = statuses.iter().filter(|status| **status == Status::Yes).count();
        output.result(&(), || vec![format!("SIMULATION: {passed} of {} scenarios passed.", files.len())]);
    }
    Ok(statuses.into_iter().max().unwrap_or(Status::Yes))
}

fn lines(report: &Report) -> Vec<String> {
    if report.passed {
        return vec![format!("ok      {}", report.scenario)];
    }
    let steps = report.steps.iter().enumerate();
    let failures = steps.flat_map(|(index, step)| {
        step.failures.iter().map(move |failure| format!("        steps[{index}] {failure}"))
    });
    [format!("FAILED  {}", report.scenario), format!("        {}", report.about)]
        .into_iter()
        .chain(failures)
        .collect()
}
