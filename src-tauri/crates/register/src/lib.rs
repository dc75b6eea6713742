//! The site's records, behind the capabilities that a remote site system would offer, and all that people
//! can do to them.

mod alerts;
mod capabilities;
mod changes;
mod conform;
mod copies;
mod damage;
mod demo;
mod erasure;
mod history;
pub mod imports;
mod kind;
mod ledger;
mod moves;
mod namesakes;
mod overlay;
mod people_index;
mod personal;
mod reads;
mod register;
mod restoring;
mod simulated;
mod site;
mod tested;
mod unreadable;
mod witness;

pub use alerts::{Alert, Sighting, Trouble, clear_others, note_sighting, open_alerts};
pub use changes::steps_from;
pub use copies::{copies, copy_id};
pub use damage::{InDoubt, put_in_doubt};
pub use demo::{DEMO_PASSPHRASE, demo_site};
pub use erasure::without_person;
pub use history::{RELEASE_PLAN, authors, last_release, note_own_approvals};
pub use kind::Kind;
pub use ledger::{Denial, filed, stored, typed};
pub use overlay::Rehearsed;
pub use people_index::holder_of_cpf;
pub use personal::{changes_to, kept_until, permits_of};
pub use reads::still_holds;
pub use register::{Register, SOURCE, names, note, seed, set_up};
pub use restoring::{Carried, restored};
pub use simulated::{FaultKind, SimulatedSite};
pub use site::{SiteFile, SiteUser};
pub use tested::note_recent_tests;
pub use unreadable::unreadable;
pub use witness::witness;
