//! What words mean: in a request, and in a record's own text.

use std::collections::BTreeMap;

use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use crate::plain::plain;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Concept {
    pub words: Vec<String>,
    /// More ways for a record's text to name it: patterns for whole words, in lower case with no accents.
    #[serde(default, deserialize_with = "any_of")]
    #[schemars(with = "Vec<String>")]
    signs: Option<Regex>,
    /// Other concepts, and domains.
    #[serde(default)]
    pub broader: Vec<String>,
    /// The domains of the questions in which it makes sense, though it does not point to them.
    #[serde(default)]
    pub within: Vec<String>,
    /// It makes sense in any question, as "please" does.
    #[serde(default)]
    pub anywhere: bool,
    /// The concepts, each with a `kind`, whose ids it gives as values.
    #[serde(default)]
    pub means: Vec<String>,
    /// It counts only in a request that also has this concept, or a value of this kind.
    pub with: Option<String>,
    /// The opposite of `with`.
    pub without: Option<String>,
    /// What its id can be the value of in a request, such as a course.
    pub kind: Option<String>,
    /// A request that has it wants something that no plan does.
    #[serde(default)]
    pub unsupported: bool,
}

impl Concept {
    pub(crate) fn of_kind(kind: &str, words: Vec<String>) -> Self {
        Self { words, kind: Some(kind.to_owned()), ..Self::default() }
    }
}

fn any_of<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Regex>, D::Error> {
    let patterns = Vec::<String>::deserialize(deserializer)?;
    let whole = (!patterns.is_empty()).then(|| Regex::new(&format!(" (?:{}) ", patterns.join("|"))));
    whole.transpose().map_err(serde::de::Error::custom)
}

/// The ids of the concepts of that kind which the text names.
pub(crate) fn named_in<'a>(concepts: &'a BTreeMap<String, Concept>, kind: &str, text: &str) -> Vec<&'a str> {
    let text = plain(&text.replace('.', " "));
    let is_named = |concept: &Concept| {
        concept.words.iter().any(|word| text.contains(&plain(word)))
            || concept.signs.as_ref().is_some_and(|signs| signs.is_match(&text))
    };
    let of_kind = concepts.iter().filter(|(_, concept)| concept.kind.as_deref() == Some(kind));
    of_kind.filter(|(_, concept)| is_named(concept)).map(|(id, _)| id.as_str()).collect()
}
