//! A record's schema, taken apart so that a fault spoils one field and not the whole record.

use std::collections::BTreeMap;
use std::sync::Arc;

use jsonschema::Validator;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::schema::compile;

/// A record's fields, in the schema's order, which is the order in which people are shown them.
#[derive(Default)]
pub(super) struct Shape(Vec<(String, Field)>);

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    ts_rs::TS,
    schemars::JsonSchema,
)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Sensitivity {
    Public,
    Internal,
    Confidential,
    Restricted,
}

struct Field {
    sensitivity: Sensitivity,
    content: Content,
}

enum Content {
    Plain(Arc<Validator>),
    Records(Shape),
    Cpf,
}

/// A cache of compiled schemas. Most fields share a few, and compiling them is much of the time that a bundle
/// takes to load.
pub(super) struct Validators<'a> {
    defs: &'a Value,
    compiled: BTreeMap<String, Arc<Validator>>,
}

impl<'a> Validators<'a> {
    pub(super) fn new(defs: &'a Value) -> Self {
        Self { defs, compiled: BTreeMap::new() }
    }

    fn of(&mut self, schema: &Value) -> Result<Arc<Validator>, String> {
        let text = schema.to_string();
        if let Some(known) = self.compiled.get(&text) {
            return Ok(Arc::clone(known));
        }
        let validator = compile(&json!({ "allOf": [schema], "$defs": self.defs }))?;
        Ok(Arc::clone(self.compiled.entry(text).or_insert(Arc::new(validator))))
    }
}

impl Shape {
    pub(super) fn compile(record: &Value, validators: &mut Validators<'_>) -> Result<Self, String> {
        let marked = |schema: &Value| {
            Option::<Sensitivity>::deserialize(&schema["x-sensitivity"]).map_err(|error| error.to_string())
        };
        let field = |(name, schema): (&String, &Value)| {
            let content = if schema["items"]["properties"].is_object() {
                Content::Records(Self::compile(&schema["items"], validators)?)
            } else if schema["format"] == "cpf" {
                Content::Cpf
            } else {
                Content::Plain(validators.of(schema).map_err(|error| format!("`{name}`: {error}"))?)
            };
            Ok((
                name.clone(),
                Field {
                    sensitivity: marked(record)?.max(marked(schema)?).unwrap_or(Sensitivity::Internal),
                    content,
                },
            ))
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

    /// The highest sensitivity among the fields that the path covers.
    pub(super) fn sensitivity(&self, path: &str) -> Option<Sensitivity> {
        let (name, inner) = path.split_once('.').map_or((path, None), |(list, inner)| (list, Some(inner)));
        let (_, field) = self.0.iter().find(|(own, _)| own == name)?;
        let Content::Records(shape) = &field.content else { return Some(field.sensitivity) };
        let covered = shape.0.iter().filter(|(own, _)| inner.is_none_or(|inner| own == inner));
        covered.map(|(_, inside)| inside.sensitivity.max(field.sensitivity)).max()
    }

    /// Leaves out what is undeclared, null or blank, masks a CPF, and puts null for what breaks its schema.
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
            (Self::Cpf, Value::String(cpf)) => crate::cpf::masked(cpf).into(),
            (Self::Plain(_), Value::Array(items)) if items.iter().any(is_blank) => Value::Null,
            (Self::Plain(validator), _) if validator.is_valid(value) => value.clone(),
            _ => Value::Null,
        }
    }
}

fn is_blank(value: &Value) -> bool {
    value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty())
}
