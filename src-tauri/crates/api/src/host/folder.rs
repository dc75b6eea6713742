//! Where things lie in the data folder: `tenants/ID/` holds one tenant's store and its lock.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io;
use std::path::PathBuf;

use aval_engine::tenant::is_handle;
use aval_engine::{Phrase, Tenant};
use aval_runtime::store::Reader;

use crate::problem::{Outcome, Problem};

pub(super) struct DataFolder(pub PathBuf);

#[derive(Clone)]
pub(super) struct TenantFolder {
    pub id: String,
    pub path: PathBuf,
}

impl DataFolder {
    fn folder(&self, id: &str) -> TenantFolder {
        TenantFolder { id: id.to_owned(), path: self.0.join("tenants").join(id) }
    }

    pub(super) fn make(&self, id: &str) -> Outcome<TenantFolder> {
        let folder = self.folder(id);
        make_private(&folder.path).map_err(at(&folder.path))?;
        Ok(folder)
    }

    pub(super) fn tenants(&self) -> Outcome<Vec<TenantFolder>> {
        let entries = match fs::read_dir(self.0.join("tenants")) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            other => other.map_err(at(&self.0))?,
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

    /// The one that is named, or the only one.
    pub(super) fn existing(&self, named: Option<&str>) -> Outcome<TenantFolder> {
        let invalid = |phrase: Phrase| Problem::invalid(phrase.with("folder", self.0.display().to_string()));
        if let Some(id) = named {
            let found = is_handle(id).then(|| self.folder(id)).filter(TenantFolder::may_hold_store);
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
    pub(super) fn data(&self) -> DataFolder {
        DataFolder(self.path.ancestors().nth(2).unwrap_or(&self.path).to_owned())
    }

    pub(super) fn store(&self) -> PathBuf {
        self.path.join("store.sqlite")
    }

    /// True too when it cannot be told, so that opening it gives the real error.
    pub(super) fn may_hold_store(&self) -> bool {
        self.store().try_exists().unwrap_or(self.path.is_dir())
    }

    /// None if another process has it.
    pub(super) fn lock(&self) -> Outcome<Option<File>> {
        let path = self.path.join("lock");
        let lock = File::create(&path).map_err(at(&path))?;
        match lock.try_lock() {
            Ok(()) => Ok(Some(lock)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(at(&path)(error).into()),
        }
    }

    pub(super) fn reader(&self) -> Outcome<Reader> {
        Ok(Reader::open(&self.store())?)
    }

    pub(super) async fn tenant(&self) -> Outcome<Tenant> {
        Ok(self.reader()?.read(|db| db.tenant()).await?.0)
    }
}

/// A store holds health records, and so does a backup.
pub(super) fn make_private(folder: &std::path::Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Adds the path, which the system's message leaves out.
pub(super) fn at(path: &std::path::Path) -> impl FnOnce(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}
