//! What a person signs, and how anyone checks it.

use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;

use crate::hash::canonical;
use crate::{Hash, Instant, UserId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Meaning {
    Approve,
    Reject,
    Resolve,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct PublicKey(#[serde(with = "hex")] [u8; 32]);

impl PublicKey {
    pub fn of(key: &SigningKey) -> Self {
        Self(key.verifying_key().to_bytes())
    }

    /// The first 16 hex digits of the key's SHA-256.
    pub fn id(&self) -> String {
        hex::encode(&Hash::of(self.0).0[..8])
    }

    /// The X25519 key of the same pair, which backups are encrypted to.
    pub fn for_encrypting(&self) -> Option<[u8; 32]> {
        let key = VerifyingKey::from_bytes(&self.0).ok().filter(|key| !key.is_weak())?;
        Some(key.to_montgomery().to_bytes())
    }

    pub fn verifies(&self, message: &[u8], signature: &[u8]) -> bool {
        let check =
            || VerifyingKey::from_bytes(&self.0)?.verify_strict(message, &Signature::from_slice(signature)?);
        check().is_ok()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Statement {
    pub version: u32,
    pub meaning: Meaning,
    pub binding: Hash,
    pub user: UserId,
    pub key_id: String,
    pub at: Instant,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl Statement {
    pub const VERSION: u32 = 1;

    pub fn sign(self, key: &SigningKey) -> Signed {
        let signature = key.sign(&canonical(&json!(self))).to_bytes().to_vec();
        Signed { statement: self, signature }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Signed {
    pub statement: Statement,
    #[serde(with = "hex")]
    pub signature: Vec<u8>,
}

impl Signed {
    pub fn is_by(&self, key: &PublicKey) -> bool {
        self.statement.key_id == key.id() && key.verifies(&canonical(&json!(self.statement)), &self.signature)
    }

    pub fn user(&self) -> &UserId {
        &self.statement.user
    }
}
