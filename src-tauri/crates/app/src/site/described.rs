//! The description that screens are drawn from, and the records of the kinds that only the bundle knows.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use aval_engine::{Phrase, Query, Speech, bare_tag, bundle};
use aval_protocol::{
    AssetFile, Assets, ChecklistItem, Choice, Description, Field, Fields, Holds, Lists, Owner, RecordKind,
};
use futures::future::{join_all, try_join_all};
use serde_json::{Value, json};

use super::reads::Reads;
use crate::problem::{Outcome, Problem};
use crate::views::{records, text};

const MOST_ASSETS: usize = 50;

fn in_words(field: &Field, speech: &Speech<'_>) -> Field {
    let choice =
        |Choice { value, label }: &Choice| Choice { value: value.clone(), label: speech.label(label) };
    Field {
        label: speech.label(&field.label),
        hint: field.hint.as_ref().map(|key| speech.word(key)),
        sublist_title: field.sublist.as_ref().map(|plural| speech.label(plural)),
        choices: field.choices.iter().map(choice).collect(),
        fields: field.fields.iter().map(|inner| in_words(inner, speech)).collect(),
        ..field.clone()
    }
}

/// The ids of the people whom these records name.
pub(super) fn named(fields: &[Field], list: &Value) -> Vec<String> {
    let of_field = |(record, field): (&Value, &Field)| {
        let held = &record[&field.name];
        if field.holds == Holds::Person || field.name == Owner::Person.field() {
            records(held).iter().filter_map(text).collect()
        } else {
            named(&field.fields, held)
        }
    };
    records(list)
        .iter()
        .flat_map(|record| fields.iter().map(move |field| (record, field)))
        .flat_map(of_field)
        .collect()
}

impl Reads<'_> {
    pub fn description(&self) -> Description {
        let (own, speech) = (&self.bundle.description, self.speech());
        let kind = |kind: &RecordKind| RecordKind {
            label: speech.label(&kind.label),
            title: speech.label(&kind.title),
            words: kind.words.iter().map(|(which, key)| (which.clone(), speech.word(key))).collect(),
            fields: kind.fields.iter().map(|field| in_words(field, &speech)).collect(),
            ..kind.clone()
        };
        let item = |it: &bundle::ChecklistItem| ChecklistItem {
            id: it.id.clone(),
            text: speech.word(&it.label()),
            may_not_apply: it.may_not_apply,
        };
        let example = |plan: &String| Choice {
            value: plan.clone(),
            label: speech
                .say(&Phrase::new(format!("example.{plan}")))
                .trim_matches(['“', '”', '"'])
                .to_owned(),
        };

        let mut asked: Vec<_> = self.bundle.askable().collect();
        asked.sort_by_key(|plan| plan.mutation.is_none());
        let looked_up = ["lookUp.ending", "lookUp.working"].map(str::to_owned);
        Description {
            languages: own.vocabulary.languages.clone(),
            date_order: own.vocabulary.date_order,
            kinds: own.kinds.iter().map(kind).collect(),
            work: own.vocabulary.work.clone(),
            checklists: own
                .checklists
                .iter()
                .map(|(work, items)| (work.clone(), items.iter().map(item).collect()))
                .collect(),
            examples: asked.into_iter().map(|plan| &plan.id).chain(&looked_up).map(example).collect(),
        }
    }

    pub(super) async fn records_of(
        &self,
        kind: &RecordKind,
        id: &str,
        fields: &[&Field],
    ) -> Result<Vec<Fields>, Phrase> {
        let fields = fields.iter().map(|field| &field.name).collect();
        let found = self
            .read(Query { fields, ..self.query(&kind.capability("search"), json!({ "id": id })) })
            .await?;
        let mut found: Vec<_> = records(&found).iter().filter_map(Value::as_object).cloned().collect();
        // One with no date may stand for a row that could not be imported, so it comes first.
        let date = |record: &Fields| text(record.get(kind.dated.as_ref()?)?);
        found.sort_by_key(|record| (date(record).is_some(), Reverse(date(record))));
        Ok(found)
    }

    /// The records of every plain kind that these permits, people or assets have.
    pub(super) async fn lists(&self, owner: Owner, ids: &[String]) -> Result<Lists, Phrase> {
        let mut lists = Lists::new();
        for kind in self.bundle.description.plain_of(owner) {
            let fields = Vec::from_iter(&kind.fields);
            let found =
                try_join_all(ids.iter().map(|id| self.records_of(kind, id, &fields)).collect::<Vec<_>>())
                    .await?;
            lists.insert(kind.plural.clone(), found.concat());
        }
        Ok(lists)
    }

    /// The names of the people whom these lists of records refer to.
    pub(super) async fn people_in(&self, lists: &Value) -> BTreeMap<String, String> {
        let kinds = self.bundle.description.kinds.iter();
        let ids: BTreeSet<_> = kinds.flat_map(|kind| named(&kind.fields, &lists[&kind.plural])).collect();
        join_all(ids.iter().map(|id| self.name_of(id)).collect::<Vec<_>>())
            .await
            .into_iter()
            .flatten()
            .collect()
    }

    pub async fn assets(&self, search: String) -> Outcome<Assets> {
        let description = Arc::clone(&self.bundle.description);
        let mut all = self
            .site
            .parts
            .store
            .reader()
            .read(move |db| aval_register::imports::assets(db, &description))
            .await?;
        all.retain(|id| search.trim().is_empty() || bare_tag(id).contains(&bare_tag(&search)));
        let mut rows = Vec::new();
        for id in all.iter().take(MOST_ASSETS) {
            let records =
                self.lists(Owner::Asset, std::slice::from_ref(id)).await.map_err(Problem::refused)?;
            rows.push(AssetFile { id: id.clone(), records });
        }
        Ok(Assets { rows, total: all.len() })
    }
}
