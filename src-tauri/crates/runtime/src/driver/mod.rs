//! The one task that runs a tenant's executions: it feeds the engine, commits, and only then acts.

mod bundles;
mod claims;
mod command;
mod commit;
mod core;
mod local;
mod obey;
mod parts;
mod sharing;
mod spans;
mod throttle;
mod time;
mod work;

use std::sync::Arc;
use std::time::Duration;

use aval_engine::execution::Start;
use aval_engine::tenant::{self};
use aval_engine::{AgentId, Bundle, Execution, ExecutionId, Hash, Health, Tenant, UserId};
use tokio::sync::{mpsc, oneshot, watch};
use tokio_util::task::AbortOnDropHandle;

pub use self::bundles::Bundles;
pub use self::command::{Act, DriverError, Rest};
use self::command::{Command, Reply};
use self::core::Core;
pub(crate) use self::local::unrecorded_answer;
use self::parts::Shared;
pub use self::parts::{AgentHost, Parts};
use crate::store::Head;
use crate::{Refused, StoreError};

const QUEUED_COMMANDS: usize = 1024;
const RETRY_STORE_AFTER: Duration = Duration::from_secs(5);
const PATIENCE_WITH_WORKERS: Duration = Duration::from_secs(30);

/// A handle on the driver's task. Dropping it stops the work at once, as a crash would.
pub struct Driver {
    commands: mpsc::Sender<Command>,
    shared: Shared,
    interrupted: Vec<ExecutionId>,
    /// In a shared store: the hash of the latest entry of the tenant's stream that [`Driver::tenant`] is
    /// known to include.
    caught_up: watch::Sender<Hash>,
    task: AbortOnDropHandle<()>,
}

impl Driver {
    /// Takes up whatever the journal shows to be outstanding. `loaded` saves parsing a bundle again.
    pub async fn start(parts: Parts, loaded: Option<Arc<Bundle>>) -> Result<Self, StoreError> {
        let bundles = Bundles::new(parts.store.reader().clone(), loaded);
        let (tenant, _) = parts.store.reader().read(|db| db.tenant()).await?;
        let shared = Shared {
            parts,
            bundles,
            agent_breakers: Arc::default(),
            tenant: watch::Sender::new(Arc::new(tenant)),
        };
        let core = Core::recover(shared.clone()).await?;
        let (commands, inbox) = mpsc::channel(QUEUED_COMMANDS);
        let interrupted = core.unsettled();
        let task = tokio::spawn(supervise(core, inbox, shared.clone()));
        Ok(Self {
            commands,
            shared,
            interrupted,
            caught_up: watch::Sender::default(),
            task: AbortOnDropHandle::new(task),
        })
    }

    /// The executions that were under way, or out of time, when the driver started.
    pub fn interrupted(&self) -> &[ExecutionId] {
        &self.interrupted
    }

    /// Starts reading back every unverified mutation, and returns the ids of their executions.
    pub async fn read_back_all(&self, request: String) -> Result<Vec<ExecutionId>, DriverError> {
        self.ask(|reply| Command::ReadBackAll { request, reply }).await
    }

    /// The health of the agent itself, apart from its sources.
    pub fn health(&self, agent: &AgentId) -> Health {
        self.shared.agent_breakers.health(agent)
    }

    /// Stops at once, as a crash would, and returns when the loop has let go of the store.
    pub async fn stop(&self) {
        self.task.abort();
        self.commands.closed().await;
    }

    /// The last entry that has been committed.
    pub fn head(&self) -> Head {
        *self.shared.parts.store.head().borrow()
    }

    /// The tenant as last committed.
    pub fn tenant(&self) -> Arc<Tenant> {
        Arc::clone(&self.shared.tenant.borrow())
    }

    /// Afterwards [`Driver::tenant`] and the store's head have all that any process committed before the call.
    pub async fn refresh(&self) -> Result<(), DriverError> {
        if self.shared.parts.store.is_shared() {
            let last = self.shared.parts.store.refresh().await?;
            if *self.caught_up.borrow() != last {
                self.ask(|reply| Command::CatchUp { reply }).await?;
                self.caught_up.send_replace(last);
            }
        }
        Ok(())
    }

    /// In a shared store: runs the execution here, taking it from any other process, until it needs no worker.
    pub async fn run(&self, id: ExecutionId) -> Result<Rest, DriverError> {
        self.ask(|reply| Command::Run { id, reply }).await
    }

    pub async fn bundle(&self, hash: Hash) -> Result<Arc<Bundle>, StoreError> {
        self.shared.bundles.get(hash).await
    }

    /// With `wait`, returns when the execution ends or needs a person. An id that exists is not started again.
    pub async fn begin(&self, id: ExecutionId, start: Start, wait: bool) -> Result<Execution, DriverError> {
        self.ask_about(id.clone(), |reply| Command::Start { id, start, wait, reply }).await
    }

    /// Returns when the execution ends or needs a person.
    pub async fn act(
        &self,
        id: ExecutionId,
        by: UserId,
        act: Act,
        request: String,
    ) -> Result<Execution, DriverError> {
        self.ask_about(id.clone(), |reply| Command::Act { id, by, act, request, reply }).await
    }

    pub async fn administer(&self, input: tenant::Input) -> Result<(), DriverError> {
        self.ask(|reply| Command::Tenant { input, reply }).await
    }

    /// Cancels whatever still could lead to a mutation of that subject.
    pub async fn stop_subject(&self, subject: String) -> Result<(), DriverError> {
        self.ask(|reply| Command::Stop { subject, reply }).await
    }

    /// Journals a refusal that was made before the engine was asked.
    pub async fn record(&self, refused: Refused) -> Result<(), DriverError> {
        self.ask(|reply| Command::Refused { refused, reply }).await
    }

    /// Returns once no execution is running here: each has ended or waits for a person.
    pub async fn settle(&self) -> Result<(), DriverError> {
        self.ask(|reply| Command::Settle { reply }).await
    }

    /// Sends a command about an execution. In a shared store, if no worker finishes it in time, returns the
    /// execution as it stands in the journal.
    async fn ask_about(
        &self,
        id: ExecutionId,
        command: impl FnOnce(Reply<Execution>) -> Command,
    ) -> Result<Execution, DriverError> {
        let as_it_stands = async {
            tokio::time::sleep(PATIENCE_WITH_WORKERS).await;
            self.ask(|reply| Command::Show { id, reply }).await
        };
        tokio::select! {
            biased;
            answer = self.ask(command) => answer,
            answer = as_it_stands, if self.shared.parts.store.is_shared() => answer,
        }
    }

    async fn ask<T>(&self, command: impl FnOnce(Reply<T>) -> Command) -> Result<T, DriverError> {
        let (reply, answer) = oneshot::channel();
        self.commands.send(command(reply)).await.map_err(|_| DriverError::Closed)?;
        answer.await.map_err(|_| DriverError::Closed)?
    }
}

/// When a commit fails, memory is ahead of the disk. So memory is dropped and read again, as after a crash.
async fn supervise(mut core: Core, mut inbox: mpsc::Receiver<Command>, shared: Shared) {
    let mut first = None;
    while let Err(error) = core.run(&mut first, &mut inbox).await {
        tracing::error!(%error, "the store failed; work has stopped");
        let error = DriverError::from(error);
        core.fail(&error);
        first.take().into_iter().for_each(|command| command.fail(error.clone()));
        core = loop {
            let command = match tokio::time::timeout(RETRY_STORE_AFTER, inbox.recv()).await {
                Ok(None) => return,
                waited => waited.ok().flatten(),
            };
            match Core::recover(shared.clone()).await {
                Ok(core) => {
                    first = command;
                    break core;
                }
                Err(error) => {
                    command.into_iter().zip([error]).for_each(|(command, error)| command.fail(error.into()))
                }
            }
        };
    }
}
