//! Scenarios: the production engine, gateway, policies and agents, against a site in memory and on a
//! clock that moves only when told to. Nothing here can be given a live connector.

mod expectation;
mod scenario;
mod stage;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use aval_engine::Bundle;
use serde::Serialize;

use self::scenario::Scenario;
use self::stage::Stage;
use crate::bundle_files;
use crate::protocol::{ApiError, ErrorCode, ExecutionView, Language};
use crate::text_file::files_under;

pub struct Simulator {
    bundle: Arc<Bundle>,
    language: Language,
}

#[derive(Debug, Serialize)]
pub struct Report {
    pub scenario: String,
    pub about: String,
    pub passed: bool,
    pub steps: Vec<StepReport>,
}

/// How things stood after a step.
#[derive(Debug, Serialize)]
pub struct StepReport {
    pub execution: Option<ExecutionView>,
    pub refused: Option<ErrorCode>,
    pub releases: u32,
    /// Each expectation that did not hold.
    pub failures: Vec<String>,
}

fn invalid(message: String) -> ApiError {
    ApiError { code: ErrorCode::InvalidInput, message }
}

impl Simulator {
    /// With the bundle in that folder, or the shipped one.
    pub fn new(bundle: Option<&Path>, language: Language) -> Result<Self, ApiError> {
        Ok(Self {
            bundle: bundle.map_or_else(bundle_files::shipped, bundle_files::from_folder).map_err(invalid)?,
            language,
        })
    }

    /// The file itself, or the scenarios under a folder. A site that lies among them is not one.
    pub fn find(path: &Path) -> Result<Vec<PathBuf>, ApiError> {
        if !path.is_dir() {
            return Ok(vec![path.to_owned()]);
        }
        let mut found = files_under(path, &["json"]).map_err(invalid)?;
        found.retain(|file| !scenario::is_site(file));
        if found.is_empty() {
            Err(invalid(format!("{}: there is no scenario in this folder", path.display())))
        } else {
            Ok(found)
        }
    }

    /// Blocks, on a runtime of its own: it must not be called from an async task.
    pub fn run(&self, path: &Path) -> Result<Report, ApiError> {
        let scenario = Scenario::read(path).map_err(invalid)?;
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
            Ok(Report { scenario: path.display().to_string(), about: scenario.about, passed, steps })
        })
    }
}
