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
use aval_runtime::audit::Progress;

use self::scenario::Scenario;
pub(crate) use self::scenario::schema as scenario_schema;
use self::stage::Stage;
pub(crate) use self::stage::{SEED, credentials, stand_in};
use crate::bundle_files;
use crate::problem::Outcome;
use crate::protocol::{ApiError, ErrorCode, Gap, Language, ScenarioFiles, Suite, Verdict};
pub use crate::protocol::{Report, StepReport};
use crate::text_file::{files_under, read_text};
use crate::words::speech;

/// Where a bundle keeps the scenarios that it is evaluated by.
pub(crate) const CASES: &str = "cases/";

pub struct Simulator {
    bundle: Arc<Bundle>,
    language: Language,
}

/// The text at a path. The error names it.
type Reader<'a> = &'a dyn Fn(&Path) -> Result<String, String>;

fn invalid(message: String) -> ApiError {
    ApiError { code: ErrorCode::InvalidInput, message }
}

impl Simulator {
    /// With the bundle in that folder, or the shipped one.
    pub fn new(bundle: Option<&Path>, language: Language) -> Result<Self, ApiError> {
        Ok(Self::of(
            bundle.map_or_else(bundle_files::shipped, bundle_files::from_folder).map_err(invalid)?,
            language,
        ))
    }

    pub(crate) fn of(bundle: Arc<Bundle>, language: Language) -> Self {
        Self { bundle, language }
    }

    /// The file itself, or the scenarios under a folder. A site that lies among them is not one.
    pub fn find(path: &Path) -> Result<Vec<PathBuf>, ApiError> {
        if !path.is_dir() {
            return Ok(vec![path.to_owned()]);
        }
        let mut found = files_under(path, &["json"]).map_err(invalid)?;
        found.retain(|file| !read_text(file).is_ok_and(|text| scenario::is_site(&text)));
        if found.is_empty() {
            Err(invalid(format!("{}: there is no scenario in this folder", path.display())))
        } else {
            Ok(found)
        }
    }

    /// Blocks, on a runtime of its own: it must not be called from an async task.
    pub fn run(&self, path: &Path) -> Result<Report, ApiError> {
        self.play(path, &read_text)
    }

    /// With no files, the bundle's own cases. It reads no disk, and blocks as `run` does.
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

    fn play(&self, path: &Path, read: Reader<'_>) -> Result<Report, ApiError> {
        let scenario = Scenario::read(path, read).map_err(invalid)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build();
        let runtime =
            runtime.map_err(|error| ApiError { code: ErrorCode::Internal, message: error.to_string() })?;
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

    /// Of the rules that a simulation can reach. It has no model and no remote agent, and does not keep watch.
    pub fn gaps(&self, reports: &[Report]) -> Vec<Gap> {
        let executions = reports.iter().flat_map(|report| &report.steps).flat_map(|step| &step.execution);
        let seen: BTreeSet<_> =
            executions.flat_map(|it| &it.findings).map(|it| (it.rule.as_str(), it.verdict)).collect();
        let steps =
            self.bundle.plans.values().filter(|plan| plan.can_be_asked_for()).flat_map(|plan| &plan.steps);
        let agents = steps.filter_map(|step| Some(self.bundle.discover(&step.task).ok()?.0));
        let agents = agents.filter(|agent| !agent.is(Role::Validator) && agent.outside().is_none());
        let rules: BTreeSet<_> = agents.flat_map(|agent| &agent.rules).map(|rule| rule.id.as_str()).collect();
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

/// With each `..` taken out, by its text alone.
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
