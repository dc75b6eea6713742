//! Scenarios: the production engine, gateway, policies and agents, against a site in memory and on a
//! clock that moves only when told to. Nothing here can be given a live connector.

mod expectation;
mod scenario;
mod stage;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use aval_engine::Bundle;
use aval_engine::bundle::Role;
use aval_protocol::{ApiError, ErrorCode, Gap, Language, Report, ScenarioFiles, Suite, Verdict};
use aval_runtime::audit::Progress;

pub(crate) use self::scenario::schema as scenario_schema;
pub use self::scenario::{Reader, is_site};
use self::scenario::{Scenario, invalid};
use self::stage::Stage;
pub(crate) use self::stage::{SEED, credentials, stand_in};
use crate::problem::Outcome;
use crate::words::speech;

/// Where a bundle keeps the scenarios that it is evaluated by.
pub(crate) const CASES: &str = "cases/";

pub struct Simulator {
    bundle: Arc<Bundle>,
    language: Language,
}

impl Simulator {
    pub fn new(bundle: Arc<Bundle>, language: Language) -> Self {
        Self { bundle, language }
    }

    /// Runs the given scenarios, or with none the bundle's own cases. It blocks, as `play` does.
    pub(crate) fn run_all(&self, given: &ScenarioFiles, meter: &Progress) -> Outcome<Suite> {
        let cases = self.bundle.files.iter().filter(|(file, _)| given.is_empty() && file.starts_with(CASES));
        let files: Vec<_> = given
            .iter()
            .chain(cases)
            .map(|(file, text)| (Path::new(file), text.trim_start_matches('\u{feff}')))
            .collect();
        let read = |path: &Path| {
            let found = files.iter().find(|(own, _)| plain(own) == plain(path));
            found
                .map(|(_, text)| (*text).to_owned())
                .ok_or(format!("{}: it is not among the files", path.display()))
        };
        let mut suite = Suite::default();
        meter.plan(files.len() as u64);
        for (path, text) in &files {
            match (!scenario::is_site(text)).then(|| self.play(path, &read)) {
                Some(Ok(report)) => suite.reports.push(report),
                Some(Err(error)) => suite.problems.push(error.message),
                None => {}
            }
            meter.advance(1)?;
        }
        Ok(Suite { gaps: self.gaps(&suite.reports), ..suite })
    }

    /// Blocks, on a runtime of its own: it must not be called from an async task.
    pub fn play(&self, path: &Path, read: Reader<'_>) -> Result<Report, ApiError> {
        let scenario = Scenario::read(path, read, &self.bundle.description).map_err(invalid)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build();
        let runtime = runtime.map_err(|error| ApiError::new(ErrorCode::Internal, error))?;
        let placed = |place: String| {
            move |error: ApiError| ApiError {
                message: format!("{}: {place}: {error}", path.display()),
                ..error
            }
        };
        runtime.block_on(async {
            let mut stage = Stage::set(&scenario, &self.bundle, self.language)
                .await
                .map_err(placed("site".to_owned()))?;
            let mut steps = Vec::new();
            for (index, step) in scenario.steps.iter().enumerate() {
                steps.push(stage.play(step).await.map_err(placed(format!("steps[{index}]")))?);
            }
            let passed = steps.iter().all(|step| step.failures.is_empty());
            Ok(Report {
                scenario: path.display().to_string(),
                about: scenario.about,
                kind: scenario.kind,
                passed,
                steps,
            })
        })
    }

    /// The rules that the reports did not see both pass and fail. Rules that no simulation can reach are left
    /// out: those of models and remote agents, and those that apply only after a release.
    pub fn gaps(&self, reports: &[Report]) -> Vec<Gap> {
        let executions = reports.iter().flat_map(|report| &report.steps).flat_map(|step| &step.execution);
        let seen: BTreeSet<_> =
            executions.flat_map(|it| &it.findings).map(|it| (it.rule.as_str(), it.verdict)).collect();
        let steps =
            self.bundle.plans.values().filter(|plan| plan.can_be_asked_for()).flat_map(|plan| &plan.steps);
        let agents = steps.filter_map(|step| Some(self.bundle.discover(&step.task).ok()?.0));
        let agents = agents.filter(|agent| !agent.is(Role::Validator) && agent.outside().is_none());
        let rules: BTreeSet<_> = agents
            .flat_map(|agent| &agent.rules)
            .filter(|rule| rule.at.include(None))
            .map(|rule| rule.id.as_str())
            .collect();
        let speech = speech(self.language, chrono_tz::UTC, Some(&self.bundle));
        let gap = |rule: &str| Gap {
            rule: rule.to_owned(),
            title: speech.word(rule),
            passed: seen.contains(&(rule, Verdict::Pass)),
            failed: seen.contains(&(rule, Verdict::Fail)),
        };
        rules.into_iter().map(gap).filter(|gap| !(gap.passed && gap.failed)).collect()
    }
}

/// The path with each `.` and `..` resolved, without looking at the file system.
fn plain(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut plain, part| {
        match part {
            std::path::Component::ParentDir => _ = plain.pop(),
            std::path::Component::CurDir => {}
            other => plain.push(other),
        }
        plain
    })
}
