//! A reply's JSON Schema, as OpenAI's strict mode wants it.

use serde_json::{Value, json};

/// The keywords that hold a list or a table of schemas.
const HOLD_MANY: [&str; 3] = ["properties", "$defs", "anyOf"];

fn parts(schema: &mut Value) -> Vec<&mut Value> {
    let mut parts = Vec::new();
    for (keyword, held) in schema.as_object_mut().into_iter().flatten() {
        match (HOLD_MANY.contains(&keyword.as_str()), held) {
            (true, Value::Object(table)) => parts.extend(table.values_mut()),
            (true, Value::Array(list)) => parts.extend(list),
            (_, one) => parts.extend((keyword == "items").then_some(one)),
        }
    }
    parts
}

/// Gives each `enum` and `const` its `type`, and returns whether the schema may then be sent as strict: only if
/// each object requires all its properties and allows no others.
pub(super) fn make_strict(schema: &mut Value) -> bool {
    let values = schema["enum"].as_array().into_iter().flatten().chain(schema.get("const"));
    let mut types: Vec<_> = values.map(type_of).collect();
    types.sort_unstable();
    types.dedup();
    if !types.is_empty() && schema.get("type").is_none() {
        schema["type"] = if let [only] = types[..] { json!(only) } else { json!(types) };
    }
    let is_required =
        |name: &String| schema["required"].as_array().is_some_and(|all| all.contains(&json!(name)));
    let is_closed = schema["additionalProperties"] == false
        && schema["properties"].as_object().is_some_and(|all| all.keys().all(is_required));
    let is_object = schema["type"] == "object" || schema.get("properties").is_some();
    let loose = parts(schema).into_iter().map(make_strict).filter(|is_strict| !is_strict).count();
    loose == 0 && (is_closed || !is_object)
}

fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}
