//! Verifying only reads the store, so a failure is left beside it for whoever next writes: in the tenant's folder, or
//! in a cluster's safe, where every node finds it.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use aval_app::{Outcome, Problem, blocking};
use aval_engine::{Flaw, Phrase};
use aval_runtime::{Vault, VaultError};
use secrecy::ExposeSecret;

use crate::folder::{TenantFolder, at};

const NAME: &str = "failed-verification.json";

impl TenantFolder {
    fn alarm_file(&self) -> PathBuf {
        self.path.join(NAME)
    }

    fn safe(&self) -> Option<Vault> {
        self.cluster.is_some().then(|| self.vault.clone())
    }

    pub(crate) async fn alarm(&self) -> Outcome<Option<Flaw>> {
        let left = match self.safe() {
            Some(safe) => match blocking(move || Ok::<_, Problem>(safe.get(NAME))).await? {
                Err(VaultError::Missing { .. }) => return Ok(None),
                kept => kept?.expose_secret().into(),
            },
            None => match fs::read(self.alarm_file()) {
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
                read => read.map_err(at(&self.alarm_file()))?,
            },
        };
        Ok(Some(serde_json::from_slice(&left).unwrap_or(Flaw::elsewhere(Phrase::new("flaw.forgotten")))))
    }

    /// Saves a failed verification for the next writer to journal. The error says why it could not be saved.
    pub(crate) async fn raise_alarm(&self, flaw: &Flaw) -> Result<(), String> {
        // Neither this note nor the tenant's stream keeps secrets, and a row is named by what it holds.
        let of_table = flaw
            .what
            .args
            .get("table")
            .map(|table| Flaw::elsewhere(Phrase::new("flaw.unproved").with("table", table)));
        let text = serde_json::json!(of_table.as_ref().unwrap_or(flaw)).to_string();
        let Some(safe) = self.safe() else {
            let write = |mut file: File| file.write_all(text.as_bytes()).and_then(|()| file.sync_all());
            return File::create(self.alarm_file()).and_then(write).map_err(|error| error.to_string());
        };
        let kept = tokio::task::spawn_blocking(move || safe.set(NAME, &text.into())).await;
        kept.map_err(|error| error.to_string())?.map_err(|error| error.to_string())
    }

    /// Removes the saved failure, once it is in the journal or the store has been replaced.
    pub(crate) async fn clear_alarm(&self) {
        match self.safe() {
            Some(safe) => _ = blocking(move || safe.remove(NAME)).await,
            None => _ = fs::remove_file(self.alarm_file()),
        }
    }
}
