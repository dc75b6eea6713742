//! A table as CSV or XLSX. Text never becomes a formula.

use std::io::Write;

use aval_engine::{Instant, Language, Speech};
use aval_protocol::TableFormat;
use chrono::{NaiveDate, NaiveDateTime};
use chrono_tz::Tz;
use rust_xlsxwriter::{Format, Workbook, XlsxError};

use crate::Unwritable;

/// A spreadsheet's own limit.
const LONGEST_CELL_CHARS: usize = 32_767;

pub struct Table {
    pub headers: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
    language: Language,
    zone: Tz,
}

pub enum Cell {
    Text(String),
    Time(Instant),
    Count(usize),
}

impl Table {
    pub const MOST_ROWS: usize = 500_000;

    pub fn new(columns: &[&str], speech: &Speech<'_>) -> Self {
        let headers = columns.iter().map(|column| speech.word(&format!("column.{column}"))).collect();
        Self { headers, rows: Vec::new(), language: speech.language, zone: speech.zone }
    }

    /// Returns the name to save it under.
    pub fn write(
        &self,
        format: TableFormat,
        file: &mut (dyn Write + Send),
        stem: &str,
    ) -> Result<String, Unwritable> {
        match format {
            TableFormat::Csv => self.csv(file).map(|()| format!("{stem}.csv")).map_err(Unwritable::because),
            TableFormat::Xlsx => {
                self.xlsx(file).map(|()| format!("{stem}.xlsx")).map_err(Unwritable::because)
            }
        }
    }

    fn local(&self, at: &Instant) -> NaiveDateTime {
        at.with_timezone(&self.zone).naive_local()
    }

    /// Writes CSV with a byte order mark and the language's separator, so that Excel opens it unaided.
    fn csv(&self, file: &mut (dyn Write + Send)) -> csv::Result<()> {
        file.write_all("\u{feff}".as_bytes())?;
        let separator = if self.language == Language::Portuguese { b';' } else { b',' };
        let mut out = csv::WriterBuilder::new()
            .delimiter(separator)
            .quote_style(csv::QuoteStyle::Always)
            .terminator(csv::Terminator::CRLF)
            .from_writer(file);
        out.write_record(self.headers.iter().map(|header| inert(header)))?;
        for row in &self.rows {
            out.write_record(row.iter().map(|cell| match cell {
                Cell::Text(text) => inert(text),
                Cell::Count(count) => count.to_string(),
                Cell::Time(at) => self.local(at).format("%Y-%m-%d %H:%M:%S").to_string(),
            }))?;
        }
        Ok(out.flush()?)
    }

    fn xlsx(&self, file: &mut (dyn Write + Send)) -> Result<(), XlsxError> {
        let (mut book, bold, time) =
            (Workbook::new(), Format::new().set_bold(), Format::new().set_num_format("dd/mm/yyyy hh:mm:ss"));
        let sheet = book.add_worksheet();
        sheet.write_row_with_format(0, 0, &self.headers, &bold)?.set_freeze_panes(1, 0)?;
        for (row, cells) in (1..).zip(&self.rows) {
            for (column, cell) in (0..).zip(cells) {
                match cell {
                    Cell::Text(text) => sheet.write_string(
                        row,
                        column,
                        text.chars().take(LONGEST_CELL_CHARS).collect::<String>(),
                    ),
                    Cell::Count(count) => sheet.write_number(row, column, *count as f64),
                    Cell::Time(at) => {
                        sheet.write_number_with_format(row, column, serial(self.local(at)), &time)
                    }
                }?;
            }
        }
        sheet.set_autofit_max_width(500).autofit();
        book.save_to_writer(file)
    }
}

/// Days since the spreadsheets' epoch.
fn serial(time: NaiveDateTime) -> f64 {
    let epoch = NaiveDate::from_ymd_opt(1899, 12, 30).unwrap_or_default().and_time(chrono::NaiveTime::MIN);
    (time - epoch).num_seconds() as f64 / 86_400.0
}

/// Puts an apostrophe before text that a spreadsheet would take for a formula.
fn inert(text: &str) -> String {
    let dangerous = text.starts_with(['\t', '\r', '\n'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if dangerous { format!("'{text}") } else { text.to_owned() }
}
