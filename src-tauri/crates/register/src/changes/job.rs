//! What the changes at a job share: its permit, wherever that is kept, and the guards for those inside.

use aval_engine::Phrase;
use aval_engine::bundle::Description;
use aval_protocol::Permit;

use crate::Kind;
use crate::job::{Job, is_entered, is_fire_watched, is_same_person, roles_of, share_a_point};
use crate::ledger::{Ledger, Verdict, filled, keeps, no, require, typed};

impl Ledger<'_> {
    /// The permit is empty if another system keeps it and did not answer.
    pub(super) fn job(&self, permit: &str) -> Verdict<(Permit, Job)> {
        let id = filled(Some(permit), "permitId")?;
        let is_ours = keeps(self.tenant, "workPermit.get");
        let permit = if is_ours { self.get(Kind::Permits, &id)? } else { typed(&self.enclosed.permit) };
        Ok((permit, Job::of(self.db, &id)?))
    }

    pub(super) fn put_job(&mut self, job: &Job, permit: &Permit, why: Phrase) -> Verdict<()> {
        let record = job.to_record(self.db, permit)?;
        if record.body != record.before {
            self.put_all(vec![record], why);
        }
        Ok(())
    }

    pub(super) fn name_of(&self, person: &str) -> Option<String> {
        self.enclosed.names.iter().find(|(id, _)| is_same_person(id, person)).map(|(_, name)| name.clone())
    }
}

/// The id as the permit spells it.
pub(super) fn on_crew(permit: &Permit, person: &str) -> Verdict<String> {
    let mut ids = permit.crew.iter().flatten().flat_map(|member| &member.employee_id);
    Ok(ids.find(|id| is_same_person(id, person)).ok_or_else(|| no("notCrew").with("person", person))?.clone())
}

pub(super) fn someone_inside(job: &Job) -> Phrase {
    no("someoneInside").with("id", &job.id).with("people", job.names_inside())
}

pub(super) fn require_empty(description: &Description, permit: &Permit, job: &Job) -> Verdict<()> {
    require(job.inside.is_empty(), someone_inside(job))?;
    require(!job.needs_a_count(description, permit), no("uncounted"))
}

/// An edit must not take away what protects someone who is inside or has a lock on, nor end a fire watch.
pub(super) fn guard_edit(description: &Description, job: &Job, old: &Permit, new: &Permit) -> Verdict<()> {
    let roles = &description.vocabulary.crew;
    let listed = |permit: &Permit| permit.crew.clone().unwrap_or_default().into_iter();
    let dropped = Vec::from_iter(listed(old).filter(|was| listed(new).all(|is| is != *was)));
    let protects = |member: &aval_protocol::Member| {
        member.employee_id.as_ref().is_some_and(|id| job.has_inside(id))
            || member.role.as_ref().is_some_and(|role| roles.attendants.contains(role))
    };
    let is_moved = old.area_id != new.area_id
        || [(&old.asset_ids, &new.asset_ids), (&old.gas_points, &new.gas_points)]
            .iter()
            .any(|(was, is)| !keeps_all(was, is));
    let keeps_points = keeps_all(&old.isolation_points, &new.isolation_points);
    require(
        job.inside.is_empty() || !(is_moved || !keeps_points || dropped.iter().any(protects)),
        someone_inside(job),
    )?;
    require(job.locks.is_empty() || keeps_points, no("pointsUnderLock"))?;

    let has_watch = |permit: &Permit| {
        let ids = permit.crew.iter().flatten().flat_map(|member| &member.employee_id);
        ids.flat_map(|id| roles_of(permit, id)).any(|role| roles.fire_watches.contains(role))
    };
    let keeps = |has: &dyn Fn(&Permit) -> bool| old.started != Some(true) || !has(old) || has(new);
    require(
        keeps(&|it| is_entered(description, it))
            && keeps(&|it| is_fire_watched(description, it))
            && keeps(&|it| is_fire_watched(description, it) && has_watch(it)),
        no("workDropped"),
    )
}

fn keeps_all(was: &Option<Vec<String>>, is: &Option<Vec<String>>) -> bool {
    let is = is.as_deref().unwrap_or_default();
    was.iter().flatten().all(|tag| share_a_point(std::slice::from_ref(tag), is))
}
