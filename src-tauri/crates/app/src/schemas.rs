//! The JSON Schemas by which editors complete and check scenario and bundle files.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::simulator::scenario_schema;

/// Each file's text by its name, with a configuration that tells Taplo which is for what.
pub fn schemas() -> BTreeMap<String, String> {
    let of_bundle = aval_engine::bundle::file_schemas();
    let rule = |files: &str, schema: &str| {
        format!("[[rule]]\ninclude = [\"**/{files}\"]\nschema = {{ path = \"{schema}\" }}\n")
    };
    let rules: Vec<_> = of_bundle
        .iter()
        .map(|(name, files, _)| rule(files, &format!("schemas/{name}.schema.json")))
        .collect();
    let all = of_bundle
        .into_iter()
        .map(|(name, _, schema)| (name, schema))
        .chain([("scenario", scenario_schema())]);
    let file = |(name, schema): (&str, Value)| {
        (format!("schemas/{name}.schema.json"), format!("{:#}\n", json!(schema)))
    };
    all.map(file).chain([(".taplo.toml".to_owned(), rules.join("\n"))]).collect()
}
