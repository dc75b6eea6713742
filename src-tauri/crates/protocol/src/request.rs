//! All that a client can ask.

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::*;

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
pub enum Request {
    /// Needs no token. Answered by `sites`.
    Sites,
    /// Needs no token. Answered by `site`.
    StartDemo {
        reset: bool,
        /// With a job under way, and a past for the figures.
        #[serde(default)]
        #[ts(optional)]
        history: Option<bool>,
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
        /// By default, the one that came with Aval.
        #[serde(default)]
        #[ts(optional)]
        bundle: Option<BundleFiles>,
        /// The whole path of a folder for its backups, on another disk. By default they lie beside the store.
        #[serde(default)]
        #[ts(optional)]
        backup_folder: Option<String>,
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
    /// Needs no token. Says whose passphrase a `restore` would check. Answered by `backupFacts`.
    ExamineBackup {
        from: BackupSource,
    },
    /// Needs no token: `admin` must be an administrator of the site that it replaces, or with none of the
    /// backup. The recovery code will do for the passphrase, with any user name. Everyone is signed out. Answered
    /// by `restored`.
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
    /// Whose the token is. Answered by `session`.
    Session,
    /// Revokes this sign-in, with its doorbell. Answered by `changes`.
    SignOut,
    /// Revokes all of an account's sign-ins: one's own, or for an administrator anyone's. Answered by `accounts`.
    EndSignIns {
        user: String,
    },
    /// Takes the session's `doorbell` as its token. Answered by `doorbell`.
    Doorbell,
    /// Needs no token. Answered by `link`, as are the four that follow, which only a console takes.
    Link,
    /// Needs no token. A certificate that this machine does not trust takes 24 or more digits of its fingerprint.
    Join {
        url: String,
        fingerprint: Option<String>,
    },
    /// Needs no token.
    Leave,
    /// Serves the caller's site over TLS.
    Share {
        listen: String,
    },
    Unshare,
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
        /// A check takes the place of the permit's waiting one. With this, it is refused with `SIGNED` if that has a signature.
        #[serde(default)]
        #[ts(optional)]
        keep_signatures: Option<bool>,
    },
    /// A request in Portuguese or English, answered by `execution` or `lookedUp`. It discards no signature. One that is in doubt is
    /// refused with `AMBIGUOUS` and a question, and the person's next `ask` may be only the answer to that. It can take long: see `progress`.
    Ask {
        text: String,
        wait: bool,
        /// It is no answer to any earlier question.
        #[serde(default)]
        #[ts(optional)]
        afresh: Option<bool>,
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
    /// Answered by `connections`, as are the two that follow. Once a real site has had two approvers, those are
    /// refused with `SECOND_NEEDED` unless one of them is the `second`. They end what waits for signatures.
    Connections,
    Connect {
        connection: NewConnection,
        #[serde(default)]
        #[ts(optional)]
        second: Option<Second>,
    },
    Disconnect {
        name: String,
        #[serde(default)]
        #[ts(optional)]
        second: Option<Second>,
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
    /// Refusals, administrative changes or showings of health data, or with no `kind` all three. `user` did it or was its object.
    /// Answered by `lines`.
    Activity {
        kind: Option<LineKind>,
        user: Option<String>,
        from: Option<NaiveDate>,
        to: Option<NaiveDate>,
        before: Option<u64>,
    },
    /// Each change to a permit, or to one of its records, that names this person. Answered by `lines`.
    Parts {
        person: String,
        permit: Option<String>,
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
    /// `head` is the hash of an entry that the journal must hold, or 16 or more of its first digits. Damage
    /// stops releases. A `head` that is not there does only with `stop`. It can take long: see `progress`. Answered by `verification`.
    Verify {
        deep: bool,
        head: Option<String>,
        /// The fingerprint that the site's key must have.
        #[serde(default)]
        #[ts(optional)]
        signer: Option<String>,
        #[serde(default)]
        #[ts(optional)]
        stop: Option<bool>,
    },
    /// Records why the store failed verification, rebuilds its query tables, expires what was waiting, and
    /// lets releases go on. What the damage may have changed becomes unknown. Answered by `changes`.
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
    /// With no files, it runs the bundle's own cases. It can take long: see `progress`. Answered by `suite`.
    Simulate {
        files: ScenarioFiles,
        bundle: BundleChoice,
    },
    /// Answered by `sandbox`.
    Sandbox {
        from: SandboxSource,
    },
    /// A whole release on the live sources, of which nothing is sent or kept. Answered by `execution`.
    Rehearse {
        permit: String,
        bundle: BundleChoice,
    },
    /// Answered by `releases`.
    Releases,
    /// `bundle` is a hash, or 8 or more of its first digits. Answered by `releaseFile`, as are the two that follow.
    Release {
        bundle: String,
    },
    Propose {
        proposal: Proposal,
        reason: String,
    },
    MoveBundle {
        bundle: String,
        step: BundleMove,
    },
    /// Those in force. Answered by `settings`.
    Settings,
    /// Answered by `changed`. What the register will not do is `REFUSED`, with a sentence that says why.
    Change {
        #[ts(as = "RecordChange")]
        change: AnyChange,
        /// A form's own token. Of the changes sent with it, one is made: the same again gets that one's answer, and
        /// another is refused, for the `reason` `ALREADY_DONE`.
        #[serde(default)]
        #[ts(optional)]
        once: Option<String>,
        /// The approvers who sign a change that needs them. They need not be the person signed in.
        #[serde(default)]
        #[ts(optional)]
        signers: Option<Vec<Credentials>>,
    },
    /// Answered by `job`.
    Job {
        permit: String,
    },
    /// Answered by `muster`.
    Muster,
    /// Both days count. By default, this month. Answered by `figures`.
    Figures {
        from: Option<NaiveDate>,
        to: Option<NaiveDate>,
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
    /// Of the bundle in force. Answered by `description`.
    Description,
    /// Answered by `assets`.
    Assets {
        search: String,
    },
    /// 100 to a page. `kind` is the plural of one of the plant's kinds, or of a part of one. With `tags`, only those.
    /// Answered by `things`.
    Things {
        kind: String,
        #[serde(default)]
        #[ts(optional)]
        search: Option<String>,
        #[serde(default)]
        #[ts(optional)]
        tags: Option<Vec<String>>,
        #[serde(default)]
        #[ts(optional)]
        from: Option<usize>,
    },
    /// The assets that permits name and that are not on file, as those permits describe them. Answered by `things`.
    UnlistedAssets,
    /// Of a permit, a person, an asset or one of the plant's things, and of their records. Answered by `attachments`.
    Attachments {
        of: Owner,
        owner: String,
    },
    /// A PDF, PNG or JPEG of up to 20 MB. Answered by `changed`.
    Attach {
        to: AttachedTo,
        name: String,
        data: Bytes,
    },
    /// What contractors have recorded, and no officer has yet confirmed. Answered by `submissions`.
    Submissions,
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
    /// Makes a person's name, CPF, exams and absences unreadable for good. It takes an administrator, with an approver
    /// as the `second`. Answered by `changed`.
    ErasePerson {
        id: String,
        second: Option<Second>,
    },
    /// Previews it, or with the preview's fingerprint or `*` as `apply`, imports it. It can take long: see
    /// `progress`. One that is stopped leaves nothing. Answered by `importReport`.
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
    /// Answered by `accounts`. So are the six that follow, with the one that changed. Once a site has had two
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
        /// The roles as they were shown. If they have changed since, it is refused, for the `reason` `CHANGED`.
        #[serde(default)]
        #[ts(optional)]
        was: Option<Vec<String>>,
        second: Option<Second>,
    },
    /// Corrects the employee number of an account.
    LinkAccount {
        user: String,
        employee_id: String,
        second: Option<Second>,
    },
    /// Its holder should type the passphrase. It makes a new key, which voids their standing votes.
    ResetAccount {
        user: String,
        passphrase: Secret,
        second: Option<Second>,
    },
    /// An approver, who need not be the person signed in, vouches for an account that only the recovery code did.
    ConfirmAccount {
        user: String,
        approver: Credentials,
    },
    ChangePassphrase {
        current: Secret,
        new: Secret,
    },
    /// Answered by `changes` once the journal has grown past `afterSeq`, or after 10 seconds.
    Changes {
        after_seq: u64,
    },
}

impl Request {
    pub fn carries_a_file(&self) -> bool {
        matches!(self, Self::Import { .. } | Self::Attach { .. } | Self::Upload { .. })
    }

    pub fn stops_work(&self) -> bool {
        matches!(self, Self::Change { change: AnyChange::Fixed(RecordChange::Suspend { .. }), .. })
    }

    /// Whether it could be a guess at a passphrase or a recovery code.
    pub fn carries_a_secret(&self) -> bool {
        match self {
            Self::SignIn { .. }
            | Self::Recover { .. }
            | Self::Restore { .. }
            | Self::Sign { .. }
            | Self::ChangePassphrase { .. }
            | Self::ConfirmAccount { .. }
            | Self::MoveBundle { .. } => true,
            Self::NewRecoveryCode { second }
            | Self::AddAccount { second, .. }
            | Self::ChangeAccount { second, .. }
            | Self::LinkAccount { second, .. }
            | Self::Connect { second, .. }
            | Self::Disconnect { second, .. }
            | Self::ErasePerson { second, .. }
            | Self::ResetAccount { second, .. } => second.is_some(),
            Self::Change { signers, .. } => signers.is_some(),
            _ => false,
        }
    }
}

/// One request with who makes it.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Call {
    /// Chosen by the client. A check, signature, change, backup or cancellation repeated under one id happens once.
    pub id: String,
    /// From `signIn`. It alone says which tenant and which person is calling.
    pub token: Option<String>,
    pub language: Language,
    pub request: Request,
}
