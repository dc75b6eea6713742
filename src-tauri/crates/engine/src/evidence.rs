//! A question to a capability, and the record of its answer.

use std::collections::BTreeSet;

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{CapabilityId, Charge, Instant, Phrase};

/// Field names, with a dot for those inside a list of records: `absences.from`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Fields(pub BTreeSet<String>);

impl Fields {
    pub fn covers(&self, field: &str) -> bool {
        self.0.contains(field) || field.split_once('.').is_some_and(|(list, _)| self.0.contains(list))
    }

    pub fn covers_all(&self, other: &Self) -> bool {
        other.0.iter().all(|field| self.covers(field))
    }

    /// A record or a list of records with nothing but these fields and their ids.
    pub fn cut(&self, data: &Value) -> Value {
        self.keep(data.clone())
    }

    /// As `cut`, but takes the data and so saves a copy.
    pub(crate) fn keep(&self, mut data: Value) -> Value {
        self.keep_under(&mut String::new(), &mut data);
        data
    }

    fn keep_under(&self, path: &mut String, data: &mut Value) {
        match data {
            Value::Array(items) => items.iter_mut().for_each(|item| self.keep_under(path, item)),
            Value::Object(record) => {
                let prefix = path.len();
                record.retain(|name, value| {
                    path.truncate(prefix);
                    path.push_str(name);
                    if path == "id" || self.0.contains(path) {
                        return true;
                    }
                    path.push('.');
                    let wanted = self.0.iter().any(|field| field.starts_with(path.as_str()));
                    if wanted {
                        self.keep_under(path, value);
                    }
                    wanted
                });
                path.truncate(prefix);
            }
            _ => {}
        }
    }
}

impl<T: Into<String>> FromIterator<T> for Fields {
    fn from_iter<I: IntoIterator<Item = T>>(fields: I) -> Self {
        Self(fields.into_iter().map(Into::into).collect())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Query {
    pub capability: CapabilityId,
    pub args: Value,
    pub fields: Fields,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub name: String,
    pub official: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Answer {
    /// A record or a list of them. A field that was missing is left out; one that was unreadable is null.
    Data(Value),
    NotFound,
    Failed(Failure),
}

impl Default for Answer {
    fn default() -> Self {
        Self::Failed(Cause::NotRead.into())
    }
}

impl Answer {
    pub fn data(&self) -> Option<&Value> {
        match self {
            Self::Data(data) => Some(data),
            _ => None,
        }
    }

    /// Whether two sources have the same records, ids aside, and no field that both state differs.
    pub fn agrees_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Data(ours), Self::Data(theirs)) => alike(ours, theirs),
            _ => self == other,
        }
    }

    pub fn failure(&self) -> Option<&Failure> {
        match self {
            Self::Failed(failure) => Some(failure),
            _ => None,
        }
    }
}

fn alike(ours: &Value, theirs: &Value) -> bool {
    match (ours, theirs) {
        (Value::Array(ours), Value::Array(theirs)) => {
            let mut unmatched: Vec<_> = theirs.iter().collect();
            let mut pair = |item| {
                unmatched
                    .iter()
                    .position(|other| alike(item, other))
                    .map(|index| unmatched.swap_remove(index))
            };
            ours.len() == theirs.len() && ours.iter().all(|item| pair(item).is_some())
        }
        (Value::Object(ours), Value::Object(theirs)) => ours
            .iter()
            .all(|(name, value)| name == "id" || theirs.get(name).is_none_or(|other| alike(value, other))),
        (Value::Number(ours), Value::Number(theirs)) => ours.as_f64() == theirs.as_f64(),
        _ => ours == theirs,
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub cause: Cause,
    /// Aval's own words, or the short title of the source's error. Never the rest of the source's text, which
    /// could hold anything.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// Why the register turned a person's change down.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub why: Option<Phrase>,
}

impl Failure {
    pub fn because(cause: Cause, detail: impl Into<String>) -> Self {
        Self { cause, detail: Some(detail.into()), why: None }
    }

    pub fn refused(why: Phrase) -> Self {
        Self { cause: Cause::Refused, detail: None, why: Some(why) }
    }

    /// Why a rule that needed this answer cannot be judged.
    pub fn doubt(&self, capability: &CapabilityId, source: Option<&str>) -> Phrase {
        let code = if source.is_some() { "doubt.source" } else { "doubt.unasked" };
        Phrase::new(code).with("capability", capability).with("source", source).with("cause", self.phrase())
    }

    pub fn phrase(&self) -> Phrase {
        let cause = Phrase::new(format!("cause.{:?}", self.cause));
        match &self.detail {
            Some(detail) => Phrase::new("cause.detailed").with("cause", cause).with("detail", detail),
            None => cause,
        }
    }
}

impl From<Cause> for Failure {
    fn from(cause: Cause) -> Self {
        Self { cause, detail: None, why: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Cause {
    Unavailable,
    Timeout,
    /// The source asked to be left alone for longer than a call can wait.
    Busy,
    /// The source took a mutation, to carry it out later.
    Deferred,
    /// The source has failed repeatedly, so it was not asked.
    CircuitOpen,
    /// The process stopped while the call was under way.
    Interrupted,
    Malformed,
    /// The reply is about something other than what was asked for.
    WrongSubject,
    /// The source understood the request and turned it down.
    Refused,
    /// The gateway did not allow the call.
    Denied,
    /// The register saw that something the mutation rests on had changed, and did nothing.
    Stale,
    /// An agent was to be given evidence that nobody had read.
    NotRead,
    /// Only a connection could answer the call, and there is none.
    NotConnected,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Evidence {
    /// None if the call never reached a source.
    pub source: Option<Source>,
    pub at: Instant,
    /// A token from the source that differs whenever its answer would.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub revision: Option<String>,
    /// When the source says that its answer was true, if that was not just now.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub as_of: Option<Instant>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub second_opinion: Option<SecondOpinion>,
    /// What the call really cost, if its source says. This replaces the amount that was reserved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub used: Option<Charge>,
    #[serde(rename = "sealed", deserialize_with = "crate::flaw::or_withheld")]
    pub answer: Answer,
}

/// What the source that cross-checks a capability made of the same question.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum SecondOpinion {
    Agrees { source: String },
    Contradicts { source: String },
    Missing { source: String, failure: Failure },
}

impl Evidence {
    /// The age of an answer that gives one too great to count, or one that cannot be read. It is RFC 9111's figure.
    pub const ENDLESS_AGE: TimeDelta = TimeDelta::seconds(1 << 31);

    pub fn unanswered(failure: impl Into<Failure>, at: Instant) -> Self {
        Self {
            source: None,
            at,
            revision: None,
            as_of: None,
            second_opinion: None,
            used: None,
            answer: Answer::Failed(failure.into()),
        }
    }
}
