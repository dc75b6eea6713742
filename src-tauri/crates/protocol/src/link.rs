//! Where the screens' site is kept.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Link {
    pub kind: LinkKind,
    /// The URL that a console has joined.
    pub server: Option<String>,
    /// Whether a site can be made or restored from here.
    pub may_set_up: bool,
    pub sharing: Option<Sharing>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum LinkKind {
    /// A console on its own store.
    Own,
    /// A console that has joined a server.
    Joined,
    /// Any client of a server.
    Browser,
}

/// A console that serves one of its sites.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Sharing {
    pub tenant: String,
    pub listen: String,
    /// Where others can reach it.
    pub urls: Vec<String>,
    /// The SHA-256 of its certificate, in hex.
    pub fingerprint: String,
    /// Why it is not listening, if it is not.
    pub problem: Option<String>,
}
