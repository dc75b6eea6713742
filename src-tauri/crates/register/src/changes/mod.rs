//! What each change does to the records, and when it is refused.

mod crew;
mod entries;
mod gas_tests;
mod isolations;
mod job;
mod life;
mod locks;
mod people;
mod permit;
mod plain;
mod things;

use aval_engine::Query;
use aval_engine::bundle::Description;
use aval_protocol::{AnyChange, RecordChange};

pub use self::crew::replaced;
use self::entries::Passing;
pub use self::isolations::{in_place, shareable};
pub use self::life::steps_from;
pub(crate) use self::life::suspend_all;
use crate::ledger::{Done, Ledger, Verdict, no};
use crate::{alerts, attachments, imports, submissions, supplements};

pub(crate) fn make(ledger: &mut Ledger<'_>, description: &Description, query: &Query) -> Verdict<Done> {
    if let Some((firm, kind)) =
        ledger.enclosed.firm.as_ref().zip(description.kind_of(query.capability.as_str()))
        && kind.is_of_people()
    {
        return submissions::submit(ledger, description, (kind, firm), query, make_own);
    }
    make_own(ledger, description, query)
}

fn make_own(ledger: &mut Ledger<'_>, description: &Description, query: &Query) -> Verdict<Done> {
    let change = match AnyChange::from_query(query).ok_or_else(|| no("nobody"))? {
        AnyChange::Plain(change) => return Ok((plain::make(ledger, description, change)?, None)),
        AnyChange::Fixed(change) => change,
    };
    let id = match change {
        RecordChange::SavePermit { permit, copy_of } => {
            return permit::save(ledger, description, permit, copy_of);
        }
        RecordChange::ConfirmSubmission { id } => {
            return submissions::confirm(ledger, description, &id, make_own);
        }
        RecordChange::DeclineSubmission { id, reason } => submissions::decline(ledger, id, &reason),
        RecordChange::WithdrawAttachment { id, reason } => attachments::withdraw(ledger, id, &reason),
        RecordChange::Supplement { kind, id, permit_id, fields } => {
            supplements::save(ledger, description, (&kind, id), permit_id, fields)
        }
        RecordChange::UndoImport { id } => return imports::undo(ledger, description, id),
        RecordChange::SaveAnalysis { analysis } => permit::save_analysis(ledger, description, analysis),
        RecordChange::ApproveAnalysis { id, permit_id, version } => {
            permit::approve_analysis(ledger, id, &permit_id, version)
        }
        RecordChange::RecordGasTest { test } => gas_tests::record_test(ledger, description, test),
        RecordChange::VoidGasTest { id, reason } => gas_tests::void_test(ledger, id, &reason),
        RecordChange::SaveIsolation { isolation, was } => {
            isolations::save_isolation(ledger, description, isolation, was)
        }
        RecordChange::ReportRemoved { point, reason } => isolations::report_removed(ledger, point, &reason),
        RecordChange::ShareIsolations { permit_id } => isolations::share(ledger, description, permit_id),
        RecordChange::RecordBriefing { permit_id, briefed } => crew::brief(ledger, &permit_id, &briefed),
        RecordChange::RecordEntry { permit_id, employee_id, name, direction, at, found } => {
            let passing = Passing { employee_id, name, direction, at, found: found == Some(true) };
            return entries::pass(ledger, description, &permit_id, passing);
        }
        RecordChange::CountInside { permit_id, inside } => {
            entries::count(ledger, description, &permit_id, &inside)
        }
        RecordChange::RecordLock { permit_id, employee_id, on: true } => {
            locks::hang(ledger, &permit_id, &employee_id)
        }
        RecordChange::RecordLock { permit_id, employee_id, .. } => {
            locks::take_off(ledger, &permit_id, &employee_id)
        }
        RecordChange::RemoveLock { permit_id, employee_id, reason } => {
            locks::remove(ledger, &permit_id, &employee_id, &reason)
        }
        RecordChange::SaveArea { area, was } => people::save_area(ledger, description, area, was),
        RecordChange::SetAlarm { id, alarm, reason } => people::set_alarm(ledger, id, alarm, &reason),
        RecordChange::SaveEmployee { employee, new, was } => {
            return people::save_employee(ledger, description, employee, new, was);
        }
        RecordChange::Acknowledge { id } => alerts::acknowledge(ledger, id),
        RecordChange::Accept { ref id, .. }
        | RecordChange::Suspend { ref id, .. }
        | RecordChange::Replace { ref id, .. }
        | RecordChange::Inspect { ref id, .. }
        | RecordChange::Extend { ref id, .. }
        | RecordChange::HandOver { ref id, .. }
        | RecordChange::HandBack { ref id, .. }
        | RecordChange::Close { ref id }
        | RecordChange::Cancel { ref id, .. }
        | RecordChange::RecordPaper { ref id, .. } => {
            life::step(ledger, description, (id, query.capability.as_str()), &change).map(|()| id.clone())
        }
    };
    Ok((id?, None))
}
