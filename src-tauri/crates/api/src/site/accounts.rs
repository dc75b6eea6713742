//! Managing accounts, and the recovery code.

use aval_engine::tenant::{self, AccountChange, Input, KeyRecipe, Refusal};
use aval_engine::{Account, Action, Hash, Phrase, PublicKey, UserId};
use aval_register::SiteUser;
use aval_runtime::{Refused, keys};
use secrecy::ExposeSecret;

use super::{Caller, Site};
use crate::problem::{Outcome, Problem, blocking};
use crate::protocol::{AccountView, Credentials, NewAccount, RecoveryCode, Second, Secret};
use crate::views::account_view;

const SHORTEST_PASSPHRASE_CHARS: usize = 8;

impl Site {
    pub(super) async fn accounts(&self, caller: &Caller) -> Outcome<Vec<AccountView>> {
        self.require(caller, Action::Administer, "accounts").await?;
        Ok(self.driver.tenant().accounts.values().map(account_view).collect())
    }

    pub(super) async fn add_account(
        &self,
        caller: &Caller,
        new: NewAccount,
        second: Option<Second>,
    ) -> Outcome<Vec<AccountView>> {
        self.require(caller, Action::Administer, &new.user).await?;
        let account = new_account(new).await?;
        let user = account.user.clone();
        self.administer(caller, AccountChange::Add(account), second).await.map(|()| self.shown(&user))
    }

    pub(super) async fn change_account(
        &self,
        caller: &Caller,
        user: UserId,
        (roles, enabled): (Option<Vec<String>>, Option<bool>),
        second: Option<Second>,
    ) -> Outcome<Vec<AccountView>> {
        self.require(caller, Action::Administer, user.as_str()).await?;
        let change =
            AccountChange::Edit { user: user.clone(), roles: roles.map(FromIterator::from_iter), enabled };
        self.administer(caller, change, second).await.map(|()| self.shown(&user))
    }

    pub(super) async fn reset_account(
        &self,
        caller: &Caller,
        user: UserId,
        passphrase: Secret,
        second: Option<Second>,
    ) -> Outcome<Vec<AccountView>> {
        self.require(caller, Action::Administer, user.as_str()).await?;
        let (key, recipe) = new_key(passphrase).await?;
        let change = AccountChange::Reset { user: user.clone(), key, recipe };
        self.administer(caller, change, second).await.map(|()| self.shown(&user))
    }

    pub(super) async fn end_sign_ins(&self, caller: &Caller, user: UserId) -> Outcome<Vec<AccountView>> {
        self.driver
            .administer(Input::EndSignIns { user: user.clone(), by: caller.account.user.clone() })
            .await?;
        Ok(self.shown(&user))
    }

    pub(super) async fn replace_recovery_code(
        &self,
        caller: &Caller,
        second: Option<Second>,
    ) -> Outcome<RecoveryCode> {
        self.require(caller, Action::Administer, "recovery code").await?;
        let (code, hash) = new_recovery_code()?;
        self.administer(caller, AccountChange::NewRecoveryCode(hash), second)
            .await
            .map(|()| RecoveryCode { code })
    }

    pub(super) async fn recover(
        &self,
        spent: Secret,
        user: &str,
        passphrase: Secret,
    ) -> Outcome<RecoveryCode> {
        let _turn = self.door.lock().await;
        let ((key, recipe), (code, next)) = (new_key(passphrase).await?, new_recovery_code()?);
        let (user, spent) = (UserId::from(user.trim().to_lowercase()), hash_of(spent.0.expose_secret()));
        if self.driver.tenant().knows_code(spent).is_err() {
            let target = Some("recovery code".to_owned());
            self.driver
                .record(Refused { user: None, action: None, target, refusal: Refusal::AuthenticationFailed })
                .await?;
            return Err(wrong_code());
        }
        self.driver.administer(Input::Recover { code: spent, next, user, key, recipe }).await?;
        Ok(RecoveryCode { code })
    }

    pub(super) async fn change_passphrase(
        &self,
        caller: &Caller,
        current: Secret,
        new: Secret,
    ) -> Outcome<Vec<AccountView>> {
        let (account, _) = self
            .authenticate(Credentials { user: caller.account.user.to_string(), passphrase: current })
            .await?;
        let (key, recipe) = new_key(new).await?;
        self.driver.administer(Input::ReplaceKey { user: account.user.clone(), key, recipe }).await?;
        Ok(self.shown(&account.user))
    }

    async fn administer(
        &self,
        caller: &Caller,
        change: AccountChange,
        second: Option<Second>,
    ) -> Outcome<()> {
        let second = match second {
            Some(Second::Approver { credentials }) => {
                Some(tenant::Second::Approver(self.authenticate(credentials).await?.0.user))
            }
            Some(Second::RecoveryCode { code }) => {
                Some(tenant::Second::RecoveryCode(hash_of(code.0.expose_secret())))
            }
            None => None,
        };
        let done =
            self.driver.administer(Input::Account { change, by: caller.account.user.clone(), second }).await;
        done.map_err(|error| match error {
            aval_runtime::DriverError::Refused(Refusal::AuthenticationFailed) => wrong_code(),
            other => other.into(),
        })
    }

    fn shown(&self, user: &UserId) -> Vec<AccountView> {
        self.driver.tenant().accounts.get(user).map(account_view).into_iter().collect()
    }
}

fn wrong_code() -> Problem {
    Problem { phrase: Phrase::new("account.wrongCode"), ..Refusal::AuthenticationFailed.into() }
}

/// 128 random bits, so its hash can lie in the journal for anyone to see.
pub(crate) fn new_recovery_code() -> Outcome<(String, Hash)> {
    let code = keys::random::<16>()?.chunks(2).map(hex::encode_upper).collect::<Vec<_>>().join("-");
    let hash = hash_of(&code);
    Ok((code, hash))
}

/// As copied from paper, it may have any spacing and case.
fn hash_of(code: &str) -> Hash {
    Hash::of(format!("aval recovery {}", code.replace(|c: char| !c.is_alphanumeric(), "").to_uppercase()))
}

pub(crate) async fn new_account(new: NewAccount) -> Outcome<Account> {
    let person =
        SiteUser { name: new.name, roles: new.roles.into_iter().collect(), employee_id: new.employee_id };
    Ok(with_key(&new.user, &person, new_key(new.passphrase).await?))
}

pub(crate) fn with_key(user: &str, person: &SiteUser, (key, recipe): (PublicKey, KeyRecipe)) -> Account {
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

async fn new_key(passphrase: Secret) -> Outcome<(PublicKey, KeyRecipe)> {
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
