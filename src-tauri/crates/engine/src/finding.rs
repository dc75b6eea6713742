//! What a rule says about one subject.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{EvidenceId, Phrase};

/// Ordered by how much it matters: `Fail` outranks `Unknown`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Verdict {
    Pass,
    Unknown,
    Fail,
}

impl Verdict {
    pub fn opposite(self) -> Self {
        match self {
            Self::Pass => Self::Fail,
            Self::Unknown => Self::Unknown,
            Self::Fail => Self::Pass,
        }
    }

    pub fn yes_if(holds: bool) -> Self {
        if holds { Self::Pass } else { Self::Fail }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Decision {
    ReadyForRelease,
    Blocked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Risk {
    Low,
    Medium,
    High,
    Critical,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub rule: String,
    pub subject: String,
    pub verdict: Verdict,
    /// Each thing that is wrong, or the one sentence that says all is well.
    pub says: Vec<Phrase>,
    pub evidence: Vec<EvidenceId>,
}

impl Finding {
    pub fn passes(&self) -> bool {
        self.verdict == Verdict::Pass
    }
}
