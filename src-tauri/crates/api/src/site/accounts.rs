//! Managing accounts.

use aval_engine::tenant::{Input, KeyRecipe};
use aval_engine::{Account, Action, Phrase, PublicKey, UserId};
use aval_register::SiteUser;
use aval_runtime::keys;
use secrecy::ExposeSecret;

use super::{Caller, Site};
use crate::problem::{Outcome, Problem, blocking};
use crate::protocol::{AccountView, Credentials, NewAccount, Secret};
use crate::views::account_view;

const SHORTEST_PASSPHRASE_CHARS: usize = 8;

impl Site {
    pub(super) async fn accounts(&self, caller: &Caller) -> Outcome<Vec<AccountView>> {
        self.require(caller, Action::Administer, "accounts").await?;
        Ok(self.driver.tenant().accounts.values().map(account_view).collect())
    }

    pub(super) async fn add_account(&self, caller: &Caller, new: NewAccount) -> Outcome<Vec<AccountView>> {
        self.require(caller, Action::Administer, &new.user).await?;
        let account = new_account(new).await?;
        self.changed(account.user.clone(), Input::AddAccount { account, by: caller.account.user.clone() })
            .await
    }

    pub(super) async fn change_account(
        &self,
        caller: &Caller,
        user: UserId,
        roles: Option<Vec<String>>,
        enabled: Option<bool>,
    ) -> Outcome<Vec<AccountView>> {
        let (roles, by) = (roles.map(FromIterator::from_iter), caller.account.user.clone());
        self.changed(user.clone(), Input::ChangeAccount { user, roles, enabled, by }).await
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
        self.changed(account.user.clone(), Input::ReplaceKey { user: account.user, key, recipe }).await
    }

    async fn changed(&self, user: UserId, input: Input) -> Outcome<Vec<AccountView>> {
        self.driver.administer(input).await?;
        Ok(self.driver.tenant().accounts.get(&user).map(account_view).into_iter().collect())
    }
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
