//! The one task that runs a tenant's executions: it feeds the engine, commits, and only then acts.

mod bundles;
mod commands;
mod core;
mod local;
mod spans;
mod steps;
mod throttle;
mod time;
mod work;

use std::sync::Arc;
use std::time::Duration;

use aval_engine::execution::Start;
use aval_engine::tenant::{self, Refusal};
use aval_engine::{
    AgentId, Brief, Bundle, Execution, ExecutionId, Hash, Meaning, Step, TaskId, Tenant, UserId, Verdict,
};
use ed25519_dalek::SigningKey;

use tokio::sync::{mpsc, oneshot, watch};
use tokio_util::task::AbortOnDropHandle;

pub use self::bundles::Bundles;
use self::core::Core;
pub(crate) use self::local::unrecorded_answer;
use crate::breaker::Breakers;
use crate::{Clock, Gateway, Health, Refused, Store, StoreError};

const QUEUED_COMMANDS: usize = 1024;
const RETRY_STORE_AFTER: Duration = Duration::from_secs(5);

/// Runs one step of whichever agent a brief is for.
pub type AgentHost = Arc<dyn Fn(&Bundle, &Brief) -> Step + Send + Sync>;

#[derive(Clone)]
pub struct Parts {
    pub store: Store,
    pub gateway: Arc<Gateway>,
    pub clock: Clock,
    pub agents: AgentHost,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum DriverError {
    #[error("refused: {0:?}")]
    Refused(Refusal),
    #[error(transparent)]
    Store(#[from] Arc<StoreError>),
    #[error("the site has been closed")]
    Closed,
}

impl From<StoreError> for DriverError {
    fn from(error: StoreError) -> Self {
        Self::Store(Arc::new(error))
    }
}

/// What a person does to an execution.
pub enum Act {
    Sign { key: Box<SigningKey>, meaning: Meaning, reason: Option<String>, shown: Option<String> },
    Cancel,
    ReadBack,
    Revoke { task: TaskId },
    TakeOver { task: TaskId, verdict: Verdict, reason: String },
}

type Reply<T> = oneshot::Sender<Result<T, DriverError>>;

enum Command {
    Start { id: ExecutionId, start: Start, wait: bool, reply: Reply<Execution> },
    Act { id: ExecutionId, by: UserId, act: Act, request: String, reply: Reply<Execution> },
    Tenant { input: tenant::Input, reply: Reply<()> },
    Refused { refused: Refused, reply: Reply<()> },
    Stop { subject: String, reply: Reply<()> },
    Settle { reply: Reply<()> },
    ReadBackAll { request: String, reply: Reply<Vec<ExecutionId>> },
}

impl Command {
    /// Whether it could change what people may do.
    fn changes_tenant(&self) -> bool {
        matches!(self, Self::Tenant { input, .. } if !matches!(input, tenant::Input::SignInTried { .. }))
    }

    fn fail(self, error: DriverError) {
        match self {
            Self::ReadBackAll { reply, .. } => _ = reply.send(Err(error)),
            Self::Start { reply, .. } | Self::Act { reply, .. } => _ = reply.send(Err(error)),
            Self::Tenant { reply, .. }
            | Self::Refused { reply, .. }
            | Self::Stop { reply, .. }
            | Self::Settle { reply } => _ = reply.send(Err(error)),
        }
    }
}

/// What outlasts a failure of the store.
#[derive(Clone)]
struct Shared {
    parts: Parts,
    bundles: Bundles,
    agent_breakers: Arc<Breakers<AgentId>>,
    tenant: watch::Sender<Arc<Tenant>>,
}

/// Dropping it stops the work at once, as a crash would.
pub struct Driver {
    commands: mpsc::Sender<Command>,
    shared: Shared,
    interrupted: Vec<ExecutionId>,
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
        Ok(Self { commands, shared, interrupted, task: AbortOnDropHandle::new(task) })
    }

    /// The executions that starting found under way, or out of time.
    pub fn interrupted(&self) -> &[ExecutionId] {
        &self.interrupted
    }

    /// Starts reading back every unverified mutation, and says whose.
    pub async fn read_back_all(&self, request: String) -> Result<Vec<ExecutionId>, DriverError> {
        self.ask(|reply| Command::ReadBackAll { request, reply }).await
    }

    /// Of the agent itself, apart from its sources.
    pub fn health(&self, agent: &AgentId) -> Health {
        self.shared.agent_breakers.health(agent)
    }

    /// Stops at once, as a crash would, and returns when the loop has let go of the store.
    pub async fn stop(&self) {
        self.task.abort();
        self.commands.closed().await;
    }

    /// As committed.
    pub fn tenant(&self) -> Arc<Tenant> {
        Arc::clone(&self.shared.tenant.borrow())
    }

    pub async fn bundle(&self, hash: Hash) -> Result<Arc<Bundle>, StoreError> {
        self.shared.bundles.get(hash).await
    }

    /// With `wait`, returns when the execution ends or needs a person. An id that exists is not started again.
    pub async fn begin(&self, id: ExecutionId, start: Start, wait: bool) -> Result<Execution, DriverError> {
        self.ask(|reply| Command::Start { id, start, wait, reply }).await
    }

    /// Returns when the execution ends or needs a person.
    pub async fn act(
        &self,
        id: ExecutionId,
        by: UserId,
        act: Act,
        request: String,
    ) -> Result<Execution, DriverError> {
        self.ask(|reply| Command::Act { id, by, act, request, reply }).await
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

    /// Returns once no execution is running: each has ended or waits for a person.
    pub async fn settle(&self) -> Result<(), DriverError> {
        self.ask(|reply| Command::Settle { reply }).await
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
    while let Err(error) = core.run(first.take(), &mut inbox).await {
        tracing::error!(%error, "the store failed; work has stopped");
        core.fail(&error.into());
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
