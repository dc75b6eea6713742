//! Why a call was not done.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Clients branch on the code. The message is a sentence in the call's language.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema, thiserror::Error)]
#[error("{message}")]
pub struct ApiError {
    pub code: ErrorCode,
    pub message: String,
    /// Of some that are `REFUSED`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub reason: Option<Reason>,
}

impl ApiError {
    pub fn new(code: ErrorCode, message: impl ToString) -> Self {
        Self { code, message: message.to_string(), reason: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Reason {
    /// Someone else changed the record after it was shown. Nothing was saved.
    Changed,
    /// The form was already saved, with other content. Nothing more was saved.
    AlreadyDone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum ErrorCode {
    AuthenticationFailed,
    NotFound,
    NotPermitted,
    NotWaiting,
    SegregationOfDuties,
    AlreadyVoted,
    BindingChanged,
    /// It takes another approver as well, or the recovery code.
    SecondNeeded,
    /// The records do not allow it as they stand.
    Refused,
    /// It would discard signatures. Nothing was done.
    Signed,
    /// The token is missing, forged or too old: sign in again.
    SignedOut,
    InvalidInput,
    /// The message is a question for the person.
    Ambiguous,
    /// The caller asked for it to stop.
    Stopped,
    /// Too many calls, or too many wrong passphrases. Nothing was done.
    TooManyRequests,
    /// The server, or the process that has the site open, did not answer. What was asked may or may not have been done.
    Unreachable,
    StoreTooNew,
    KeyringUnavailable,
    StorageFailed,
    Internal,
}
