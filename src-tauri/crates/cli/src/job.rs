//! `muster`, `report` and `print`.

use std::path::PathBuf;

use aval_protocol::{ApiError, Bytes, Export, Figures, Muster, MusterJob, Request, SigningCertificate};
use chrono::NaiveDate;
use serde_json::{Value, json};

use crate::args::{Period, Print};
use crate::client::{Client, certificate_password};
use crate::looking_back::save_table;
use crate::output::{Status, table, usage};
use crate::permits::save;
use crate::print;

/// It fails, after printing what it knows, if anyone may be inside who is not listed.
pub async fn muster(client: &Client, out: Option<PathBuf>) -> Result<Status, ApiError> {
    if let Some(file) = out {
        return save(client, Export::Muster, file).await;
    }
    let (session, _) = client.sign_in().await?;
    let muster: Muster = client.send(Some(&session), Request::Muster).await?;
    let lines_of = |job: &MusterJob| {
        let unknown = (!job.is_counted).then(|| json!({ "employeeId": null, "since": null, "known": false }));
        let mut lines = Vec::from_iter(unknown.into_iter().chain(job.inside.iter().map(|it| json!(it))));
        lines.iter_mut().for_each(|line| line["permitId"] = json!(job.permit_id));
        lines
    };
    let lines: Vec<Value> = muster.jobs.iter().flat_map(lines_of).collect();
    client.output.each(&lines, || {
        let mut rows = Vec::new();
        for job in &muster.jobs {
            let place = job.assets.iter().chain(&job.area).cloned().collect::<Vec<_>>().join(", ");
            let unknown = (!job.is_counted).then(|| ("NOT KNOWN who is inside".to_owned(), String::new()));
            let inside = job.inside.iter().map(|it| {
                let who = it.name.iter().chain([&it.employee_id]).cloned().collect::<Vec<_>>().join("  ");
                (
                    who,
                    format!(
                        "{}since {}",
                        if it.found { "FOUND, " } else { "" },
                        print::time(it.since, &session.site)
                    ),
                )
            });
            rows.extend(
                unknown
                    .into_iter()
                    .chain(inside)
                    .map(|(who, since)| [job.permit_id.clone(), place.clone(), who, since]),
            );
        }
        if rows.is_empty() { vec!["Nobody is recorded as inside.".to_owned()] } else { table(rows) }
    });
    muster.problems.iter().for_each(|problem| client.output.remark(problem));
    Ok(Status::yes_if(muster.problems.is_empty() && muster.jobs.iter().all(|it| it.is_counted)))
}

pub async fn report(client: &Client, period: Period, out: Option<PathBuf>) -> Result<Status, ApiError> {
    let (session, _) = client.sign_in().await?;
    let (from, to) = (period.month.or(period.from), period.to);
    if let Some(file) = out {
        return save_table(client, &session, &file, |format| Export::Figures { from, to, format }).await;
    }
    let figures: Figures = client.send(Some(&session), Request::Figures { from, to }).await?;
    client.output.result(&figures, || {
        let day = |day: NaiveDate| day.format(session.site.date_order.unwrap_or_default().pattern());
        let mut lines = vec![format!("{} – {}", day(figures.from), day(figures.to))];
        for chart in &figures.charts {
            lines.extend([String::new(), format!("{}. {}", chart.title, chart.summary)]);
            let bars =
                chart.bars.iter().map(|it| [it.count.to_string(), it.label.clone(), it.permits.join(" ")]);
            lines.extend(table(bars));
        }
        lines.extend(figures.problems.iter().cloned());
        lines
    });
    Ok(Status::Yes)
}

pub async fn print(
    client: &Client,
    Print { permit, out, address, certificate }: Print,
) -> Result<Status, ApiError> {
    let Some(permit) = permit else { return save(client, Export::BlankPermit, out).await };
    let read = |file: PathBuf| {
        let data = std::fs::read(&file).map_err(|error| usage(format!("{}: {error}", file.display())))?;
        Ok(SigningCertificate { data: Bytes(data.into()), password: certificate_password()? })
    };
    let address = address.filter(|it| !it.is_empty()).or(client.address.clone());
    save(client, Export::Permit { permit, address, certificate: certificate.map(read).transpose()? }, out)
        .await
}
