//! What Temporal knows of an execution: its ids, and whether it needs a worker now, later or never again.
//! Running workflows replay this code, so a change to the order of its commands needs `ctx.patched`.

use std::sync::Arc;
use std::time::Duration;

use aval_host::Host;
use aval_runtime::{Clock, Rest};
use futures::FutureExt;
use serde::{Deserialize, Serialize};
use temporalio_client::RetryPolicy;
use temporalio_macros::{activities, workflow, workflow_methods};
use temporalio_sdk::activities::{ActivityContext, ActivityError};
use temporalio_sdk::workflows::select;
use temporalio_sdk::{
    ActivityOptions, ApplicationFailure, ContinueAsNewOptions, SyncWorkflowContext, WorkflowContext,
    WorkflowResult,
};

const BETWEEN_HEARTBEATS: Duration = Duration::from_secs(1);
/// After this long with no heartbeat, another worker takes the execution over.
const PATIENCE_WITH_SILENCE: Duration = Duration::from_secs(10);
/// Far longer than any check may take.
const LONGEST_STRETCH: Duration = Duration::from_secs(3600);
const LONGEST_BACKOFF: Duration = Duration::from_secs(10);
/// So that clocks which differ a little do not wake a workflow again and again.
const SHORTEST_SLEEP: Duration = Duration::from_millis(250);

#[derive(Clone, Serialize, Deserialize)]
pub struct Ids {
    pub tenant: String,
    pub execution: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Next {
    Never,
    WhenNudged,
    /// The execution needs a worker in this many milliseconds, or sooner if it is nudged.
    InMs(u64),
}

#[workflow]
#[derive(Default)]
pub struct Execution {
    nudged: bool,
}

#[workflow_methods]
impl Execution {
    #[run]
    pub async fn run(ctx: &mut WorkflowContext<Self>, ids: Ids) -> WorkflowResult<()> {
        loop {
            ctx.state_mut(|it| it.nudged = false);
            let options = ActivityOptions::with_start_to_close_timeout(LONGEST_STRETCH)
                .heartbeat_timeout(PATIENCE_WITH_SILENCE)
                .retry_policy(RetryPolicy::builder().maximum_interval(LONGEST_BACKOFF).build());
            let next = ctx.execute_activity(Tasks::work, ids.clone(), options.build()).await?;
            let nudged = || ctx.wait_condition(|it: &Self| it.nudged);
            match next {
                Next::Never => return Ok(()),
                Next::WhenNudged => nudged().await?,
                Next::InMs(ms) => select! {
                    _ = ctx.timer(Duration::from_millis(ms)) => {}
                    _ = nudged() => {}
                },
            }
            if ctx.continue_as_new_suggested() {
                ctx.continue_as_new(ids.clone(), ContinueAsNewOptions::default())?;
            }
        }
    }

    /// Signals that the journal has a new entry for this execution.
    #[signal]
    pub fn nudge(&mut self, _: &mut SyncWorkflowContext<Self>, _seq: u64) {
        self.nudged = true;
    }
}

pub struct Tasks(pub Arc<Host>);

#[activities]
impl Tasks {
    #[activity]
    pub async fn work(self: Arc<Self>, ctx: ActivityContext, ids: Ids) -> Result<Next, ActivityError> {
        let mut run = self.0.run(&ids.tenant, ids.execution.as_str().into()).boxed();
        let rest = loop {
            match tokio::time::timeout(BETWEEN_HEARTBEATS, &mut run).await {
                Ok(rest) => break rest,
                Err(_) => ctx.record_heartbeat(()).await?,
            }
        };
        match rest {
            Ok(Rest::Over) => Ok(Next::Never),
            Ok(Rest::Waiting(None)) => Ok(Next::WhenNudged),
            Ok(Rest::Waiting(Some(at))) => {
                let sleep = (at - Clock::System.now()).to_std().unwrap_or_default().max(SHORTEST_SLEEP);
                Ok(Next::InMs(sleep.as_millis().try_into()?))
            }
            // An error's message could quote anything, so Temporal's history is given only the code.
            Err(error) => {
                tracing::warn!(ids.tenant, ids.execution, error.message, "the work will be tried again");
                Err(ActivityError::application(ApplicationFailure::new(format!("{:?}", error.code))))
            }
        }
    }
}
