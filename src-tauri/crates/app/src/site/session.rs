//! Proving who someone is, by their passphrase.

use aval_engine::tenant::{self, Refusal};
use aval_engine::{Account, Phrase};
use aval_protocol::{Credentials, ErrorCode, Session};
use aval_runtime::Refused;
use aval_runtime::keys::SigningKey;
use chrono::TimeDelta;
use tokio::sync::Mutex;

use super::Site;
use crate::access::SignIn;
use crate::passphrase::{check_passphrase, user_named};
use crate::problem::{Outcome, Problem};

impl Site {
    pub async fn sign_in(&self, credentials: Credentials) -> Outcome<Session> {
        let (account, _) = self.try_in_turn(&self.sign_in_queue, credentials).await?;
        self.session(&account, &SignIn::new(self.parts.clock.now())?).await
    }

    pub async fn session(&self, account: &Account, sign_in: &SignIn) -> Outcome<Session> {
        let bundle = self.bundle().await?;
        Ok(self.tokens.session(account, &self.driver.tenant(), &bundle, sign_in))
    }

    /// The account and signing key of whoever types their passphrase at a screen that is already signed in.
    pub(super) async fn authenticate(&self, credentials: Credentials) -> Outcome<(Account, SigningKey)> {
        self.try_in_turn(&self.signing_queue, credentials).await
    }

    /// Wrong passphrases are journaled, and after a few the account must wait before the next is tried.
    async fn try_in_turn(
        &self,
        queue: &Mutex<()>,
        credentials: Credentials,
    ) -> Outcome<(Account, SigningKey)> {
        let _turn = queue.lock().await;
        let (tenant, user) = (self.driver.tenant(), user_named(&credentials.user));
        let wait = tenant.delayed_until(&user).map(|until| until - self.parts.clock.now());
        let mut problem = Problem::from(ErrorCode::AuthenticationFailed);
        if let Some(wait) = wait.filter(|wait| *wait > TimeDelta::zero()) {
            problem.phrase = Phrase::new("signIn.delayed").with("seconds", wait.num_seconds() + 1);
        } else {
            let proved = check_passphrase(&tenant, credentials).await?;
            if proved.is_none() || tenant.has_failures(&user) {
                let tried = tenant::Input::SignInTried { user: user.clone(), succeeded: proved.is_some() };
                self.driver.administer(tried).await?;
            }
            if let Some(proved) = proved {
                return Ok(proved);
            }
        }
        let user = tenant.accounts.contains_key(&user).then_some(user);
        self.driver
            .record(Refused { user, action: None, target: None, refusal: Refusal::AuthenticationFailed })
            .await?;
        Err(problem)
    }
}
