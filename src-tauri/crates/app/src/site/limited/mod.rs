//! What someone who may not read is shown: their own permits, the plant, and for a contractor its own people. Their
//! own reads would be denied, so Aval reads for them, and only what is picked out here reaches them.

mod people;
mod permits;

use aval_engine::{Account, Tie, bare_id};
use aval_protocol::{Area, EmployeeStatus, ErrorCode, Permit};
use aval_register::submissions::is_same_firm;
use aval_register::typed;

use super::Reads;
use super::segregation::spellings;
use crate::access::sees_only_own;
use crate::problem::Outcome;

pub(super) struct Limited<'a> {
    pub reads: &'a Reads<'a>,
    /// Aval's own.
    pub all: Reads<'a>,
    /// Their id on file. Someone who is not on file, or has left, has nothing of their own.
    pub person: Option<String>,
    pub firm: Option<String>,
}

pub(super) fn ties_to_permit(account: &Account, permit: &Permit) -> Vec<Tie> {
    let is_them =
        |id: &Option<String>| id.as_deref().is_some_and(|id| account.employee_tag() == Some(bare_id(id)));
    let is_crew = permit.crew.iter().flatten().any(|member| is_them(&member.employee_id));
    [(Tie::Requester, is_them(&permit.requested_by)), (Tie::Crew, is_crew)]
        .into_iter()
        .filter_map(|(tie, holds)| holds.then_some(tie))
        .collect()
}

impl Reads<'_> {
    pub(super) fn is_limited(&self) -> bool {
        sees_only_own(&self.bundle, &self.account)
    }

    /// None unless they see only their own.
    pub(super) async fn limited(&self) -> Outcome<Option<Limited<'_>>> {
        if !self.is_limited() {
            return Ok(None);
        }
        let all = Reads { is_discreet: true, ..self.site.own_reads(self.language).await? };
        let mut found = None;
        for id in spellings(&self.account) {
            found = found.or(all.brief(&id).await?);
        }
        let found = found.filter(|it| it.status.is_some_and(|status| status != EmployeeStatus::Terminated));
        let (person, firm) = found.map_or((None, None), |it| (Some(it.id), it.employer));
        Ok(Some(Limited { reads: self, all, person, firm }))
    }
}

impl Limited<'_> {
    pub(super) fn require_on_file(&self) -> Outcome<()> {
        self.person.as_ref().map(drop).ok_or(ErrorCode::NotPermitted.into())
    }

    pub(super) fn sees(&self, ties: &[Tie]) -> bool {
        self.person.is_some() && self.reads.bundle.shows_as_own(&self.reads.account, ties)
    }

    /// What they requested for one firm does not follow them to the next.
    pub(super) fn ties_to(&self, permit: &Permit) -> Vec<Tie> {
        let has_moved =
            self.firm.as_ref().zip(permit.firm.as_ref()).is_some_and(|(own, then)| !is_same_firm(own, then));
        let mut ties = ties_to_permit(&self.reads.account, permit);
        ties.retain(|tie| !has_moved || *tie != Tie::Requester);
        ties
    }

    /// Another's is not found, as if there were none.
    pub(super) async fn own_permit(&self, id: &str) -> Outcome<Permit> {
        let permit = typed(&self.all.record("workPermit.get", id).await?);
        if self.sees(&self.ties_to(&permit)) { Ok(permit) } else { Err(ErrorCode::NotFound.into()) }
    }

    pub(super) async fn areas(&self) -> Outcome<Vec<Area>> {
        self.require_on_file()?;
        let mut areas = self.all.all_areas().await?;
        areas.iter_mut().for_each(|area| area.more.retain(|_, value| value.is_boolean()));
        Ok(areas)
    }
}
