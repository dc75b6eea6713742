//! What the printed permit and the blank form have in common.

use aval_engine::Speech;
use aval_engine::bundle::Description;
use aval_protocol::{Gas, GasLimits};

use crate::Unwritable;
use crate::report::Words;
use crate::sheet::{SMALL, Sheet};

pub(crate) fn description<'a>(speech: &Speech<'a>) -> Result<&'a Description, Unwritable> {
    speech.description.ok_or_else(|| Unwritable::because("there is no bundle to print from"))
}

pub(crate) fn blanks(count: usize) -> impl Iterator<Item = Vec<String>> {
    std::iter::repeat_n(vec![String::new()], count)
}

/// The point, the time, each gas with its limit, the tester and the detector.
pub(crate) fn reading_columns(speech: &Speech<'_>, gases: &[(Gas, GasLimits)]) -> Vec<(f32, String)> {
    let words = Words(speech);
    let each = gases.iter().map(|(Gas { label, unit, .. }, limits)| {
        (0.46 / gases.len() as f32, format!("{label}, {unit}\n({})", speech.say(&limits.into())))
    });
    let (before, after) = ([(0.12, "point"), (0.12, "time")], [(0.18, "tester"), (0.12, "detector")]);
    words.columns(before).into_iter().chain(each).chain(words.columns(after)).collect()
}

pub(crate) fn entry_columns(speech: &Speech<'_>) -> [(f32, String); 4] {
    Words(speech).columns([(0.4, "name"), (0.19, "wentIn"), (0.19, "cameOut"), (0.22, "remark")])
}

/// The lines to sign on: the bundle's own, between those that every permit has.
pub(crate) fn ink(
    sheet: &mut Sheet,
    speech: &Speech<'_>,
    (before, own, after): (&[&str], &[String], &[&str]),
) {
    let words = Words(speech);
    match before.len() + own.len() + after.len() {
        0 => return,
        lines => sheet.keep_together(lines),
    }
    sheet.heading(&words.of("inInk"));
    let key = |line: &&str| format!("paper.ink.{line}");
    let rows = before
        .iter()
        .map(key)
        .chain(own.iter().cloned())
        .chain(after.iter().map(key))
        .map(|key| [speech.word(&key)]);
    sheet.form(words.columns([(0.3, "meaning"), (0.25, "name"), (0.15, "time"), (0.3, "ink")]), rows);
}

pub(crate) fn small_print(sheet: &mut Sheet, speech: &Speech<'_>, keys: &[String]) {
    for key in keys {
        sheet.space(5.0);
        sheet.text(&speech.word(key), SMALL);
    }
}
