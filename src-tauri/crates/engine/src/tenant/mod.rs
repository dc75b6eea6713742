//! The tenant's stream: its accounts, its key, its connections, and the bundle in force.

mod account;
mod accounts;
mod connections;
mod event;
mod probation;
mod profile;
mod refusal;
mod rollout;
mod rollout_state;

use std::collections::{BTreeMap, BTreeSet};

use chrono::TimeDelta;

pub use self::account::{Account, AccountChange, Code, KeyRecipe, SYSTEM, Second, is_handle};
pub use self::event::{Event, Input};
pub use self::profile::{Profile, Schedule};
pub use self::refusal::{Refusal, require_reason};
pub use self::rollout_state::{
    CaseKind, CaseResult, Certification, Evaluation, Move, Rollout, Rollouts, Stage, Tally,
};
use crate::bundle::Agent;
use crate::{Action, AgentId, Bundle, Connection, Flaw, Hash, Instant, Phrase, PublicKey, UserId};

/// Failures in a row before sign-ins are delayed. The delay then doubles with each one.
const FREE_FAILURES: u32 = 5;
const FIRST_DELAY_SECONDS: i64 = 5;
const LONGEST_DELAY_SECONDS: i64 = 300;
/// Long enough for a person whose account was taken over to notice.
const PROBATION: TimeDelta = TimeDelta::hours(24);

#[derive(Clone, Debug)]
pub struct Tenant {
    pub profile: Profile,
    pub bundle: Hash,
    pub rollouts: Rollouts,
    pub accounts: BTreeMap<UserId, Account>,
    pub connections: Vec<Connection>,
    /// Each disabled agent, with the reason. Disabling applies at once, whatever bundle an execution has pinned.
    pub disabled_agents: BTreeMap<AgentId, String>,
    /// What the clock said when it was found behind the journal. Nothing is released meanwhile.
    pub clock_behind: Option<Instant>,
    /// Why the store failed verification. Nothing is released meanwhile.
    pub store_failed: Option<Flaw>,
    /// Changes to the records may be gone with no trace of which, and nobody has accounted for that yet.
    pub records_lost: bool,
    /// When an older copy was last accounted for. A checkpoint from before then says nothing more.
    pub rollback_accepted_at: Option<Instant>,
    is_older_copy: bool,
    /// Entries before a break in the chain that are believed all the same.
    pub anchors: Vec<Hash>,
    /// Each person whose erasure was ordered: when, by whom, and their id.
    pub erased: Vec<(Instant, UserId, String)>,
    /// What was still wrong with the journal when an administrator last recorded why.
    pub explained: Vec<Flaw>,
    /// Each time that an administrator accounted for a failed store: when, who, and the reason.
    pub explanations: Vec<(Instant, UserId, String)>,
    /// When the site was last restored from a backup. No execution that began before then may send a mutation.
    pub restored_at: Option<Instant>,
    pub backups: Schedule,
    /// Accounts that were changed with only the recovery code as approval, each with the end of its day.
    pub probation: BTreeMap<UserId, Instant>,
    /// Accounts that read, for which only an administrator vouches.
    unconfirmed: BTreeSet<UserId>,
    /// How often all of each account's sign-ins have been ended. A token is valid only while this count is unchanged.
    pub sign_ins_ended: BTreeMap<UserId, u32>,
    recovery_code: Option<Hash>,
    /// None while the recovery code is one from format 1, which opens no backup.
    pub recovery_key: Option<PublicKey>,
    /// Each account as if it were enabled and had every role that it has ever had.
    ever: BTreeMap<UserId, Account>,
    /// For each account: who set its passphrase, who set that person's, and so on.
    sponsors: BTreeMap<UserId, BTreeSet<UserId>>,
    failures: BTreeMap<UserId, (u32, Instant)>,
}

impl Tenant {
    pub fn new(profile: Profile, bundle: Hash) -> Self {
        Self {
            profile,
            bundle,
            rollouts: Rollouts::default(),
            accounts: BTreeMap::new(),
            connections: Vec::new(),
            disabled_agents: BTreeMap::new(),
            clock_behind: None,
            store_failed: None,
            records_lost: false,
            rollback_accepted_at: None,
            is_older_copy: false,
            anchors: Vec::new(),
            erased: Vec::new(),
            explained: Vec::new(),
            explanations: Vec::new(),
            restored_at: None,
            backups: Schedule::default(),
            sign_ins_ended: BTreeMap::new(),
            recovery_code: None,
            recovery_key: None,
            probation: BTreeMap::new(),
            unconfirmed: BTreeSet::new(),
            ever: BTreeMap::new(),
            sponsors: BTreeMap::new(),
            failures: BTreeMap::new(),
        }
    }

    pub fn replay<'a>(events: impl IntoIterator<Item = (Instant, &'a Event)>) -> Option<Self> {
        let mut events = events.into_iter();
        let (at, Event::TenantCreated { profile, bundle }) = events.next()? else { return None };
        let mut tenant =
            Self { rollouts: Rollouts::beginning_with(*bundle, at), ..Self::new(profile.clone(), *bundle) };
        events.for_each(|(at, event)| tenant.apply(at, event));
        Some(tenant)
    }

    pub fn apply(&mut self, at: Instant, event: &Event) {
        if let Event::AccountCreated { account, by: Some(by) }
        | Event::AccountReset { account, by: Some(by) } = event
        {
            let theirs = self.sponsors.get(by).into_iter().flatten().chain([by]).cloned().collect();
            self.sponsors.insert(account.user.clone(), theirs);
        }
        match event {
            Event::TenantCreated { .. } | Event::Seconded { .. } | Event::Shared { .. } => {}
            Event::SignInsEnded { user, .. } => self.end_sign_ins(user),
            Event::RecoveryCodeSet { code, .. } => {
                (self.recovery_code, self.recovery_key) = (Some(code.hash), code.key)
            }
            Event::LeftUnconfirmed { user } => _ = self.unconfirmed.insert(user.clone()),
            Event::AccountConfirmed { user, .. } => self.forget_doubts(user),
            Event::PersonErased { person, by } => self.erased.push((at, by.clone(), person.clone())),
            Event::PutOnProbation { user } => _ = self.probation.insert(user.clone(), at + PROBATION),
            Event::BundleMoved { bundle, step, by } => self.apply_move(at, *bundle, step, by),
            Event::BackupsScheduled { schedule, .. } => self.backups = schedule.clone(),
            Event::Restored { key, .. } => (self.profile.key, self.restored_at) = (*key, Some(at)),
            Event::ConnectionsChanged { connections, .. } => self.connections = connections.clone(),
            Event::AgentDisabled { agent, reason, .. } => {
                self.disabled_agents.remove(agent);
                self.disabled_agents.extend(reason.clone().map(|reason| (agent.clone(), reason)));
            }
            Event::ClockFellBehind { clock } => self.clock_behind = Some(*clock),
            Event::ClockAccepted { .. } => self.clock_behind = None,
            Event::StoreFailed { flaw } => {
                self.store_failed = Some(flaw.clone());
                self.records_lost |= flaw.loses_records();
                self.is_older_copy |= flaw.is_rollback();
            }
            Event::StoreAccepted { reason, by, flaws, anchors } => {
                (self.store_failed, self.records_lost, self.explained) = (None, false, flaws.clone());
                self.anchors.extend(anchors);
                if std::mem::take(&mut self.is_older_copy) {
                    self.rollback_accepted_at = Some(at);
                }
                self.explanations.push((at, by.clone(), reason.clone()));
            }
            Event::ProfileChanged { profile } => self.profile = profile.clone(),
            Event::AccountCreated { account, .. }
            | Event::AccountChanged { account, .. }
            | Event::AccountReset { account, .. } => {
                let ever = self
                    .ever
                    .entry(account.user.clone())
                    .or_insert_with(|| Account { enabled: true, ..account.clone() });
                ever.roles.extend(account.roles.iter().cloned());
                self.accounts.insert(account.user.clone(), account.clone());
                // So that enabling the account again does not bring its old sign-ins back.
                if !account.enabled {
                    self.end_sign_ins(&account.user);
                }
                if matches!(event, Event::AccountReset { .. }) {
                    self.failures.remove(&account.user);
                    self.forget_doubts(&account.user);
                }
            }
            Event::SignInFailed { user } => {
                let count = self.failures.get(user).map_or(0, |(count, _)| *count);
                self.failures.insert(user.clone(), (count + 1, at));
            }
            Event::SignInRecovered { user } => _ = self.failures.remove(user),
        }
    }

    fn end_sign_ins(&mut self, user: &UserId) {
        *self.sign_ins_ended.entry(user.clone()).or_default() += 1;
    }

    /// After repeated failures: the earliest time at which this person may try to sign in again.
    pub fn delayed_until(&self, user: &UserId) -> Option<Instant> {
        let (count, last) = self.failures.get(user)?;
        let doublings = count.checked_sub(FREE_FAILURES)?.min(16);
        Some(*last + TimeDelta::seconds((FIRST_DELAY_SECONDS << doublings).min(LONGEST_DELAY_SECONDS)))
    }

    /// Whether the person's last attempt to sign in failed.
    pub fn has_failures(&self, user: &UserId) -> bool {
        self.failures.contains_key(user)
    }

    /// Why nothing may be released, as the reason that an execution ends with.
    pub fn halt(&self) -> Option<&'static str> {
        self.store_failed.as_ref().map(|_| "STORE_FAILED").or(self.clock_behind.map(|_| "CLOCK_BEHIND"))
    }

    /// Whether journaling the flaw would add to what is known.
    pub fn is_news(&self, flaw: &Flaw) -> bool {
        self.store_failed.is_none()
            || (flaw.loses_records() && !self.records_lost)
            || (flaw.is_rollback() && !self.is_older_copy)
    }

    /// Refuses unless the store has failed verification and the reason is acceptable.
    pub fn may_accept_store(&self, reason: &str) -> Result<(), Refusal> {
        self.store_failed.as_ref().ok_or(Refusal::Invalid(Phrase::new("store.sound")))?;
        require_reason(reason)
    }

    pub fn lets_work(&self, agent: &Agent) -> bool {
        agent.status.works() && !self.disabled_agents.contains_key(&agent.id)
    }

    /// Whoever a check or a change is made for: a person, or Aval itself.
    pub fn principal(&self, user: &UserId) -> Option<&Account> {
        self.accounts.get(user).or_else(|| (user.as_str() == SYSTEM).then(Account::system))
    }

    /// The person's account, if the policies let them do this.
    pub fn permitted(&self, bundle: &Bundle, user: &UserId, action: Action) -> Result<&Account, Refusal> {
        self.accounts.get(user).filter(|account| bundle.allows(account, action)).ok_or(Refusal::NotPermitted)
    }

    pub fn decide(&self, bundle: &Bundle, input: Input, now: Instant) -> Result<Vec<Event>, Refusal> {
        if let Some((by, _)) = input.administers() {
            self.permitted(bundle, by, Action::Administer)?;
        }
        let event = match input {
            Input::Connect { connection, replaces, by, second } => {
                return self.change_connections(
                    bundle,
                    self.connections_with(connection, replaces),
                    (by, second),
                    now,
                );
            }
            Input::Confirm { user, by } => Some(self.confirm(bundle, user, by, now)?),
            Input::Erase { person, by, second } => {
                let seconded = self.seconded_by_approver(bundle, second, &by, now)?;
                return Ok(vec![Event::PersonErased { person, by }, seconded]);
            }
            Input::Disconnect { name, by, second } => {
                let mut connections = self.connections.clone();
                connections
                    .remove(connections.iter().position(|each| each.name == name).ok_or(Refusal::NotFound)?);
                return self.change_connections(bundle, connections, (by, second), now);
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
            Input::DoubtStore { flaw } => self.is_news(&flaw).then_some(Event::StoreFailed { flaw }),
            Input::AcceptStore { reason, by, flaws, anchors } => {
                self.may_accept_store(&reason)?;
                Some(Event::StoreAccepted { reason, by, flaws, anchors })
            }
            Input::Account { change, by, second } => {
                return Ok(self.with_days_restarted(
                    bundle,
                    self.change_account(bundle, change, by, second, now)?,
                    now,
                ));
            }
            Input::Recover { code, next, user, key, recipe } => {
                self.knows_code(code)?;
                let account = Account { key, recipe, ..self.existing(&user)? };
                // The new passphrase would let nobody in, and the code would be spent for nothing.
                if !account.enabled {
                    return Err(Refusal::Invalid(Phrase::new("account.disabled").with("user", user)));
                }
                let events = [
                    Event::AccountReset { account, by: None },
                    Event::RecoveryCodeSet { code: next, by: None },
                ];
                let guarded = self.guards_approvers(bundle);
                let events = events.into_iter().chain(guarded.then_some(Event::PutOnProbation { user }));
                return Ok(self.with_days_restarted(bundle, events.collect(), now));
            }
            Input::MoveBundle { bundle: moved, step, by } => {
                self.may_move(bundle, moved, &step, &by, now)?;
                Some(Event::BundleMoved { bundle: moved, step, by })
            }
            Input::Offer { bundle: offered, .. } if !self.may_offer(offered) => None,
            Input::Offer { bundle, reason, shipped, left_out, evaluation } => {
                let steps =
                    [Move::Propose { reason, shipped: Some(shipped), left_out }, Move::Evaluate(evaluation)];
                return Ok(steps.map(|step| Event::BundleMoved { bundle, step, by: SYSTEM.into() }).into());
            }
            Input::ScheduleBackups { schedule, by } => {
                (schedule != self.backups).then_some(Event::BackupsScheduled { schedule, by })
            }
            Input::ReplaceKey { user, key, recipe } => Some(Event::AccountChanged {
                account: Account { key, recipe, ..self.existing(&user)? },
                by: Some(user),
            }),
            Input::EndSignIns { user, by } => {
                Some(Event::SignInsEnded { user: self.existing(&user)?.user, by })
            }
            Input::Share { listen, by } => Some(Event::Shared { listen, by }),
            Input::SignInTried { user, succeeded: false } => {
                self.existing(&user).ok().map(|_| Event::SignInFailed { user })
            }
            Input::SignInTried { user, succeeded: true } => {
                self.failures.contains_key(&user).then_some(Event::SignInRecovered { user })
            }
        };
        Ok(Vec::from_iter(event))
    }
}
