//! The tables that a bundle's own records add to the printed permit.

use aval_documents::Listing;
use aval_engine::Speech;
use aval_engine::bundle::Sensitivity;
use aval_protocol::{Field, Fields, Owner, Permit, RecordKind, RiskAnalysis};
use serde_json::{Value, json};

use super::reads::Reads;
use crate::problem::{Outcome, Problem};
use crate::views::field_in_words;

/// Of each person and asset. Their history is on the screen.
const MOST_PRINTED: usize = 3;

impl Reads<'_> {
    /// What the analyses say beside their hazards, as labels and values.
    pub(super) async fn printed_facts(&self, analyses: &[RiskAnalysis]) -> Vec<(String, String)> {
        let speech =
            Speech { names: self.people_in(&json!({ "riskAnalyses": analyses })).await, ..self.speech() };
        let kind = self.bundle.description.kind("riskAnalyses");
        let fields: Vec<_> = kind.into_iter().flat_map(RecordKind::on_paper).collect();
        let fact = |(it, field): (&RiskAnalysis, &&Field)| {
            let value = it.more.get(&field.name).filter(|value| **value != false && **value != json!([]))?;
            Some((speech.label(&field.label), field_in_words(&speech, field, value)))
        };
        analyses.iter().flat_map(|it| fields.iter().map(move |field| (it, field))).filter_map(fact).collect()
    }

    /// Those that the bundle adds to a permit, as labels and values.
    pub(super) fn printed_fields(&self, permit: &Permit, speech: &Speech<'_>) -> Vec<(String, String)> {
        let description = &self.bundle.description;
        let at_hand_back = description.fields("permits").iter().filter(|it| it.at_hand_back);
        let fact = |field: &Field| {
            let value = match permit.more.get(&field.name).filter(|it| **it != json!([])) {
                Some(value) if !value.is_null() => field_in_words(speech, field, value),
                None if !field.required => return None,
                _ => speech.word("paper.unreadable"),
            };
            Some((speech.label(&field.label), value))
        };
        let all = description.added_to_permit().chain(at_hand_back);
        all.filter(|it| it.sensitivity <= Sensitivity::Internal).filter_map(fact).collect()
    }

    /// What is on file for each of its assets, as labels and values.
    pub(super) async fn printed_equipment(&self, permit: &Permit) -> Outcome<Vec<Vec<(String, String)>>> {
        let (description, speech) = (&self.bundle.description, self.speech());
        let assets = description.fields("permits").iter().find(|it| it.name == "assetIds");
        let Some(kind) = assets.and_then(|it| description.kind(it.refers.as_ref()?)) else {
            return Ok(Vec::new());
        };
        let (mut fields, mut all) = (kind.on_paper(), Vec::new());
        // The permit has these already.
        fields.retain(|it| {
            it.name == "id" || description.fields("permits").iter().all(|own| own.name != it.name)
        });
        for tag in permit.asset_ids.iter().flatten() {
            for record in self.records_of(kind, tag, &fields).await.map_err(Problem::refused)? {
                let fact = |field: &&Field| {
                    let value = record.get(&field.name).filter(|it| **it != json!([]))?;
                    Some((speech.label(&field.label), field_in_words(&speech, field, value)))
                };
                all.push(fields.iter().filter_map(fact).collect());
            }
        }
        Ok(all)
    }

    /// The latest answers, item by item.
    async fn printed_answers(&self, kind: &RecordKind, answers: &Field, permit: &Permit) -> Outcome<Listing> {
        let (id, speech) = (permit.id.as_deref().unwrap_or_default(), self.speech());
        let all = self.records_of(kind, id, &Vec::from_iter(&kind.fields)).await.map_err(Problem::refused)?;
        let latest = json!(all.first());
        let items = self.bundle.description.items_for(permit.work.as_deref().unwrap_or_default());
        let rows = items.into_iter().map(|item| {
            let answer = latest[&answers.name][&item.id].as_str();
            vec![speech.word(&item.label()), answer.map_or("—".to_owned(), |it| speech.label(it))]
        });
        let columns = vec![(0.85, speech.word("paper.item")), (0.15, speech.word("paper.answer"))];
        Ok(Listing { title: speech.label(&kind.label), columns, rows: rows.collect() })
    }

    /// A table for each kind that goes on the printed permit and has a record.
    pub(super) async fn printed_records(&self, permit: &Permit) -> Outcome<Vec<Listing>> {
        let mut tables = Vec::new();
        for kind in self.bundle.description.plain().filter(|kind| kind.printed) {
            if let Some(answers) = kind.answers() {
                tables.extend(
                    Some(self.printed_answers(kind, answers, permit).await?).filter(|it| !it.rows.is_empty()),
                );
                continue;
            }
            let (mut owners, most) = match kind.of {
                Some(Owner::Asset | Owner::Plant) => {
                    (permit.asset_ids.clone().unwrap_or_default(), MOST_PRINTED)
                }
                Some(Owner::Person) => (
                    permit.crew.iter().flatten().filter_map(|it| it.employee_id.clone()).collect(),
                    MOST_PRINTED,
                ),
                _ => (Vec::from_iter(permit.id.clone()), usize::MAX),
            };
            owners.sort();
            owners.dedup();
            let (fields, mut records) = (kind.on_paper(), Vec::new());
            for owner in &owners {
                records.extend(
                    self.records_of(kind, owner, &fields)
                        .await
                        .map_err(Problem::refused)?
                        .into_iter()
                        .take(most),
                );
            }
            let speech =
                Speech { names: self.people_in(&json!({ &kind.plural: records })).await, ..self.speech() };
            let cell = |field: &Field, record: &Fields| match record.get(&field.name) {
                Some(Value::Null) => speech.word("paper.unreadable"),
                None if kind.dated.as_ref() == Some(&field.name) => speech.word("paper.unreadable"),
                value => value.map_or("—".to_owned(), |value| field_in_words(&speech, field, value)),
            };
            let table = Listing {
                title: speech.label(&kind.title),
                columns: fields
                    .iter()
                    .map(|it| (1.0 / fields.len() as f32, speech.label(&it.label)))
                    .collect(),
                rows: records.iter().map(|it| fields.iter().map(|field| cell(field, it)).collect()).collect(),
            };
            tables.extend(Some(table).filter(|table| !table.rows.is_empty()));
        }
        Ok(tables)
    }
}
