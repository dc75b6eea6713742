//! Sign-in tokens, and the caller that a token identifies. A token is `tenant:id:until:tag:user`.

use aval_engine::{Account, Action, Bundle, Instant, Language, Tenant};
use aval_protocol::{Call, ErrorCode, Request, Session};
use aval_runtime::keys::{self, SigningKey};
use chrono::TimeDelta;

use crate::problem::Outcome;
use crate::views::{account_view, site_view};

const TOKEN_LIFE: TimeDelta = TimeDelta::hours(12);

/// The key that makes and checks tokens. Tokens are not stored, so they still work when another process takes
/// the store over.
pub(crate) struct Tokens(pub [u8; 32]);

#[derive(Clone)]
pub struct Caller {
    pub account: Account,
    pub language: Language,
    /// The call's id with the user's in front, so that no other person's can collide with it.
    pub request: String,
}

/// What a sign-in's two tokens have in common.
pub struct SignIn {
    pub id: String,
    pub until: Instant,
}

#[derive(Clone, Copy, Debug)]
enum Purpose {
    Work,
    Doorbell,
}

/// What a token says of itself. None of it is believed before its tag has been tested.
pub struct Claim<'a> {
    pub tenant: &'a str,
    pub sign_in: SignIn,
    tag: Vec<u8>,
    user: &'a str,
}

pub(crate) fn sees_only_own(bundle: &Bundle, account: &Account) -> bool {
    !bundle.allows(account, Action::Read) && bundle.allows(account, Action::ReadOwn)
}

impl SignIn {
    pub(crate) fn new(now: Instant) -> Outcome<Self> {
        Ok(Self { id: hex::encode(keys::random::<12>()?), until: now + TOKEN_LIFE })
    }

    /// What a token's tag covers. That includes the person's key, so a new passphrase signs them out everywhere.
    fn message(&self, purpose: Purpose, account: &Account, tenant: &Tenant) -> Vec<u8> {
        let ended = tenant.sign_ins_ended.get(&account.user).unwrap_or(&0);
        format!(
            "{purpose:?}:{}:{}:{ended}:{}:{}",
            self.id,
            self.until.timestamp(),
            account.key.id(),
            account.user
        )
        .into_bytes()
    }
}

impl<'a> Claim<'a> {
    pub fn of(call: &'a Call) -> Outcome<Self> {
        let read = || {
            let [tenant, id, until, tag, user] = call.token.as_ref()?.splitn(5, ':').collect::<Vec<_>>()[..]
            else {
                return None;
            };
            let sign_in =
                SignIn { id: id.to_owned(), until: Instant::from_timestamp(until.parse().ok()?, 0)? };
            Some(Self { tenant, sign_in, tag: hex::decode(tag).ok()?, user })
        };
        Ok(read().ok_or(ErrorCode::SignedOut)?)
    }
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
        sign_in: &SignIn,
    ) -> Session {
        let may = |action| bundle.allows(account, action);
        let token = |purpose| {
            let tag = hex::encode(keys::mac(&self.0, &sign_in.message(purpose, account, tenant)));
            format!(
                "{}:{}:{}:{tag}:{}",
                tenant.profile.id,
                sign_in.id,
                sign_in.until.timestamp(),
                account.user
            )
        };
        Session {
            token: token(Purpose::Work),
            doorbell: token(Purpose::Doorbell),
            may_check: may(Action::Check),
            may_read: may(Action::Read),
            sees_own: sees_only_own(bundle, account),
            may_ask: may(Action::Ask),
            may_see_agents: may(Action::SeeAgents),
            may_administer: may(Action::Administer),
            may_audit: may(Action::Audit),
            may_compare: may(Action::Compare),
            may_verify: may(Action::Verify),
            may_simulate: may(Action::Simulate),
            may_see_activity: may(Action::SeeActivity),
            may_change: crate::keeping::may_change(account, tenant, bundle),
            account: account_view(account),
            site: aval_protocol::SiteView {
                date_order: Some(bundle.description.vocabulary.date_order),
                ..site_view(tenant)
            },
        }
    }

    pub(crate) fn caller(&self, call: &Call, tenant: &Tenant, now: Instant) -> Outcome<Caller> {
        let Claim { tenant: named, sign_in, tag, user } = Claim::of(call)?;
        let purpose =
            if matches!(call.request, Request::Doorbell) { Purpose::Doorbell } else { Purpose::Work };
        let holds = |account: &&Account| {
            account.enabled
                && named == tenant.profile.id.as_str()
                && now < sign_in.until
                && keys::mac_matches(&self.0, &sign_in.message(purpose, account, tenant), &tag)
        };
        let account = tenant.accounts.get(user).filter(holds).cloned().ok_or(ErrorCode::SignedOut)?;
        Ok(Caller { request: format!("{}:{}", account.user, call.id), account, language: call.language })
    }
}
