//! What happened in a period, counted.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct Figures {
    pub from: NaiveDate,
    pub to: NaiveDate,
    pub charts: Vec<Chart>,
    /// Of the permits behind the bars, by id.
    pub titles: BTreeMap<String, String>,
    /// Why they may be incomplete, in sentences.
    pub problems: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ChartId {
    Work,
    Area,
    Firm,
    TimeToRelease,
    Blocks,
    Suspensions,
    BadReadings,
    Late,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct Chart {
    pub id: ChartId,
    pub title: String,
    /// A sentence on what is counted, with the total or the median.
    pub summary: String,
    /// Largest first, unless they have an order of their own. None if there was nothing to count.
    pub bars: Vec<Bar>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct Bar {
    pub label: String,
    pub count: usize,
    /// Each once, though it may count more than once.
    pub permits: Vec<String>,
}
