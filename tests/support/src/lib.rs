//! What the Rust tests and benchmarks share. None of it needs the command line or the server.

#![allow(clippy::unwrap_used, clippy::expect_used, reason = "a test's helper should fail its test")]

pub mod demo;
mod files;
pub mod remote;
pub mod rig;
mod steps;
pub mod team;

pub use files::*;
pub use steps::*;
