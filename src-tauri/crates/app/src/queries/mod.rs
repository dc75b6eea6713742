//! Read-only queries of the journal. They are given no way to write to the store, and no engine runs behind them,
//! so whatever is asked, the journal stays as it was.

mod activity;
mod administration;
mod comparison;
mod exports;
mod jobs;
mod parts;
mod personal;
mod replay;
mod search;
mod simulations;
mod tally;
mod timeline;

use std::sync::{Arc, Mutex, PoisonError};

use aval_engine::tenant::Refusal;
use aval_engine::{Account, Bundle, Execution, ExecutionId, Flaw, Language, PublicKey, Speech, Tenant};
use aval_protocol::{Call, Credentials, Session};
use aval_runtime::audit::TenantHistory;
use aval_runtime::keys::SigningKey;
use aval_runtime::store::{Db, Reader, Stream};
use aval_runtime::{Bundles, Clock, StoreError};

pub use self::jobs::Jobs;
pub(crate) use self::search::period;
use crate::access::{Caller, SignIn, Tokens};
use crate::passphrase::check_passphrase;
use crate::problem::Outcome;
use crate::words::speech;

/// The cached tenant history, with the number of the tenant's last entry when it was read.
type KnownHistory = Option<(u64, Arc<TenantHistory>)>;

pub struct Queries {
    pub reader: Reader,
    pub quick: Reader,
    pub bundles: Bundles,
    pub key: SigningKey,
    pub jobs: Jobs,
    tenant_history: Arc<Mutex<KnownHistory>>,
    /// The bundle that was last offered for comparison.
    candidate: Mutex<Option<Arc<Bundle>>>,
}

/// Who asks, with the tenant and the bundle in force as they asked.
pub struct Viewer {
    pub caller: Caller,
    pub tenant: Tenant,
    pub bundle: Arc<Bundle>,
}

/// One consistent read of the store.
struct Snapshot<'a> {
    db: Db<'a>,
    tenant_history: &'a TenantHistory,
    viewer: &'a Viewer,
}

impl Queries {
    /// `key` is the installation's.
    pub fn open(reader: Reader, key: SigningKey) -> Outcome<Self> {
        Ok(Self {
            quick: reader.quick()?,
            bundles: Bundles::new(reader.clone(), None),
            jobs: Jobs::default(),
            tenant_history: Arc::default(),
            candidate: Mutex::default(),
            reader,
            key,
        })
    }

    /// The tenant and its bundle in force, once the signed head has been checked.
    pub async fn tenant(&self) -> Outcome<(Tenant, Arc<Bundle>)> {
        let key = PublicKey::of(&self.key);
        let (tenant, _) = self.reader.read(move |db| db.signed_head(&key).and_then(|_| db.tenant())).await?;
        let bundle = self.bundles.get(tenant.bundle).await?;
        Ok((tenant, bundle))
    }

    /// A sign-in that has nothing to journal. None if the passphrase is wrong or the account's last attempt
    /// failed, since the open site must journal those.
    pub async fn sign_in(&self, credentials: Credentials) -> Outcome<Option<Session>> {
        let (tenant, bundle) = self.tenant().await?;
        let proved = check_passphrase(&tenant, credentials).await?;
        let proved = proved.filter(|(account, _)| !tenant.has_failures(&account.user));
        let sign_in = SignIn::new(Clock::System.now())?;
        Ok(proved.map(|(account, _)| Tokens::new(&self.key).session(&account, &tenant, &bundle, &sign_in)))
    }

    pub async fn viewer(&self, call: &Call) -> Outcome<Viewer> {
        let (tenant, bundle) = self.tenant().await?;
        let caller = Tokens::new(&self.key).caller(call, &tenant, Clock::System.now())?;
        Ok(Viewer { caller, tenant, bundle })
    }

    /// On a connection of its own, so that a long read keeps nobody waiting.
    async fn read<T: Send + 'static>(
        &self,
        viewer: Viewer,
        read: impl FnOnce(Snapshot<'_>) -> Outcome<T> + Send + 'static,
    ) -> Outcome<T> {
        let known = Arc::clone(&self.tenant_history);
        let snapshot = move |db: Db<'_>| {
            let (seq, mut known) =
                (db.last(Some(&Stream::Tenant))?.seq, known.lock().unwrap_or_else(PoisonError::into_inner));
            let tenant_history = match &*known {
                Some((then, tenant_history)) if *then == seq => Arc::clone(tenant_history),
                _ => Arc::clone(
                    &known.insert((seq, Arc::new(TenantHistory::of(db)?.with(Arc::clone(&viewer.bundle))))).1,
                ),
            };
            drop(known);
            Ok(read(Snapshot { db, tenant_history: &tenant_history, viewer: &viewer }))
        };
        self.reader.another()?.read(snapshot).await?
    }
}

impl Viewer {
    pub fn speech(&self) -> Speech<'_> {
        speech(self.caller.language, self.tenant.profile.time_zone, Some(&self.bundle))
    }

    fn language(&self) -> Language {
        self.caller.language
    }

    fn account(&self) -> &Account {
        &self.caller.account
    }
}

fn pinned<'a>(tenant_history: &'a TenantHistory, it: &Execution) -> Result<&'a Bundle, StoreError> {
    let hash = it.origin.bundle;
    Ok(tenant_history
        .bundle(hash)
        .ok_or_else(|| Flaw::elsewhere(aval_engine::Phrase::new("flaw.bundle").with("hash", hash)))?)
}

/// Sets damage apart from other errors, so that what is beside it can still be told.
fn or_damage<T>(read: Result<T, StoreError>) -> Outcome<Result<T, Flaw>> {
    match read {
        Err(StoreError::Damaged(flaw)) => Ok(Err(flaw)),
        other => Ok(Ok(other?)),
    }
}

impl Snapshot<'_> {
    fn execution(
        &self,
        id: &ExecutionId,
    ) -> Outcome<(Execution, aval_runtime::store::History<aval_engine::execution::Event>)> {
        Ok(self.db.execution(id)?.ok_or(Refusal::NotFound)?)
    }
}
