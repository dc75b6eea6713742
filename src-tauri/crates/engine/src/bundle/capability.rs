//! A capability's definition, and the screening of what it returns.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::shape::{Sensitivity, Shape};
use super::{Owner, RecordKind, Schema};
use crate::expr::Origin;
use crate::{Answer, CapabilityId, Cause, Charge, Failure, Fields, Query};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    Get,
    Search,
    Mutation,
    /// Changes something in Aval itself, never in a site's systems.
    Effect,
    /// A question to a language model.
    Model,
    /// A task for an A2A agent.
    Agent,
}

impl Kind {
    /// Whether this calls a model or a remote agent. Only a connection can answer such a call, each attempt
    /// may cost money, and the reply is not a record.
    pub fn is_outside(self) -> bool {
        matches!(self, Self::Model | Self::Agent)
    }
}

/// What Aval itself does for a capability. These are an agent's only ways to memory, knowledge, the
/// screen, events and other plans.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Local {
    Recall,
    Consult,
    Remember,
    Show,
    Publish,
    Start,
}

impl Local {
    pub(super) fn is_effect(self) -> bool {
        !matches!(self, Self::Recall | Self::Consult)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Capability {
    pub kind: Kind,
    pub record: String,
    resource: String,
    pub about: Option<String>,
    named_by: Option<String>,
    /// In the site API, with `{id}` for that argument.
    #[serde(default)]
    pub path: String,
    /// Arguments that only the built-in register understands, and that no other source is sent.
    #[serde(default)]
    pub hints: Vec<String>,
    pub local: Option<Local>,
    #[serde(default)]
    pub cost: Charge,
    pub(crate) args: Option<Schema>,
    #[serde(default)]
    pub max_age_seconds: u32,
    #[serde(skip)]
    pub(super) shape: Arc<Shape>,
}

impl Capability {
    /// What a plain kind of record has, unless capabilities.toml says otherwise. Only the register answers these.
    pub(super) fn of_kind(kind: &RecordKind) -> Vec<(CapabilityId, Self)> {
        let one = |verb, own: Kind, record: &str| {
            let capability = Self {
                kind: own,
                record: record.to_owned(),
                resource: kind.of.map(Owner::resource).unwrap_or_default().to_owned(),
                about: (own == Kind::Search).then(|| kind.owner_field().to_owned()),
                named_by: (own == Kind::Search).then(|| kind.owner_field().to_owned()),
                path: String::new(),
                hints: Vec::new(),
                local: None,
                cost: Charge::default(),
                args: None,
                max_age_seconds: 0,
                shape: Arc::default(),
            };
            (kind.capability(verb).as_str().into(), capability)
        };
        let changes = ["save", "withdraw"].into_iter().chain(kind.confirmed.then_some("confirm"));
        changes
            .map(|verb| one(verb, Kind::Mutation, "Receipt"))
            .chain([one("search", Kind::Search, &kind.label)])
            .collect()
    }

    /// What a delegation must reach for this call.
    pub fn resource(&self, args: &Value) -> String {
        match (&self.about, args["id"].as_str()) {
            (Some(_), Some(id)) => format!("{}:{id}", self.resource),
            _ => self.resource.clone(),
        }
    }

    /// Whether it reads a source's records, and not Aval's own memory or knowledge.
    pub fn reads_records(&self) -> bool {
        matches!(self.kind, Kind::Get | Kind::Search) && self.local.is_none()
    }

    pub fn all_fields(&self) -> Fields {
        self.shape.names().collect()
    }

    pub(crate) fn is_restricted(&self, fields: &Fields) -> bool {
        fields.0.iter().any(|field| self.sensitivity(field) == Sensitivity::Restricted)
    }

    pub fn sensitivity(&self, field: &str) -> Sensitivity {
        self.shape.sensitivity(field).unwrap_or(Sensitivity::Internal)
    }

    pub(crate) fn origin(&self) -> Origin<'_> {
        Origin { kind: &self.record, named_by: self.named_by.as_deref().unwrap_or("id") }
    }

    /// Turns a source's reply into an answer that holds only declared fields that fit their schema.
    pub fn screen(&self, query: &Query, reply: &Value) -> Answer {
        let screened = match (self.kind, reply) {
            (Kind::Search, Value::Array(records)) => {
                records.iter().map(|record| self.record(query, record)).collect()
            }
            (kind, Value::Object(_)) if kind != Kind::Search => self.record(query, reply),
            _ => Err(Failure::because(Cause::Malformed, "not the kind of value that was asked for")),
        };
        screened.map_or_else(Answer::Failed, |data| Answer::Data(query.fields.keep(data)))
    }

    /// Screens evidence that was recorded under another schema. None if any field was unreadable then: its
    /// value was not kept, and this schema might have accepted it.
    pub fn screen_again(&self, data: &Value) -> Option<Value> {
        fn whole(value: &Value) -> bool {
            match value {
                Value::Array(items) => items.iter().all(whole),
                Value::Object(fields) => fields.values().all(whole),
                other => !other.is_null(),
            }
        }
        whole(data).then(|| match data {
            Value::Array(records) => records.iter().map(|record| self.shape.screen(record)).collect(),
            record => self.shape.screen(record),
        })
    }

    fn record(&self, query: &Query, raw: &Value) -> Result<Value, Failure> {
        let record = self.shape.screen(raw);
        let Some(about) = &self.about else { return Ok(record) };
        match &record[about] {
            whose if *whose == query.args["id"] => Ok(record),
            // People write one tag in many ways, and none of them may hide a record.
            Value::String(tag)
                if (about == Owner::Asset.field() || self.resource == Owner::Plant.resource())
                    && query.args["id"].as_str().map(crate::bare_tag) == Some(crate::bare_tag(tag)) =>
            {
                Ok(record)
            }
            // The record does not say whose it is, so every field counts as unreadable.
            Value::Null => Ok(self.shape.screen(&Value::Null)),
            _ => Err(Cause::WrongSubject.into()),
        }
    }
}
