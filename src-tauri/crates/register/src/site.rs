//! A whole site as one JSON document: the form that scenarios and the demo use.

use std::collections::{BTreeMap, BTreeSet};

use aval_engine::bundle::Description;
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::Kind;

#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SiteFile {
    pub tenant: String,
    #[schemars(with = "String")]
    pub time_zone: Tz,
    pub users: BTreeMap<String, SiteUser>,
    /// Each kind of record, by id, as written: they stand for a remote system's, faults and all.
    #[serde(flatten)]
    pub(crate) records: Map<String, Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SiteUser {
    pub name: String,
    pub roles: BTreeSet<String>,
    pub employee_id: Option<String>,
}

impl SiteFile {
    /// Parses a site. The error says where in the document the fault is.
    pub fn read(document: Value) -> Result<Self, String> {
        serde_path_to_error::deserialize(document).map_err(|error| error.to_string())
    }

    /// Refuses a kind that the bundle lacks, since a misspelt one would hold records that nothing reads.
    pub fn known_to(self, description: &Description) -> Result<Self, String> {
        let kinds: Vec<_> = Kind::all(description).chain([Kind::Jobs]).map(Kind::name).collect();
        match self.records.iter().find(|(key, value)| !kinds.contains(&key.as_str()) || !value.is_object()) {
            Some((key, _)) => Err(format!(
                "{key}: expected records by id, under one of {}. Another kind needs a bundle that has it",
                kinds.join(", ")
            )),
            None => Ok(self),
        }
    }

    /// An answer under `*` stands for every item of the permit's checklists that has none, so that a scenario still
    /// holds when a site adds an item. An empty answer is a blank.
    pub(crate) fn spelt_out(&self, description: &Description, kind: Kind<'_>, mut record: Value) -> Value {
        let Kind::Plain(kind) = kind else { return record };
        let permit =
            self.records.get("permits").zip(record["permitId"].as_str()).map(|(all, id)| &all[id]["work"]);
        if let Some(answers) = kind.answers().and_then(|it| record.get_mut(&it.name)?.as_object_mut()) {
            let (usual, work) =
                (answers.shift_remove("*"), permit.map(crate::typed::<Vec<String>>).unwrap_or_default());
            for (item, usual) in description.items_for(&work).into_iter().zip(usual.iter().cycle()) {
                answers.entry(&item.id).or_insert_with(|| usual.clone());
            }
            answers.retain(|_, answer| answer != "");
        }
        record
    }

    pub(crate) fn select(
        &self,
        kind: Kind<'_>,
        wanted: impl Fn(&str, &Value) -> bool,
    ) -> impl Iterator<Item = (&String, Value)> {
        self.records.get(kind.name()).and_then(Value::as_object).into_iter().flatten().filter_map(
            move |(id, record)| {
                // One of the plant's things is filed under its id, which a scenario gives only as its key.
                let is_tagged = kind.owner() == Some(aval_engine::bundle::Owner::Plant);
                let with_id = || {
                    let mut record = record.clone();
                    record.as_object_mut().map(|fields| fields.insert("id".to_owned(), id.as_str().into()));
                    record
                };
                if is_tagged {
                    Some(with_id()).filter(|it| wanted(id, it))
                } else {
                    wanted(id, record).then(with_id)
                }
                .map(|it| (id, it))
            },
        )
    }
}
