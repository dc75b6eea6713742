//! An account, and the changes that can be asked of one.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::{Hash, PublicKey, UserId, bare_id};
use ed25519_dalek::SigningKey;
use std::sync::LazyLock;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Account {
    pub user: UserId,
    pub name: String,
    pub roles: BTreeSet<String>,
    pub employee_id: Option<String>,
    pub enabled: bool,
    pub key: PublicKey,
    /// Sealed, because with the recipe a passphrase could be guessed from an audit pack.
    #[serde(rename = "sealed", deserialize_with = "crate::flaw::or_withheld")]
    pub recipe: KeyRecipe,
}

/// The user id under which Aval itself acts. No account can have it, nor its role, and the policies say what it may do.
pub const SYSTEM: &str = "(aval)";

static SYSTEM_ACCOUNT: LazyLock<Account> = LazyLock::new(|| Account {
    user: SYSTEM.into(),
    name: "Aval".to_owned(),
    roles: ["(watch)".to_owned()].into(),
    employee_id: None,
    enabled: true,
    // It signs nothing: a signature counts only from one of the tenant's own accounts.
    key: PublicKey::of(&SigningKey::from_bytes(&[0; 32])),
    recipe: KeyRecipe::default(),
});

impl Account {
    pub fn system() -> &'static Self {
        &SYSTEM_ACCOUNT
    }

    /// The employee id in the form in which ids are compared.
    pub fn employee_tag(&self) -> Option<String> {
        self.employee_id.as_ref().map(|id| bare_id(id))
    }
}

/// How Argon2id turns the person's passphrase into their signing key.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct KeyRecipe {
    #[serde(with = "hex")]
    pub salt: [u8; 16],
    pub memory_kib: u32,
    pub passes: u32,
}

/// Whether the text can name an account or a tenant, on any file system.
pub fn is_handle(text: &str) -> bool {
    let plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    text.len() <= 40
        && text.starts_with(plain)
        && text.ends_with(plain)
        && text.chars().all(|c| plain(c) || "._-".contains(c))
}

/// What the journal may know of a recovery code.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Code {
    pub hash: Hash,
    /// What backups are encrypted to. Format 1 has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<PublicKey>,
}

/// The second approval of an administrator's change. The caller has already checked an
/// approver's passphrase.
#[derive(Clone, Debug)]
pub enum Second {
    Approver(UserId),
    /// The hash of the code that was given.
    RecoveryCode(Hash),
}

#[derive(Clone, Debug)]
pub enum AccountChange {
    Add(Account),
    Edit {
        user: UserId,
        roles: Option<BTreeSet<String>>,
        enabled: Option<bool>,
    },
    /// Corrects which employee the account belongs to.
    Link {
        user: UserId,
        employee_id: String,
    },
    Reset {
        user: UserId,
        key: PublicKey,
        recipe: KeyRecipe,
    },
    NewRecoveryCode(Code),
}

impl AccountChange {
    pub(super) fn target(&self) -> &str {
        match self {
            Self::Add(Account { user, .. })
            | Self::Edit { user, .. }
            | Self::Link { user, .. }
            | Self::Reset { user, .. } => user.as_str(),
            Self::NewRecoveryCode(_) => "recovery code",
        }
    }
}
