//! The tenant's stream: its accounts, its key, its connections, and the bundle in force.

use std::collections::{BTreeMap, BTreeSet};

use chrono::TimeDelta;
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};

use crate::bundle::Agent;
use crate::{Action, AgentId, Bundle, Connection, Flaw, Hash, Instant, Phrase, PublicKey, TenantId, UserId};

/// Failures in a row before sign-ins are delayed. The delay then doubles with each one.
const FREE_FAILURES: u32 = 5;
const FIRST_DELAY_SECONDS: i64 = 5;
const LONGEST_DELAY_SECONDS: i64 = 300;

#[derive(Clone, Debug)]
pub struct Tenant {
    pub profile: Profile,
    pub bundle: Hash,
    pub accounts: BTreeMap<UserId, Account>,
    pub connections: Vec<Connection>,
    /// With why. It applies at once, whatever bundle an execution has pinned.
    pub disabled_agents: BTreeMap<AgentId, String>,
    /// What the clock said when it was found behind the journal. Nothing is released meanwhile.
    pub clock_behind: Option<Instant>,
    /// Why the store failed verification. Nothing is released meanwhile.
    pub store_failed: Option<Flaw>,
    /// What was still wrong with the journal when an administrator last recorded why.
    pub explained: Vec<Flaw>,
    /// Each time that one did: when, who, and the reason.
    pub explanations: Vec<(Instant, UserId, String)>,
    failures: BTreeMap<UserId, (u32, Instant)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Profile {
    pub id: TenantId,
    pub name: String,
    pub time_zone: Tz,
    /// Signs the journal's head.
    pub key: PublicKey,
    /// Only a demo has this: when its dates stop making sense.
    pub demo_until: Option<Instant>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Account {
    pub user: UserId,
    pub name: String,
    pub roles: BTreeSet<String>,
    pub employee_id: Option<String>,
    pub enabled: bool,
    pub key: PublicKey,
    /// Kept off the chain: with it, a passphrase could be guessed at from an audit pack.
    #[serde(rename = "sealed", deserialize_with = "crate::flaw::or_withheld")]
    pub recipe: KeyRecipe,
}

impl Account {
    /// The employee id in the form in which ids are compared.
    pub fn employee_tag(&self) -> Option<String> {
        self.employee_id.as_ref().map(|id| id.trim().to_ascii_uppercase())
    }
}

/// How Argon2id turns the person's passphrase into their signing key.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct KeyRecipe {
    #[serde(with = "hex")]
    pub salt: [u8; 16],
    pub memory_kib: u32,
    pub passes: u32,
}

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
    ProfileChanged {
        profile: Profile,
    },
    ConnectionsChanged {
        connections: Vec<Connection>,
        by: UserId,
    },
    /// With no reason, it may work again.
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
    AddAccount {
        account: Account,
        by: UserId,
    },
    ChangeAccount {
        user: UserId,
        roles: Option<BTreeSet<String>>,
        enabled: Option<bool>,
        by: UserId,
    },
    /// With `replaces`, it takes the place of the connection of the same name.
    Connect {
        connection: Connection,
        replaces: bool,
        by: UserId,
    },
    Disconnect {
        name: String,
        by: UserId,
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
    },
    /// Only for the person themselves, who has just proved the old passphrase.
    ReplaceKey {
        user: UserId,
        key: PublicKey,
        recipe: KeyRecipe,
    },
    SignInTried {
        user: UserId,
        succeeded: bool,
    },
}

impl Event {
    pub fn is_about_signing_in(&self) -> bool {
        matches!(self, Self::SignInFailed { .. } | Self::SignInRecovered { .. })
    }
}

impl Input {
    /// Who is acting as an administrator, and on what.
    pub fn administers(&self) -> Option<(&UserId, &str)> {
        match self {
            Self::AddAccount { account, by } => Some((by, account.user.as_str())),
            Self::ChangeAccount { user, by, .. } => Some((by, user.as_str())),
            Self::Connect { connection: Connection { name, .. }, by, .. } | Self::Disconnect { name, by } => {
                Some((by, name))
            }
            Self::DisableAgent { agent, by, .. } => Some((by, agent.as_str())),
            Self::AcceptClock { by, .. } => Some((by, "clock")),
            Self::AcceptStore { by, .. } => Some((by, "store")),
            Self::DoubtStore { .. } | Self::ReplaceKey { .. } | Self::SignInTried { .. } => None,
        }
    }
}

/// Why something was not done. Listed in the order in which they are tested.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Refusal {
    AuthenticationFailed,
    NotFound,
    NotPermitted,
    NotWaiting,
    SegregationOfDuties,
    AlreadyVoted,
    BindingChanged,
    Invalid(Phrase),
}

impl Tenant {
    pub fn new(profile: Profile, bundle: Hash) -> Self {
        Self {
            profile,
            bundle,
            accounts: BTreeMap::new(),
            connections: Vec::new(),
            disabled_agents: BTreeMap::new(),
            clock_behind: None,
            store_failed: None,
            explained: Vec::new(),
            explanations: Vec::new(),
            failures: BTreeMap::new(),
        }
    }

    pub fn replay<'a>(events: impl IntoIterator<Item = (Instant, &'a Event)>) -> Option<Self> {
        let mut events = events.into_iter();
        let (_, Event::TenantCreated { profile, bundle }) = events.next()? else { return None };
        let mut tenant = Self::new(profile.clone(), *bundle);
        events.for_each(|(at, event)| tenant.apply(at, event));
        Some(tenant)
    }

    pub fn apply(&mut self, at: Instant, event: &Event) {
        match event {
            Event::TenantCreated { .. } => {}
            Event::ConnectionsChanged { connections, .. } => self.connections = connections.clone(),
            Event::AgentDisabled { agent, reason, .. } => {
                self.disabled_agents.remove(agent);
                self.disabled_agents.extend(reason.clone().map(|reason| (agent.clone(), reason)));
            }
            Event::ClockFellBehind { clock } => self.clock_behind = Some(*clock),
            Event::ClockAccepted { .. } => self.clock_behind = None,
            Event::StoreFailed { flaw } => self.store_failed = Some(flaw.clone()),
            Event::StoreAccepted { reason, by, flaws } => {
                (self.store_failed, self.explained) = (None, flaws.clone());
                self.explanations.push((at, by.clone(), reason.clone()));
            }
            Event::ProfileChanged { profile } => self.profile = profile.clone(),
            Event::AccountCreated { account, .. } | Event::AccountChanged { account, .. } => {
                self.accounts.insert(account.user.clone(), account.clone());
            }
            Event::SignInFailed { user } => {
                let count = self.failures.get(user).map_or(0, |(count, _)| *count);
                self.failures.insert(user.clone(), (count + 1, at));
            }
            Event::SignInRecovered { user } => _ = self.failures.remove(user),
        }
    }

    /// The earliest time at which this person's passphrase will be looked at again.
    pub fn delayed_until(&self, user: &UserId) -> Option<Instant> {
        let (count, last) = self.failures.get(user)?;
        let doublings = count.checked_sub(FREE_FAILURES)?.min(16);
        Some(*last + TimeDelta::seconds((FIRST_DELAY_SECONDS << doublings).min(LONGEST_DELAY_SECONDS)))
    }

    /// Whether their last attempt to sign in failed.
    pub fn has_failures(&self, user: &UserId) -> bool {
        self.failures.contains_key(user)
    }

    /// Why nothing may be released, as the reason that an execution ends with.
    pub fn halt(&self) -> Option<&'static str> {
        self.store_failed.as_ref().map(|_| "STORE_FAILED").or(self.clock_behind.map(|_| "CLOCK_BEHIND"))
    }

    /// Whether there is a failure to account for, and this will do as the reason.
    pub fn may_accept_store(&self, reason: &str) -> Result<(), Refusal> {
        self.store_failed.as_ref().ok_or(Refusal::Invalid(Phrase::new("store.sound")))?;
        require_reason(reason)
    }

    pub fn lets_work(&self, agent: &Agent) -> bool {
        agent.status.works() && !self.disabled_agents.contains_key(&agent.id)
    }

    /// The person's account, if the policies let them do this.
    pub fn permitted(&self, bundle: &Bundle, user: &UserId, action: Action) -> Result<&Account, Refusal> {
        self.accounts.get(user).filter(|account| bundle.allows(account, action)).ok_or(Refusal::NotPermitted)
    }

    pub fn decide(&self, bundle: &Bundle, input: Input) -> Result<Option<Event>, Refusal> {
        let existing = |user: &UserId| self.accounts.get(user).cloned().ok_or(Refusal::NotFound);
        if let Some((by, _)) = input.administers() {
            self.permitted(bundle, by, Action::Administer)?;
        }
        Ok(match input {
            Input::Connect { connection, replaces, by } => Some(Event::ConnectionsChanged {
                connections: self.connections_with(connection, replaces),
                by,
            }),
            Input::Disconnect { name, by } => {
                let mut connections = self.connections.clone();
                connections
                    .remove(connections.iter().position(|each| each.name == name).ok_or(Refusal::NotFound)?);
                Some(Event::ConnectionsChanged { connections, by })
            }
            Input::DisableAgent { agent, reason, by } => {
                bundle.agents.get(&agent).ok_or(Refusal::NotFound)?;
                reason.as_deref().map_or(Ok(()), require_reason)?;
                Some(Event::AgentDisabled { agent, reason, by })
            }
            Input::AcceptClock { reason, by } => {
                self.clock_behind.ok_or(Refusal::Invalid(Phrase::new("clock.sound")))?;
                require_reason(&reason)?;
                Some(Event::ClockAccepted { reason, by })
            }
            Input::DoubtStore { flaw } => self.store_failed.is_none().then_some(Event::StoreFailed { flaw }),
            Input::AcceptStore { reason, by, flaws } => {
                self.may_accept_store(&reason)?;
                Some(Event::StoreAccepted { reason, by, flaws })
            }
            Input::AddAccount { account, by } => {
                self.admit(bundle, &account)?;
                Some(Event::AccountCreated { account, by: Some(by) })
            }
            Input::ChangeAccount { user, roles, enabled, by } => {
                let old = existing(&user)?;
                let account = Account {
                    roles: roles.unwrap_or(old.roles),
                    enabled: enabled.unwrap_or(old.enabled),
                    ..old
                };
                known_roles(bundle, &account)?;
                let others = self.accounts.values().filter(|other| other.user != user);
                if !others.chain([&account]).any(|anyone| bundle.allows(anyone, Action::Administer)) {
                    return Err(Refusal::Invalid(Phrase::new("account.lastAdmin")));
                }
                Some(Event::AccountChanged { account, by: Some(by) })
            }
            Input::ReplaceKey { user, key, recipe } => Some(Event::AccountChanged {
                account: Account { key, recipe, ..existing(&user)? },
                by: Some(user),
            }),
            Input::SignInTried { user, succeeded: false } => {
                existing(&user).ok().map(|_| Event::SignInFailed { user })
            }
            Input::SignInTried { user, succeeded: true } => {
                self.failures.contains_key(&user).then_some(Event::SignInRecovered { user })
            }
        })
    }

    /// Whether a new account may join the others.
    pub fn admit(&self, bundle: &Bundle, account: &Account) -> Result<(), Refusal> {
        let invalid = |code: &str, value: &str| Err(Refusal::Invalid(Phrase::new(code).with("value", value)));
        let user = account.user.as_str();
        if !is_handle(user) {
            return invalid("account.badName", user);
        }
        if account.name.trim().is_empty() || account.employee_tag().is_some_and(|id| id.is_empty()) {
            return invalid("account.blank", user);
        }
        if self.accounts.contains_key(user) {
            return invalid("account.taken", user);
        }
        // With two accounts, one person could give both signatures.
        if let Some(id) = account.employee_tag()
            && self.accounts.values().any(|other| other.employee_tag().as_ref() == Some(&id))
        {
            return invalid("account.employeeTaken", &id);
        }
        known_roles(bundle, account)
    }
}

/// Fit to name an account or a tenant, on any file system.
pub fn is_handle(text: &str) -> bool {
    let plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    text.len() <= 40
        && text.starts_with(plain)
        && text.ends_with(plain)
        && text.chars().all(|c| plain(c) || "._-".contains(c))
}

pub(crate) fn require_reason(reason: &str) -> Result<(), Refusal> {
    const LONGEST_CHARS: usize = 2000;
    let fits = (1..=LONGEST_CHARS).contains(&reason.trim().chars().count());
    fits.then_some(())
        .ok_or_else(|| Refusal::Invalid(Phrase::new("input.reason").with("most", LONGEST_CHARS)))
}

fn known_roles(bundle: &Bundle, account: &Account) -> Result<(), Refusal> {
    let roles = &bundle.manifest.roles;
    match account.roles.iter().find(|role| !roles.contains(role)) {
        Some(role) => {
            Err(Refusal::Invalid(Phrase::new("account.badRole").with("value", role).with("roles", roles)))
        }
        None => Ok(()),
    }
}
