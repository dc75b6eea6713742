//! What the tests of importing share.

use chrono::{Days, Utc};
use serde_json::Value;

pub fn days_ago(days: u64) -> String {
    (Utc::now().date_naive() - Days::new(days)).format("%d/%m/%Y").to_string()
}

/// How many are new, corrected, unchanged and left out.
pub fn tally(report: &Value) -> [u64; 4] {
    let count = |key: &str| report[key].as_u64().unwrap();
    [
        count("added"),
        count("updated"),
        count("unchanged"),
        report["problems"].as_array().unwrap().len() as u64,
    ]
}
