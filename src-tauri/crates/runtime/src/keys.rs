//! Signing keys. A person's is never stored: Argon2id derives it from their passphrase each time.

use argon2::{Algorithm, Argon2, Params, Version};
use aval_engine::tenant::KeyRecipe;
pub use ed25519_dalek::SigningKey;
use hmac::{Hmac, KeyInit, Mac};
use secrecy::zeroize::Zeroizing;
use secrecy::{ExposeSecret, SecretString};
use sha2::Sha256;
use unicode_normalization::UnicodeNormalization;

#[derive(Debug, thiserror::Error)]
pub enum KeyError {
    #[error("the system gave no random bytes: {0}")]
    Random(#[from] getrandom::Error),
    #[error("a key could not be derived: {0}")]
    Derivation(argon2::Error),
}

pub fn random<const N: usize>() -> Result<[u8; N], KeyError> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes)?;
    Ok(bytes)
}

/// A recipe with a new salt, 64 MiB and three passes: RFC 9106's choice for machines without gigabytes to
/// spare. Tests set `AVAL_TEST_WEAK_HASHING` to make signing in cheap. Only a debug build heeds it.
pub fn new_recipe() -> Result<KeyRecipe, KeyError> {
    let salt = random()?;
    let for_tests = cfg!(debug_assertions) && std::env::var_os("AVAL_TEST_WEAK_HASHING").is_some();
    Ok(if for_tests { weakest_recipe(salt) } else { KeyRecipe { salt, memory_kib: 64 * 1024, passes: 3 } })
}

/// The least that Argon2 allows, for a passphrase that protects nothing.
pub const fn weakest_recipe(salt: [u8; 16]) -> KeyRecipe {
    KeyRecipe { salt, memory_kib: 8, passes: 1 }
}

pub fn derive(recipe: &KeyRecipe, passphrase: &SecretString) -> Result<SigningKey, KeyError> {
    // Keyboards differ on whether "ç" is one character or two.
    let composed = Zeroizing::new(passphrase.expose_secret().nfc().collect::<String>());
    let params = Params::new(recipe.memory_kib, recipe.passes, 1, None).map_err(KeyError::Derivation)?;
    let mut seed = Zeroizing::new([0; 32]);
    Argon2::new(Algorithm::Argon2id, Version::V0x13, params)
        .hash_password_into(composed.as_bytes(), &recipe.salt, seed.as_mut())
        .map_err(KeyError::Derivation)?;
    Ok(SigningKey::from_bytes(&seed))
}

fn keyed(key: &[u8; 32], message: &[u8]) -> Hmac<Sha256> {
    let mut block = [0; 64];
    block[..32].copy_from_slice(key);
    Hmac::new(&block.into()).chain_update(message)
}

/// HMAC-SHA-256.
pub fn mac(key: &[u8; 32], message: &[u8]) -> [u8; 32] {
    keyed(key, message).finalize().into_bytes().into()
}

/// Compares in constant time.
pub fn mac_matches(key: &[u8; 32], message: &[u8], tag: &[u8]) -> bool {
    keyed(key, message).verify_slice(tag).is_ok()
}
