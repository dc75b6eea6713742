//! Briefing a crew, and replacing one of it.

use aval_engine::bundle::Description;
use aval_protocol::PermitStatus::{Accepted, HandedBack};
use aval_protocol::{Member, Permit};

use super::job::{on_crew, someone_inside};
use crate::job::{Job, is_entered, is_fire_watched, is_same_person, roles_of};
use crate::ledger::{Ledger, Verdict, filled, no, require, why};

fn add_briefed(ledger: &mut Ledger<'_>, permit: &Permit, mut job: Job, briefed: &[String]) -> Verdict<()> {
    let mut people = Vec::new();
    for id in briefed {
        let id = on_crew(permit, id)?;
        if !job.has_briefed(&id) {
            job.briefed.push(id.clone());
            people.push(id);
        }
    }
    let said = why(if people.is_empty() { "briefing.nobody" } else { "briefing.record" });
    ledger.put_job(&job, permit, said.with("people", people))
}

/// The hazards may have changed since any earlier acceptance, so its briefing no longer counts.
pub(super) fn brief_on_accepting(
    ledger: &mut Ledger<'_>,
    description: &Description,
    (permit, mut job): (&Permit, Job),
    briefed: Option<&[String]>,
) -> Verdict<()> {
    let all = Vec::from_iter(permit.crew.iter().flatten().filter_map(|it| it.employee_id.clone()));
    job.briefed.clear();
    job.counted |= permit.started != Some(true) && is_entered(description, permit);
    add_briefed(ledger, permit, job, briefed.unwrap_or(&all))
}

pub(super) fn brief(ledger: &mut Ledger<'_>, permit: &str, briefed: &[String]) -> Verdict<String> {
    let (permit, job) = ledger.job(permit)?;
    let id = job.id.clone();
    require(permit.status == Some(Accepted), no("status").with("id", &id).with("status", permit.status))?;
    require(!briefed.is_empty(), no("blank").with("field", "crew"))?;
    add_briefed(ledger, &permit, job, briefed).map(|()| id)
}

/// The permit as it would be, with one person in all the roles of another.
pub fn replaced(description: &Description, permit: &Permit, leaves: &str, joins: &str) -> Verdict<Permit> {
    let (leaves, joins) = (on_crew(permit, leaves)?, filled(Some(joins), "employeeId")?);
    let joins = on_crew(permit, &joins).unwrap_or(joins);
    require(!is_same_person(&leaves, &joins), no("sameWorker"))?;
    let roles = &description.vocabulary.crew;
    let is = |person: &str, listed: &[String]| roles_of(permit, person).any(|role| listed.contains(role));
    require(
        !is_entered(description, permit) || !is(&leaves, &roles.attendants) || is(&joins, &roles.attendants),
        no("attendantNotListed"),
    )?;
    // Once the work is over, only its fire watch still has a duty.
    let keeps_watch = is_fire_watched(description, permit) && permit.inspected_at.is_none();
    require(
        permit.status != Some(HandedBack) || (keeps_watch && is(&leaves, &roles.fire_watches)),
        no("status").with("id", &permit.id).with("status", permit.status),
    )?;
    let is_leaving = |id: &Option<String>| id.as_ref().is_some_and(|id| is_same_person(id, &leaves));
    let mut crew = Vec::new();
    for member in permit.crew.iter().flatten().cloned() {
        let employee_id =
            if is_leaving(&member.employee_id) { Some(joins.clone()) } else { member.employee_id };
        crew.extend(Some(Member { employee_id, ..member }).filter(|it| !crew.contains(it)));
    }
    let held_by = Some(&permit.held_by).filter(|id| !is_leaving(id)).cloned().flatten();
    Ok(Permit { crew: Some(crew), held_by, ..permit.clone() })
}

/// The lock of whoever leaves stays on, until they take it off.
pub(super) fn replace(
    ledger: &mut Ledger<'_>,
    description: &Description,
    permit: &Permit,
    (leaves, joins): (&str, &str),
) -> Verdict<Permit> {
    let mut job = Job::of(ledger.db, permit.id.as_deref().unwrap_or_default())?;
    let new = replaced(description, permit, leaves, joins)?;
    require(!job.has_inside(leaves), someone_inside(&job))?;
    let is_as_checked = ledger.enclosed.permit["version"] == serde_json::json!(permit.version);
    require(is_as_checked && !ledger.enclosed.signers.is_empty(), no("changed"))?;
    if job.has_briefed(leaves) {
        job.briefed.retain(|id| !is_same_person(id, leaves));
        ledger.put_job(&job, permit, why("briefing.lapsed").with("person", leaves))?;
    }
    Ok(new)
}
