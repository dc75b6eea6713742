//! A SQLite file, for the storage tests.

use aval_runtime::keys::SigningKey;
use aval_runtime::{Store, StoreError};
use tempfile::TempDir;

pub struct Place(TempDir);

impl Place {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub async fn open(&self, key: SigningKey) -> Result<Store, StoreError> {
        Store::open(&self.0.path().join("store"), key)
    }

    pub fn alter(&self, sql: &str) {
        rusqlite::Connection::open(self.0.path().join("store")).unwrap().execute_batch(sql).unwrap();
    }
}
