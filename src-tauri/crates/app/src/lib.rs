//! A handler for each request, and the views that they answer with. A [`Site`] has a running engine, live or
//! simulated; [`Queries`] only read its journal. Nothing here knows a file, a socket or a process.

mod access;
pub mod bundles;
mod erasing;
mod first_bundle;
mod keeping;
mod merge;
mod new_site;
mod passphrase;
mod problem;
mod queries;
mod schemas;
mod settings;
mod sheets;
pub mod simulator;
mod site;
mod views;
mod words;

pub use access::{Caller, Claim, SignIn};
pub use erasing::finish_erasures;
pub use first_bundle::first_bundle;
pub use new_site::{NewSite, Records};
pub use passphrase::{
    check_passphrase, hash_of_code, key_of_code, new_account, new_recovery_code, user_named, with_key,
};
pub use problem::{Outcome, Problem, blocking, refusal};
pub use queries::{Queries, Viewer};
pub use schemas::schemas;
pub use sheets::preview_sheet;
pub use site::{Reads, Site};
pub use views::{listed_by_kind, person, site_view};
pub use words::{speech, without_site};
