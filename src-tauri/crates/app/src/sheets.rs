//! Reporting on a spreadsheet, and reading one where there is no site.

use std::collections::BTreeMap;

use aval_documents::{Cell, Table};
use aval_engine::{Bundle, Instant, Speech};
use aval_import::ToMend;
use aval_protocol::{Bytes, FilePart, ImportProblem, ImportReport, Spreadsheet};
use aval_register::Denial;
use aval_register::imports::{Preview, Setting, preview};
use chrono::NaiveDate;

use crate::problem::{Outcome, Problem};
use crate::views::import_report;

/// Only the sheet itself is judged, so its people need not be on file.
pub fn preview_sheet(
    sheet: &Spreadsheet,
    every_record: bool,
    (now, today): (Instant, NaiveDate),
    bundle: &Bundle,
    speech: &Speech<'_>,
) -> Outcome<ImportReport> {
    let mut found =
        preview(&sheet.kind, &sheet.data.0, &sheet.options, Setting::alone(&bundle.description, now, today))
            .map_err(unreadable)?;
    reported(&mut found, &sheet.name, every_record, speech)
}

/// The report, with the sheet of rows to mend if that was asked for.
pub(crate) fn reported(
    found: &mut Preview,
    name: &str,
    every_record: bool,
    speech: &Speech<'_>,
) -> Outcome<ImportReport> {
    let mut report = import_report(found, every_record, speech);
    let Some((ToMend { headers, rows }, format)) = found.to_mend.take().zip(found.sheet.options.left_out)
    else {
        return Ok(report);
    };
    let (mut table, mut reasons, mut data) =
        (Table::new(&[], speech), BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for ImportProblem { row, column, message } in &report.problems {
        reasons.entry(*row).or_default().push(if column.is_empty() {
            message.clone()
        } else {
            format!("{column}: {message}")
        });
    }
    let added = ["row", "why"].map(|header| ToMend::added(&speech.word(&format!("mend.{header}"))));
    table.headers = headers.into_iter().chain(added).collect();
    for (row, cells) in rows {
        let added = [row.to_string(), reasons.remove(&row).unwrap_or_default().join(" ")];
        table.rows.push(cells.into_iter().chain(added).map(Cell::Text).collect());
    }
    let stem =
        format!("{}-{}", name.rsplit_once('.').map_or(name, |(stem, _)| stem), speech.word("mend.file"));
    let name = table.write(format, &mut data, &stem)?;
    report.left_out = Some(FilePart::of(&name, data.len() as u64, Bytes(data.into()), None));
    Ok(report)
}

/// A file that cannot be read is bad input, where the register would call it a refusal.
pub(crate) fn unreadable(denial: Denial) -> Problem {
    match denial {
        Denial::Refused(why) => Problem::invalid(why),
        Denial::Store(error) => error.into(),
    }
}
