//! A bundle's settings as a form. They are changed in their own file, so its comments stay.

use std::collections::BTreeMap;

use aval_engine::bundle::Files;
use aval_engine::{Bundle, Phrase, Speech};
use aval_protocol::Setting;
use serde_json::Value;
use toml_edit::{DocumentMut, Item};

use crate::problem::{Outcome, Problem};
use aval_engine::bundle::Overstep;

pub(crate) const FILE: &str = "settings.toml";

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

/// The settings, with an empty checklist for each kind of work that has none, so that a form can begin one.
fn editable(bundle: &Bundle) -> Vec<(Vec<String>, Value)> {
    let (description, mut all) = (&bundle.description, leaves(&bundle.settings, &[]));
    let lacking = description
        .work()
        .filter(|work| !description.checklists.is_empty() && !description.checklists.contains_key(*work));
    all.extend(lacking.map(|work| (vec!["checklists".to_owned(), work.clone()], Value::Array(Vec::new()))));
    all
}

fn at<'a>(document: &'a mut DocumentMut, path: &[String]) -> &'a mut Item {
    path.iter().fold(document.as_item_mut(), |table, key| &mut table[key])
}

pub(crate) fn listed(bundle: &Bundle, speech: &Speech<'_>) -> Vec<Setting> {
    let word = |key: &str| {
        Some(speech.word(&format!("setting.{key}")))
            .filter(|word| !word.starts_with("setting."))
            .unwrap_or_else(|| speech.label(key))
    };
    let mut all = editable(bundle);
    all.sort_by_key(|(path, _)| path.len());
    let setting = |(path, value): (Vec<String>, Value)| {
        let mut keys = path.iter().rev().map(String::as_str);
        Setting {
            basis: bundle.basis_of(&path).map(str::to_owned),
            label: word(keys.next().unwrap_or_default()),
            group: word(keys.next().unwrap_or("general")),
            path: path.join("."),
            value,
        }
    };
    all.into_iter().map(setting).collect()
}

/// The bundle's files with these settings changed. The values are checked against the schema when the result is loaded.
pub(crate) fn changed(
    bundle: &Bundle,
    values: &BTreeMap<String, Value>,
    bounding: &Bundle,
) -> Outcome<Files> {
    let known = editable(bundle);
    let placed = |(name, value): (&String, &Value)| {
        let found = known.iter().find(|(path, _)| path.join(".") == *name);
        found
            .map(|(path, _)| (path.clone(), value.clone()))
            .ok_or_else(|| Problem::invalid(Phrase::new("setting.unknown").with("path", name)))
    };
    let files = with(bundle, values.iter().map(placed).collect::<Outcome<_>>()?)?;
    require_within(bounding, &toml::from_str(&files[FILE]).map_err(Problem::internal)?).map(|()| files)
}

/// Refuses settings that are past one of that bundle's bounds.
pub(crate) fn require_within(bounding: &Bundle, settings: &Value) -> Outcome<()> {
    let Some(Overstep { path, value, bound }) = bounding.oversteps(settings).into_iter().next() else {
        return Ok(());
    };
    let code = if value.as_f64() < bound.as_f64() { "setting.tooLow" } else { "setting.tooHigh" };
    Err(Problem::invalid(
        Phrase::new(code).with("path", path.join(".")).with("value", value).with("bound", bound),
    ))
}

fn found<'a>(bundle: &'a Bundle, path: &[String]) -> Option<&'a Value> {
    path.iter().try_fold(&bundle.settings, |table, key| table.get(key))
}

fn is_same(old: &Value, new: &Value) -> bool {
    old == new || (old.is_number() && old.as_f64() == new.as_f64())
}

/// The settings that the site has changed or added since `base`.
fn edited(base: &Bundle, site: &Bundle) -> Vec<(Vec<String>, Value)> {
    let mut own = leaves(&site.settings, &[]);
    own.retain(|(path, value)| found(base, path).is_none_or(|old| !is_same(old, value)));
    own
}

pub(crate) fn own(base: &Bundle, site: &Bundle) -> Vec<String> {
    edited(base, site)
        .into_iter()
        .map(|(path, value)| format!("{FILE}: {} = {value}", path.join(".")))
        .collect()
}

/// The newer bundle's files, with each setting that the site has made its own. One that is past a bound is brought
/// within it, and listed.
pub(crate) fn carried_over(base: &Bundle, site: &Bundle, newer: &Bundle) -> Outcome<(Files, Vec<String>)> {
    let (mut own, mut bounded) = (edited(base, site), Vec::new());
    own.retain(|(path, _)| found(newer, path).is_some() || found(base, path).is_none());
    for Overstep { path, value, bound } in newer.oversteps(&site.settings) {
        for (_, kept) in own.iter_mut().filter(|(own, _)| *own == path) {
            bounded.push(format!("{FILE}: {} = {value} → {bound}", path.join(".")));
            *kept = bound.clone();
        }
    }
    Ok((with(newer, own)?, bounded))
}

/// A list of tables has each on a line of its own, so that a change to one reads as one line.
fn in_toml(value: &Value) -> Result<toml_edit::Value, String> {
    let written = toml::Value::try_from(value).map_err(|error| error.to_string())?.to_string();
    let mut new: toml_edit::Value =
        written.parse().map_err(|error: toml_edit::TomlError| error.to_string())?;
    if let Some(list) = new.as_array_mut().filter(|list| list.iter().any(toml_edit::Value::is_inline_table)) {
        list.iter_mut().for_each(|item| item.decor_mut().set_prefix("\n  "));
        list.set_trailing("\n");
        list.set_trailing_comma(true);
    }
    Ok(new)
}

fn with(bundle: &Bundle, values: Vec<(Vec<String>, Value)>) -> Outcome<Files> {
    let mut document = document(bundle)?;
    for (path, value) in values {
        let old = found(bundle, &path);
        if old.is_some_and(|old| is_same(old, &value)) {
            continue;
        }
        // A rule that was written for a decimal may not take a whole number.
        let value = value.as_f64().filter(|_| old.is_some_and(Value::is_f64)).map_or(value, Value::from);
        let unfit = |_| Problem::invalid(Phrase::new("setting.unfit").with("path", path.join(".")));
        let (mut new, place) = (in_toml(&value).map_err(unfit)?, at(&mut document, &path));
        *new.decor_mut() = place.as_value().map(|old| old.decor().clone()).unwrap_or_default();
        *place = Item::Value(new);
    }
    Ok(bundle.files.clone().into_iter().chain([(FILE.to_owned(), document.to_string())]).collect())
}
