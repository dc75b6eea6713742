//! Reading a spreadsheet where there is no site.

use aval_register::Denial;
use aval_register::import::{Setting, preview};
use chrono_tz::Tz;

use crate::bundle_files::shipped;
use crate::problem::Problem;
use crate::protocol::{ApiError, ErrorCode, ImportReport, Language, Spreadsheet};
use crate::views::import_report;
use crate::words::speech;

/// Only the sheet itself is judged, so its people need not be on file.
pub fn preview_sheet(
    sheet: &Spreadsheet,
    every_record: bool,
    language: Language,
) -> Result<ImportReport, ApiError> {
    let bundle = shipped().map_err(|why| Problem::internal(why).told(language))?;
    let speech = speech(language, Tz::UTC, Some(&bundle));
    match preview(
        sheet.kind,
        &sheet.data.0,
        &sheet.options,
        Setting::alone(chrono::Local::now().date_naive()),
    ) {
        Ok(found) => Ok(import_report(sheet.kind, &found, every_record, &speech)),
        Err(Denial::Refused(why)) => {
            Err(ApiError { code: ErrorCode::InvalidInput, message: speech.say(&why) })
        }
        Err(Denial::Store(error)) => Err(Problem::from(error).told(language)),
    }
}
