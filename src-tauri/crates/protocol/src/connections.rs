//! The systems that a site's records come from.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{ClientAuth, Duty, ExecutionState, Health, ModelChoice, Secret};

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct NewConnection {
    /// By default the address's host. It replaces a connection of the same name, if one is given.
    pub name: Option<String>,
    pub url: String,
    /// If empty: those of the mapping, or with no mapping all of them.
    pub capabilities: Vec<String>,
    /// It takes its capabilities from any other connection with the same duty.
    pub duty: Duty,
    /// Nothing is released on the word of a source that is not.
    pub official: bool,
    /// Plain HTTP to another machine.
    pub allow_http: bool,
    pub auth: NewAuth,
    /// TOML, for a system that does not speak the site API.
    pub mapping: Option<String>,
    /// For a capability of the kind `model`, and no other. `url` is then the base of `/chat/completions`.
    #[serde(default)]
    #[ts(optional)]
    pub model: Option<ModelChoice>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
pub enum NewAuth {
    None,
    /// That of the connection being replaced, whose address must be the same.
    Keep,
    Bearer {
        token: Secret,
    },
    /// OAuth 2 client credentials.
    Oauth {
        token_url: String,
        client_id: String,
        client_secret: Secret,
        scope: Option<String>,
        #[serde(default)]
        #[ts(optional)]
        audience: Option<String>,
        #[serde(default)]
        #[ts(optional)]
        client_auth: Option<ClientAuth>,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Connections {
    pub connections: Vec<ConnectionView>,
    /// Every capability of the bundle in force.
    pub capabilities: Vec<CapabilityView>,
    /// The Ed25519 public key, in hex, by which a remote agent verifies its credentials.
    pub credential_key: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ConnectionView {
    pub name: String,
    pub url: String,
    pub capabilities: Vec<String>,
    pub duty: Duty,
    pub official: bool,
    pub allow_http: bool,
    pub auth: AuthView,
    pub mapping: Option<String>,
    pub model: Option<ModelChoice>,
    /// The worst of its capabilities', since this process opened the site.
    pub health: Health,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum AuthView {
    None,
    Bearer,
    Oauth {
        token_url: String,
        client_id: String,
        scope: Option<String>,
        audience: Option<String>,
        client_auth: Option<ClientAuth>,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CapabilityView {
    pub capability: String,
    /// In words: "Certificates".
    pub title: String,
    /// `records`, or one that needs a connection of its own and is off without it: `model` or `agent`.
    pub kind: String,
    /// The duties for which a connection may offer it.
    pub duties: Vec<Duty>,
    /// The connection that is asked first. Null is the built-in register.
    pub source: Option<String>,
    pub health: Health,
}

/// One capability's part of a connection test. No record is shown or kept.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Probe {
    pub capability: String,
    pub title: String,
    pub outcome: ProbeOutcome,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum ProbeOutcome {
    Works,
    /// It answered, but with nothing to judge by or with values that cannot be read.
    Doubtful,
    Fails,
    NotTried,
}

/// An execution that was under way, or unverified, when the site was opened.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Resumed {
    pub execution_id: String,
    pub permit_id: String,
    pub state: ExecutionState,
    pub reason: Option<String>,
}
