//! Passphrases and tokens, as they travel.

use schemars::JsonSchema;
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize, Serializer};
use ts_rs::TS;

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Credentials {
    pub user: String,
    pub passphrase: Secret,
}

/// A passphrase or token: left out of debug output, and wiped when dropped.
#[derive(Clone, Debug, Deserialize, TS, JsonSchema)]
pub struct Secret(
    #[ts(type = "string")]
    #[schemars(with = "String")]
    pub SecretString,
);

impl From<String> for Secret {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

impl Serialize for Secret {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.0.expose_secret())
    }
}
