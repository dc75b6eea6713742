//! Numbers, in the ways in which people write them.

use std::sync::LazyLock;

use regex::Regex;

/// Reads a number with a decimal point or comma. "1,500" could be either of two, and is neither.
pub(crate) fn number(text: &str) -> Option<f64> {
    let (whole, decimals) = text.split_once(['.', ',']).unwrap_or((text, "0"));
    let digits = whole.trim_start_matches('-');
    let may_be_thousands = decimals.len() == 3 && (1..=3).contains(&digits.len()) && digits != "0";
    let is_number =
        [digits, decimals].iter().all(|part| !part.is_empty() && part.bytes().all(|it| it.is_ascii_digit()));
    format!("{whole}.{decimals}").parse().ok().filter(|_| is_number && !may_be_thousands)
}

/// Reads a number of hours, written as "8", "8h", "4,5 horas", "8h30" or "08:30". `is_unit` knows the words for them.
pub(crate) fn hours(text: &str, is_unit: impl Fn(&str) -> bool) -> Option<f64> {
    static FORMS: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let minutes = r"(?:(?:[:h]|\s*h\s*)([0-5][0-9])(?::00|m|min|m00s)?)";
        Regex::new(&format!(r"(?i)^(?:pt)?([0-9]{{1,4}})(?:[.,]([0-9]{{1,2}})|{minutes})?\s*([a-z]*)\.?$"))
            .ok()
    });
    let parts =
        FORMS.as_ref()?.captures(text).filter(|it| it[4].is_empty() || is_unit(&it[4].to_lowercase()))?;
    let part = |index| parts.get(index).map_or("0", |part| part.as_str());
    Some(format!("{}.{}", part(1), part(2)).parse::<f64>().ok()? + part(3).parse::<f64>().ok()? / 60.0)
}

/// Without what is typed around a number to keep it text, or after it by a format with decimals.
pub(crate) fn bare(text: &str) -> &str {
    let text = text.trim_start_matches(['\'', '=']).trim_matches('"');
    text.strip_suffix(".0").or(text.strip_suffix(",00")).unwrap_or(text)
}
