//! Encrypting values before they reach a database. Equal values give equal ciphertexts, so that a row can still
//! be found by its key. AES-256-GCM-SIV (RFC 8452) is made to give away no more than that when its nonce is fixed.

use std::borrow::Cow;
use std::sync::Arc;

use aws_lc_rs::aead::{AES_256_GCM_SIV, Aad, LessSafeKey, Nonce, UnboundKey};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD as BASE64;
use ed25519_dalek::SigningKey;

use super::StoreError;
use crate::keys;

const TAG_BYTES: usize = 16;

/// The default has no key, and reads a store of format 1.
#[derive(Clone, Default)]
pub struct Cipher(Option<Arc<LessSafeKey>>);

fn nonce() -> Nonce {
    Nonce::assume_unique_for_key([0; 12])
}

/// What authenticates a ciphertext, and so names it among those of one key.
pub(super) fn tag_of(locked: &[u8]) -> u128 {
    locked.last_chunk::<TAG_BYTES>().copied().map_or(0, u128::from_be_bytes)
}

impl Cipher {
    pub fn new(key: &[u8; 32]) -> Result<Self, StoreError> {
        let key = UnboundKey::new(&AES_256_GCM_SIV, key).map_err(StoreError::other)?;
        Ok(Self(Some(Arc::new(LessSafeKey::new(key)))))
    }

    /// The storage key. It derives from the installation's, and gives no way to sign.
    pub fn of(installation: &SigningKey) -> Result<Self, StoreError> {
        Self::new(&keys::mac(installation.as_bytes(), b"storage"))
    }

    pub(super) fn has_key(&self) -> bool {
        self.0.is_some()
    }

    pub fn lock(&self, mut bytes: Vec<u8>) -> Result<Vec<u8>, StoreError> {
        if let Some(key) = &self.0 {
            key.seal_in_place_append_tag(nonce(), Aad::empty(), &mut bytes).map_err(StoreError::other)?;
        }
        Ok(bytes)
    }

    /// None unless this key locked it.
    pub fn unlock(&self, mut bytes: Vec<u8>) -> Option<Vec<u8>> {
        if let Some(key) = &self.0 {
            let length = key.open_in_place(nonce(), Aad::empty(), &mut bytes).ok()?.len();
            bytes.truncate(length);
        }
        Some(bytes)
    }

    /// As `lock`, for a column of text.
    pub fn hide<'a>(&self, text: &'a str) -> Result<Cow<'a, str>, StoreError> {
        Ok(if self.has_key() { BASE64.encode(self.lock(text.into())?).into() } else { text.into() })
    }

    pub fn reveal(&self, stored: &[u8]) -> Option<String> {
        let bytes = if self.has_key() { BASE64.decode(stored).ok()? } else { stored.to_vec() };
        String::from_utf8(self.unlock(bytes)?).ok()
    }

    /// A number that only this key could give for these parts.
    pub(super) fn tag(&self, parts: &[&[u8]]) -> Result<u128, StoreError> {
        let key = self.0.as_ref().ok_or_else(|| StoreError::other("there is no key"))?;
        let mut message = Vec::with_capacity(parts.iter().map(|part| part.len() + 8).sum());
        for part in parts {
            message.extend_from_slice(&(part.len() as u64).to_be_bytes());
            message.extend_from_slice(part);
        }
        let tag = key.seal_in_place_separate_tag(nonce(), Aad::from(message), &mut []);
        Ok(tag_of(tag.map_err(StoreError::other)?.as_ref()))
    }
}
