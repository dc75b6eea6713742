//! Why the engine turned a person down.

use serde::{Deserialize, Serialize};

use crate::Phrase;

/// Why something was not done. Listed in the order in which they are tested.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Refusal {
    AuthenticationFailed,
    NotFound,
    NotPermitted,
    NotWaiting,
    SegregationOfDuties,
    AlreadyVoted,
    /// The signature that is still wanted must be given in a capacity that they lack.
    WrongCapacity,
    BindingChanged,
    SecondNeeded,
    Invalid(Phrase),
}

pub fn require_reason(reason: &str) -> Result<(), Refusal> {
    const LONGEST_CHARS: usize = 2000;
    let fits = (1..=LONGEST_CHARS).contains(&reason.trim().chars().count());
    fits.then_some(())
        .ok_or_else(|| Refusal::Invalid(Phrase::new("input.reason").with("most", LONGEST_CHARS)))
}
