//! A message is recorded as a code and arguments, and put into words when it is shown.

use std::collections::BTreeMap;

use chrono::{DateTime, NaiveDate};
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::bundle::{DateOrder, Description, GasLimits, UNREAD};
use crate::language::{Language, Messages, capitalised};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Phrase {
    pub code: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub args: BTreeMap<String, Value>,
}

impl From<&GasLimits> for Phrase {
    fn from(limits: &GasLimits) -> Self {
        let code = match limits {
            GasLimits { min: Some(_), .. } => "limits.between",
            GasLimits { under: Some(_), .. } => "limits.under",
            _ => "limits.atMost",
        };
        Self::new(code).with("min", limits.min).with("max", limits.under.or(limits.max))
    }
}

impl Phrase {
    /// Whether its record only stands for a row that could not be imported.
    pub(crate) fn is_about_marker(&self) -> bool {
        self.args.get("record").and_then(Value::as_str).is_some_and(|id| id.contains(UNREAD))
    }

    pub fn new(code: impl Into<String>) -> Self {
        Self { code: code.into(), args: BTreeMap::new() }
    }

    pub fn with(mut self, name: &str, value: impl Serialize) -> Self {
        self.args.insert(name.to_owned(), json!(value));
        self
    }
}

/// All that is needed to put a phrase into words for one reader.
pub struct Speech<'a> {
    pub language: Language,
    pub zone: Tz,
    /// Of the bundle whose records are spoken of.
    pub description: Option<&'a Description>,
    /// The tables of messages, which are searched in order.
    pub messages: Vec<&'a Messages>,
    /// Names by id, for `{x:name}`.
    pub names: BTreeMap<String, String>,
}

impl Speech<'_> {
    pub fn say(&self, phrase: &Phrase) -> String {
        let Some(template) = self.messages.iter().find_map(|m| m.phrases.get(&phrase.code)) else {
            return phrase.code.clone();
        };
        let mut pieces = template.split('{');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (slot, rest) = piece.split_once('}').unwrap_or((piece, ""));
            let (name, style) = slot.split_once(':').unwrap_or((slot, ""));
            text += &self.value(phrase.args.get(name).unwrap_or(&Value::Null), style);
            text += rest;
        }
        text
    }

    /// The word for a key, or the key itself where the messages have none.
    pub fn word(&self, key: &str) -> String {
        self.messages.iter().find_map(|m| m.words.get(key)).map_or(key, String::as_str).to_owned()
    }

    /// The word as it stands on its own, such as over a field.
    pub fn label(&self, key: &str) -> String {
        capitalised(&self.word(key))
    }

    pub fn value(&self, value: &Value, style: &str) -> String {
        match value {
            Value::Null => "?".to_owned(),
            Value::Bool(truth) => self.word(&truth.to_string()),
            Value::Number(number) => {
                let digits = number.as_f64().unwrap_or_default().to_string();
                match self.language {
                    Language::English => digits,
                    Language::Portuguese => digits.replace('.', ","),
                }
            }
            Value::String(text) => self.text(text, style).unwrap_or_else(|| text.clone()),
            Value::Array(items) => {
                let said: Vec<_> = items.iter().map(|item| self.value(item, style)).collect();
                let are_sentences =
                    items.iter().all(Value::is_object) && said.iter().all(|it| it.ends_with('.'));
                said.join(if are_sentences { " " } else { ", " })
            }
            Value::Object(_) => {
                Phrase::deserialize(value).map_or_else(|_| value.to_string(), |inner| self.say(&inner))
            }
        }
    }

    fn date_order(&self) -> DateOrder {
        self.description.map(|it| it.vocabulary.date_order).unwrap_or_default()
    }

    fn text(&self, text: &str, style: &str) -> Option<String> {
        match style {
            "day" => Some(text.parse::<NaiveDate>().ok()?.format(self.date_order().pattern()).to_string()),
            "time" => {
                let local = DateTime::parse_from_rfc3339(text).ok()?.with_timezone(&self.zone);
                Some(format!("{} {}", local.format(self.date_order().pattern()), local.format("%H:%M")))
            }
            "word" => Some(self.word(text)),
            "name" => self.names.get(text).cloned(),
            _ => None,
        }
    }
}
