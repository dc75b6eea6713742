//! What runs the engine: the journal, the driver, the gateway, and keys.

mod breaker;
mod clock;
mod driver;
mod gateway;
mod http;
pub mod keys;
pub mod store;
mod vault;
mod verify;

pub use breaker::Health;
pub use clock::Clock;
pub use driver::{Act, AgentHost, Driver, DriverError, Parts, Refused};
pub use gateway::{Connector, Dial, Fault, Gateway, Ground, Order, Reply, Route};
pub use http::{Http, checked_address};
pub use store::{Store, StoreError};
pub use vault::{Vault, VaultError};
pub use verify::{Tampering, Verification, verify};
