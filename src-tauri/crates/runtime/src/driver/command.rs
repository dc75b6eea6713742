//! What the driver can be asked, and how that can fail.

use std::sync::Arc;

use aval_engine::execution::Start;
use aval_engine::tenant::{self, Refusal};
use aval_engine::{Execution, ExecutionId, Instant, Meaning, TaskId, UserId, Verdict};
use ed25519_dalek::SigningKey;
use tokio::sync::oneshot;

use crate::{Refused, StoreError};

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

/// Why an execution needs no worker just now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rest {
    Over,
    /// The execution waits for a person or a lock, which will show as a journal entry, or at most until that time.
    Waiting(Option<Instant>),
}

pub(super) type Reply<T> = oneshot::Sender<Result<T, DriverError>>;

pub(super) enum Command {
    Start { id: ExecutionId, start: Start, wait: bool, reply: Reply<Execution> },
    Act { id: ExecutionId, by: UserId, act: Act, request: String, reply: Reply<Execution> },
    Tenant { input: tenant::Input, reply: Reply<()> },
    Refused { refused: Refused, reply: Reply<()> },
    Stop { subject: String, reply: Reply<()> },
    Settle { reply: Reply<()> },
    CatchUp { reply: Reply<()> },
    Show { id: ExecutionId, reply: Reply<Execution> },
    Run { id: ExecutionId, reply: Reply<Rest> },
    ReadBackAll { request: String, reply: Reply<Vec<ExecutionId>> },
}

impl Command {
    /// Whether the command could change what people may do.
    pub(super) fn changes_tenant(&self) -> bool {
        matches!(self, Self::Tenant { input, .. } if !matches!(input, tenant::Input::SignInTried { .. }))
    }

    pub(super) fn fail(self, error: DriverError) {
        match self {
            Self::ReadBackAll { reply, .. } => _ = reply.send(Err(error)),
            Self::Run { reply, .. } => _ = reply.send(Err(error)),
            Self::Start { reply, .. } | Self::Act { reply, .. } | Self::Show { reply, .. } => {
                _ = reply.send(Err(error))
            }
            Self::Tenant { reply, .. }
            | Self::Refused { reply, .. }
            | Self::Stop { reply, .. }
            | Self::CatchUp { reply }
            | Self::Settle { reply } => _ = reply.send(Err(error)),
        }
    }
}
