//! Backing a site up, and restoring it.

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// They are made while the console or a server is running, and each is verified.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Backups {
    /// 0 is never.
    pub every_hours: u32,
    pub keep: u32,
    /// On the machine that holds the site.
    pub folder: String,
    /// Newest first.
    pub kept: Vec<Backup>,
    /// Why the last one that was due was not made.
    pub problem: Option<String>,
    /// Then Aval keeps none, and the rest says nothing: the site is backed up with its database.
    pub in_cluster: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Backup {
    pub name: String,
    pub at: DateTime<Utc>,
    pub size_bytes: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase", deny_unknown_fields)]
pub enum BackupSource {
    Uploaded { upload: String },
    Kept { tenant: String, name: String },
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct Uploaded {
    pub upload: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BackupFacts {
    /// The site that it is of.
    pub tenant: String,
    /// That site is here, and its accounts can be believed. Otherwise those in the backup are checked.
    pub by_present_accounts: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct Restored {
    pub site: super::SiteView,
    /// What the person must know now, as sentences.
    pub remarks: Vec<String>,
}
