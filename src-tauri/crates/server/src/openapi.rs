//! The OpenAPI document, made from the types that read and write the calls.

use aval_protocol::{Call, Response};
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

pub(crate) fn document(paths: Map<String, Value>) -> String {
    let settings =
        SchemaSettings::draft2020_12().with(|it| it.definitions_path = "/components/schemas".into());
    let mut generator = settings.into_generator();
    generator.subschema_for::<Call>();
    generator.subschema_for::<Response>();
    let document = json!({
        "openapi": "3.1.0",
        "info": {
            "title": "Aval",
            "version": env!("CARGO_PKG_VERSION"),
            "description": "Every operation is a `Call`, whose `request` says what is wanted. Later versions add fields and types.",
        },
        "paths": paths,
        "components": {
            "schemas": generator.take_definitions(true),
            "securitySchemes": { "token": { "type": "http", "scheme": "bearer", "description": "From `signIn`." } },
        },
    });
    document.to_string()
}

pub(crate) fn calling(summary: &str) -> Value {
    let content = |name| json!({ "application/json": { "schema": { "$ref": format!("#/components/schemas/{name}") } } });
    json!({ "post": {
        "summary": summary,
        "security": [{ "token": [] }, {}],
        "requestBody": { "required": true, "content": content("Call") },
        "responses": {
            "200": { "description": "The API's answer, which is of type `error` if it refused.", "content": content("Response") },
            "default": { "description": "An `error`: the call did not reach the API.", "content": content("Response") },
        },
    } })
}

pub(crate) fn getting(summary: &str, media_type: &str) -> Value {
    json!({ "get": { "summary": summary, "responses": { "200": { "description": "OK", "content": { media_type: {} } } } } })
}
