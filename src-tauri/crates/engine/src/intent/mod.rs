//! Understanding a request in Portuguese or English, with no model. Every word is accounted for, or it asks back.

mod days;
mod lexicon;
mod marks;
mod on_file;
mod question;

use std::collections::BTreeSet;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::marks::Mark;
pub use self::on_file::{Entry, OnFile};
pub use self::question::Lookup;
use self::question::{Input, Meaning, Question};
use crate::bundle::{Agent, Plan};
use crate::expr::Scope;
use crate::{Bundle, FoundBy, Phrase, Query};

const MOST_OFFERED: usize = 10;

pub enum Understanding {
    Run {
        plan: String,
        input: Value,
        found_by: FoundBy,
    },
    LookUp {
        lookup: Lookup,
        /// Null where the request gives none.
        input: Value,
        /// The concepts that its words point to.
        concepts: BTreeSet<String>,
    },
    /// A question for the person, with what to remember until they answer.
    AskBack(Phrase, Option<Conversation>),
    /// As `AskBack`, where a model might still tell which plan is meant.
    Lost(Phrase),
}

/// What is understood of a request that had to be asked about. Only an answer to that takes it up.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Conversation {
    question: String,
    meaning: Meaning,
    /// The input that was asked for. With none, the person was asked whether this is what they meant.
    asked: Option<String>,
}

/// What must be read before a request can be understood.
pub struct Mentions {
    /// It has words that may be names.
    pub names: bool,
    /// Ids and numbers that may be permits'.
    pub permits: BTreeSet<String>,
}

/// A request in a person's own words.
pub struct Request<'a> {
    bundle: &'a Bundle,
    text: &'a str,
    on_file: &'a OnFile,
    marks: Vec<Mark>,
    questions: Vec<Question>,
}

impl Bundle {
    /// The plans that the ask box can start.
    pub fn askable(&self) -> impl Iterator<Item = &Plan> {
        self.plans.values().filter(|plan| !plan.slots.is_empty())
    }

    pub fn request<'a>(&'a self, text: &'a str, today: NaiveDate, on_file: &'a OnFile) -> Request<'a> {
        let marks = marks::read(self, text, today, on_file);
        Request { bundle: self, text, on_file, marks, questions: question::all(self, today) }
    }

    /// The agent that asks a model which plan a request means, and the query to send.
    pub fn routing(&self, text: &str, now: crate::Instant, zone: chrono_tz::Tz) -> Option<(&Agent, Query)> {
        let (agent, _) = self.discover("request.route").ok()?;
        let (model, scope) = (
            agent.model.as_ref()?,
            Scope::new(&agent.library, &self.settings_item, "", &json!({ "text": text }), now, zone),
        );
        let args = model.question(agent, &scope).ok()?;
        Some((
            agent,
            Query { capability: model.capability.clone(), args, fields: agent.fields_of(&model.capability) },
        ))
    }

    fn capabilities_of(&self, plan: &Plan) -> BTreeSet<crate::CapabilityId> {
        let agents = plan.steps.iter().filter_map(|step| self.discover(&step.task).ok());
        agents.flat_map(|(agent, _)| agent.capabilities()).collect()
    }
}

impl Request<'_> {
    /// Of a request that was read with nothing on file.
    pub fn mentions(&self) -> Mentions {
        let is_number = |mark: &&Mark| mark.said.bytes().all(|byte| byte.is_ascii_digit());
        let values = self.marks.iter().flat_map(|mark| &mark.senses).flat_map(|sense| &sense.values);
        let ids = values.filter(|(kind, _)| kind == "permit").map(|(_, id)| id);
        let numbers = self.marks.iter().filter(|mark| mark.senses.is_empty()).filter(is_number);
        Mentions {
            names: self
                .marks
                .iter()
                .any(|mark| mark.senses.is_empty() || mark.is_doubtful || is_number(&mark)),
            permits: ids.chain(numbers.map(|mark| &mark.said)).cloned().collect(),
        }
    }

    pub fn understand(&self, earlier: Option<Conversation>) -> Understanding {
        if let Some(answered) = earlier.and_then(|earlier| self.as_an_answer(earlier)) {
            return answered;
        }
        let quoted =
            |marks: Vec<&Mark>| marks.iter().map(|mark| format!("“{}”", mark.said)).collect::<Vec<_>>();
        let examples: Vec<_> =
            self.bundle.askable().map(|plan| Phrase::new(format!("example.{}", plan.id))).collect();
        let with_examples = |code: &str| Phrase::new(code).with("examples", &examples);
        let refused: Vec<_> =
            self.marks.iter().filter(|it| it.senses.iter().any(|own| own.unsupported)).collect();
        if !refused.is_empty() {
            return Understanding::AskBack(
                with_examples("ask.unsupported").with("words", quoted(refused)),
                None,
            );
        }
        let unknown: Vec<_> = self.marks.iter().filter(|mark| mark.senses.is_empty()).collect();
        if !unknown.is_empty() {
            return Understanding::Lost(with_examples("ask.unknown").with("words", quoted(unknown)));
        }

        let mut readings: Vec<_> = self.questions.iter().map(|it| (it, it.meaning(&self.marks))).collect();
        readings.retain(|(_, (meaning, _))| meaning.found_by.is_some());
        let rank = |(question, (meaning, left)): &(&Question, (Meaning, Vec<&Mark>))| {
            let lacking = question.lacking(meaning);
            let missing = lacking.iter().filter(|input| !meaning.values.contains_key(&input.name)).count();
            (left.len(), missing, question.lookup, meaning.found_by)
        };
        let best = readings.iter().map(rank).min();
        readings.retain(|reading| Some(rank(reading)) == best);
        match (readings.pop(), readings.is_empty()) {
            (None, _) => Understanding::Lost(with_examples("ask.which")),
            (Some((_, (_, left))), _) if !left.is_empty() => {
                Understanding::AskBack(with_examples("ask.unplaced").with("words", quoted(left)), None)
            }
            (Some(_), false) => Understanding::AskBack(with_examples("ask.which"), None),
            (Some((question, (meaning, _))), true) => self.conclude(question, meaning, false),
        }
    }

    /// As the plan that a model named, if that accounts for every word that Aval knows. The model cannot be relied on
    /// for the others, so the person is asked whether it is what they meant.
    pub fn as_suggested(&self, plan: &str) -> Option<Understanding> {
        let question = self.questions.iter().find(|it| it.id == plan && it.lookup.is_none())?;
        let (meaning, left) = question.meaning(&self.marks);
        let meaning = Meaning { found_by: Some(FoundBy::Model), ..meaning };
        left.iter().all(|mark| mark.senses.is_empty()).then(|| self.conclude(question, meaning, false))
    }

    /// None unless the request is only an answer to what was asked.
    fn as_an_answer(
        &self,
        Conversation { question, mut meaning, asked }: Conversation,
    ) -> Option<Understanding> {
        let question = self.questions.iter().find(|it| it.id == question)?;
        let Some(asked) = asked else {
            let agrees = !self.marks.is_empty() && self.marks.iter().all(|mark| mark.points_to("yes"));
            return agrees.then(|| self.conclude(question, meaning, true));
        };
        let input = question.inputs.iter().find(|input| input.name == asked)?;
        let (mut answer, left) = question.meaning(&self.marks);
        // Asked for an id, a person may give one that no pattern knows.
        let is_id = input.is_id && !self.text.contains(' ') && self.text.contains(char::is_numeric);
        if is_id && self.marks.iter().any(|mark| mark.senses.is_empty()) {
            answer.values = [(asked.clone(), [self.text.to_owned()].into())].into();
        } else if !left.is_empty() || !self.marks.iter().all(|mark| mark.points_to(&input.kind)) {
            return None;
        }
        let given = answer.values.remove(&asked)?;
        meaning.values.retain(|name, offered| *name != asked || !offered.is_disjoint(&given));
        answer
            .values
            .into_iter()
            .chain([(asked, given)])
            .for_each(|(name, values)| meaning.add(name, values));
        Some(self.conclude(question, meaning, false))
    }

    fn conclude(&self, question: &Question, meaning: Meaning, is_confirmed: bool) -> Understanding {
        let ask = |phrase, asked| {
            let conversation =
                Conversation { question: question.id.clone(), meaning: meaning.clone(), asked };
            Understanding::AskBack(phrase, Some(conversation))
        };
        if let Some(input) = question.lacking(&meaning).first() {
            return ask(self.asking_for(question, input, &meaning), Some(input.name.clone()));
        }
        let value = |input: &Input| {
            let given = meaning.values.get(&input.name).and_then(BTreeSet::first).map(|value| json!(value));
            (input.name.clone(), given.or(input.default.clone()).unwrap_or_default())
        };
        let input = Value::Object(question.inputs.iter().map(value).collect());
        match (question.lookup, meaning.found_by.unwrap_or(FoundBy::Concept)) {
            (Some(lookup), _) => Understanding::LookUp { lookup, input, concepts: meaning.reached },
            (None, FoundBy::Model) if !is_confirmed => ask(
                Phrase::new("ask.meant").with("question", self.bundle.in_words(&question.id, &input)),
                None,
            ),
            (None, found_by) => Understanding::Run { plan: question.id.clone(), input, found_by },
        }
    }

    fn asking_for(&self, question: &Question, input: &Input, meaning: &Meaning) -> Phrase {
        let asking =
            Phrase::new(format!("{}.{}", question.lookup.map_or("slot", |_| "ask.slot"), input.name));
        let given = meaning.values.get(&input.name).filter(|given| given.len() > 1 && !given.contains(""));
        let Some(given) = given else { return asking };
        if given.len() > MOST_OFFERED {
            return Phrase::new("ask.tooMany").with("count", given.len());
        }
        let labels: Vec<_> = given.iter().map(|id| self.on_file.label(id)).collect();
        let style = if input.kind == "day" { "ask.severalDays" } else { "ask.several" };
        if input.kind == "period" { asking } else { Phrase::new(style).with("values", labels) }
    }
}

impl Bundle {
    /// A plan with its input, as a sentence. A value may have one of its own, such as `plan.ID.ended`.
    pub fn in_words(&self, plan: &str, input: &Value) -> Phrase {
        let schemas = self.plans.get(plan).and_then(|it| it.input.source["properties"].as_object());
        let defaults =
            schemas.into_iter().flatten().filter_map(|(name, it)| Some((name, it.get("default")?)));
        let all = defaults.chain(input.as_object().into_iter().flatten());
        let mut own = input
            .as_object()
            .into_iter()
            .flat_map(|it| it.values())
            .filter_map(Value::as_str)
            .map(|value| format!("plan.{plan}.{value}"));
        let code = own.find(|code| self.messages.values().any(|it| it.phrases.contains_key(code)));
        Phrase {
            code: code.unwrap_or(format!("plan.{plan}")),
            args: all.map(|(name, value)| (name.clone(), value.clone())).collect(),
        }
    }
}
