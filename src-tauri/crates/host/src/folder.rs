//! Where things lie in the data folder: `tenants/ID/` holds one tenant's store and its lock. In a cluster the
//! store is in the database instead.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use aval_app::{Outcome, Problem};
use aval_engine::tenant::is_handle;
use aval_engine::{Phrase, Tenant};
use aval_runtime::keys::SigningKey;
use aval_runtime::store::Reader;
use aval_runtime::{Store, StoreError, Vault};

use crate::Cluster;

pub(crate) struct DataFolder {
    pub path: PathBuf,
    pub cluster: Option<Arc<dyn Cluster>>,
}

#[derive(Clone)]
pub(crate) struct TenantFolder {
    pub id: String,
    pub path: PathBuf,
    pub cluster: Option<Arc<dyn Cluster>>,
}

impl DataFolder {
    fn folder(&self, id: &str) -> TenantFolder {
        TenantFolder {
            id: id.to_owned(),
            path: self.path.join("tenants").join(id),
            cluster: self.cluster.clone(),
        }
    }

    /// The tenant's folder, whether or not it exists. None if the id is not valid.
    pub(crate) fn named(&self, id: &str) -> Option<TenantFolder> {
        is_handle(id).then(|| self.folder(id))
    }

    pub(crate) fn make(&self, id: &str) -> Outcome<TenantFolder> {
        let folder = self.folder(id);
        make_private(&folder.path).map_err(at(&folder.path))?;
        Ok(folder)
    }

    pub(crate) fn tenants(&self) -> Outcome<Vec<TenantFolder>> {
        if let Some(cluster) = &self.cluster {
            return Ok(cluster.tenants().iter().filter_map(|id| self.named(id)).collect());
        }
        let entries = match fs::read_dir(self.path.join("tenants")) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            other => other.map_err(at(&self.path))?,
        };
        let mut ids: Vec<_> =
            entries.flatten().filter_map(|entry| entry.file_name().into_string().ok()).collect();
        ids.sort();
        Ok(ids
            .iter()
            .filter(|id| is_handle(id))
            .map(|id| self.folder(id))
            .filter(TenantFolder::may_hold_store)
            .collect())
    }

    /// The folder of the tenant that is named, or of the only one.
    pub(crate) fn existing(&self, named: Option<&str>) -> Outcome<TenantFolder> {
        let invalid =
            |phrase: Phrase| Problem::invalid(phrase.with("folder", self.path.display().to_string()));
        if let Some(id) = named {
            let found = self.named(id).filter(TenantFolder::may_hold_store);
            return found.ok_or_else(|| invalid(Phrase::new("site.unknown").with("value", id)));
        }
        match &self.tenants()?[..] {
            [] => Err(invalid(Phrase::new("site.none"))),
            [only] => Ok(only.clone()),
            several => Err(invalid(
                Phrase::new("site.which")
                    .with("sites", several.iter().map(|each| &each.id).collect::<Vec<_>>()),
            )),
        }
    }
}

impl TenantFolder {
    pub(crate) fn data(&self) -> DataFolder {
        let path = self.path.ancestors().nth(2).unwrap_or(&self.path).to_owned();
        DataFolder { path, cluster: self.cluster.clone() }
    }

    pub(crate) fn store(&self) -> PathBuf {
        self.path.join("store.sqlite")
    }

    /// Whether the tenant has a store. True too if that cannot be told, so that opening the store gives the real error.
    pub(crate) fn may_hold_store(&self) -> bool {
        match &self.cluster {
            Some(cluster) => cluster.tenants().contains(&self.id),
            None => self.store().try_exists().unwrap_or(self.path.is_dir()),
        }
    }

    /// Takes the tenant's lock. None if another process has it.
    pub(crate) fn lock(&self) -> Outcome<Option<File>> {
        if self.cluster.is_some() {
            make_private(&self.path).map_err(at(&self.path))?;
        }
        let path = self.path.join("lock");
        let lock = File::create(&path).map_err(at(&path))?;
        match lock.try_lock() {
            Ok(()) => Ok(Some(lock)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(at(&path)(error).into()),
        }
    }

    pub(crate) fn reader(&self) -> Outcome<Reader> {
        Ok(self.try_reader()?)
    }

    pub(crate) fn try_reader(&self) -> Result<Reader, StoreError> {
        match &self.cluster {
            Some(cluster) => Reader::shared(cluster.database(&self.id)),
            None => Reader::open(&self.store()),
        }
    }

    pub(crate) async fn writer(&self, key: SigningKey) -> Outcome<Store> {
        Ok(match &self.cluster {
            Some(cluster) => Store::shared(cluster.database(&self.id), key).await?,
            None => Store::open(&self.store(), key)?,
        })
    }

    /// The vault for this tenant's secrets: the cluster's if there is one, or else `own`, the host's.
    pub(crate) fn vault(&self, own: &Vault) -> Vault {
        self.cluster.as_ref().map_or_else(|| own.clone(), |cluster| cluster.vault(&self.id))
    }

    pub(crate) async fn tenant(&self) -> Outcome<Tenant> {
        Ok(self.reader()?.read(|db| db.tenant()).await?.0)
    }
}

/// Makes a folder that only this user can open, since stores and backups hold health records.
pub(crate) fn make_private(folder: &std::path::Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Adds the path, which the system's message leaves out.
pub(crate) fn at(path: &std::path::Path) -> impl FnOnce(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}

/// The id of the demo site.
pub(crate) const DEMO: &str = "demo";
