//! A three-way merge of data.

use serde_json::{Map, Value};

/// What an item of a list is known by, such as a rule's id or a step's name.
pub(super) fn key(item: &Value) -> Option<&str> {
    item["id"].as_str().or(item["name"].as_str())
}

/// A table, or a list whose items all have a key, by key.
fn keyed(value: &Value) -> Option<Map<String, Value>> {
    match value {
        Value::Object(table) => Some(table.clone()),
        Value::Array(items) => items.iter().map(|item| Some((key(item)?.to_owned(), item.clone()))).collect(),
        _ => None,
    }
}

fn under(path: &str, key: &str) -> String {
    if path.is_empty() { key.to_owned() } else { format!("{path} › {key}") }
}

/// `conflicts` gets the path of each edit of the site's that is not in the result.
pub(super) fn merged(
    [base, site, new]: [Option<&Value>; 3],
    path: &str,
    conflicts: &mut Vec<String>,
) -> Option<Value> {
    if site == base || site == new {
        return new.cloned();
    }
    if new == base {
        return site.cloned();
    }
    if let (Some(base), Some(site), Some(new)) = (base, site, new) {
        if let [Some(old), Some(own), Some(theirs)] = [base, site, new].map(keyed) {
            let keys = theirs.keys().chain(own.keys().filter(|key| !theirs.contains_key(*key)));
            let entry = |key: &String| {
                Some((
                    key.clone(),
                    merged([old.get(key), own.get(key), theirs.get(key)], &under(path, key), conflicts)?,
                ))
            };
            let table: Map<_, _> = keys.filter_map(entry).collect();
            return Some(if new.is_array() { table.into_values().collect() } else { table.into() });
        }
        if let [Some(old), Some(own), Some(theirs)] = [base, site, new].map(Value::as_array) {
            // An item that both took out was rewritten by both, and what the site added may be its own version of it.
            let dropped: Vec<_> = old.iter().filter(|item| !own.contains(item)).collect();
            if dropped.iter().all(|item| theirs.contains(item)) {
                let added = own.iter().filter(|item| !old.contains(item) && !theirs.contains(item));
                return Some(
                    theirs.iter().filter(|item| !dropped.contains(item)).chain(added).cloned().collect(),
                );
            }
        }
    }
    conflicts.push(path.to_owned());
    new.cloned()
}

/// The path of each thing that differs.
pub(super) fn differences(base: Option<&Value>, site: Option<&Value>) -> Vec<String> {
    if base == site {
        return Vec::new();
    }
    let Some((old, own)) = base.and_then(keyed).zip(site.and_then(keyed)) else { return vec![String::new()] };
    let keys = old.keys().chain(own.keys().filter(|key| !old.contains_key(*key)));
    let of_key = |key: &String| {
        let inner = differences(old.get(key), own.get(key)).into_iter();
        inner.map(|path| if path.is_empty() { key.clone() } else { under(key, &path) }).collect::<Vec<_>>()
    };
    keys.flat_map(of_key).collect()
}
