//! What Aval prints.

mod pdf;
mod report;
mod sheet;

pub(crate) use self::report::{Proof, report};
