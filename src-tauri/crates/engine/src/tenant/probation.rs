//! Accounts that only the recovery code vouches for. Whoever holds the code could be anyone, so such an account signs
//! nothing until another approver confirms it. Only a site with no such approver lets a day's wait do instead.

use super::{Event, Refusal, Tenant};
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
        if user == by {
            return Err(Refusal::SegregationOfDuties);
        }
        self.past_probation(bundle, &by, now)?;
        if !self.probation.contains_key(&user) {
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
