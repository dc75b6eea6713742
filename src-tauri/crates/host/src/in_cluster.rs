//! A host whose tenants are in a cluster's database, beside any number of other hosts. Its own folder holds only
//! scratch files.

use std::path::PathBuf;
use std::sync::Arc;

use aval_app::{Problem, without_site};
use aval_engine::{ExecutionId, Language};
use aval_protocol::ApiError;
use aval_runtime::Rest;

use crate::{Cluster, Host};

impl Host {
    /// `scratch` must be private, and this process's alone.
    pub fn in_cluster(cluster: Arc<dyn Cluster>, scratch: PathBuf) -> Self {
        let mut host = Self::new(Some(scratch), None);
        host.data.cluster = Some(cluster);
        host
    }

    pub async fn migrate(&self, tenant: &str) -> Result<(), ApiError> {
        let migrated = async { self.data.existing(Some(tenant))?.migrate().await };
        migrated.await.map_err(|problem| problem.told(&without_site(Language::English)))
    }

    /// A worker's task: runs the execution's agents and calls until it ends, or waits for a person or a lock.
    pub async fn run(&self, tenant: &str, execution: ExecutionId) -> Result<Rest, ApiError> {
        let ran = async {
            let owner = self.own(&self.data.existing(Some(tenant))?).await?;
            owner.ok_or(Problem::internal("its folder is in use"))?.run(execution).await
        };
        Box::pin(ran).await.map_err(|problem| problem.told(&without_site(Language::English)))
    }
}
