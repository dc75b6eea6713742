//! What Aval prints.

mod pdf;
mod permit;
mod report;
mod sheet;

pub(crate) use self::permit::{Stamp, blank_permit, permit};
pub(crate) use self::report::{Proof, report};
