//! Verifying a store or a pack, and files to take away.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use chrono::{DateTime, NaiveDate, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Filter;

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Verification {
    pub tenant: String,
    /// Nothing was found wrong.
    pub intact: bool,
    /// The first thing that was.
    pub problem: Option<Tampering>,
    /// The first thousand, in the journal's order.
    pub problems: Vec<Tampering>,
    /// Why releases are stopped, until an administrator records what happened.
    pub alarm: Option<String>,
    /// The head or the signer is not the one that was given, and releases go on, since that may have been mistyped.
    pub unexpected: bool,
    /// What was not checked, and what an administrator has recorded before, as sentences.
    pub remarks: Vec<String>,
    /// The fingerprint of the installation's key, which signs the journal and its packs.
    pub signer: String,
    /// The hash of the journal's last entry. For a pack, when it was made.
    pub head: String,
    pub entries: u64,
    pub executions: u64,
    pub signatures: u64,
    /// Those whose votes were held against their policy.
    pub releases: u64,
    /// The checks that were decided again.
    pub redecided: u64,
    pub verified_at: DateTime<Utc>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct Tampering {
    /// The entry, unless the fault is in a query table or in a pack's own lines.
    pub seq: Option<u64>,
    /// Of a pack.
    pub line: Option<u64>,
    /// A sentence that names the place too.
    pub message: String,
    /// An administrator has recorded why, so it no longer stops releases.
    pub explained: bool,
}

/// How far a long call has come. A `total` of 0 means that it has not begun, or is over.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS, JsonSchema)]
pub struct Progress {
    pub done: u64,
    pub total: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
pub enum Export {
    /// An audit pack of the executions that match. With `health` and a `person` to match, it has that person's
    /// alone. It can take long: see `progress`.
    Pack {
        filter: Filter,
        health: bool,
    },
    /// A PDF report of one execution.
    Report {
        execution: String,
        health: bool,
    },
    Executions {
        filter: Filter,
        format: TableFormat,
    },
    Timeline {
        permit: String,
        format: TableFormat,
    },
    /// The permit as a PDF, in the call's language, marked with its state.
    Permit {
        permit: String,
        /// Where the site is served, such as `https://aval.example`. Its QR code then opens the job page.
        #[serde(default)]
        #[ts(optional)]
        address: Option<String>,
        /// To have it signed as PAdES. It is used for this one file, and not kept.
        #[serde(default)]
        #[ts(optional)]
        certificate: Option<SigningCertificate>,
    },
    /// As a PDF.
    Muster,
    /// A PDF for the next shift: the open permits, people inside, isolations, locks and alerts.
    Handover,
    Figures {
        from: Option<NaiveDate>,
        to: Option<NaiveDate>,
        format: TableFormat,
    },
    /// A PDF to fill in by hand, in an outage.
    BlankPermit,
    Board {
        day: Option<NaiveDate>,
        format: TableFormat,
    },
    People {
        format: TableFormat,
    },
    /// All that is held on one person, as JSON.
    Person {
        id: String,
    },
    /// One that is health data needs its `person`, the employee id.
    Attachment {
        id: String,
        #[serde(default)]
        #[ts(optional)]
        person: Option<String>,
    },
    /// What `unlistedAssets` answers, as a sheet to correct and import.
    UnlistedAssets {
        format: TableFormat,
    },
    /// The whole site, encrypted.
    Backup,
}

/// A PKCS #12 file (`.pfx` or `.p12`), such as an ICP-Brasil A1 certificate.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SigningCertificate {
    /// Base64.
    pub data: Bytes,
    pub password: crate::Secret,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum TableFormat {
    Csv,
    Xlsx,
}

/// A file, or the next few mebibytes of one.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FilePart {
    /// Safe to save under.
    pub name: String,
    pub media_type: String,
    /// Of the whole file.
    pub size_bytes: u64,
    /// Base64.
    pub data: Bytes,
    /// What to `fetch` for the part after this one.
    pub more: Option<String>,
}

impl FilePart {
    const LONGEST_NAME_CHARS: usize = 100;

    pub fn of(name: &str, size_bytes: u64, data: Bytes, more: Option<String>) -> Self {
        let (stem, ending) = name.rsplit_once('.').unwrap_or((name, "bin"));
        let safe = |c: char| if c.is_alphanumeric() || c == '-' { c } else { '_' };
        let stem: String = stem.chars().take(Self::LONGEST_NAME_CHARS).map(safe).collect();
        let media_type = match ending {
            "pdf" => "application/pdf",
            "csv" => "text/csv",
            "png" => "image/png",
            "jpg" => "image/jpeg",
            "xlsx" => "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
            "json" => "application/json",
            "jsonl" => "application/jsonl",
            _ => "application/octet-stream",
        };
        Self { name: format!("{stem}.{ending}"), media_type: media_type.to_owned(), size_bytes, data, more }
    }
}

#[derive(Clone, TS, JsonSchema)]
pub struct Bytes(
    #[ts(type = "string")]
    #[schemars(with = "String")]
    pub bytes::Bytes,
);

impl std::fmt::Debug for Bytes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} bytes", self.0.len())
    }
}

impl Serialize for Bytes {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&base64::display::Base64Display::new(&self.0, &BASE64))
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        BASE64
            .decode(String::deserialize(deserializer)?)
            .map(|data| Self(data.into()))
            .map_err(serde::de::Error::custom)
    }
}
