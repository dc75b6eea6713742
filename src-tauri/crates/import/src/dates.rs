//! Dates, in the ways in which people and their systems write them.

use std::borrow::Cow;
use std::sync::LazyLock;

use aval_engine::bundle::DateOrder;
use chrono::{Days, NaiveDate, NaiveDateTime, NaiveTime};
use regex::Regex;

use crate::lexicon::Lexicon;
use crate::text::fold;

const YEARS: std::ops::RangeInclusive<i32> = 1950..=2200;
/// What databases and spreadsheets write where there is no date, or no end.
const NO_DATES: [&str; 9] = [
    "18991230", "18991231", "19000100", "19000101", "19001231", "17530101", "00010101", "47121231",
    "99991231",
];

fn without_time(text: &str) -> Cow<'_, str> {
    static TIME: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r"(?i)(?:T|,?\s+)[0-9]{1,2}:[0-9]{2}[0-9:.]*\s*(?:[ap]m|z|[+-][0-9:]+)?$").ok()
    });
    TIME.as_ref().filter(|_| text.contains(':')).map_or(text.into(), |time| time.replace(text, ""))
}

fn parts(text: &str) -> Vec<&str> {
    let parts = text.split(['/', '-', '.', ',', ' ']);
    parts.filter(|part| !part.is_empty() && !part.eq_ignore_ascii_case("de")).collect()
}

/// An empty mask, zeros, or one of the dates that stand for none.
pub(crate) fn is_no_date(text: &str) -> bool {
    let text = without_time(text);
    let digits = match parts(&text)[..] {
        _ if text.chars().all(|c| "0_/-.: ".contains(c)) => return true,
        [one, other, year] if year.len() == 4 => {
            [format!("{year}{other:0>2}{one:0>2}"), format!("{year}{one:0>2}{other:0>2}")]
        }
        [year, month, day] => [[year, month, day].concat(), String::new()],
        [all] => [all.to_owned(), String::new()],
        _ => return false,
    };
    digits.iter().any(|own| NO_DATES.contains(&own.as_str()))
}

/// A few years past the spreadsheets' first day: what a formula gives that adds a course's validity to an empty cell.
pub(crate) fn is_from_empty_cell(text: &str) -> bool {
    let text = without_time(text);
    let is_early = |year: &&str| year.len() == 4 && ("1899"..="1910").contains(year);
    matches!(&parts(&text)[..], all @ [_, _, _] if all.iter().any(is_early))
}

/// As a workbook's cell gives it, whatever it held before it was formatted as a date.
pub(crate) fn is_date_cell(text: &str) -> bool {
    let day = without_time(text);
    day.len() == 10 && day.parse::<NaiveDate>().is_ok()
}

impl Lexicon {
    /// A day with its time, as a clock on the wall shows it.
    pub(crate) fn local_time(&self, text: &str) -> Option<NaiveDateTime> {
        let before = text[..text.find(':')?].rfind([' ', 'T'])?;
        let clock = text[before + 1..].to_uppercase().replace(' ', "");
        let time = ["%H:%M", "%H:%M:%S%.f", "%I:%M%p", "%I:%M:%S%p"]
            .iter()
            .find_map(|form| NaiveTime::parse_from_str(&clock, form).ok())?;
        Some(self.readings(text[..before].trim_end_matches(',')).0?.and_time(time))
    }

    /// Whether the date can only be read in the other order. One with an AM or PM is never taken to be day first.
    pub(crate) fn looks_reversed(&self, text: &str) -> bool {
        let (own, other) = self.readings(text);
        let is_american = self.date_order == DateOrder::DayFirst
            && ["am", "pm"].iter().any(|half| text.to_lowercase().ends_with(half));
        other.is_some() && own != other && (own.is_none() || is_american)
    }

    /// A date read in the bundle's order, and in the other. Where the order is plain, both are the same.
    pub(crate) fn readings(&self, text: &str) -> (Option<NaiveDate>, Option<NaiveDate>) {
        let text = without_time(text);
        let number = |part: &str| part.parse::<u32>().ok().filter(|_| part.len() <= 2);
        let named =
            |part: &str| (1..).zip(&self.words.months).find(|(_, it)| it.has(&fold(part))).map(|it| it.0);
        let date = |year: &str, month: Option<u32>, day: &str| {
            let year = match year.len() {
                2 => 2000 + year.parse::<i32>().ok()?,
                _ => year.parse().ok().filter(|year| YEARS.contains(year))?,
            };
            NaiveDate::from_ymd_opt(year, month?, number(day)?)
        };
        let either = |day: &str, month: &str, year: &str| {
            let (day_first, month_first) = (date(year, number(month), day), date(year, number(day), month));
            if self.date_order == DateOrder::DayFirst {
                (day_first, month_first)
            } else {
                (month_first, day_first)
            }
        };
        let is_digits = |part: &str| part.bytes().all(|digit| digit.is_ascii_digit());
        let mut parts = parts(&text);
        // The day of the week, as in "terça-feira, 14 de abril de 2026".
        let weekday = parts
            .iter()
            .take(parts.len().saturating_sub(3).min(2))
            .take_while(|it| it.chars().all(char::is_alphabetic))
            .count();
        parts.drain(..weekday);
        let plain = match parts[..] {
            [year, month, day] if year.len() == 4 && year.starts_with(['1', '2']) => {
                date(year, number(month), day)
            }
            [day, month, year] if number(day).and(number(month)).is_some() => {
                return either(day, month, year);
            }
            [day, month, year] if number(day).is_some() => date(year, named(month), day),
            [month, day, year] => date(year, named(month), day),
            // No century is a month, so eight digits have one reading. A spreadsheet drops a zero in front.
            [all] if is_digits(all) && [7, 8, 12, 14].contains(&all.len()) => {
                let all = format!("{all:0>8}");
                match date(&all[..4], number(&all[4..6]), &all[6..8]) {
                    None if all.len() == 8 => return either(&all[..2], &all[2..4], &all[4..]),
                    year_first => year_first,
                }
            }
            // A date whose cell lost its format: the days since the spreadsheets' epoch.
            [serial] => serial
                .parse()
                .ok()
                .filter(|days| (30_000..80_000).contains(days))
                .and_then(|days| NaiveDate::from_ymd_opt(1899, 12, 30)?.checked_add_days(Days::new(days))),
            _ => None,
        };
        (plain, plain)
    }
}
