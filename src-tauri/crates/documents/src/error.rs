//! Why a document could not be made.

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unwritable(String);

impl Unwritable {
    pub(crate) fn because(cause: impl ToString) -> Self {
        Self(cause.to_string())
    }
}
