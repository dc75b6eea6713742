//! Finding the plant's things, and what permits say of the assets that are not on file.

use std::collections::{BTreeMap, BTreeSet};

use aval_engine::bare_tag;
use aval_engine::bundle::{Holds, RecordKind};
use aval_import::fold;
use aval_runtime::StoreError;
use aval_runtime::store::Db;
use serde_json::{Value, json};

use crate::kind::WITHDRAWN;
use crate::ledger::{text, typed};

pub fn find(db: Db<'_>, kind: &RecordKind, tag: &str) -> Result<Option<Value>, StoreError> {
    Ok(db.records(&kind.plural, &bare_tag(tag))?.pop().map(|(record, _)| record))
}

/// By their tags.
pub fn all(db: Db<'_>, kind: &RecordKind) -> Result<Vec<Value>, StoreError> {
    let mut all = Vec::new();
    for tag in db.filings(&kind.plural)?.iter().filter(|it| *it != WITHDRAWN) {
        db.each_record(&kind.plural, tag, |record, _| all.push(record))?;
    }
    Ok(all)
}

/// A tag without its separators or its numbers' leading zeros, which is how people get one wrong.
pub(crate) fn loose(tag: &str) -> String {
    aval_engine::bare_id(&bare_tag(tag)).replace('-', "")
}

/// How well a record answers to what was typed, best first. None if it does not. One that differs by a slip
/// counts, so that nobody adds a second record of the same thing.
pub fn likeness(record: &Value, typed: &str) -> Option<u8> {
    let (own, wanted) = (loose(text(record, "id")), loose(typed));
    let name = fold(text(record, "name"));
    let tests = [
        own == wanted,
        own.starts_with(&wanted),
        own.contains(&wanted) || fold(typed).split(' ').all(|word| name.contains(word)),
        wanted.len() > 2 && (wanted.contains(&own) || strsim::damerau_levenshtein(&own, &wanted) == 1),
    ];
    (0..).zip(tests).find_map(|(rank, holds)| holds.then_some(rank))
}

/// A record for each tag that these permits name and that is not on file. It has what the permits give under the
/// names of its own fields: the latest value, or for a list all that a permit for it alone has had.
pub fn unlisted(kind: &RecordKind, on_file: &[Value], mut permits: Vec<Value>) -> Vec<Value> {
    let known: BTreeSet<_> = on_file.iter().map(|it| bare_tag(text(it, "id"))).collect();
    let mut found = BTreeMap::new();
    permits.sort_by_cached_key(|it| text(it, "startsAt").parse::<aval_engine::Instant>().ok());
    for permit in &permits {
        let tags: Vec<String> = typed(&permit["assetIds"]);
        for tag in tags.iter().filter(|tag| !known.contains(&bare_tag(tag))) {
            let record = found.entry(bare_tag(tag)).or_insert_with(|| json!({ "id": tag }));
            for field in kind.asked().filter(|it| it.holds == Holds::Text && !permit[&it.name].is_null()) {
                if !field.list {
                    record[&field.name] = permit[&field.name].clone();
                } else if tags.len() == 1 {
                    record[&field.name] = joined(&record[&field.name], &permit[&field.name]);
                }
            }
        }
    }
    found.into_values().collect()
}

/// The items of both lists, each once however it is spelt.
pub(crate) fn joined(first: &Value, second: &Value) -> Value {
    let mut seen = BTreeSet::new();
    let all = [first, second].into_iter().flat_map(typed::<Vec<String>>);
    all.map(|it| it.trim().to_owned()).filter(|it| !it.is_empty() && seen.insert(bare_tag(it))).collect()
}
