//! Reads the files that say what the records and the settings are.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};
use toml::de::{DeTable, DeValue};

use super::format_1::{BuiltIn, annotate};
use super::loader::{CAPABILITIES, MANIFEST, RECORDS, SETTINGS, SETTINGS_SCHEMA, VOCABULARY};
use super::notes::Describing;
use super::schema::compile;
use super::shape::{Shape, Validators};
use super::{Capability, Checklists, Description, Loader, Place, RecordKind, Vocabulary};
use crate::{CapabilityId, Language, Messages};

const FIRE_WATCH_MINUTES: &str = "fireWatchMinutes";

pub(super) struct Described {
    pub description: Arc<Description>,
    pub capabilities: BTreeMap<CapabilityId, Capability>,
    pub messages: BTreeMap<Language, Messages>,
    pub settings: Value,
    pub settings_schema: Value,
}

impl Loader<'_> {
    /// Checks the settings against their schema. A misspelt or quoted figure would otherwise show only when
    /// some permit needed it.
    fn settings(&mut self, records: &Value) -> Option<(Value, Value)> {
        let (settings, mut schema) = (self.toml::<Value>(SETTINGS)?, self.json(SETTINGS_SCHEMA)?);
        // So that the kinds of work are listed once.
        if let Some(work) = records["$defs"].get("Work") {
            let defs = schema.as_object_mut().map(|schema| schema.entry("$defs").or_insert(json!({})));
            defs.and_then(Value::as_object_mut).map(|defs| defs.entry("Work").or_insert(work.clone()));
        }
        let validator =
            compile(&schema).map_err(|error| self.report(SETTINGS_SCHEMA, Place::Nowhere, error)).ok()?;
        let spanned = DeValue::Table(DeTable::parse(self.text(SETTINGS)?).ok()?.into_inner());
        for error in validator.iter_errors(&settings) {
            let path = error.instance_path().to_string();
            let (mut value, mut place) = (&spanned, Place::Nowhere);
            for key in path.split('/').skip(1) {
                let Some(inner) =
                    key.parse::<usize>().map_or_else(|_| value.get(key), |index| value.get(index))
                else {
                    break;
                };
                (value, place) = (inner.get_ref(), Place::Offset(inner.span().start));
            }
            self.report(SETTINGS, place, format!("settings{}: {error}", path.replace('/', ".")));
        }
        Some((settings, schema))
    }

    /// Every record is compiled with all the others, so the one that failed need not be the one at fault.
    fn report_schema(&mut self, defs: &Value, record: &str, error: String) {
        match jsonschema::draft202012::meta::validate(&json!({ "$defs": defs })) {
            Ok(()) => self.report(RECORDS, Place::Quoted(record), format!("the record `{record}`: {error}")),
            Err(fault) => {
                let path = fault.instance_path().to_string();
                let keys: Vec<_> = path.split('/').skip(2).filter(|key| *key != "properties").collect();
                self.report(
                    RECORDS,
                    Place::Keys(&keys),
                    format!("`{}` is not JSON Schema: {fault}", keys.join(".")),
                );
            }
        }
    }

    /// Each record is compiled once, and shared by the capabilities that return it.
    fn capabilities(
        &mut self,
        defs: &Value,
        kinds: &[RecordKind],
    ) -> Option<BTreeMap<CapabilityId, Capability>> {
        let mut capabilities: BTreeMap<CapabilityId, Capability> = self.toml(CAPABILITIES)?;
        for (id, capability) in kinds.iter().filter(|kind| kind.plain).flat_map(Capability::of_kind) {
            capabilities.entry(id).or_insert(capability);
        }
        let (mut shapes, mut validators) = (BTreeMap::<_, Arc<Shape>>::new(), Validators::new(defs));
        for capability in capabilities.values_mut() {
            let name = &capability.record;
            if !shapes.contains_key(name) {
                let shape = Shape::compile(&defs[name], &mut validators);
                shapes.insert(
                    name.clone(),
                    Arc::new(shape.map_err(|error| self.report_schema(defs, name, error)).ok()?),
                );
            }
            capability.shape = Arc::clone(&shapes[name]);
        }
        Some(capabilities)
    }

    pub(super) fn described(&mut self, format: u32) -> Option<Described> {
        let old = (format == 1).then(BuiltIn::read).transpose();
        let old = old.map_err(|error| self.report(MANIFEST, Place::Nowhere, error)).ok()?;
        let records = self.json(RECORDS);
        let settings = self.settings(records.as_ref().unwrap_or(&Value::Null));
        let concepts = self.toml("concepts.toml").unwrap_or_default();
        let vocabulary =
            old.as_ref().map(|old| old.vocabulary.clone()).or_else(|| self.toml::<Vocabulary>(VOCABULARY))?;
        if vocabulary.languages.is_empty() {
            self.report(VOCABULARY, Place::Keys(&["languages"]), "`languages` needs at least one");
        }
        let of_language = |language: &Language| Some((*language, self.toml(&language.file())?));
        let mut messages: BTreeMap<_, Messages> =
            vocabulary.languages.iter().filter_map(of_language).collect();
        let (records, (settings, mut settings_schema)) = (records?, settings?);
        let (mut noted, mut unheard) = (
            records.clone(),
            Loader { files: self.files, problems: BTreeSet::new(), slips: BTreeSet::new() },
        );
        if let Some(old) = &old {
            annotate(&mut noted, &old.records);
            settings_schema = old.settings.clone();
            old.add_words(&mut messages);
        }
        let mut describing = Describing {
            // A stored bundle must load, whatever its description lacks.
            loader: if old.is_some() { &mut unheard } else { self },
            defs: &noted["$defs"],
            settings: &settings,
            vocabulary: &vocabulary,
            messages: vocabulary.languages.first().and_then(|first| messages.get(first))?,
        };
        let kinds = describing.kinds();
        let capabilities = self.capabilities(&records["$defs"], if old.is_some() { &[] } else { &kinds })?;
        let shape = |kind: &RecordKind| {
            Some((
                kind.plural.clone(),
                Arc::clone(&capabilities.get(kind.capability("search").as_str())?.shape),
            ))
        };
        let listed =
            settings.get("checklists").filter(|_| old.is_none()).map(Checklists::deserialize).transpose();
        let place = || Place::Quoted("checklists");
        let checklists =
            listed.map_err(|error| self.report(SETTINGS, place(), error)).ok()?.unwrap_or_default();
        for fault in super::checklist::learn(&checklists, &mut messages) {
            self.report(SETTINGS, place(), fault);
        }
        let shapes = kinds.iter().filter_map(shape).collect();
        let minutes = settings[FIRE_WATCH_MINUTES].as_u64().and_then(|it| u16::try_from(it).ok());
        let fire_watch = chrono::TimeDelta::minutes(minutes.unwrap_or(0).into());
        let mut description = Description { shapes, kinds, vocabulary, checklists, fire_watch, concepts };
        description.learn_labels(&messages);
        messages.values_mut().for_each(|own| description.name_kinds(own));
        Some(Described {
            description: Arc::new(description),
            capabilities,
            messages,
            settings,
            settings_schema,
        })
    }
}
