//! Reads each kind of record out of `records.schema.json` and its `x-` notes.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::loader::RECORDS;
use super::{Choice, Field, GasLimits, Holds, Loader, Owner, Place, RecordKind, Sensitivity, Vocabulary};
use crate::Messages;

/// The kinds that Aval has steps of its own for: each one's schema, name, plural and owner.
const FIXED: [(&str, &str, &str, Option<Owner>); 6] = [
    ("Permit", "workPermit", "permits", None),
    ("Employee", "employee", "employees", None),
    ("Area", "area", "areas", None),
    ("RiskAnalysis", "riskAnalysis", "riskAnalyses", Some(Owner::Permit)),
    ("GasTest", "gasTest", "gasTests", Some(Owner::Permit)),
    ("Isolation", "isolation", "isolations", Some(Owner::Permit)),
];
const FIELD_NOTES: [&str; 16] = [
    "x-sensitivity",
    "x-unit",
    "x-long",
    "x-refers",
    "x-past",
    "x-notBefore",
    "x-asked",
    "x-adverse",
    "x-onlyIf",
    "x-gas",
    "x-answers",
    "x-stamp",
    "x-supplied",
    "x-handBack",
    "x-copied",
    "x-sublist",
];
const OWN_WORDS: [&str; 6] = ["new", "edit", "save", "none", "hint", "withdrawal"];

/// `x-record`, which makes a schema a plain kind.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Declared {
    name: String,
    plural: String,
    of: Owner,
    dated: Option<String>,
    edited: Option<bool>,
    printed: Option<bool>,
    #[serde(default)]
    confirmed: bool,
}

/// `x-gas`. Each limit is the path of a setting.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Limited {
    rule: String,
    min: Option<String>,
    max: Option<String>,
    under: Option<String>,
    usual: Option<f64>,
}

impl RecordKind {
    /// Whether Aval has steps of its own for the kind of that name.
    pub fn is_fixed(name: &str) -> bool {
        FIXED.iter().any(|(_, own, ..)| *own == name)
    }
}

pub(super) struct Describing<'a, 'f> {
    pub loader: &'a mut Loader<'f>,
    pub defs: &'a Value,
    pub settings: &'a Value,
    pub vocabulary: &'a Vocabulary,
    /// Of the bundle's first language.
    pub messages: &'a Messages,
}

impl Describing<'_, '_> {
    pub(super) fn kinds(&mut self) -> Vec<RecordKind> {
        let mut kinds = FIXED.map(|(record, name, plural, of)| self.kind(record, name, plural, of)).to_vec();
        for (record, schema) in self.defs.as_object().into_iter().flatten() {
            self.only_notes(&[record], schema, &[&FIELD_NOTES[..], &["x-record"]].concat());
            let Some(declared) = self.note::<Declared>(&[record], schema, "x-record") else { continue };
            let Declared { name, plural, of, dated, edited, printed, confirmed } = declared;
            let (edited, printed) = (edited != Some(false), printed != Some(false));
            let kind = self.kind(record, &name, &plural, Some(of));
            kinds.push(RecordKind { plain: true, dated, edited, printed, confirmed, ..kind });
        }
        kinds
    }

    fn report(&mut self, path: &[&str], message: impl std::fmt::Display) {
        self.loader.report(RECORDS, Place::Keys(path), format!("`{}` {message}", path.join(".")));
    }

    /// A misspelt note would otherwise do nothing, and say nothing.
    fn only_notes(&mut self, path: &[&str], schema: &Value, known: &[&str]) {
        let notes = schema.as_object().into_iter().flatten().map(|(key, _)| key.as_str());
        for unknown in notes.filter(|key| key.starts_with("x-") && !known.contains(key)) {
            self.report(path, format!("has `{unknown}`, which is none of {}", known.join(", ")));
        }
    }

    fn note<T: for<'de> Deserialize<'de>>(&mut self, path: &[&str], schema: &Value, name: &str) -> Option<T> {
        let read = Option::<T>::deserialize(&schema[name]);
        read.map_err(|error| self.report(path, format!("has a faulty `{name}`: {error}"))).ok()?
    }

    /// The key, if the bundle has a word for it.
    fn known(&self, key: String) -> Option<String> {
        Some(key).filter(|key| self.messages.words.contains_key(key))
    }

    fn kind(&mut self, record: &str, name: &str, plural: &str, of: Option<Owner>) -> RecordKind {
        let word = |which: &&str| Some(((*which).to_owned(), self.known(format!("{name}.form.{which}"))?));
        let words: BTreeMap<_, _> = OWN_WORDS.iter().filter_map(word).collect();
        let defs = self.defs;
        RecordKind {
            name: name.to_owned(),
            plural: plural.to_owned(),
            label: record.to_owned(),
            title: self.known(format!("{name}.form.title")).unwrap_or(format!("{name}.search")),
            words,
            of,
            plain: false,
            edited: true,
            printed: false,
            confirmed: false,
            dated: None,
            fields: self.fields(&[record], &defs[record], Sensitivity::Public),
        }
    }

    fn fields(&mut self, path: &[&str], record: &Value, around: Sensitivity) -> Vec<Field> {
        let around = self.note(path, record, "x-sensitivity").unwrap_or(around).max(around);
        let is_required =
            |name: &str| record["required"].as_array().is_some_and(|all| all.contains(&name.into()));
        for name in record["required"].as_array().into_iter().flatten().flat_map(Value::as_str) {
            if record["properties"].get(name).is_none() {
                self.report(path, format!("requires `{name}`, which is not among its `properties`"));
            }
        }
        let properties = record["properties"].as_object().into_iter().flatten();
        properties
            .map(|(name, own)| self.field(&[path, &[name]].concat(), own, is_required(name), around))
            .collect()
    }

    /// The schema, with what it refers to filled in. One step only, since definitions may form a cycle.
    fn resolved(&self, schema: &Value) -> Value {
        let referred = schema["$ref"].as_str().and_then(|to| self.defs.get(to.strip_prefix("#/$defs/")?));
        let entries = referred.into_iter().chain([schema]).filter_map(Value::as_object).flatten();
        entries.map(|(key, value)| (key.clone(), value.clone())).collect()
    }

    /// Of the kinds that a field can name a record of.
    fn plural_of(&self, name: &str) -> Option<String> {
        let mut declared = self.defs.as_object()?.values().map(|schema| &schema["x-record"]);
        let of_plant = declared.find(|it| it["name"] == name && it["of"] == "plant");
        of_plant
            .and_then(|it| it["plural"].as_str())
            .or((name == "area").then_some("areas"))
            .map(str::to_owned)
    }

    fn field(&mut self, path: &[&str], schema: &Value, required: bool, around: Sensitivity) -> Field {
        let (name, own) = (path[path.len() - 1], self.resolved(schema));
        self.only_notes(path, &own, &FIELD_NOTES);
        let list = own["type"] == "array";
        let one = if list { self.resolved(&own["items"]) } else { own.clone() };
        let mut values: Vec<String> = Vec::deserialize(&one["enum"]).unwrap_or_default();
        let referred = own["x-refers"].as_str().or(one["x-refers"].as_str());
        let refers = referred.and_then(|name| self.plural_of(name));
        let holds = match (one["type"].as_str(), one["format"].as_str(), referred) {
            (Some("object"), ..) if own["x-answers"] == true => {
                values = Vec::deserialize(&own["additionalProperties"]["enum"]).unwrap_or_default();
                Holds::Answers
            }
            (Some("string"), ..) if refers.is_some() => Holds::Text,
            _ if !values.is_empty() => Holds::Choice,
            (Some("string"), _, Some("person")) => Holds::Person,
            (Some("string"), _, Some("course")) => {
                values.extend(self.vocabulary.courses.iter().map(|course| course.id.clone()));
                Holds::Course
            }
            (_, _, Some(_)) => {
                self.report(path, "can refer only to a `person`, a `course`, an `area` or a kind of the plant, and only as a string");
                Holds::Other
            }
            (Some("string"), Some("cpf"), _) => Holds::Cpf,
            (Some("string"), Some("date"), _) => Holds::Day,
            (Some("string"), Some("date-time"), _) => Holds::Instant,
            (Some("string"), Some(format), _) if format.contains("date") => {
                self.report(
                    path,
                    format!("has the format `{format}`. A day is `date`, and a time is `date-time`"),
                );
                Holds::Text
            }
            (Some("string"), ..) if own["x-long"] == true => Holds::LongText,
            (Some("string"), ..) => Holds::Text,
            (Some("number"), ..) => Holds::Number,
            (Some("integer"), ..) => Holds::Integer,
            (Some("boolean"), ..) => Holds::YesNo,
            _ if list && own["items"]["properties"].is_object() => Holds::Records,
            _ => Holds::Other,
        };
        let is_gas = matches!(path, ["GasTest", _])
            && matches!(holds, Holds::Number | Holds::Integer)
            && own["x-gas"] != false;
        let sensitivity = self.note(path, &own, "x-sensitivity").unwrap_or(Sensitivity::Internal).max(around);
        if own["x-gas"].is_object() && !is_gas {
            self.report(path, "has `x-gas`, which is only for a number in `GasTest`");
        }
        let choice = |value: String| Choice {
            label: self.known(format!("choice.{value}")).unwrap_or(value.clone()),
            value,
        };
        let choices = values.into_iter().map(choice).collect();
        Field {
            name: name.to_owned(),
            label: self.known(format!("{}.{name}", path[0])).unwrap_or(name.to_owned()),
            hint: self.known(format!("{}.{name}.hint", path[0])),
            holds,
            list,
            required,
            kept: own["readOnly"] == true,
            default: own.get("default").cloned(),
            unit: self.note(path, &own, "x-unit"),
            min: one["minimum"].as_f64(),
            max: one["maximum"].as_f64(),
            past: self.note(path, &own, "x-past") == Some(true),
            not_before: self.note(path, &own, "x-notBefore"),
            choices,
            asked: self.note(path, &own, "x-asked").unwrap_or_default(),
            adverse: self.note(path, &own, "x-adverse").unwrap_or_default(),
            only_if: self.note(path, &own, "x-onlyIf"),
            refers,
            stamp: self.note(path, &own, "x-stamp"),
            supplied: self.note(path, &own, "x-supplied") == Some(true),
            at_hand_back: self.note(path, &own, "x-handBack") == Some(true),
            copied: self.note(path, &own, "x-copied") != Some(false),
            sublist: self.note(path, &own, "x-sublist"),
            sublist_title: None,
            gas: is_gas.then(|| self.gas(path, &own)),
            fields: if holds == Holds::Records {
                self.fields(path, &own["items"], sensitivity)
            } else {
                Vec::new()
            },
            sensitivity,
        }
    }

    fn gas(&mut self, path: &[&str], schema: &Value) -> GasLimits {
        let limited = self.note::<Limited>(path, schema, "x-gas");
        let Some(Limited { rule, min, max, under, usual }) =
            limited.filter(|it| it.max.is_some() || it.under.is_some())
        else {
            self.report(path, r#"is a gas with no limit. Give it "x-gas": {"rule": …, "max": …}, or "x-gas": false if it is no gas"#);
            return GasLimits::default();
        };
        let [min, max, under] = [min, max, under].map(|setting| {
            let setting = setting?;
            let limit = setting.split('.').fold(self.settings, |table, key| &table[key]).as_f64();
            if limit.is_none() {
                self.report(path, format!("is a gas with no limit: settings.toml has no number `{setting}`"));
            }
            limit
        });
        GasLimits { rule, min, max, under, usual }
    }
}
