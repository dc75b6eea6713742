//! The request and its answer, and what the agents said to each other and to people on the way.

use std::collections::{BTreeMap, BTreeSet};

use aval_engine::bundle::Local;
use aval_engine::execution::{Handoff, Letter, Task};
use aval_engine::{MessageKind, MessageState, Phrase, TaskId, TaskStatus, Verdict};
use aval_protocol::{
    AnswerRow, AnswerView, BudgetView, ConsensusView, MessageStep, MessageView, Notice, RequestView, RowsOf,
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Scene, tone_of};

impl Scene<'_> {
    pub(super) fn is_question(&self) -> bool {
        self.world.bundle.plans.get(&self.it.origin.plan).is_some_and(|plan| plan.mutation.is_none())
    }

    pub(super) fn request(&self) -> RequestView {
        let origin = &self.it.origin;
        RequestView {
            plan: origin.plan.clone(),
            understood: self.say(self.world.bundle.in_words(&origin.plan, &origin.input)),
            question: self.is_question(),
            text: origin.asked.as_ref().map(|asked| asked.text.clone()),
            found_by: origin.asked.as_ref().map(|asked| asked.found_by),
            started_from: origin.started_from.as_ref().map(ToString::to_string),
        }
    }

    /// Whether a yes is what needs attention, as it is to "has it expired?".
    pub(super) fn asks_opposite(&self) -> bool {
        let origin = &self.it.origin;
        self.world.bundle.plans.get(&origin.plan).is_some_and(|plan| plan.asks_opposite(&origin.input))
    }

    /// The answer about one person, with the day that it holds until if the bundle has a sentence for that. The day is not
    /// journaled in the answer, which people who may see no health data can read.
    pub(super) fn answer_until(&self) -> Option<String> {
        let says = &self.it.concluded()?.1.answer.as_ref()?.says;
        let said = self.found().filter(|(_, it)| it.passes()).flat_map(|(_, it)| &it.says);
        let until = said.filter_map(|it| it.args.get("until")?.as_str()).min()?;
        let dated = Phrase { code: format!("{}.until", says.code), ..says.clone() }.with("until", until);
        Some(self.speech.say(&dated)).filter(|sentence| *sentence != dated.code)
    }

    /// An answer about more than one person is a list.
    pub(crate) fn answer(&self) -> Option<AnswerView> {
        let reply = self.it.concluded()?.1.answer.as_ref()?;
        let is_opened = reply.about.iter().all(|(subject, _)| *subject == self.it.origin.subject);
        let mut findings = if is_opened { self.findings() } else { self.listed_findings() };
        let mut said = BTreeSet::new();
        findings.retain(|it| !it.message.is_empty() && said.insert((it.subject.clone(), it.message.clone())));
        let (mut by_subject, is_opposite) = (BTreeMap::<_, Vec<_>>::new(), self.asks_opposite());
        findings.iter().for_each(|finding| by_subject.entry(&finding.subject).or_default().push(finding));
        let row = |(subject, verdict): &(String, Verdict)| {
            let found = if is_opposite { verdict.opposite() } else { *verdict };
            let passes = found == Verdict::Pass;
            let own = by_subject.get(subject).into_iter().flatten().filter(|it| it.passes() == passes);
            let said: Vec<_> = own.map(|finding| finding.message.as_str()).collect();
            AnswerRow {
                subject: subject.clone(),
                name: self.speech.names.get(subject).cloned(),
                verdict: *verdict,
                tone: tone_of(found),
                message: said.join(if passes { "; " } else { " " }),
            }
        };
        let mut rows: Vec<_> = reply.about.iter().map(row).collect();
        rows.sort_by_key(|row| row.verdict);
        Some(AnswerView { verdict: reply.verdict, of: RowsOf::People, rows })
    }

    /// The notices that the latest check made through these kinds of local capability.
    pub(super) fn notices(&self, sorts: &[Local]) -> Vec<Notice> {
        let calls = self.it.checks.last().into_iter().flat_map(|check| self.it.calls_of(check));
        let notices = calls.filter_map(|call| {
            self.world
                .bundle
                .capabilities
                .get(&call.query.capability)?
                .local
                .filter(|local| sorts.contains(local))?;
            call.evidence.as_ref()?.answer.data()?;
            Some(Notice {
                agent_name: self.agent_name(&self.it.task_of(call)?.spec.id),
                message: self.say(Phrase::deserialize(&call.query.args["says"]).ok()?),
                evidence_id: call.id.to_string(),
            })
        });
        notices.collect()
    }

    pub(super) fn budget(&self) -> BudgetView {
        let (spent, most) = (
            self.it.spent,
            self.world.bundle.plans.get(&self.it.origin.plan).map(|plan| plan.budget).unwrap_or_default(),
        );
        BudgetView {
            cost_micros: spent.micros,
            max_cost_micros: most.micros,
            llm_calls: spent.llm_calls,
            max_llm_calls: most.llm_calls,
            input_tokens: spent.input_tokens,
            output_tokens: spent.output_tokens,
        }
    }

    pub(super) fn consensus(&self) -> Vec<ConsensusView> {
        let all = self.it.concluded().into_iter().flat_map(|(_, conclusion)| &conclusion.consensus);
        all.map(|each| {
            let phrase =
                Phrase::new(if each.value.is_null() { "consensus.none" } else { "consensus.reached" });
            let phrase = phrase
                .with("id", &each.id)
                .with("value", &each.value)
                .with("weight", each.weight)
                .with("total", each.total);
            ConsensusView { id: each.id.clone(), message: self.say(phrase) }
        })
        .collect()
    }

    pub(super) fn handoffs(&self, task: &Task) -> Vec<String> {
        let told = |Handoff { from, to, reason, refused, .. }: &Handoff| {
            let phrase = Phrase::new(if refused.is_some() { "handoff.refused" } else { "handoff.made" });
            phrase.with("from", from).with("to", to).with("reason", reason).with("why", refused)
        };
        let takeover = task.taken_over_by.as_ref().map(|by| {
            Phrase::new("history.takenOver").with("by", self.person(by).name).with("agent", &task.spec.agent)
        });
        task.handoffs.iter().map(told).chain(takeover).map(|phrase| self.say(phrase)).collect()
    }

    pub(super) fn messages(&self) -> Vec<MessageView> {
        let tasks = self.it.checks.iter().flat_map(|check| self.it.tasks_of(check));
        let mut messages: Vec<_> =
            tasks.flat_map(|task| self.start_and_end(task)).chain(self.letters()).collect();
        messages.sort_by_key(|message| {
            (message.trail.first().map(|step| step.at), message.kind != MessageKind::Request)
        });
        messages
    }

    pub(crate) fn letters(&self) -> impl Iterator<Item = MessageView> {
        let id = |number: usize| format!("M-{number}");
        self.it.letters.iter().zip(1..).map(move |(Letter { from, message, trail, dead, .. }, number)| {
            MessageView {
                message_id: id(number),
                kind: message.envelope.kind,
                topic: message.envelope.topic.clone(),
                from: self.agent_name(from),
                to: self.speech.word(message.envelope.audience.as_str()),
                task_id: from.to_string(),
                correlation_id: message.envelope.correlation.clone(),
                causation_id: message.envelope.causation.map(id),
                trail: trail.iter().map(|(state, at)| MessageStep { state: *state, at: *at }).collect(),
                problem: dead.as_ref().map(|why| self.say(Phrase::new(format!("dead.{why}")))),
                envelope: json!(message.envelope),
                body: message.body.clone(),
            }
        })
    }

    fn start_and_end(&self, task: &Task) -> Vec<MessageView> {
        let (id, Some(parent)) = (&task.spec.id, &task.spec.parent) else { return Vec::new() };
        let message =
            |kind, (from, to): (&TaskId, &TaskId), trail: &[(MessageState, Option<_>)]| MessageView {
                message_id: format!("{id}#{kind:?}"),
                kind,
                topic: task.spec.task_type.clone(),
                from: self.agent_name(from),
                to: self.agent_name(to),
                task_id: from.to_string(),
                correlation_id: id.to_string(),
                causation_id: (kind != MessageKind::Request)
                    .then(|| format!("{id}#{:?}", MessageKind::Request)),
                trail: trail
                    .iter()
                    .filter_map(|(state, at)| Some(MessageStep { state: *state, at: (*at)? }))
                    .collect(),
                problem: None,
                envelope: Value::Null,
                body: Value::Null,
            };
        let answered = task.ended.filter(|(status, _)| *status != TaskStatus::Cancelled).map(|(_, at)| at);
        let asked = [
            (MessageState::Sent, Some(task.created_at)),
            (MessageState::Delivered, task.started_at),
            (MessageState::Answered, answered),
        ];
        let end = task.ended.map(|(status, at)| {
            let trail = [(MessageState::Sent, Some(at)), (MessageState::Delivered, Some(at))];
            match status {
                TaskStatus::Completed => message(MessageKind::Result, (id, parent), &trail),
                TaskStatus::Cancelled => message(MessageKind::Cancel, (parent, id), &trail),
                _ => message(MessageKind::Error, (id, parent), &trail),
            }
        });
        [message(MessageKind::Request, (parent, id), &asked)].into_iter().chain(end).collect()
    }

    fn agent_name(&self, task: &TaskId) -> String {
        self.it.tasks.get(task).map(|task| self.speech.word(task.spec.agent.as_str())).unwrap_or_default()
    }
}
