//! The journal's format.

use std::fmt;

use aval_engine::{ExecutionId, Flaw, Hash, Instant};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::sql::Row;
use super::{FORMAT, StoreError};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Stream {
    Tenant,
    Refusals,
    Records,
    Memory,
    Showings,
    Erasures,
    Files,
    Execution(ExecutionId),
}

impl fmt::Display for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tenant => f.write_str("tenant"),
            Self::Refusals => f.write_str("refusals"),
            Self::Records => f.write_str("records"),
            Self::Memory => f.write_str("memory"),
            Self::Showings => f.write_str("showings"),
            Self::Erasures => f.write_str("erasures"),
            Self::Files => f.write_str("files"),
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
            [
                Self::Tenant,
                Self::Refusals,
                Self::Records,
                Self::Memory,
                Self::Showings,
                Self::Erasures,
                Self::Files,
            ]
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

impl Header {
    /// Parses a header. `seq` is the number of the row that it was stored in.
    pub(crate) fn read(seq: u64, text: &str) -> Result<Self, StoreError> {
        let header: Self = serde_json::from_str(text).map_err(|_| Flaw::at(seq, "flaw.header"))?;
        if header.format > FORMAT || header.seq != seq {
            return Err(Flaw::at(seq, if header.seq == seq { "flaw.header" } else { "flaw.misfiled" }).into());
        }
        Ok(header)
    }
}

/// An entry's number, and the SHA-256 of its stored header.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Head {
    pub seq: u64,
    pub hash: Hash,
}

/// Where a journal once stood. It is kept apart from the store, so that an older copy cannot pass for the present one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    #[serde(flatten)]
    pub head: Head,
    /// The time of that entry. Format 1 kept neither this nor the next.
    pub at: Option<Instant>,
    /// The last entry of the records, which tells whether an older copy lacks any.
    pub records: Option<Head>,
}

/// What the installation's key signs.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct SignedHead {
    pub head: Head,
    /// The hash of the tenant's last entry, so that accounts can be believed without following the whole chain.
    pub tenant: Hash,
}

impl SignedHead {
    pub(super) fn read(row: Row<'_>) -> Result<Self, StoreError> {
        Ok(Self { head: Head { seq: row.get(0)?, hash: Hash(row.get(1)?) }, tenant: Hash(row.get(2)?) })
    }

    pub(super) fn message(&self) -> Vec<u8> {
        format!("aval head {} {} {}", self.head.seq, self.head.hash, self.tenant).into_bytes()
    }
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
