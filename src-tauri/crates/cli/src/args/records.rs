//! The grammar of importing, and of backups.

use std::path::PathBuf;

use aval_protocol::{AnyChange, Attestation};
use clap::Subcommand;

#[derive(clap::Args)]
#[command(subcommand_negates_reqs = true)]
pub struct Import {
    #[command(subcommand)]
    pub past: Option<PastImports>,
    #[command(flatten)]
    pub sheet: Sheet,
}

#[derive(Subcommand)]
pub enum PastImports {
    /// List past imports
    List,
    /// Take an import back, without clearing anyone whom it had stopped
    Undo { id: String },
}

#[derive(clap::Args)]
pub struct Sheet {
    /// `employees`, `areas`, or another kind of record that the bundle has, such as `exams`, `trainings` or `assets`
    #[arg(required = true)]
    pub kind: Option<String>,
    /// CSV, XLSX, XLS or ODS; for exams, also eSocial's S-2220 as XML or a zip
    #[arg(required = true)]
    pub file: Option<PathBuf>,
    /// Change nothing; without --as, judge only the file, against no records
    #[arg(long)]
    pub dry_run: bool,
    /// What a column with only a course for its header holds
    #[arg(long, value_parser = ["completed", "expiry"])]
    pub dates: Option<String>,
    /// Of a workbook
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
    /// Whose people these are, where the sheet does not say [default: the site's own]
    #[arg(long, value_name = "NAME")]
    pub employer: Option<String>,
    /// What a column holds, such as C=completedOn, or C= to drop it
    #[arg(long = "column", value_name = "LETTER=FIELD", value_parser = pair)]
    pub columns: Vec<(String, String)>,
    /// Which course a name in the sheet means
    #[arg(long = "course", value_name = "NAME=COURSE", value_parser = pair)]
    pub courses: Vec<(String, String)>,
    /// What a wording that was not understood means, such as 'result:Liberado=FIT'
    #[arg(long = "value", value_name = "FIELD:WORDING=VALUE", value_parser = meaning)]
    pub values: Vec<(String, (String, String))>,
    /// Whom a name, or the row of that number, is about: an id, `new`, or nothing for nobody
    #[arg(long = "person", value_name = "NAME=ID", value_parser = pair)]
    pub people: Vec<(String, String)>,
    /// Save the rows that are left out, each with its reason, as .xlsx or .csv
    #[arg(long, value_name = "FILE")]
    pub left_out: Option<PathBuf>,
    /// Your word for what the sheet lacks, such as 'COURSE={"hours":8,"delivery":"IN_PERSON"}'
    #[arg(long, value_name = "COURSE=JSON", value_parser = attestation)]
    pub attest: Vec<(String, Attestation)>,
}

#[derive(clap::Args)]
pub struct Backup {
    /// Write it to this file [default: the site's folder of backups]
    #[arg(conflicts_with_all = ["list", "every_hours", "keep", "folder"])]
    pub file: Option<PathBuf>,
    /// Only list the backups and their schedule
    #[arg(long)]
    pub list: bool,
    /// Schedule them, or with 0 stop
    #[arg(long, value_name = "HOURS")]
    pub every_hours: Option<u32>,
    /// How many to keep
    #[arg(long, value_name = "COUNT")]
    pub keep: Option<u32>,
    /// The whole path of their folder, or "" for the default
    #[arg(long, value_name = "DIR")]
    pub folder: Option<String>,
}

pub(super) fn pair(given: &str) -> Result<(String, String), String> {
    let (name, value) = given.split_once('=').ok_or("it has no `=`")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

fn meaning(given: &str) -> Result<(String, (String, String)), String> {
    let (field, rest) = given.split_once(':').ok_or("it does not begin with a field and `:`")?;
    let (wording, value) = rest.rsplit_once('=').ok_or("it has no `=`")?;
    Ok((field.trim().to_owned(), (wording.trim().to_owned(), value.to_owned())))
}

fn attestation(given: &str) -> Result<(String, Attestation), String> {
    let (course, word) = pair(given)?;
    Ok((course.to_uppercase(), serde_json::from_str(&word).map_err(|error| error.to_string())?))
}

pub fn change(given: &str) -> serde_json::Result<Box<AnyChange>> {
    serde_json::from_str(given)
}

#[derive(Subcommand)]
pub enum Attachment {
    /// Attach a file of up to 20 MB
    Add {
        #[command(flatten)]
        to: AttachedTo,
        file: PathBuf,
        /// Which of a person's, a permit's or an asset's records of that kind
        #[arg(long, value_name = "ID")]
        record: Option<String>,
    },
    /// List the files of those records
    List(AttachedTo),
    /// Write one to a file
    Save {
        id: String,
        /// Whose it is, if it is health data
        #[arg(long, value_name = "ID")]
        person: Option<String>,
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
}

#[derive(clap::Args)]
pub struct AttachedTo {
    /// `permits`, or a kind of record such as `assets` or `trainings`
    pub kind: String,
    /// The permit's number, the tag, or the person's id
    pub owner: String,
}
