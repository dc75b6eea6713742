//! A worker. Only workers speak to Temporal: an API node leaves its notes in the database.

mod queue;
mod relay;
mod workflow;

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use aval_host::{Cluster, Host};
use temporalio_client::envconfig::LoadClientConfigProfileOptions;
use temporalio_client::{Client, ClientOptions};
use temporalio_sdk::runtime::worker_tuner::{FixedSizeSlotSupplier as Slots, TunerHolder};
use temporalio_sdk::{Runtime, Worker, WorkerOptions};
use tokio::task::JoinSet;

use self::queue::QUEUE;
use self::relay::Relay;
use self::workflow::{Execution, Tasks};
use crate::{Fault, Postgres};

const WORKFLOW_TASKS_AT_ONCE: usize = 32;
const BETWEEN_POLLS_FOR_TENANTS: Duration = Duration::from_secs(1);

/// Runs up to `at_once` executions at a time. After `stop` it takes no more, and returns when each has ended
/// or is waiting. Temporal's own environment variables give its address.
pub async fn work(
    postgres: Arc<Postgres>,
    host: Arc<Host>,
    at_once: NonZeroUsize,
    ready: impl FnOnce(),
    stop: impl Future<Output = ()>,
) -> Result<(), Fault> {
    let (connection, options) = ClientOptions::load_from_config(LoadClientConfigProfileOptions::default())
        .map_err(|error| format!("Temporal's settings: {error}"))?;
    let address = connection.target.clone();
    let client = Client::connect(connection, options)
        .await
        .map_err(|error| format!("Temporal at {address}: {error}"))?;
    let slots = TunerHolder::builder()
        .workflow_task_slot_supplier(Slots::new(WORKFLOW_TASKS_AT_ONCE))
        .activity_task_slot_supplier(Slots::new(at_once.get()))
        .local_activity_task_slot_supplier(Slots::new(1))
        .nexus_task_slot_supplier(Slots::new(1));
    // Workflows are not cached, so that none is tied to a worker that has died.
    let options = WorkerOptions::new(QUEUE)
        .tuner(slots.build())
        .max_cached_workflows(0)
        .register_workflow::<Execution>()?
        .register_activities(Tasks(host));
    let runtime = Runtime::from_current_tokio(Default::default())?;
    let mut worker = Worker::new(&runtime, client.clone(), options.build())?;
    let shut_down = worker.shutdown_handle();

    let relay = async {
        let (mut relays, mut known) = (JoinSet::new(), BTreeSet::new());
        loop {
            for tenant in postgres.tenants().into_iter().filter(|tenant| known.insert(tenant.clone())) {
                relays.spawn(Relay { postgres: Arc::clone(&postgres), client: client.clone(), tenant }.run());
            }
            tokio::time::sleep(BETWEEN_POLLS_FOR_TENANTS).await;
        }
    };
    let until_stopped = async {
        tokio::select! { () = relay => {}, () = stop => shut_down() }
        std::future::pending().await
    };
    ready();
    tokio::select! {
        ran = worker.run() => Ok(ran?),
        never = until_stopped => never,
    }
}
