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
