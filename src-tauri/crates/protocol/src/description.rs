//! What the bundle in force says of its records, in the caller's language.

use std::collections::BTreeMap;

use aval_engine::Language;
pub use aval_engine::bundle::{Choice, DateOrder, Field, GasLimits, Holds, Owner, RecordKind, WorkLists};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Description {
    /// Whoever asks in another is answered in the first.
    pub languages: Vec<Language>,
    pub date_order: DateOrder,
    /// The kinds of work are the choices of a permit's `work`, and the gases are the fields of a gas test that have `gas`.
    pub kinds: Vec<RecordKind>,
    pub work: WorkLists,
    /// By kind of work. The answers are the field of a permit's plain kind that holds `answers`.
    pub checklists: BTreeMap<String, Vec<ChecklistItem>>,
    /// Questions that the ask box understands, by plan.
    pub examples: Vec<Choice>,
}

/// A record's fields, as its kind describes them. One that could not be read is null.
pub type Fields = Map<String, Value>;

/// The records of plain kinds, by each kind's plural. Newest first, after any with no date.
pub type Lists = BTreeMap<String, Vec<Fields>>;

/// The first 50 pieces of equipment that have a record and match the search.
#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct Assets {
    pub rows: Vec<AssetFile>,
    pub total: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
pub struct AssetFile {
    pub id: String,
    pub records: Lists,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ChecklistItem {
    pub id: String,
    pub text: String,
    pub may_not_apply: bool,
}

/// Records of one of the plant's kinds, by their tags.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS, JsonSchema)]
pub struct Things {
    pub rows: Vec<Fields>,
    /// How many match.
    pub total: usize,
    /// Of the people and the areas that the rows name, by id.
    pub names: BTreeMap<String, String>,
}
