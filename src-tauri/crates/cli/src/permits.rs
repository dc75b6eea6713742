//! `change`, `suspend`, `board` and `people`.

use std::path::PathBuf;

use aval_protocol::{
    AnyChange, ApiError, Board, BoardPermit, Changed, Export, Holding, People, Request, SiteView, Verdict,
};
use chrono::NaiveDate;
use serde_json::json;

use crate::client::{Client, credentials_of};
use crate::looking_back::save_table;
use crate::output::{Status, code, table};
use crate::print;

pub async fn change(client: &Client, change: AnyChange, with: Vec<String>) -> Result<Status, ApiError> {
    let needed = if let AnyChange::Fixed(change) = &change { change.signers_needed() } else { 0 };
    let mut request = Request::Change { change, once: None, signers: None };
    let (session, own) = client.sign_in().await.map_err(|error| match request.stops_work() {
        true => aval_host::refusal(error.code, "notStopped", error.message, client.language),
        false => error,
    })?;
    if let Request::Change { signers, .. } = &mut request {
        let own = (with.len() < needed).then_some(Ok(own));
        let all: Vec<_> =
            own.into_iter().chain(with.into_iter().map(credentials_of)).collect::<Result<_, _>>()?;
        *signers = Some(all).filter(|all| !all.is_empty());
    }
    let changed: Changed = client.send(Some(&session), request).await?;
    client.output.result(&changed, || {
        [format!("Recorded: {}.", changed.id)].into_iter().chain(changed.remark.clone()).collect()
    });
    Ok(Status::Yes)
}

pub async fn save(client: &Client, what: Export, file: PathBuf) -> Result<Status, ApiError> {
    client.save(&client.sign_in().await?.0, what, &file).await?;
    client.output.result(&json!({ "file": file }), || vec![format!("Wrote {}.", file.display())]);
    Ok(Status::Yes)
}

pub async fn board(
    client: &Client,
    day: Option<NaiveDate>,
    precheck: bool,
    out: Option<PathBuf>,
) -> Result<Status, ApiError> {
    let (session, _) = client.sign_in().await?;
    if let Some(file) = out {
        return save_table(client, &session, &file, |format| Export::Board { day, format }).await;
    }
    let board: Board = client.send(Some(&session), Request::Board { day, precheck }).await?;
    client.output.each(&board.permits, || {
        let note = if precheck { " A pre-check authorises nothing." } else { "" };
        let heading = format!(
            "Permits on {}: {}.{note}",
            board.day.format(session.site.date_order.unwrap_or_default().pattern()),
            board.permits.len()
        );
        [heading]
            .into_iter()
            .chain(board.permits.iter().flat_map(|permit| described(permit, &session.site)))
            .collect()
    });
    Ok(Status::Yes)
}

fn described(permit: &BoardPermit, site: &SiteView) -> Vec<String> {
    let hours = [permit.starts_at, permit.ends_at]
        .map(|at| at.map_or("?".to_owned(), |at| print::time(at, site)))
        .join(" – ");
    let overdue = if permit.overdue { ", OVERDUE" } else { "" };
    let mut notes: Vec<_> =
        permit.alerts.iter().map(|alert| ["ALERT".to_owned(), alert.message.clone()]).collect();
    let untold = |problem: &&String| permit.alerts.iter().all(|alert| !alert.message.contains(*problem));
    notes.extend(
        permit
            .now
            .iter()
            .flat_map(|now| &now.problems)
            .filter(untold)
            .map(|it| ["NOT CLEAR".to_owned(), it.clone()]),
    );
    notes.extend(permit.clashes.iter().map(|clash| ["CLASH".to_owned(), clash.clone()]));
    if let Some(found) = &permit.precheck {
        for finding in found.crew.iter().flat_map(|person| &person.problems).chain(&found.problems) {
            let about = finding.subject_name.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
            notes.push([code(&finding.verdict), about + &finding.message]);
        }
        notes.extend(found.due.iter().map(|finding| ["DUE".to_owned(), finding.message.clone()]));
    }
    let title = permit.title.clone().unwrap_or_default();
    [vec![format!("{}  {}{overdue}  {hours}  {title}", permit.id, code(&permit.status))], table(notes)]
        .concat()
}

pub async fn people(
    client: &Client,
    search: String,
    expiring: bool,
    out: Option<PathBuf>,
) -> Result<Status, ApiError> {
    let (session, _) = client.sign_in().await?;
    if let Some(file) = out {
        return save_table(client, &session, &file, |format| Export::People { format }).await;
    }
    let mut next = Some(0);
    while let Some(from) = next {
        let page: People =
            client.send(Some(&session), Request::People { search: search.clone(), expiring, from }).await?;
        client.output.each(&page.rows, || {
            let lines = page.rows.iter().flat_map(|row| {
                let held = row.cells.iter().filter(|cell| cell.state != Holding::None);
                let who = format!(
                    "{}  {}  {}",
                    row.person.id,
                    row.person.name.clone().unwrap_or_default(),
                    code(&row.person.status)
                );
                let work = page.work.iter().zip(&row.cleared).filter(|(_, it)| **it == Verdict::Pass);
                let work = work.map(|(work, _)| work.as_str()).collect::<Vec<_>>().join(", ");
                let cleared =
                    ["CLEARED".to_owned(), if work.is_empty() { "For no work".to_owned() } else { work }];
                let held = held.map(|cell| [code(&cell.state), cell.message.clone()]);
                [who].into_iter().chain(table(held.chain([cleared])))
            });
            lines.chain((page.total == 0).then(|| "Nobody matches.".to_owned())).collect()
        });
        next = page.next;
    }
    Ok(Status::Yes)
}
