//! Which remote system each capability is asked of.

use std::collections::BTreeSet;

use super::Tenant;
use crate::{CapabilityId, Connection, Duty};

impl Tenant {
    /// The connection with that duty for the capability. With no primary one, the built-in source answers.
    pub fn connection(&self, capability: &CapabilityId, duty: Duty) -> Option<&Connection> {
        self.connections.iter().find(|each| each.duty == duty && each.capabilities.contains(capability))
    }

    pub fn connected(&self) -> BTreeSet<CapabilityId> {
        self.connections
            .iter()
            .filter(|each| each.duty == Duty::Primary)
            .flat_map(|each| each.capabilities.iter().cloned())
            .collect()
    }

    /// The list of connections after adding `new`, which takes its capabilities from any others of the same duty.
    pub(crate) fn connections_with(&self, mut new: Connection, replaces: bool) -> Vec<Connection> {
        let mut all = self.connections.clone();
        for other in all.iter_mut().filter(|other| other.duty == new.duty) {
            other.capabilities.retain(|capability| !new.capabilities.contains(capability));
        }
        all.retain(|other| !(other.capabilities.is_empty() || (replaces && other.name == new.name)));
        let (wanted, mut number) = (new.name.clone(), 1);
        while all.iter().any(|other| other.name == new.name) {
            number += 1;
            new.name = format!("{wanted} ({number})");
        }
        all.push(new);
        all
    }
}
