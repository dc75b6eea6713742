//! A tenant's schema, for the storage tests.

use std::sync::Arc;

use aval_cluster::Postgres;
use aval_host::Cluster as _;
use aval_runtime::keys::SigningKey;
use aval_runtime::{Store, StoreError};

use aval_test_support::demo::installation_key;

use crate::support::{Cluster, blocking};

pub struct Place {
    pub postgres: Arc<Postgres>,
    pub cluster: Cluster,
}

impl Place {
    pub fn new() -> Self {
        let cluster = Cluster::start();
        let postgres = cluster.database();
        blocking(|| postgres.install("site", &installation_key(), None, &[])).unwrap();
        Self { postgres, cluster }
    }

    pub async fn open(&self, key: SigningKey) -> Result<Store, StoreError> {
        Store::shared(self.postgres.database("site"), key).await
    }

    pub fn alter(&self, sql: &str) {
        self.cluster.sql("site", sql);
    }
}
