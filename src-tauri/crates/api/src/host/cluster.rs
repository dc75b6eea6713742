//! A host whose tenants are in a cluster's database, beside any number of other hosts. Its own folder holds only
//! scratch files.

use std::path::PathBuf;
use std::sync::Arc;

use aval_engine::{ExecutionId, Language};
use aval_runtime::store::Database;
use aval_runtime::{Rest, Vault};
use tokio::sync::watch;

use super::Host;
use crate::problem::Problem;
use crate::protocol::ApiError;

/// None of its methods may wait for a network.
pub trait Cluster: Send + Sync {
    fn tenants(&self) -> Vec<String>;
    fn database(&self, tenant: &str) -> Arc<dyn Database>;
    fn vault(&self, tenant: &str) -> Vault;
    /// It changes when the tenant's journal may have grown.
    fn changes(&self, tenant: &str) -> watch::Receiver<()>;
}

impl Host {
    /// `scratch` must be private, and this process's alone.
    pub fn in_cluster(cluster: Arc<dyn Cluster>, scratch: PathBuf) -> Self {
        let mut host = Self::new(Some(scratch), None);
        host.data.cluster = Some(cluster);
        host
    }

    /// A worker's task: runs the execution's agents and calls until it ends, or waits for a person or a lock.
    pub async fn run(&self, tenant: &str, execution: ExecutionId) -> Result<Rest, ApiError> {
        let ran = async {
            let owner = self.own(&self.data.existing(Some(tenant))?).await?;
            owner.ok_or(Problem::internal("its folder is in use"))?.run(execution).await
        };
        Box::pin(ran).await.map_err(|problem| problem.told(Language::English))
    }
}
