//! What runs the engine: the journal, the driver, the gateway, and keys.

mod clock;
mod driver;
mod gateway;
pub mod keys;
pub mod store;
mod vault;
mod verify;

pub use clock::Clock;
pub use driver::{Act, AgentHost, Driver, DriverError, Parts, Refused};
pub use gateway::{Connector, Fault, Gateway, Ground, Order, Reply};
pub use store::{Store, StoreError};
pub use vault::{Vault, VaultError};
pub use verify::{Tampering, Verification, verify};
