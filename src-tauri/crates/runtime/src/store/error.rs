//! Why the store could not be read or written.

use aval_engine::Flaw;

/// The newest format of store, and of journal entry, that this version reads.
pub const FORMAT: u32 = 2;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("the store has format {0}, and this version of Aval reads up to {FORMAT}")]
    TooNew(u32),
    #[error("the store is damaged")]
    Damaged(Flaw),
    #[error("it was asked to stop")]
    Stopped,
    #[error("the stream {0} was written by someone else")]
    Conflict(String),
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    /// The tables of a database other than SQLite are not as Aval left them.
    #[error("{0}")]
    Malformed(String),
    #[error("{0}")]
    Other(String),
}

impl StoreError {
    /// Whether the store is damaged, as opposed to out of reach.
    pub fn is_corruption(&self) -> bool {
        use rusqlite::ErrorCode::{DatabaseCorrupt, NotADatabase, Unknown};
        matches!(self, Self::Malformed(_))
            || matches!(self, Self::Sqlite(error) if error.sqlite_error_code().is_none_or(|code| matches!(code, DatabaseCorrupt | NotADatabase | Unknown)))
    }

    /// As `is_corruption`, and also for rows that can be read and are not what was written.
    pub fn is_damage(&self) -> bool {
        matches!(self, Self::Damaged(_)) || self.is_corruption()
    }

    pub fn other(error: impl ToString) -> Self {
        Self::Other(error.to_string())
    }
}

impl From<Flaw> for StoreError {
    fn from(flaw: Flaw) -> Self {
        Self::Damaged(flaw)
    }
}

impl From<serde_json::Error> for StoreError {
    fn from(error: serde_json::Error) -> Self {
        Self::other(error)
    }
}
