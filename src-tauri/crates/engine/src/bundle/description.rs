//! The one description of a bundle's records, which the register, the rules, the screens and paper all follow.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use super::shape::Shape;
use super::vocabulary::Column;
use super::{ChecklistItem, Checklists, Concept, Field, GasLimits, Owner, RecordKind, Vocabulary};
use crate::language::{Language, Messages, capitalised};

pub struct Description {
    /// The kinds that Aval has steps of its own for, and then the plain ones.
    pub kinds: Vec<RecordKind>,
    pub vocabulary: Vocabulary,
    pub checklists: Checklists,
    /// How long a fire watch stays after the work.
    pub fire_watch: chrono::TimeDelta,
    pub(crate) concepts: BTreeMap<String, Concept>,
    /// By each kind's plural.
    pub(super) shapes: BTreeMap<String, Arc<Shape>>,
}

impl Description {
    /// By its plural.
    pub fn kind(&self, plural: &str) -> Option<&RecordKind> {
        self.kinds.iter().find(|kind| kind.plural == plural)
    }

    /// The kind that a capability reads or changes.
    pub fn kind_of(&self, capability: &str) -> Option<&RecordKind> {
        self.kinds.iter().find(|kind| capability.split('.').next() == Some(&kind.name))
    }

    /// Whether a record's form has that name. The permit's is `permit`, and not its kind's name.
    pub fn has_form(&self, name: &str) -> bool {
        name == "permit" || (name != "workPermit" && self.kind_of(name).is_some())
    }

    pub fn plain(&self) -> impl Iterator<Item = &RecordKind> {
        self.kinds.iter().filter(|kind| kind.plain)
    }

    pub fn plain_of(&self, owner: Owner) -> impl Iterator<Item = &RecordKind> {
        self.plain().filter(move |kind| kind.of == Some(owner))
    }

    pub fn fields(&self, plural: &str) -> &[Field] {
        self.kind(plural).map_or(&[], |kind| &kind.fields)
    }

    /// Of every kind, with those inside a list of records.
    pub fn every_field(&self) -> impl Iterator<Item = &Field> {
        self.kinds
            .iter()
            .flat_map(|kind| &kind.fields)
            .flat_map(|field| [field].into_iter().chain(&field.fields))
    }

    fn is_added_to_permit(&self, field: &Field) -> bool {
        self.kind("permits").is_some_and(|kind| !kind.is_built_in(&field.name))
    }

    /// What a permit is asked for beyond Aval's own fields.
    pub fn added_to_permit(&self) -> impl Iterator<Item = &Field> {
        self.fields("permits").iter().filter(|field| !field.kept && self.is_added_to_permit(field))
    }

    /// What a permit must have only because the bundle says so. Of Aval's own fields, the description alone is optional.
    pub(crate) fn required_of_permit(&self) -> impl Iterator<Item = &str> {
        let required = self.fields("permits").iter().filter(|field| field.required);
        required
            .filter(|it| it.name == "description" || self.is_added_to_permit(it))
            .map(|it| it.name.as_str())
    }

    pub fn work(&self) -> impl Iterator<Item = &String> {
        let work = self.fields("permits").iter().filter(|field| field.name == "work");
        work.flat_map(|field| &field.choices).map(|choice| &choice.value)
    }

    /// The items that a permit for these kinds of work answers.
    pub fn items_for(&self, work: &[String]) -> Vec<&ChecklistItem> {
        let all = self.vocabulary.work.with_included(work);
        all.iter().filter_map(|work| self.checklists.get(work)).flatten().collect()
    }

    /// The kind that a list of that name is of, and the field that says yes if it is only a part of the kind.
    pub fn listed_as(&self, plural: &str) -> Option<(&RecordKind, Option<&Field>)> {
        self.kind(plural).map(|kind| (kind, None)).or_else(|| {
            self.kinds.iter().find_map(|kind| {
                Some((kind, Some(kind.fields.iter().find(|it| it.sublist.as_deref() == Some(plural))?)))
            })
        })
    }

    pub fn roles(&self) -> impl Iterator<Item = &String> {
        let crew = self.fields("permits").iter().filter(|field| field.name == "crew");
        let role = crew.flat_map(|field| &field.fields).filter(|field| field.name == "role");
        role.flat_map(|field| &field.choices).map(|choice| &choice.value)
    }

    /// Of the People screen: those that are listed, and one for each other course that has a rule.
    pub fn columns(&self) -> Vec<Column> {
        let Vocabulary { columns, courses, .. } = &self.vocabulary;
        let unlisted = courses.iter().filter_map(|course| {
            let rule =
                course.rule.clone().filter(|rule| columns.iter().all(|it| !it.rules.contains(rule)))?;
            Some(Column { heading: course.id.clone(), rules: vec![rule] })
        });
        columns.iter().cloned().chain(unlisted).collect()
    }

    pub fn gases(&self) -> impl Iterator<Item = (&Field, &GasLimits)> {
        self.fields("gasTests").iter().filter_map(|field| Some((field, field.gas.as_ref()?)))
    }

    /// The record as rules would be given it: without what is undeclared, and with null for what breaks its schema.
    pub fn screen(&self, plural: &str, record: &Value) -> Value {
        self.shapes.get(plural).map_or(Value::Null, |shape| shape.screen(record))
    }

    /// The language that someone who asks in `wanted` is answered in.
    pub fn language(&self, wanted: Language) -> Language {
        let all = &self.vocabulary.languages;
        all.first().copied().filter(|_| !all.contains(&wanted)).unwrap_or(wanted)
    }

    /// The language that a bundle's others are checked against.
    pub(super) fn main_language(&self) -> Language {
        self.language(Language::English)
    }

    /// Gives each plain kind, and each field that is labelled only for its form, the words that sentences call it by.
    pub(super) fn name_kinds(&self, Messages { words, .. }: &mut Messages) {
        for field in self.every_field() {
            if let Some(label) = words.get(&field.label).cloned() {
                words.entry(field.name.clone()).or_insert(label);
            }
        }
        for kind in self.plain() {
            for (prefix, key) in [("kind", &kind.label), ("recorded", &kind.title)] {
                let word = words.get(key).map(|word| capitalised(word));
                words.extend(word.map(|word| (format!("{prefix}.{}", kind.plural), word)));
            }
        }
    }

    /// Lets each thing be called by its labels, in a spreadsheet and in the ask box, so that nobody lists them twice.
    pub(super) fn learn_labels(&mut self, messages: &BTreeMap<Language, Messages>) {
        let labels = |key: &str| -> Vec<_> {
            messages.values().filter_map(|own| own.words.get(key)).cloned().collect()
        };
        let Vocabulary { headers, weak_headers, spellings, .. } = &mut self.vocabulary;
        for kind in &self.kinds {
            for field in kind
                .fields
                .iter()
                .filter(|field| !field.kept && (field.name != "id" || kind.of == Some(Owner::Plant)))
            {
                let shared = kind.is_of_people().then_some("all");
                let lists = |name: &str| {
                    [&*headers, weak_headers]
                        .iter()
                        .filter_map(|all| all.get(name))
                        .any(|it| it.contains_key(&field.name))
                };
                if !lists(&kind.plural) && !shared.is_some_and(lists) {
                    let own = labels(&field.label);
                    headers.entry(kind.plural.clone()).or_default().insert(field.name.clone(), own);
                }
                for choice in &field.choices {
                    let own =
                        [labels(&choice.label), labels(&choice.value), vec![choice.value.clone()]].concat();
                    spellings.entry(choice.value.clone()).or_default().extend(own);
                }
            }
        }
        for work in self.work().cloned().collect::<Vec<_>>() {
            self.concepts.entry(work.clone()).or_insert_with(|| Concept::of_kind("work", labels(&work)));
        }
    }
}
