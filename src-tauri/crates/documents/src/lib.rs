//! PDF, XLSX and CSV, from the views that screens show too. It reads no store and decides nothing.

mod blank;
mod error;
mod forms;
mod muster;
mod pdf;
mod permit;
mod report;
mod sheet;
mod signing;
mod table;

pub use blank::blank_permit;
pub use error::Unwritable;
pub use muster::{Handover, OpenPermit, handover, muster};
pub use permit::{Listing, PermitPrint, Released, Standing, permit};
pub use report::{Proof, report};
pub use signing::PdfSigner;
pub use table::{Cell, Table};
