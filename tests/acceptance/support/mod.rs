//! The real programs, and what tests do to them. What needs no program is in `aval-test-support`.

pub mod decrypting;
pub mod desk;
pub mod faults;
pub mod forgery;
pub mod health;
pub mod installation;
pub mod python_agent;
pub mod server;
pub mod sheets;

pub use aval_test_support::*;
pub use installation::{Installation, Ran};
