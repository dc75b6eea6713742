//! Sign-in tokens, and who one says is calling.

use aval_engine::{Account, Action, Bundle, Instant, Language, Tenant};
use aval_runtime::keys::{self, SigningKey};
use chrono::TimeDelta;

use crate::problem::Outcome;
use crate::protocol::{Call, ErrorCode, Session};
use crate::views::{account_view, site_view};

const TOKEN_LIFE: TimeDelta = TimeDelta::hours(12);

/// A token holds no state here, so it still works when another process takes the store over.
pub(crate) struct Tokens(pub [u8; 32]);

#[derive(Clone)]
pub(crate) struct Caller {
    pub account: Account,
    pub language: Language,
    /// The call's id, which no other person's can collide with.
    pub request: String,
}

impl Tokens {
    pub(crate) fn new(installation: &SigningKey) -> Self {
        Self(keys::mac(installation.as_bytes(), b"sign-in tokens"))
    }

    pub(crate) fn session(
        &self,
        account: &Account,
        tenant: &Tenant,
        bundle: &Bundle,
        now: Instant,
    ) -> Session {
        let until = (now + TOKEN_LIFE).timestamp();
        let (tag, may) = (hex::encode(keys::mac(&self.0, &claim(account, until))), |action| {
            bundle.allows(account, action)
        });
        Session {
            token: format!("{}:{until}:{tag}:{}", tenant.profile.id, account.user),
            may_check: may(Action::Check),
            may_read: may(Action::Read),
            may_ask: may(Action::Ask),
            may_see_agents: may(Action::SeeAgents),
            may_administer: may(Action::Administer),
            may_audit: may(Action::Audit),
            may_compare: may(Action::Compare),
            may_verify: may(Action::Verify),
            may_simulate: may(Action::Simulate),
            may_see_activity: may(Action::SeeActivity),
            may_change: crate::site::may_change(account, tenant, bundle),
            account: account_view(account),
            site: site_view(tenant),
        }
    }

    pub(crate) fn caller(&self, call: &Call, tenant: &Tenant, now: Instant) -> Outcome<Caller> {
        let holder = || {
            let rest = call.token.as_ref()?.strip_prefix(tenant.profile.id.as_str())?.strip_prefix(':')?;
            let [until, tag, user] = rest.splitn(3, ':').collect::<Vec<_>>()[..] else { return None };
            let until = until.parse().ok().filter(|until| now.timestamp() < *until)?;
            let account = tenant.accounts.get(user).filter(|account| account.enabled)?;
            keys::mac_matches(&self.0, &claim(account, until), &hex::decode(tag).ok()?).then_some(account)
        };
        let account = holder().cloned().ok_or(ErrorCode::SignedOut)?;
        Ok(Caller { request: format!("{}:{}", account.user, call.id), account, language: call.language })
    }
}

/// It names the person's key, so a new passphrase signs them out everywhere.
fn claim(account: &Account, until: i64) -> Vec<u8> {
    format!("{until}:{}:{}", account.key.id(), account.user).into_bytes()
}
