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
use crate::secrets::{KnownKeys, Secrets};

pub(crate) struct DataFolder {
    pub path: PathBuf,
    pub cluster: Option<Arc<dyn Cluster>>,
    pub vault: Vault,
    pub keys: KnownKeys,
}

#[derive(Clone)]
pub(crate) struct TenantFolder {
    pub id: String,
    pub path: PathBuf,
    /// The data folder.
    pub root: PathBuf,
    pub cluster: Option<Arc<dyn Cluster>>,
    /// For the tenant's secrets: the cluster's if there is one, or else the host's.
    pub vault: Vault,
    pub keys: KnownKeys,
}

impl DataFolder {
    fn folder(&self, id: &str) -> TenantFolder {
        TenantFolder {
            id: id.to_owned(),
            root: self.path.clone(),
            path: self.path.join("tenants").join(id),
            cluster: self.cluster.clone(),
            vault: self.cluster.as_ref().map_or_else(|| self.vault.clone(), |cluster| cluster.vault(id)),
            keys: self.keys.clone(),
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
        DataFolder {
            path: self.root.clone(),
            cluster: self.cluster.clone(),
            vault: self.vault.clone(),
            keys: self.keys.clone(),
        }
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

    /// Where the store waits while it is moved into a cluster.
    pub(crate) fn moving(&self) -> Self {
        Self { path: self.path.join("moving"), ..self.clone() }
    }

    /// Fails while a move is unfinished: a cluster may already have the store, so no other may be put in its place.
    pub(crate) fn is_not_moving(&self) -> Outcome<()> {
        let moving = Phrase::new("site.moving").with("value", &self.id);
        if self.moving().may_hold_store() { Err(Problem::invalid(moving)) } else { Ok(()) }
    }

    /// Takes the tenant's lock. None if another process has it.
    pub(crate) fn lock(&self) -> Outcome<Option<File>> {
        if self.cluster.is_some() {
            make_private(&self.path).map_err(at(&self.path))?;
        }
        let path = self.path.join("lock");
        let lock = File::create(&path).map_err(at(&path))?;
        match lock.try_lock() {
            Ok(()) => {
                _ = fs::write(self.path.join("owner"), this_process());
                Ok(Some(lock))
            }
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(at(&path)(error).into()),
        }
    }

    /// The process that last took the lock, as a person would look for it.
    pub(crate) fn owner(&self) -> String {
        fs::read_to_string(self.path.join("owner")).unwrap_or_else(|_| "?".to_owned())
    }

    pub(crate) async fn reader(&self) -> Outcome<Reader> {
        let reader = self.locked_reader()?;
        let signer = reader.locked_by().await?;
        self.unlocked(reader, signer).await
    }

    /// `signer` names the key that opens the reader's store, if that needs one.
    pub(crate) async fn unlocked(&self, reader: Reader, signer: Option<String>) -> Outcome<Reader> {
        let Some(signer) = signer else { return Ok(reader) };
        Ok(reader.with_key(&self.secrets(&signer).key().await?)?)
    }

    pub(crate) fn locked_reader(&self) -> Result<Reader, StoreError> {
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

    /// Those of the key with that fingerprint. The demo protects nothing, so its key lies beside it and it needs no keyring.
    pub(crate) fn secrets(&self, signer: &str) -> Secrets {
        let beside = || Vault::File(self.data().folder(DEMO).path.join("demo-keys.json"));
        let checkpoint_file =
            |cluster: &Arc<dyn Cluster>| cluster.checkpoints().join(format!("{}-{signer}.json", self.id));
        Secrets {
            vault: if self.id == DEMO && self.cluster.is_none() { beside() } else { self.vault.clone() },
            name: format!("{}/{signer}", self.id),
            known: self.keys.clone(),
            checkpoint_file: self.cluster.as_ref().map(checkpoint_file),
        }
    }

    /// The installation's key that the tenant names.
    pub(crate) async fn key_of(&self, tenant: &Tenant) -> Outcome<SigningKey> {
        self.secrets(&tenant.profile.key.id()).key().await
    }

    pub(crate) async fn tenant(&self) -> Outcome<Tenant> {
        Ok(self.reader().await?.read(|db| db.tenant()).await?.0)
    }
}

fn this_process() -> String {
    let program = std::env::current_exe().unwrap_or_default();
    format!("{} ({})", std::process::id(), program.file_name().unwrap_or_default().display())
}

/// Makes a folder that only this user can open.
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
