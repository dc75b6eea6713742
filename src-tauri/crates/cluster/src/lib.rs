//! Aval on many machines. PostgreSQL holds every tenant's store, and Temporal gives the executions to workers. The
//! engine, the driver, the gateway and the API are those of a single machine. This is the inside of the
//! `aval-cluster` command, and no library.

mod key;
mod postgres;
mod temporal;

pub use key::ClusterKey;
pub use postgres::Postgres;
pub use temporal::work;

/// An error for a person to read.
pub type Fault = Box<dyn std::error::Error + Send + Sync>;
