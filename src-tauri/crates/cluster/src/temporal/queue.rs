//! The one task queue that every worker takes from.

pub(super) const QUEUE: &str = "aval";
