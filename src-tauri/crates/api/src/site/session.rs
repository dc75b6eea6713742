//! Proving who someone is, by their passphrase.

use aval_engine::tenant::{self, Refusal};
use aval_engine::{Account, Phrase, PublicKey, UserId};
use aval_runtime::Refused;
use aval_runtime::keys::{self, SigningKey};
use chrono::TimeDelta;
use tokio::sync::Mutex;

use super::Site;
use crate::access::SignIn;
use crate::problem::{Outcome, Problem, blocking};
use crate::protocol::{Credentials, ErrorCode, Session};

impl Site {
    pub(super) async fn sign_in(&self, credentials: Credentials) -> Outcome<Session> {
        let (account, _) = self.try_at(&self.door, credentials).await?;
        self.session(&account, &SignIn::new(self.parts.clock.now())?).await
    }

    pub(super) async fn session(&self, account: &Account, sign_in: &SignIn) -> Outcome<Session> {
        let bundle = self.bundle().await?;
        Ok(self.tokens.session(account, &self.driver.tenant(), &bundle, sign_in))
    }

    /// The account and signing key of someone at a desk that is signed in.
    pub(super) async fn authenticate(&self, credentials: Credentials) -> Outcome<(Account, SigningKey)> {
        self.try_at(&self.inner_door, credentials).await
    }

    /// An unknown name takes as long as a wrong passphrase.
    async fn try_at(
        &self,
        door: &Mutex<()>,
        Credentials { user, passphrase }: Credentials,
    ) -> Outcome<(Account, SigningKey)> {
        let _turn = door.lock().await;
        let (tenant, user) = (self.driver.tenant(), UserId::from(user.trim().to_lowercase()));
        let account = tenant.accounts.get(&user);
        let wait = tenant.delayed_until(&user).map(|until| until - self.parts.clock.now());
        let mut problem = Problem::from(ErrorCode::AuthenticationFailed);
        if let Some(wait) = wait.filter(|wait| *wait > TimeDelta::zero()) {
            problem.phrase = Phrase::new("signIn.delayed").with("seconds", wait.num_seconds() + 1);
        } else if let Some(recipe) = account.or(tenant.accounts.values().next()).map(|any| any.recipe.clone())
        {
            let key = blocking(move || keys::derive(&recipe, &passphrase.0)).await?;
            let proved = account.filter(|account| account.enabled && account.key == PublicKey::of(&key));
            if proved.is_none() || tenant.has_failures(&user) {
                self.driver
                    .administer(tenant::Input::SignInTried { user, succeeded: proved.is_some() })
                    .await?;
            }
            if let Some(account) = proved {
                return Ok((account.clone(), key));
            }
        }
        let user = account.map(|account| account.user.clone());
        self.driver
            .record(Refused { user, action: None, target: None, refusal: Refusal::AuthenticationFailed })
            .await?;
        Err(problem)
    }
}
