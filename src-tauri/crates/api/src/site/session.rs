//! Proving who someone is: by passphrase, and afterwards by token.

use aval_engine::tenant::{self, Refusal};
use aval_engine::{Account, Action, Phrase, PublicKey, UserId};
use aval_runtime::Refused;
use aval_runtime::keys::{self, SigningKey};
use chrono::TimeDelta;

use super::Site;
use crate::problem::{Outcome, Problem, blocking};
use crate::protocol::{Credentials, ErrorCode, Session};
use crate::views::{account_view, site_view};

const TOKEN_LIFE: TimeDelta = TimeDelta::hours(12);

impl Site {
    pub(super) async fn sign_in(&self, credentials: Credentials) -> Outcome<Session> {
        let (account, _) = self.authenticate(credentials).await?;
        let (tenant, bundle) = (self.driver.tenant(), self.bundle().await?);
        let until = (self.parts.clock.now() + TOKEN_LIFE).timestamp();
        let tag = hex::encode(keys::mac(&self.token_key, &claim(&account, until)));
        Ok(Session {
            token: format!("{}:{until}:{tag}:{}", tenant.profile.id, account.user),
            may_check: bundle.allows(&account, Action::Check),
            may_read: bundle.allows(&account, Action::Read),
            may_ask: bundle.allows(&account, Action::Ask),
            may_see_agents: bundle.allows(&account, Action::SeeAgents),
            may_administer: bundle.allows(&account, Action::Administer),
            account: account_view(&account),
            site: site_view(&tenant),
        })
    }

    /// A token holds no state here, so it still works when another process takes the store over.
    pub(super) fn bearer(&self, token: &str) -> Outcome<Account> {
        let tenant = self.driver.tenant();
        let holder = || {
            let rest = token.strip_prefix(tenant.profile.id.as_str())?.strip_prefix(':')?;
            let [until, tag, user] = rest.splitn(3, ':').collect::<Vec<_>>()[..] else { return None };
            let until = until.parse().ok().filter(|until| self.parts.clock.now().timestamp() < *until)?;
            let account = tenant.accounts.get(user).filter(|account| account.enabled)?;
            keys::mac_matches(&self.token_key, &claim(account, until), &hex::decode(tag).ok()?)
                .then_some(account)
        };
        holder().cloned().ok_or(ErrorCode::SignedOut.into())
    }

    /// The person's account and signing key. An unknown name takes as long as a wrong passphrase.
    pub(super) async fn authenticate(
        &self,
        Credentials { user, passphrase }: Credentials,
    ) -> Outcome<(Account, SigningKey)> {
        let _turn = self.door.lock().await;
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
            self.driver.administer(tenant::Input::SignInTried { user, succeeded: proved.is_some() }).await?;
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

/// It names the person's key, so a new passphrase signs them out everywhere.
fn claim(account: &Account, until: i64) -> Vec<u8> {
    format!("{until}:{}:{}", account.key.id(), account.user).into_bytes()
}
