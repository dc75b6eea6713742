//! The cluster, on a real PostgreSQL and a real Temporal. Each test starts its own.

#![cfg(test)]

mod encryption;
mod keeping_secrets;
mod killing;
mod moving;
mod nodes;
mod place;
mod rolling_back;
mod sharing;
#[path = "../storage/mod.rs"]
mod storage;
mod support;
