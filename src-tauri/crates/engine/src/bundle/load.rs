//! Reads a bundle's files, reporting every problem with its file and line.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use toml::de::{DeTable, DeValue};

use super::schema::compile;
use super::shape::{Shape, Validators};
use super::{Agent, Bundle, Capability, FORMAT, Files, Loader, Manifest, Place, Plan, Problem, review};
use super::{Concept, Moment, Overstep};
use crate::expr::{Helpers, Item, Library, Origin};
use crate::policy::Policy;
use crate::{CapabilityId, Hash, Language};
use std::sync::Arc;

const MANIFEST: &str = "bundle.toml";
const CAPABILITIES: &str = "capabilities.toml";
const RECORDS: &str = "records.schema.json";
const HELPERS: &str = "helpers.toml";
const KNOWLEDGE: &str = "knowledge.toml";
const SETTINGS: &str = "settings.toml";
const SETTINGS_SCHEMA: &str = "settings.schema.json";

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Knowledge {
    #[serde(default)]
    procedure: Vec<super::Procedure>,
}

/// What every file's expressions may use: the shared helpers, and the concepts.
type Shared<'s> = (&'s Helpers, &'s Arc<BTreeMap<String, Concept>>);

impl<'a> Loader<'a> {
    fn toml<T: DeserializeOwned>(&mut self, file: &str) -> Option<T> {
        let parsed = toml::from_str(self.text(file)?);
        let place =
            |error: &toml::de::Error| error.span().map_or(Place::Nowhere, |span| Place::Offset(span.start));
        parsed.map_err(|error| self.report(file, place(&error), error.message())).ok()
    }

    fn json(&mut self, file: &str) -> Option<Value> {
        let problem = |error: serde_json::Error| Problem {
            file: file.to_owned(),
            line: Some(error.line()),
            message: error.to_string(),
        };
        serde_json::from_str(self.text(file)?).map_err(|error| self.problems.insert(problem(error))).ok()
    }

    /// Checks the settings against their schema. A misspelt or quoted figure would otherwise show only when
    /// some permit needed it.
    fn settings(&mut self) -> Option<(Value, Value)> {
        let (settings, schema) = (self.toml::<Value>(SETTINGS)?, self.json(SETTINGS_SCHEMA)?);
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

    fn folder<T: DeserializeOwned>(&mut self, folder: &'a str) -> Vec<(&'a str, T)> {
        self.named(folder, ".toml").into_iter().filter_map(|file| Some((file, self.toml(file)?))).collect()
    }

    fn capabilities(&mut self) -> Option<BTreeMap<CapabilityId, Capability>> {
        let capabilities: Option<BTreeMap<CapabilityId, Capability>> = self.toml(CAPABILITIES);
        let schema = self.json(RECORDS)?;
        let (mut capabilities, mut validators) = (capabilities?, Validators::new(&schema["$defs"]));
        for capability in capabilities.values_mut() {
            let name = &capability.record;
            match Shape::compile(&schema["$defs"][name], &mut validators) {
                Ok(shape) => capability.shape = shape,
                Err(error) => {
                    self.report(RECORDS, Place::Quoted(name), format!("the record `{name}`: {error}"))
                }
            }
        }
        Some(capabilities)
    }

    fn library(&mut self, file: &str, (shared, concepts): Shared<'_>, own: &Helpers) -> Library {
        for (file, helpers) in [(HELPERS, shared), (file, own)] {
            for body in helpers.bodies() {
                if let Some(error) = body.syntax_error() {
                    self.report(file, Place::Offset(body.offset), error);
                }
            }
        }
        Library::new(shared, own, concepts).unwrap_or_else(|name| {
            self.report(
                file,
                Place::Nowhere,
                format!("the name `{name}` is taken, so a helper cannot have it"),
            );
            Library::default()
        })
    }

    fn prepare(&mut self, file: &str, plan: &mut Plan, shared: Shared<'_>) {
        plan.library = self.library(file, shared, &plan.helpers);
        plan.moment = plan.mutation.as_ref().map(|_| Moment::Release);
        review::sort_steps(self, file, &mut plan.steps);
    }

    /// The plan again, for each of its later moments. So a step or a rule that is added to it is also watched.
    fn after_release(&mut self, file: &str, plan: &Plan, shared: Shared<'_>) -> Vec<Plan> {
        let again = |(moment, id): (&Moment, &String)| {
            let mut again: Plan = self.toml(file)?;
            self.prepare(file, &mut again, shared);
            Some(again.at(*moment, id.clone()))
        };
        plan.moments.iter().filter_map(again).collect()
    }

    fn hash_of(&self, wanted: impl Fn(&str) -> bool) -> Hash {
        Hash::of_json(&json!(self.files.iter().filter(|(file, _)| wanted(file)).collect::<BTreeMap<_, _>>()))
    }

    fn bundle(&mut self) -> Option<Bundle> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        let Versioned { format } = self.toml(MANIFEST)?;
        if !(1..=FORMAT).contains(&format) {
            self.report(
                MANIFEST,
                Place::Nowhere,
                format!("it has format {format}; this version of Aval reads up to {FORMAT}"),
            );
            return None;
        }
        let manifest = self.toml::<Manifest>(MANIFEST);
        let settings = self.settings();
        let shared = self.toml::<Helpers>(HELPERS).unwrap_or_default();
        let capabilities = self.capabilities();
        let knowledge = self.toml::<Knowledge>(KNOWLEDGE);
        let concepts = Arc::new(self.toml("concepts.toml").unwrap_or_default());
        let shared = (&shared, &concepts);
        let policy = Policy::load(self);
        let messages = Language::ALL
            .into_iter()
            .filter_map(|l| Some((l, self.toml(&review::messages_file(l))?)))
            .collect();
        let mut agents = self.folder::<Agent>("agents/");
        let mut plans = self.folder::<Plan>("plans/");
        for (file, agent) in &mut agents {
            (agent.file, agent.library) = ((*file).to_owned(), self.library(file, shared, &agent.helpers));
            review::sort_steps(self, file, &mut agent.steps);
        }
        for (file, plan) in &mut plans {
            self.prepare(file, plan, shared);
        }
        let later =
            plans.iter().flat_map(|(file, plan)| self.after_release(file, plan, shared)).collect::<Vec<_>>();
        let agent_files = agents.iter().map(|(file, agent)| (*file, agent.id.clone())).collect::<Vec<_>>();
        let plan_files = plans.iter().map(|(file, plan)| (*file, plan.id.clone())).collect::<Vec<_>>();
        let (settings, settings_schema) = settings?;
        let bundle = Bundle {
            hash: Hash::of_json(&json!(self.files)),
            files: self.files.clone(),
            knowledge_hash: self.hash_of(|file| [SETTINGS, HELPERS, KNOWLEDGE].contains(&file)),
            policy_hash: self.hash_of(|file| file.starts_with("policy/")),
            manifest: manifest?,
            settings_item: Item::new(&settings, Origin { kind: SETTINGS, named_by: "id" }),
            settings,
            capabilities: capabilities?,
            agents: agents.into_iter().map(|(_, agent)| (agent.id.clone(), agent)).collect(),
            settings_schema,
            plans: later
                .into_iter()
                .chain(plans.into_iter().map(|(_, plan)| plan))
                .map(|plan| (plan.id.clone(), plan))
                .collect(),
            messages,
            procedures: knowledge?.procedure,
            concepts,
            policy: policy?,
        };
        review::review(self, &bundle, &agent_files, &plan_files);
        // The schema's library has reported the figures. A latest day is a keyword of our own.
        for Overstep { path, bound, .. } in bundle.oversteps(&bundle.settings) {
            if let Some(day) = bound.as_str() {
                self.report(
                    SETTINGS,
                    Place::Nowhere,
                    format!("settings.{}: it is later than {day}", path.join(".")),
                );
            }
        }
        Some(bundle)
    }
}

impl Bundle {
    /// Whether both bundles would screen any record in the same way.
    pub fn has_records_of(&self, other: &Self) -> bool {
        let kinds = |id| other.capabilities.get(id).map(|capability| &capability.record);
        self.files.get(RECORDS) == other.files.get(RECORDS)
            && self.capabilities.iter().all(|(id, own)| kinds(id).is_none_or(|record| *record == own.record))
    }

    /// Whether this bundle has the same capabilities and records as `other`, and so can read nothing that
    /// `other` cannot.
    pub fn reads_no_further_than(&self, other: &Self) -> bool {
        [CAPABILITIES, RECORDS].iter().all(|file| self.files.get(*file) == other.files.get(*file))
    }

    pub fn load(files: &Files) -> Result<Self, Vec<Problem>> {
        let mut loader = Loader { files, problems: BTreeSet::new() };
        let bundle = loader.bundle().filter(|_| loader.problems.is_empty());
        bundle.ok_or_else(|| loader.problems.into_iter().collect())
    }
}
