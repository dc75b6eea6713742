//! `matches`, within a bound on its work.

use std::cell::RefCell;
use std::collections::BTreeMap;

use cel::ExecutionError;
use regex::{Regex, RegexBuilder};

use super::fuel::spend_units;

const LARGEST_COMPILED_BYTES: usize = 1 << 20;
const MOST_KEPT: usize = 32;
/// Charged whether or not the pattern was kept, so that a replay stops at the same place.
const UNITS_PER_CALL: u64 = 200;

thread_local! {
    static KEPT: RefCell<BTreeMap<String, Regex>> = const { RefCell::new(BTreeMap::new()) };
}

pub(super) fn compiled(pattern: &str) -> Result<Regex, String> {
    RegexBuilder::new(pattern).size_limit(LARGEST_COMPILED_BYTES).build().map_err(|error| {
        // The library's earlier lines only draw the pattern.
        let cause = error.to_string().lines().last().unwrap_or_default().replace("error: ", "");
        format!("`matches` cannot use this pattern: {cause}")
    })
}

pub(super) fn matches(text: &str, pattern: &str) -> Result<bool, ExecutionError> {
    spend_units(UNITS_PER_CALL + (text.len() + pattern.len()) as u64)?;
    KEPT.with_borrow_mut(|kept| {
        if !kept.contains_key(pattern) {
            if kept.len() == MOST_KEPT {
                kept.clear();
            }
            let regex = compiled(pattern).map_err(|why| ExecutionError::function_error("matches", why))?;
            kept.insert(pattern.to_owned(), regex);
        }
        Ok(kept[pattern].is_match(text))
    })
}
