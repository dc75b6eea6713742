//! A bundle's files as they are being read, with every problem found so far.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::de::DeserializeOwned;
use serde_json::Value;

pub(super) const MANIFEST: &str = "bundle.toml";
pub(super) const VOCABULARY: &str = "vocabulary.toml";
pub(super) const CAPABILITIES: &str = "capabilities.toml";
pub(super) const RECORDS: &str = "records.schema.json";
pub(super) const HELPERS: &str = "helpers.toml";
pub(super) const KNOWLEDGE: &str = "knowledge.toml";
pub(super) const SETTINGS: &str = "settings.toml";
pub(super) const SETTINGS_SCHEMA: &str = "settings.schema.json";

/// A bundle's text, by path from its folder.
pub type Files = BTreeMap<String, String>;

/// One thing wrong with a bundle, and where.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    pub file: String,
    pub line: Option<usize>,
    pub message: String,
}

impl Problem {
    pub(crate) fn at(file: &str, text: &str, offset: Option<usize>, message: String) -> Self {
        let line = offset.map(|offset| text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1);
        Self { file: file.to_owned(), line, message }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.message),
            None => write!(f, "{}: {}", self.file, self.message),
        }
    }
}

/// Where in a file a problem lies.
pub(crate) enum Place<'a> {
    Offset(usize),
    /// The first place where this text stands in quotes.
    Quoted(&'a str),
    /// The last of these keys that is found, each being looked for after the one before.
    Keys(&'a [&'a str]),
    Nowhere,
}

pub(crate) struct Loader<'a> {
    pub files: &'a Files,
    pub(super) problems: BTreeSet<Problem>,
    pub(super) slips: BTreeSet<Problem>,
}

impl<'a> Loader<'a> {
    pub(crate) fn report(&mut self, file: &str, place: Place<'_>, message: impl ToString) {
        self.problems.insert(self.placed(file, place, message));
    }

    /// A problem that can only block, so that a bundle which has it can still be read.
    pub(super) fn report_slip(&mut self, file: &str, place: Place<'_>, message: impl ToString) {
        self.slips.insert(self.placed(file, place, message));
    }

    fn placed(&self, file: &str, place: Place<'_>, message: impl ToString) -> Problem {
        let text = self.files.get(file).map_or("", String::as_str);
        let offset = match place {
            Place::Offset(offset) => Some(offset),
            Place::Quoted(needle) => text.find(&format!("\"{needle}\"")),
            Place::Keys(keys) => keys.iter().fold(None, |at, key| {
                let from = at.unwrap_or(0);
                let forms = [format!("\"{key}\":"), format!("\"{key}\""), (*key).to_owned()];
                let ends_there = |(found, form): &(usize, &str)| {
                    let goes_on = text[from + found + form.len()..].starts_with(char::is_alphanumeric);
                    !(goes_on && form.ends_with(char::is_alphanumeric))
                };
                let found = forms.iter().find_map(|form| text[from..].match_indices(form).find(ends_there));
                found.map(|(found, _)| from + found).or(at)
            }),
            Place::Nowhere => None,
        };
        Problem::at(file, text, offset, message.to_string())
    }

    pub(crate) fn text(&mut self, file: &str) -> Option<&'a str> {
        let text = self.files.get(file);
        if text.is_none() {
            self.report(file, Place::Nowhere, "this file is missing");
        }
        text.map(String::as_str)
    }

    pub(super) fn toml<T: DeserializeOwned>(&mut self, file: &str) -> Option<T> {
        let parsed = toml::from_str(self.text(file)?);
        let place =
            |error: &toml::de::Error| error.span().map_or(Place::Nowhere, |span| Place::Offset(span.start));
        parsed.map_err(|error| self.report(file, place(&error), error.message())).ok()
    }

    pub(super) fn json(&mut self, file: &str) -> Option<Value> {
        let problem = |error: serde_json::Error| Problem {
            file: file.to_owned(),
            line: Some(error.line()),
            message: error.to_string(),
        };
        serde_json::from_str(self.text(file)?).map_err(|error| self.problems.insert(problem(error))).ok()
    }

    pub(crate) fn named(&self, folder: &'a str, ending: &'a str) -> Vec<&'a str> {
        self.files
            .keys()
            .map(String::as_str)
            .filter(|file| file.starts_with(folder) && file.ends_with(ending))
            .collect()
    }
}
