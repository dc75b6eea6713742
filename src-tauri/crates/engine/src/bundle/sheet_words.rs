//! `[sheet]` in `vocabulary.toml`: the words by which a spreadsheet is understood, whichever field they stand in.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

/// Texts by key.
pub type Table = BTreeMap<String, Vec<String>>;

/// Case, accents and punctuation do not matter. In a list, `*` at either end of a phrase stands for anything.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SheetWords {
    /// Words that make no difference to a header, to a value, and to a course's code.
    pub header_fillers: String,
    pub value_fillers: String,
    pub course_fillers: String,
    /// Words that may go with the name of any course, and those that follow its number of hours.
    pub with_any_course: String,
    pub hours: String,
    /// What comes before the number of a course's class.
    pub classes: String,
    /// What may come before a kind of work, in the header of a column of yes and no.
    pub leads: String,
    /// Words such as "and", which show that a point in a list may be several.
    #[serde(default)]
    pub joiners: String,
    /// In headers.
    pub abbreviations: BTreeMap<String, String>,
    /// Each month's names, from January.
    pub months: [String; 12],
    pub yes: Vec<String>,
    pub no: Vec<String>,
    pub nothing: Vec<String>,
    pub ditto: Vec<String>,
    /// What a closing line begins with.
    pub totals: Vec<String>,
    /// These reverse what a column of yes and no means.
    pub negations: Vec<String>,
    /// In a header: the column may hold the real employee number.
    pub numbers: Vec<String>,
    pub sick: Vec<String>,
    pub not_sick: Vec<String>,
    pub not_taken: Vec<String>,
    pub passed: Vec<String>,
    pub not_passed: Vec<String>,
    /// An outcome that counts only if the row's dates bear it out.
    pub expired: Vec<String>,
    /// Of an exam's kind: what names an exam of fitness, what may stand beside that, and the tests that go with one.
    pub clinical: Vec<String>,
    pub with_clinical: String,
    pub tests: Vec<String>,
    /// These stop nobody, though they have a word that could.
    pub harmless: Vec<String>,
    /// In a header: the column stops nobody, though it has dates or a word that could.
    pub idle_headers: Vec<String>,
    /// In a header: a grade or attendance, which may be a fail where no column gives the outcome.
    pub marks: Vec<String>,
    /// By a kind's plural, `own` or `all`: what, within a header or a cell, may stop someone from working.
    pub stop_headers: Table,
    pub stop_values: Table,
    /// The letters by which a payroll marks those who have left.
    pub stop_letters: String,
}
