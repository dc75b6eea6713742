//! What `vocabulary.toml` says: a bundle's languages, its words for things, and how its rules are presented.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{SheetWords, Table};
use crate::Language;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Vocabulary {
    /// Each has a file in `messages`. Whoever asks in another is answered in the first.
    pub languages: Vec<Language>,
    pub date_order: DateOrder,
    #[serde(default)]
    pub work: WorkLists,
    #[serde(default)]
    pub crew: CrewRoles,
    /// With a number after it, one of these names a course, though no rule may know it.
    #[serde(default)]
    pub course_prefixes: Vec<String>,
    #[serde(default, rename = "course")]
    pub courses: Vec<Course>,
    /// Of the People screen.
    #[serde(default, rename = "column")]
    pub columns: Vec<Column>,
    /// By form: the messages, the rules, and the beginnings of rules' ids that it mends.
    #[serde(default)]
    pub mend: Table,
    /// The messages that only wait for the day of the work.
    #[serde(default)]
    pub due: Vec<String>,
    /// The rules whose findings the board shows as clashes.
    #[serde(default)]
    pub clash_rules: Vec<String>,
    /// The rules whose alerts the figures count as lateness.
    #[serde(default)]
    pub late_rules: Vec<String>,
    /// The fields of a risk analysis that the job page shows for an emergency, and those that hold phones.
    #[serde(default)]
    pub emergency_fields: Vec<String>,
    #[serde(default)]
    pub phone_fields: Vec<String>,
    pub paper: Paper,
    /// By a kind's plural or `all`, and then by field: the headers that mean it in a spreadsheet.
    #[serde(default)]
    pub headers: BTreeMap<String, Table>,
    /// As `headers`, for those that count only if no column has a better one.
    #[serde(default)]
    pub weak_headers: BTreeMap<String, Table>,
    /// By value: the ways in which a spreadsheet writes it, beside its code and its labels.
    #[serde(default)]
    pub spellings: Table,
    #[serde(default = "shipped_sheet_words")]
    pub sheet: SheetWords,
}

impl Vocabulary {
    pub(super) fn shipped() -> Result<Self, toml::de::Error> {
        toml::from_str(include_str!("../../../../bundle/vocabulary.toml"))
    }
}

/// With no words at all, a column that says who was dismissed would be dropped unseen.
fn shipped_sheet_words() -> SheetWords {
    Vocabulary::shipped().map(|shipped| shipped.sheet).unwrap_or_default()
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum DateOrder {
    #[default]
    DayFirst,
    MonthFirst,
}

impl DateOrder {
    pub fn pattern(self) -> &'static str {
        match self {
            Self::DayFirst => "%d/%m/%Y",
            Self::MonthFirst => "%m/%d/%Y",
        }
    }
}

/// Lists of kinds of work. The forms follow them, and a rule reads one with `workThatIs`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct WorkLists {
    pub gas_tested: Vec<String>,
    pub isolated: Vec<String>,
    /// It needs an isolation point, or an analysis that says why there is none.
    pub isolated_or_explained: Vec<String>,
    /// Such a permit never takes over work that was left unfinished.
    pub returns_to_service: Vec<String>,
    /// It must name the asset that it is done on.
    pub names_asset: Vec<String>,
    /// It is done inside a space, so who goes in and out is recorded.
    pub entered: Vec<String>,
    /// It closes only after a fire watch.
    pub fire_watched: Vec<String>,
    /// By kind of work: the other kinds whose rules and checklists it has too.
    pub includes: BTreeMap<String, Vec<String>>,
}

/// Lists of a crew's roles. Whoever has a role that is on none of them is a worker.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct CrewRoles {
    pub supervisors: Vec<String>,
    pub attendants: Vec<String>,
    pub fire_watches: Vec<String>,
}

impl CrewRoles {
    pub fn is_a_workers(&self, role: &String) -> bool {
        ![&self.supervisors, &self.attendants, &self.fire_watches].iter().any(|roles| roles.contains(role))
    }
}

impl WorkLists {
    pub fn is_entered(&self, work: &[String]) -> bool {
        self.with_included(work).iter().any(|kind| self.entered.contains(kind))
    }

    pub fn is_fire_watched(&self, work: &[String]) -> bool {
        self.with_included(work).iter().any(|kind| self.fire_watched.contains(kind))
    }

    /// Each once.
    pub fn with_included(&self, work: &[String]) -> Vec<String> {
        let mut all = Vec::new();
        for kind in work.iter().chain(work.iter().filter_map(|it| self.includes.get(it)).flatten()) {
            all.extend(Some(kind.clone()).filter(|it| !all.contains(it)));
        }
        all
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Course {
    pub id: String,
    /// The rule that a certificate of it mends.
    pub rule: Option<String>,
    /// A name means this course if it has every word of its id or of one of these, and no other word than `with`.
    #[serde(default)]
    pub written: Vec<String>,
    #[serde(default)]
    pub with: String,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Column {
    /// A key of the words.
    pub heading: String,
    /// Of the plan `person.standing`. The first says where the column is mended.
    pub rules: Vec<String>,
}

/// Every text here is a key of the words.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Paper {
    /// What the rules do not cover, and any other small print.
    pub not_covered: Vec<String>,
    /// Who signs in ink at the job.
    #[serde(default)]
    pub signers: Vec<String>,
    /// What is ticked on a blank form, where no rule is run.
    #[serde(default)]
    pub checks: Vec<String>,
    /// The ids of the rules that are left off.
    #[serde(default)]
    pub unprinted: Vec<String>,
    /// The title of a permit for work that is `entered`.
    #[serde(default)]
    pub entry_title: Option<String>,
    /// Such a permit is printed once for each of these.
    #[serde(default)]
    pub entry_copies: Vec<String>,
}
