//! A kind of record and its fields, as a bundle describes them. Forms, lists, sheets and paper are drawn from this.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Sensitivity;

/// In the id of a record that stands for a row which could not be imported. Its owner comes before.
pub const UNREAD: &str = ":unread";

/// The field of a confirmed record that says who confirmed it.
pub const CONFIRMED_BY: &str = "confirmedBy";

/// What a record is tied to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Owner {
    Permit,
    Person,
    Asset,
    /// The record is itself one of the plant's things, and its id is that thing's tag.
    Plant,
}

impl Owner {
    /// The field that says whose a record is.
    pub fn field(self) -> &'static str {
        match self {
            Self::Permit => "permitId",
            Self::Person => "employeeId",
            Self::Asset => "assetId",
            Self::Plant => "id",
        }
    }

    /// What a delegation must cover to read its records.
    pub fn resource(self) -> &'static str {
        match self {
            Self::Permit => "permit",
            Self::Person => "employee",
            Self::Asset => "asset",
            Self::Plant => "plant",
        }
    }

    /// Whether it is named by a tag, which people spell in many ways.
    pub fn is_tagged(self) -> bool {
        matches!(self, Self::Asset | Self::Plant)
    }
}

/// In a bundle, each `label`, `title`, `hint` and word is a key of its words. In an answer, it is the text.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RecordKind {
    /// What its capabilities begin with: `gasTest`.
    pub name: String,
    /// What its list is called in a file, a scenario and an import: `gasTests`.
    pub plural: String,
    /// Of one, and of its list.
    pub label: String,
    pub title: String,
    /// Whichever of `new`, `edit`, `save`, `none`, `hint` and `withdrawal` the bundle has its own words for.
    pub words: BTreeMap<String, String>,
    pub of: Option<Owner>,
    /// Aval has no steps of its own for it: `NAME.save` and `NAME.withdraw` change it.
    pub plain: bool,
    /// False if a record is only ever added and withdrawn.
    pub edited: bool,
    /// Whether it goes on the printed permit.
    pub printed: bool,
    /// `NAME.confirm` marks a record as confirmed, and any other change takes that away.
    pub confirmed: bool,
    /// The day or time by which its records are told apart and put in order.
    pub dated: Option<String>,
    pub fields: Vec<Field>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Holds {
    Text,
    LongText,
    Number,
    Integer,
    YesNo,
    Day,
    Instant,
    /// An employee id.
    Person,
    /// Checked by its digits, and masked wherever it is read.
    Cpf,
    /// One of `choices`.
    Choice,
    /// One of `choices`, or the name of any other course.
    Course,
    /// Records with `fields` of their own.
    Records,
    /// One of `choices` for each item of the checklists, by the item's id.
    Answers,
    /// No form can show it.
    Other,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Field {
    pub name: String,
    pub label: String,
    pub hint: Option<String>,
    pub holds: Holds,
    /// It is a list of such values.
    pub list: bool,
    pub required: bool,
    /// Aval sets it, and no form asks for it.
    pub kept: bool,
    /// What it is if it is left out.
    pub default: Option<serde_json::Value>,
    pub unit: Option<String>,
    /// What is possible. For what is safe, see `gas`.
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// A day or time that cannot be in the future.
    pub past: bool,
    /// The field that it cannot come before.
    pub not_before: Option<String>,
    pub choices: Vec<Choice>,
    /// The choices that a form or a sheet asks about, if not all. Any other that a record has is kept.
    pub asked: Vec<String>,
    /// The choices that count against its owner, which a list marks.
    pub adverse: Vec<String>,
    /// A form asks for it only while that other field has, or lists, one of those values, which `|` parts. With
    /// `permit.` or `asset.` before it, the field is that of the record's permit, or of one of the permit's assets.
    pub only_if: Option<(String, String)>,
    /// The plural of the kind whose id it holds: the areas, or one of the plant's.
    pub refers: Option<String>,
    /// What Aval puts there: `now`, `author` or `permit.FIELD`.
    pub stamp: Option<String>,
    /// Where another system keeps the record and leaves this out, the register keeps it.
    pub supplied: bool,
    /// It is asked for when the permit is handed back.
    pub at_hand_back: bool,
    /// False if a copy of the permit must not have it.
    pub copied: bool,
    /// Of a yes or no: the records that say yes have a list and an import of their own, under this plural.
    pub sublist: Option<String>,
    /// Only in an answer.
    pub sublist_title: Option<String>,
    pub gas: Option<GasLimits>,
    pub fields: Vec<Field>,
    pub sensitivity: Sensitivity,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct Choice {
    pub value: String,
    pub label: String,
}

/// A reading is bad below `min`, above `max`, or at `under` and above.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS, JsonSchema)]
#[ts(optional_fields)]
pub struct GasLimits {
    /// The rule that judges it.
    pub rule: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub under: Option<f64>,
    /// What clean air reads, if not zero.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usual: Option<f64>,
}

impl RecordKind {
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    /// The field that says whose a record is.
    pub fn owner_field(&self) -> &'static str {
        self.of.map_or("id", Owner::field)
    }

    /// Those that a person fills in, other than whose the record is.
    pub fn asked(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(|it| !it.kept && it.name != "id" && it.name != self.owner_field())
    }

    /// What Aval stamps, such as the time of an answer, cannot come from a spreadsheet.
    pub fn is_imported(&self) -> bool {
        let is_stamped = self.fields.iter().any(|it| it.stamp.is_some());
        (self.plain && !is_stamped) || self.plural == "employees" || self.plural == "areas"
    }

    /// Anyone may read a permit at the job, so nothing confidential is among these.
    pub fn on_paper(&self) -> Vec<&Field> {
        let whose = self.field(self.owner_field()).filter(|_| self.of != Some(Owner::Permit));
        whose.into_iter().chain(self.asked()).filter(|it| it.sensitivity <= Sensitivity::Internal).collect()
    }

    pub fn answers(&self) -> Option<&Field> {
        self.fields.iter().find(|it| it.holds == Holds::Answers)
    }

    /// Whether a bundle made it up. The site API and the import know exams and certificates.
    pub fn is_made_up(&self) -> bool {
        self.plain && !["exams", "trainings"].contains(&self.plural.as_str())
    }

    /// Whether one of the record's values counts against its owner.
    pub fn is_adverse(&self, record: &serde_json::Value) -> bool {
        self.fields.iter().any(|field| field.adverse.iter().any(|value| record[&field.name] == *value))
    }

    pub fn holds_health(&self) -> bool {
        self.fields.iter().any(Field::holds_health)
    }

    pub fn cpf_field(&self) -> Option<&Field> {
        self.field("cpf").filter(|field| field.holds == Holds::Cpf)
    }

    pub fn is_of_people(&self) -> bool {
        self.of == Some(Owner::Person) || self.plural == "employees"
    }

    pub fn capability(&self, verb: &str) -> String {
        format!("{}.{verb}", self.name)
    }
}

impl Field {
    /// A list with a restricted field counts whole, since the dates of an absence tell nearly as much as its cause.
    pub fn holds_health(&self) -> bool {
        self.sensitivity == Sensitivity::Restricted || self.fields.iter().any(Self::holds_health)
    }

    /// Whether it is asked of that record. A condition on another record cannot be told here, and holds.
    pub fn applies(&self, record: &serde_json::Value) -> bool {
        self.only_if.as_ref().is_none_or(|(name, wanted)| {
            let held = record[name].as_array().map_or(std::slice::from_ref(&record[name]), Vec::as_slice);
            let written = |it: &serde_json::Value| it.as_str().map_or_else(|| it.to_string(), str::to_owned);
            let is_held = |value: &str| held.iter().any(|it| written(it) == value);
            name.contains('.') || wanted.split('|').any(is_held)
        })
    }

    /// What a new record holds there if nothing is given.
    pub fn if_left_out(&self) -> Option<serde_json::Value> {
        self.default.clone().or_else(|| (self.list && self.required).then(|| serde_json::json!([])))
    }
}

impl GasLimits {
    pub fn is_outside(&self, reading: f64) -> bool {
        self.min.is_some_and(|min| reading < min)
            || self.max.is_some_and(|max| reading > max)
            || self.under.is_some_and(|under| reading >= under)
    }
}
