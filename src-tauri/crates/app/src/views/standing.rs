//! Where an execution stands, in a few words: for its own screen and for the inbox.

use aval_engine::execution::{Ending, Phase};
use aval_engine::{ExecutionState, Phrase, Verdict};
use aval_protocol::{FindingView, Tone};

use super::{Scene, tone_of};

pub(super) struct Standing {
    pub headline: String,
    pub summary: String,
    pub tone: Tone,
}

impl Scene<'_> {
    pub(super) fn standing(&self, findings: &[FindingView]) -> Standing {
        let it = self.it;
        if let Some(why) =
            self.world.tenant.halt().filter(|_| matches!(it.phase, Phase::Review | Phase::Approval))
        {
            let (headline, summary) =
                (self.speech.word("headline.Halted"), self.speech.word(&format!("reason.{why}")));
            return Standing { headline, summary, tone: Tone::Unknown };
        }
        // A model's findings block nothing, so they are not counted among the checks to fix.
        let inferred = self
            .world
            .bundle
            .agents
            .values()
            .filter(|agent| agent.model.is_some())
            .flat_map(|agent| &agent.rules);
        let findings: Vec<_> =
            findings.iter().filter(|finding| inferred.clone().all(|rule| rule.id != finding.rule)).collect();
        let count = |verdict| findings.iter().filter(|finding| finding.verdict == verdict).count();
        let (failed, unknown) = (count(Verdict::Fail), count(Verdict::Unknown));
        let missing = it
            .terms()
            .map_or(0, |terms| it.approvals_needed(terms, self.world))
            .saturating_sub(it.voters().count());
        let answer = it.concluded().and_then(|(_, conclusion)| conclusion.answer.as_ref());
        let (name, tone) = match &it.phase {
            Phase::Checking if it.state() == ExecutionState::WaitingReview => {
                ("WithPerson".to_owned(), Tone::Conflict)
            }
            Phase::Ended(_) if self.is_question() => match answer.map(|answer| answer.verdict) {
                Some(verdict) => (
                    format!("Answered{verdict:?}"),
                    tone_of(if self.asks_opposite() { verdict.opposite() } else { verdict }),
                ),
                None => ("Unanswered".to_owned(), Tone::Unknown),
            },
            Phase::Checking if it.round.is_none() => ("Checking".to_owned(), Tone::Normal),
            Phase::Checking => ("Revalidating".to_owned(), Tone::Normal),
            Phase::Locking => ("Locking".to_owned(), Tone::Normal),
            Phase::Releasing => ("Releasing".to_owned(), Tone::Normal),
            Phase::Review if it.terms().is_none() => ("Incident".to_owned(), Tone::Unknown),
            Phase::Review => ("Review".to_owned(), Tone::Conflict),
            Phase::Approval => ("Approval".to_owned(), Tone::Normal),
            Phase::Ended(Ending { state, .. }) => {
                let tone = match state {
                    ExecutionState::Completed => Tone::Done,
                    ExecutionState::Blocked if failed == 0 => Tone::Unknown,
                    ExecutionState::Cancelled | ExecutionState::Expired => Tone::Normal,
                    _ => Tone::Failed,
                };
                (format!("{state:?}"), tone)
            }
        };
        let tally = [("tally.failed", failed), ("tally.unknown", unknown)]
            .into_iter()
            .filter(|(_, count)| *count > 0);
        let voters: Vec<_> = it.voters().map(|user| self.person(user).name).collect();
        let summary = Phrase::new(format!("summary.{name}"))
            .with("checks", findings.len())
            .with("tally", tally.map(|(code, count)| counted(code, count)).collect::<Vec<_>>())
            .with("needed", counted("signatures.needed", missing))
            .with(
                "conflict",
                it.terms()
                    .and_then(|terms| terms.conflict.as_ref())
                    .map(|conflict| conflict.rules().collect::<Vec<_>>()),
            )
            .with("voters", voters.join(&format!(" {} ", self.speech.word("and"))))
            .with("by", it.rejection.as_ref().map(|signed| self.person(signed.user()).name))
            .with("reason", it.rejection.as_ref().and_then(|signed| signed.statement.reason.as_ref()));
        let disabled = Some(self.disabled_agents()).filter(|all| !all.is_empty() && it.terms().is_none());
        let summary = it
            .ending()
            .and_then(|ending| self.explained(ending))
            .or(answer.map(|answer| answer.says.clone()))
            .or(disabled
                .filter(|_| it.concluded().is_some())
                .map(|all| Phrase::new("summary.Disabled").with("agents", all)))
            .unwrap_or(summary);
        // A plan may have its own headline, for a question whose answer is not yes or no.
        let asked = self.world.bundle.in_words(&it.origin.plan, &it.origin.input).code;
        let own = asked.replacen("plan", &format!("headline.{name}"), 1);
        let headline = Some(self.speech.word(&own))
            .filter(|words| *words != own)
            .unwrap_or_else(|| self.speech.word(&format!("headline.{name}")));
        Standing { headline, summary: self.say(summary), tone }
    }

    /// The sentence for an ending that has a reason.
    pub(super) fn explained(&self, ending: &Ending) -> Option<Phrase> {
        let reason = ending.reason.as_deref()?;
        let reason = if reason == "NOT_FOUND" && self.is_question() { "NO_RECORD" } else { reason };
        let phrase = Phrase { code: format!("reason.{reason}"), args: ending.about.clone() };
        Some(phrase.with("permit", &self.it.origin.subject))
    }
}

fn counted(code: &str, count: usize) -> Phrase {
    Phrase::new(format!("{code}.{}", if count == 1 { "one" } else { "many" })).with("count", count)
}
