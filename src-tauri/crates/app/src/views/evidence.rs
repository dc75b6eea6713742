//! A capability call and its answer, in words.

use aval_engine::execution::{Call, Caller, Task};
use aval_engine::{Answer, Phrase, Speech};
use aval_protocol::{EvidenceView, Field, FieldChange, FieldView, Holds};
use serde_json::{Value, json};

use super::recorded::{Authorship, is_connected};
use super::{Scene, records};

/// These hold text, yet it is an id or a field's name, which is put into words.
const NAMING: [&str; 4] = ["areaId", "adjacent", "employeeId", "attested"];

/// Whether a person wrote the field freely, so that it is shown exactly as written.
fn is_free_text(speech: &Speech<'_>, name: &str) -> bool {
    let mut all = speech.description.into_iter().flat_map(|it| it.every_field());
    !NAMING.contains(&name)
        && all.any(|field| field.name == name && matches!(field.holds, Holds::Text | Holds::LongText))
}

fn is_cpf(speech: &Speech<'_>, name: &str) -> bool {
    let mut all = speech.description.into_iter().flat_map(|it| it.every_field());
    // The records outlast the bundle that described them.
    name == "cpf" || all.any(|field| field.name == name && field.holds == Holds::Cpf)
}

impl Scene<'_> {
    pub(super) fn evidence(&self, call: &Call, authorships: &[Authorship<'_>]) -> EvidenceView {
        let it = self.it;
        let check = it.checks.iter().find(|check| check.calls.contains(&call.id));
        let reader = it.task_of(call);
        let task_id = reader.map(|task| &task.spec.id).or(check.and_then(|check| check.tasks.first()));
        let parent = |task: &&Task| it.tasks.get(task.spec.parent.as_ref()?);
        let mut on_behalf_of: Vec<_> = std::iter::successors(reader, parent)
            .map(|task| self.speech.word(task.spec.agent.as_str()))
            .collect();
        on_behalf_of.extend(check.or(it.checks.last()).map(|check| self.person(&check.on_behalf_of).name));
        on_behalf_of.reverse();

        let evidence = call.evidence.as_ref();
        let (source, answer) = (evidence.and_then(|e| e.source.as_ref()), evidence.map(|e| &e.answer));
        let data = answer.and_then(Answer::data);
        EvidenceView {
            evidence_id: call.id.to_string(),
            task_id: task_id.map(ToString::to_string),
            capability: call.query.capability.to_string(),
            title: self.title_of(call),
            arguments: call.query.args.clone(),
            source: source
                .map(|it| if is_connected(&it.name) { it.name.clone() } else { self.speech.word(&it.name) }),
            connected: source.is_some_and(|it| is_connected(&it.name)),
            health: !call.health_data(self.world.bundle).is_empty(),
            official: source.is_some_and(|source| source.official),
            started_at: call.started_at,
            ended_at: evidence.map(|evidence| evidence.at),
            problem: answer.and_then(|answer| match answer {
                Answer::Data(_) => None,
                Answer::NotFound => Some(self.speech.word("evidence.notFound")),
                Answer::Failed(failure) => {
                    Some(self.say(Phrase::new("evidence.failed").with("cause", failure.phrase())))
                }
            }),
            distrust: call.distrust(self.world.bundle).map(|why| self.say(why)),
            records: data
                .into_iter()
                .flat_map(records)
                .map(|record| {
                    let authorship = check.and_then(|check| authorships.get(check.number - 1));
                    self.fields(record)
                        .into_iter()
                        .chain(authorship.and_then(|it| self.recorded_by(it, call, record)))
                        .collect()
                })
                .collect(),
            data: json!(data),
            read_by: reader.map(|task| format!("{}@{}", task.spec.agent, task.spec.agent_version)),
            on_behalf_of,
        }
    }

    fn fields(&self, record: &Value) -> Vec<FieldView> {
        let field = |(name, value): (&String, &Value)| FieldView {
            label: self.speech.word(name),
            value: (!value.is_null()).then(|| in_words(&self.speech, name, value)),
        };
        record.as_object().into_iter().flatten().map(field).collect()
    }

    pub(super) fn title_of(&self, call: &Call) -> String {
        let title = match (&call.caller, &call.query.args["id"]) {
            (Caller::ReadBack, _) => "evidence.readBack",
            (_, Value::Null) => "evidence.all",
            _ => "evidence.of",
        };
        self.say(Phrase::new(title).with("what", &call.query.capability).with("id", &call.query.args["id"]))
    }
}

pub(crate) fn in_words(speech: &Speech<'_>, field: &str, value: &Value) -> String {
    let joined = |parts: Vec<String>, between: &str| {
        if parts.is_empty() { speech.word("value.none") } else { parts.join(between) }
    };
    match value {
        Value::Array(items) => {
            let between = if items.iter().any(Value::is_object) { "; " } else { ", " };
            joined(items.iter().map(|item| in_words(speech, field, item)).collect(), between)
        }
        Value::Object(inner) => {
            let part = |(name, value): (&String, &Value)| match value {
                Value::String(_) => in_words(speech, name, value),
                _ => format!("{}: {}", speech.word(name), in_words(speech, name, value)),
            };
            joined(inner.iter().map(part).collect(), ", ")
        }
        Value::String(text) if is_cpf(speech, field) => aval_engine::cpf::masked(text),
        Value::String(text) if is_free_text(speech, field) => text.clone(),
        Value::String(text) => {
            let mut readings =
                ["day", "time", "name", "word"].into_iter().map(|style| speech.value(value, style));
            readings.find(|reading| reading != text).unwrap_or_else(|| text.clone())
        }
        other => speech.value(other, ""),
    }
}

/// With its unit.
pub(crate) fn field_in_words(speech: &Speech<'_>, field: &Field, value: &Value) -> String {
    let unit = field.unit.iter().filter(|_| value.is_number()).map(|unit| format!(" {unit}"));
    [in_words(speech, &field.name, value)].into_iter().chain(unit).collect()
}

/// Each field that differs. `before` is null for a new record, and `after` for one that was withdrawn.
pub(crate) fn field_changes(before: &Value, after: &Value, speech: &Speech<'_>) -> Vec<FieldChange> {
    let dropped = before.as_object().into_iter().flatten().filter(|(name, _)| after.get(name).is_none());
    let names = after.as_object().into_iter().flatten().chain(dropped).map(|(name, _)| name.as_str());
    let words = |name, record: &Value| record.get(name).map(|value| in_words(speech, name, value));
    names
        .filter(|name| !before.is_null() || after[*name] != json!([]))
        .filter(|name| {
            !["id", "permitId", "employeeId", "version"].contains(name) && before.get(name) != after.get(name)
        })
        .map(|name| FieldChange {
            label: speech.word(name),
            before: words(name, before).unwrap_or_default(),
            after: words(name, after).unwrap_or("—".to_owned()),
        })
        .filter(|change| change.before != change.after)
        .collect()
}
