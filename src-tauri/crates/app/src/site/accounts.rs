//! Managing accounts, and the recovery code.

use aval_engine::tenant::{self, AccountChange, Input, Refusal};
use aval_engine::{Account, Action, Phrase, UserId};
use aval_protocol::{
    AccountView, Credentials, ErrorCode, NewAccount, RecoveryCode, Second, Secret, Unconfirmed,
};
use aval_runtime::Refused;
use secrecy::ExposeSecret;

use super::{Caller, Reads, Site};
use crate::passphrase::{hash_of_code, new_account, new_key, new_recovery_code, user_named};
use crate::problem::{Outcome, Problem};
use crate::views::{account_view, person};

impl Reads<'_> {
    pub(super) fn unconfirmed_accounts(&self) -> Vec<Unconfirmed> {
        self.tenant
            .accounts
            .values()
            .filter(|it| it.enabled)
            .filter_map(|it| self.unconfirmed(&it.user))
            .collect()
    }

    /// Everyone is warned of a use of the recovery code. An account that an administrator made concerns fewer.
    fn unconfirmed(&self, user: &UserId) -> Option<Unconfirmed> {
        let (tenant, bundle) = (&self.tenant, &self.bundle);
        let is_concerned = || {
            self.account.user == *user
                || [Action::Approve, Action::Administer]
                    .into_iter()
                    .any(|it| bundle.allows(&self.account, it))
        };
        let warning = match tenant.on_probation(bundle, user, self.now) {
            Some(why) => Phrase { code: why.code.replace("account.", "warning."), ..why },
            None if tenant.awaits_confirmation(bundle, user, self.now) && is_concerned() => {
                Phrase::new("warning.madeAlone")
            }
            None => return None,
        };
        let holder = person(tenant, user);
        Some(Unconfirmed { message: self.speech().say(&warning.with("name", &holder.name)), holder })
    }
}

impl Site {
    pub async fn accounts(&self) -> Outcome<Vec<AccountView>> {
        let tenant = self.driver.tenant();
        let view = async |account: &Account| {
            Ok(AccountView { on_file: self.is_on_file(account).await?, ..self.view_of(account).await? })
        };
        futures::future::try_join_all(tenant.accounts.values().map(view).collect::<Vec<_>>()).await
    }

    pub async fn link_account(
        &self,
        caller: &Caller,
        user: UserId,
        employee_id: String,
        second: Option<Second>,
    ) -> Outcome<Vec<AccountView>> {
        self.administer(caller, AccountChange::Link { user: user.clone(), employee_id }, second).await?;
        Ok(self.accounts().await?.into_iter().filter(|account| account.user == user.as_str()).collect())
    }

    pub async fn add_account(
        &self,
        caller: &Caller,
        new: NewAccount,
        second: Option<Second>,
    ) -> Outcome<Vec<AccountView>> {
        let account = new_account(new).await?;
        let user = account.user.clone();
        self.administer(caller, AccountChange::Add(account), second).await?;
        self.shown(&user).await
    }

    pub async fn change_account(
        &self,
        caller: &Caller,
        user: UserId,
        (roles, enabled): (Option<Vec<String>>, Option<bool>),
        was: Option<Vec<String>>,
        second: Option<Second>,
    ) -> Outcome<Vec<AccountView>> {
        let now = self.driver.tenant().accounts.get(&user).map(|account| account.roles.clone());
        if was.zip(now).is_some_and(|(was, now)| now != was.into_iter().collect()) {
            return Err(Problem::refused(Phrase::new("no.changed")));
        }
        let change =
            AccountChange::Edit { user: user.clone(), roles: roles.map(FromIterator::from_iter), enabled };
        self.administer(caller, change, second).await?;
        self.shown(&user).await
    }

    pub async fn reset_account(
        &self,
        caller: &Caller,
        user: UserId,
        passphrase: Secret,
        second: Option<Second>,
    ) -> Outcome<Vec<AccountView>> {
        let (key, recipe) = new_key(passphrase).await?;
        let change = AccountChange::Reset { user: user.clone(), key, recipe };
        self.administer(caller, change, second).await?;
        self.shown(&user).await
    }

    pub async fn end_sign_ins(&self, caller: &Caller, user: UserId) -> Outcome<Vec<AccountView>> {
        self.driver
            .administer(Input::EndSignIns { user: user.clone(), by: caller.account.user.clone() })
            .await?;
        self.shown(&user).await
    }

    pub async fn replace_recovery_code(
        &self,
        caller: &Caller,
        second: Option<Second>,
    ) -> Outcome<RecoveryCode> {
        let (code, known) = new_recovery_code()?;
        self.administer(caller, AccountChange::NewRecoveryCode(known), second)
            .await
            .map(|()| RecoveryCode { code })
    }

    pub async fn recover(&self, spent: Secret, user: &str, passphrase: Secret) -> Outcome<RecoveryCode> {
        let _turn = self.sign_in_queue.lock().await;
        let ((key, recipe), (code, next)) = (new_key(passphrase).await?, new_recovery_code()?);
        let (user, spent) = (user_named(user), hash_of_code(spent.0.expose_secret()));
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

    pub async fn change_passphrase(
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
        self.shown(&account.user).await
    }

    pub async fn confirm_account(&self, user: UserId, approver: Credentials) -> Outcome<Vec<AccountView>> {
        let by = self.authenticate(approver).await?.0.user;
        match self.driver.administer(Input::Confirm { user: user.clone(), by }).await.map_err(Problem::from) {
            Err(Problem { code: ErrorCode::SegregationOfDuties, .. }) => {
                Err(Problem::not_apart("account.ownConfirmation"))
            }
            Err(problem) => Err(problem),
            Ok(()) => self.shown(&user).await,
        }
    }

    /// The second approval, with an approver's passphrase checked.
    pub(super) async fn proved(&self, second: Option<Second>) -> Outcome<Option<tenant::Second>> {
        Ok(match second {
            Some(Second::Approver { credentials }) => {
                Some(tenant::Second::Approver(self.authenticate(credentials).await?.0.user))
            }
            Some(Second::RecoveryCode { code }) => {
                Some(tenant::Second::RecoveryCode(hash_of_code(code.0.expose_secret())))
            }
            None => None,
        })
    }

    /// For a change in which the recovery code cannot stand in for an approver.
    pub(super) async fn administer_with_approver(&self, input: Input) -> Outcome<()> {
        self.driver.administer(input).await.map_err(|error| match Problem::from(error) {
            Problem { code: code @ ErrorCode::SecondNeeded, .. } => {
                Problem { code, phrase: Phrase::new("error.approverNeeded") }
            }
            other => other,
        })
    }

    async fn administer(
        &self,
        caller: &Caller,
        change: AccountChange,
        second: Option<Second>,
    ) -> Outcome<()> {
        let (by, second) = (caller.account.user.clone(), self.proved(second).await?);
        let tenant = self.driver.tenant();
        let is_own_edit = matches!(&change, AccountChange::Edit { user, .. } if tenant.could_be(user, &by));
        let input = Input::Account { change, by, second };
        if is_own_edit {
            return self.administer_with_approver(input).await;
        }
        let done = self.driver.administer(input).await;
        done.map_err(|error| match error {
            aval_runtime::DriverError::Refused(Refusal::AuthenticationFailed) => wrong_code(),
            other => other.into(),
        })
    }

    async fn view_of(&self, account: &Account) -> Outcome<AccountView> {
        let (bundle, now) = (self.bundle().await?, self.parts.clock.now());
        let unconfirmed = self.driver.tenant().awaits_confirmation(&bundle, &account.user, now);
        Ok(AccountView { unconfirmed: Some(unconfirmed), ..account_view(account) })
    }

    async fn shown(&self, user: &UserId) -> Outcome<Vec<AccountView>> {
        Ok(vec![self.view_of(self.driver.tenant().accounts.get(user).ok_or(Refusal::NotFound)?).await?])
    }
}

fn wrong_code() -> Problem {
    Problem { phrase: Phrase::new("account.wrongCode"), ..Refusal::AuthenticationFailed.into() }
}
