//! What is outstanding. It is worked out from the state alone, so it is the same after a crash.

use super::{Execution, TaskStatus};
use crate::{EvidenceId, Instant, TaskId};

#[derive(Debug, Default, PartialEq)]
pub struct Pending {
    /// Tasks whose agent has everything that it asked for.
    pub steps: Vec<TaskId>,
    pub calls: Vec<EvidenceId>,
    /// The numbers of the questions whose receiver has reported, and can now respond.
    pub questions: Vec<usize>,
    /// When a `Tick` is next due.
    pub wake_at: Option<Instant>,
}

impl Execution {
    pub fn pending(&self) -> Pending {
        let live = || self.live.iter().filter_map(|id| self.tasks.get(id));
        let deadlines = live().filter(|task| !task.timed_out).filter_map(|task| task.deadline);
        let backoffs = live().filter(|task| task.started_at.is_none()).filter_map(|task| task.not_before);
        let expiry = self.round.as_ref().filter(|_| self.can_be_stopped()).map(|round| round.until);
        Pending {
            steps: live()
                .filter(|task| task.status() == TaskStatus::Running)
                .map(|task| task.spec.id.clone())
                .collect(),
            calls: self.unanswered.iter().copied().collect(),
            questions: self
                .open_questions()
                .filter(|(_, letter)| self.tasks[&letter.message.envelope.receiver].result.is_some())
                .map(|(number, _)| number)
                .collect(),
            wake_at: deadlines
                .chain(self.open_questions().map(|(_, letter)| letter.message.envelope.expires_at))
                .chain(backoffs)
                .chain(expiry)
                .min(),
        }
    }
}
