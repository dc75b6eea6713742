//! A bundle of format 1 did not describe its records. It is given what the Aval of its day had built in.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Bundle, Vocabulary};
use crate::expr::Scope;
use crate::{Language, Messages};

#[derive(Deserialize)]
pub(super) struct BuiltIn {
    pub vocabulary: Vocabulary,
    /// Notes for the schema of the records.
    pub records: Value,
    /// A schema with nothing but the basis of each setting.
    pub settings: Value,
    words: BTreeMap<Language, BTreeMap<String, String>>,
}

impl BuiltIn {
    /// It reads spreadsheets as today's bundle does, since what is imported outlasts it.
    pub(super) fn read() -> Result<Self, String> {
        let old: Self =
            serde_json::from_str(include_str!("format_1.json")).map_err(|error| error.to_string())?;
        let Vocabulary { headers, weak_headers, spellings, .. } =
            Vocabulary::shipped().map_err(|error| error.to_string())?;
        Ok(Self { vocabulary: Vocabulary { headers, weak_headers, spellings, ..old.vocabulary }, ..old })
    }

    pub(super) fn add_words(&self, messages: &mut BTreeMap<Language, Messages>) {
        for (language, own) in messages {
            for (key, word) in self.words.get(language).into_iter().flatten() {
                own.words.entry(key.clone()).or_insert_with(|| word.clone());
            }
        }
    }
}

impl Bundle {
    /// The kinds of work that can bring a gas rule into force. Format 1 had no list of them, only each rule's `applies`.
    pub fn gas_tested_in_format_1(&self) -> Vec<&String> {
        let judges = || self.agents.values().filter(|agent| agent.data.contains_key("currentTests"));
        // Only the work is given, so a condition on anything else is unknown, and ranks between no and yes.
        let applies = |work: &[&String]| {
            let of_agent = judges().flat_map(|agent| {
                let mut scope = Scope::bare(&agent.library);
                scope.set("permit", &json!({ "work": work }));
                scope.set_item("settings", self.settings_item.clone());
                let rules = self.description.gases().filter_map(|(_, gas)| agent.rule(&gas.rule));
                rules.map(move |rule| match rule.applies.as_ref().map_or(Ok(true), |it| scope.eval(it)) {
                    Ok(false) => Applies::No,
                    Err(_) => Applies::Maybe,
                    Ok(true) => Applies::Yes,
                })
            });
            of_agent.max().unwrap_or(Applies::No)
        };
        let whatever_the_work = applies(&[]).min(Applies::Maybe);
        self.description.work().filter(|work| applies(&[work]) > whatever_the_work).collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Applies {
    No,
    Maybe,
    Yes,
}

/// Adds the notes to those records and fields that the schema has.
pub(super) fn annotate(schema: &mut Value, notes: &Value) {
    let Some(own) = schema.as_object_mut() else { return };
    for (key, note) in notes.as_object().into_iter().flatten() {
        if key.starts_with("x-") || !note.is_object() {
            own.insert(key.clone(), note.clone());
        } else if let Some(inner) = own.get_mut(key) {
            annotate(inner, note);
        }
    }
}
