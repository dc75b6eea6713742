//! What runs the engine: the journal, the driver, the gateway, and keys.

mod advance;
pub mod audit;
pub mod backup;
mod breaker;
mod clock;
mod driver;
mod gateway;
mod http;
mod keyring;
pub mod keys;
mod outside;
mod preview;
pub mod store;
mod trace;
mod unjournaled;
mod vault;

pub use clock::Clock;
pub use driver::{Act, AgentHost, Bundles, Driver, DriverError, Parts, Rest};
pub use gateway::{Connector, Dial, Fault, Gateway, Ground, Order, Overlay, Paging, Reply, Route};
pub use http::{Http, checked_address, checked_model_address, checked_token_address};
pub use outside::{LanguageModel, RemoteAgent, credential_key};
pub use preview::Previews;
pub use store::{Refused, Store, StoreError};
pub use trace::trace_being_opened;
pub use vault::{Safe, Vault, VaultError};
