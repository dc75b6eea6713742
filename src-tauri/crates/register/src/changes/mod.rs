//! What each change does to the records, and when it is refused.

mod field;
mod life;
mod people;
mod permit;

use aval_protocol::RecordChange;

pub use self::life::steps_from;
pub(crate) use self::life::suspend_all;
pub(crate) use self::people::new_area_id;
use crate::ledger::{Done, Ledger, Verdict};
use crate::{alerts, imports};

pub(crate) fn make(ledger: &mut Ledger<'_>, change: RecordChange) -> Verdict<Done> {
    let id = match change {
        RecordChange::SavePermit { permit } => return permit::save(ledger, permit),
        RecordChange::UndoImport { id } => return imports::undo(ledger, id),
        RecordChange::SaveAnalysis { analysis } => permit::save_analysis(ledger, analysis),
        RecordChange::ApproveAnalysis { id, permit_id, version } => {
            permit::approve_analysis(ledger, id, &permit_id, version)
        }
        RecordChange::RecordGasTest { test } => field::record_test(ledger, test),
        RecordChange::VoidGasTest { id, reason } => field::void_test(ledger, id, &reason),
        RecordChange::SaveIsolation { isolation } => field::save_isolation(ledger, isolation),
        RecordChange::ReportRemoved { point, reason } => field::report_removed(ledger, point, &reason),
        RecordChange::SaveArea { area } => people::save_area(ledger, area),
        RecordChange::SetAlarm { id, alarm, reason } => people::set_alarm(ledger, id, alarm, &reason),
        RecordChange::SaveEmployee { employee, new, was } => {
            people::save_employee(ledger, employee, new, was)
        }
        RecordChange::SaveExam { exam } => people::save_exam(ledger, exam),
        RecordChange::SaveTraining { training } => people::save_training(ledger, training),
        RecordChange::WithdrawExam { id, reason } => {
            people::withdraw(ledger, crate::Kind::Exams, id, &reason)
        }
        RecordChange::WithdrawTraining { id, reason } => {
            people::withdraw(ledger, crate::Kind::Trainings, id, &reason)
        }
        RecordChange::Acknowledge { id } => alerts::acknowledge(ledger, id),
        RecordChange::Accept { ref id, .. }
        | RecordChange::Suspend { ref id, .. }
        | RecordChange::Extend { ref id, .. }
        | RecordChange::HandOver { ref id, .. }
        | RecordChange::HandBack { ref id, .. }
        | RecordChange::Close { ref id }
        | RecordChange::Cancel { ref id, .. }
        | RecordChange::RecordPaper { ref id, .. } => life::step(ledger, id, &change).map(|()| id.clone()),
    };
    Ok((id?, None))
}
