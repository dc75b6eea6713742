//! The auditor's desk. It is given a way to read the store and no way to write to it, and no engine runs
//! behind it: whatever it is asked, the journal stays as it was.

mod activity;
mod comparison;
mod exports;
mod jobs;
mod replay;
mod search;
mod tally;
mod timeline;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use aval_engine::tenant::Refusal;
use aval_engine::{
    Account, Action, Bundle, Execution, ExecutionId, Flaw, Language, PublicKey, Speech, Tenant, UserId,
};
use aval_runtime::audit::Eras;
use aval_runtime::keys::{self, SigningKey};
use aval_runtime::store::{Db, Reader, Stream};
use aval_runtime::{Bundles, Clock, Refused, StoreError};

pub(crate) use self::jobs::Jobs;
use crate::access::{Caller, SignIn, Tokens};
use crate::files::Spool;
use crate::problem::{Outcome, Problem, blocking};
use crate::protocol::{BundleChoice, BundleFiles, Call, Credentials, Export, Request, Response, Session};
use crate::simulate::Simulator;
use crate::words::speech;

/// With the number of the tenant's last entry when they were read.
type KnownEras = Option<(u64, Arc<Eras>)>;

pub(crate) struct Desk {
    pub reader: Reader,
    pub quick: Reader,
    pub bundles: Bundles,
    pub key: SigningKey,
    pub jobs: Jobs,
    pub spool: Spool,
    eras: Arc<Mutex<KnownEras>>,
    /// The bundle that was last offered for comparison.
    candidate: Mutex<Option<Arc<Bundle>>>,
}

/// Someone who has been let in, with the tenant and the bundle that let them.
pub(crate) struct Visit {
    pub caller: Caller,
    pub tenant: Tenant,
    pub bundle: Arc<Bundle>,
}

/// What one read of the store has to hand.
struct Reading<'a> {
    db: Db<'a>,
    eras: &'a Eras,
    visit: &'a Visit,
}

/// For a request that is the desk's: what it takes, and the execution that it names.
pub(crate) fn needs(request: &Request) -> Option<(&'static [Action], Option<&str>)> {
    Some(match request {
        Request::Search { .. } | Request::Choices | Request::Timeline { .. } => (&[Action::Read], None),
        Request::Export {
            what: Export::Executions { .. } | Export::Timeline { .. } | Export::BlankPermit,
        } => (&[Action::Read], None),
        Request::Activity { .. } => (&[Action::SeeActivity], None),
        Request::Export { what: Export::Pack { .. } } => (&[Action::Audit], None),
        Request::Replay { execution, .. } | Request::Export { what: Export::Report { execution, .. } } => {
            (&[Action::Audit], Some(execution))
        }
        Request::Simulate { .. } => (&[Action::Simulate], None),
        Request::Settings => (&[Action::SeeAgents], None),
        Request::Verify { .. } => (&[Action::Verify], None),
        Request::Compare { filter, .. } if filter.person.is_some() || filter.approver.is_some() => {
            (&[Action::Compare, Action::Read], None)
        }
        Request::Bundle | Request::CheckBundle { .. } | Request::Compare { .. } => (&[Action::Compare], None),
        Request::CompareOne { execution, .. } => (&[Action::Compare, Action::Read], Some(execution)),
        Request::Backups
        | Request::BackUpNow
        | Request::ScheduleBackups { .. }
        | Request::Export { what: Export::Backup } => (&[Action::Administer], None),
        Request::Fetch { .. } | Request::Progress { .. } => (&[], None),
        _ => return None,
    })
}

impl Desk {
    /// `key` is the installation's, and `scratch` a private folder.
    pub(crate) fn open(reader: Reader, key: SigningKey, scratch: PathBuf) -> Outcome<Self> {
        Ok(Self {
            quick: reader.quick()?,
            bundles: Bundles::new(reader.clone(), None),
            spool: Spool::new(scratch),
            jobs: Jobs::default(),
            eras: Arc::default(),
            candidate: Mutex::default(),
            reader,
            key,
        })
    }

    /// As the installation's key vouches for it.
    pub(crate) async fn tenant(&self) -> Outcome<(Tenant, Arc<Bundle>)> {
        let key = PublicKey::of(&self.key);
        let (tenant, _) = self.reader.read(move |db| db.signed_head(&key).and_then(|_| db.tenant())).await?;
        let bundle = self.bundles.get(tenant.bundle).await?;
        Ok((tenant, bundle))
    }

    /// None unless it succeeds and there is nothing to journal about it.
    pub(crate) async fn sign_in(
        &self,
        Credentials { user, passphrase }: Credentials,
    ) -> Outcome<Option<Session>> {
        let ((tenant, bundle), user) = (self.tenant().await?, UserId::from(user.trim().to_lowercase()));
        let account = tenant.accounts.get(&user);
        let Some(recipe) = account.or(tenant.accounts.values().next()).map(|any| any.recipe.clone()) else {
            return Ok(None);
        };
        let key = PublicKey::of(&blocking(move || keys::derive(&recipe, &passphrase.0)).await?);
        let proved =
            account.filter(|account| account.enabled && account.key == key && !tenant.has_failures(&user));
        let sign_in = SignIn::new(Clock::System.now())?;
        Ok(proved.map(|account| Tokens::new(&self.key).session(account, &tenant, &bundle, &sign_in)))
    }

    /// A refusal is for the site to journal.
    pub(crate) async fn admit(
        &self,
        call: &Call,
        actions: &[Action],
        execution: Option<&str>,
    ) -> Outcome<Result<Visit, Refused>> {
        let (tenant, bundle) = self.tenant().await?;
        let caller = Tokens::new(&self.key).caller(call, &tenant, Clock::System.now())?;
        let refused = |action: Option<&Action>, refusal| Refused {
            user: Some(caller.account.user.clone()),
            action: action.copied(),
            target: execution.map(str::to_owned),
            refusal,
        };
        if let Some(stream) = execution.map(|id| Stream::Execution(id.into()))
            && self.reader.read(move |db| db.last(Some(&stream))).await?.seq == 0
        {
            return Ok(Err(refused(actions.first(), Refusal::NotFound)));
        }
        Ok(match actions.iter().find(|action| !bundle.allows(&caller.account, **action)) {
            None => Ok(Visit { caller, tenant, bundle }),
            action => Err(refused(action, Refusal::NotPermitted)),
        })
    }

    pub(crate) async fn answer(&self, visit: Visit, request: Request) -> Outcome<Response> {
        Ok(match request {
            Request::Search { filter, before, limit } => {
                Response::Found(self.read(visit, move |it| it.search(&filter, before, limit as usize)).await?)
            }
            Request::Choices => Response::Choices(self.read(visit, |it| it.choices()).await?),
            Request::Activity { kind, user, from, to, before } => Response::Lines(
                self.read(visit, move |it| it.activity(kind, user, (from, to), before)).await?,
            ),
            Request::Timeline { permit } => {
                Response::Lines(self.read(visit, move |it| it.timeline(&permit)).await?)
            }
            Request::Replay { execution, step } => Response::Replay(Box::new(
                self.read(visit, move |it| it.replay(&execution.into(), step)).await?,
            )),
            Request::Export { what } => Response::FilePart(self.export(visit, what).await?),
            Request::Fetch { more } => {
                Response::FilePart(self.spool.fetch(&visit.caller.account.user, &more)?)
            }
            Request::Progress { call, stop } => {
                Response::Progress(self.jobs.progress(&format!("{}:{call}", visit.caller.account.user), stop))
            }
            Request::Bundle => Response::BundleFiles(BundleFiles { files: visit.bundle.files.clone() }),
            Request::Settings => Response::Settings(crate::settings::listed(&visit.bundle, &visit.speech())?),
            Request::Simulate { files, bundle } => {
                let bundle = match bundle {
                    BundleChoice::Active => Arc::clone(&visit.bundle),
                    BundleChoice::Stored { hash } => {
                        self.bundles.get(crate::site::stored(&visit.tenant, &hash)?).await?
                    }
                    BundleChoice::Draft { bundle } => self.candidate(bundle).await?,
                };
                let (simulator, meter) =
                    (Simulator::of(bundle, visit.language()), self.jobs.begin(&visit.caller));
                Response::Suite(blocking(move || simulator.run_all(&files, &meter)).await?)
            }
            Request::CheckBundle { bundle } => Response::BundleCheck(self.check_bundle(bundle).await?),
            Request::Compare { bundle, filter, before, every_finding } => {
                let candidate = self.candidate(bundle).await?;
                Response::Comparisons(
                    self.read(visit, move |it| it.compare(&candidate, &filter, before, every_finding))
                        .await?,
                )
            }
            Request::CompareOne { bundle, execution } => {
                let candidate = self.candidate(bundle).await?;
                Response::SideBySide(Box::new(
                    self.read(visit, move |it| it.side_by_side(&candidate, &execution.into())).await?,
                ))
            }
            _ => return Err(Problem::internal("the desk was asked what only the site knows")),
        })
    }

    /// On a connection of its own, so that a long read keeps nobody waiting.
    async fn read<T: Send + 'static>(
        &self,
        visit: Visit,
        read: impl FnOnce(Reading<'_>) -> Outcome<T> + Send + 'static,
    ) -> Outcome<T> {
        let known = Arc::clone(&self.eras);
        let snapshot = move |db: Db<'_>| {
            let (seq, mut known) =
                (db.last(Some(&Stream::Tenant))?.seq, known.lock().unwrap_or_else(PoisonError::into_inner));
            let eras = match &*known {
                Some((then, eras)) if *then == seq => Arc::clone(eras),
                _ => Arc::clone(
                    &known.insert((seq, Arc::new(Eras::of(db)?.with(Arc::clone(&visit.bundle))))).1,
                ),
            };
            drop(known);
            Ok(read(Reading { db, eras: &eras, visit: &visit }))
        };
        self.reader.another()?.read(snapshot).await?
    }
}

impl Visit {
    fn speech(&self) -> Speech<'_> {
        speech(self.caller.language, self.tenant.profile.time_zone, Some(&self.bundle))
    }

    fn language(&self) -> Language {
        self.caller.language
    }

    fn account(&self) -> &Account {
        &self.caller.account
    }
}

fn pinned<'a>(eras: &'a Eras, it: &Execution) -> Result<&'a Bundle, StoreError> {
    let hash = it.origin.bundle;
    Ok(eras
        .bundle(hash)
        .ok_or_else(|| Flaw::elsewhere(aval_engine::Phrase::new("flaw.bundle").with("hash", hash)))?)
}

impl Reading<'_> {
    fn execution(
        &self,
        id: &ExecutionId,
    ) -> Outcome<(Execution, aval_runtime::store::History<aval_engine::execution::Event>)> {
        Ok(self.db.execution(id)?.ok_or(Refusal::NotFound)?)
    }
}
