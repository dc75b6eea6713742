//! What the keyring holds for one installation: its signing key, and a recent head of its journal. A copy
//! of the store from before that head cannot pass for the present one.

use aval_app::{Outcome, Problem, blocking};
use aval_engine::tenant::Profile;
use aval_runtime::keys::SigningKey;
use aval_runtime::store::Head;
use aval_runtime::{Vault, VaultError};
use secrecy::{ExposeSecret, SecretString};

use crate::folder::{DEMO, TenantFolder};

#[derive(Clone)]
pub(crate) struct Secrets {
    vault: Vault,
    name: String,
}

impl Secrets {
    /// The demo protects nothing, so its key lies beside it and it needs no keyring.
    pub(crate) fn of(folder: &TenantFolder, vault: &Vault, profile: &Profile) -> Self {
        let vault =
            if folder.id == DEMO { Vault::File(folder.path.join("demo-keys.json")) } else { vault.clone() };
        Self { vault: folder.vault(&vault), name: format!("{}/{}", profile.id, profile.key.id()) }
    }

    /// The key's name in the vault, and the key as it is stored there.
    pub(crate) async fn exported(&self) -> Outcome<(String, SecretString)> {
        let Self { vault, name } = self.clone();
        blocking(move || vault.get(&name).map(|secret| (name, secret))).await
    }

    pub(crate) async fn key(&self) -> Outcome<SigningKey> {
        let mut seed = [0; 32];
        hex::decode_to_slice(self.exported().await?.1.expose_secret(), &mut seed)
            .map_err(Problem::internal)?;
        Ok(SigningKey::from_bytes(&seed))
    }

    pub(crate) async fn keep_key(&self, key: &SigningKey) -> Outcome<()> {
        let (Self { vault, name }, secret) = (self.clone(), hex::encode(key.as_bytes()).into());
        blocking(move || vault.set(&name, &secret)).await
    }

    pub(crate) async fn checkpoint(&self) -> Outcome<Option<Head>> {
        let Self { vault, name } = self.clone();
        blocking(move || match vault.get(&format!("{name}/checkpoint")) {
            Err(VaultError::Missing { .. }) => Ok(None),
            kept => serde_json::from_str(kept?.expose_secret()).map_err(Problem::internal),
        })
        .await
    }

    pub(crate) async fn keep_checkpoint(&self, head: Head) -> Outcome<()> {
        let Self { vault, name } = self.clone();
        blocking(move || {
            vault.set(&format!("{name}/checkpoint"), &serde_json::json!(head).to_string().into())
        })
        .await
    }
}
