//! Agents that ask outside Aval: a language model, or another agent. Either is one call, which the host makes
//! and records, so replaying needs neither.

use serde::Deserialize;
use serde_json::{Value, json};

use super::Run;
use crate::bundle::{Agent, Model, Plan, Remote, Role};
use crate::expr::Scope;
use crate::{
    Answer, Brief, Bundle, Cause, EvidenceId, Failure, Finding, Hash, Phrase, Reading, Request, ResultStatus,
    Step, TaskResult, Verdict,
};

/// The tokens allowed for a model's chat template. In the rest of a prompt each byte counts as a token, since
/// no token is shorter.
const TEMPLATE_TOKENS: u64 = 100;
const LONGEST_QUESTION_BYTES: u64 = 12 << 10;
const LONGEST_MESSAGE_CHARS: usize = 300;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Report {
    findings: Vec<Reported>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Reported {
    rule: String,
    subject: String,
    verdict: Verdict,
    message: String,
    /// The ids of the context items that the finding cites.
    evidence: Vec<String>,
}

impl Model {
    /// The arguments of the call to the model. They include a hash of the instructions, so that a recorded
    /// reply is never reused for different instructions.
    pub(crate) fn question(&self, agent: &Agent, scope: &Scope<'_>) -> Result<Value, Phrase> {
        let input: Value = scope.eval(&self.input)?;
        let room = self.max_input_tokens.saturating_sub(self.instructions.len() as u64 + TEMPLATE_TOKENS);
        if input.to_string().len() as u64 > room.min(LONGEST_QUESTION_BYTES) {
            return Err(Phrase::new("model.tooLong"));
        }
        Ok(
            json!({ "agent": agent.id, "prompt": Hash::of_json(&json!([self.instructions, self.reply.source])), "input": input }),
        )
    }
}

impl Remote {
    fn settings(&self, bundle: &Bundle) -> Value {
        Value::Object(
            self.settings.iter().map(|name| (name.clone(), bundle.settings[name].clone())).collect(),
        )
    }

    /// All that the remote agent is told.
    pub fn briefing(&self, bundle: &Bundle, agent: &Agent, brief: &Brief) -> Value {
        let item = |(id, reading): (String, &Reading)| {
            let mut item = json!({ "id": id, "capability": reading.capability, "args": reading.args });
            match &reading.answer {
                Answer::Data(data) => item["data"] = data.clone(),
                Answer::NotFound => item["data"] = Value::Null,
                Answer::Failed(failure) => item["failed"] = json!(failure.cause),
            }
            item
        };
        json!({
            "skill": self.skill,
            "subject": brief.subject,
            "input": brief.input,
            "now": brief.now,
            "moment": bundle.plans.get(&brief.plan).and_then(|plan| plan.moment),
            "timeZone": brief.zone,
            "settings": self.settings(bundle),
            "rules": agent.rules.iter().map(|rule| &rule.id).collect::<Vec<_>>(),
            "shared": brief.context,
            "context": self.context(brief).map(item).collect::<Vec<_>>(),
        })
    }

    /// The readings that the remote agent is given. Each id is a hash of the query, since evidence numbers
    /// depend on the order of the calls.
    fn context<'a>(&self, brief: &'a Brief) -> impl Iterator<Item = (String, &'a Reading)> {
        let named = |reading: &'a Reading| {
            (Hash::of_json(&json!([reading.capability, reading.args])).to_string()[..12].to_owned(), reading)
        };
        brief.readings.iter().filter(|reading| reading.capability != self.capability).map(named)
    }
}

impl Run<'_> {
    /// Asks the model, and sets the contract's variable to the reply. The reply can start no call or task.
    pub(super) fn consult(&mut self, model: &Model) {
        let asked = model.question(self.agent, &self.scope).and_then(|args| {
            let found = self.answered(&model.capability, &args);
            self.requests.extend(
                found.is_none().then(|| Request::Call { capability: model.capability.clone(), args }),
            );
            found.ok_or_else(|| Failure::from(Cause::NotRead).doubt(&model.capability, None))
        });
        match asked {
            Ok(reading) => {
                let answer = reading
                    .answer
                    .data()
                    .map_or(reading.answer.clone(), |data| Answer::Data(data["reply"].clone()));
                let origin = crate::expr::Origin { kind: &model.name, named_by: "id" };
                self.scope.set_reading(&model.name, &Reading { answer, ..reading.clone() }, origin);
            }
            Err(doubt) => self.scope.set_doubt(&model.name, doubt),
        }
    }

    /// Asks a remote agent whether each rule holds. Which rules apply, and the result's `data`, are worked
    /// out here from the contract. The engine then checks the result as it does any other.
    pub(super) fn refer(self, remote: &Remote, plan: &Plan, subjects: Result<Vec<String>, Phrase>) -> Step {
        let args =
            json!({ "agent": self.agent.id, "settings": Hash::of_json(&remote.settings(self.bundle)) });
        let Some(reading) = self.answered(&remote.capability, &args) else {
            return Step::Ask(vec![Request::Call { capability: remote.capability.clone(), args }]);
        };
        let Some(data) = reading.answer.data() else { return Step::Fail("NO_ANSWER".to_owned()) };
        let Ok(Report { findings }) = Report::deserialize(&data["reply"]) else {
            return Step::Fail("BROKE_ITS_CONTRACT".to_owned());
        };
        let context: std::collections::BTreeMap<_, _> = remote.context(self.brief).collect();
        let finding = |Reported { rule, subject, verdict, message, evidence }| {
            // No call has the number 0, so the engine catches a citation of something that the agent was not given.
            let cited = evidence.iter().map(|id| context.get(id).map_or(EvidenceId(0), |reading| reading.id));
            // The reply counts as evidence only when it cites a record. The trust check then requires the
            // agent's connection to be official too.
            let evidence = cited.chain((!evidence.is_empty()).then_some(reading.id)).collect();
            let says = Phrase::new("remote.says")
                .with("text", message.chars().take(LONGEST_MESSAGE_CHARS).collect::<String>());
            Finding { rule, subject, verdict, says: vec![says], evidence }
        };
        let told: Vec<_> = findings.into_iter().map(finding).collect();
        let about = subjects.clone().unwrap_or_default();
        let mut validators = validators_for(self.bundle, plan, self.brief);
        let TaskResult { findings: due, data, .. } = self.result(subjects);
        let same = |one: &Finding, other: &Finding| one.rule == other.rule && one.subject == other.subject;
        if !told.iter().all(|told| due.iter().any(|due| same(due, told))) {
            return Step::Fail("BROKE_ITS_CONTRACT".to_owned());
        }
        // A record that could not be read puts the subject in doubt, unless the record is about another subject.
        let unread = |subject: &str| {
            let is_anothers = |reading: &Reading| {
                about.iter().any(|other| other != subject && reading.args["id"] == **other)
            };
            let failed =
                |reading: &&Reading| Some(reading.answer.failure()?.doubt(&reading.capability, None));
            context.values().filter(|reading| !is_anothers(reading)).find_map(failed)
        };
        let worst = |own: Finding| {
            let doubted = |doubt| Finding { verdict: Verdict::Unknown, says: vec![doubt], ..own.clone() };
            let theirs = told.iter().filter(|told| same(told, &own)).max_by_key(|told| told.verdict).cloned();
            let theirs = theirs.unwrap_or_else(|| doubted(Phrase::new("doubt.noFinding")));
            let doubt = unread(&own.subject).map(doubted);
            // `max_by_key` takes the last of equals, so on a tie the remote agent's finding is kept.
            doubt
                .into_iter()
                .chain([own.clone(), theirs])
                .max_by_key(|finding| finding.verdict)
                .unwrap_or(own)
        };
        let findings: Vec<_> =
            due.into_iter().map(worst).map(|it| validators.iter_mut().fold(it, validated)).collect();
        let unsure = findings.iter().any(|finding| finding.verdict == Verdict::Unknown);
        Step::Done(TaskResult {
            status: if unsure { ResultStatus::Uncertain } else { ResultStatus::Success },
            findings,
            data,
        })
    }
}

/// The bundle's validators, on what the remote agent was given, unless the plan has a step for one. Without them a
/// false pass would answer a question, or let work go on.
fn validators_for<'a>(bundle: &'a Bundle, plan: &Plan, brief: &'a Brief) -> Vec<Run<'a>> {
    let validates = |agent: &Agent| agent.is(Role::Validator) && agent.status.works();
    if plan.steps.iter().any(|step| bundle.discover(&step.task).is_ok_and(|(agent, _)| validates(agent))) {
        return Vec::new();
    }
    let ready = |agent| Run::on_what_was_read(bundle, agent, brief, plan.moment);
    bundle.agents.values().filter(|agent| validates(agent)).map(ready).collect()
}

/// A pass stands only if the validator, where it derives that rule, passes too.
fn validated(theirs: Finding, validator: &mut Run<'_>) -> Finding {
    let derived = theirs.passes().then(|| validator.derive(&theirs)).flatten();
    match derived.filter(|derived| !derived.passes()) {
        Some(derived) if derived.verdict == Verdict::Fail => {
            Finding { verdict: Verdict::Fail, says: vec![Phrase::new("remote.contradicted")], ..theirs }
        }
        Some(Finding { verdict, says, .. }) => Finding { verdict, says, ..theirs },
        None => theirs,
    }
}
