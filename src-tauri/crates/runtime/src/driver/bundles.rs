//! The bundles in the store, each parsed once.

use std::collections::BTreeMap;
use std::sync::Arc;

use aval_engine::{Bundle, Hash};
use tokio::sync::Mutex;

use crate::StoreError;
use crate::store::Reader;

#[derive(Clone)]
pub struct Bundles {
    reader: Reader,
    loaded: Arc<Mutex<BTreeMap<Hash, Arc<Bundle>>>>,
}

impl Bundles {
    pub fn new(reader: Reader, loaded: Option<Arc<Bundle>>) -> Self {
        Self {
            reader,
            loaded: Arc::new(Mutex::new(loaded.into_iter().map(|bundle| (bundle.hash, bundle)).collect())),
        }
    }

    pub async fn get(&self, hash: Hash) -> Result<Arc<Bundle>, StoreError> {
        let mut loaded = self.loaded.lock().await;
        if let Some(bundle) = loaded.get(&hash) {
            return Ok(Arc::clone(bundle));
        }
        let bundle = Arc::new(self.reader.read(move |db| db.bundle(hash)).await?);
        loaded.insert(hash, Arc::clone(&bundle));
        Ok(bundle)
    }
}
