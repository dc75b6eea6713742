//! Telling Temporal what a tenant's journal needs. A note leaves the outbox only after Temporal has it, and telling it
//! twice does no harm.

use std::sync::Arc;
use std::time::Duration;

use aval_host::Cluster;
use aval_runtime::StoreError;
use aval_runtime::store::{Cell, Reader};
use futures::future::try_join_all;
use temporalio_client::{Client, WorkflowIdConflictPolicy, WorkflowStartOptions};

use super::queue::QUEUE;
use super::workflow::{Execution, Ids};
use crate::{Fault, Postgres};

/// Sweeps find workflows that Temporal has lost, and the executions that a tenant arrives with.
const BETWEEN_SWEEPS: Duration = Duration::from_secs(60);
const BETWEEN_ATTEMPTS: Duration = Duration::from_secs(1);

/// Leases some notes, so that other workers do not relay them too. The lease runs out if this worker dies.
const LEASE: &str = "UPDATE outbox SET leased_until = now() + interval '5 seconds'
    WHERE seq IN (SELECT seq FROM outbox WHERE leased_until < now() ORDER BY seq LIMIT 32 FOR UPDATE SKIP LOCKED)
    RETURNING seq, execution";

pub(super) struct Relay {
    pub postgres: Arc<Postgres>,
    pub client: Client,
    pub tenant: String,
}

impl Relay {
    /// Relays notes and sweeps, and never returns.
    pub(super) async fn run(self) {
        let mut changes = self.postgres.changes(&self.tenant);
        let follow = async {
            loop {
                match self.empty_outbox().await {
                    Ok(()) => _ = changes.changed().await,
                    Err(error) => self.rest_after(&error).await,
                }
            }
        };
        let sweep = async {
            loop {
                match self.sweep().await {
                    Ok(()) => tokio::time::sleep(BETWEEN_SWEEPS).await,
                    Err(error) => self.rest_after(&error).await,
                }
            }
        };
        tokio::join!(follow, sweep);
    }

    async fn rest_after(&self, error: &Fault) {
        tracing::warn!(self.tenant, %error, "Temporal has not been told yet");
        tokio::time::sleep(BETWEEN_ATTEMPTS).await;
    }

    fn workflow(&self, execution: &str) -> (Ids, WorkflowStartOptions) {
        let options = WorkflowStartOptions::new(QUEUE, format!("{}/{execution}", self.tenant))
            .id_conflict_policy(WorkflowIdConflictPolicy::UseExisting);
        (Ids { tenant: self.tenant.clone(), execution: execution.to_owned() }, options.build())
    }

    async fn nudge(&self, execution: &str, seq: u64) -> Result<(), Fault> {
        let (ids, options) = self.workflow(execution);
        self.client.signal_with_start_workflow(Execution::run, ids, Execution::nudge, seq, options).await?;
        Ok(())
    }

    async fn empty_outbox(&self) -> Result<(), Fault> {
        loop {
            let notes = self.outbox(LEASE, None).await?;
            if notes.is_empty() {
                return Ok(());
            }
            let nudges = notes.iter().map(|(seq, execution)| self.nudge(execution, seq.unsigned_abs()));
            try_join_all(nudges.collect::<Vec<_>>()).await?;
            let told = notes.iter().map(|(seq, _)| seq.to_string()).collect::<Vec<_>>().join(",");
            self.outbox("DELETE FROM outbox WHERE seq = ANY (string_to_array(?, ',')::bigint[])", Some(told))
                .await?;
        }
    }

    async fn outbox(&self, sql: &'static str, param: Option<String>) -> Result<Vec<(i64, String)>, Fault> {
        let tenant = self.postgres.tenant(&self.tenant);
        let ran = tokio::task::spawn_blocking(move || {
            let (param, mut notes) = (param.as_deref().map(Cell::from), Vec::new());
            let mut keep = |row: &[Cell<'_>]| {
                let note = row[0].as_i64().and_then(|seq| Ok((seq, row[1].as_str()?.to_owned())));
                note.map(|note| notes.push(note)).map_err(StoreError::other)
            };
            tenant.alone(sql, param.as_slice(), &mut keep).map(|()| notes)
        });
        Ok(ran.await??)
    }

    /// Makes sure that every live execution has a workflow, and wakes the workflow of each one that is running.
    async fn sweep(&self) -> Result<(), Fault> {
        let store = Reader::shared(self.postgres.database(&self.tenant))?;
        for (first_seq, id, is_running) in store.read(|db| db.live_ids()).await? {
            if is_running {
                self.nudge(id.as_str(), first_seq).await?;
            } else {
                let (ids, options) = self.workflow(id.as_str());
                self.client.start_workflow(Execution::run, ids, options).await?;
            }
        }
        Ok(())
    }
}
