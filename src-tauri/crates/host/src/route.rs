//! What a row of the table of requests is made of.

use aval_app::{Caller, Outcome, Queries, Reads, Site, Viewer};
use aval_engine::tenant::Refusal;
use aval_engine::{Account, Action, Bundle};
use aval_protocol::{BackupSource, Call, Response, Verification};
use aval_runtime::Refused;
use aval_runtime::store::{Reader, Stream};
use futures::future::BoxFuture;

use crate::Served;
use crate::downloads::Downloads;
use crate::folder::DataFolder;
use crate::live::Live;
use crate::owner::{Open, Owner};
use crate::proof::{VerifyOptions, verify_store};
use crate::writer::Writer;

pub(crate) struct Route(pub Network, pub Handler);

/// Whether the request is taken from a network.
#[derive(Clone, Copy)]
pub(crate) enum Network {
    Yes,
    /// Only by a server that was started with `--set-up`.
    WhileSettingUp,
    No,
}

pub(crate) type Answer<'a> = BoxFuture<'a, Outcome<Response>>;

pub(crate) enum Handler {
    Folder(Box<dyn FnOnce(InFolder<'_>) -> Answer<'_> + Send>),
    Owner(Home, Box<dyn FnOnce(AtOwner<'_>) -> Answer<'_> + Send>),
    ReadOnly(Who, Box<dyn FnOnce(ReadOnly<'_>) -> Answer<'_> + Send>),
    ReadWrite(Who, Box<dyn FnOnce(ReadWrite<'_>) -> Answer<'_> + Send>),
}

/// Needs no token, and opens no site.
pub(crate) fn in_folder(handle: impl FnOnce(InFolder<'_>) -> Answer<'_> + Send + 'static) -> Handler {
    Handler::Folder(Box::new(handle))
}

/// A handler that needs no token, and may write or replace the site's store. Any credentials that it needs
/// are in the request.
pub(crate) fn no_token(
    home: Home,
    handle: impl FnOnce(AtOwner<'_>) -> Answer<'_> + Send + 'static,
) -> Handler {
    Handler::Owner(home, Box::new(handle))
}

/// A handler for someone signed in. It is given no way to write to the journal, and resumes no work.
pub(crate) fn read_only(
    who: Who,
    handle: impl FnOnce(ReadOnly<'_>) -> Answer<'_> + Send + 'static,
) -> Handler {
    Handler::ReadOnly(who, Box::new(handle))
}

/// A handler for someone signed in. It opens the site for writing, which resumes any outstanding work.
pub(crate) fn read_write(
    who: Who,
    handle: impl FnOnce(ReadWrite<'_>) -> Answer<'_> + Send + 'static,
) -> Handler {
    Handler::ReadWrite(who, Box::new(handle))
}

pub(crate) fn answer<'a, T: Into<Response>>(
    work: impl Future<Output = Outcome<T>> + Send + 'a,
) -> Answer<'a> {
    Box::pin(async { work.await.map(Into::into) })
}

/// Which site a request with no token is for.
pub(crate) enum Home {
    /// The site with that id, or with none the only site.
    Named(Option<String>),
    Demo,
    New(String),
    OfBackup(BackupSource),
}

pub(crate) struct InFolder<'a> {
    pub data: &'a DataFolder,
    /// None for a call from this machine.
    pub network: Option<&'a Served>,
}

pub(crate) struct AtOwner<'a> {
    pub owner: &'a Owner,
    pub call: &'a Call,
}

pub(crate) struct ReadOnly<'a> {
    pub queries: &'a Queries,
    pub viewer: Viewer,
    pub downloads: &'a Downloads,
    pub verifier: Verifier<'a>,
}

/// Verifying must work on a store too damaged to open, so it counts as a read. Only a failure is written.
pub(crate) struct Verifier<'a>(&'a Owner, &'a Open);

#[derive(Clone, Copy)]
pub(crate) struct ReadWrite<'a> {
    pub call: &'a Call,
    pub caller: &'a Caller,
    pub reads: &'a Reads<'a>,
    pub site: &'a Site,
    pub live: &'a Live,
    pub writer: &'a Writer,
    pub queries: &'a Queries,
    pub downloads: &'a Downloads,
}

/// Who may make a request, of those who are signed in.
pub(crate) enum Who {
    Everyone,
    /// Whoever the policies allow all of these actions.
    May(&'static [Action], Target),
    /// Whoever may read, and whoever sees their own, whom the handler holds to that.
    ReadersAndOwners(Target),
    /// The answer depends on the execution, the record or the account that the request names. So the engine
    /// asks the policies, or the handler does once it has read that.
    CaseByCase,
}

/// What a refusal is journaled as having been about.
pub(crate) enum Target {
    Nothing,
    Named(String),
    /// An execution's id. One that does not exist is refused as not found, whoever asks.
    Execution(String),
}

pub(crate) fn may(actions: &'static [Action]) -> Who {
    Who::May(actions, Target::Nothing)
}

pub(crate) fn may_on(actions: &'static [Action], target: &str) -> Who {
    Who::May(actions, Target::Named(target.to_owned()))
}

pub(crate) fn read_or_own(target: &str) -> Who {
    Who::ReadersAndOwners(Target::Named(target.to_owned()))
}

pub(crate) fn may_on_execution(actions: &'static [Action], id: &str) -> Who {
    Who::May(actions, Target::Execution(id.to_owned()))
}

impl Who {
    /// The refusal to journal, or None if the person may go on.
    pub(crate) async fn refusal(
        self,
        account: &Account,
        bundle: &Bundle,
        store: &Reader,
    ) -> Outcome<Option<Refused>> {
        let (actions, target) = match self {
            Self::May(actions, target) => (actions, target),
            Self::ReadersAndOwners(target) if !bundle.allows(account, Action::ReadOwn) => {
                (&[Action::Read][..], target)
            }
            _ => return Ok(None),
        };
        let (exists, target) = match target {
            Target::Nothing => (true, None),
            Target::Named(name) => (true, Some(name)),
            Target::Execution(id) => {
                let stream = Stream::Execution(id.as_str().into());
                (store.read(move |db| db.last(Some(&stream))).await?.seq > 0, Some(id))
            }
        };
        let refusal = if exists { Refusal::NotPermitted } else { Refusal::NotFound };
        let action = actions.iter().copied().find(|action| !exists || !bundle.allows(account, *action));
        Ok(action.map(|action| Refused {
            user: Some(account.user.clone()),
            action: Some(action),
            target,
            refusal,
        }))
    }
}

impl<'a> Verifier<'a> {
    pub(crate) fn new(owner: &'a Owner, open: &'a Open) -> Self {
        Self(owner, open)
    }

    pub(crate) async fn verify(self, caller: Caller, options: VerifyOptions) -> Outcome<Verification> {
        let Self(owner, open) = self;
        let meter = owner.queries(open).await?.jobs.begin(&caller);
        let verification = verify_store(&owner.folder, &options, meter, caller.language).await?;
        if verification.alarm.is_some() {
            // Opening the site journals the failure. A store too damaged to open releases nothing anyway.
            _ = owner.live(open).await;
        }
        Ok(verification)
    }
}
