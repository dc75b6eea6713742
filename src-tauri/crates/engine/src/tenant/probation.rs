//! Accounts that wait for an approver to confirm them, and are shown no health data meanwhile. One that only the recovery
//! code vouches for could be anyone's, so it signs nothing either. Only a site with no such approver lets a day's wait do for that.

use super::{Account, Event, Refusal, Tenant};
use crate::{Action, Bundle, Instant, Phrase, UserId};

impl Tenant {
    fn has_confirmer(&self, bundle: &Bundle) -> bool {
        let mut trusted = self.accounts.values().filter(|it| !self.probation.contains_key(&it.user));
        trusted.any(|account| bundle.allows(account, Action::Approve))
    }

    /// Why the account may not sign just now, if that is so.
    pub fn on_probation(&self, bundle: &Bundle, user: &UserId, now: Instant) -> Option<Phrase> {
        let until = *self.probation.get(user)?;
        let why = if self.has_confirmer(bundle) {
            Phrase::new("account.unconfirmed")
        } else {
            Some(Phrase::new("account.probation").with("until", until)).filter(|_| now < until)?
        };
        Some(why.with("user", user))
    }

    pub fn awaits_confirmation(&self, bundle: &Bundle, user: &UserId, now: Instant) -> bool {
        self.unconfirmed.contains(user) || self.on_probation(bundle, user, now).is_some()
    }

    pub fn shows_health_to(&self, bundle: &Bundle, account: &Account, now: Instant) -> bool {
        bundle.allows(account, Action::Read) && !self.awaits_confirmation(bundle, &account.user, now)
    }

    pub(super) fn forget_doubts(&mut self, user: &UserId) {
        self.probation.remove(user);
        self.unconfirmed.remove(user);
    }

    pub fn past_probation(&self, bundle: &Bundle, user: &UserId, now: Instant) -> Result<(), Refusal> {
        self.on_probation(bundle, user, now).map_or(Ok(()), |why| Err(Refusal::Invalid(why)))
    }

    pub(super) fn confirm(
        &self,
        bundle: &Bundle,
        user: UserId,
        by: UserId,
        now: Instant,
    ) -> Result<Event, Refusal> {
        self.existing(&user)?;
        self.permitted(bundle, &by, Action::Approve)?;
        if user == by || (self.unconfirmed.contains(&user) && self.could_be(&by, &user)) {
            return Err(Refusal::SegregationOfDuties);
        }
        self.past_probation(bundle, &by, now)?;
        if !self.probation.contains_key(&user) && !self.unconfirmed.contains(&user) {
            return Err(Refusal::Invalid(Phrase::new("account.confirmed").with("user", user)));
        }
        Ok(Event::AccountConfirmed { user, by })
    }

    /// If these events leave nobody who could confirm, each day starts again. Otherwise one could wait the day out first,
    /// and then disable the others and sign at once.
    pub(super) fn with_days_restarted(
        &self,
        bundle: &Bundle,
        mut events: Vec<Event>,
        now: Instant,
    ) -> Vec<Event> {
        if !self.probation.is_empty() && self.has_confirmer(bundle) {
            let mut after = self.clone();
            events.iter().for_each(|event| after.apply(now, event));
            let waiting = self
                .probation
                .keys()
                .filter(|it| after.probation.contains_key(*it) && !after.has_confirmer(bundle));
            events.extend(waiting.map(|user| Event::PutOnProbation { user: user.clone() }));
        }
        events
    }
}
