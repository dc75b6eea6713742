//! The one API of Aval. The console, the command line and the tests all send a [`protocol::Call`] to a
//! [`Host`]; a scenario sends the same calls to a site in memory.

mod bundle_files;
mod host;
mod problem;
pub mod protocol;
pub mod simulate;
mod site;
mod telemetry;
mod text_file;
mod views;
mod words;

pub use host::Host;
pub use telemetry::Telemetry;
pub use text_file::read_text;
