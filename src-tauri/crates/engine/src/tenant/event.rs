//! What a tenant can be asked to do, and what its stream records.

use serde::{Deserialize, Serialize};

use super::Evaluation;
use super::{Account, AccountChange, Code, KeyRecipe, Move, Profile, Schedule, Second};
use crate::{AgentId, Connection, Flaw, Hash, Instant, PublicKey, UserId};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all_fields = "camelCase")]
pub enum Event {
    TenantCreated {
        profile: Profile,
        bundle: Hash,
    },
    /// `by` is none for the accounts that a tenant starts with, and in a simulation.
    AccountCreated {
        account: Account,
        by: Option<UserId>,
    },
    AccountChanged {
        account: Account,
        by: Option<UserId>,
    },
    /// `by` is none when the recovery code was used.
    AccountReset {
        account: Account,
        by: Option<UserId>,
    },
    /// A second approval of the event before this one. `by` is none if the recovery code gave it.
    Seconded {
        by: Option<UserId>,
    },
    /// The account can sign nothing until another approver confirms it, or, while there is none, for a day.
    PutOnProbation {
        user: UserId,
    },
    /// An administrator alone let it read, and may know its passphrase. It is shown no health data until an approver confirms it.
    LeftUnconfirmed {
        user: UserId,
    },
    AccountConfirmed {
        user: UserId,
        by: UserId,
    },
    /// Orders the erasure, which the stream `erasures` then carries out.
    PersonErased {
        person: String,
        by: UserId,
    },
    RecoveryCodeSet {
        #[serde(flatten)]
        code: Code,
        by: Option<UserId>,
    },
    BackupsScheduled {
        schedule: Schedule,
        by: UserId,
    },
    /// `key` signs from here on. `abandoned` is the head of the store that this one replaced, if there was one.
    Restored {
        key: PublicKey,
        abandoned: Option<Hash>,
        /// None when the recovery code was used.
        by: Option<UserId>,
    },
    BundleMoved {
        bundle: Hash,
        step: Move,
        by: UserId,
    },
    ProfileChanged {
        profile: Profile,
    },
    ConnectionsChanged {
        connections: Vec<Connection>,
        by: UserId,
    },
    /// With no `reason`, the agent is enabled again.
    AgentDisabled {
        agent: AgentId,
        reason: Option<String>,
        by: UserId,
    },
    ClockFellBehind {
        clock: Instant,
    },
    /// The one entry that may be dated before the one that it follows.
    ClockAccepted {
        reason: String,
        by: UserId,
    },
    StoreFailed {
        flaw: Flaw,
    },
    StoreAccepted {
        reason: String,
        by: UserId,
        flaws: Vec<Flaw>,
        /// Entries before a break in the chain that were proved otherwise, and that this one vouches for from now on.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        anchors: Vec<Hash>,
    },
    /// A console began to serve the site on `listen`, or stopped if that is none.
    Shared {
        listen: Option<String>,
        by: UserId,
    },
    SignInsEnded {
        user: UserId,
        by: UserId,
    },
    SignInFailed {
        user: UserId,
    },
    /// The first success after a failure. Other sign-ins write nothing.
    SignInRecovered {
        user: UserId,
    },
}

#[derive(Clone, Debug)]
pub enum Input {
    Account {
        change: AccountChange,
        by: UserId,
        second: Option<Second>,
    },
    /// Resets an account with the recovery code. `code` is used up, and `next` replaces it.
    Recover {
        code: Hash,
        next: Code,
        user: UserId,
        key: PublicKey,
        recipe: KeyRecipe,
    },
    ScheduleBackups {
        schedule: Schedule,
        by: UserId,
    },
    /// The bundle must be in the store.
    MoveBundle {
        bundle: Hash,
        step: Move,
        by: UserId,
    },
    /// Aval itself proposes a bundle that it has made from the shipped one, and has evaluated. People do the rest.
    Offer {
        bundle: Hash,
        reason: String,
        shipped: Hash,
        left_out: Vec<String>,
        evaluation: Evaluation,
    },
    /// With `replaces`, the new connection replaces the one of the same name.
    Connect {
        connection: Connection,
        replaces: bool,
        by: UserId,
        second: Option<Second>,
    },
    Disconnect {
        name: String,
        by: UserId,
        second: Option<Second>,
    },
    /// The caller has already checked the approver's passphrase.
    Confirm {
        user: UserId,
        by: UserId,
    },
    Erase {
        person: String,
        by: UserId,
        second: Option<Second>,
    },
    DisableAgent {
        agent: AgentId,
        reason: Option<String>,
        by: UserId,
    },
    AcceptClock {
        reason: String,
        by: UserId,
    },
    DoubtStore {
        flaw: Flaw,
    },
    /// `flaws` are those that remain once the query tables have been rebuilt.
    AcceptStore {
        reason: String,
        by: UserId,
        flaws: Vec<Flaw>,
        anchors: Vec<Hash>,
    },
    /// A person changes their own passphrase. The caller has just checked the old one.
    ReplaceKey {
        user: UserId,
        key: PublicKey,
        recipe: KeyRecipe,
    },
    Share {
        listen: Option<String>,
        by: UserId,
    },
    /// Anyone may end their own sign-ins. Only an administrator may end another person's.
    EndSignIns {
        user: UserId,
        by: UserId,
    },
    SignInTried {
        user: UserId,
        succeeded: bool,
    },
}

impl Event {
    /// Whether a restore carries it over. Otherwise an administrator could undo alone what took two people.
    pub fn outlasts_a_restore(&self) -> bool {
        !self.is_about_signing_in()
            && !matches!(
                self,
                Self::TenantCreated { .. }
                    | Self::ProfileChanged { .. }
                    | Self::Restored { .. }
                    | Self::ClockFellBehind { .. }
                    | Self::ClockAccepted { .. }
                    | Self::StoreFailed { .. }
                    | Self::StoreAccepted { .. }
                    | Self::Shared { .. }
                    | Self::SignInsEnded { .. }
            )
    }

    pub fn is_about_signing_in(&self) -> bool {
        matches!(self, Self::SignInFailed { .. } | Self::SignInRecovered { .. })
    }
}

impl Input {
    /// Who is acting as an administrator, and on what.
    pub fn administers(&self) -> Option<(&UserId, &str)> {
        match self {
            Self::Account { change, by, .. } => Some((by, change.target())),
            Self::ScheduleBackups { by, .. } => Some((by, "backups")),
            Self::Connect { connection: Connection { name, .. }, by, .. }
            | Self::Disconnect { name, by, .. } => Some((by, name)),
            Self::DisableAgent { agent, by, .. } => Some((by, agent.as_str())),
            Self::AcceptClock { by, .. } => Some((by, "clock")),
            Self::AcceptStore { by, .. } => Some((by, "store")),
            Self::Share { by, .. } => Some((by, "sharing")),
            Self::EndSignIns { user, by } => (user != by).then_some((by, user.as_str())),
            Self::Erase { person, by, .. } => Some((by, person)),
            Self::Recover { .. }
            | Self::Confirm { .. }
            | Self::MoveBundle { .. }
            | Self::Offer { .. }
            | Self::DoubtStore { .. }
            | Self::ReplaceKey { .. }
            | Self::SignInTried { .. } => None,
        }
    }
}
