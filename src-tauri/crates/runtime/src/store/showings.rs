//! Who was shown health data.

use aval_engine::{Instant, UserId};
use serde::{Deserialize, Serialize};

use super::{StoreError, Stream, Tx};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "type")]
pub struct Shown {
    pub user: UserId,
    /// How they came to see it, such as `execution` or `pack`.
    pub how: String,
    /// The id of what they opened, if it has one.
    pub target: Option<String>,
    /// The ids of those whose data it was, where that can be told.
    pub people: Vec<String>,
    /// When, if a restore carried this over. Otherwise its entry says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<Instant>,
}

impl Tx<'_> {
    pub fn note_shown(&mut self, now: Instant, shown: &Shown) -> Result<(), StoreError> {
        self.append(&Stream::Showings, None, self.time(now)?, &[shown]).map(drop)
    }
}
