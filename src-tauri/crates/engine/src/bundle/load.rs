//! Reads a bundle's files, reporting every problem with its file and line.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::described::Described;
use super::loader::{CAPABILITIES, HELPERS, KNOWLEDGE, MANIFEST, RECORDS, SETTINGS, VOCABULARY};
use super::{Agent, Bundle, FORMAT, Files, Loader, Manifest, Place, Plan, Problem, review};
use super::{Description, Moment, Overstep};
use crate::expr::{Helpers, Item, Library, Origin};
use crate::policy::Policy;
use crate::{Fields, Hash};

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Knowledge {
    #[serde(default)]
    procedure: Vec<super::Procedure>,
}

/// In an agent's `fields`, this stands for every gas.
const EVERY_GAS: &str = "$gases";
/// And this for every field that only the bundle requires of a permit.
const EVERY_REQUIRED: &str = "$required";

/// What every file's expressions may use.
type Shared<'s> = (&'s Helpers, &'s Arc<Description>);

impl<'a> Loader<'a> {
    fn folder<T: DeserializeOwned>(&mut self, folder: &'a str) -> Vec<(&'a str, T)> {
        self.named(folder, ".toml").into_iter().filter_map(|file| Some((file, self.toml(file)?))).collect()
    }

    fn library(&mut self, file: &str, (shared, description): Shared<'_>, own: &Helpers) -> Library {
        for (file, helpers) in [(HELPERS, shared), (file, own)] {
            for body in helpers.bodies() {
                if let Some(error) = body.syntax_error() {
                    self.report(file, Place::Offset(body.offset), error);
                }
            }
        }
        Library::new(shared, own, description).unwrap_or_else(|name| {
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
        let described = self.described(format);
        let shared = self.toml::<Helpers>(HELPERS).unwrap_or_default();
        let knowledge = self.toml::<Knowledge>(KNOWLEDGE);
        let policy = Policy::load(self);
        let mut agents = self.folder::<Agent>("agents/");
        let mut plans = self.folder::<Plan>("plans/");
        let Described { description, capabilities, messages, settings, settings_schema } = described?;
        let shared = (&shared, &description);
        for (file, agent) in &mut agents {
            (agent.file, agent.library) = ((*file).to_owned(), self.library(file, shared, &agent.helpers));
            review::sort_steps(self, file, &mut agent.steps);
            for Fields(fields) in agent.reads.iter_mut().map(|read| &mut read.fields) {
                if fields.remove(EVERY_GAS) {
                    fields.extend(description.gases().map(|(gas, _)| gas.name.clone()));
                }
                if fields.remove(EVERY_REQUIRED) {
                    fields.extend(description.required_of_permit().map(str::to_owned));
                }
            }
        }
        for (file, plan) in &mut plans {
            self.prepare(file, plan, shared);
        }
        let later =
            plans.iter().flat_map(|(file, plan)| self.after_release(file, plan, shared)).collect::<Vec<_>>();
        let agent_files = agents.iter().map(|(file, agent)| (*file, agent.id.clone())).collect::<Vec<_>>();
        let plan_files = plans.iter().map(|(file, plan)| (*file, plan.id.clone())).collect::<Vec<_>>();
        let bundle = Bundle {
            hash: Hash::of_json(&json!(self.files)),
            files: self.files.clone(),
            knowledge_hash: self.hash_of(|file| [SETTINGS, VOCABULARY, HELPERS, KNOWLEDGE].contains(&file)),
            policy_hash: self.hash_of(|file| file.starts_with("policy/")),
            manifest: manifest?,
            settings_item: Item::new(&settings, Origin { kind: SETTINGS, named_by: "id" }),
            settings,
            capabilities,
            agents: agents.into_iter().map(|(_, agent)| (agent.id.clone(), agent)).collect(),
            settings_schema,
            plans: later
                .into_iter()
                .chain(plans.into_iter().map(|(_, plan)| plan))
                .map(|plan| (plan.id.clone(), plan))
                .collect(),
            messages,
            procedures: knowledge?.procedure,
            description,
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

    /// Reads a bundle that may have been stored long ago. A call that cannot work, or a cycle of delegation, blocks
    /// what needs it.
    pub fn load(files: &Files) -> Result<Self, Vec<Problem>> {
        Self::read(files, |loader| loader.problems.is_empty())
    }

    /// As `load`, but refuses those too.
    pub fn load_sound(files: &Files) -> Result<Self, Vec<Problem>> {
        Self::read(files, |loader| loader.problems.is_empty() && loader.slips.is_empty())
    }

    fn read(files: &Files, accepts: fn(&Loader<'_>) -> bool) -> Result<Self, Vec<Problem>> {
        let mut loader = Loader { files, problems: BTreeSet::new(), slips: BTreeSet::new() };
        let bundle = loader.bundle().filter(|_| accepts(&loader));
        bundle.ok_or_else(|| loader.problems.union(&loader.slips).cloned().collect())
    }
}
