//! The checklists, which are settings, so that a site edits them as it does any other.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::{Language, Messages};

/// By kind of work.
pub type Checklists = BTreeMap<String, Vec<ChecklistItem>>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ChecklistItem {
    /// What an answer is kept under.
    pub id: String,
    text: BTreeMap<Language, String>,
    #[serde(default)]
    pub may_not_apply: bool,
}

impl ChecklistItem {
    /// The key of its text among the words.
    pub fn label(&self) -> String {
        format!("item.{}", self.id)
    }
}

/// Makes each item's text a word, so that a finding can name it. Returns what is wrong with the lists.
pub(super) fn learn(checklists: &Checklists, messages: &mut BTreeMap<Language, Messages>) -> Vec<String> {
    let (mut seen, mut faults) = (BTreeMap::new(), Vec::new());
    for (work, item) in checklists.iter().flat_map(|(work, items)| items.iter().map(move |it| (work, it))) {
        // One answer would then stand for two questions.
        if let Some(other) = seen.insert(&item.id, work) {
            faults.push(format!(
                "the item `{}` is in the checklist of {other}, and again in that of {work}",
                item.id
            ));
        }
        for (language, own) in messages.iter_mut() {
            match item.text.get(language).filter(|text| !text.trim().is_empty()) {
                Some(text) => _ = own.words.insert(item.label(), text.clone()),
                None => faults.push(format!(
                    "the item `{}` has no text in {}",
                    item.id,
                    serde_json::json!(language)
                )),
            }
        }
    }
    faults
}
