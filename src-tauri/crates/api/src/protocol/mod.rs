//! What crosses between Aval and its clients. Tauri, the local socket and HTTP only carry these.

mod agents;
mod backup;
mod collaboration;
mod comparison;
mod connections;
mod execution;
mod import;
mod inbox;
mod proof;
mod records;
mod register;
mod site;

use chrono::NaiveDate;
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize, Serializer};
use ts_rs::TS;

pub use aval_engine::{
    Decision, Duty, ExecutionState, FoundBy, Language, Meaning, MessageKind, MessageState, ResultStatus,
    Risk, TaskStatus, Verdict,
};

pub use agents::*;
pub use aval_register::records::*;
pub use aval_register::{Attestation, DatesHeld, ImportKind, ImportOptions, RecordChange};
pub use aval_runtime::Health;
pub use backup::*;
pub use collaboration::*;
pub use comparison::*;
pub use connections::*;
pub use execution::*;
pub use import::*;
pub use inbox::*;
pub use proof::*;
pub use records::*;
pub use register::*;
pub use site::*;

/// One request with who makes it.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Call {
    /// Chosen by the client. A check, signature or cancellation repeated under one id happens once.
    pub id: String,
    /// From `signIn`. It alone says which tenant and which person is calling.
    pub token: Option<String>,
    pub language: Language,
    pub request: Request,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
pub enum Request {
    /// Needs no token. Answered by `sites`.
    Sites,
    /// Needs no token. Answered by `site`.
    StartDemo {
        reset: bool,
    },
    /// Needs no token. Answered by `site`.
    CreateSite {
        tenant: String,
        name: String,
        time_zone: String,
        admin: NewAccount,
        /// The others who will sign. Each should type their own passphrase.
        #[serde(default)]
        people: Vec<NewAccount>,
        /// Here, `adjacent` has the names of other areas.
        #[serde(default)]
        areas: Vec<Area>,
    },
    /// Needs no token. Gives an account a new passphrase, and so a new key. The code is then spent, and the
    /// answer has the next. Answered by `recoveryCode`.
    Recover {
        tenant: Option<String>,
        code: Secret,
        user: String,
        passphrase: Secret,
    },
    /// Needs no token. Adds up to 4 MiB to a backup that is to be restored, or with no `upload` begins one.
    /// Answered by `uploaded`.
    Upload {
        upload: Option<String>,
        data: Bytes,
    },
    /// Needs no token: `admin` must be an administrator of the site that it replaces, or with none of the
    /// backup. Everyone is signed out. Answered by `restored`.
    Restore {
        from: BackupSource,
        admin: Credentials,
    },
    /// What a console or a server asks every few seconds: it keeps the watch and the backups going. It is never
    /// taken from a network. Answered by `alerts`, with those that nobody has acknowledged.
    Attend {
        tenant: String,
    },
    /// Needs no token. Answered by `session`.
    SignIn {
        tenant: Option<String>,
        credentials: Credentials,
    },
    /// Needs no token. Finishes what a crash interrupted, and reads back what is unverified. Answered by
    /// `resumed`.
    Resume {
        tenant: Option<String>,
    },
    /// Answered by `inbox`, with at most `limit` items in each section.
    Inbox {
        limit: u32,
    },
    /// Answered by `execution`: at once, or with `wait` when it ends or needs a person.
    Check {
        permit: String,
        wait: bool,
    },
    /// The same, from a request in Portuguese or English. One that could mean several things is refused
    /// with `AMBIGUOUS` and a question, and the person's next `ask` may be only the answer to that.
    Ask {
        text: String,
        wait: bool,
    },
    /// Answered by `execution`.
    Show {
        execution: String,
    },
    /// Approves, rejects or resolves, as whoever `signer` proves to be, who need not be the person
    /// signed in. Answered by `execution`, when it ends or needs a person again.
    Sign {
        execution: String,
        meaning: Meaning,
        reason: Option<String>,
        binding: Option<String>,
        signer: Credentials,
    },
    /// Answered by `execution`.
    Cancel {
        execution: String,
    },
    /// Revokes a running task's delegation, and so those of its subtasks. Answered by `execution`.
    Revoke {
        execution: String,
        task: String,
    },
    /// Ends a running task with the person's own word. A `PASS` has no evidence, so it releases nothing.
    /// Answered by `execution`.
    TakeOver {
        execution: String,
        task: String,
        verdict: Verdict,
        reason: String,
    },
    /// Answered by `registry`, as is the one that follows.
    Agents,
    /// With a reason, stops the agent at once, in running executions too. With none, lets it work again.
    DisableAgent {
        agent: String,
        reason: Option<String>,
    },
    /// Reads an unverified release back again. Answered by `execution`.
    ReadBack {
        execution: String,
    },
    /// Answered by `connections`, as are the two that follow.
    Connections,
    Connect {
        connection: NewConnection,
    },
    Disconnect {
        name: String,
    },
    /// Tries each of its reads. Those about one record take the id given here, or else one from the
    /// connection's own lists. Answered by `probes`.
    TestConnection {
        name: String,
        permit: Option<String>,
        employee: Option<String>,
    },
    /// Records why the clock fell behind the journal, which lets releases go on. Answered by `changes`.
    AcceptClock {
        reason: String,
    },
    /// Answered by `found`, with at most `limit` rows, up to 500.
    Search {
        filter: Filter,
        before: Option<u64>,
        limit: u32,
    },
    /// Answered by `choices`.
    Choices,
    /// Refusals or administrative changes, or with no `kind` both. `user` did it or was its object.
    /// Answered by `lines`.
    Activity {
        kind: Option<LineKind>,
        user: Option<String>,
        from: Option<NaiveDate>,
        to: Option<NaiveDate>,
        before: Option<u64>,
    },
    /// Answered by `lines`, all in one page.
    Timeline {
        permit: String,
    },
    /// By default at its last event. Answered by `replay`.
    Replay {
        execution: String,
        step: Option<usize>,
    },
    /// `head` is the hash of an entry that the journal must hold, or 16 or more of its first digits. A
    /// failure stops releases. It can take long: see `progress`. Answered by `verification`.
    Verify {
        deep: bool,
        head: Option<String>,
    },
    /// Records why the store failed verification, rebuilds its query tables, expires what was waiting, and
    /// lets releases go on. Answered by `changes`.
    AcceptStore {
        reason: String,
    },
    /// Answered by `filePart`, as is the one that follows.
    Export {
        what: Export,
    },
    Fetch {
        more: String,
    },
    /// Of the caller's own call of that id. With `stop`, that call ends with `STOPPED`. Answered by `progress`.
    Progress {
        call: String,
        stop: bool,
    },
    /// The one in force. Answered by `bundleFiles`.
    Bundle,
    /// Answered by `bundleCheck`.
    CheckBundle {
        bundle: BundleFiles,
    },
    /// Up to 256 executions a call. Without `everyFinding`, each side has only those that differ. Answered by
    /// `comparisons`.
    Compare {
        bundle: BundleFiles,
        filter: Filter,
        before: Option<u64>,
        every_finding: bool,
    },
    /// Answered by `sideBySide`.
    CompareOne {
        bundle: BundleFiles,
        execution: String,
    },
    /// Answered by `changed`. What the register will not do is `REFUSED`, with a sentence that says why.
    Change {
        change: RecordChange,
    },
    /// Answered by `permitFile`.
    Permit {
        permit: String,
    },
    /// What the rules make of a permit that is still being written. Answered by `precheck`.
    TryPermit {
        permit: Permit,
    },
    /// By default, today's. Answered by `board`.
    Board {
        day: Option<NaiveDate>,
        precheck: bool,
    },
    /// Answered by `areas`.
    Areas,
    /// The first 30 whose name, id or employer has every word, whatever its case or accents. Answered by `foundPeople`.
    FindPeople {
        search: String,
    },
    /// 50 to a page. With `expiring`, only those with something that has ended or soon will. Answered by `people`.
    People {
        search: String,
        expiring: bool,
        from: usize,
    },
    /// Answered by `personFile`.
    Person {
        id: String,
    },
    /// Previews it, or with the preview's fingerprint or `*` as `apply`, imports it. Answered by `importReport`.
    Import {
        sheet: Spreadsheet,
        apply: Option<String>,
        every_record: bool,
    },
    /// The latest 100. Answered by `imports`.
    Imports,
    /// Answered by `backups`, as are the two that follow.
    Backups,
    BackUpNow,
    /// `folder` can be changed only on the machine that holds the site: null leaves it, and an empty text is the default.
    ScheduleBackups {
        every_hours: u32,
        keep: u32,
        folder: Option<String>,
    },
    /// Takes the place of the one before. Answered by `recoveryCode`.
    NewRecoveryCode {
        second: Option<Second>,
    },
    /// Answered by `accounts`. So are the four that follow, with the one that changed. Once a site has had two
    /// approvers, making, enabling or resetting one is refused with `SECOND_NEEDED` unless there is a `second`.
    Accounts,
    AddAccount {
        account: NewAccount,
        second: Option<Second>,
    },
    ChangeAccount {
        user: String,
        roles: Option<Vec<String>>,
        enabled: Option<bool>,
        second: Option<Second>,
    },
    /// Its holder should type the passphrase. It makes a new key, which voids their standing votes.
    ResetAccount {
        user: String,
        passphrase: Secret,
        second: Option<Second>,
    },
    ChangePassphrase {
        current: Secret,
        new: Secret,
    },
    /// Answered by `changes` once the journal has grown past `afterSeq`, or after 20 seconds.
    Changes {
        after_seq: u64,
    },
}

impl Request {
    /// Whether it must never be taken from a network.
    pub fn is_for_this_machine(&self) -> bool {
        matches!(self, Self::Attend { .. } | Self::ScheduleBackups { folder: Some(_), .. })
    }

    pub fn carries_a_file(&self) -> bool {
        matches!(self, Self::Import { .. } | Self::Upload { .. })
    }
}

/// Declares the responses, and lets a client ask for the one that it expects with `try_into`.
macro_rules! responses {
    ($($name:ident($value:ty)),* $(,)?) => {
        #[derive(Clone, Debug, Serialize, Deserialize, TS)]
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
Changed(Changed), PermitFile(Box<PermitFile>), Precheck(Precheck), Board(Board), Areas(Vec<Area>), FoundPeople(Vec<PersonBrief>),
People(People), PersonFile(PersonFile), ImportReport(Box<ImportReport>), Imports(Vec<PastImport>), Alerts(Vec<AlertView>),
Backups(Backups), Uploaded(Uploaded), Restored(Restored), RecoveryCode(RecoveryCode),
    Found(Found), Choices(Choices), Lines(Lines), Replay(Box<Replay>), FilePart(FilePart), Progress(Progress),
    BundleFiles(BundleFiles), BundleCheck(BundleCheck), Comparisons(Comparisons), SideBySide(Box<SideBySide>),
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Changes {
    /// The journal's head: the next `afterSeq`.
    pub seq: u64,
}

/// Clients branch on the code. The message is a sentence in the call's language.
#[derive(Clone, Debug, Serialize, Deserialize, TS, thiserror::Error)]
#[error("{message}")]
pub struct ApiError {
    pub code: ErrorCode,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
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
    StoreTooNew,
    KeyringUnavailable,
    StorageFailed,
    Internal,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Credentials {
    pub user: String,
    pub passphrase: Secret,
}

/// A passphrase or token: left out of debug output, and wiped when dropped.
#[derive(Clone, Debug, Deserialize, TS)]
pub struct Secret(#[ts(type = "string")] pub(crate) SecretString);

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
