//! What is said of someone's health where nobody has opened the finding: no more than that they are not cleared.

use aval_engine::execution::Task;
use aval_engine::{Finding, Phrase, Verdict};
use aval_protocol::{ExecutionView, FindingView};

use super::Scene;

/// A source that did not answer tells nothing of anyone, and the person who can mend it needs to know.
pub(super) fn silence(finding: &Finding) -> Option<Phrase> {
    finding.says.iter().find(|said| said.code == "doubt.source" && finding.verdict != Verdict::Fail).cloned()
}

pub(super) fn not_cleared(finding: &Finding) -> Phrase {
    let code = if finding.verdict == Verdict::Fail { "person.notCleared" } else { "person.unjudged" };
    silence(finding).unwrap_or_else(|| Phrase::new(code))
}

impl Scene<'_> {
    pub(super) fn is_about_health(&self, task: &Task, finding: &Finding) -> bool {
        self.it.is_about_health(task, finding, self.world.bundle)
    }

    /// As `findings`, one for one.
    pub(super) fn listed_findings(&self) -> Vec<FindingView> {
        let listed = |mut view: FindingView| {
            if view.health {
                view.withhold(&view.closed.clone().unwrap_or_default());
                view.title = self.speech.word(FindingView::WITHHELD);
            }
            view
        };
        self.findings().into_iter().map(listed).collect()
    }

    /// For a list that goes by rule. That a record is in order, or that there is none, is still said.
    pub(crate) fn findings_for_a_list(&self) -> Vec<Finding> {
        let listed = |(task, finding): (&Task, &Finding)| {
            let is_open = finding.passes()
                || finding.says.iter().all(|said| said.code.ends_with(".none"))
                || !self.is_about_health(task, finding);
            Finding {
                says: if is_open { finding.says.clone() } else { vec![not_cleared(finding)] },
                ..finding.clone()
            }
        };
        self.found().map(listed).collect()
    }

    /// The view without anything that may reveal health, for printing. It keeps what an audit pack would, and
    /// the sentence on how the execution ended.
    pub(crate) fn without_health(&self, mut view: ExecutionView) -> ExecutionView {
        let bundle = self.world.bundle;
        let harmless = |id: &str| {
            self.it
                .tasks
                .get(id)
                .is_some_and(|task| task.spec.parent.is_some() && !self.it.may_reveal_health(task, bundle))
        };
        view.findings.retain(|finding| harmless(&finding.task_id));
        for (shown, _) in
            view.evidence.iter_mut().zip(&self.it.calls).filter(|(_, call)| call.may_reveal_health(bundle))
        {
            shown.withhold(&self.speech.word("paper.withheld"));
        }
        if view.answer.take().is_some() {
            (view.headline, view.summary) =
                (self.speech.word("outcome.Answered"), self.speech.word("paper.withheld"));
            view.history.pop();
        }
        view
    }
}
