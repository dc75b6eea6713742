//! Sites, accounts and sign-ins.

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Credentials, Secret};

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SiteView {
    pub tenant: String,
    pub name: String,
    /// An IANA name. Every time is shown in it.
    pub time_zone: String,
    /// Of the bundle in force. Only a session says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub date_order: Option<super::DateOrder>,
    pub demo: Option<DemoView>,
    /// Only in the answer to `createSite`. It is kept nowhere, and can reset any account.
    pub recovery_code: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DemoView {
    pub people: Vec<AccountView>,
    /// Everyone's passphrase.
    pub passphrase: String,
    /// From then on its gas tests are too old, and it is worth starting again.
    pub stale_at: DateTime<Utc>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AccountView {
    pub user: String,
    pub name: String,
    /// Of those that the bundle lists.
    pub roles: Vec<String>,
    pub employee_id: Option<String>,
    /// Whether that number finds an employee. Without one they cannot sign. Only the list of accounts says.
    pub on_file: Option<bool>,
    pub enabled: bool,
    /// An approver has yet to confirm it, so it is shown no health data. Only the calls that list or change accounts say.
    pub unconfirmed: Option<bool>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct NewAccount {
    pub user: String,
    pub name: String,
    pub roles: Vec<String>,
    pub employee_id: Option<String>,
    /// At least eight characters.
    pub passphrase: Secret,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Session {
    pub token: String,
    /// A token for `doorbell` alone, which a locked screen can keep.
    pub doorbell: String,
    pub account: AccountView,
    pub site: SiteView,
    pub may_check: bool,
    pub may_read: bool,
    /// They may not read, and are shown what is their own.
    pub sees_own: bool,

    pub may_ask: bool,
    pub may_see_agents: bool,
    pub may_administer: bool,
    /// Replay and export.
    pub may_audit: bool,
    pub may_compare: bool,
    pub may_verify: bool,
    pub may_simulate: bool,
    /// Refusals and administrative changes.
    pub may_see_activity: bool,
    /// The types of change that their roles allow on records that Aval keeps itself, and `import.apply`.
    pub may_change: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct Person {
    pub user: String,
    pub name: String,
}

/// Who or what backs an administrator up.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase", deny_unknown_fields)]
pub enum Second {
    /// Neither the administrator nor the account's holder.
    Approver {
        credentials: Credentials,
    },
    RecoveryCode {
        code: Secret,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct RecoveryCode {
    pub code: String,
}
