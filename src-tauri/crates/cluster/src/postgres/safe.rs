//! A tenant's secrets. They are stored encrypted in its schema, so that access to the database is not enough
//! to sign for the tenant.

use aval_runtime::store::Cell;
use aval_runtime::{Safe, StoreError, keys};
use chacha20poly1305::aead::{Aead, Payload};
use chacha20poly1305::{KeyInit, XChaCha20Poly1305};
use secrecy::{ExposeSecret, SecretString};

use super::Tenant;

const NONCE_BYTES: usize = 24;
pub(super) const PUT: &str = "INSERT INTO safe VALUES (?1, ?2) ON CONFLICT (name) DO UPDATE SET secret = ?2";

impl Tenant {
    fn cipher(&self) -> XChaCha20Poly1305 {
        XChaCha20Poly1305::new(self.safe_key().into())
    }

    /// Encrypts a secret. It decrypts only under the same name, so a token cannot be moved to another
    /// connection and sent to its address.
    pub(super) fn locked(&self, name: &str, secret: &SecretString) -> Result<Vec<u8>, StoreError> {
        let nonce = keys::random::<NONCE_BYTES>().map_err(StoreError::other)?;
        let payload = Payload { msg: secret.expose_secret().as_bytes(), aad: name.as_bytes() };
        Ok([&nonce[..], &self.cipher().encrypt(&nonce.into(), payload).map_err(StoreError::other)?].concat())
    }

    fn unlocked(&self, name: &str, locked: &[u8]) -> Option<SecretString> {
        let (nonce, msg) = locked.split_first_chunk::<NONCE_BYTES>()?;
        let secret = self.cipher().decrypt(nonce.into(), Payload { msg, aad: name.as_bytes() }).ok()?;
        String::from_utf8(secret).ok().map(Into::into)
    }
}

impl Safe for Tenant {
    fn get(&self, name: &str) -> Result<Option<SecretString>, StoreError> {
        let mut found = None;
        self.alone("SELECT secret FROM safe WHERE name = ?", &[name.into()], &mut |row| {
            let secret = row[0].as_blob().ok().and_then(|locked| self.unlocked(name, locked));
            found = Some(
                secret
                    .ok_or_else(|| StoreError::other(format!("the cluster's key does not open `{name}`")))?,
            );
            Ok(())
        })?;
        Ok(found)
    }

    fn set(&self, name: &str, secret: Option<&SecretString>) -> Result<(), StoreError> {
        match secret {
            Some(secret) => {
                self.alone(PUT, &[name.into(), Cell::Blob(&self.locked(name, secret)?)], &mut |_| Ok(()))
            }
            None => self.alone("DELETE FROM safe WHERE name = ?", &[name.into()], &mut |_| Ok(())),
        }
    }
}
