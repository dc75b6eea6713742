//! What is kept apart from a store: its installation's key, which signs it and opens it, and where its journal lately
//! stood. A copy of the store from before that checkpoint cannot pass for the present one.

use std::collections::BTreeMap;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use atomic_write_file::AtomicWriteFile;
use aval_app::{Outcome, Problem, blocking};
use aval_engine::{Flaw, Phrase};
use aval_runtime::keys::{self, SigningKey};
use aval_runtime::store::Checkpoint;
use aval_runtime::{Vault, VaultError};
use secrecy::{ExposeSecret, SecretString};

/// The keys that this process has read, by name, so that a keyring is asked for each only once.
#[derive(Clone, Default)]
pub(crate) struct KnownKeys(Arc<Mutex<BTreeMap<String, SigningKey>>>);

#[derive(Clone)]
pub(crate) struct Secrets {
    pub vault: Vault,
    pub name: String,
    pub known: KnownKeys,
    /// In a cluster: this node's own file for the checkpoint, since the vault is rolled back with the database.
    pub checkpoint_file: Option<PathBuf>,
}

impl Secrets {
    fn known(&self) -> MutexGuard<'_, BTreeMap<String, SigningKey>> {
        self.known.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The key's name in the vault, and the key as it is stored there.
    pub(crate) async fn exported(&self) -> Outcome<(String, SecretString)> {
        let Self { vault, name, .. } = self.clone();
        blocking(move || vault.get(&name).map(|secret| (name, secret))).await
    }

    pub(crate) async fn key(&self) -> Outcome<SigningKey> {
        if let Some(key) = self.known().get(&self.name) {
            return Ok(key.clone());
        }
        let mut seed = [0; 32];
        hex::decode_to_slice(self.exported().await?.1.expose_secret(), &mut seed)
            .map_err(Problem::internal)?;
        self.known().insert(self.name.clone(), SigningKey::from_bytes(&seed));
        Ok(SigningKey::from_bytes(&seed))
    }

    pub(crate) async fn keep_key(&self, key: &SigningKey) -> Outcome<()> {
        let (Self { vault, name, .. }, secret) = (self.clone(), hex::encode(key.as_bytes()).into());
        blocking(move || vault.set(&name, &secret)).await
    }

    /// The inner error is for a node's file that the installation's key did not sign.
    pub(crate) async fn checkpoint(&self) -> Outcome<Result<Option<Checkpoint>, Flaw>> {
        let Self { vault, name, checkpoint_file, .. } = self.clone();
        let Some(file) = checkpoint_file else {
            let kept = blocking(move || match vault.get(&format!("{name}/checkpoint")) {
                Err(VaultError::Missing { .. }) => Ok(None),
                kept => serde_json::from_str(kept?.expose_secret()).map_err(Problem::internal),
            });
            return kept.await.map(Ok);
        };
        let (key, kept) = match std::fs::read(&file) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Ok(None)),
            read => (self.key().await?, read?),
        };
        let signed = serde_json::from_slice::<(Checkpoint, String)>(&kept)
            .ok()
            .filter(|(it, tag)| *tag == tag_of(it, &key));
        let forged =
            || Flaw::elsewhere(Phrase::new("flaw.checkpoint").with("file", file.display().to_string()));
        Ok(signed.map(|(checkpoint, _)| Some(checkpoint)).ok_or_else(forged))
    }

    pub(crate) async fn keep_checkpoint(&self, checkpoint: Checkpoint) -> Outcome<()> {
        let Self { vault, name, checkpoint_file, .. } = self.clone();
        let Some(path) = checkpoint_file else {
            let text = serde_json::json!(checkpoint).to_string().into();
            return blocking(move || vault.set(&format!("{name}/checkpoint"), &text)).await;
        };
        let signed = serde_json::json!((checkpoint, tag_of(&checkpoint, &self.key().await?)));
        blocking(move || {
            AtomicWriteFile::open(path)
                .and_then(|mut file| writeln!(file, "{signed}").and_then(|()| file.commit()))
        })
        .await
    }
}

fn tag_of(checkpoint: &Checkpoint, key: &SigningKey) -> String {
    hex::encode(keys::mac(key.as_bytes(), format!("checkpoint {}", serde_json::json!(checkpoint)).as_bytes()))
}
