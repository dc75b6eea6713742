//! The site's records, behind the capabilities that a remote site system would offer.

mod capabilities;
mod demo;
mod register;
mod simulated;
mod site;

pub use capabilities::Kind;
pub use demo::{DEMO_PASSPHRASE, demo_site};
pub use register::{Register, names, seed};
pub use simulated::{FaultKind, SimulatedSite};
pub use site::{SiteFile, SiteUser};
