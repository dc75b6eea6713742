//! `aval`: reads arguments, sends calls to the API, and prints what comes back.

mod accounts;
mod agents;
mod args;
mod attachments;
mod audit;
mod backups;
mod benchmark;
mod bundles;
mod client;
mod comparison;
mod connections;
mod executions;
mod import;
mod job;
mod looking_back;
mod output;
mod package_files;
mod permits;
mod person;
mod plant;
mod print;
mod progress;
mod rollout;
mod sandbox;
mod serve;
mod simulate;
mod sites;
mod stack;

use std::process::ExitCode;

use aval_protocol::{AnyChange, ApiError, Export, Meaning, RecordChange, Request, SandboxSource, Verdict};
use clap::Parser;

use self::args::{Args, Command};
use self::client::Client;
use self::output::{Output, Status, usage};
use self::stack::STACK_BYTES;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    match std::thread::Builder::new().stack_size(STACK_BYTES).spawn(run) {
        Ok(running) => running.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(error) => Output { json: false }.error(&output::fault(error)).into(),
    }
}

fn run() -> ExitCode {
    let args = match Args::try_parse() {
        Ok(args) => args,
        Err(error) if error.use_stderr() && std::env::args_os().any(|arg| arg == "--json") => {
            return Output { json: true }.error(&usage(error.render().to_string().trim())).into();
        }
        Err(error) => error.exit(),
    };
    let _telemetry = aval_host::Telemetry::start();
    let output = Output { json: args.json };
    let outcome = match &args.command {
        Command::Simulate(simulate) => simulate::run(simulate, args.lang.into(), output),
        _ => tokio::runtime::Builder::new_multi_thread()
            .enable_all()
            .thread_stack_size(STACK_BYTES)
            .build()
            .map_err(output::fault)
            .and_then(|runtime| runtime.block_on(live(args, output))),
    };
    outcome.unwrap_or_else(|error| output.error(&error)).into()
}

async fn live(args: Args, output: Output) -> Result<Status, ApiError> {
    let client = Client::new(&args, output)?;
    use Command::{Bench, Demo, Init, Restore, Resume};
    if matches!(args.command, Bench(_) | Demo { .. } | Init(_) | Restore { .. } | Resume) {
        client.only_here()?;
    }
    let outcome = match args.command {
        Command::Demo { reset, history } => sites::demo(&client, reset, history).await,
        Command::Init(init) => sites::init(&client, init).await,
        Command::User(command) => accounts::run(&client, command).await,
        Command::Import(command) => import::run(&client, command).await,
        Command::Change { change, with } => permits::change(&client, *change, with).await,
        Command::Suspend { permit, reason } => {
            permits::change(
                &client,
                AnyChange::Fixed(RecordChange::Suspend { id: permit, reason, at: None }),
                Vec::new(),
            )
            .await
        }
        Command::Board { day, precheck, out } => permits::board(&client, day, precheck, out).await,
        Command::People { search, expiring, out } => {
            permits::people(&client, search.unwrap_or_default(), expiring, out).await
        }
        Command::Plant { kind, search, unlisted: _ } => plant::list(&client, kind, search).await,
        Command::Attachment(command) => attachments::run(&client, command).await,
        Command::Person(command) => person::run(&client, command).await,
        Command::Print(args) => job::print(&client, args).await,
        Command::Muster { out } => job::muster(&client, out).await,
        Command::Handover { out } => permits::save(&client, Export::Handover, out).await,
        Command::Report { period, out } => job::report(&client, period, out).await,
        Command::Backup(args) => backups::backup(&client, args).await,
        Command::Restore { file, with_recovery_code } => {
            backups::restore(&client, &file, with_recovery_code).await
        }
        Command::Check { permit } => executions::check(&client, permit).await,
        Command::Ask { text } => executions::ask_in_words(&client, text).await,
        Command::Revoke { execution, task } => {
            executions::run(&client, Request::Revoke { execution, task }).await
        }
        Command::TakeOver { execution, task, reason, pass } => {
            let verdict = if pass { Verdict::Pass } else { Verdict::Fail };
            executions::run(&client, Request::TakeOver { execution, task, verdict, reason }).await
        }
        Command::Agents { disable, reason, enable } => {
            agents::run(
                &client,
                disable.or(enable).map_or(Request::Agents, |agent| Request::DisableAgent { agent, reason }),
            )
            .await
        }
        Command::Approve(signing) => executions::sign(&client, Meaning::Approve, signing, None).await,
        Command::Reject { signing, reason } => {
            executions::sign(&client, Meaning::Reject, signing, Some(reason)).await
        }
        Command::Resolve { signing, reason } => {
            executions::sign(&client, Meaning::Resolve, signing, Some(reason)).await
        }
        Command::Cancel { execution } => executions::run(&client, Request::Cancel { execution }).await,
        Command::ReadBack { execution } => executions::run(&client, Request::ReadBack { execution }).await,
        Command::Resume => executions::resume(&client).await,
        Command::Connect(args) => connections::connect(&client, args).await,
        Command::Disconnect { name, approver } => connections::disconnect(&client, name, approver.with).await,
        Command::Connections { test: Some(name), permit, employee } => {
            connections::test(&client, name, permit, employee).await
        }
        Command::Connections { .. } => connections::list(&client).await,
        Command::AcceptClock { reason } => sites::accept_clock(&client, reason).await,
        Command::Inbox { limit } => executions::inbox(&client, limit).await,
        Command::Show { execution } => executions::run(&client, Request::Show { execution }).await,
        Command::Search { filter, limit, parts: true, .. } => {
            looking_back::parts(&client, &client.sign_in().await?.0, filter.with(Vec::new()), limit).await
        }
        Command::Search { filter, limit, out, .. } => {
            looking_back::search(&client, filter.with(Vec::new()), limit, out).await
        }
        Command::Activity(args) => looking_back::activity(&client, args).await,
        Command::Timeline { permit, out } => looking_back::timeline(&client, permit, out).await,
        Command::Replay { execution, step } => looking_back::replay(&client, execution, step).await,
        Command::Compare { bundle, executions, filter } => {
            bundles::compare(&client, &bundle, filter.with(executions)).await
        }
        Command::Bundle(command) => bundles::run(&client, command).await,
        Command::Audit(command) => audit::run(&client, command).await,
        Command::Bench(args) => benchmark::run(args).await,
        Command::PackageFiles { folder } => package_files::write(&folder)
            .map(|()| Status::Yes)
            .map_err(|error| usage(format!("{}: {error}", folder.display()))),
        Command::Serve(args) => serve::run(&client, args).await,
        Command::Rehearse { permit, bundle } => sandbox::rehearse(&client, permit, bundle.as_deref()).await,
        Command::Sandbox { permit, execution, people, out } => {
            let present = SandboxSource::Permit { permit: permit.unwrap_or_default(), people };
            sandbox::sandbox(
                &client,
                execution.map_or(present, |execution| SandboxSource::Execution { execution }),
                out,
            )
            .await
        }
        Command::Simulate(_) => Err(output::fault("a simulation opens no store")),
    };
    client.close().await;
    outcome
}
