//! What an execution adds to the tenant's totals. They inform people, and nothing decides by them.

use std::collections::BTreeMap;

use super::{Execution, Task, TaskStatus};
use crate::bundle::Role;
use crate::{Bundle, Finding};

/// Totals, by dimension, name and measure.
pub type Measures = BTreeMap<(String, String, String), u64>;

impl Execution {
    pub fn measures(&self, bundle: &Bundle) -> Measures {
        let mut all = Measures::new();
        let mut add = |dimension: &str, name: &str, measure: &str, amount: u64| {
            if amount > 0 {
                let total =
                    all.entry((dimension.to_owned(), name.to_owned(), measure.to_owned())).or_default();
                *total = total.saturating_add(amount);
            }
        };
        add("workflow", &self.origin.plan, "costMicros", self.spent.micros);
        for call in &self.calls {
            add("operation", call.query.capability.as_str(), "costMicros", call.charge.micros);
        }
        for check in &self.checks {
            let validators = self.tasks_of(check).filter(|task| task.is(Role::Validator, bundle));
            let derived = |task: &Task, finding: &Finding| {
                bundle.agents[&task.spec.agent]
                    .rule(&finding.rule)
                    .is_some_and(|rule| !rule.require.is_empty())
            };
            let second: Vec<_> = validators
                .flat_map(Task::findings)
                .filter(|(task, finding)| derived(task, finding))
                .map(|(_, finding)| finding)
                .collect();
            let terms = check.conclusion.as_ref().and_then(|conclusion| conclusion.terms.as_ref());
            let claims: Vec<_> =
                terms.iter().flat_map(|terms| &terms.conflict).flat_map(|dispute| &dispute.claims).collect();
            let rejected = self.rejection.is_some() && terms.is_some() && check.number == self.checks.len();
            for task in self.tasks_of(check) {
                add("task", &task.spec.task_type, "costMicros", task.spent.micros);
                let was_disabled = |agent| {
                    let mut own = check.incidents.iter().filter(|it| it.task == task.spec.id);
                    own.any(|it| it.is_of_disabled_agent() && self.agent_of(it) == Some(agent))
                };
                // Each earlier agent of the task is counted as having failed it, unless there was a handoff.
                for earlier in &task.earlier_agents {
                    let handed_off = task
                        .handoffs
                        .iter()
                        .any(|handoff| handoff.from == *earlier || handoff.to == *earlier);
                    let ending = if was_disabled(earlier) { "disabled" } else { "failed" };
                    for measure in ["tasks", ending, "fallbacks"] {
                        add("agent", earlier.as_str(), measure, u64::from(!handed_off));
                    }
                }
                task.handoffs.iter().for_each(|handoff| add("agent", handoff.from.as_str(), "handoffs", 1));
                let (Some(started_at), Some((status, ended_at))) = (task.started_at, task.ended) else {
                    continue;
                };
                let count = |wanted: &dyn Fn(&Finding) -> bool| {
                    // Of a rule that it does not derive, a validator only says that a finding is due.
                    let judged = task
                        .findings()
                        .filter(|(_, it)| !task.is(Role::Validator, bundle) || derived(task, it));
                    judged.filter(|(_, finding)| wanted(finding)).count() as u64
                };
                let sound = |id: &crate::EvidenceId| {
                    self.call(*id)
                        .is_some_and(|call| call.doubt().is_none() && call.distrust(bundle).is_none())
                };
                let differs = |a: &Finding, b: &Finding| {
                    a.rule == b.rule && a.subject == b.subject && a.passes() != b.passes()
                };
                let by_agent = task.taken_over_by.is_none();
                let is_disabled = status == TaskStatus::Failed && was_disabled(&task.spec.agent);
                let is_timed = status != TaskStatus::Cancelled && !is_disabled && by_agent;
                let lacked =
                    task.calls.iter().any(|id| self.call(*id).is_some_and(|call| call.doubt().is_some()));
                for (measure, amount) in [
                    ("tasks", u64::from(status != TaskStatus::Cancelled)),
                    ("succeeded", u64::from(status == TaskStatus::Completed && !task.timed_out && by_agent)),
                    ("failed", u64::from(status == TaskStatus::Failed && !is_disabled)),
                    ("disabled", u64::from(is_disabled)),
                    ("shortOfData", u64::from(lacked && is_timed)),
                    ("timed", u64::from(is_timed)),
                    ("timedOut", u64::from(task.timed_out)),
                    (
                        "latencyMs",
                        u64::from(is_timed) * (ended_at - started_at).num_milliseconds().max(0) as u64,
                    ),
                    ("calls", task.calls.len() as u64),
                    ("llmCalls", task.spent.llm_calls),
                    ("inputTokens", task.spent.input_tokens),
                    ("outputTokens", task.spent.output_tokens),
                    ("costMicros", task.spent.micros),
                    ("fallbacks", u64::from(task.falls_back && task.earlier_agents.is_empty())),
                    ("conflicts", u64::from(claims.iter().any(|claim| claim.task == task.spec.id))),
                    ("findings", count(&|_| by_agent)),
                    (
                        "wellEvidenced",
                        count(&|finding| !finding.evidence.is_empty() && finding.evidence.iter().all(sound)),
                    ),
                    ("disputed", count(&|finding| second.iter().any(|other| differs(finding, other)))),
                    ("badReferences", u64::from(task.failure.as_deref() == Some("CITED_UNREAD_EVIDENCE"))),
                    ("corrected", u64::from(!by_agent || (rejected && count(&|_| true) > 0))),
                ] {
                    add("agent", task.spec.agent.as_str(), measure, amount);
                }
            }
        }
        all
    }
}
