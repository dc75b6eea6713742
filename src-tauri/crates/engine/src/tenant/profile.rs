//! A site's own particulars.

use chrono_tz::Tz;
use serde::{Deserialize, Serialize};

use crate::{Instant, PublicKey, TenantId};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Profile {
    pub id: TenantId,
    pub name: String,
    pub time_zone: Tz,
    /// The public half of the key that signs the journal's head.
    pub key: PublicKey,
    /// For a demo only: when its dated records go stale.
    pub demo_until: Option<Instant>,
    /// A scenario's site, where even an outdated bundle may release, since nothing real follows.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub simulated: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Schedule {
    /// 0 turns scheduled backups off.
    pub every_hours: u32,
    pub keep: u32,
    /// Where backups go. By default, beside the store.
    pub folder: Option<String>,
}

impl Default for Schedule {
    fn default() -> Self {
        Self { every_hours: 24, keep: 14, folder: None }
    }
}
