//! The real programs, and what tests do to them. What needs no program is in `aval-test-support`.

pub mod desk;
pub mod forgery;
pub mod installation;
pub mod packing;
pub mod python_agent;
pub mod server;
pub mod sheets;

pub use aval_test_support::*;
pub use installation::{Installation, Ran};
