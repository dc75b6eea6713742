//! The moments at which a subject is judged. Each runs the same plan, with the steps and rules that list it.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Moment {
    Release,
    Acceptance,
    Entry,
    InForce,
}

impl Moment {
    pub(super) const AFTER_RELEASE: [Self; 3] = [Self::Acceptance, Self::Entry, Self::InForce];
}

/// When a rule or a step applies. By default, always.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Moments(pub(super) Option<BTreeSet<Moment>>);

impl Moments {
    /// A question has no moment, and is judged as a release would be.
    pub fn include(&self, moment: Option<Moment>) -> bool {
        self.0.as_ref().is_none_or(|listed| listed.contains(&moment.unwrap_or(Moment::Release)))
    }
}

/// What follows when a requirement fails while its subject is in force.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum InForce {
    Alert,
    /// For a record that is merely lacking: it suspends only what was released under this requirement.
    AlertIfNew,
    #[default]
    Suspend,
}
