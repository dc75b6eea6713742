//! `search`, `activity`, `timeline` and `replay`.

use std::path::{Path, PathBuf};

use aval_protocol::{
    ApiError, Export, Filter, Found, LineKind, Lines, Replay, Request, Session, TableFormat,
};
use serde_json::json;

use crate::args::Activity;
use crate::client::Client;
use crate::output::{Status, table, usage};
use crate::print;

const PAGE: usize = 500;

pub fn table_format(file: &Path) -> Result<TableFormat, ApiError> {
    match file.extension().map(|ending| ending.to_ascii_lowercase()).as_ref().and_then(|it| it.to_str()) {
        Some("csv") => Ok(TableFormat::Csv),
        Some("xlsx") => Ok(TableFormat::Xlsx),
        _ => Err(usage(format!("{}: a table's name ends in .csv or .xlsx", file.display()))),
    }
}

pub async fn save_table(
    client: &Client,
    session: &Session,
    file: &Path,
    what: impl FnOnce(TableFormat) -> Export,
) -> Result<Status, ApiError> {
    client.save(session, what(table_format(file)?), file).await?;
    client.output.result(&json!({ "file": file }), || vec![format!("Wrote {}.", file.display())]);
    Ok(Status::Yes)
}

pub async fn search(
    client: &Client,
    filter: Filter,
    limit: usize,
    out: Option<PathBuf>,
) -> Result<Status, ApiError> {
    let (session, _) = client.sign_in().await?;
    if let Some(file) = out {
        return save_table(client, &session, &file, |format| Export::Executions { filter, format }).await;
    }
    let mut all = Found { rows: Vec::new(), next: None };
    while all.rows.is_empty() || (all.next.is_some() && all.rows.len() < limit) {
        let request = Request::Search {
            filter: filter.clone(),
            before: all.next,
            limit: (limit - all.rows.len()).min(PAGE) as u32,
        };
        let page: Found = client.send(Some(&session), request).await?;
        all = Found { rows: [all.rows, page.rows].concat(), next: page.next };
        if all.next.is_none() {
            break;
        }
    }
    client.output.each(&all.rows, || {
        let rows = table(all.rows.iter().map(|row| {
            let signers =
                row.signers.iter().map(|signer| signer.user.as_str()).collect::<Vec<_>>().join(", ");
            [
                print::time(row.started_at, &session.site),
                row.execution_id.clone(),
                row.permit_id.clone(),
                row.outcome.clone(),
                signers,
                row.title.clone().unwrap_or_default(),
            ]
        }));
        if rows.is_empty() { vec!["No execution matches.".to_owned()] } else { rows }
    });
    all.next.iter().for_each(|_| client.output.remark("there is more; raise --limit"));
    match (&filter.person, client.output.json) {
        (None, _) => {}
        (Some(_), true) => {
            client.output.remark("these are executions; --parts lists their part in permits, checked or not")
        }
        (Some(_), false) => return parts(client, &session, filter, limit).await,
    }
    Ok(Status::Yes)
}

pub async fn parts(
    client: &Client,
    session: &Session,
    filter: Filter,
    limit: usize,
) -> Result<Status, ApiError> {
    let Filter { person, permit, from, to, .. } = filter;
    let page = |before| Request::Parts {
        person: person.clone().unwrap_or_default(),
        permit: permit.clone(),
        from,
        to,
        before,
    };
    show_pages(client, session, limit, page).await
}

pub async fn activity(client: &Client, args: Activity) -> Result<Status, ApiError> {
    let (session, _) = client.sign_in().await?;
    let kinds = [
        (args.refusals, LineKind::Refusal),
        (args.changes, LineKind::Administration),
        (args.health, LineKind::Health),
    ];
    let kind = kinds.into_iter().find_map(|(is_wanted, kind)| is_wanted.then_some(kind));
    let page =
        |before| Request::Activity { kind, user: args.of.clone(), from: args.from, to: args.to, before };
    show_pages(client, &session, args.limit, page).await
}

async fn show_pages(
    client: &Client,
    session: &Session,
    limit: usize,
    page: impl Fn(Option<u64>) -> Request,
) -> Result<Status, ApiError> {
    let mut all = Lines { lines: Vec::new(), next: None };
    loop {
        let page: Lines = client.send(Some(session), page(all.next)).await?;
        all = Lines { lines: [all.lines, page.lines].concat(), next: page.next };
        if all.next.is_none() || all.lines.len() > limit {
            break;
        }
    }
    if all.lines.len() > limit {
        all.lines.truncate(limit);
        client.output.remark("there is more; raise --limit");
    }
    Ok(show(client, session, &all))
}

pub async fn timeline(client: &Client, permit: String, out: Option<PathBuf>) -> Result<Status, ApiError> {
    let (session, _) = client.sign_in().await?;
    if let Some(file) = out {
        return save_table(client, &session, &file, |format| Export::Timeline { permit, format }).await;
    }
    let mut all: Lines = client.send(Some(&session), Request::Timeline { permit }).await?;
    all.lines.reverse();
    Ok(show(client, &session, &all))
}

fn show(client: &Client, session: &Session, all: &Lines) -> Status {
    client.output.each(&all.lines, || {
        let rows = table(all.lines.iter().flat_map(|line| {
            let changes = line.changes.iter().map(|change| match change.before.as_str() {
                "" => format!("  {}: {}", change.label, change.after),
                before => format!("  {}: {before} → {}", change.label, change.after),
            });
            let own = [
                print::time(line.at, &session.site),
                line.execution_id.clone().unwrap_or_default(),
                line.message.clone(),
            ];
            [own].into_iter().chain(changes.map(|change| [String::new(), String::new(), change]))
        }));
        if rows.is_empty() { vec!["Nothing is recorded.".to_owned()] } else { rows }
    });
    Status::Yes
}

pub async fn replay(client: &Client, execution: String, step: Option<usize>) -> Result<Status, ApiError> {
    let (session, _) = client.sign_in().await?;
    let replay: Box<Replay> = client.send(Some(&session), Request::Replay { execution, step }).await?;
    client.output.result(&replay, || {
        let so_far = replay.steps.iter().take(replay.step);
        let steps = table(so_far.map(|step| {
            [step.step.to_string(), print::exact_time(step.at, &session.site), step.message.clone()]
        }));
        let heading = format!(
            "REPLAY  After event {} of {}. Input {}, bundle {}",
            replay.step,
            replay.steps.len(),
            replay.input,
            replay.execution.bundle
        );
        [
            vec![heading, String::new()],
            steps,
            vec![String::new()],
            print::as_it_stood(&replay.execution, &session.site),
        ]
        .concat()
    });
    Ok(Status::Yes)
}
