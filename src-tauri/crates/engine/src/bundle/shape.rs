//! A record's schema, taken apart so that a fault spoils one field and not the whole record.

use jsonschema::Validator;
use serde_json::{Value, json};

use crate::Fields;

/// In the schema's order, which is the order in which people are shown the fields.
#[derive(Default)]
pub(super) struct Shape(Vec<(String, Field)>);

struct Field {
    restricted: bool,
    content: Content,
}

enum Content {
    Plain(Validator),
    Records(Shape),
}

/// JSON Schema 2020-12. The library is built without the means to fetch a remote reference.
pub(super) fn compile(schema: &Value) -> Result<Validator, String> {
    jsonschema::draft202012::options()
        .should_validate_formats(true)
        .build(schema)
        .map_err(|error| error.to_string())
}

impl Shape {
    pub(super) fn compile(record: &Value, defs: &Value) -> Result<Self, String> {
        let restricted = |schema: &Value| schema["x-sensitivity"] == "RESTRICTED";
        let field = |(name, schema): (&String, &Value)| {
            let content = if schema["items"]["properties"].is_object() {
                Content::Records(Self::compile(&schema["items"], defs)?)
            } else {
                let validator = compile(&json!({ "allOf": [schema], "$defs": defs }));
                Content::Plain(validator.map_err(|error| format!("`{name}`: {error}"))?)
            };
            Ok((name.clone(), Field { restricted: restricted(record) || restricted(schema), content }))
        };
        let properties = record["properties"].as_object().ok_or("it has no `properties`")?;
        properties.iter().map(field).collect::<Result<_, String>>().map(Self)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &String> {
        self.0.iter().map(|(name, _)| name)
    }

    pub(super) fn has(&self, path: &str) -> bool {
        self.0.iter().any(|(name, field)| match (path.split_once('.'), &field.content) {
            (Some((list, inner)), Content::Records(shape)) => list == name && shape.has(inner),
            _ => path == name,
        })
    }

    pub(super) fn is_restricted(&self, fields: &Fields) -> bool {
        self.0.iter().any(|(name, field)| {
            let inside = |shape: &Self| {
                shape.0.iter().any(|(inner, f)| {
                    (field.restricted || f.restricted) && fields.covers(&format!("{name}.{inner}"))
                })
            };
            match &field.content {
                Content::Plain(_) => field.restricted && fields.covers(name),
                Content::Records(shape) => inside(shape),
            }
        })
    }

    /// Leaves out what is undeclared, null or blank, and puts null for what breaks its schema.
    pub(super) fn screen(&self, raw: &Value) -> Value {
        let field = |(name, field): &(String, Field)| {
            let value = match raw.as_object() {
                Some(record) => field.content.screen(record.get(name).filter(|value| !is_blank(value))?),
                None => Value::Null,
            };
            Some((name.clone(), value))
        };
        Value::Object(self.0.iter().filter_map(field).collect())
    }
}

impl Content {
    fn screen(&self, value: &Value) -> Value {
        match (self, value) {
            (Self::Records(shape), Value::Array(items)) => {
                items.iter().map(|item| shape.screen(item)).collect()
            }
            (Self::Plain(_), Value::Array(items)) if items.iter().any(is_blank) => Value::Null,
            (Self::Plain(validator), _) if validator.is_valid(value) => value.clone(),
            _ => Value::Null,
        }
    }
}

fn is_blank(value: &Value) -> bool {
    value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty())
}
