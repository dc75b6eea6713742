//! The cluster, on a real PostgreSQL and a real Temporal. Each test starts its own.

#![cfg(test)]

mod encryption;
mod killing;
mod moving;
mod nodes;
mod place;
#[allow(dead_code, reason = "it is shared with the acceptance tests, which use the rest")]
#[path = "../acceptance/support/remote.rs"]
mod remote;
mod sharing;
#[path = "../storage/mod.rs"]
mod storage;
mod support;

use storage::site;
