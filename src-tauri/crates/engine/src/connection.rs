//! A remote system that an administrator has registered as a source.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{CapabilityId, Source, Tenant};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Duty {
    #[default]
    Primary,
    /// Asked when the primary has failed, by the tasks whose plan says so.
    Fallback,
    /// Asked beside whichever answers. Evidence that it does not bear out is not trusted.
    CrossCheck,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Connection {
    pub name: String,
    pub url: String,
    pub capabilities: BTreeSet<CapabilityId>,
    pub duty: Duty,
    pub official: bool,
    pub allow_http: bool,
    pub auth: Option<Auth>,
    pub mapping: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Auth {
    /// The name under which the keyring holds the bearer token, or the client's secret.
    pub secret_name: String,
    pub oauth: Option<Oauth>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Oauth {
    pub token_url: String,
    pub client_id: String,
    pub scope: Option<String>,
}

impl Connection {
    pub fn source(&self) -> Source {
        Source { name: self.name.clone(), official: self.official }
    }
}

impl Tenant {
    /// With no primary, a capability is the built-in source's.
    pub fn connection(&self, capability: &CapabilityId, duty: Duty) -> Option<&Connection> {
        self.connections.iter().find(|each| each.duty == duty && each.capabilities.contains(capability))
    }

    /// The connections once this one has taken its place, and its capabilities, from the others.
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
