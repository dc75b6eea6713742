//! The grammar of printing, and of the figures.

use std::path::PathBuf;

use chrono::NaiveDate;

#[derive(clap::Args)]
pub struct Print {
    pub permit: Option<String>,
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// Where phones reach the site, so that the QR code opens the job page [default: --server]
    #[arg(long, value_name = "URL", env = "AVAL_ADDRESS")]
    pub address: Option<String>,
    /// Sign it as PAdES, with this .pfx or .p12 file
    #[arg(long, value_name = "FILE", requires = "permit")]
    pub certificate: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Period {
    /// [default: this month]
    #[arg(long, value_name = "YYYY-MM", value_parser = first_day, conflicts_with_all = ["from", "to"])]
    pub month: Option<NaiveDate>,
    #[arg(long, value_name = "YYYY-MM-DD", requires = "to")]
    pub from: Option<NaiveDate>,
    /// The last day that counts
    #[arg(long, value_name = "YYYY-MM-DD", requires = "from")]
    pub to: Option<NaiveDate>,
}

fn first_day(month: &str) -> Result<NaiveDate, String> {
    format!("{month}-01").parse().map_err(|_| "a month is written as 2026-09".to_owned())
}
