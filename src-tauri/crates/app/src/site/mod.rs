//! One open tenant, live or simulated: it answers the calls that need a running engine.

mod accounts;
mod administration;
mod agents;
mod alerts;
mod asking;
mod attachments;
mod board;
mod changes;
mod connections;
mod demo_history;
mod described;
mod entering;
mod executions;
mod exports;
mod figures;
mod following;
mod imports;
mod inbox;
mod inbox_cache;
mod inbox_shared;
mod job;
mod judged;
mod judgement;
mod limited;
mod looking_up;
mod many;
mod muster;
mod notes;
mod people;
mod permits;
mod plant;
mod printed;
mod printing;
mod probes;
mod reads;
mod rehearsal;
mod replacing;
mod rollout;
mod sandbox;
mod segregation;
mod session;
mod shared;
mod submissions;
mod suspending;
mod taking_on;
mod ties;
mod undoing;
mod upgrade;
mod verdicts;
mod watch;

use std::sync::Arc;

use aval_engine::tenant::Refusal;
use aval_engine::{Action, Bundle};
use aval_protocol::Call;
use aval_runtime::keys::SigningKey;
use aval_runtime::{Driver, Parts, Refused, Vault};
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;

pub(crate) use self::demo_history::play_history;
pub use self::reads::Reads;
use self::shared::Common;
use crate::access::{Caller, Tokens};
use crate::problem::{Outcome, Problem};

pub struct Site {
    pub parts: Parts,
    pub driver: Driver,
    tokens: Tokens,
    /// The public key that remote agents verify credentials with, in hex.
    credential_key: String,
    /// For the secrets of connections. A simulation has none.
    vault: Option<Vault>,
    /// Passphrases are tried one at a time, so that guesses made together are still delayed.
    sign_in_queue: Mutex<()>,
    /// As `sign_in_queue`, for people who are already signed in, so that no signature waits behind a crowd
    /// that is signing in.
    signing_queue: Mutex<()>,
    judgements: judged::Judgements,
    suspensions: judged::Suspensions,
    common: Common,
    /// The register is in the live site's store, and not in this one.
    is_rehearsal: bool,
    pub closing: CancellationToken,
}

impl Site {
    /// Takes up whatever was outstanding. `key` is the installation's, and `closing` ends the waits for changes.
    pub async fn open(
        parts: Parts,
        key: &SigningKey,
        loaded: Option<Arc<Bundle>>,
        vault: Option<Vault>,
        closing: CancellationToken,
    ) -> Outcome<Self> {
        Ok(Self {
            driver: Driver::start(parts.clone(), loaded).await?,
            parts,
            tokens: Tokens::new(key),
            credential_key: hex::encode(aval_runtime::credential_key(key).verifying_key().as_bytes()),
            vault,
            sign_in_queue: Mutex::new(()),
            signing_queue: Mutex::new(()),
            judgements: Default::default(),
            suspensions: Default::default(),
            common: Common::default(),
            is_rehearsal: false,
            closing,
        })
    }

    /// Ends the waits for changes, so that nothing holds the site open for long.
    pub fn stop_polls(&self) {
        self.closing.cancel();
    }

    pub fn caller(&self, call: &Call) -> Outcome<Caller> {
        self.tokens.caller(call, &self.driver.tenant(), self.parts.clock.now())
    }

    /// The bundle in force.
    async fn bundle(&self) -> Outcome<Arc<Bundle>> {
        Ok(self.driver.bundle(self.driver.tenant().bundle).await?)
    }

    /// The bundle that permits in force are judged by. An offer that is retired still serves, or nothing would be watched.
    async fn rules(&self) -> Outcome<Arc<Bundle>> {
        let bundle = self.bundle().await?;
        match self.driver.tenant().rollouts.last_offered.filter(|_| bundle.is_outdated()) {
            Some(offered) => Ok(self.driver.bundle(offered).await?),
            None => Ok(bundle),
        }
    }

    /// Fails, and journals the refusal, unless the policies allow the action.
    async fn require(&self, caller: &Caller, action: Action, target: &str) -> Outcome<()> {
        if self.bundle().await?.allows(&caller.account, action) {
            return Ok(());
        }
        Err(self.refuse(caller, action, target, Refusal::NotPermitted).await)
    }

    /// Journals a refusal that the engine was not asked about.
    async fn refuse(&self, caller: &Caller, action: Action, target: &str, refusal: Refusal) -> Problem {
        let (user, target) = (Some(caller.account.user.clone()), Some(target.to_owned()));
        self.record(Refused { user, action: Some(action), target, refusal }).await
    }

    pub async fn record(&self, refused: Refused) -> Problem {
        let (refusal, recorded) = (refused.refusal.clone(), self.driver.record(refused));
        recorded.await.map_or_else(Problem::from, |()| refusal.into())
    }
}
