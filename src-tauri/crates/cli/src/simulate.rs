//! `simulate`.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use aval_host::Scenarios;
use aval_protocol::{ApiError, Language, Report};
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use rayon::prelude::*;
use serde_json::json;

use crate::args::Simulate;
use crate::output::{Output, Status, fault, table, usage};
use crate::stack::STACK_BYTES;

const BETWEEN_POLLS: Duration = Duration::from_millis(250);
/// Scenarios share the cores in batches, and are reported in order as each batch ends.
const BATCH: usize = 32;

pub fn run(args: &Simulate, language: Language, output: Output) -> Result<Status, ApiError> {
    if !args.watch {
        return once(args, language, output);
    }
    loop {
        let before = stamps(args);
        once(args, language, output).unwrap_or_else(|error| output.error(&error));
        output.remark("waiting for a file to change");
        while stamps(args) == before {
            std::thread::sleep(BETWEEN_POLLS);
        }
    }
}

/// When each file that a run may read was modified: those under the given paths and the bundle, and those in
/// the two folders above each path, where a scenario's site usually is.
fn stamps(args: &Simulate) -> Vec<(PathBuf, Option<SystemTime>)> {
    let under = args.paths.iter().chain(&args.bundle).map(walkdir::WalkDir::new);
    let above = args.paths.iter().flat_map(|path| std::path::absolute(path).into_iter());
    let beside = above.flat_map(|path| {
        Vec::from_iter(
            path.ancestors().skip(1).take(2).map(|folder| walkdir::WalkDir::new(folder).max_depth(1)),
        )
    });
    let is_read = |path: &Path| {
        path.extension()
            .is_some_and(|it| ["json", "toml", "cedar", "cedarschema"].iter().any(|own| it == *own))
    };
    let files = under
        .chain(beside)
        .flat_map(|walk| walk.sort_by_file_name().follow_links(true))
        .flatten()
        .filter(|it| is_read(it.path()));
    files.map(|it| (it.path().to_owned(), it.metadata().ok().and_then(|it| it.modified().ok()))).collect()
}

/// A malformed scenario is reported and the others still run.
fn once(args: &Simulate, language: Language, output: Output) -> Result<Status, ApiError> {
    let simulator = Scenarios::new(args.bundle.as_deref(), language)?;
    let files = args.paths.iter().map(|path| Scenarios::find(path)).collect::<Result<Vec<_>, _>>()?.concat();
    let (mut reports, mut cases, mut worst) = (Vec::new(), Vec::new(), Status::Yes);
    let cores = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build().map_err(fault)?;
    let play = |batch: &[PathBuf]| -> Vec<_> { batch.par_iter().map(|file| simulator.run(file)).collect() };
    let played = files.chunks(BATCH).flat_map(|batch| cores.install(|| play(batch)));
    for (file, played) in files.iter().zip(played) {
        let (status, fault) = match played {
            Ok(report) => {
                output.result(&report, || lines(&report));
                let fault =
                    (!report.passed).then(|| (NonSuccessKind::Failure, lines(&report)[1..].join("\n")));
                reports.push(report);
                (Status::yes_if(fault.is_none()), fault)
            }
            Err(error) => (output.error(&error), Some((NonSuccessKind::Error, error.message))),
        };
        let outcome = fault.map_or(TestCaseStatus::success(), |(kind, why)| {
            let mut outcome = TestCaseStatus::non_success(kind);
            outcome.set_description(why);
            outcome
        });
        cases.push(TestCase::new(file.display().to_string(), outcome));
        worst = worst.max(status);
    }
    if args.coverage {
        let gaps = simulator.gaps(&reports);
        output.result(&json!({ "gaps": gaps }), || {
            let never = |passed, failed| {
                if passed {
                    "never failed"
                } else if failed {
                    "never passed"
                } else {
                    "never judged"
                }
            };
            let rows =
                table(gaps.iter().map(|gap| [gap.rule.clone(), never(gap.passed, gap.failed).to_owned()]));
            [vec![format!("Rules that the suite never saw both pass and fail: {}", gaps.len())], rows]
                .concat()
        });
    }
    if let Some(path) = &args.junit {
        let (mut report, mut suite) =
            (quick_junit::Report::new("aval simulate"), TestSuite::new("scenarios"));
        suite.add_test_cases(cases);
        let unwritable = |error: &dyn std::error::Error| usage(format!("{}: {error}", path.display()));
        report
            .add_test_suite(suite)
            .serialize(File::create(path).map_err(|error| unwritable(&error))?)
            .map_err(|error| unwritable(&error))?;
    }
    if !output.json {
        let passed = reports.iter().filter(|report| report.passed).count();
        output.result(&(), || vec![format!("SIMULATION: {passed} of {} scenarios passed.", files.len())]);
    }
    Ok(worst)
}

fn lines(report: &Report) -> Vec<String> {
    if report.passed {
        return vec![format!("ok      {}", report.scenario)];
    }
    let failed = report.steps.iter().enumerate().filter(|(_, step)| !step.failures.is_empty());
    let failures = failed.flat_map(|(index, step)| {
        [format!("        steps[{index}]: {}", step.step)]
            .into_iter()
            .chain(step.failures.iter().map(|failure| format!("          {failure}")))
    });
    [format!("FAILED  {}", report.scenario), format!("        {}", report.about)]
        .into_iter()
        .chain(failures)
        .collect()
}
