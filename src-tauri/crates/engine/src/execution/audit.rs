//! What an auditor asks of a recorded execution. The rules for votes are written a second time here, on
//! purpose: a fault in `votes.rs` must not be able to vouch for itself.

use std::collections::BTreeSet;

use super::{Execution, World};
use crate::policy::Proposal;
use crate::{Decision, Meaning, Signed};

impl Execution {
    /// Checks, before its event is applied, that a signature is the person's own and binds the open round.
    /// The error is the code of a phrase.
    pub fn vouches_for(
        &self,
        signed: &Signed,
        meaning: Meaning,
        world: World<'_>,
    ) -> Result<(), &'static str> {
        let account = world.tenant.accounts.get(signed.user());
        if !account.is_some_and(|account| signed.is_by(&account.key)) {
            return Err("flaw.signature");
        }
        let due = self.round.as_ref().and_then(|round| {
            Some(self.binding(
                round.number,
                self.check(round.check)?.conclusion.as_ref()?,
                round.resolution.as_ref(),
            ))
        });
        let fits = due == Some(signed.statement.binding) && signed.statement.meaning == meaning;
        fits.then_some(()).ok_or("flaw.binding")
    }

    /// Whether the pinned policy allows the mutation now, on the latest check and the votes that stand.
    pub fn has_its_votes(&self, world: World<'_>) -> bool {
        let allowed = || {
            let (check, round) = (self.checks.last()?, self.round.as_ref()?);
            let conclusion = check.conclusion.as_ref()?;
            let terms = conclusion.terms.as_ref()?;
            let stands = |signed: &Signed| {
                let account =
                    world.tenant.permitted(world.bundle, signed.user(), signed.statement.meaning.into());
                account.is_ok_and(|account| {
                    account.key.id() == signed.statement.key_id
                        && world.bundle.stands_apart(account, &terms.facts)
                })
            };
            let binding = self.binding(round.number, conclusion, round.resolution.as_ref());
            let good = round.votes.iter().filter(|vote| vote.statement.binding == binding && stands(vote));
            let signers = Vec::from_iter(good.map(Signed::user).collect::<BTreeSet<_>>());
            if !terms.unfilled(signers.iter().copied(), world).is_empty() {
                return None;
            }
            let approvals = signers.len();
            let resolved = round.resolution.as_ref().is_some_and(stands);
            let proposal = Proposal {
                capability: world.bundle.plans.get(&self.origin.plan)?.mutation.as_ref()?.capability.as_str(),
                facts: &terms.facts,
                ready: conclusion.decision == Some(Decision::ReadyForRelease),
                validated: conclusion.validated,
                trusted: conclusion.trusted,
                resolved,
                approvals,
                signers,
                endorsed_by: &terms.endorsed_by,
            };
            let person = world.tenant.accounts.get(&check.on_behalf_of)?;
            Some(
                approvals > 0
                    && (resolved || terms.conflict.is_none())
                    && world.bundle.allows_mutation(person, &proposal),
            )
        };
        allowed() == Some(true)
    }
}
