//! Writing merged data back into a TOML file, so that its comments stay.

use serde_json::{Map, Value, json};
use toml_edit::visit_mut::{VisitMut, visit_table_mut};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table};

use super::values::key;

/// `text`, whose data is `was`, changed to hold `wanted`. What it lacks is taken from `own` as it was written there.
pub(super) fn patched(text: &str, was: &Value, wanted: &Value, own: &str) -> String {
    let [mut document, own] = [text, own].map(|text| text.parse::<DocumentMut>().unwrap_or_default());
    patch(document.as_table_mut(), was, wanted, Some(own.as_table()));
    Unplaced.visit_document_mut(&mut document);
    document.to_string()
}

/// Tables remember their place in the file that they came from, which would shuffle those of two files.
struct Unplaced;

impl VisitMut for Unplaced {
    fn visit_table_mut(&mut self, table: &mut Table) {
        table.set_position(None);
        visit_table_mut(self, table);
    }
}

fn patch(table: &mut Table, was: &Value, wanted: &Value, own: Option<&Table>) {
    table.retain(|name, _| wanted.get(name).is_some() || was.get(name).is_none());
    for (name, value) in
        wanted.as_object().into_iter().flat_map(Map::iter).filter(|(name, value)| was[*name] != **value)
    {
        let own = own.and_then(|own| own.get(name));
        match (table.get_mut(name), value, own) {
            (Some(Item::Table(inner)), Value::Object(_), _) => {
                patch(inner, &was[name], value, own.and_then(Item::as_table))
            }
            (Some(Item::ArrayOfTables(list)), Value::Array(items), _)
                if items.iter().all(|it| key(it).is_some()) =>
            {
                *list = patched_list(list, &was[name], items, own.and_then(Item::as_array_of_tables));
            }
            (None, _, Some(own)) => _ = table.insert(name, own.clone()),
            _ => _ = table.insert(name, item(value)),
        }
    }
}

fn patched_list(
    list: &ArrayOfTables,
    was: &Value,
    wanted: &[Value],
    own: Option<&ArrayOfTables>,
) -> ArrayOfTables {
    let entry = |value: &Value| {
        let is_it =
            |table: &&Table| ["id", "name"].iter().find_map(|name| table.get(name)?.as_str()) == key(value);
        let own = own.and_then(|own| own.iter().find(is_it));
        let old = was.as_array().and_then(|all| all.iter().find(|it| key(it) == key(value)));
        let Some((mut table, old)) = list.iter().find(is_it).cloned().zip(old) else {
            return own.cloned().or_else(|| item(value).into_table().ok());
        };
        patch(&mut table, old, value, own);
        Some(table)
    };
    wanted.iter().filter_map(entry).collect()
}

fn item(value: &Value) -> Item {
    let text = toml::to_string(&json!({ "it": value })).unwrap_or_default();
    text.parse::<DocumentMut>().unwrap_or_default().remove("it").unwrap_or_default()
}
