//! `audit`: packs, reports, and verifying.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use aval_host::{Meter, VerifyOptions};
use aval_protocol::{ApiError, Changes, Export, Filter, Request, Verification};
use serde_json::json;

use crate::args::Audit;
use crate::client::Client;
use crate::output::Status;
use crate::progress::watching;

pub async fn run(client: &Client, command: Audit) -> Result<Status, ApiError> {
    match command {
        Audit::Verify { file, deep, head, signer, stop_releases } => {
            verify(client, file, VerifyOptions { deep, head, signer, stop: stop_releases }).await
        }
        Audit::Export { file, executions, filter, health } => {
            export(client, &file, filter.with(executions), health).await
        }
        Audit::Report { execution, file, health } => {
            crate::permits::save(client, Export::Report { execution, health }, file).await
        }
        Audit::Accept { reason } => {
            let recorded: Changes =
                client.send(Some(&client.sign_in().await?.0), Request::AcceptStore { reason }).await?;
            let said = "Recorded. The query tables were rebuilt, what was waiting has expired, and releases can go on.";
            client
                .output
                .result(&recorded, || [said.to_owned()].into_iter().chain(recorded.remark.clone()).collect());
            Ok(Status::Yes)
        }
    }
}

/// Each execution that was named gets its report beside the pack.
async fn export(client: &Client, file: &Path, filter: Filter, health: bool) -> Result<Status, ApiError> {
    let ((session, _), mut reports) = (client.sign_in().await?, Vec::new());
    client.save(&session, Export::Pack { filter: filter.clone(), health }, file).await?;
    for execution in filter.executions.into_iter().flatten().map(|id| id.trim().to_uppercase()) {
        let report = file.with_extension(format!("{execution}.pdf"));
        // A report is of the whole crew.
        client
            .save(&session, Export::Report { execution, health: health && filter.person.is_none() }, &report)
            .await?;
        reports.push(report);
    }
    client.output.result(&json!({ "file": file, "reports": reports, "health": health }), || {
        let note = if health { "It holds health data." } else { "Health data is withheld." };
        let written = reports.iter().map(|report| format!("Wrote {}.", report.display()));
        [format!("Wrote {}. {note}", file.display())].into_iter().chain(written).collect()
    });
    Ok(Status::Yes)
}

async fn verify(client: &Client, file: Option<PathBuf>, options: VerifyOptions) -> Result<Status, ApiError> {
    let found = match client.verifier(file.as_deref()) {
        Some(host) => {
            let meter = Arc::<Meter>::default();
            let verifying = host.verify(
                client.tenant.as_deref(),
                file.as_deref(),
                &options,
                Arc::clone(&meter),
                client.language,
            );
            watching(verifying, async || meter.read()).await?
        }
        None => {
            let VerifyOptions { deep, head, signer, stop } = options;
            let request = Request::Verify { deep, head, signer, stop: Some(stop) };
            client.send_stoppable(&client.sign_in().await?.0, request).await?
        }
    };
    client.output.result(&found, || lines(&found, if file.is_some() { "pack" } else { "journal" }));
    Ok(Status::yes_if(found.intact && found.alarm.is_none()))
}

fn lines(found: &Verification, what: &str) -> Vec<String> {
    let of = if found.tenant.is_empty() { String::new() } else { format!(" of {}", found.tenant) };
    let verdict = match (found.intact, found.unexpected) {
        (true, _) => "intact",
        (false, true) => "NOT the one that you expected",
        (false, false) => "NOT intact",
    };
    let mut lines = vec![format!("The {what}{of} is {verdict}.")];
    lines.extend(found.problems.iter().map(|problem| {
        format!("  {}{}", problem.message, if problem.explained { " (accounted for)" } else { "" })
    }));
    lines.extend(
        found.alarm.iter().flat_map(|alarm| {
            [alarm.clone(), "Next: aval audit accept --reason REASON --as ADMIN".to_owned()]
        }),
    );
    let Verification { entries, executions, signatures, releases, redecided, .. } = found;
    let again = if *redecided > 0 { format!(" Checks decided again: {redecided}.") } else { String::new() };
    lines.push(format!(
        "Entries: {entries}. Executions: {executions}. Signatures: {signatures}. Releases: {releases}.{again}"
    ));
    lines.extend([format!("Signer: {}", found.signer), format!("Head: {}", found.head)]);
    lines.extend(found.remarks.iter().cloned());
    lines.extend(
        found
            .unexpected
            .then(|| "Next, if it was typed right: the same command with --stop-releases".to_owned()),
    );
    lines
}
