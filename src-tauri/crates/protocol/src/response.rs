//! All that a request can be answered with.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::*;

/// Declares the responses, and lets a client ask for the one that it expects with `try_into`.
macro_rules! responses {
    ($($name:ident($value:ty)),* $(,)?) => {
        #[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
        #[serde(tag = "type", content = "value", rename_all = "camelCase")]
        pub enum Response {
            $($name($value),)*
            Error(ApiError),
        }

        $(impl From<$value> for Response {
            fn from(value: $value) -> Self {
                Self::$name(value)
            }
        })*

        $(impl TryFrom<Response> for $value {
            type Error = ApiError;

            fn try_from(response: Response) -> Result<Self, ApiError> {
                match response {
                    Response::$name(value) => Ok(value),
                    Response::Error(error) => Err(error),
                    _ => Err(ApiError::new(ErrorCode::Internal, "the answer is to another question")),
                }
            }
        })*
    };
}

/// So that a handler need not know which responses are large enough to be boxed.
macro_rules! boxed {
    ($($value:ty),*) => {$(
        impl From<$value> for Response {
            fn from(value: $value) -> Self {
                Box::new(value).into()
            }
        }
    )*};
}

boxed!(ExecutionView, ReleaseFile, PermitFile, JobView, ImportReport, Replay, SideBySide);

responses! {
    Sites(Vec<SiteView>),
    Site(SiteView),
    Session(Session),
    Verification(Verification),
    Inbox(Inbox),
    Execution(Box<ExecutionView>),
    LookedUp(Box<LookedUp>),
    Accounts(Vec<AccountView>),
    Changes(Changes),
    Connections(Connections),
    Probes(Vec<Probe>),
    Resumed(Vec<Resumed>),
    Registry(Registry),
    Changed(Changed),
    Suite(Suite),
    Sandbox(Sandbox),
    Releases(Releases),
    ReleaseFile(Box<ReleaseFile>),
    Settings(Vec<Setting>),
    PermitFile(Box<PermitFile>),
    Job(Box<JobView>),
    Muster(Muster),
    Figures(Figures),
    Precheck(Precheck),
    Board(Board),
    Areas(Vec<Area>),
    Description(Description),
    Assets(Assets),
    Things(Things),
    Attachments(Vec<Attachment>),
    Submissions(Vec<Submission>),
    FoundPeople(Vec<PersonBrief>),
    People(People),
    PersonFile(PersonFile),
    ImportReport(Box<ImportReport>),
    Imports(Vec<PastImport>),
    Alerts(Vec<AlertView>),
    Backups(Backups),
    Uploaded(Uploaded),
    BackupFacts(BackupFacts),
    Restored(Restored),
    RecoveryCode(RecoveryCode),
    Found(Found),
    Choices(Choices),
    Lines(Lines),
    Replay(Box<Replay>),
    FilePart(FilePart),
    Progress(Progress),
    BundleFiles(BundleFiles),
    BundleCheck(BundleCheck),
    Comparisons(Comparisons),
    SideBySide(Box<SideBySide>),
    Doorbell(Doorbell),
    Link(Link),
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Changes {
    /// The journal's head: the next `afterSeq`.
    pub seq: u64,
    /// Those that have moved since `afterSeq`, if nothing else has. Null if anything may have.
    pub executions: Option<Vec<String>>,
    /// In the answer to `acceptStore`: what must be recorded again, as sentences.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub remark: Option<String>,
}

/// What a request in words comes to.
pub enum Asked {
    Execution(Box<ExecutionView>),
    LookedUp(Box<LookedUp>),
}

impl From<Asked> for Response {
    fn from(asked: Asked) -> Self {
        match asked {
            Asked::Execution(view) => view.into(),
            Asked::LookedUp(answer) => answer.into(),
        }
    }
}

impl TryFrom<Response> for Asked {
    type Error = ApiError;

    fn try_from(response: Response) -> Result<Self, ApiError> {
        match response {
            Response::LookedUp(answer) => Ok(Self::LookedUp(answer)),
            other => other.try_into().map(Self::Execution),
        }
    }
}
