//! The journal's format.

use std::fmt;

use aval_engine::{ExecutionId, Hash, Instant};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{FORMAT, StoreError};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Stream {
    Tenant,
    Refusals,
    Records,
    Memory,
    Execution(ExecutionId),
}

impl fmt::Display for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tenant => f.write_str("tenant"),
            Self::Refusals => f.write_str("refusals"),
            Self::Records => f.write_str("records"),
            Self::Memory => f.write_str("memory"),
            Self::Execution(id) => write!(f, "execution/{id}"),
        }
    }
}

impl From<Stream> for String {
    fn from(stream: Stream) -> Self {
        stream.to_string()
    }
}

impl TryFrom<String> for Stream {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let execution = name.strip_prefix("execution/").map(|id| Self::Execution(id.into()));
        let fixed = || {
            [Self::Tenant, Self::Refusals, Self::Records, Self::Memory]
                .into_iter()
                .find(|stream| stream.to_string() == name)
        };
        execution.or_else(fixed).ok_or(format!("unknown stream `{name}`"))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    pub format: u32,
    pub seq: u64,
    pub stream: Stream,
    pub at: Instant,
    pub body_hash: Hash,
    /// All zeros for the first entry.
    pub prev: Hash,
    pub prev_in_stream: Hash,
}

/// An entry whose body has been checked against its header.
pub struct Entry {
    pub header: Header,
    pub hash: Hash,
    /// A JSON array of events.
    pub body: String,
}

impl Entry {
    /// Hashes the stored bytes, never a re-serialisation.
    pub(super) fn read(seq: u64, stream: &str, header: &str, body: String) -> Result<Self, StoreError> {
        let hash = Hash::of(header);
        let header: Header = serde_json::from_str(header)
            .map_err(|error| StoreError::damaged(seq, format!("its header cannot be read: {error}")))?;
        if header.format > FORMAT {
            return Err(StoreError::TooNew(header.format));
        }
        if header.seq != seq || header.stream.to_string() != stream {
            return Err(StoreError::damaged(seq, "it is not filed where its header says"));
        }
        if Hash::of(&body) != header.body_hash {
            return Err(StoreError::damaged(seq, "its events are not the ones that were hashed"));
        }
        Ok(Self { header, hash, body })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Head {
    pub seq: u64,
    pub hash: Hash,
}

impl Head {
    /// What the installation's key signs.
    pub(super) fn message(&self) -> Vec<u8> {
        format!("aval head {} {}", self.seq, self.hash).into_bytes()
    }
}

pub(super) fn sealed_hash(salt: &[u8], body: &str) -> Hash {
    Hash::of([salt, body.as_bytes()].concat())
}

/// Visits the value of every field called `sealed`.
pub(super) fn each_sealed(
    value: &mut Value,
    visit: &mut impl FnMut(&mut Value) -> Result<(), StoreError>,
) -> Result<(), StoreError> {
    match value {
        Value::Array(items) => items.iter_mut().try_for_each(|item| each_sealed(item, visit)),
        Value::Object(fields) => fields.iter_mut().try_for_each(|(name, value)| {
            if name == "sealed" { visit(value) } else { each_sealed(value, visit) }
        }),
        _ => Ok(()),
    }
}
