//! Passphrases and recovery codes: making a key from one, and the one check of whose it is.

use aval_engine::tenant::{Code, KeyRecipe};
use aval_engine::{Account, Hash, Phrase, PublicKey, Tenant, UserId};
use aval_protocol::{Credentials, NewAccount, Secret};
use aval_register::SiteUser;
use aval_runtime::keys::{self, SigningKey};
use secrecy::ExposeSecret;

use crate::problem::{Outcome, Problem, blocking};

const SHORTEST_PASSPHRASE_CHARS: usize = 8;

/// The user id for a name as a person typed it.
pub fn user_named(typed: &str) -> UserId {
    typed.trim().to_lowercase().into()
}

/// The enabled account that the passphrase unlocks, with its signing key. An unknown name takes as long as a wrong
/// passphrase. Counting and delaying wrong ones is the caller's job.
pub async fn check_passphrase(
    tenant: &Tenant,
    credentials: Credentials,
) -> Outcome<Option<(Account, SigningKey)>> {
    let account = tenant.accounts.get(&user_named(&credentials.user));
    let Some(recipe) = account.or(tenant.accounts.values().next()).map(|any| any.recipe.clone()) else {
        return Ok(None);
    };
    let key = blocking(move || keys::derive(&recipe, &credentials.passphrase.0)).await?;
    Ok(account
        .filter(|account| account.enabled && account.key == PublicKey::of(&key))
        .cloned()
        .zip(Some(key)))
}

/// A new recovery code, and what the journal may know of it. The code has 128 random bits, so it needs no slow hash.
pub fn new_recovery_code() -> Outcome<(String, Code)> {
    let code = keys::random::<16>()?.chunks(2).map(hex::encode_upper).collect::<Vec<_>>().join("-");
    let known = Code { hash: hash_of_code(&code), key: Some(PublicKey::of(&key_of_code(&code))) };
    Ok((code, known))
}

/// Spacing and case are ignored, since the code is copied from paper.
fn derived(purpose: &str, code: &str) -> Hash {
    Hash::of(format!("{purpose} {}", code.replace(|c: char| !c.is_alphanumeric(), "").to_uppercase()))
}

pub fn hash_of_code(code: &str) -> Hash {
    derived("aval recovery", code)
}

/// The key with which a recovery code opens backups.
pub fn key_of_code(code: &str) -> SigningKey {
    SigningKey::from_bytes(&derived("aval backup key", code).0)
}

pub async fn new_account(new: NewAccount) -> Outcome<Account> {
    let person =
        SiteUser { name: new.name, roles: new.roles.into_iter().collect(), employee_id: new.employee_id };
    Ok(with_key(&new.user, &person, new_key(new.passphrase).await?))
}

pub fn with_key(user: &str, person: &SiteUser, (key, recipe): (PublicKey, KeyRecipe)) -> Account {
    let SiteUser { name, roles, employee_id } = person.clone();
    Account {
        user: user.into(),
        name: name.trim().to_owned(),
        roles,
        employee_id,
        enabled: true,
        key,
        recipe,
    }
}

pub(crate) async fn new_key(passphrase: Secret) -> Outcome<(PublicKey, KeyRecipe)> {
    if passphrase.0.expose_secret().chars().count() < SHORTEST_PASSPHRASE_CHARS {
        return Err(Problem::invalid(
            Phrase::new("input.passphrase").with("least", SHORTEST_PASSPHRASE_CHARS),
        ));
    }
    blocking(move || {
        let recipe = keys::new_recipe()?;
        keys::derive(&recipe, &passphrase.0).map(|key| (PublicKey::of(&key), recipe))
    })
    .await
}
