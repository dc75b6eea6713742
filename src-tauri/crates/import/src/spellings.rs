//! The ways in which a sheet writes each of a field's values.

use std::collections::BTreeMap;

use aval_engine::bundle::{Field, Vocabulary};

use crate::text::fold;
use crate::words::{Phrases, WordSet};

#[derive(Default)]
pub(crate) struct Spellings {
    /// By folded text, with its fillers and without. One that two values share means neither.
    exact: BTreeMap<String, Option<String>>,
    /// Each value's spellings that have a `*`.
    open: Vec<(String, Phrases)>,
    fillers: WordSet,
}

impl Spellings {
    pub(crate) fn of(field: &Field, vocabulary: &Vocabulary) -> Self {
        let mut own = Self { fillers: WordSet::of(&vocabulary.sheet.value_fillers), ..Self::default() };
        for value in field.choices.iter().map(|choice| &choice.value) {
            let all = vocabulary.spellings.get(value).into_iter().flatten();
            let (open, exact): (Vec<_>, Vec<_>) = all.partition(|spelling| spelling.contains('*'));
            for folded in exact.into_iter().map(|spelling| fold(spelling)) {
                for key in
                    [own.fillers.others(&folded).join(" "), folded].into_iter().filter(|it| !it.is_empty())
                {
                    own.exact.entry(key).or_insert(Some(value.clone())).take_if(|other| other != value);
                }
            }
            own.open.extend((!open.is_empty()).then(|| (value.clone(), Phrases::whole(open))));
        }
        own
    }

    pub(crate) fn get(&self, folded: &str) -> Option<&str> {
        if let Some(value) = self.exact.get(folded) {
            return value.as_deref();
        }
        let telling = self.fillers.others(folded).join(" ");
        let open =
            || self.open.iter().find(|(_, phrases)| phrases.fit(&telling)).map(|(value, _)| value.as_str());
        self.exact.get(&telling).map_or_else(open, Option::as_deref)
    }

    /// The items of a cell that lists several.
    pub(crate) fn items<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let of_part = |part: &'a str| match self.get(&fold(part)) {
            Some(_) => vec![part],
            None => [" e ", " E ", " and ", " AND "]
                .iter()
                .fold(vec![part], |parts, and| parts.into_iter().flat_map(|it| it.split(and)).collect()),
        };
        let items = text.split([',', ';', '/', '+', '|', '\n']).flat_map(of_part).map(str::trim);
        items.filter(|item| item.chars().any(char::is_alphanumeric)).collect()
    }
}
