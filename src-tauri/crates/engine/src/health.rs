//! How a source or an agent has lately been doing.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS, JsonSchema,
)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Health {
    /// Nothing has failed since it last worked, or since it was first known.
    #[default]
    Healthy,
    Degraded,
    Unavailable,
    /// Of an agent that may not work at all.
    Disabled,
}
