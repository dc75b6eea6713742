//! How one of a plan's inputs is found in a request.

use regex::{Regex, RegexBuilder};
use serde::{Deserialize, Deserializer};

/// How one of a plan's inputs is found in a request.
#[derive(Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub enum Slot {
    /// An id, which is put in upper case.
    Pattern(
        #[serde(deserialize_with = "pattern")]
        #[schemars(with = "String")]
        Regex,
    ),
    /// A concept of this kind.
    Concept(String),
    Day {
        optional: bool,
    },
}

fn pattern<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Regex, D::Error> {
    RegexBuilder::new(&String::deserialize(deserializer)?)
        .case_insensitive(true)
        .build()
        .map_err(serde::de::Error::custom)
}
