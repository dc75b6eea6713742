//! The life of a bundle.
//!
//! | Stage              | On                                      | Goes to                    |
//! |--------------------|-----------------------------------------|----------------------------|
//! | none, or one over  | proposed                                | DRAFT                      |
//! | DRAFT, TESTING     | evaluated, and a case fails             | TESTING                    |
//! | DRAFT, TESTING     | evaluated, and all hold                 | EVALUATING                 |
//! | EVALUATING         | it has each certification that it needs | APPROVED                   |
//! | APPROVED           | put in the shadow of the active one     | CANARY                     |
//! | APPROVED, CANARY   | activated, by someone else              | ACTIVE                     |
//! | ACTIVE             | another is activated, or rolled back to | DEPRECATED                 |
//! | any on its way     | another is activated, or rolled back to | DRAFT: it was judged against the old one |
//! | DEPRECATED         | rolled back to                          | ACTIVE                     |
//! | any but ACTIVE     | retired                                 | RETIRED                    |

use super::{Move, Refusal, Rollout, Rollouts, Stage, Tenant, require_reason};
use crate::{Action, Bundle, Hash, Instant, Phrase, UserId};

impl Tenant {
    pub(super) fn apply_move(&mut self, at: Instant, bundle: Hash, step: &Move, by: &UserId) {
        let Rollouts { all, earlier, last_offered, changes, .. } = &mut self.rollouts;
        if let Move::Propose { reason, shipped, left_out } = step {
            if by.as_str() == super::SYSTEM {
                *last_offered = Some(bundle);
            }
            let hands = self.sponsors.get(by).into_iter().flatten().chain([by]).cloned().collect();
            let shipped = shipped.or(all.get(&bundle).and_then(|earlier| earlier.shipped));
            let draft = Rollout::new(Stage::Draft, at, Some((by.clone(), reason.clone())), shipped);
            all.insert(bundle, Rollout { hands, left_out: left_out.clone(), ..draft });
        }
        if matches!(step, Move::Activate | Move::RollBack { .. }) && all.contains_key(&bundle) {
            for other in all.iter_mut().filter(|(hash, _)| **hash != bundle).map(|(_, other)| other) {
                if other.stage == Stage::Active {
                    (other.stage, other.since) = (Stage::Deprecated, at);
                } else if other.stage < Stage::Active {
                    (other.stage, other.since, other.evaluation) = (Stage::Draft, at, None);
                    other.certifications.clear();
                }
            }
            earlier.retain(|hash| *hash != bundle);
            earlier.extend(matches!(step, Move::Activate).then_some(self.bundle));
            let why = match step {
                Move::RollBack { reason } => Some(reason),
                _ => all[&bundle].proposal.as_ref().map(|(_, reason)| reason),
            };
            changes.push((at, bundle, why.cloned()));
            self.bundle = bundle;
        }
        let Some(rollout) = all.get_mut(&bundle) else { return };
        match step {
            Move::Evaluate(evaluation) => rollout.evaluation = Some(evaluation.clone()),
            Move::Certify { certification } => _ = rollout.certifications.insert(*certification, by.clone()),
            _ => {}
        }
        rollout.since = at;
        rollout.stage = match step {
            Move::Propose { .. } => Stage::Draft,
            Move::Evaluate(evaluation) if !evaluation.passes() => Stage::Testing,
            Move::Evaluate(_) | Move::Certify { .. } if rollout.needs().is_empty() => Stage::Approved,
            Move::Evaluate(_) | Move::Certify { .. } => Stage::Evaluating,
            Move::StartCanary => Stage::Canary,
            Move::Activate | Move::RollBack { .. } => Stage::Active,
            Move::Retire { .. } => Stage::Retired,
        };
    }

    /// False if the bundle is in force, is the one to roll back to, or is well on its way: another node may just have offered it.
    pub(super) fn may_offer(&self, bundle: Hash) -> bool {
        let taken = |rollout: &Rollout| (Stage::Evaluating..=Stage::Active).contains(&rollout.stage);
        !self.rollouts.all.get(&bundle).is_some_and(taken) && self.rollouts.previous() != Some(bundle)
    }

    /// Whether `by` may take this step. `policies` is the bundle in force, so no bundle has a say in its own rollout.
    pub fn may_move(
        &self,
        policies: &Bundle,
        bundle: Hash,
        step: &Move,
        by: &UserId,
        now: Instant,
    ) -> Result<(), Refusal> {
        let rollout = self.rollouts.all.get(&bundle);
        let stage = rollout.map(|rollout| rollout.stage);
        let (action, waiting, vouches) = match step {
            Move::Propose { .. } => (Action::Propose, stage.is_none_or(|stage| stage > Stage::Active), false),
            Move::Evaluate(evaluation) => {
                (Action::Propose, stage <= Some(Stage::Testing) && evaluation.against == self.bundle, false)
            }
            Move::Certify { certification } => {
                let needed = rollout.is_some_and(|rollout| rollout.needs().contains(certification));
                (certification.action(), stage == Some(Stage::Evaluating) && needed, true)
            }
            Move::StartCanary => (Action::Shadow, stage == Some(Stage::Approved), false),
            Move::Activate => {
                (Action::Activate, matches!(stage, Some(Stage::Approved | Stage::Canary)), true)
            }
            Move::RollBack { .. } => (Action::Activate, self.rollouts.previous() == Some(bundle), false),
            // Withdrawing a proposal is harmless. Retiring an earlier bundle rules out a rollback to it, so
            // that takes the right to activate.
            Move::Retire { .. } if stage < Some(Stage::Active) => (Action::Shadow, true, false),
            Move::Retire { .. } => (Action::Activate, stage == Some(Stage::Deprecated), false),
        };
        if rollout.is_none() && !matches!(step, Move::Propose { .. }) {
            return Err(Refusal::NotFound);
        }
        self.permitted(policies, by, action)?;
        if !waiting {
            return Err(Refusal::NotWaiting);
        }
        if vouches && rollout.is_some_and(|rollout| rollout.hands.contains(by)) {
            return Err(Refusal::SegregationOfDuties);
        }
        if vouches || matches!(step, Move::Propose { .. } | Move::RollBack { .. }) {
            self.past_probation(policies, by, now)?;
        }
        let mut given = rollout.into_iter().flat_map(|rollout| &rollout.certifications);
        let lapsed =
            given.find(|(given, by)| self.permitted(policies, by, given.action()).is_err()).map(|(_, by)| by);
        match step {
            // Proposing the previous bundle would make it a draft, and a draft cannot be rolled back to.
            Move::Propose { .. } if self.rollouts.previous() == Some(bundle) => {
                Err(Refusal::Invalid(Phrase::new("bundle.isPrevious")))
            }
            Move::Activate if lapsed.is_some() => {
                Err(Refusal::Invalid(Phrase::new("bundle.lapsed").with("user", lapsed)))
            }
            Move::Propose { reason, .. } | Move::RollBack { reason } | Move::Retire { reason } => {
                require_reason(reason)
            }
            // The evaluation read past executions from the store, which is now in doubt.
            Move::Activate if self.store_failed.is_some() => {
                Err(Refusal::Invalid(Phrase::new("no.STORE_FAILED")))
            }
            _ => Ok(()),
        }
    }
}
