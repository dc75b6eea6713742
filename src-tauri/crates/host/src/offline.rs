//! What the command line does with files alone, with no site and no sign-in.

use std::path::{Path, PathBuf};

use aval_app::simulator::{Simulator, is_site};
use aval_app::{bundles, speech};
use aval_protocol::{ApiError, BundleFiles, ErrorCode, Gap, ImportReport, Language, Report, Spreadsheet};
use chrono_tz::Tz;

use crate::bundle_folder::{load, load_shipped};
use crate::text_file::{files_under, read_text};

/// Plays scenarios that are files.
pub struct Scenarios(Simulator);

fn invalid(message: String) -> ApiError {
    ApiError::new(ErrorCode::InvalidInput, message)
}

impl Scenarios {
    /// Uses the bundle in that folder, or with none the shipped one.
    pub fn new(bundle: Option<&Path>, language: Language) -> Result<Self, ApiError> {
        Ok(Self(Simulator::new(bundle.map_or_else(load_shipped, load).map_err(invalid)?, language)))
    }

    /// The file itself, or the scenarios under a folder.
    pub fn find(path: &Path) -> Result<Vec<PathBuf>, ApiError> {
        if !path.is_dir() {
            return Ok(vec![path.to_owned()]);
        }
        let mut found = files_under(path, &["json"]).map_err(invalid)?;
        found.retain(|file| !read_text(file).is_ok_and(|text| is_site(&text)));
        if found.is_empty() {
            Err(invalid(format!("{}: there is no scenario in this folder", path.display())))
        } else {
            Ok(found)
        }
    }

    /// Blocks, on a runtime of its own: it must not be called from an async task.
    pub fn run(&self, path: &Path) -> Result<Report, ApiError> {
        self.0.play(path, &read_text)
    }

    pub fn gaps(&self, reports: &[Report]) -> Vec<Gap> {
        self.0.gaps(reports)
    }
}

/// By that bundle, or with none by the shipped one.
pub fn preview_sheet(
    sheet: &Spreadsheet,
    bundle: Option<BundleFiles>,
    every_record: bool,
    language: Language,
) -> Result<ImportReport, ApiError> {
    let bundle =
        bundle.map_or_else(load_shipped, |own| bundles::load(Path::new(""), &own.files)).map_err(invalid)?;
    let (speech, today) = (speech(language, Tz::UTC, Some(&bundle)), chrono::Local::now().date_naive());
    aval_app::preview_sheet(sheet, every_record, (chrono::Utc::now(), today), &bundle, &speech)
        .map_err(|problem| problem.told(&speech))
}
