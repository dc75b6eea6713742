//! What runs the engine: the journal, the driver, the gateway, and keys.

mod advance;
pub mod audit;
pub mod backup;
mod breaker;
mod clock;
mod driver;
mod gateway;
mod http;
pub mod keys;
mod outside;
mod preview;
pub mod store;
mod unjournaled;
mod vault;

pub use clock::Clock;
pub use driver::{Act, AgentHost, Bundles, Driver, DriverError, Parts, Rest};
pub use gateway::{Connector, Dial, Fault, Gateway, Ground, Order, Overlay, Reply, Route};
pub use http::{Http, checked_address};
pub use outside::{LanguageModel, RemoteAgent, credential_key};
pub use preview::Previews;
pub use store::{Refused, Store, StoreError};
pub use vault::{Safe, Vault, VaultError};
