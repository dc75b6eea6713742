//! What a host needs of a cluster.

use std::sync::Arc;

use aval_runtime::Vault;
use aval_runtime::store::Database;
use tokio::sync::watch;

/// A cluster's tenants and their stores. None of these methods may wait for a network.
pub trait Cluster: Send + Sync {
    fn tenants(&self) -> Vec<String>;
    fn database(&self, tenant: &str) -> Arc<dyn Database>;
    fn vault(&self, tenant: &str) -> Vault;
    /// A receiver that is woken when the tenant's journal may have grown.
    fn changes(&self, tenant: &str) -> watch::Receiver<()>;
}
