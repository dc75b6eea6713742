//! The command line's grammar.

mod bundles;
mod job;
mod looking_back;
mod records;
mod serve;

use std::path::PathBuf;

use aval_protocol::{AnyChange, Language};
use chrono::NaiveDate;
use clap::{Parser, Subcommand, ValueEnum};

pub use self::bundles::{Bundle, Rollout, Simulate};
pub use self::job::{Period, Print};
pub use self::looking_back::{Activity, Audit, Narrowing};
pub use self::records::{AttachedTo, Attachment, Backup, Import, PastImports, Sheet};
pub use self::serve::Serve;

const AFTER_HELP: &str = "\
Environment:
  AVAL_PASSPHRASE         The passphrase of --as, which is otherwise prompted for
  AVAL_NEW_PASSPHRASE     The passphrase to set, likewise
  AVAL_SECOND_PASSPHRASE  The passphrase of --with, likewise
  AVAL_RECOVERY_CODE      The recovery code, likewise
  AVAL_KEY_FILE           A private file for secrets, where there is no keyring
  AVAL_METRICS_TOKEN      The bearer token of `serve`'s /metrics
  AVAL_LOG                What to log to standard error, such as `debug`

Exit status: 0, done and nothing is wrong; 1, the answer is no; 2, bad usage or input; 3, a fault.";

/// Checks work permits, has people sign them, and proves later why each was released.
#[derive(Parser)]
#[command(name = "aval", version, after_help = AFTER_HELP)]
pub struct Args {
    /// The data folder [default: AVAL_DATA, or the platform's, which the console shares]
    #[arg(long, global = true, value_name = "DIR")]
    pub data: Option<PathBuf>,
    /// Work on this server, and not on this machine's data folder
    #[arg(long, global = true, env = "AVAL_SERVER", value_name = "URL")]
    pub server: Option<String>,
    /// Trust only the server's certificate that has this fingerprint, or its first 24 digits
    #[arg(long, global = true, env = "AVAL_FINGERPRINT", value_name = "DIGITS")]
    pub fingerprint: Option<String>,
    /// The site, where the folder or the server holds several
    #[arg(long, global = true, value_name = "ID")]
    pub tenant: Option<String>,
    /// Who signs in
    #[arg(long = "as", id = "as", global = true, value_name = "USER")]
    pub user: Option<String>,
    /// Print one JSON value per line
    #[arg(long, global = true)]
    pub json: bool,
    /// The language of findings and errors
    #[arg(long, global = true, env = "AVAL_LANG", default_value = "en", ignore_case = true)]
    pub lang: Lang,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Lang {
    En,
    #[value(name = "pt-BR", alias = "pt")]
    PtBr,
}

impl From<Lang> for Language {
    fn from(lang: Lang) -> Self {
        match lang {
            Lang::En => Self::English,
            Lang::PtBr => Self::Portuguese,
        }
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Make the demo site, with its dates moved to now
    Demo {
        /// Throw the demo away and start it again
        #[arg(long)]
        reset: bool,
        /// With a job under way, and a past for the figures
        #[arg(long)]
        history: bool,
    },
    /// Make a real site, named by --tenant, with its first administrator
    Init(Init),
    /// Manage accounts
    User(Users),
    /// Read a spreadsheet into the register
    Import(Import),
    /// Make or change one record, or take a permit one step on
    Change {
        /// Such as '{"type":"workPermit.close","id":"PT-0001"}'
        #[arg(value_name = "JSON", value_parser = records::change)]
        change: Box<AnyChange>,
        /// An approver who signs it, where it needs one or two; you sign for any that is left out
        #[arg(long, value_name = "USER")]
        with: Vec<String>,
    },
    /// Stop the work of an open permit, at once
    Suspend {
        permit: String,
        #[arg(long)]
        reason: String,
    },
    /// List a day's permits, with their alerts and clashes
    Board {
        #[arg(long, value_name = "YYYY-MM-DD")]
        day: Option<NaiveDate>,
        /// Also say what each still lacks; this authorises nothing
        #[arg(long)]
        precheck: bool,
        /// Write it to this .csv or .xlsx file instead
        #[arg(long, value_name = "FILE", conflicts_with = "precheck")]
        out: Option<PathBuf>,
    },
    /// List people, with how their exams and certificates stand
    People {
        /// Words of a name, a number or an employer
        search: Option<String>,
        /// Only those with something that has ended, soon will, or is in doubt
        #[arg(long)]
        expiring: bool,
        /// Write everyone to this .csv or .xlsx file instead
        #[arg(long, value_name = "FILE", conflicts_with_all = ["search", "expiring"])]
        out: Option<PathBuf>,
    },
    /// List the plant's assets, confined spaces or detectors
    Plant {
        /// `assets`, `confinedSpaces` or `detectors`
        #[arg(required_unless_present = "unlisted")]
        kind: Option<String>,
        /// A tag, or words of a name
        search: Option<String>,
        /// List instead the assets that permits name and that are not on file
        #[arg(long, conflicts_with = "kind")]
        unlisted: bool,
    },
    /// Give someone all that is held on them, or erase them
    #[command(subcommand)]
    Person(Person),
    /// Attach a PDF, PNG or JPEG to a record, list what is attached, or save one
    #[command(subcommand)]
    Attachment(Attachment),
    /// Write a permit's PDF, or with no permit a blank form
    Print(Print),
    /// List who is inside a confined space
    Muster {
        /// Write it to this PDF instead, with every crew at work
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Write the PDF for the next shift
    Handover {
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Count a period's permits, blocks, suspensions and bad readings
    Report {
        #[command(flatten)]
        period: Period,
        /// Write it to this .csv or .xlsx file instead
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Back the site up now, or schedule its backups
    Backup(Backup),
    /// Put a backup in its site's place, here or on a new machine
    Restore {
        file: PathBuf,
        /// With the recovery code, in place of --as and a passphrase
        #[arg(long)]
        with_recovery_code: bool,
    },
    /// Check whether a permit can be released
    Check { permit: String },
    /// The same, or a question about people or permits, in Portuguese or English
    Ask { text: String },
    /// Sign a vote; the last one releases the permit
    Approve(Signing),
    /// End an execution, with a signed reason
    Reject {
        #[command(flatten)]
        signing: Signing,
        #[arg(long)]
        reason: String,
    },
    /// Resolve a conflict, retry after an incident, or settle an unverified release as not released
    Resolve {
        #[command(flatten)]
        signing: Signing,
        #[arg(long)]
        reason: String,
    },
    /// Stop an execution that has not begun to release
    Cancel { execution: String },
    /// Revoke a running task's delegation, and those of its subtasks
    Revoke { execution: String, task: String },
    /// End a running task with your own word, which can stop a release and cannot make one
    TakeOver {
        execution: String,
        task: String,
        #[arg(long)]
        reason: String,
        /// You find nothing wrong
        #[arg(long)]
        pass: bool,
    },
    /// List the agents, with their health and measures
    Agents {
        /// Stop this agent at once, in running executions too
        #[arg(long, value_name = "AGENT", requires = "reason", conflicts_with = "enable")]
        disable: Option<String>,
        #[arg(long, requires = "disable")]
        reason: Option<String>,
        /// Let this agent work again
        #[arg(long, value_name = "AGENT")]
        enable: Option<String>,
    },
    /// Read an unverified release back again
    ReadBack { execution: String },
    /// Finish whatever a crash interrupted, and read back every unverified release
    Resume,
    /// Point capabilities at a remote system
    Connect(Connect),
    /// Remove a connection, and its secret
    Disconnect {
        name: String,
        #[command(flatten)]
        approver: With,
    },
    /// List the connections and their health, or test one
    Connections {
        /// Try each of this connection's reads
        #[arg(long, value_name = "NAME")]
        test: Option<String>,
        /// A permit to test with
        #[arg(long, value_name = "ID", requires = "test")]
        permit: Option<String>,
        /// An employee to test with
        #[arg(long, value_name = "ID", requires = "test")]
        employee: Option<String>,
    },
    /// Record why the clock fell behind the journal, so that releases can go on
    AcceptClock {
        #[arg(long)]
        reason: String,
    },
    /// List what waits for you
    Inbox {
        /// The most items in each section
        #[arg(long, default_value_t = 50)]
        limit: u32,
    },
    /// Show one execution, with its call tree
    Show { execution: String },
    /// Run scenario files or folders, offline
    Simulate(Simulate),
    /// Copy a permit as it stands, or a past execution, into a scenario
    Sandbox {
        #[arg(required_unless_present = "execution")]
        permit: Option<String>,
        #[arg(long, conflicts_with = "permit")]
        execution: Option<String>,
        /// Copy this person's records too
        #[arg(long = "person", value_name = "EMPLOYEE", requires = "permit")]
        people: Vec<String>,
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Go through a whole release on the live sources, sending and keeping nothing
    Rehearse {
        permit: String,
        /// Under this bundle instead of the one in force
        #[arg(long, value_name = "DIR")]
        bundle: Option<PathBuf>,
    },
    /// Find executions, newest first
    Search {
        #[command(flatten)]
        filter: Narrowing,
        #[arg(long, default_value_t = 50)]
        limit: usize,
        /// List only the person's parts in permits, which need no check: crews, acceptances, tests and isolations
        #[arg(long, requires = "person", conflicts_with = "out")]
        parts: bool,
        /// Write every match to this .csv or .xlsx file instead
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// List refusals, administrative changes and showings of health data, newest first
    Activity(Activity),
    /// Tell all that has happened to one permit
    Timeline {
        permit: String,
        /// Write it to this .csv or .xlsx file instead
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Rebuild an execution event by event, writing nothing
    Replay {
        execution: String,
        /// Stop after this event
        #[arg(long, value_name = "N")]
        step: Option<usize>,
    },
    /// Decide past executions again under another bundle, from their recorded evidence
    Compare {
        #[arg(long, value_name = "DIR")]
        bundle: PathBuf,
        /// Only these [default: all]
        executions: Vec<String>,
        #[command(flatten)]
        filter: Narrowing,
    },
    /// Write out, check and release a bundle of agents, rules and policies
    #[command(subcommand)]
    Bundle(Bundle),
    /// Prove what happened
    #[command(subcommand)]
    Audit(Audit),
    /// Offer the API and the screens to other consoles, and to browsers
    Serve(Serve),
    /// Measure whole releases on a temporary demo site, and print one line of JSON
    Bench(BenchmarkArgs),
    /// Write shell completions and manual pages
    #[command(hide = true)]
    PackageFiles { folder: PathBuf },
}

#[derive(clap::Args)]
pub struct BenchmarkArgs {
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    pub runs: u64,
    /// How many at once
    #[arg(long, value_name = "C", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=128))]
    pub concurrency: u8,
    /// Use this data folder and keep it, so that the next run adds to its store
    #[arg(long, value_name = "DIR")]
    pub keep: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Signing {
    pub execution: String,
    /// Refuse unless this is the hash that would be signed
    #[arg(long, value_name = "HASH")]
    pub binding: Option<String>,
}

#[derive(clap::Args)]
pub struct Connect {
    pub url: String,
    /// What findings call it; it replaces a connection of that name [default: the host]
    #[arg(long)]
    pub name: Option<String>,
    /// Only this capability; may be repeated [default: the mapping's, or all]
    #[arg(long = "capability", value_name = "NAME", value_delimiter = ',')]
    pub capabilities: Vec<String>,
    /// Read its bearer token, or its OAuth client secret, from standard input
    #[arg(long)]
    pub token_stdin: bool,
    /// Get tokens here, by OAuth 2 client credentials
    #[arg(long, value_name = "URL", requires_all = ["client_id", "token_stdin"])]
    pub token_url: Option<String>,
    #[arg(long, value_name = "ID", requires = "token_url")]
    pub client_id: Option<String>,
    /// The scopes to ask a token for, with spaces between
    #[arg(long, requires = "token_url")]
    pub scope: Option<String>,
    /// The API to ask a token for, where the token server wants that
    #[arg(long, requires = "token_url")]
    pub audience: Option<String>,
    /// Send the client's id and secret in the request's body, and not in its header
    #[arg(long, requires = "token_url")]
    pub client_secret_post: bool,
    /// How to ask a system that does not speak the site API
    #[arg(long, value_name = "FILE")]
    pub mapping: Option<PathBuf>,
    /// It is an OpenAI-compatible endpoint, and this is the model to ask it for
    #[arg(long, value_name = "NAME")]
    pub model: Option<String>,
    /// Of a million tokens read, in millionths of the site's currency
    #[arg(long, value_name = "MICROS", requires = "model")]
    pub input_price: Option<u64>,
    /// Of a million tokens written
    #[arg(long, value_name = "MICROS", requires = "model")]
    pub output_price: Option<u64>,
    /// Ask it only when the primary source has failed
    #[arg(long, conflicts_with = "cross_check")]
    pub fallback: bool,
    /// Ask it as well as the primary source, and block if they differ
    #[arg(long)]
    pub cross_check: bool,
    /// Show its answers, but release nothing on them
    #[arg(long)]
    pub unofficial: bool,
    /// Allow plain HTTP to another machine
    #[arg(long)]
    pub allow_http: bool,
    #[command(flatten)]
    pub approver: With,
}

#[derive(clap::Args)]
pub struct With {
    /// The approver who takes part
    #[arg(long, value_name = "USER")]
    pub with: Option<String>,
}

#[derive(Subcommand)]
pub enum Person {
    /// Print all that is held on someone, as JSON
    Export {
        id: String,
        /// Write it to this file instead
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Make someone's name, CPF, exams and absences unreadable for good
    Erase {
        id: String,
        #[command(flatten)]
        approver: With,
    },
}

#[derive(clap::Args)]
pub struct Init {
    /// The site's name [default: its id]
    #[arg(long)]
    pub name: Option<String>,
    /// The site's time zone, such as America/Sao_Paulo
    #[arg(long, value_name = "ZONE")]
    pub time_zone: String,
    /// The first administrator's user name
    #[arg(long, value_name = "USER")]
    pub admin: String,
    /// Their full name [default: their user name]
    #[arg(long, value_name = "NAME")]
    pub admin_name: Option<String>,
    /// Their employee id, which they need if they are ever to sign
    #[arg(long, value_name = "ID")]
    pub employee: Option<String>,
    /// Start on the bundle in this folder [default: the one that came with Aval]
    #[arg(long, value_name = "DIR")]
    pub bundle: Option<PathBuf>,
    /// A folder on another disk, for its backups [default: asked for, or with no terminal beside the store]
    #[arg(long, value_name = "DIR")]
    pub backup_folder: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Users {
    #[command(subcommand)]
    pub command: User,
    /// Another approver, who must take part in making or resetting an approver
    #[arg(long, global = true, value_name = "USER")]
    pub with: Option<String>,
    /// The recovery code takes their place
    #[arg(long, global = true, conflicts_with = "with")]
    pub with_recovery_code: bool,
}

#[derive(Subcommand)]
pub enum User {
    /// List the accounts
    List,
    /// Make an account; its holder should type the new passphrase
    Add {
        user: String,
        /// Their full name
        #[arg(long)]
        name: String,
        /// Of officer, approver, auditor, developer, admin, requester and field
        #[arg(long, alias = "role", required = true, value_delimiter = ',')]
        roles: Vec<String>,
        /// Their employee id: without one they cannot be told from a permit's crew, and cannot sign
        #[arg(long, value_name = "ID")]
        employee: Option<String>,
    },
    /// Replace an account's roles
    Roles {
        user: String,
        #[arg(required = true, value_delimiter = ',')]
        roles: Vec<String>,
    },
    /// Correct which employee an account belongs to
    Employee { user: String, id: String },
    /// Stop an account from signing in; its standing votes no longer count
    Disable { user: String },
    /// End all of an account's sign-ins, on every screen
    SignOut { user: String },
    /// Let a disabled account sign in again
    Enable { user: String },
    /// Change your own passphrase; your standing votes no longer count
    Passphrase,
    /// Give someone a new passphrase, which they should type; their standing votes no longer count
    Reset { user: String },
    /// The same with the recovery code, and no sign-in
    Recover { user: String },
    /// As an approver, vouch for an account that an administrator alone or the recovery code set up
    Confirm { user: String },
    /// Make a new recovery code
    RecoveryCode,
}
