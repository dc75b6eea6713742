//! The data folder, the process that owns each site in it, and backups. The console, the command line and the
//! server all send a [`Call`](aval_protocol::Call) to a [`Host`], and `requests.rs` says what becomes of each.

mod alarm;
mod background;
mod backups;
mod benchmark;
mod bundle_folder;
mod cluster;
mod creation;
mod dispatch;
mod downloads;
mod folder;
mod handlers;
mod health;
mod host;
mod in_cluster;
mod live;
mod moving;
mod offline;
mod owner;
mod proof;
mod requests;
mod restore;
mod route;
mod secrets;
mod served;
mod sign_outs;
mod socket;
mod telemetry;
mod text_file;

pub use aval_app::bundles::check as check_bundle;
pub use aval_app::{refusal, schemas};
pub use aval_runtime::audit::Progress as Meter;
pub use benchmark::Benchmark;
pub use bundle_folder::{read as read_bundle, write as write_bundle};
pub use cluster::Cluster;
pub use health::SiteHealth;
pub use host::Host;
pub use moving::Moving;
pub use offline::{Scenarios, preview_sheet};
pub use proof::VerifyOptions;
pub use served::Served;
pub use telemetry::Telemetry;
pub use text_file::read_text;
