//! One open tenant, live or simulated: it answers the calls that need a running engine.

mod accounts;
mod agents;
mod asking;
mod board;
mod changes;
mod common;
mod connections;
mod docket;
mod executions;
mod following;
mod founding;
mod imports;
mod inbox;
mod look;
mod people;
mod permits;
mod probes;
mod records;
mod releases;
mod sandbox;
mod session;
mod watch;

use std::sync::Arc;

use aval_engine::tenant::{Input, Refusal};
use aval_engine::{Action, Bundle};
use aval_runtime::keys::SigningKey;
use aval_runtime::{Act, Driver, Parts, Refused, Vault, audit};
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;

pub(crate) use accounts::{new_account, new_recovery_code, with_key};
pub(crate) use changes::may_change;
pub(crate) use founding::{Founding, Records};
pub(crate) use releases::stored;

use crate::access::{Caller, Claim, Tokens};
use crate::problem::{Outcome, Problem};
use crate::protocol::{Call, Changes, Request, Response};

pub(crate) struct Site {
    pub parts: Parts,
    pub driver: Driver,
    tokens: Tokens,
    /// Its public half, in hex.
    credential_key: String,
    /// For the secrets of connections. A simulation has none.
    vault: Option<Vault>,
    /// Passphrases are tried one at a time, so that guesses made together are still delayed.
    door: Mutex<()>,
    /// The same for those who are signed in, so that no signature waits behind a crowd that is signing in.
    inner_door: Mutex<()>,
    watching: Mutex<()>,
    common: common::Common,
    pub closing: CancellationToken,
}

impl Site {
    /// Takes up whatever was outstanding. `key` is the installation's, and `closing` ends the waits for changes.
    pub(crate) async fn open(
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
            door: Mutex::new(()),
            inner_door: Mutex::new(()),
            watching: Mutex::new(()),
            common: common::Common::default(),
            closing,
        })
    }

    /// Ends the waits for changes, so that nothing holds the site open for long.
    pub(crate) fn stop_polls(&self) {
        self.closing.cancel();
    }

    pub(crate) async fn answer(&self, call: Call) -> Outcome<Response> {
        match call.request {
            Request::SignIn { credentials, .. } => self.sign_in(credentials).await.map(Response::Session),
            Request::Resume { .. } => self.resume(call.id).await.map(Response::Resumed),
            Request::Attend { .. } => self.watch(call.language).await.map(Response::Alerts),
            Request::Recover { code, user, passphrase, .. } => {
                self.recover(code, &user, passphrase).await.map(Response::RecoveryCode)
            }
            Request::Session => self
                .session(&self.caller(&call)?.account, &Claim::of(&call)?.sign_in)
                .await
                .map(Response::Session),
            // What every screen asks all day stays out of `serve`, whose future is large.
            Request::Changes { after_seq } => {
                self.caller(&call)?;
                self.changes(after_seq).await.map(Response::Changes)
            }
            Request::Inbox { limit } => {
                self.inbox(&self.caller(&call)?, limit as usize).await.map(Response::Inbox)
            }
            Request::Doorbell => self.doorbell(&self.caller(&call)?).await.map(Response::Doorbell),
            _ => Box::pin(self.serve(&self.caller(&call)?, call.request)).await,
        }
    }

    pub(crate) fn caller(&self, call: &Call) -> Outcome<Caller> {
        self.tokens.caller(call, &self.driver.tenant(), self.parts.clock.now())
    }

    async fn serve(&self, caller: &Caller, request: Request) -> Outcome<Response> {
        let execution = |view| Response::Execution(Box::new(view));
        Ok(match request {
            Request::Check { permit, wait } => execution(self.check(caller, permit, wait).await?),
            Request::Show { execution: id } => execution(self.show(caller, id.into()).await?),
            Request::Sign { execution: id, meaning, reason, binding, signer } => {
                execution(self.sign(caller, id.into(), signer, meaning, reason, binding).await?)
            }
            Request::Cancel { execution: id } => execution(self.act(caller, id.into(), Act::Cancel).await?),
            Request::ReadBack { execution: id } => {
                execution(self.act(caller, id.into(), Act::ReadBack).await?)
            }
            Request::Ask { text, wait } => execution(self.ask(caller, &text, wait).await?),
            Request::Revoke { execution: id, task } => {
                execution(self.act(caller, id.into(), Act::Revoke { task: task.into() }).await?)
            }
            Request::TakeOver { execution: id, task, verdict, reason } => execution(
                self.act(caller, id.into(), Act::TakeOver { task: task.into(), verdict, reason }).await?,
            ),
            Request::Sandbox { from } => Response::Sandbox(self.sandbox(caller, from).await?),
            Request::Rehearse { permit, bundle } => {
                execution(Box::pin(self.rehearse(caller, permit, bundle)).await?)
            }
            Request::Agents => Response::Registry(self.registry(caller).await?),
            Request::DisableAgent { agent, reason } => {
                self.driver
                    .administer(Input::DisableAgent {
                        agent: agent.into(),
                        reason,
                        by: caller.account.user.clone(),
                    })
                    .await?;
                Response::Registry(self.registry(caller).await?)
            }
            Request::Connections => Response::Connections(self.connections(caller).await?),
            Request::Connect { connection } => Response::Connections(self.connect(caller, connection).await?),
            Request::Disconnect { name } => Response::Connections(self.disconnect(caller, name).await?),
            Request::TestConnection { name, permit, employee } => {
                Response::Probes(self.test_connection(caller, &name, permit, employee).await?)
            }
            Request::AcceptClock { reason } => {
                self.driver
                    .administer(Input::AcceptClock { reason, by: caller.account.user.clone() })
                    .await?;
                Response::Changes(self.head())
            }
            Request::Accounts => Response::Accounts(self.accounts(caller).await?),
            Request::AddAccount { account, second } => {
                Response::Accounts(self.add_account(caller, account, second).await?)
            }
            Request::ChangeAccount { user, roles, enabled, second } => {
                Response::Accounts(self.change_account(caller, user.into(), (roles, enabled), second).await?)
            }
            Request::ResetAccount { user, passphrase, second } => {
                Response::Accounts(self.reset_account(caller, user.into(), passphrase, second).await?)
            }
            Request::NewRecoveryCode { second } => {
                Response::RecoveryCode(self.replace_recovery_code(caller, second).await?)
            }
            Request::ChangePassphrase { current, new } => {
                Response::Accounts(self.change_passphrase(caller, current, new).await?)
            }
            Request::EndSignIns { user } => Response::Accounts(self.end_sign_ins(caller, user.into()).await?),
            Request::Share { listen } => Response::Changes(self.note_sharing(caller, Some(listen)).await?),
            Request::Unshare => Response::Changes(self.note_sharing(caller, None).await?),
            Request::AcceptStore { reason } => Response::Changes(self.accept_store(caller, reason).await?),
            other => Box::pin(self.about_records(caller, other)).await?,
        })
    }

    /// The console does the sharing, once the site has allowed and journaled it.
    async fn note_sharing(&self, caller: &Caller, listen: Option<String>) -> Outcome<Changes> {
        self.driver.administer(Input::Share { listen, by: caller.account.user.clone() }).await?;
        Ok(self.head())
    }

    /// An altered table must not go on being read once releases do, so every one is rebuilt.
    async fn accept_store(&self, caller: &Caller, reason: String) -> Outcome<Changes> {
        self.require(caller, Action::Administer, "store").await?;
        self.driver.tenant().may_accept_store(&reason)?;
        let flaws = self.parts.store.write(|tx| audit::mend(tx, &audit::Progress::default())).await?.flaws;
        self.driver.administer(Input::AcceptStore { reason, by: caller.account.user.clone(), flaws }).await?;
        Ok(self.head())
    }

    /// The bundle in force.
    async fn bundle(&self) -> Outcome<Arc<Bundle>> {
        Ok(self.driver.bundle(self.driver.tenant().bundle).await?)
    }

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

    pub(crate) async fn record(&self, refused: Refused) -> Problem {
        let (refusal, recorded) = (refused.refusal.clone(), self.driver.record(refused));
        recorded.await.map_or_else(Problem::from, |()| refusal.into())
    }
}
