//! Files that go with a record.

use aval_engine::Instant;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The record that a file goes with.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AttachedTo {
    /// `permits`, or the plural of a plain kind.
    pub kind: String,
    /// The permit's number, the person's id, or the tag.
    pub owner: String,
    /// Which of the owner's records. Left out for a permit, and for one of the plant's things.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub record: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Attachment {
    pub id: String,
    pub to: AttachedTo,
    /// Its ending is that of what the file really is.
    pub name: String,
    pub size_bytes: u64,
    pub sha256: String,
    /// A name.
    pub by: String,
    pub at: Instant,
    pub health: bool,
}

impl Attachment {
    pub const MOST_MEGABYTES: usize = 20;
    /// As a file manager counts them.
    pub const MOST_BYTES: usize = Self::MOST_MEGABYTES << 20;
}
