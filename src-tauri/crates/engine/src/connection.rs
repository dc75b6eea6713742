//! A remote system that an administrator has registered as a source.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{CapabilityId, Charge, Source};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<ModelChoice>,
}

/// Which model an endpoint is asked for, and its prices in millionths of the site's currency for a million tokens.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ModelChoice {
    pub name: String,
    pub input_price: u64,
    pub output_price: u64,
}

impl ModelChoice {
    pub fn charge(&self, input_tokens: u64, output_tokens: u64) -> Charge {
        let price = input_tokens
            .saturating_mul(self.input_price)
            .saturating_add(output_tokens.saturating_mul(self.output_price));
        Charge { micros: price.div_ceil(1_000_000), llm_calls: 1, input_tokens, output_tokens }
    }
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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub audience: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub client_auth: Option<ClientAuth>,
}

/// Where the client's secret goes in a request for a token. By default, in the header.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ClientAuth {
    ClientSecretBasic,
    ClientSecretPost,
}

impl Connection {
    pub fn source(&self) -> Source {
        Source { name: self.name.clone(), official: self.official }
    }
}
