//! The one secret that every node is given. Each tenant's password and the key to its safe derive from it.

use std::io::Write;
use std::path::Path;

use aval_runtime::keys;
use secrecy::{ExposeSecret, SecretBox};

use crate::Fault;

pub struct ClusterKey(SecretBox<[u8; 32]>);

impl ClusterKey {
    /// Writes a new key to a file. An existing file is never replaced.
    pub fn create(path: &Path) -> Result<(), Fault> {
        let write = || -> Result<(), Fault> {
            let mut file = tempfile::NamedTempFile::new_in(std::path::absolute(path)?.with_file_name(""))?;
            writeln!(file, "{}", hex::encode(keys::random::<32>()?))?;
            file.as_file().sync_all()?;
            Ok(file.persist_noclobber(path).map(drop).map_err(|failed| failed.error)?)
        };
        write().map_err(|error| format!("{}: {error}", path.display()).into())
    }

    pub fn read(path: &Path) -> Result<Self, Fault> {
        let read = || -> Result<Self, Fault> {
            #[cfg(unix)]
            if std::os::unix::fs::PermissionsExt::mode(&path.metadata()?.permissions()) & 0o007 != 0 {
                return Err("other users can open it; run `chmod 600` on it".into());
            }
            let mut key = Box::new([0; 32]);
            hex::decode_to_slice(std::fs::read(path)?.trim_ascii(), &mut *key)
                .map_err(|_| "it is not a key that `aval-cluster key` wrote")?;
            Ok(Self(SecretBox::new(key)))
        };
        read().map_err(|error| format!("the cluster's key, {}: {error}", path.display()).into())
    }

    pub(crate) fn derive(&self, purpose: &str, tenant: &str) -> [u8; 32] {
        keys::mac(self.0.expose_secret(), format!("{purpose} {tenant}").as_bytes())
    }
}
