//! `bundle` and `compare`.

use std::collections::BTreeMap;
use std::path::Path;

use aval_protocol::{ApiError, Change, Comparisons, Filter, Request};
use serde_json::json;

use crate::args::Bundle;
use crate::client::Client;
use crate::comparison::{described, kept};
use crate::output::{Status, usage};
use crate::progress::Bar;

/// How many executions of each kind of change a person is shown. `--json` has them all.
const MOST_SHOWN: usize = 200;

pub async fn run(client: &Client, command: Bundle) -> Result<Status, ApiError> {
    match command {
        Bundle::Export { folder } => {
            let bundle = client.bundle().await?;
            aval_host::write_bundle(&folder, &bundle).map_err(usage)?;
            let written = json!({ "folder": folder, "files": bundle.files.keys().collect::<Vec<_>>() });
            client.output.result(&written, || {
                vec![format!("Wrote {} files to {}.", bundle.files.len(), folder.display())]
            });
            Ok(Status::Yes)
        }
        Bundle::Release(command) => crate::rollout::run(client, command).await,
        Bundle::Schemas { folder } => {
            let files = aval_host::schemas();
            let write = |(name, text)| {
                std::fs::create_dir_all(folder.join("schemas"))
                    .and_then(|()| std::fs::write(folder.join(name), text))
            };
            files
                .iter()
                .try_for_each(write)
                .map_err(|error| usage(format!("{}: {error}", folder.display())))?;
            let written = json!({ "folder": folder, "files": files.keys().collect::<Vec<_>>() });
            client
                .output
                .result(&written, || vec![format!("Wrote {} files to {}.", files.len(), folder.display())]);
            Ok(Status::Yes)
        }
        Bundle::Check { folder } => {
            let check = aval_host::check_bundle(&aval_host::read_bundle(&folder).map_err(usage)?);
            client.output.result(&check, || {
                let problems = check.problems.iter().map(|problem| {
                    let line = problem.line.map(|line| format!(":{line}")).unwrap_or_default();
                    format!("{}{line}: {}", folder.join(&problem.file).display(), problem.message)
                });
                problems
                    .chain(check.bundle.iter().map(|sound| {
                        format!("{} {} is sound. Hash: {}", sound.name, sound.version, sound.hash)
                    }))
                    .collect()
            });
            Ok(if check.problems.is_empty() { Status::Yes } else { Status::BadInput })
        }
    }
}

pub async fn compare(client: &Client, folder: &Path, filter: Filter) -> Result<Status, ApiError> {
    let bundle = aval_host::read_bundle(folder).map_err(usage)?;
    let ((session, _), bar) = (client.sign_in().await?, Bar::new());
    let (mut before, mut done, mut total) = (None, 0, 0);
    let mut kept_rules = std::collections::BTreeSet::new();
    let mut kinds = BTreeMap::<Change, (usize, Vec<String>)>::new();
    loop {
        let request = Request::Compare {
            bundle: bundle.clone(),
            filter: filter.clone(),
            before,
            every_finding: client.output.json,
        };
        let page: Comparisons = client.quietly(Some(&session), request).await?;
        (before, done, total) = (page.next, done + page.rows.len() as u64, page.total.unwrap_or(total));
        bar.show((done, total));
        bar.aside(|| client.output.each(&page.rows, Vec::new));
        for row in &page.rows {
            let (count, lines) = kinds.entry(row.change).or_default();
            *count += 1;
            kept_rules.extend(row.kept_rules.iter().cloned());
            lines.extend(
                (*count <= MOST_SHOWN && row.change != Change::None)
                    .then(|| described(row))
                    .into_iter()
                    .flatten(),
            );
        }
        if before.is_none() {
            break;
        }
    }
    drop(bar);
    if !client.output.json {
        client.output.result(&(), || [summary(kinds, done), Vec::from_iter(kept(&kept_rules))].concat());
    }
    Ok(Status::Yes)
}

fn summary(kinds: BTreeMap<Change, (usize, Vec<String>)>, total: u64) -> Vec<String> {
    let changed: usize = kinds.range(..=Change::Outcome).map(|(_, (count, _))| count).sum();
    let mut lines = vec![format!("Decisions that would change: {changed} of {total}.")];
    for (change, (count, rows)) in kinds {
        let heading = match change {
            Change::NowReady => "Blocked then, READY now",
            Change::NowBlocked => "Ready then, blocked now",
            Change::Outcome => "Another outcome",
            Change::Terms => "The same decision, on other terms",
            Change::Findings => "The same decision, from other findings",
            Change::CannotCompare => "Cannot compare",
            Change::None => "Unchanged",
        };
        lines.extend([String::new(), format!("{heading}: {count}")].into_iter().chain(rows));
        lines.extend(
            (count > MOST_SHOWN && change != Change::None)
                .then(|| format!("  And {} more: see --json.", count - MOST_SHOWN)),
        );
    }
    lines
}
