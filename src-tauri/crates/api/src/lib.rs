//! The one API of Aval. The console, the command line and the tests all send a [`protocol::Call`] to a
//! [`Host`]; a scenario sends the same calls to a site in memory.

mod access;
mod bundle_files;
mod desk;
mod files;
mod host;
mod paper;
mod problem;
pub mod protocol;
mod schemas;
mod settings;
mod sheets;
pub mod simulate;
mod site;
mod telemetry;
mod text_file;
mod views;
mod words;

pub use aval_runtime::audit::Progress as Meter;
pub use bundle_files::{check as check_bundle, read as read_bundle, write as write_bundle};
pub use host::{Bench, Cluster, Departure, Host, Served, SiteHealth, VerifyOptions};
pub use problem::refusal;
pub use schemas::schemas;
pub use sheets::preview_sheet;
pub use telemetry::Telemetry;
pub use text_file::read_text;
