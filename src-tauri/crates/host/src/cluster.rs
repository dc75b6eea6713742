//! What a host needs of a cluster.

use std::path::Path;
use std::sync::Arc;

use aval_runtime::keys::SigningKey;
use aval_runtime::store::Database;
use aval_runtime::{StoreError, Vault};
use tokio::sync::watch;

/// A cluster's tenants and their stores. Only `migrate` may wait for a network.
pub trait Cluster: Send + Sync {
    fn tenants(&self) -> Vec<String>;
    fn database(&self, tenant: &str) -> Arc<dyn Database>;
    fn vault(&self, tenant: &str) -> Vault;
    /// A folder on this node's own disk, which outlasts its processes.
    fn checkpoints(&self) -> &Path;
    /// Brings a store of format 1 to the present one, whole or not at all.
    fn migrate(&self, tenant: &str, key: &SigningKey) -> Result<(), StoreError>;
    /// A receiver that is woken when the tenant's journal may have grown.
    fn changes(&self, tenant: &str) -> watch::Receiver<()>;
}
