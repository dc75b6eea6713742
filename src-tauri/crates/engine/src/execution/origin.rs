//! Who started an execution, and about what.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Charge, ExecutionId, FoundBy, Hash, TenantId, UserId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Origin {
    pub id: ExecutionId,
    pub tenant: TenantId,
    pub plan: String,
    pub subject: String,
    pub bundle: Hash,
    pub by: UserId,
    pub input: Value,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub asked: Option<Asked>,
    /// The execution whose agent started this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub started_from: Option<ExecutionId>,
}

/// A request in a person's own words, and which tier of discovery understood it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Asked {
    #[serde(rename = "sealed", deserialize_with = "crate::flaw::or_withheld")]
    pub text: String,
    pub found_by: FoundBy,
    /// What was spent on asking a model what the request meant.
    #[serde(default, skip_serializing_if = "Charge::is_free")]
    pub used: Charge,
}
