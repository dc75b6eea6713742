//! A bundle's settings as a form. They are changed in their own file, so its comments stay.

use std::collections::BTreeMap;

use aval_engine::bundle::Files;
use aval_engine::{Bundle, Phrase, Speech};
use aval_protocol::Setting;
use serde_json::Value;
use toml_edit::{DocumentMut, Item};

use crate::problem::{Outcome, Problem};

const FILE: &str = "settings.toml";

fn document(bundle: &Bundle) -> Outcome<DocumentMut> {
    bundle.files.get(FILE).map_or("", String::as_str).parse().map_err(Problem::internal)
}

/// Each value that is not a table, with the keys that lead to it.
fn leaves(table: &Value, above: &[String]) -> Vec<(Vec<String>, Value)> {
    let of = |(key, value): (&String, &Value)| {
        let path = [above, std::slice::from_ref(key)].concat();
        if value.is_object() { leaves(value, &path) } else { vec![(path, value.clone())] }
    };
    table.as_object().into_iter().flatten().flat_map(of).collect()
}

fn at<'a>(document: &'a mut DocumentMut, path: &[String]) -> &'a mut Item {
    path.iter().fold(document.as_item_mut(), |table, key| &mut table[key])
}

pub(crate) fn listed(bundle: &Bundle, speech: &Speech<'_>) -> Outcome<Vec<Setting>> {
    let mut document = document(bundle)?;
    let word = |key: &str| {
        Some(speech.word(&format!("setting.{key}")))
            .filter(|word| !word.starts_with("setting."))
            .unwrap_or_else(|| speech.word(key))
    };
    let mut all = leaves(&bundle.settings, &[]);
    all.sort_by_key(|(path, _)| path.len());
    let setting = |(path, value): (Vec<String>, Value)| {
        let clause = |decor: Option<&toml_edit::Decor>| {
            let comment = decor?.suffix()?.as_str()?;
            Some(comment[comment.find("NR-")?..].trim().to_owned())
        };
        let basis = clause(at(&mut document, &path).as_value().map(|value| value.decor())).or_else(|| {
            clause(at(&mut document, &path[..path.len() - 1]).as_table().map(|table| table.decor()))
        });
        let mut keys = path.iter().rev().map(String::as_str);
        Setting {
            basis,
            label: word(keys.next().unwrap_or_default()),
            group: word(keys.next().unwrap_or("general")),
            path: path.join("."),
            value,
        }
    };
    Ok(all.into_iter().map(setting).collect())
}

/// The bundle's files with these settings changed. The values are checked against the schema when the result is loaded.
pub(crate) fn changed(bundle: &Bundle, values: &BTreeMap<String, Value>) -> Outcome<Files> {
    let known = leaves(&bundle.settings, &[]);
    let placed = |(name, value): (&String, &Value)| {
        let found = known.iter().find(|(path, _)| path.join(".") == *name);
        found
            .map(|(path, _)| (path.clone(), value.clone()))
            .ok_or_else(|| Problem::invalid(Phrase::new("setting.unknown").with("path", name)))
    };
    with(bundle, values.iter().map(placed).collect::<Outcome<_>>()?)
}

/// The newer bundle's files, with each of the site's settings. A setting that the newer bundle lacks is
/// dropped, unless it is in a table that the site has added.
pub(crate) fn carried_over(site: &Bundle, newer: &Bundle) -> Outcome<Files> {
    let has = |path: &[String]| path.iter().try_fold(&newer.settings, |table, key| table.get(key)).is_some();
    let mut own = leaves(&site.settings, &[]);
    own.retain(|(path, _)| has(path) || (path.len() > 2 && has(&path[..1])));
    with(newer, own)
}

fn with(bundle: &Bundle, values: Vec<(Vec<String>, Value)>) -> Outcome<Files> {
    let mut document = document(bundle)?;
    for (path, value) in values {
        let old = path.iter().try_fold(&bundle.settings, |table, key| table.get(key));
        if old.is_some_and(|old| *old == value || (old.is_number() && old.as_f64() == value.as_f64())) {
            continue;
        }
        // A rule that was written for a decimal may not take a whole number.
        let value = value.as_f64().filter(|_| old.is_some_and(Value::is_f64)).map_or(value, Value::from);
        let unfit = |_| Problem::invalid(Phrase::new("setting.unfit").with("path", path.join(".")));
        let (mut new, place): (toml_edit::Value, _) =
            (value.to_string().parse().map_err(unfit)?, at(&mut document, &path));
        *new.decor_mut() = place.as_value().map(|old| old.decor().clone()).unwrap_or_default();
        *place = Item::Value(new);
    }
    Ok(bundle.files.clone().into_iter().chain([(FILE.to_owned(), document.to_string())]).collect())
}
