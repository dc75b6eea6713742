//! A JSON Schema (2020-12) written in a bundle.

use jsonschema::Validator;
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

pub struct Schema {
    pub source: Value,
    /// None for the default schema, which accepts only an empty object.
    validator: Option<Validator>,
}

/// The library is built without the means to fetch a remote reference, so one is an error here.
pub(super) fn compile(schema: &Value) -> Result<Validator, String> {
    jsonschema::draft202012::options()
        .should_validate_formats(true)
        .build(schema)
        .map_err(|error| error.to_string())
}

impl Schema {
    /// The error says where the value is wrong, and never what it holds.
    pub fn check(&self, value: &Value) -> Result<(), String> {
        match &self.validator {
            // Keywords such as `required` say nothing of a string, which would let free text through.
            _ if !value.is_object() => Err("it must be an object".to_owned()),
            None if value.as_object().is_some_and(|fields| fields.is_empty()) => Ok(()),
            None => Err("it must be empty".to_owned()),
            Some(validator) => {
                validator.validate(value).map_err(|error| format!("it breaks {}", error.schema_path()))
            }
        }
    }
}

impl Default for Schema {
    fn default() -> Self {
        Self { source: json!({ "type": "object", "additionalProperties": false }), validator: None }
    }
}

impl<'de> Deserialize<'de> for Schema {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let source = Value::deserialize(deserializer)?;
        Ok(Self { validator: Some(compile(&source).map_err(serde::de::Error::custom)?), source })
    }
}
