//! What runs the engine: the journal, the driver, the gateway, and keys.

pub mod audit;
mod breaker;
mod clock;
mod driver;
mod gateway;
mod glance;
mod http;
pub mod keys;
mod outside;
pub mod store;
mod vault;

pub use breaker::Health;
pub use clock::Clock;
pub use driver::{Act, AgentHost, Bundles, Driver, DriverError, Parts, Rest};
pub use gateway::{Connector, Dial, Fault, Gateway, Ground, Order, Overlay, Reply, Route};
pub use glance::Glances;
pub use http::{Http, checked_address};
pub use outside::{LanguageModel, RemoteAgent, credential_key};
pub use store::{Refused, Store, StoreError};
pub use vault::{Safe, Vault, VaultError};
