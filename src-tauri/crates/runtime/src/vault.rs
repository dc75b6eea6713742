//! Where secrets live: the system's keyring, a private file that someone asked for by name, or a cluster's safe.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use secrecy::{ExposeSecret, SecretString};

use crate::{StoreError, keyring};

const FILE_VARIABLE: &str = "AVAL_KEY_FILE";

/// Its methods block, since a keyring may be asking a person to unlock it.
#[derive(Clone)]
pub enum Vault {
    Keyring,
    File(PathBuf),
    Safe(Arc<dyn Safe>),
}

/// Secrets that several machines share.
pub trait Safe: Send + Sync {
    fn get(&self, name: &str) -> Result<Option<SecretString>, StoreError>;
    /// With no `secret`, removes the one of that name.
    fn set(&self, name: &str, secret: Option<&SecretString>) -> Result<(), StoreError>;
}

#[derive(Debug, thiserror::Error)]
pub enum VaultError {
    #[error("the keyring cannot be used: {0}. Unlock it, or set {FILE_VARIABLE} to a private file")]
    Keyring(String),
    #[error("the key file {}: {error}", path.display())]
    File { path: PathBuf, error: io::Error },
    #[error("{place} has no `{name}`. Use the keyring or the {FILE_VARIABLE} that the site was set up with")]
    Missing { place: String, name: String },
    #[error(transparent)]
    Safe(#[from] StoreError),
}

impl Vault {
    pub fn get(&self, name: &str) -> Result<SecretString, VaultError> {
        let (found, place) = match self {
            Self::Keyring => {
                (keyring::get(name).map_err(VaultError::Keyring)?.map(Into::into), "the keyring".to_owned())
            }
            Self::File(path) => {
                let mut secrets =
                    read(path).map_err(|error| VaultError::File { path: path.clone(), error })?;
                (secrets.remove(name).map(Into::into), path.display().to_string())
            }
            Self::Safe(safe) => (safe.get(name)?, "the cluster".to_owned()),
        };
        found.ok_or_else(|| VaultError::Missing { place, name: name.to_owned() })
    }

    pub fn remove(&self, name: &str) -> Result<(), VaultError> {
        match self {
            Self::Keyring => keyring::remove(name).map_err(VaultError::Keyring),
            Self::Safe(safe) => Ok(safe.set(name, None)?),
            Self::File(path) => {
                write(path, name, None).map_err(|error| VaultError::File { path: path.clone(), error })
            }
        }
    }

    pub fn set(&self, name: &str, secret: &SecretString) -> Result<(), VaultError> {
        match self {
            Self::Keyring => keyring::set(name, secret.expose_secret()).map_err(VaultError::Keyring),
            Self::Safe(safe) => Ok(safe.set(name, Some(secret))?),
            Self::File(path) => write(path, name, Some(secret))
                .map_err(|error| VaultError::File { path: path.clone(), error }),
        }
    }
}

fn read(path: &Path) -> io::Result<BTreeMap<String, String>> {
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        other => other?,
    };
    if bytes.is_empty() {
        return Ok(BTreeMap::new());
    }
    #[cfg(unix)]
    if std::os::unix::fs::PermissionsExt::mode(&fs::metadata(path)?.permissions()) & 0o077 != 0 {
        return Err(io::Error::other("other users can open it; run `chmod 600` on it"));
    }
    serde_json::from_slice(&bytes).map_err(|_| io::Error::other("it is not one of Aval's key files"))
}

fn write(path: &Path, name: &str, secret: Option<&SecretString>) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    // A lock, because two sites may share the file and neither may overwrite the other's key.
    let turn = File::create(path.with_added_extension("lock"))?;
    turn.lock()?;
    let mut secrets = read(&path)?;
    secrets.remove(name);
    secrets.extend(secret.map(|secret| (name.to_owned(), secret.expose_secret().to_owned())));
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(&serde_json::to_vec_pretty(&secrets)?)?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    #[cfg(unix)]
    File::open(folder)?.sync_all()?;
    Ok(())
}
