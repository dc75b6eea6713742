//! What crosses between Aval and its clients. Tauri, the local socket and HTTP only carry these.

mod agents;
mod backup;
mod bench;
mod collaboration;
mod comparison;
mod connections;
mod execution;
mod import;
mod inbox;
mod link;
mod proof;
mod records;
mod register;
mod releases;
mod request;
mod site;

use schemars::JsonSchema;
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize, Serializer};
use ts_rs::TS;

pub use aval_engine::tenant::{CaseKind, CaseResult, Certification, Stage, Tally};
pub use aval_engine::{
    Decision, Duty, ExecutionState, FoundBy, Language, Meaning, MessageKind, MessageState, ModelChoice,
    ResultStatus, Risk, TaskStatus, Verdict,
};

pub use agents::*;
pub use aval_register::records::*;
pub use aval_register::{Attestation, DatesHeld, ImportKind, ImportOptions, RecordChange};
pub use aval_runtime::Health;
pub use backup::*;
pub use bench::*;
pub use collaboration::*;
pub use comparison::*;
pub use connections::*;
pub use execution::*;
pub use import::*;
pub use inbox::*;
pub use link::*;
pub use proof::*;
pub use records::*;
pub use register::*;
pub use releases::*;
pub use request::*;
pub use site::*;

/// One request with who makes it.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Call {
    /// Chosen by the client. A check, signature or cancellation repeated under one id happens once.
    pub id: String,
    /// From `signIn`. It alone says which tenant and which person is calling.
    pub token: Option<String>,
    pub language: Language,
    pub request: Request,
}

/// Declares the responses, and lets a client ask for the one that it expects with `try_into`.
macro_rules! responses {
    ($($name:ident($value:ty)),* $(,)?) => {
        #[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
        #[serde(tag = "type", content = "value", rename_all = "camelCase")]
        pub enum Response {
            $($name($value),)*
            Error(ApiError),
        }

        $(impl TryFrom<Response> for $value {
            type Error = ApiError;

            fn try_from(response: Response) -> Result<Self, ApiError> {
                match response {
                    Response::$name(value) => Ok(value),
                    Response::Error(error) => Err(error),
                    _ => Err(ApiError { code: ErrorCode::Internal, message: "the answer is to another question".to_owned() }),
                }
            }
        })*
    };
}

responses! {
    Sites(Vec<SiteView>),
    Site(SiteView),
    Session(Session),
    Verification(Verification),
    Inbox(Inbox),
    Execution(Box<ExecutionView>),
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
    Precheck(Precheck),
    Board(Board),
    Areas(Vec<Area>),
    FoundPeople(Vec<PersonBrief>),
    People(People),
    PersonFile(PersonFile),
    ImportReport(Box<ImportReport>),
    Imports(Vec<PastImport>),
    Alerts(Vec<AlertView>),
    Backups(Backups),
    Uploaded(Uploaded),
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
}

/// Clients branch on the code. The message is a sentence in the call's language.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema, thiserror::Error)]
#[error("{message}")]
pub struct ApiError {
    pub code: ErrorCode,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum ErrorCode {
    AuthenticationFailed,
    NotFound,
    NotPermitted,
    NotWaiting,
    SegregationOfDuties,
    AlreadyVoted,
    BindingChanged,
    /// It takes another approver as well, or the recovery code.
    SecondNeeded,
    /// The records do not allow it as they stand.
    Refused,
    /// The token is missing, forged or too old: sign in again.
    SignedOut,
    InvalidInput,
    /// The message is a question for the person.
    Ambiguous,
    /// The caller asked for it to stop.
    Stopped,
    /// Too many calls, or too many wrong passphrases. Nothing was done.
    TooManyRequests,
    /// The server did not answer, or is stopping. What was asked may or may not have been done.
    Unreachable,
    StoreTooNew,
    KeyringUnavailable,
    StorageFailed,
    Internal,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Credentials {
    pub user: String,
    pub passphrase: Secret,
}

/// A passphrase or token: left out of debug output, and wiped when dropped.
#[derive(Clone, Debug, Deserialize, TS, JsonSchema)]
pub struct Secret(
    #[ts(type = "string")]
    #[schemars(with = "String")]
    pub(crate) SecretString,
);

impl From<String> for Secret {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

impl Serialize for Secret {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.0.expose_secret())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use ts_rs::{Config, TypeVisitor};

    use super::*;

    struct Declarations(Config, BTreeMap<String, String>);

    impl TypeVisitor for Declarations {
        fn visit<T: TS + 'static + ?Sized>(&mut self) {
            if T::output_path().is_some() && self.1.insert(T::ident(&self.0), T::decl(&self.0)).is_none() {
                T::visit_dependencies(self);
            }
        }
    }

    /// It rewrites the file, so a second run passes.
    #[test]
    fn the_screens_types_are_current() {
        let mut all = Declarations(Config::new().with_large_int("number"), BTreeMap::new());
        all.visit::<Call>();
        all.visit::<Response>();
        let exports: Vec<_> = all.1.values().map(|declaration| format!("export {declaration}\n")).collect();
        let fresh =
            format!("// Generated by ts-rs from the API's protocol. Do not edit.\n\n{}", exports.concat());
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../ui/src/backend/generated.ts");
        if std::fs::read_to_string(path).unwrap() != fresh {
            std::fs::write(path, fresh).unwrap();
            panic!("{path} was stale and has been rewritten: commit it");
        }
    }
}
