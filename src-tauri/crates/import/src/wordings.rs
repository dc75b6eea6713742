//! Finding the wordings of a sheet that a person must explain.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use aval_engine::{Hash, Phrase};
use serde_json::json;

use crate::columns::Column;
use crate::dates::is_date_cell;
use crate::files::unfit;
use crate::meanings::{Wording, wording};
use crate::table::Rows;

/// A wording as short as this is one system's code, and may mean the opposite in another.
const LONGEST_CODE_BYTES: usize = 3;
/// More than this are no wordings, but a column that holds something else.
const MOST_WORDINGS: usize = 200;

/// These come first, since nobody need be asked about the result of a row that is no exam.
const DECIDING: [&str; 2] = ["examKind", "cancelled"];

impl Rows<'_> {
    /// Each text of a column with how many rows have it, the commonest first.
    fn counted(&self, column: &Column, field: &str) -> Vec<(&str, usize)> {
        let (lexicon, mut counts) = (self.lexicon, BTreeMap::<_, usize>::new());
        let list = lexicon.spellings(field).filter(|_| lexicon.record.field(field).is_some_and(|it| it.list));
        for reader in self.readers().filter(|reader| DECIDING.contains(&field) || reader.no_exam().is_none())
        {
            // Some payrolls leave the status of those who are at work blank.
            let text = reader.cell(column).or((field == "status").then_some(""));
            let items = text.into_iter().flat_map(|text| list.map_or(vec![text], |it| it.items(text)));
            items
                .filter(|it| !it.starts_with('#') && !is_date_cell(it))
                .for_each(|it| *counts.entry(it).or_default() += 1);
        }
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|(_, rows)| Reverse(*rows));
        counts
    }

    /// Nobody's word turns a wording that stops someone into one that clears them.
    fn choices(&self, field: &str, written: &str, known: Option<&str>) -> Vec<String> {
        let [sound, against] = self.lexicon.choices(field);
        let stops = !against.is_empty() && (self.lexicon.words.stops(written) || known.is_some());
        sound.into_iter().filter(|it| !stops || known == Some(it)).chain(against).map(str::to_owned).collect()
    }

    /// Finds each wording that needs a person, and what has been said of it. `recalled` gives that by its key.
    pub(crate) fn learn<E: From<Phrase>>(
        &mut self,
        signature: &str,
        recalled: impl Fn(&str) -> Result<Option<String>, E>,
    ) -> Result<(), E> {
        let lexicon = self.lexicon;
        let mut worded: Vec<_> =
            self.layout.mapped().filter_map(|(it, field)| Some((it, lexicon.worded(field)?))).collect();
        worded.sort_by_key(|(_, field)| !DECIDING.contains(field));
        for (column, field) in worded {
            let given = self.options.values.as_ref().and_then(|all| all.get(field)).into_iter().flatten();
            let given: BTreeMap<_, _> = given.map(|(text, it)| (wording(text), it.trim())).collect();
            let mut own = BTreeMap::<_, Wording>::new();
            for (written, rows) in self.counted(column, field) {
                let (text, is_full) = (wording(written), own.len() >= MOST_WORDINGS);
                match own.get_mut(&text) {
                    Some(same) => same.rows += rows,
                    None if is_full => break,
                    None => {
                        let place = (text.len() <= LONGEST_CODE_BYTES).then_some((signature, column.index));
                        let key = format!(
                            "said:{}",
                            Hash::of_json(&json!([lexicon.record.plural, field, text, place]))
                        );
                        let (known, said) = (lexicon.meaning(field, column, written), given.get(&text));
                        let choices = self.choices(field, written, known);
                        let value = match said {
                            Some(said) => chosen(&choices, written, said)?,
                            None => recalled(&key)?.filter(|value| choices.contains(value)),
                        };
                        let (field, column, written, given) =
                            (field.to_owned(), column.name(), written.to_owned(), said.is_some());
                        if known.is_none() || value.is_some() || given {
                            own.insert(
                                text,
                                Wording { field, column, written, rows, choices, value, key, given },
                            );
                        }
                    }
                }
            }
            self.wordings.0.extend((!own.is_empty()).then_some((column.index, own)));
        }
        Ok(())
    }
}

/// The choice that an answer names, or none if it is empty.
pub fn chosen(choices: &[String], written: &str, said: &str) -> Result<Option<String>, Phrase> {
    match choices.iter().find(|it| it.eq_ignore_ascii_case(said.trim())) {
        None if !said.trim().is_empty() => {
            Err(unfit("meaning").with("written", written).with("value", said).with("known", choices))
        }
        found => Ok(found.cloned()),
    }
}
