//! `aval-cluster`. It exits with 0 for done, 1 for a store that fails verification, and 2 for anything else.

mod args;

use std::process::ExitCode;
use std::sync::Arc;

use aval_cluster::{ClusterKey, Fault, Postgres};
use aval_host::{Cluster, Host, Served, Telemetry, VerifyOptions};
use aval_protocol::{AlertView, Language};
use aval_server::{Listen, Options, Server, Transport, asked_to_stop};
use clap::Parser;

use self::args::Command;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The futures of a debug build are large.
const STACK_BYTES: usize = 8 << 20;

fn main() -> ExitCode {
    let (command, _telemetry) = (Command::parse(), Telemetry::start());
    run(command).unwrap_or_else(|fault| {
        eprintln!("error: {fault}");
        ExitCode::from(2)
    })
}

fn run(command: Command) -> Result<ExitCode, Fault> {
    let access = match &command {
        Command::Key { file } => return ClusterKey::create(file).map(|()| ExitCode::SUCCESS),
        Command::Move { cluster, .. }
        | Command::Upgrade { cluster }
        | Command::Api { cluster, .. }
        | Command::Worker { cluster, .. }
        | Command::Verify { cluster, .. } => cluster,
    };
    let state = access.state.clone().or_else(|| Some(dirs::data_local_dir()?.join("aval-cluster")));
    let state = state.ok_or("this user has no data folder; give one for the checkpoints, with --state")?;
    let (postgres, scratch) =
        (Postgres::open(&access.database, ClusterKey::read(&access.key)?, state)?, tempfile::tempdir()?);
    let host = Arc::new(Host::in_cluster(postgres.clone(), scratch.path().to_owned()));
    let runtime =
        tokio::runtime::Builder::new_multi_thread().enable_all().thread_stack_size(STACK_BYTES).build()?;
    runtime.block_on(Box::pin(async {
        let outcome = obey(command, postgres, &host).await;
        host.close().await;
        outcome
    }))
}

async fn obey(command: Command, postgres: Arc<Postgres>, host: &Arc<Host>) -> Result<ExitCode, Fault> {
    match command {
        Command::Key { .. } => {}
        Command::Move { tenant, data, .. } => {
            let moving = Host::from_environment(data).move_out(&tenant).await?;
            let (head, kept) = postgres.receive(&tenant, moving).await?;
            println!(
                "{tenant} is in the cluster, and verifies: {} entries, with the head {}.",
                head.seq, head.hash
            );
            println!("Its old store is in {}. Do not use that again.", kept.display());
        }
        Command::Upgrade { .. } => {
            for tenant in postgres.tenants() {
                host.migrate(&tenant).await?;
                println!("{tenant} is in the present format.");
            }
        }
        Command::Api { listen, .. } => serve(host, &listen).await?,
        Command::Worker { at_once, .. } => {
            let ready = || println!("Working on up to {at_once} executions at a time");
            aval_cluster::work(postgres, Arc::clone(host), at_once, ready, asked_to_stop()?).await?;
        }
        Command::Verify { tenant, deep, head, stop_releases, .. } => {
            return verify(host, tenant, &VerifyOptions { deep, head, signer: None, stop: stop_releases })
                .await;
        }
    }
    Ok(ExitCode::SUCCESS)
}

async fn serve(host: &Arc<Host>, listen: &Listen) -> Result<(), Fault> {
    let (transport, listener) = (listen.transport()?, listen.bind()?);
    let served = Served { demo: matches!(transport, Transport::Loopback), ..Served::default() };
    let options = Options::from_environment(transport, served.clone());
    let (asked, server) = (asked_to_stop()?, Server::start(listener, Arc::clone(host), options)?);
    server.announcement().iter().for_each(|line| println!("{line}"));
    let raised = |alert: &AlertView| eprintln!("ALERT {}: {}", alert.permit_id, alert.message);
    let stopped = async {
        asked.await;
        host.stop_jobs().await;
        server.stop().await
    };
    tokio::select! {
        never = host.run_in_background(&served, || Language::English, raised) => never,
        stopped = stopped => Ok(stopped?),
    }
}

async fn verify(host: &Host, tenant: String, options: &VerifyOptions) -> Result<ExitCode, Fault> {
    let found = host.verify(Some(&tenant), None, options, Arc::default(), Language::English).await?;
    let lines =
        found.problems.iter().map(|problem| &problem.message).chain(&found.remarks).chain(&found.alarm);
    lines.for_each(|line| println!("{line}"));
    if found.intact {
        let counts = format!(
            "{} entries, {} signatures, {} releases",
            found.entries, found.signatures, found.releases
        );
        println!("{tenant} is intact: {counts}. The head is {}.", found.head);
    }
    Ok(ExitCode::from(u8::from(!found.intact)))
}
