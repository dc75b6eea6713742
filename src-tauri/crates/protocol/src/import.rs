//! Reading spreadsheets into the register.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::{Bytes, Choice, FieldChange, FilePart, TableFormat};

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Spreadsheet {
    /// `employees`, `areas`, or the plural of a plain kind of record.
    pub kind: String,
    pub name: String,
    /// Base64 of a file of up to 50 MB: CSV, XLSX, XLS, ODS, an HTML table, Excel 2003 XML, or eSocial's S-2220.
    pub data: Bytes,
    pub options: ImportOptions,
}

/// What an import would do, or has done.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ImportReport {
    /// What cannot be read without a guess. Until the options settle it, there are no rows.
    pub question: Option<ImportQuestion>,
    /// Of a workbook: all of them, and the one that was read.
    pub sheets: Vec<String>,
    pub sheet: Option<String>,
    pub columns: Vec<ImportColumn>,
    /// What a column can be said to hold.
    pub fields: Vec<Choice>,
    /// Some column has only a course for its header, so `dates` matters. This is what it was taken to be.
    pub bare_courses: bool,
    pub dates: Option<DatesHeld>,
    /// An earlier import's corrections were used.
    pub remembered: bool,
    pub courses: Vec<ImportCourse>,
    /// The courses that the rules know.
    pub known_courses: Vec<Choice>,
    /// Each wording that Aval does not know by itself, the commonest first.
    pub values: Vec<ImportValue>,
    /// Each name that only a person can match to someone on file, in the sheet's order.
    pub names: Vec<ImportName>,
    pub added: usize,
    pub updated: usize,
    pub unchanged: usize,
    /// The permits in force that the watch suspended because of it.
    pub stopped: Vec<String>,
    /// The first 200: corrections, then additions.
    pub changes: Vec<ImportChange>,
    /// Every row that is left out.
    pub problems: Vec<ImportProblem>,
    /// Those rows as a sheet, if the options ask for one.
    pub left_out: Option<FilePart>,
    /// What was assumed, and whose standing becomes unknown or known again, as sentences.
    pub remarks: Vec<String>,
    /// Only with `everyRecord`.
    pub records: Vec<Value>,
    /// To `apply` exactly this.
    pub fingerprint: String,
    /// Once applied, unless it changed nothing.
    pub import_id: Option<String>,
}

impl ImportReport {
    /// In place of a fingerprint: import whatever the preview finds.
    pub const UNSEEN: &str = "*";
}

impl Spreadsheet {
    pub const MOST_MEGABYTES: usize = 50;
    pub const MOST_BYTES: usize = Self::MOST_MEGABYTES * 1_000_000;
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct ImportQuestion {
    /// The option that can settle it: `sheet`, `columns`, `dates` or `values`.
    pub option: String,
    pub message: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct ImportColumn {
    pub letter: String,
    pub header: String,
    /// Null if it is dropped.
    pub field: Option<String>,
    /// Nothing is read until the options name this column, if only to drop it.
    pub doubtful: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ImportCourse {
    /// Each way in which the sheet writes it.
    pub written: Vec<String>,
    pub course: String,
    /// Some rule asks for it.
    pub known: bool,
    pub rows: usize,
    /// What some of its rows lack, and could be attested: of `hours`, `kind`, `delivery` and `months`.
    pub lacks: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct ImportValue {
    pub field: String,
    /// Its column's header.
    pub column: String,
    pub written: String,
    pub rows: usize,
    /// What it can be said to mean.
    pub choices: Vec<Choice>,
    /// What it has been said to mean, now or in an earlier import.
    pub value: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct ImportName {
    /// What `people` answers it by: the name, or the row's number where one name may be two people.
    pub key: String,
    pub written: String,
    /// The first of its rows, and how many it has.
    pub row: usize,
    pub rows: usize,
    /// Whom it may mean, the likeliest first.
    pub matches: Vec<Choice>,
    /// The first match, and nobody else, has this very name.
    pub exact: bool,
    /// Who it has been said to be, now or in an earlier import.
    pub person: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct ImportChange {
    pub row: usize,
    /// Whose record it is, and of a certificate its course.
    pub title: String,
    pub new: bool,
    pub fields: Vec<FieldChange>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct ImportProblem {
    /// As the spreadsheet shows it.
    pub row: usize,
    /// Its header.
    pub column: String,
    pub message: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PastImport {
    pub id: String,
    pub kind: String,
    pub name: String,
    pub at: DateTime<Utc>,
    /// Names.
    pub by: String,
    pub undone_by: Option<String>,
    pub added: usize,
    pub updated: usize,
    pub left_out: usize,
}

/// `columns`, `courses` and `dates` are remembered for the next sheet with the same headers, and `values` and `people`
/// for any sheet.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ImportOptions {
    /// Of a workbook.
    pub sheet: Option<String>,
    /// What a column with only a course for its header holds.
    pub dates: Option<DatesHeld>,
    /// Whose people these are, where the sheet does not say. By default, the site's own.
    pub employer: Option<String>,
    /// By column's letter: one of the preview's `fields`, or an empty text to drop it.
    pub columns: Option<BTreeMap<String, String>>,
    /// By a course as the sheet writes it: the course that it is.
    pub courses: Option<BTreeMap<String, String>>,
    /// By field, and then by a wording in the preview's `values`: one of its `choices`, or an empty text for none.
    pub values: Option<BTreeMap<String, BTreeMap<String, String>>>,
    /// By a `key` in the preview's `names`: an id, `new` for someone who is not on file yet, or an empty text for nobody.
    pub people: Option<BTreeMap<String, String>>,
    /// By course.
    pub attest: Option<BTreeMap<String, Attestation>>,
    /// Asks for the rows that are left out, as a sheet to mend.
    pub left_out: Option<TableFormat>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum DatesHeld {
    Completed,
    Expiry,
}

/// The word of whoever imports, for what the sheet lacks. It never replaces what the sheet says.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Attestation {
    pub hours: Option<f64>,
    pub kind: Option<String>,
    pub delivery: Option<String>,
    /// Each certificate was completed this many months before its expiry.
    pub months: Option<u32>,
}
