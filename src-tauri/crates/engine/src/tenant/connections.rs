//! Which remote system each capability is asked of.

use std::collections::BTreeSet;

use super::{Event, Refusal, Second, Tenant};
use crate::{Bundle, CapabilityId, Connection, Duty, Instant, UserId};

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

    /// Whether evidence could come from elsewhere with these connections. A model gives none.
    pub fn changes_sources(&self, connections: &[Connection]) -> bool {
        let within = |some: &[Connection], all: &[Connection]| {
            some.iter().all(|it| it.model.is_some() || all.contains(it))
        };
        !within(connections, &self.connections) || !within(&self.connections, connections)
    }

    /// Once a real site has had two approvers, a change to its sources takes one of them as well.
    pub(super) fn change_connections(
        &self,
        bundle: &Bundle,
        connections: Vec<Connection>,
        (by, second): (UserId, Option<Second>),
        now: Instant,
    ) -> Result<Vec<Event>, Refusal> {
        let is_real = self.profile.demo_until.is_none() && !self.profile.simulated;
        let is_grave = is_real && self.guards_approvers(bundle) && self.changes_sources(&connections);
        let seconded = is_grave.then(|| self.seconded_by_approver(bundle, second, &by, now)).transpose()?;
        Ok([Event::ConnectionsChanged { connections, by }].into_iter().chain(seconded).collect())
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
