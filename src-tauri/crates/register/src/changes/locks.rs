//! The lock that each of a crew hangs on the permit's isolations.

use aval_engine::Phrase;
use aval_protocol::PermitStatus::{Cancelled, Closed};

use super::job::on_crew;
use crate::job::{Job, Lock, is_same_person, share_a_point};
use crate::ledger::{Ledger, Verdict, filled, no, require, why};

pub(super) fn hang(ledger: &mut Ledger<'_>, permit: &str, person: &str) -> Verdict<String> {
    let (permit, mut job) = ledger.job(permit)?;
    let is_over = matches!(permit.status, Some(Closed | Cancelled));
    require(!is_over, no("status").with("id", &job.id).with("status", permit.status))?;
    let employee_id = on_crew(&permit, person)?;
    if !job.has_lock_of(&employee_id) {
        let said = why("lock.on").with("person", &employee_id);
        job.locks.push(Lock { name: ledger.name_of(&employee_id), employee_id, since: ledger.now });
        ledger.put_job(&job, &permit, said)?;
    }
    Ok(job.id)
}

pub(super) fn take_off(ledger: &mut Ledger<'_>, permit: &str, person: &str) -> Verdict<String> {
    unlock(ledger, permit, person, why("lock.off"))
}

pub(super) fn remove(ledger: &mut Ledger<'_>, permit: &str, person: &str, reason: &str) -> Verdict<String> {
    let (reason, signers) = (filled(Some(reason), "reason")?, &ledger.enclosed.signers);
    unlock(ledger, permit, person, why("lock.remove").with("reason", reason).with("signers", signers))
}

fn unlock(ledger: &mut Ledger<'_>, permit: &str, person: &str, said: Phrase) -> Verdict<String> {
    let (permit, mut job) = ledger.job(permit)?;
    let place = job.locks.iter().position(|it| is_same_person(&it.employee_id, person));
    let name = ledger.name_of(person).unwrap_or_else(|| person.to_owned());
    let lock = job.locks.remove(place.ok_or_else(|| no("noSuchLock").with("person", &name))?);
    let relies =
        |other: &Job| other.id == job.id || share_a_point(&other.isolation_points, &job.isolation_points);
    let under = Job::occupied(ledger.db)?.into_iter().find(|it| it.has_inside(person) && relies(it));
    require(under.is_none(), no("lockOfOneInside").with("person", name))?;
    ledger.put_job(&job, &permit, said.with("person", lock.employee_id)).map(|()| job.id)
}
