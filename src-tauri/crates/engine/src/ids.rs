//! Identifiers.

use std::fmt;

use serde::{Deserialize, Serialize};

macro_rules! text_id {
    ($($(#[$doc:meta])* $name:ident),* $(,)?) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(String);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl<T: Into<String>> From<T> for $name {
            fn from(text: T) -> Self {
                Self(text.into())
            }
        }

        impl std::borrow::Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }
    )*};
}

text_id! {
    TenantId,
    UserId,
    ExecutionId,
    AgentId,
    CapabilityId,
    /// A path: the check's number, then each task's name from the root down, as in `2/training`.
    TaskId,
}

impl TaskId {
    pub(crate) fn child(&self, name: &str) -> Self {
        Self(format!("{}/{name}", self.0))
    }

    /// Without the check's number, so that it is the same in every check.
    pub fn within_check(&self) -> &str {
        self.0.split_once('/').unwrap_or_default().1
    }

    pub fn name(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or_default()
    }
}

/// A capability call and what came of it, numbered from 1 within its execution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct EvidenceId(pub usize);

impl fmt::Display for EvidenceId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "EV-{}", self.0)
    }
}

/// Stands for a person instead of an agent, in a contract's `handsOffTo` and in a handoff.
pub const PERSON: &str = "person";

/// An id that someone typed, as it is kept.
pub fn typed_id(id: &str) -> String {
    id.trim().to_uppercase()
}

/// An employee id as it is compared for segregation of duties: in upper case, trimmed, and without leading zeros.
pub fn bare_id(id: &str) -> String {
    let (mut bare, mut characters) = (String::new(), id.trim().chars().peekable());
    while let Some(c) = characters.next() {
        let pads = c == '0'
            && !bare.ends_with(|last: char| last.is_ascii_digit())
            && characters.peek().is_some_and(char::is_ascii_digit);
        bare.extend(c.to_uppercase().filter(|_| !pads));
    }
    bare
}

/// The digits of an id such as `EMP-106`, whose holder may also be known by them alone. A contractor's
/// number is their employer's, so it has none.
pub(crate) fn id_number(id: &str) -> Option<String> {
    let bare = bare_id(id);
    let number = bare.trim_start_matches(|c: char| !c.is_ascii_digit());
    let is_prefixed = number.len() < bare.len() && !bare.contains('/');
    (is_prefixed && !number.is_empty() && number.bytes().all(|c| c.is_ascii_digit()))
        .then(|| number.to_owned())
}

/// The tag of an asset or a point as it is compared: in upper case, with no accents, and with no separator
/// but one between two digits.
pub fn bare_tag(tag: &str) -> String {
    let plain = crate::plain::plain(&tag.replace('.', " "));
    let bare = plain.split_whitespace().fold(String::new(), |mut bare, part| {
        let between_digits = bare.ends_with(char::is_numeric) && part.starts_with(char::is_numeric);
        bare.extend(between_digits.then_some('-'));
        bare + part
    });
    bare.to_uppercase()
}
