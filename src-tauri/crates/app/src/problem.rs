//! Why a call was not done, before it is put into the caller's language.

use aval_engine::tenant::Refusal;
use aval_engine::{Language, Phrase, Speech};
use aval_protocol::{ApiError, ErrorCode, Reason};
use aval_register::Denial;
use aval_runtime::keys::KeyError;
use aval_runtime::{DriverError, StoreError, VaultError};

use crate::words::without_site;

pub type Outcome<T> = Result<T, Problem>;

#[derive(Debug)]
pub struct Problem {
    pub code: ErrorCode,
    pub phrase: Phrase,
}

impl Problem {
    pub fn invalid(phrase: Phrase) -> Self {
        Self { code: ErrorCode::InvalidInput, phrase }
    }

    /// A refusal because the records, as they stand, do not allow the request.
    pub fn refused(phrase: Phrase) -> Self {
        Self { code: ErrorCode::Refused, phrase }
    }

    /// For a signer whose account is not linked to an employee on file.
    pub(crate) fn unlinked() -> Self {
        Self::not_apart("no.unlinked")
    }

    pub(crate) fn not_apart(why: &str) -> Self {
        Self { code: ErrorCode::SegregationOfDuties, phrase: Phrase::new(why) }
    }

    pub fn internal(cause: impl ToString) -> Self {
        Self::caused(ErrorCode::Internal, cause)
    }

    fn caused(code: ErrorCode, cause: impl ToString) -> Self {
        let plain = Self::from(code);
        Self { phrase: plain.phrase.with("cause", cause.to_string()), ..plain }
    }

    /// The one place where a problem is put into words, whether the sentence is Aval's own or a bundle's.
    pub fn told(&self, speech: &Speech<'_>) -> ApiError {
        let reason = match self.phrase.code.as_str() {
            "no.changed" => Some(Reason::Changed),
            "no.alreadyDone" => Some(Reason::AlreadyDone),
            _ => None,
        };
        ApiError { code: self.code, message: speech.say(&self.phrase), reason }
    }
}

impl From<ErrorCode> for Problem {
    fn from(code: ErrorCode) -> Self {
        Self { code, phrase: Phrase::new(format!("error.{code:?}")) }
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        Self::from(match refusal {
            Refusal::AuthenticationFailed => ErrorCode::AuthenticationFailed,
            Refusal::NotFound => ErrorCode::NotFound,
            Refusal::NotPermitted => ErrorCode::NotPermitted,
            Refusal::NotWaiting => ErrorCode::NotWaiting,
            Refusal::SegregationOfDuties => ErrorCode::SegregationOfDuties,
            Refusal::AlreadyVoted => ErrorCode::AlreadyVoted,
            Refusal::WrongCapacity => {
                return Self { code: ErrorCode::NotPermitted, phrase: Phrase::new("no.wrongCapacity") };
            }
            Refusal::BindingChanged => ErrorCode::BindingChanged,
            Refusal::SecondNeeded => ErrorCode::SecondNeeded,
            Refusal::Invalid(phrase) => return Self::invalid(phrase),
        })
    }
}

impl From<&StoreError> for Problem {
    fn from(error: &StoreError) -> Self {
        match error {
            StoreError::TooNew(_) => Self::caused(ErrorCode::StoreTooNew, error),
            StoreError::Stopped => ErrorCode::Stopped.into(),
            StoreError::Damaged(flaw) => Self {
                code: ErrorCode::StorageFailed,
                phrase: Phrase::new("store.damaged").with("flaw", flaw.phrase()),
            },
            _ => Self::caused(ErrorCode::StorageFailed, error),
        }
    }
}

impl From<StoreError> for Problem {
    fn from(error: StoreError) -> Self {
        Self::from(&error)
    }
}

impl From<DriverError> for Problem {
    fn from(error: DriverError) -> Self {
        match error {
            DriverError::Refused(refusal) => refusal.into(),
            DriverError::Store(error) => Self::from(&*error),
            DriverError::Closed => Self::internal(error),
        }
    }
}

impl From<Denial> for Problem {
    fn from(denial: Denial) -> Self {
        match denial {
            Denial::Refused(phrase) => Self { code: ErrorCode::Refused, phrase },
            Denial::Store(error) => error.into(),
        }
    }
}

impl From<VaultError> for Problem {
    fn from(error: VaultError) -> Self {
        match error {
            VaultError::Safe(error) => error.into(),
            other => Self::caused(ErrorCode::KeyringUnavailable, other),
        }
    }
}

impl From<aval_documents::Unwritable> for Problem {
    fn from(error: aval_documents::Unwritable) -> Self {
        Self::internal(error)
    }
}

impl From<KeyError> for Problem {
    fn from(error: KeyError) -> Self {
        Self::internal(error)
    }
}

impl From<std::io::Error> for Problem {
    fn from(error: std::io::Error) -> Self {
        Self::caused(ErrorCode::StorageFailed, error)
    }
}

/// For what a view can do without. A read that meets damage stops releases, so nothing comes to rest on its absence.
pub(crate) fn unless_damaged<T: Default>(read: Result<T, StoreError>) -> Result<T, StoreError> {
    read.or_else(|error| if matches!(error, StoreError::Damaged(_)) { Ok(T::default()) } else { Err(error) })
}

/// Runs work that blocks, such as hashing a passphrase or waiting for the keyring, off the async threads.
pub async fn blocking<T, E>(work: impl FnOnce() -> Result<T, E> + Send + 'static) -> Outcome<T>
where
    T: Send + 'static,
    E: Into<Problem> + Send + 'static,
{
    tokio::task::spawn_blocking(work).await.map_err(Problem::internal)?.map_err(Into::into)
}

/// An error for the server or a console's backend: one of the sentences in `words/network.toml`, with `value`
/// in its slot.
pub fn refusal(code: ErrorCode, sentence: &str, value: impl ToString, language: Language) -> ApiError {
    Problem { code, phrase: Phrase::new(format!("network.{sentence}")).with("value", value.to_string()) }
        .told(&without_site(language))
}
