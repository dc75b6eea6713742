//! What a workbook's cell shows, as text.

use calamine::Data;
use chrono::{NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};

use crate::cells;

const SECONDS_IN_A_DAY: f64 = 86_400.0;

pub(super) fn shown(cell: &Data) -> String {
    match cell {
        Data::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => duration(time.as_f64()),
        Data::DateTime(time) => time.as_datetime().map_or_else(|| cell.to_string(), moment),
        Data::DateTimeIso(text) => iso(text),
        Data::DurationIso(text) => {
            cells::hours(text, |_| false).map_or_else(|| text.clone(), |it| duration(it / 24.0))
        }
        other => other.to_string(),
    }
}

/// A time of day with no date is saved as one on the last day of 1899, or the day before.
pub(super) fn iso(text: &str) -> String {
    match text.parse::<NaiveDateTime>() {
        Ok(time) if time.date() < epoch().date() + TimeDelta::days(2) && time.date() >= epoch().date() => {
            duration((time.time() - NaiveTime::MIN).as_seconds_f64() / SECONDS_IN_A_DAY)
        }
        Ok(time) => moment(time),
        Err(_) => text.to_owned(),
    }
}

fn epoch() -> NaiveDateTime {
    NaiveDate::from_ymd_opt(1899, 12, 30).unwrap_or_default().and_time(NaiveTime::MIN)
}

fn moment(time: NaiveDateTime) -> String {
    time.to_string().trim_end_matches(" 00:00:00").to_owned()
}

/// In hours. A plain 4 that is typed into such a cell is four days, so round days are given as the date that they are.
fn duration(days: f64) -> String {
    let date = TimeDelta::try_seconds((days * SECONDS_IN_A_DAY) as i64)
        .and_then(|it| epoch().checked_add_signed(it));
    match date {
        Some(date) if days >= 2.0 && (days * 2.0).fract() == 0.0 => moment(date),
        _ => format!("{}", (days * 2400.0).round() / 100.0),
    }
}
